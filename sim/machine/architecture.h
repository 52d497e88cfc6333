// The limits that follow from a compute capability, from the CUDA Programming Guide's table.
#ifndef HALOLAB_SIM_MACHINE_ARCHITECTURE_H
#define HALOLAB_SIM_MACHINE_ARCHITECTURE_H

#include <stdbool.h>

// With this set, only the newest code is built, and it runs on every GPU.
#define ANY_ARCHITECTURE_VARIABLE "HALOLAB_SIM_ANY_ARCHITECTURE"
// `halolab cc` builds PTX for each architecture. What the user asked for stays in the name of a
// __device__ variable, between these two: "sm_80_sm_90_compute_90_".
#define BUILT_FOR_START "halolab_built_for_"
#define BUILT_FOR_END "only"

typedef struct {
    int major, minor;
    int threads_per_multiprocessor, blocks_per_multiprocessor;
    int shared_per_multiprocessor, shared_reserved_per_block; // bytes
    int single_to_double_ratio;
} Architecture;

// The two are in the same order.
#define ARCHITECTURE_NAMES "7.0 7.5 8.0 8.6 8.9 9.0 10.0 12.0"
extern const Architecture architectures[];

enum { ARCHITECTURE_COUNT = 8 };

// The same on all of them.
enum {
    WARP_THREADS = 32,
    MOST_BLOCK_THREADS = 1024,
    MOST_BLOCK_Z = 64,
    MOST_GRID_X = 0x7fffffff,
    MOST_GRID_YZ = 65535,
    DEFAULT_SHARED_BYTES = 48 * 1024,
};

static inline int most_shared_bytes(const Architecture *architecture) {
    return architecture->shared_per_multiprocessor - architecture->shared_reserved_per_block;
}

// Whether it can run one of the targets, which are nvcc's names with anything between them.
bool architecture_runs(const Architecture *architecture, const char *targets);

#endif
