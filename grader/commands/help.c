#include "grader/commands/help.h"

#include "support/text.h"

static const struct {
    const char *command, *usage, *purpose, *details;
} topics[] = {
    {"check",
     "NN|--all [--solution | --from DIR] [--on sim|gpu] [--seed S] [--json FILE]\n"
     "            [--html FILE]",
     "Grades your answer to lab NN.",
     "  --all         grade every lab, with one summary\n"
     "  --solution    grade the reference solution instead\n"
     "  --from DIR    grade the file of the same name in DIR\n"
     "  --on gpu      also run the cases, at full size, on this computer's GPUs\n"
     "  --seed S      draw the same problems as an earlier check\n"
     "  --json FILE   also write the grade as JSON\n"
     "  --html FILE   also write a page with the checks, findings, timeline, links and output\n"
     "\nExit status: 0 passed, 1 failed, 2 could not grade.\n"},
    {"run",
     "NN [--solution | --from DIR] [--on sim|gpu] [--machine NAME|FILE] [--trace FILE]\n"
     "            [--seed S] [NAME=VALUE...]",
     "Runs your answer once, on a problem of your choice, and shows its output and its time.",
     "  NAME=VALUE    a size of the problem, such as gpus=2 or steps=10; the lesson lists them\n"
     "  --machine M   the simulated machine; the default is the lab's\n"
     "  --trace FILE  write the simulated timeline, for ui.perfetto.dev\n"
     "\nThe other options are those of `halolab check`.\n"},
    {"bench", "[NN] [--solution | --from DIR] [--on sim|gpu] [--csv FILE] [--plot FILE.svg]",
     "Runs a lab's experiment on your answer, or with no lab the course's ladder.",
     "  --solution         run the solutions\n"
     "  --from DIR         take answers from DIR/NN-name/, or from DIR\n"
     "  --on gpu           measure, where the default is to simulate; lab 01 is always measured\n"
     "  --csv FILE         write a row for each point\n"
     "  --plot FILE.svg    draw the tables\n"
     "  --experiment FILE  run a sweep of your own: see docs/bench.md\n"
     "  --seed S           the input's seed; the default is 1\n"},
    {"calibrate", "[--out FILE] [--force]",
     "Measures this computer's GPUs, and writes a machine file.",
     "  --out FILE  the default is machine.yml\n"
     "  --force     replace a file that is there\n"},
    {"cc", "NVCC-ARGUMENTS...", "Compiles any CUDA program for the simulator.",
     "It takes nvcc's arguments, -ccbin mpicxx and -Xcompiler -fopenmp among them.\n"},
    {"sim",
     "[--machine NAME|FILE] [--ranks N] [--json FILE] [--trace FILE] [--time-limit SECONDS]\n"
     "            [--scale N] -- PROGRAM [ARGUMENTS...]",
     "Runs that program on a simulated machine, and reports its mistakes.",
     "  --machine M     a file, or the name of one in sim/machines/; the default is nvlink4\n"
     "  --ranks N       start N processes with mpirun\n"
     "  --json FILE     also write the findings as JSON\n"
     "  --trace FILE    write the simulated timeline, for ui.perfetto.dev\n"
     "  --time-limit S  stop the program after S seconds; the default is 600, and 0 means never\n"
     "  --scale N       make every throughput N times less, so a small problem stands for a large\n"
     "\nExit status: 0 clean, 1 it failed or has an error, 2 could not simulate.\n"},
    {"test", "[CTEST-ARGUMENTS...]", "Runs the kit's own tests.", "See ctest --help.\n"},
};

void print_help(FILE *file, const char *command) {
    if (!command)
        fputs("Halolab: multi-GPU programming labs, graded on a simulated machine or on real "
              "GPUs.\n\n",
              file);
    for (size_t i = 0; i < COUNT_OF(topics); i++) {
        if (command && !equal(command, topics[i].command))
            continue;
        fprintf(file, "halolab %s %s\n    %s\n\n", topics[i].command, topics[i].usage,
                topics[i].purpose);
        if (command)
            fputs(topics[i].details, file);
    }
    if (!command)
        fputs("`halolab COMMAND --help` explains the options. Start with `halolab check 00`.\n",
              file);
}
