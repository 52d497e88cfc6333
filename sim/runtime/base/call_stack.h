// Tells the program's code from system code, which is the simulator's and the system libraries'.
#ifndef HALOLAB_SIM_RUNTIME_BASE_CALL_STACK_H
#define HALOLAB_SIM_RUNTIME_BASE_CALL_STACK_H

#include "sim/trace/trace.h"

// Adds newly loaded libraries to the trace, so that stacks can be turned into lines.
void record_new_objects(void);
// Adds all of them, to a trace that has just been opened.
void record_all_objects(void);
// Among the libraries recorded so far, or in one that MPI has loaded in the call under way.
bool in_system_code(uint64_t address);
// Slower, but knows of a library that has only just been loaded.
bool in_new_system_code(const void *address);
bool in_cxx_library(uint64_t address);
// The calling thread's stack, without the simulator's frames. Safe without the lock, and in a
// signal handler.
Site program_stack(void);

#endif
