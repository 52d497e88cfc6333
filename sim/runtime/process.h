// The simulator's life inside a process: loading, the first call, forks and exit.
#ifndef HALOLAB_SIM_RUNTIME_PROCESS_H
#define HALOLAB_SIM_RUNTIME_PROCESS_H

#include "sim/trace/trace.h"

// For each call.
void process_start(void);

// Whether mpirun started it. If not, its rank is 0.
bool is_rank(void);
int this_rank(void);
int rank_count(void);

// As on hardware, a child cannot use CUDA if its parent already had.
bool forked_after_start(void);

// Adds newly loaded libraries to the trace, so that stacks can be turned into lines.
void record_new_objects(void);
// Whether code is the simulator's, or a system library's, among those recorded so far.
bool in_plumbing(uint64_t address);
// Slower, but knows of a library that has only just been loaded.
bool in_new_plumbing(const void *address);
// The calling thread's stack, without the simulator's frames. Safe without the lock, and in a
// signal handler.
Site program_stack(void);

#endif
