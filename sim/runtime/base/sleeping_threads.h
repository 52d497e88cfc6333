// Whether the rank's other threads could still make a call. Linux is asked, so it does not matter
// what they wait in: an OpenMP barrier, an idle pool, a join, a mutex or a condition variable.
#ifndef HALOLAB_SIM_RUNTIME_BASE_SLEEPING_THREADS_H
#define HALOLAB_SIM_RUNTIME_BASE_SLEEPING_THREADS_H

#include "support/list.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

typedef LIST(pid_t) ThreadIds;

// The threads that start between these two calls are a library's own, and do not count.
void library_threads_begin(void);
void library_threads_end(void);
// Nor does this one.
void ignore_this_thread(void);
// Starts a detached thread for the simulator, which should call that.
bool start_own_thread(int (*body)(void *));

// The thread will do nothing for as long as the counter has this value. NULL takes that back.
void note_thread_idle(const uint64_t *counter, uint64_t value);
void add_idle_threads(ThreadIds *threads);

// True only if every thread but these is sure to do nothing until one of these does.
bool others_are_asleep(const ThreadIds *waiting);

#endif
