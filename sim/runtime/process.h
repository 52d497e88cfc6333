// The simulator's life inside a process: loading, the first call, forks and exit.
#ifndef HALOLAB_SIM_RUNTIME_PROCESS_H
#define HALOLAB_SIM_RUNTIME_PROCESS_H

#include "sim/trace/trace.h"

// Sets the machine up, on the first call.
void process_start(void);

// 0 without mpirun.
int this_rank(void);

// As on hardware, a child cannot use CUDA if its parent already had.
bool forked_after_start(void);

// Adds newly loaded libraries to the trace, so that stacks can be turned into lines.
void record_new_objects(void);
// The calling thread's stack, without the simulator's frames. Safe without the lock, and in a
// signal handler.
Site program_stack(void);

#endif
