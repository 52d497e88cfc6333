// The process that watches over one job. Only job.c uses this.
#ifndef HALOLAB_GRADER_SUPERVISOR_H
#define HALOLAB_GRADER_SUPERVISOR_H

#include "grader/system/job.h"

#include <signal.h>

#define SUPERVISOR_STOP SIGUSR1

// Runs the command and fills in `ending`. `blocked` are the signals that end the grader, and
// SIGCHLD.
_Noreturn void supervise(const Command *command, Ending *ending, pid_t grader,
                         const sigset_t *blocked);

#endif
