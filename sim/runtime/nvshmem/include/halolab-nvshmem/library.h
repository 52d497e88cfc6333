// What the inline calls tell the library. None of this is NVSHMEM's own interface.
#ifndef HALOLAB_NVSHMEM_LIBRARY_H
#define HALOLAB_NVSHMEM_LIBRARY_H

#include "setup.h"

#include <stdbool.h>

// A type is one of these, plus its size in bytes.
enum {
    HALOLAB_SIZE = 31,
    HALOLAB_UNSIGNED = 0,
    HALOLAB_SIGNED = 32,
    HALOLAB_FLOATING = 64,
    HALOLAB_BFLOAT = 96
};

// A thread is the host's, or one of a kernel's.
enum { HALOLAB_THREAD, HALOLAB_WARP, HALOLAB_BLOCK, HALOLAB_STREAM };

typedef struct {
    const char *name; // of the call
    int who;
    cudaStream_t stream;
} HalolabCaller;

// A transfer is a sum of these.
enum {
    HALOLAB_PUT = 0,
    HALOLAB_GET = 1,
    HALOLAB_NBI = 2,
    HALOLAB_SIGNALS = 4,
    HALOLAB_VALUE = 8,   // is the near end, and not memory
    HALOLAB_FLAG = 16,   // such a value, of a type that can be waited for
    HALOLAB_UPDATE = 32, // by an atomic
};

typedef struct {
    int how, size, pe;
    void *dest;
    const void *source;
    size_t count;
    ptrdiff_t dest_stride, source_stride;
    uint64_t *signal, signal_value;
    int signal_operation;
} HalolabTransfer;

typedef struct {
    int type, comparison;
    const void *flags;
    size_t count;
    const int *skipped;
    uint64_t value;
    const void *values; // in place of `value`, one for each flag
} HalolabCondition;

enum {
    HALOLAB_SYNC,
    HALOLAB_BARRIER,
    HALOLAB_BROADCAST,
    HALOLAB_FCOLLECT,
    HALOLAB_ALLTOALL,
    HALOLAB_REDUCE,
    HALOLAB_REDUCESCATTER
};

// Each member of a team has one, which the others read.
typedef struct {
    uint64_t arrivals; // at the meetings of collectives
    uint64_t in_use;   // see TEAM_WORKSPACE in the simulator
} HalolabWorkspace;

// Named as in the calls.
enum { HALOLAB_and, HALOLAB_or, HALOLAB_xor, HALOLAB_min, HALOLAB_max, HALOLAB_sum, HALOLAB_prod };

typedef struct {
    int kind;
    nvshmem_team_t team;
    int type, detail; // which is the root, or the reduction
    void *dest;
    const void *source;
    size_t count;
} HalolabCollective;

// Besides and, or, xor and sum, which are numbered as above.
enum { HALOLAB_FETCH = HALOLAB_prod + 1, HALOLAB_SWAP, HALOLAB_COMPARE_SWAP };

typedef struct {
    int operation, size, pe;
    bool fetches;
    const void *word;
    uint64_t value, compared;
} HalolabAtomic;

// The bytes from a strided array's first to its last.
#define HALOLAB_SPAN(count, stride, size) ((((count)-1) * (size_t)(stride) + 1) * (size_t)(size))

// In a reduction each member of the team works out a part, from this element on, for all of them.
#define HALOLAB_PART_START(count, member, members) ((count) * (size_t)(member) / (size_t)(members))

enum { HALOLAB_TEAM_PE, HALOLAB_TEAM_SIZE, HALOLAB_TRANSLATE };

#ifdef __cplusplus
extern "C" {
#endif

int halolab_sim_nvshmem_ask(const char *name, int question, int team, int pe, int other_team);
void *halolab_sim_nvshmem_pointer(const void *symmetric, int pe);
void halolab_sim_nvshmem_transfer(HalolabCaller caller, HalolabTransfer transfer);
void halolab_sim_nvshmem_settle(HalolabCaller caller, bool is_quiet);
void halolab_sim_nvshmem_wait(HalolabCaller caller, HalolabCondition condition);
uint64_t halolab_sim_nvshmem_fetch(const char *name, const uint64_t *signal);
int halolab_sim_nvshmem_collective(HalolabCaller caller, HalolabCollective collective);
void halolab_sim_nvshmem_exit(int status);
uint64_t halolab_sim_nvshmem_atomic(const char *name, HalolabAtomic atomic);

#ifdef __cplusplus
}
#endif

#endif
