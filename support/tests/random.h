// Seeded numbers for property tests: the same on every computer.
#ifndef HALOLAB_TESTS_RANDOM_H
#define HALOLAB_TESTS_RANDOM_H

#include <stdint.h>

// From 0 to limit - 1. Any first state will do.
static inline int random_below(uint64_t *state, int limit) {
    *state = (*state + 1) * 6364136223846793005U;
    return (int)((*state >> 33) % (uint64_t)limit);
}

#endif
