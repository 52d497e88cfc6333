// Kernel launches: into the current slice's streams only, and of its own copy of the kernel.
#include "errors.h"
#include "modules.h"
#include "streams.h"

static cudaError_t check_stream(cudaStream_t stream) {
    bool foreign = streams_device(spelled_out(stream)) != current_device;
    return foreign ? fail(cudaErrorInvalidResourceHandle) : cudaSuccess;
}

WRAP(cudaLaunchKernel, const void *kernel, dim3 grid, dim3 block, void **arguments,
     size_t shared_bytes, cudaStream_t stream) {
    TRY(check_stream(stream));
    Work work = work_begin(stream);
    return work_end(work, REAL(cudaLaunchKernel)(own_copy(kernel), grid, block, arguments,
                                                 shared_bytes, work.stream));
}

WRAP(cudaLaunchCooperativeKernel, const void *kernel, dim3 grid, dim3 block, void **arguments,
     size_t shared_bytes, cudaStream_t stream) {
    TRY(check_stream(stream));
    Work work = work_begin(stream);
    return work_end(work, REAL(cudaLaunchCooperativeKernel)(own_copy(kernel), grid, block,
                                                            arguments, shared_bytes, work.stream));
}

WRAP(cudaLaunchKernelExC, const cudaLaunchConfig_t *config, const void *kernel, void **arguments) {
    if (!config)
        return REAL(cudaLaunchKernelExC)(config, kernel, arguments);
    TRY(check_stream(config->stream));
    Work work = work_begin(config->stream);
    cudaLaunchConfig_t steered = *config;
    steered.stream = work.stream;
    return work_end(work, REAL(cudaLaunchKernelExC)(&steered, own_copy(kernel), arguments));
}

// What <<<...>>> calls by default from CUDA 13 on. The toolkit declares it only to nvcc.
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define LAUNCH_BY_HANDLE __cudaLaunchKernel_ptsz
#else
#define LAUNCH_BY_HANDLE __cudaLaunchKernel
#endif
cudaError_t LAUNCH_BY_HANDLE(KernelHandle, dim3, dim3, void **, size_t, cudaStream_t);

WRAP(LAUNCH_BY_HANDLE, KernelHandle kernel, dim3 grid, dim3 block, void **arguments,
     size_t shared_bytes, cudaStream_t stream) {
    if (!sliced())
        return REAL(LAUNCH_BY_HANDLE)(kernel, grid, block, arguments, shared_bytes, stream);
    // The handle is the kernel's host address: see __cudaGetKernel in symbols.c.
    return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}
