#include "grader/commands/commands.h"

int command_calibrate(int count, char **arguments) {
    (void)count, (void)arguments;
    give_up("calibrate is not written yet");
}
