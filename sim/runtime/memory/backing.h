// The host memory behind an allocation. Large ones take pages only when touched, so a program may
// allocate a GPU's worth on a laptop.
#ifndef HALOLAB_SIM_RUNTIME_MEMORY_BACKING_H
#define HALOLAB_SIM_RUNTIME_MEMORY_BACKING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { POISON = 0xff };

// Device memory has every bit set, so that a float nobody wrote is a NaN. Host memory is zero, and
// has an inaccessible page on either side. NULL if the computer refuses.
uint8_t *backing_create(size_t size, bool device);
// Fills new host memory with HOST_POISON.
void backing_poison_host(uint8_t *bytes, size_t size);
void backing_free(uint8_t *bytes, size_t size, bool device);
// The same for a huge block from malloc, which has a mapping to itself but starts within a page.
void backing_poison_pages(void *start, size_t size);

#endif
