#include "grader/run/trial.h"

#include "common/judging/attempt.h"
#include "grader/run/blame.h"
#include "grader/run/mpirun.h"
#include "grader/run/sampled.h"
#include "grader/run/whole_program.h"
#include "grader/system/files.h"
#include "grader/system/tree.h"

#include <unistd.h>

#define MIB (1ULL << 20)

// A run on a scaled machine is a much larger problem than a case.
enum { SCALED_ALLOWANCE = 4, SAMPLED_SECONDS = 2, HURRY = 4 };
// What large data add to the limits.
enum { BYTES_A_SECOND = 4 << 20, COPIES_OF_DATA = 24 };

// A right answer needs a small fraction of each.
static const Limits simulated_limits = {.processor_seconds = 5,
                                        .wall_seconds = 20,
                                        .memory_bytes = 400 * MIB,
                                        .output_bytes = 16 * MIB,
                                        .file_bytes = 128 * MIB,
                                        .processes = 64,
                                        .disk_bytes = 256 * MIB};
static const Limits hardware_limits = {.wall_seconds = 60,
                                       .memory_bytes = 8192 * MIB,
                                       .output_bytes = 16 * MIB,
                                       .file_bytes = 4096 * MIB,
                                       .processes = 256,
                                       .disk_bytes = 6144 * MIB};

Trial trial_like(const Trial *trial) {
    return (Trial){.program = trial->program,
                   .judge = trial->judge,
                   .on_hardware = trial->on_hardware,
                   .machine = trial->machine,
                   .given = trial->given,
                   .only_timed = trial->only_timed,
                   .lock_order = trial->lock_order,
                   .data_bytes = trial->data_bytes,
                   .settings = trial->settings};
}

static Limits limits_of(const Trial *trial, int ranks) {
    if (trial->interactive && !trial_is_sampled(trial))
        return interactive_limits(DEFAULT_TIME_LIMIT);
    Limits limits = trial->on_hardware ? hardware_limits : simulated_limits;
    int slabs = ranks > 0 ? workers_in(&trial->settings) : 0; // a rank may drive several GPUs
    limits.memory_bytes += (uint64_t)(trial->on_hardware ? 1024 * ranks : 32 * slabs) * MIB;
    limits.processor_seconds += trial->on_hardware ? 0 : 0.5 * ranks;
    limits.processes += slabs;
    limits.disk_bytes += (uint64_t)ranks * TRACE_MOST_BYTES;
    if (trial_is_sampled(trial)) {
        // An answer that walks through all of the data is soon given up on.
        limits.processor_seconds = SAMPLED_SECONDS;
    } else if (!trial->on_hardware) {
        int more_seconds = (int)(trial->data_bytes / BYTES_A_SECOND);
        limits.memory_bytes += (uint64_t)more_seconds * BYTES_A_SECOND * COPIES_OF_DATA;
        limits.processor_seconds += more_seconds;
        limits.wall_seconds += 4 * more_seconds;
    }
    if (trial->machine.scale > 1) {
        limits.processor_seconds *= SCALED_ALLOWANCE;
        limits.wall_seconds *= SCALED_ALLOWANCE;
        limits.memory_bytes *= SCALED_ALLOWANCE;
    }
    if (trial->is_hurried)
        limits.processor_seconds /= HURRY;
    limits.patience_seconds = PATIENCE * limits.wall_seconds;
    return limits;
}

void fix_threads(Command *command) {
    for (char **variable = environ; *variable; variable++)
        if (starts_with(*variable, "OMP_") || starts_with(*variable, "GOMP_"))
            words_add(&command->environment, "%.*s", (int)strcspn(*variable, "="), *variable);
    ADD_WORDS(&command->environment, "OMP_NUM_THREADS=3", "OMP_WAIT_POLICY=passive");
}

void add_harness_arguments(Words *arguments, const Trial *trial, const char *folder) {
    ADD_WORDS(arguments, folder);
    for (size_t i = 0; i < trial->settings.count; i++)
        words_add(arguments, "%s=%.17g", trial->settings.items[i].name,
                  trial->settings.items[i].value);
}

