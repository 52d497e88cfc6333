#include "sim/runtime/host/held_tasks.h"

#include "sim/runtime/base/this_thread.h"
#include "sim/runtime/host/locks_in_hand.h"
#include "sim/runtime/queue/call.h"
#include "sim/runtime/queue/executor.h"

enum { MOST_HELD = 64, MOST_POLLS = 256 };

// A task's children lie above its siblings.
static _Thread_local LIST(HeldTask) held;
static _Thread_local int polls;

bool has_held_tasks(void) {
    return held.count > 0;
}

static void run_latest(void) {
    HeldTask task = held.items[--held.count];
    polls = 0;
    if (held.count == 0) {
        LIST_FREE(held);
        this_thread.before_call_with_context = NULL;
    }
    task.run(task.state);
}

void run_held_tasks(const void *parent) {
    while (held.count > 0 && LAST(held).parent == parent)
        run_latest();
}

void run_held_tasks_before(const void *parent, const Dependences *dependences) {
    bool follows_one = held.count >= MOST_HELD;
    FOR_EACH (task, held)
        follows_one |= task->parent == parent && dependences_meet(task->dependences, dependences);
    if (follows_one)
        run_held_tasks(parent);
}

void run_all_held_tasks(void) {
    while (held.count > 0 && !thread_has_a_lock() && !this_thread.in_callback)
        run_latest();
}

void note_poll_beside_held_tasks(void) {
    if (held.count > 0 && ++polls >= MOST_POLLS)
        run_all_held_tasks();
}

// A launch does not wait.
static void run_if_call_may_wait(void) {
    calls_lock();
    bool may_wait = !executor_is_idle();
    calls_unlock();
    if (may_wait && this_thread.chevrons.frame_count == 0)
        run_all_held_tasks();
}

void hold_task(HeldTask task) {
    PUSH(held, task);
    this_thread.before_call_with_context = run_if_call_may_wait;
}
