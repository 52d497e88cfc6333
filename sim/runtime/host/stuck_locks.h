// Ends a run whose threads wait for locks that none will give back. A thread of the simulator's
// looks on, and reports only once Linux says that every other sleeps for good.
#ifndef HALOLAB_SIM_RUNTIME_HOST_STUCK_LOCKS_H
#define HALOLAB_SIM_RUNTIME_HOST_STUCK_LOCKS_H

// The calling thread is about to wait for a lock that it may never get.
void stuck_locks_add(void);
// For every lock that it gets.
void stuck_locks_remove(void);

#endif