Job trial_start(Trial *trial) {
    if (!trial->folder)
        trial->folder = scratch_folder("run");
    if (trial_is_whole_program(trial))
        place_program(trial);
    int ranks = (int)setting(&trial->settings, "ranks");
    bool has_files = trial->given && trial->given->count > 0;
    if (has_files)
        tree_copy_into(trial->folder, trial->given);
    Command command = {.folder = trial->interactive && !has_files ? NULL : trial->folder,
                       .interactive = trial->interactive,
                       .needs = trial->interactive ? NULL : trial->program,
                       .limits = limits_of(trial, ranks)};
    bool elsewhere = ranks > 0 && trial->on_hardware && has_site_launcher();
    if (elsewhere)
        add_site_launcher(&command, ranks);
    else if (ranks > 0)
        add_local_mpirun(&command, ranks, trial->folder);
    if (ranks > 0 && trial->on_hardware && !elsewhere)
        add_cuda_awareness(&command);
    ADD_WORDS(&command.arguments, trial->program);
    if (trial_is_whole_program(trial))
        add_program_arguments(&command.arguments, trial, trial->folder, trial->folder);
    else
        add_harness_arguments(&command.arguments, trial, trial->folder);
    if (!trial->on_hardware) {
        simulate_in(&command, &trial->machine, trial->folder);
        fix_threads(&command);
    } else if (!elsewhere) {
        words_add(&command.environment, "HALOLAB_GPUS=%.0f", setting(&trial->settings, "gpus"));
    }
    if (trial->on_hardware) // each would shrink a team, or slow it, whatever the answer asks for
        ADD_WORDS(&command.environment, "OMP_DYNAMIC", "OMP_THREAD_LIMIT", "OMP_MAX_ACTIVE_LEVELS");
    if (trial->on_hardware && !trial->interactive)
        ADD_WORDS(&command.environment, "CUDA_LAUNCH_BLOCKING");
    if (trial_is_sampled(trial))
        ADD_WORDS(&command.environment, SAMPLE_VARIABLE "=1");
    if (trial->skips_missing)
        ADD_WORDS(&command.environment, SKIP_MISSING_VARIABLE "=1");
    if (trial->only_timed)
        ADD_WORDS(&command.environment, TIMING_VARIABLE "=1");
    if (trial->lock_order)
        words_add(&command.environment, LOCKS_VARIABLE "=%s", trial->lock_order);
    if (trial->without_kernels)
        words_add(&command.environment, SKIP_KERNELS_VARIABLE "=1");
    return job_start(&command);
}

Text trial_text(const Trial *trial, const char *file) {
    return attempt_text(&(Attempt){.folder = trial->folder}, file);
}

static void run_unloaded(Trial *trial) {
    Job job = trial_start(trial);
    job_wait_any(&job, 1, &trial->ending);
}

static Settings harness_report_of(const Trial *trial) {
    Settings report = {0};
    Text lines = trial_text(trial, REPORT_FILE);
    for (const char *line = text_string(&lines); strchr(line, '\n'); line = strchr(line, '\n') + 1)
        settings_parse(&report, line);
    text_free(&lines);
    return report;
}

static void read_outcome(Trial *trial) {
    trial->damage = trace_of_run(&trial->trace, trial->folder, &trial->machine);
    if (trial_is_whole_program(trial) && !trial->damage)
        trial->spare = find_spare_kernels(&trial->trace);
    trial->report =
        trial_is_whole_program(trial) ? report_for_program(trial) : harness_report_of(trial);
    trial->findings =
        trial_is_sampled(trial) ? sampled_findings(trial) : findings_of(&trial->trace);
}

void trial_load(Trial *trial) {
    read_outcome(trial);
    for (int tries = 1; !trial_is_sampled(trial) && blame_trial(trial, tries); tries++) {
        trial_free(trial);
        run_unloaded(trial);
        read_outcome(trial);
    }
}

void trial_run(Trial *trial) {
    run_unloaded(trial);
    trial_load(trial);
}

void trial_free(Trial *trial) {
    if (trial->folder)
        remove_tree(trial->folder);
    LIST_FREE(trial->findings);
    trace_free(&trial->trace);
    free(trial->spare);
    trial->spare = NULL;
    free(trial->damage);
    free(trial->folder);
    trial->damage = trial->folder = NULL;
}
