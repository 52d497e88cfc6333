// The program's live blocks from malloc and new. Any thread may call these.
#ifndef HALOLAB_SIM_RUNTIME_MEMORY_HEAP_BLOCKS_H
#define HALOLAB_SIM_RUNTIME_MEMORY_HEAP_BLOCKS_H

#include "sim/trace/trace.h"

typedef struct {
    const void *start; // NULL for no block
    size_t size;
    Site site;         // which may have no frames
    bool has_delivery; // a copy or a message has brought something to it
} HeapBlock;

void heap_blocks_add(const void *start, size_t size, Site site);
// Whoever took it.
void heap_blocks_remove(const void *start);
HeapBlock heap_block_at(const void *address);

void heap_blocks_note_delivery(const void *start);

#endif
