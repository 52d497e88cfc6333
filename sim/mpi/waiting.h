// Waiting without spinning: ranks may outnumber cores, and runs are limited by processor time.
#ifndef HALOLAB_SIM_MPI_WAITING_H
#define HALOLAB_SIM_MPI_WAITING_H

#include "sim/runtime/host_calls.h"

#define WAIT_UNTIL(call, condition)                                                                \
    do {                                                                                           \
        halolab_sim_blocked_in(call);                                                              \
        for (long polls = 0; !(condition); polls++)                                                \
            pause_after(polls);                                                                    \
        halolab_sim_blocked_in(NULL);                                                              \
    } while (0)

// The pause grows with the number of polls that have failed.
void pause_after(long polls);

// For a poll that the program makes itself, perhaps in a loop. Returns `succeeded`.
bool polled(const char *call, bool succeeded);

#endif
