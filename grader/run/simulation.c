#include "grader/run/simulation.h"

#include "grader/system/computer.h"
#include "grader/system/files.h"
#include "grader/system/status.h"
#include "grader/system/terminal.h"
#include "grader/workspace/kit.h"
#include "sim/analysis/timeline.h"

#include <errno.h>

Machine machine_named(const char *name) {
    Machine machine;
    char *error = machine_load(&machine, name);
    if (error)
        give_up("%s", error);
    return machine;
}

void simulate_as_given(Command *command, const Machine *machine, const char *folder) {
    char *path = format_string("%s/" MACHINE_FILE, folder);
    if (!machine_save(machine, path)) {
        int error = errno;
        require_scratch_space();
        give_up("cannot write %s: %s", path, strerror(error));
    }
    words_add(&command->environment, MACHINE_VARIABLE "=%s", path);
    words_add(&command->environment, TRACE_FOLDER_VARIABLE "=%s", folder);
    const char *nvcc = kit_toolchain_problem() ? "" : kit_toolchain()->nvcc;
    words_add(&command->environment, ASSEMBLER_VARIABLE "=%.*sptxas", (int)(file_name(nvcc) - nvcc),
              nvcc);
    ADD_WORDS(&command->environment, SKIP_KERNELS_VARIABLE, SKIP_MISSING_VARIABLE, SAMPLE_VARIABLE,
              TIMING_VARIABLE, LOCKS_VARIABLE, LONG_TRACE_VARIABLE);
    free(path);
}

void simulate_in(Command *command, const Machine *machine, const char *folder) {
    simulate_as_given(command, machine, folder);
    ADD_WORDS(&command->environment, "CUDA_VISIBLE_DEVICES", "CUDA_MODULE_LOADING",
              ANY_ARCHITECTURE_VARIABLE "=1");
}

Limits interactive_limits(double seconds) {
    uint64_t memory = computer_memory_bytes();
    return (Limits){.wall_seconds = seconds, .memory_bytes = memory / 4 * 3, .processes = 1024};
}

void give_up_for_lost_trace(void) {
    give_up("the run was not checked, because the simulator could not write its trace in %s. Free "
            "some space there, or set TMPDIR to another folder.",
            scratch_parent());
}

int print_findings(const Findings *findings) {
    static const int statuses[] = {[SEVERITY_WARNING] = STATUS_PASSED,
                                   [SEVERITY_DOUBT] = STATUS_TROUBLE,
                                   [SEVERITY_ERROR] = STATUS_FAILED,
                                   [SEVERITY_UNSUPPORTED] = STATUS_TROUBLE};
    FOR_EACH (placed, *findings) {
        const Finding *finding = placed->finding;
        Phrase label =
            finding->severity == SEVERITY_UNSUPPORTED
                ? phrase("stopped: ")
                : phrase("%s [%.30s]: ", severity_names[finding->severity], finding->kind);
        Text text = {0};
        finding_describe(&text, placed);
        fputc('\n', stderr);
        print_coloured(stderr, finding->severity < SEVERITY_ERROR ? YELLOW : RED, label.text);
        print_message(stderr, text_string(&text), (int)strlen(label.text), 2);
        text_free(&text);
    }
    if (findings->count == 0)
        return STATUS_PASSED;
    fputc('\n', stderr);
    return statuses[findings->items[0].finding->severity];
}

void write_timeline(const Trace *trace, const char *path) {
    FILE *file = open_to_write(path);
    timeline_write(trace, file);
    close_written(file, path);

    if (trace->full)
        fprintf(stderr, "halolab: the timeline holds only the first %zu operations\n",
                trace->operations.count);
}
