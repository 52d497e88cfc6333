#include "grader/commands/commands.h"

#include "grader/commands/help.h"
#include "grader/nvcc.h"
#include "support/text.h"

#include <errno.h>
#include <unistd.h>

int command_cc(int count, char **arguments) {
    if (count == 1 || (count == 2 && equal(arguments[1], "--help"))) {
        print_help(count == 1 ? stderr : stdout, "cc");
        return count == 1 ? STATUS_TROUBLE : STATUS_PASSED;
    }
    const char *const *given = (const char *const *)arguments + 1,
                      *gpus = getenv(ARCHITECTURES_VARIABLE);
    Words nvcc = gpus ? nvcc_for_gpus(given, gpus) : nvcc_for_simulator(given);
    execv(nvcc.items[0], nvcc.items);
    give_up("cannot run %s: %s", nvcc.items[0], strerror(errno));
}
