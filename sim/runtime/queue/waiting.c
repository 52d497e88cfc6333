#include "sim/runtime/queue/waiting.h"

#include "sim/runtime/base/process.h"
#include "sim/runtime/base/sleeping_threads.h"
#include "sim/runtime/queue/call.h"
#include "sim/runtime/queue/callback.h"
#include "sim/runtime/queue/polling.h"
#include "support/thread_id.h"

#include <sched.h>
#include <stdio.h>
#include <sys/queue.h>
#include <threads.h>

// Most waits end sooner, and never ask Linux about the other threads.
enum { QUIET_LOOKS_BEFORE_RESTING = 4, BACKGROUND_NAP_NANOSECONDS = 500000 };

typedef struct Waiter {
    const Condition *condition;
    void *state;
    pid_t thread;
    int order;
    Site site;
    const char *call;
    TAILQ_ENTRY(Waiter) link;
} Waiter;

// In an order that is the same on every run.
static TAILQ_HEAD(, Waiter) waiters = TAILQ_HEAD_INITIALIZER(waiters);

static void add_waiter(Waiter *waiter) {
    Waiter *next = TAILQ_FIRST(&waiters);
    while (next && next->order < waiter->order)
        next = TAILQ_NEXT(next, link);
    if (next)
        TAILQ_INSERT_BEFORE(next, waiter, link);
    else
        TAILQ_INSERT_TAIL(&waiters, waiter, link);
}

static bool all_threads_wait(uint32_t seen) {
    ThreadIds threads = {0};
    bool wait = !TAILQ_EMPTY(&waiters);
    for (Waiter *each = TAILQ_FIRST(&waiters); each; each = TAILQ_NEXT(each, link)) {
        wait = wait && !each->condition->is_over(each->state);
        PUSH(threads, each->thread);
    }
    // Threads that wait in MPI may have gone on with no change to show for it.
    static bool had_idle;
    size_t waiting = threads.count;
    add_idle_threads(&threads);
    bool is_known = is_resting_at(seen, true) && !had_idle;
    had_idle = threads.count > waiting;
    wait = wait && (is_known || others_are_asleep(&threads));
    LIST_FREE(threads);
    return wait;
}

// Returns whether the threads all wait, as well as the jobs.
static bool rest(uint32_t seen) {
    bool threads_wait = all_threads_wait(seen);
    Blockages blockages = {0};
    if (!is_resting_at(seen, threads_wait)) {
        executor_explain(&blockages);
        for (Waiter *each = TAILQ_FIRST(&waiters); each; each = TAILQ_NEXT(each, link)) {
            Blockage blockage = {.place = portable_site_of(each->site)};
            snprintf(blockage.who, sizeof blockage.who, "%s", each->call);
            each->condition->explain(each->state, &blockage);
            PUSH(blockages, blockage);
        }
    }
    rest_at(seen, threads_wait, &blockages);
    LIST_FREE(blockages);
    return threads_wait;
}

static void look_for_deadlock(uint32_t seen) {
    if (!rest(seen))
        return;
    MessageWait waits[MOST_RANKS];
    calls_unlock();
    look_at_message_waits(waits);
    calls_lock();
    end_if_at_standstill(waits);
}

void wait_until(const Condition *condition, void *state) {
    if (condition->is_over(state))
        return;
    Waiter waiter = {condition,          state,
                     kernel_thread_id(), thread_order(this_thread.team_thread, this_thread.pthread),
                     call_site(),        .call = this_thread.call};
    add_waiter(&waiter);
    callbacks_note_programs_wait();
    this_thread.blocked_in = this_thread.call;
    for (int quiet_looks = 0;;) {
        uint32_t seen = changes_so_far();
        bool hopeful = executor_run();
        if (condition->is_over(state))
            break;
        quiet_looks = hopeful || seen != changes_so_far() ? 0 : quiet_looks + 1;
        if (quiet_looks >= QUIET_LOOKS_BEFORE_RESTING && TAILQ_FIRST(&waiters) == &waiter)
            look_for_deadlock(seen);
        calls_unlock();
        if (hopeful)
            sched_yield();
        else
            await_change(seen);
        calls_lock();
    }
    this_thread.blocked_in = NULL;
    TAILQ_REMOVE(&waiters, &waiter, link);
    note_change(); // which outdates what the rank has said of its threads
}

static bool has_turn(void *operation) {
    return !follows_held(operation);
}

static bool has_no_jobs(void *unused) {
    (void)unused;
    return executor_is_idle();
}

static void explain_turn(const void *unused, Blockage *blockage) {
    (void)unused;
    snprintf(blockage->what, sizeof blockage->what, "waits for that work");
    blockage->is_effect = true;
}

void await_turn(Operation *operation) {
    wait_until(&(Condition){has_turn, explain_turn}, operation);
    settle_start(operation);
}

bool poll_turn(Operation *operation) {
    if (follows_held(operation)) {
        callbacks_note_programs_wait();
        executor_run();
    }
    if (follows_held(operation))
        note_poll_in_call(has_turn, operation);
    if (follows_held(operation))
        sched_yield();
    settle_start(operation);
    return !follows_held(operation);
}

void await_all_jobs(void) {
    wait_until(&(Condition){has_no_jobs, explain_turn}, NULL);
}

static bool in_background;
static cnd_t jobs_pending;

// It leaves a program that is making calls alone, so that such a program's run repeats.
static int run_in_background(void *unused) {
    (void)unused;
    ignore_this_thread();
    this_thread.depth = 1;
    calls_lock();
    for (long calls = -1;;) {
        while (executor_is_idle())
            calls_await(&jobs_pending);
        uint32_t seen = changes_so_far();
        bool may_run = calls == calls_so_far() && TAILQ_EMPTY(&waiters);
        bool hopeful = may_run && executor_run();
        if (may_run && !hopeful && seen == changes_so_far())
            rest(seen);
        calls = calls_so_far();
        calls_unlock();
        if (may_run && !hopeful)
            await_change(seen);
        else
            thrd_sleep(&(struct timespec){.tv_nsec = BACKGROUND_NAP_NANOSECONDS}, NULL);
        calls_lock();
    }
    return 0;
}

void keep_jobs_moving(void) {
    if (executor_is_idle())
        return;
    cnd_signal(&jobs_pending);
    if (in_background)
        return;
    in_background = start_own_thread(run_in_background);
    if (!in_background)
        stop_at_call(NULL, "work that waits, since this computer refuses another thread");
}
