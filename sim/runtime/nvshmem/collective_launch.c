// Launches whose blocks all run at once, so that they may wait for other PEs.
#include "sim/runtime/graph/enqueue.h"
#include "sim/runtime/nvshmem/side_streams.h"
#include "sim/runtime/nvshmem/startup.h"
#include "sim/runtime/work/registers.h"

// 0 if there is no such kernel.
static int most_blocks(const void *function, dim3 block, size_t shared_bytes) {
    finish_starting();
    Kernel *kernel;
    double threads = (double)block.x * block.y * block.z;
    if (kernel_named(function, &kernel) != cudaSuccess || threads < 1 ||
        threads > most_block_threads(kernel))
        return 0;
    registers_settle(kernel, own_device(), threads);
    return own_device()->gpu->multiprocessors *
           resident_blocks(kernel, own_device(), (int)threads, shared_bytes);
}

int nvshmemx_collective_launch_query_gridsize(const void *kernel, dim3 block, void **arguments,
                                              size_t shared_bytes, int *blocks) {
    ENTER_NVSHMEM(__func__);
    (void)arguments;
    *blocks = most_blocks(kernel, block, shared_bytes);
    return 0;
}

// For a grid that it cannot launch, NVSHMEM 3.4 prints a message, does nothing, and returns 0.
int nvshmemx_collective_launch(const void *kernel, dim3 grid, dim3 block, void **arguments,
                               size_t shared_bytes, cudaStream_t handle) {
    ENTER_NVSHMEM(__func__);
    int most = most_blocks(kernel, block, shared_bytes);
    if (grid.x == 0 && grid.y == 0 && grid.z == 0)
        grid = (dim3){(unsigned)most, 1, 1};
    double blocks = (double)grid.x * grid.y * grid.z;
    if (blocks < 1 || blocks > most) {
        Origin origin = origin_on_host();
        complain(&origin, "launch-shape",
                 "All of its blocks must run at once. nvshmemx_collective_launch_query_gridsize "
                 "says how many can. Let each block loop over the rest of the work.",
                 "asks for %u x %u x %u blocks, and can have 1 to %d", grid.x, grid.y, grid.z,
                 most);
        return 0;
    }
    Stream *stream;
    return stream_of_caller((HalolabCaller){__func__, HALOLAB_STREAM, handle}, &stream) &&
                   enqueue_kernel(stream, kernel, (LaunchShape){grid, block, shared_bytes, true},
                                  arguments) == cudaSuccess
               ? 0
               : NVSHMEMX_ERROR_COLLECTIVE_LAUNCH_FAILED;
}
