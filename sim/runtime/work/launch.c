#include "sim/runtime/work/launch.h"

#include "sim/runtime/base/finding.h"
#include "sim/runtime/work/registers.h"

#include <math.h>

enum { MOST_NESTED_CHEVRONS = 16 };

// The arguments of one launch may themselves launch.
static _Thread_local struct {
    Chevrons open[MOST_NESTED_CHEVRONS];
    int count;
} nesting;

void chevrons_push(const Chevrons *chevrons) {
    if (nesting.count == MOST_NESTED_CHEVRONS)
        stop_unsupported(&(Finding){0}, "launches nested %d deep", MOST_NESTED_CHEVRONS);
    nesting.open[nesting.count++] = *chevrons;
}

bool chevrons_pop(Chevrons *chevrons) {
    if (nesting.count == 0)
        return false;
    *chevrons = nesting.open[--nesting.count];
    this_thread.chevrons = chevrons->site;
    return true;
}

static cudaError_t check_shape(const Kernel *kernel, const Device *device, LaunchShape shape) {
    dim3 grid = shape.grid, block = shape.block;
    unsigned most_threads = (unsigned)most_block_threads(kernel);
    if (volume(grid) == 0 || grid.x > MOST_GRID_X || grid.y > MOST_GRID_YZ || grid.z > MOST_GRID_YZ)
        return refuse(cudaErrorInvalidValue, "launch-shape",
                      "A grid has at least one block each way, and at most 65535 in y and z. Round "
                      "its size up, and skip the launch when there is nothing to do.",
                      "asks for a grid of %u x %u x %u blocks", grid.x, grid.y, grid.z);
    if (volume(block) == 0 || volume(block) > most_threads || block.z > MOST_BLOCK_Z)
        return refuse(cudaErrorInvalidValue, "launch-shape",
                      volume(block) > most_threads && volume(block) <= MOST_BLOCK_THREADS
                          ? "That limit is the kernel's own, from its __launch_bounds__."
                          : "The grid comes first between <<< and >>>, then the block.",
                      "asks for blocks of %u x %u x %u threads; a block has 1 to %u, and at most "
                      "%d in z",
                      block.x, block.y, block.z, most_threads, MOST_BLOCK_Z);
    if (shape.shared_bytes > most_dynamic_shared_bytes(kernel, device))
        return refuse(cudaErrorInvalidValue, "launch-shape",
                      "cudaFuncSetAttribute can raise the limit. It does so for the current GPU "
                      "alone, so call it once on each.",
                      "asks for %zu bytes of dynamic shared memory, and may have %zu",
                      shape.shared_bytes, most_dynamic_shared_bytes(kernel, device));
    return cudaSuccess;
}

static cudaError_t check_registers(Kernel *kernel, const Device *device, LaunchShape shape) {
    double blocks = shape.cooperative ? ceil(volume(shape.grid) / device->gpu->multiprocessors) : 1;
    registers_count_for(kernel, device, blocks, volume(shape.block));
    if (volume(shape.block) <= most_threads_with_registers(kernel, device))
        return cudaSuccess;
    return refuse(cudaErrorLaunchOutOfResources, "launch-shape",
                  "Use smaller blocks. Or give the kernel __launch_bounds__ with the block's size, "
                  "so that the compiler makes do with fewer registers.",
                  "asks for blocks of %.0f threads, but each needs %d registers, and there are "
                  "enough for %d",
                  volume(shape.block), registers_of(kernel, device),
                  most_threads_with_registers(kernel, device));
}

int blocks_at_once(const Device *device, const KernelCall *call) {
    return device->gpu->multiprocessors * resident_blocks(call->kernel, device,
                                                          (int)volume(call->shape.block),
                                                          call->shape.shared_bytes);
}

cudaError_t launch_check(const Device *device, const KernelCall *call) {
    VALID(call->arguments || call->kernel->ptx->parameter_count == 0);
    TRY(check_shape(call->kernel, device, call->shape));
    TRY(check_registers(call->kernel, device, call->shape));
    if (call->shape.cooperative && volume(call->shape.grid) > blocks_at_once(device, call))
        return refuse(cudaErrorCooperativeLaunchTooLarge, "launch-shape", NULL,
                      "is cooperative, so its %.0f blocks must run at once, but only %d can",
                      volume(call->shape.grid), blocks_at_once(device, call));
    return cudaSuccess;
}
