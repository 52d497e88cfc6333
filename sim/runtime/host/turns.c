#include "sim/runtime/host/turns.h"

#include "sim/runtime/base/own_lock.h"
#include "sim/runtime/base/this_thread.h"
#include "sim/runtime/host/locks_in_hand.h"
#include "sim/runtime/host/stuck_locks.h"
#include "sim/runtime/queue/callback.h"
#include "sim/runtime/recording/threads.h"
#include "support/table.h"
#include "support/text.h"

#include <pthread.h>
#include <stdio_ext.h>
#include <time.h>

enum {
    MOST_TURNS = 4096,     // each costs a switch of threads
    MOST_PASSED_OVER = 16, // or a thread that polls under a lock would keep it for ever
    LOOK_NANOSECONDS = 20000000,
    MOST_IDLE_LOOKS = 50,
};

#define MOST_IDLE_CLOCKS (CLOCKS_PER_SEC / 2)

typedef struct {
    int holder, depth; // the holder is a thread's id, or 0
    int last_holder;
} LockState;

typedef struct {
    LockState *wanted;
    int thread, order, passed_over;
    double time;
    bool holds_another, granted;
} Waiter;

static mtx_t lock;
static cnd_t granted;
static struct {
    Table locks;
    LIST(Waiter *) waiters;
    int running; // besides the main thread
    long turns;
    bool given_up, noted;
} all;
static bool contrary, unordered, may_run_again;

bool locks_are_contrary(void) {
    return contrary;
}

static bool is_counted(void) {
    return this_thread.known && this_thread.pthread != HOST_FUNCTION;
}

static bool goes_before(const Waiter *a, const Waiter *b) {
    if (a->passed_over != b->passed_over &&
        (a->passed_over >= MOST_PASSED_OVER || b->passed_over >= MOST_PASSED_OVER))
        return a->passed_over > b->passed_over;
    if (contrary && a->holds_another != b->holds_another)
        return b->holds_another;
    return (a->time != b->time ? a->time < b->time : a->order < b->order) != contrary;
}

static void grant_if_all_have_stopped(void) {
    if (all.running >= 0 || all.given_up)
        return;
    Waiter **best = NULL;
    FOR_EACH (waiter, all.waiters)
        if (!(*waiter)->wanted->holder && (!best || goes_before(*waiter, *best)))
            best = waiter;
    if (!best)
        return;
    (*best)->granted = true;
    (*best)->wanted->holder = (*best)->thread;
    *best = all.waiters.items[--all.waiters.count];
    FOR_EACH (waiter, all.waiters)
        (*waiter)->passed_over++;
    all.running++;
    all.given_up = all.waiters.count > 0 && ++all.turns >= MOST_TURNS;
    cnd_broadcast(&granted);
}

static void change_running(int change) {
    all.running += change;
    grant_if_all_have_stopped();
}

static void wait_until_granted(const Waiter *waiter) {
    long turns = all.turns;
    clock_t since = clock();
    for (int looks = 0; !waiter->granted && !all.given_up; looks++) {
        if (turns != all.turns) {
            turns = all.turns;
            since = clock();
            looks = 0;
        }
        if (looks == MOST_IDLE_LOOKS || clock() - since > MOST_IDLE_CLOCKS) {
            all.given_up = true;
            cnd_broadcast(&granted);
            return;
        }
        struct timespec deadline;
        timespec_get(&deadline, TIME_UTC);
        deadline.tv_nsec += LOOK_NANOSECONDS;
        deadline.tv_sec += deadline.tv_nsec / 1000000000;
        deadline.tv_nsec %= 1000000000;
        cnd_timedwait(&granted, &lock, &deadline);
    }
}

// Returns false if the lock is not free by the end.
static bool await_turn(const void *address) {
    HOLD(lock);
    LockState *wanted = all.given_up ? NULL : TABLE_AT(&all.locks, address, LockState);
    if (!wanted || wanted->holder == this_thread.id)
        return !wanted;
    Waiter waiter = {wanted, this_thread.id,
                     thread_order(this_thread.team_thread, this_thread.pthread),
                     .time = this_thread.now.time, .holds_another = thread_has_a_lock()};
    PUSH(all.waiters, &waiter);
    change_running(-1);
    wait_until_granted(&waiter);
    if (all.given_up)
        all.waiters.count = 0;
    return waiter.granted || !wanted->holder;
}

void lock_await_turn(const void *address) {
    if (!is_counted())
        return;
    thread_identify();
    if (!await_turn(address))
        stuck_locks_add();
}

// Returns whether this is the first time that any lock has changed hands.
static bool take(const void *address) {
    HOLD(lock);
    if (all.given_up && all.noted)
        return false;
    LockState *state = TABLE_AT(&all.locks, address, LockState);
    bool first = !all.noted && state->last_holder && state->last_holder != this_thread.id;
    all.noted |= first;
    state->holder = state->last_holder = this_thread.id;
    state->depth++;
    return first;
}

void note_for_second_run(const char *reason) {
    __atomic_store_n(&may_run_again, true, __ATOMIC_RELAXED);
    thread_note(reason);
}

void lock_note_taken(const void *address) {
    thread_identify();
    stuck_locks_remove();
    locks_in_hand_add(address);
    if (take(address))
        note_for_second_run(unordered ? LOCKS_LEFT_OUT : LOCK_PASSED);
    if (!unordered)
        thread_acquire(address);
}

void lock_note_given(const void *address) {
    locks_in_hand_remove(address);
    thread_release(address);
    HOLD(lock);
    LockState *state = all.given_up ? NULL : TABLE_AT(&all.locks, address, LockState);
    if (state && --state->depth <= 0)
        state->holder = state->depth = 0;
}

void turns_add_threads(int count) {
    HOLD(lock);
    change_running(count);
}

void turns_meet(int *arrived, int expected, int resuming) {
    HOLD(lock);
    *arrived = (*arrived + 1) % expected;
    change_running(*arrived == 0 ? resuming - 1 : -1);
}

void turns_set_blocked(bool blocked) {
    static _Thread_local bool is_blocked;
    if (blocked) {
        callback_note_wait();
        callbacks_note_programs_wait();
    }
    if (is_counted() && blocked != is_blocked)
        turns_add_threads(blocked ? -1 : 1);
    is_blocked = blocked;
}

static void continue_as_child(void) {
    lock = (mtx_t){0};
    all.given_up = true;
}

// stdio makes a stream's buffer at its first use.
static void note_input(void) {
    if (may_run_again && __fbufsize(stdin) > 0)
        thread_note(READ_INPUT);
}

__attribute__((constructor)) static void on_load(void) {
    atexit(note_input);
    const char *mode = getenv(LOCKS_VARIABLE);
    unordered = mode && equal(mode, LOCKS_UNORDERED);
    contrary = unordered || (mode && equal(mode, LOCKS_CONTRARY));
    if (contrary)
        callbacks_start_late();
    pthread_atfork(NULL, NULL, continue_as_child);
}
