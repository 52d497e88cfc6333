// Memory for the records of flags, which must be able to grow even where ranks share it. Each rank
// has such memory at an address of its own, so a block is known by a number.
#ifndef HALOLAB_SIM_RUNTIME_WORK_FLAG_STORE_H
#define HALOLAB_SIM_RUNTIME_WORK_FLAG_STORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint64_t Stored; // 0 is none

// The block starts as zeros. For one that is shared, hold the commons' lock.
Stored store_take(size_t bytes, bool is_shared);
void *store_at(Stored block);
// A shared block stays until the run ends, since another rank may still look at it.
void store_give_back(Stored block);

#endif
