// Rounds and turns come only when every thread waits (ranks/standstill.h), which one that polls
// never does. So in a run that needs them, such a thread now and then waits for a standstill. It is
// the number of its tries that decides when, and never real time.
#ifndef HALOLAB_SIM_RUNTIME_QUEUE_POLLING_H
#define HALOLAB_SIM_RUNTIME_QUEUE_POLLING_H

#include "sim/runtime/queue/waiting.h"

// By how sure a sign of polling it is.
typedef enum {
    POLL_BY_LOAD = 1, // atomic or volatile, or the taking of a lock
    POLL_BY_CALL = 1 << 10,
    POLL_BY_SLEEP = 1 << 20,
} PollKind;

void polling_must_yield(bool must);

// For a thread that is in no call.
void note_poll(PollKind kind);
// For a call that has asked in vain. It waits no longer than until `is_over`.
void note_poll_in_call(bool (*is_over)(void *state), void *state);

#endif
