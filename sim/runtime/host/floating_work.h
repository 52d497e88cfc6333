// Work that OpenMP may give to any thread of a team: a task, a section, or a chunk of a dynamic or
// guided loop. Code that has asked for its thread's number may act on the answer, and does not
// count.
#ifndef HALOLAB_SIM_RUNTIME_HOST_FLOATING_WORK_H
#define HALOLAB_SIM_RUNTIME_HOST_FLOATING_WORK_H

#include <stdbool.h>

typedef struct {
    bool in_task, in_loop;
    bool in_section; // or in or after a `single`, until the next barrier
    bool task_has_asked, region_has_asked;
    bool thread_chose_gpu;  // before the task began
    long calls_before_task; // as this_thread counts them
} FloatingWork;

// Save it and put it back round a task or a parallel region.
extern _Thread_local FloatingWork floating_work;

void note_thread_number_asked(void);
bool any_thread_may_run(void);

#endif
