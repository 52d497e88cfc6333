#include "sim/mpi/pauses.h"

#include "sim/mpi/rank_turns.h"
#include "sim/runtime/api/for_libraries.h"
#include "sim/runtime/api/for_waits.h"

#include <sched.h>
#include <time.h>

enum {
    YIELDS = 8,
    SHORTEST_NANOSECONDS = 20000,
    // Slow growth, because a long message moves only a few pieces between two polls.
    GROWTH_NANOSECONDS = 2000,
    LONGEST_NANOSECONDS = 1000000,
    // A program may have work to do between its own polls.
    MOST_OWN_POLLS = 100,
    LEAST_IDLE_POLLS = 32,
};

void pause_after(long polls) {
    if (polls < YIELDS) {
        sched_yield();
        return;
    }
    long pause = SHORTEST_NANOSECONDS + (polls - YIELDS) * GROWTH_NANOSECONDS;
    pause = pause < LONGEST_NANOSECONDS ? pause : LONGEST_NANOSECONDS;
    nanosleep(&(struct timespec){.tv_nsec = pause}, NULL);
}

bool polled(const char *call, bool succeeded) {
    static _Thread_local long failures;
    if (succeeded) {
        failures = 0;
        return true;
    }
    halolab_sim_blocked_in(call);
    turn_note_polling(failures >= LEAST_IDLE_POLLS);
    pause_after(failures);
    turn_note_polling(false);
    halolab_sim_note_poll();
    halolab_sim_blocked_in(NULL);
    failures += failures < MOST_OWN_POLLS;
    return false;
}

void polling_lock_take(PollingLock *lock) {
    for (long polls = 0; __atomic_test_and_set(lock, __ATOMIC_SEQ_CST); polls++)
        pause_after(polls);
}

void polling_lock_release(PollingLock *lock) {
    __atomic_clear(lock, __ATOMIC_SEQ_CST);
}
