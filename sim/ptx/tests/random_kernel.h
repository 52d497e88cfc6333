// Makes random kernels without loops, as steps that a test can reason about and as PTX.
// Threads and warps are numbered through the whole grid.
#ifndef HALOLAB_SIM_PTX_TESTS_RANDOM_KERNEL_H
#define HALOLAB_SIM_PTX_TESTS_RANDOM_KERNEL_H

#include "sim/ptx/state/history.h"

enum {
    BLOCKS = 2,
    BLOCK_WARPS = 3,
    BLOCK_THREADS = BLOCK_WARPS * LANES,
    THREADS = BLOCKS * BLOCK_THREADS,
    STEPS = 9,
    MEMORY_BYTES = 4096,
};

typedef enum {
    STEP_ACCESS,        // by `count` threads from `first` on
    STEP_BLOCK_BARRIER, // by all
    STEP_WARP_BARRIER,  // by `lanes` of every warp
    STEP_SHUFFLE,       // by all: together, or in two halves
    STEP_NAMED_BARRIER, // warp `from` arrives, and `to` of the same block waits
    STEP_SIGNAL, // `lanes` of warp `from` fence, and `setter` sets a flag for `waiters` of `to`
} StepKind;

typedef struct {
    StepKind kind;
    AccessKind access;
    bool shared, same_value;
    bool is_volatile; // and otherwise plain
    u32 first, count, offset, stride, width;
    u32 lanes, from, to, setter, waiters;
    bool meets_first; // warp `from`, before its fence
    enum { WAIT_VOLATILE, WAIT_RELAXED, WAIT_ACQUIRING } wait;
    bool in_halves;
} Step;

void draw_steps(u64 *seed, Step steps[STEPS]);
// What a thread stores in each of its bytes; never what memory starts with.
u8 stored_byte(const Step *step, u32 index, u32 thread);
// Step i is at line i + 1. It uses shared memory or the buffer OUT. The caller frees the text.
char *kernel_text(const Step steps[STEPS]);

#endif
