// What belongs to the calling thread, and so would differ for a task that another thread ran: its
// stack and its thread-local variables.
#ifndef HALOLAB_SIM_RUNTIME_HOST_THREADS_MEMORY_H
#define HALOLAB_SIM_RUNTIME_HOST_THREADS_MEMORY_H

#include "sim/trace/trace.h"

// The program's own, without those of libraries. Empty if it has none.
ByteRange threads_variables(void);
// From here on, uses of them do not race with earlier ones. Of the stack, that is the part below
// `frame`.
void give_back_threads_memory(const void *frame);

#endif
