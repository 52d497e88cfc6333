#include "grader/cli/help.h"

#include "grader/cli/commands.h"
#include "grader/system/terminal.h"

#include <stdlib.h>

enum { NAME_COLUMNS = 15 };

static void print_overview(FILE *file) {
    print_message(
        file, "Halolab: multi-GPU programming labs, graded on a simulated machine or on real GPUs.",
        0, 0);
    for (const CommandGroup *group = command_groups; group->heading; group++) {
        fprintf(file, "\n%s\n", group->heading);
        for (const Subcommand *const *command = group->commands; *command; command++) {
            fprintf(file, "  %-*s", NAME_COLUMNS - 2, (*command)->name);
            print_message(file, (*command)->purpose, NAME_COLUMNS, NAME_COLUMNS);
        }
    }
    print_message(
        file,
        "\n`halolab help COMMAND` explains one, and `halolab --version` names the release.\n"
        "Start with `halolab` alone.\n",
        0, 0);
}

void print_help(FILE *file, const char *name) {
    if (!name)
        return print_overview(file);
    const Subcommand *command = require_subcommand(name);
    char *help = format_string("halolab %s%s%s\n    %s\n\n%s", name, *command->usage ? " " : "",
                               command->usage, command->purpose, command->details);
    print_message(file, help, 0, 0);
    free(help);
}
