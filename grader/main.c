// The halolab program: compiles and simulates CUDA programs, and grades labs.
#include "config.h"
#include "grader/commands/commands.h"
#include "grader/commands/help.h"
#include "support/text.h"

int main(int count, char **arguments) {
    static const struct {
        const char *name;
        int (*run)(int, char **);
    } commands[] = {{"check", command_check}, {"run", command_run},
                    {"bench", command_bench}, {"calibrate", command_calibrate},
                    {"cc", command_cc},       {"sim", command_sim}};
    if (equal(file_name(arguments[0]), "nvcc"))
        return command_cc(count, arguments);
    if (count < 2) {
        print_help(stderr, NULL);
        return STATUS_TROUBLE;
    }
    const char *name = arguments[1];
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (equal(name, commands[i].name))
            return commands[i].run(count - 1, arguments + 1);
    if (equal(name, "--help") || equal(name, "-h") || equal(name, "help"))
        print_help(stdout, NULL);
    else if (equal(name, "--version"))
        puts("halolab " KIT_VERSION);
    else if (equal(name, "test"))
        give_up("the tests run through the launcher, ./halolab test, or through ctest");
    else
        give_up("there is no command '%s'. See `halolab --help`.", name);
    return STATUS_PASSED;
}
