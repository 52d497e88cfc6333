// The ids under which a thread's tasks are recorded. The checker takes the work of one id to be in
// order, and its clocks grow with the number of ids. So a task takes over the id of one that it is
// sure to follow, if there is any.
#ifndef HALOLAB_SIM_RUNTIME_HOST_TASK_IDS_H
#define HALOLAB_SIM_RUNTIME_HOST_TASK_IDS_H

#include "support/list.h"

#include <stdint.h>

// For each of the thread's slots, how many of the tasks that have had it are over.
typedef LIST(uint32_t) TaskClock;

void task_clock_join(TaskClock *clock, const TaskClock *other);

enum { NO_SLOT = -1 };

// For a task that follows what the clock holds. NO_SLOT, with a finding, if too many are unordered.
int task_slot_take(const TaskClock *clock);
// The slot's id, which is 0 until it is set.
int *task_slot_id(int slot);
// Adds the task that has the slot to its own clock.
void task_slot_end(int slot, TaskClock *clock);

#endif
