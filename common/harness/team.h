// The processes that solve a diffusion problem together: one (alone.c), or MPI ranks (ranks.c).
#ifndef HALOLAB_HARNESS_TEAM_H
#define HALOLAB_HARNESS_TEAM_H

#include "common/problems/settings.h"

// Returns whether this process is the one that has the whole field, and reports.
bool team_start(void);

// Waits for every GPU in use, and for every process.
void team_wait(const Settings *settings, const char *after);

void team_finish(void);

#endif
