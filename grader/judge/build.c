#include "grader/judge/build.h"

#include "sim/machine/architecture.h"

#include "grader/process/explanations.h"
#include "grader/run/nvcc.h"
#include "grader/run/stand_ins.h"
#include "grader/workspace/gpu_libraries.h"

enum { SHOWN_LINES = 14 };

static void add_nvcc(Words *words, const Build *build, bool on_hardware) {
    const Lab *lab = build->lab;
    ADD_WORDS(words, "nvcc", on_hardware ? "-O2" : "-O1", "-Xcompiler=-Wall,-Werror=return-type",
              "--no-device-link", "-I../../common/include", "-o", lab->problem->name);
    words_add(words, "%s/%s", build->copy_folder, lab->source);
    for (size_t i = 0; i < build->companions.loose.count; i++)
        words_add(words, "%s/%s", build->copy_folder, build->companions.loose.items[i]);
    words_add(words, "-lhalolab-harness-%s", lab->problem->name);
    if (lab->on_cpu)
        ADD_WORDS(words, "-Xcompiler=-fopenmp");
}

static Command build_command(const Build *build, const Hardware *hardware) {
    Command command = {
        .folder = build->copy_folder, .needs = build->folder, .limits = compiler_limits};
    if (build->lab->has_makefile)
        ADD_WORDS(&command.arguments, "make", "--silent", "--always-make", "NVCC=nvcc");
    else
        add_nvcc(&command.arguments, build, hardware);
    const char *path = getenv("PATH");
    words_add(&command.environment, "PATH=%s/bin:%s", build->folder, path ? path : "/usr/bin:/bin");
    words_add(&command.environment, STAND_INS_VARIABLE "=%s/bin", build->folder);
    words_add(&command.environment, "TMPDIR=%s", build->copy_folder);
    ADD_WORDS(&command.environment, "LC_ALL=C", "MAKEFLAGS", "MAKELEVEL", "MAKEFILES",
              "GNUMAKEFLAGS", ARCHITECTURES_VARIABLE);
    words_add(&command.environment, ANY_ARCHITECTURE_VARIABLE "=1");
    if (build->lab->problem->built_folder)
        words_add(&command.environment, HARNESS_FOLDER_VARIABLE "=%s",
                  build->lab->problem->built_folder);
    // Or else the linker maps and unmaps its tables over and over, for a quarter of its time. Huge
    // pages spare the compilers most of their page faults.
    ADD_WORDS(&command.environment, "GLIBC_TUNABLES=glibc.malloc.top_pad=67108864:"
                                    "glibc.malloc.mmap_threshold=33554432:glibc.malloc.hugetlb=1");
    if (hardware)
        words_add(&command.environment, ARCHITECTURES_VARIABLE "=%s", hardware->architectures.text);
    return command;
}

static void add_compiler_output(Text *message, const Ending *ending) {
    Text output = {0};
    // Warnings must not crowd an error out. Those of nvcc and the linker are not called errors.
    const char *from = ended_well(ending)                   ? ""
                       : output_holds(ending, "collect2:")  ? "ld: "
                       : output_holds(ending, "nvcc fatal") ? "nvcc fatal"
                                                            : "error";
    if (!ended_well(ending))
        add_explanations(message, ending);
    add_first_output(&output, ending, from, SHOWN_LINES);
    for (const char *line = text_string(&output); *line; line = strchr(line, '\n') + 1)
        if (*line != '\n' && (ended_well(ending) || !starts_with(line, EXPLANATION_MARK)))
            text_add(message, "  %.*s\n", (int)strcspn(line, "\n"), line);
    text_free(&output);
}

// A Makefile may go round the grader's nvcc, or make some other file.
static char *take_program(const Build *build, const Hardware *hardware, Text *message) {
    const char *name = build->lab->problem->name;
    char *made = format_string("%s/%s", build->copy_folder, name);
    char *program = format_string("%s/%s", build->folder, hardware ? "on-gpu" : "simulated");
    const char *sign = hardware ? "HALOLAB_GPUS" : "libhalolab-sim";
    Text bytes = {0};
    bool exists =
        rename(made, program) == 0 && text_read_file(&bytes, program, compiler_limits.file_bytes);
    bool ours = exists && (!build->lab->has_makefile ||
                           memmem(bytes.bytes, bytes.length, sign, strlen(sign)));
    if (!exists)
        text_add(message, "`make` did not make the program `%s`.\n", name);
    else if (!ours)
        text_add(message, "The Makefile must link the program with nvcc, mpicxx or g++, called by "
                          "its plain name.\n");
    text_free(&bytes);
    free(made);
    if (ours)
        return program;
    free(program);
    return NULL;
}

char *build_program(const Build *build, const Hardware *hardware, Text *message) {
    Ending ending;
    int tries = 0;
    do {
        Command command = build_command(build, hardware);
        if (hardware)
            provide_gpu_libraries(&command, build->copy_folder);
        ending = job_run(&command);
    } while (blame_build(build->lab, &ending, ++tries));
    if (ending.how != ENDED_BY_EXIT) {
        text_add(message, "The compiler ");
        describe_ending(message, &ending);
        text_add(message, ".\n");
    } else if (ending.code != 0 || ending.output_bytes > 0) {
        text_add(message, ending.code ? "It does not compile.\n" : "The compiler warns:\n");
    }
    add_compiler_output(message, &ending);
    return ended_well(&ending) ? take_program(build, hardware, message) : NULL;
}
