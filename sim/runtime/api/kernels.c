// Launching kernels, and asking about them.
#include "sim/runtime/api/api.h"

#include "sim/runtime/host/task_gpus.h"
#include "sim/runtime/recording/host_accesses.h"
#include "sim/runtime/work/launch.h"
#include "sim/runtime/work/registers.h"

#define GET_KERNEL(function)                                                                       \
    Kernel *kernel;                                                                                \
    TRY(kernel_named(function, &kernel))

static cudaError_t launch(Stream *stream, const void *function, LaunchShape shape,
                          void **arguments) {
    TRY(enqueue_kernel(stream, function, shape, arguments));
    GET_KERNEL(function);
    note_launch_on_current_gpu(stream, kernel, arguments);
    return cudaSuccess;
}

API cudaError_t cudaLaunchKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                                 size_t sharedMem, cudaStream_t handle) {
    if (this_thread.chevrons.frame_count > 0)
        host_accesses_forget_stub(func);
    ENTER(USES_CONTEXT);
    GET_STREAM(handle);
    return launch(stream, func, (LaunchShape){gridDim, blockDim, sharedMem, false}, args);
}

API cudaError_t cudaLaunchCooperativeKernel(const void *func, dim3 gridDim, dim3 blockDim,
                                            void **args, size_t sharedMem, cudaStream_t handle) {
    ENTER(USES_CONTEXT);
    GET_STREAM(handle);
    return launch(stream, func, (LaunchShape){gridDim, blockDim, sharedMem, true}, args);
}

API cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *func,
                                    void **args) {
    ENTER(USES_CONTEXT);
    VALID(config);
    GET_STREAM(config->stream);
    LaunchShape shape = {config->gridDim, config->blockDim, config->dynamicSmemBytes, false};
    for (unsigned i = 0; i < config->numAttrs; i++) {
        const cudaLaunchAttribute *attribute = &config->attrs[i];
        if (attribute->id == cudaLaunchAttributeCooperative)
            shape.cooperative = attribute->val.cooperative;
        else if (attribute->id == cudaLaunchAttributeClusterDimension)
            stop_at_call(NULL, "thread block clusters");
        // The other attributes are hints, or allow an overlap that need not happen.
    }
    return launch(stream, func, shape, args);
}

API cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attr, const void *func) {
    ENTER(USES_CONTEXT);
    GET_KERNEL(func);
    const Device *device = current_device();
    const KernelSettings *settings = &kernel->settings[device->index];
    const PtxKernel *ptx = kernel->ptx;
    registers_settle(kernel, device, MOST_BLOCK_THREADS);
    struct cudaFuncAttributes found = {
        .sharedSizeBytes = ptx->shared_bytes,
        .localSizeBytes = ptx->local_bytes,
        .maxThreadsPerBlock = most_threads_with_registers(kernel, device),
        .numRegs = registers_of(kernel, device),
        .ptxVersion = ptx->target,
        .binaryVersion = 10 * device->gpu->architecture->major + device->gpu->architecture->minor,
        .maxDynamicSharedSizeBytes = (int)most_dynamic_shared_bytes(kernel, device),
        .preferredShmemCarveout = settings->carved ? settings->carveout : -1};
    GIVE(attr, found);
}

API cudaError_t cudaFuncSetAttribute(const void *func, enum cudaFuncAttribute attr, int value) {
    ENTER(USES_CONTEXT);
    GET_KERNEL(func);
    KernelSettings *settings = &kernel->settings[this_thread.device];
    int most = most_shared_bytes(current_device()->gpu->architecture);
    if (attr == cudaFuncAttributeMaxDynamicSharedMemorySize) {
        VALID(value >= 0 && value <= most - (int)kernel->ptx->shared_bytes);
        settings->sized = true;
        settings->dynamic_shared_bytes = value;
    } else if (attr == cudaFuncAttributePreferredSharedMemoryCarveout) {
        VALID(value >= -1 && value <= 100);
        settings->carved = true;
        settings->carveout = value;
    } else {
        VALID(attr > cudaFuncAttributePreferredSharedMemoryCarveout && attr < cudaFuncAttributeMax);
        stop_at_call(NULL, "thread block clusters");
    }
    return cudaSuccess;
}

API cudaError_t cudaFuncSetCacheConfig(const void *func, enum cudaFuncCache cacheConfig) {
    ENTER(USES_CONTEXT);
    GET_KERNEL(func);
    VALID((unsigned)cacheConfig <= cudaFuncCachePreferEqual);
    return cudaSuccess;
}

API cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int *numBlocks, const void *func, int blockSize, size_t dynamicSMemSize, unsigned flags) {
    ENTER(USES_CONTEXT);
    GET_KERNEL(func);
    VALID(blockSize > 0 && flags <= cudaOccupancyDisableCachingOverride);
    registers_settle(kernel, current_device(), blockSize);
    GIVE(numBlocks, resident_blocks(kernel, current_device(), blockSize, dynamicSMemSize));
}

API cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, const void *func,
                                                              int blockSize,
                                                              size_t dynamicSMemSize) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(numBlocks, func, blockSize,
                                                                  dynamicSMemSize, 0);
}
