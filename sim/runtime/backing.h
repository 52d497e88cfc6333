// The host memory behind an allocation. Pages are taken only when touched, so a program may
// allocate a GPU's worth on a laptop.
#ifndef HALOLAB_SIM_RUNTIME_BACKING_H
#define HALOLAB_SIM_RUNTIME_BACKING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Poisoned memory has every bit set, so that a float nobody wrote is a NaN; other memory is zero.
// An inaccessible page lies on either side. NULL if the host refuses.
uint8_t *backing_create(size_t size, bool poisoned);
void backing_free(uint8_t *bytes, size_t size);

#endif
