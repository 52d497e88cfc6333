#include "sim/runtime/work/registers.h"

#include "sim/runtime/base/finding.h"
#include "sim/runtime/work/fatbin.h"
#include "support/text.h"

#include <errno.h>
#include <math.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

// A multiprocessor has four parts, and gives out registers eight to a thread at a time.
enum { PARTS = 4, REGISTERS_IN_PART = 16384, REGISTER_GRANULE = 8 };

enum {
    UNLIMITING = 32,
    MOST_REGISTERS = 255,
    MOST_REPORT_BYTES = 1 << 20,
};

int warps_with_registers(int registers) {
    return PARTS * (REGISTERS_IN_PART /
                    ((int)round_up((size_t)registers, REGISTER_GRANULE) * WARP_THREADS));
}

static long index_of(const Device *device) {
    return device->gpu->architecture - architectures;
}

int registers_of(const Kernel *kernel, const Device *device) {
    int counted = kernel->registers[index_of(device)];
    return counted ? counted : UNLIMITING;
}

static Phrase path_of(int file) {
    return phrase("/proc/self/fd/%d", file);
}

// Takes the count from what `ptxas -v` says. Returns 0 if it gives none.
static int run_assembler(char *const *arguments) {
    int report = memfd_create("report", MFD_CLOEXEC), registers = 0;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, report, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, report, STDERR_FILENO);
    pid_t child;
    if (posix_spawn(&child, arguments[0], &actions, NULL, arguments, environ) == 0)
        TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    posix_spawn_file_actions_destroy(&actions);
    Text said = {0};
    text_read_file(&said, path_of(report).text, MOST_REPORT_BYTES);
    const char *count = strstr(text_string(&said), ": Used ");
    if (count)
        registers = (int)strtol(count + strlen(": Used "), NULL, 10);
    text_free(&said);
    close(report);
    return registers;
}

static int ask_assembler(const Kernel *kernel, const Device *device, char *assembler) {
    const Architecture *gpu = device->gpu->architecture;
    KernelSource source = fatbin_source_of(module_fatbin(kernel->module), gpu, kernel->symbol);
    int code = memfd_create("code", 0), own = 10 * gpu->major + gpu->minor, registers = 0;
    Phrase target = kernel->ptx->target < own ? phrase("sm_%d", own) : source.target;
    Phrase path = path_of(code);
    char *options = copy_string(source.options ? source.options : ""), *rest = options;
    LIST(char *) arguments = {0};
    char *first[] = {assembler, "-v",        "-arch",  target.text, "-e", (char *)kernel->symbol,
                     "-o",      "/dev/null", path.text};
    for (size_t i = 0; i < COUNT_OF(first); i++)
        PUSH(arguments, first[i]);
    do
        PUSH(arguments, strtok_r(rest, " ", &rest));
    while (LAST(arguments));
    if (write(code, source.text.start, source.text.length) > 0)
        registers = run_assembler(arguments.items);
    LIST_FREE(arguments);
    free(options);
    close(code);
    return registers;
}

void registers_count_for(Kernel *kernel, const Device *device, double blocks, double threads) {
    double warps = blocks * ceil(threads / WARP_THREADS);
    bool is_bounded = kernel->ptx->max_threads && blocks <= 1; // so ptxas has made it fit
    int *counted = &kernel->registers[index_of(device)];
    char *assembler = getenv(ASSEMBLER_VARIABLE);
    if (*counted || is_bounded || !assembler || warps <= warps_with_registers(MOST_REGISTERS))
        return;
    *counted = ask_assembler(kernel, device, assembler);
    if (!*counted && warps > warps_with_registers((int)kernel->ptx->estimated_registers))
        report_unchecked("ptxas could not count a kernel's registers, and they may be too many for "
                         "its blocks",
                         "Check that it lies beside nvcc, and knows the simulated GPU.");
    *counted = *counted ? *counted : UNLIMITING;
}

void registers_settle(Kernel *kernel, const Device *device, double threads) {
    registers_count_for(kernel, device, 1, threads);
    kernel->registers[index_of(device)] = registers_of(kernel, device);
}
