#include "common/harness/team.h"

#include "common/harness/harness.h"

bool team_start(void) {
    return true;
}

void team_wait(const Settings *settings, const char *after) {
    if (setting(settings, "threads") == 0)
        harness_wait((int)setting(settings, "gpus"), after);
}

void team_finish(void) {}
