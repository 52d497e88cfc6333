// The locks that the calling thread has, and which of its OpenMP tasks took each.
#ifndef HALOLAB_SIM_RUNTIME_HOST_LOCKS_IN_HAND_H
#define HALOLAB_SIM_RUNTIME_HOST_LOCKS_IN_HAND_H

#include <stdbool.h>

void locks_in_hand_add(const void *lock);
void locks_in_hand_remove(const void *lock);
bool thread_has_a_lock(void);

// Whether code that this thread has suspended, to run the current task, has the lock.
bool is_suspended_codes_lock(const void *lock);
// For a task that would wait for such a lock.
_Noreturn void report_task_deadlock(void);

#endif
