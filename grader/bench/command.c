#include "grader/commands/commands.h"

int command_bench(int count, char **arguments) {
    (void)count, (void)arguments;
    give_up("bench is not written yet");
}
