// The limits that follow from a compute capability, from the CUDA Programming Guide's table.
#ifndef HALOLAB_SIM_MACHINE_ARCHITECTURE_H
#define HALOLAB_SIM_MACHINE_ARCHITECTURE_H

// With this set, only the newest code is built, and it runs on every GPU.
#define ANY_ARCHITECTURE_VARIABLE "HALOLAB_SIM_ANY_ARCHITECTURE"
// `halolab cc` builds PTX for each version of the code. What the user asked for stays in the name
// of a __device__ variable, between these two. Each version is followed by the targets made from
// it: "from_80_sm_80_sm_86_from_90_sm_90_compute_90_".
#define BUILT_FOR_START "halolab_built_for_"
#define BUILT_FOR_END "only"

typedef struct {
    int major, minor;
    int threads_per_multiprocessor, blocks_per_multiprocessor;
    int shared_per_multiprocessor, shared_reserved_per_block; // bytes
    int single_to_double_ratio;
} Architecture;

// The virtual architecture that sets `__CUDA_ARCH__`, such as 80 or 90a.
typedef struct {
    long number;
    char suffix; // 'a', 'f' or 0
} CodeVersion;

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

// From digits and an optional suffix.
CodeVersion code_version_at(const char *name);
// Higher for a newer version, and for a more specific one of the same number.
long code_version_rank(CodeVersion version);

// The version that the driver would load, given targets as after BUILT_FOR_START. Its number is 0
// if the GPU can run none.
CodeVersion architecture_picks(const Architecture *architecture, const char *targets);

#endif
