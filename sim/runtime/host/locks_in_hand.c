#include "sim/runtime/host/locks_in_hand.h"

#include "sim/runtime/base/finding.h"
#include "sim/runtime/queue/call.h"

#include <stdio.h>
#include <unistd.h>

// Further ones are only counted.
enum { MOST_KEPT = 16 };

typedef struct {
    const void *lock; // NULL if the place is free
    int taker;        // a task has an id of its own
} Holding;

static _Thread_local Holding holdings[MOST_KEPT];
static _Thread_local int count;

static Holding *holding_of(const void *lock) {
    for (Holding *holding = holdings; holding < holdings + MOST_KEPT; holding++)
        if (holding->lock == lock)
            return holding;
    return NULL;
}

void locks_in_hand_add(const void *lock) {
    Holding *place = holding_of(NULL);
    if (place)
        *place = (Holding){lock, this_thread.id};
    count++;
}

void locks_in_hand_remove(const void *lock) {
    Holding *holding = holding_of(lock);
    if (holding)
        holding->lock = NULL;
    count--;
}

bool thread_has_a_lock(void) {
    return count > 0;
}

bool is_suspended_codes_lock(const void *lock) {
    const Holding *holding = count > 0 ? holding_of(lock) : NULL;
    return holding && holding->taker != this_thread.id;
}

void report_task_deadlock(void) {
    ENTER_ANYWAY("a task");
    (void)entered;
    Finding finding = {.kind = "deadlock",
                       .severity = SEVERITY_ERROR,
                       .advice = "OpenMP may run a task at once, in the thread that makes it, and "
                                 "does when many are queued. Let go of the lock before making "
                                 "tasks that need it."};
    locate(&finding, call_site(), "the task waits here");
    report(&finding, "an OpenMP task waits for a lock that its own thread took before it began "
                     "the task: a deadlock");
    fflush(stdout);
    _exit(1);
}
