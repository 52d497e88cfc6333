// OpenMP's tasks. Each runs at once, in the thread that makes it, as OpenMP allows, unless
// held_tasks.h holds it back. But in the trace it is a thread of its own, so only what the program
// says puts it in order: `depend`, `taskwait`, a task group or a barrier.
#ifndef HALOLAB_SIM_RUNTIME_HOST_TASKS_H
#define HALOLAB_SIM_RUNTIME_HOST_TASKS_H

#include <stdbool.h>

// At a barrier, or the end of a parallel region.
void tasks_await_all(void);

// Where threads have chosen GPUs, the current one tells a task which thread runs it.
void task_note_gpu_asked(void);

// openmp.c. The calling thread is making a task. Returns whether another could have run it.
bool team_takes_task(void);

#endif
