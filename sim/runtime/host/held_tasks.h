// Tasks that run as they are made take a lock in that order, which is luck. So a run with
// LOCKS_CONTRARY holds them back, and runs the latest first.
//
// They run when their maker waits for them, and also before their thread may wait for one in a way
// of its own: at a semaphore or a condition, for work that a GPU has yet to do, or after many
// polls.
#ifndef HALOLAB_SIM_RUNTIME_HOST_HELD_TASKS_H
#define HALOLAB_SIM_RUNTIME_HOST_HELD_TASKS_H

#include "sim/runtime/host/task_dependences.h"

typedef struct {
    const void *parent;
    const Dependences *dependences;
    void (*run)(void *state); // once
    void *state;
} HeldTask;

void hold_task(HeldTask task);

// The first runs the parent's; the second only if a task with these dependences would follow one.
void run_held_tasks(const void *parent);
void run_held_tasks_before(const void *parent, const Dependences *dependences);

// These do nothing while the thread has a lock, which the tasks may want.
void run_all_held_tasks(void);
void note_poll_beside_held_tasks(void);
bool has_held_tasks(void);

#endif
