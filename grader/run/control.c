#include "grader/run/control.h"

#include "grader/run/hardware.h"
#include "grader/run/mpirun.h"
#include "grader/run/nvcc.h"
#include "grader/system/files.h"
#include "grader/system/status.h"
#include "grader/system/tree.h"
#include "grader/workspace/kit.h"

enum { SHOWN_LINES = 7 };

static const char source[] = {
#include "control_program.cu.inc"
    0};

static void give_up_if_failed(const Ending *ending, const char *failure) {
    if (*ending->trouble)
        give_up("%s", ending->trouble);
    if (ended_well(ending))
        return;
    Text text = {0};
    describe_ending(&text, ending);
    text_add(&text, ":\n");
    add_last_output(&text, ending, SHOWN_LINES);
    give_up("%s even a test program, so the answer is not to blame. It %s", failure,
            text_string(&text));
}

// Returns the program's path. The problem's harness is only looked for. Without `hardware` it is
// simulated.
static char *build(bool with_mpi, const ProblemKind *problem, const Hardware *hardware) {
    char *folder = scratch_folder("control");
    tree_write_in(folder, "control.cu", source);
    Command command = {
        .folder = folder, .needs = kit_program("halolab"), .limits = compiler_limits};
    ADD_WORDS(&command.arguments, command.needs, "cc", "-o", "control", "control.cu",
              "--no-device-link", "-Xcompiler=-fopenmp", "-I", kit_path("common/include"));
    if (problem && problem->header)
        words_add(&command.arguments, "-lhalolab-harness-%s", problem->name);
    if (problem && problem->built_folder)
        words_add(&command.environment, HARNESS_FOLDER_VARIABLE "=%s", problem->built_folder);
    if (with_mpi)
        ADD_WORDS(&command.arguments, "-ccbin", "mpicxx", "-DWITH_MPI", "-DOMPI_SKIP_MPICXX");
    words_add(&command.environment, "TMPDIR=%s", folder);
    ADD_WORDS(&command.environment, ARCHITECTURES_VARIABLE);
    if (hardware)
        words_add(&command.environment, ARCHITECTURES_VARIABLE "=%s", hardware->architectures.text);
    Ending ending = job_run(&command);
    give_up_if_failed(&ending, "this computer cannot build");
    char *path = format_string("%s/control", folder);
    free(folder);
    return path;
}

void control_build(const ProblemKind *problem, bool with_mpi) {
    free(build(with_mpi, problem, NULL));
}

void control_run(const Trial *like) {
    static char *programs[2][2];
    static int most_simulated_ranks = -1; // that have worked
    int ranks = (int)setting(&like->settings, "ranks");
    if (!like->on_hardware && ranks <= most_simulated_ranks)
        return;
    Hardware hardware = like->on_hardware ? hardware_probe_again() : (Hardware){0};
    char **program = &programs[like->on_hardware][ranks > 0];
    if (!*program)
        *program = build(ranks > 0, NULL, like->on_hardware ? &hardware : NULL);
    Trial trial = trial_like(like);
    trial.program = *program;
    trial.judge = NULL;
    Job job = trial_start(&trial);
    job_wait_any(&job, 1, &trial.ending);
    give_up_if_failed(&trial.ending, !like->on_hardware ? "this computer cannot run"
                                     : ranks > 0 && has_site_launcher()
                                         ? "HALOLAB_MPI_LAUNCHER cannot run"
                                         : "this computer's GPUs cannot run");
    if (!like->on_hardware)
        most_simulated_ranks = ranks;
    trial_free(&trial);
}
