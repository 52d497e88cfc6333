#include "sim/runtime/host/floating_work.h"

_Thread_local FloatingWork floating_work;

// A loop in which one thread polls may have the number in a threadprivate variable.
static _Thread_local bool has_ever_asked;

void note_thread_number_asked(void) {
    floating_work.task_has_asked = floating_work.region_has_asked = has_ever_asked = true;
}

bool any_thread_may_run(void) {
    const FloatingWork *work = &floating_work;
    if (work->in_task)
        return !work->task_has_asked;
    return (work->in_section && !work->region_has_asked) || (work->in_loop && !has_ever_asked);
}
