// Tells the host's local variables that nothing has written, by their STACK_POISON. A word that has
// once had that value after a write counts as written from then on.
#ifndef HALOLAB_SIM_RUNTIME_MEMORY_HOST_STACK_H
#define HALOLAB_SIM_RUNTIME_MEMORY_HOST_STACK_H

#include "sim/trace/byte_range.h"

// All that the calling thread's stack may grow to.
ByteRange own_stack(void);

// For all that the calling thread's code or calls write.
void host_stack_note_write(ByteRange range);
bool is_host_local(const void *address);
// For a word of one.
bool is_unwritten_local(const uint8_t *word);

#endif
