// Order between host threads. A thread's `now` is all that it is sure to come after, so passing
// that moment to another thread passes on the order.
#ifndef HALOLAB_SIM_RUNTIME_THREADS_H
#define HALOLAB_SIM_RUNTIME_THREADS_H

#include "sim/runtime/call.h"

// Where threads come together. Starts as {0}.
typedef struct {
    LIST(Moment) arrivals;
    Moment outcome;
} Meeting;

// The last of `expected` threads to arrive settles the outcome, which follows them all.
void meeting_arrive(Meeting *meeting, int expected, const char *name);
// Once all have arrived.
void meeting_leave(const Meeting *meeting);

// Ends the process, with a finding, if threads are held in both: some have left a parallel region
// while others wait at the barrier that is called from `code`. Real ones would hang, or pair up
// wrongly.
void refuse_split_team(const Meeting *barrier, const Meeting *join, const void *const *code);

// Locks order in the sequence in which they were taken on this run.
void lock_taken(const void *lock);
void lock_released(const void *lock);

// Records SHARED_WORK for the calling thread.
void note_shared_work(void);

// The program has synchronised in a way that the trace cannot show.
void order_is_unknown(const char *name);

#endif
