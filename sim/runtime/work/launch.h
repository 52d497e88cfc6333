// This folder carries out what calls ask of a GPU: allocations, copies, kernels and resets.
//
// Checks a kernel launch, runs it in the interpreter, and records what it did.
#ifndef HALOLAB_SIM_RUNTIME_WORK_LAUNCH_H
#define HALOLAB_SIM_RUNTIME_WORK_LAUNCH_H

#include "sim/runtime/memory/address_map.h"
#include "sim/runtime/queue/stream.h"
#include "sim/runtime/ranks/standstill.h"
#include "sim/runtime/work/module.h"

typedef struct {
    dim3 grid, block;
    size_t shared_bytes;
    bool cooperative;
} LaunchShape;

typedef struct {
    Kernel *kernel;
    LaunchShape shape;
    void **arguments;
} KernelCall;

typedef struct {
    Kernel *kernel;
    Device *device;
    Site site;
    Allocations used;
    int bad_accesses;
    cudaError_t fault;
    LaunchShape shape;
    unsigned resident; // blocks that the GPU holds at once
    bool holds_commons;
    struct KernelPieces *pieces; // NULL unless it uses flags
    // What a library's function says that it waits for, and its advice; or "".
    char waits_for[160];
    const char *advice;
    Wants wants;
    bool waits_at_once; // for something that need not take a round to come
    uint64_t slice;     // differs each time that any kernel starts or resumes
} Launch;

static inline double volume(dim3 size) {
    return (double)size.x * size.y * size.z;
}

// Where the <<<>>> in progress on this thread was written, and what it says.
typedef struct {
    LaunchShape shape;
    cudaStream_t stream;
    Site site;
} Chevrons;

void chevrons_push(const Chevrons *chevrons);
// The next launch on this thread is the one that they configure.
bool chevrons_pop(Chevrons *chevrons);

cudaError_t launch_check(const Device *device, const KernelCall *call);
int blocks_at_once(const Device *device, const KernelCall *call);
// These are in kernel_run.c.
bool looks_for_races(void);
void launch_kernel(Stream *stream, const KernelCall *call);
const Launch *launch_in_progress(void);

#endif
