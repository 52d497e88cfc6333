#ifndef SUMS_H
#define SUMS_H

#include <stddef.h>

// Replaces the first `count` values by their sums with the next. False if a CUDA call fails.
bool add_neighbours(float *values, size_t count);

#endif
