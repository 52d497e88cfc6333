// Tells the host's local variables that nothing has written, by their STACK_POISON. A
// program that stores that value on a stack itself puts an end to that.
#ifndef HALOLAB_SIM_RUNTIME_MEMORY_HOST_STACK_H
#define HALOLAB_SIM_RUNTIME_MEMORY_HOST_STACK_H

#include "sim/trace/byte_range.h"

// All that the calling thread's stack may grow to.
ByteRange own_stack(void);

// For all that the calling thread's code or calls write.
void host_stack_note_write(ByteRange range);
// Whether STACK_POISON at this address means that nothing has written it.
bool host_stack_tells(const void *address);

#endif
