#include "grader/cli/second_run.h"

#include "grader/cli/attended_run.h"
#include "grader/system/status.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

off_t input_position(void) {
    return isatty(STDIN_FILENO) ? -1 : lseek(STDIN_FILENO, 0, SEEK_CUR);
}

bool wants_second_run(const Trace *first, off_t input) {
    bool for_lock = trace_has_note(first, LOCK_PASSED);
    if (!for_lock && !trace_has_note(first, TASKS_HAVE_OTHER_ORDER))
        return false;
    bool repeatable = input >= 0 || !trace_has_note(first, READ_INPUT);
    fprintf(stderr, "halolab: %s, %s\n",
            for_lock ? "a lock passed between threads" : "tasks used what belongs to their thread",
            repeatable
                ? "so the program runs again, silently, with their order reversed. --once "
                  "leaves that out."
                : "and only this order was checked. With its input from a file (< FILE), the "
                  "program would be run again in the other.");
    return repeatable;
}

Ending run_second(Command *command, const char *folder, off_t input, bool *interrupted) {
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC), kept[3];
    if (nothing < 0)
        give_up("cannot open /dev/null: %s", strerror(errno));
    fflush(NULL);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        kept[stream] = fcntl(stream, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        if (stream != STDIN_FILENO || input < 0 || lseek(stream, input, SEEK_SET) < 0)
            dup2(nothing, stream);
    }
    words_add(&command->environment, LOCKS_VARIABLE "=" LOCKS_CONTRARY);
    Ending ending = run_attended(command, folder, interrupted);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (kept[stream] >= 0 && dup2(kept[stream], stream) >= 0)
            close(kept[stream]);
    close(nothing);
    return ending;
}
