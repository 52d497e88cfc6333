#include "sim/runtime/host/stuck_locks.h"

#include "sim/runtime/base/call_stack.h"
#include "sim/runtime/base/finding.h"
#include "sim/runtime/base/own_lock.h"
#include "sim/runtime/base/sleeping_threads.h"
#include "sim/runtime/base/this_thread.h"
#include "sim/runtime/queue/executor.h"

#include <stdio.h>
#include <unistd.h>

// Each takes a call stack, and a recursive lock may be taken again millions of times.
enum { MOST_WAITS = 1024, LOOK_NANOSECONDS = 50000000 };

typedef struct {
    const bool *thread;
    int order;
    Site site;
} LockWait;

static mtx_t lock;
static LIST(LockWait) waits;
static int waits_so_far;
static _Thread_local bool is_waiting;

static int compare_orders(const void *first, const void *second) {
    return ((const LockWait *)first)->order - ((const LockWait *)second)->order;
}

static _Noreturn void report_deadlock(void) {
    Finding finding = {.kind = "deadlock",
                       .severity = SEVERITY_ERROR,
                       .advice = "Take several locks in one order in every thread, give each back "
                                 "on every path, and hold none while waiting for a thread that "
                                 "needs it. Only a recursive lock may be taken twice."};
    qsort(waits.items, waits.count, sizeof *waits.items, compare_orders);
    FOR_EACH (wait, waits)
        locate(&finding, wait->site, "a thread waits here");
    report(&finding, "%s, and nothing else can go on: a deadlock",
           waits.count == 1 ? "a thread waits for a lock" : "threads wait for locks");
    fflush(stdout);
    _exit(1);
}

static int look_on(void *unused) {
    (void)unused;
    ignore_this_thread();
    for (;;) {
        thrd_sleep(&(struct timespec){.tv_nsec = LOOK_NANOSECONDS}, NULL);
        // Work that is held may yet start a host function, which wakes a thread.
        if (__atomic_load_n(&waits.count, __ATOMIC_RELAXED) > 0 && executor_is_idle() &&
            others_are_asleep(&(ThreadIds){0}) && executor_is_idle())
            report_deadlock();
    }
    return 0;
}

void stuck_locks_add(void) {
    HOLD(lock);
    if (is_waiting || waits_so_far == MOST_WAITS)
        return;
    if (waits_so_far++ == 0)
        start_own_thread(look_on);
    is_waiting = true;
    PUSH(waits, {&is_waiting, thread_order(this_thread.team_thread, this_thread.pthread),
                 program_stack()});
}

void stuck_locks_remove(void) {
    if (!is_waiting)
        return;
    HOLD(lock);
    is_waiting = false;
    FOR_EACH (wait, waits)
        if (wait->thread == &is_waiting)
            *wait = waits.items[--waits.count];
}
