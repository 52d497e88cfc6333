#include "sim/runtime/host/task_events.h"

#include "sim/runtime/host/turns.h"
#include "sim/runtime/queue/call.h"
#include "sim/runtime/recording/threads.h"

#include <threads.h>

// A task runs as it is made, so what its maker does next cannot fulfil the event.
enum { PATIENCE_SECONDS = 5, NAP_NANOSECONDS = 1000000 };

struct TaskEvent {
    ThreadPast fulfiller;
    bool is_fulfilled;
};

TaskEvent *task_event_create(void) {
    return NEW(TaskEvent);
}

void omp_fulfill_event(TaskEvent *event) {
    event->fulfiller = thread_past();
    __atomic_store_n(&event->is_fulfilled, true, __ATOMIC_RELEASE);
}

static bool is_fulfilled(const TaskEvent *event) {
    return __atomic_load_n(&event->is_fulfilled, __ATOMIC_ACQUIRE);
}

static void give_up_on_event(void) {
    ENTER_ANYWAY("a task");
    stop_at_call(NULL,
                 "a detached task whose event takes over %d seconds, or is fulfilled by something "
                 "that its thread does after making it",
                 PATIENCE_SECONDS);
}

void task_event_await(TaskEvent *event) {
    turns_set_blocked(true);
    for (long naps = 0; !is_fulfilled(event); naps++) {
        if (naps * NAP_NANOSECONDS > PATIENCE_SECONDS * 1000000000L)
            give_up_on_event();
        thrd_sleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    }
    turns_set_blocked(false);
    thread_follow(event->fulfiller);
    free(event);
}
