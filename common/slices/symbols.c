// Calls that name a kernel or a module variable and take no stream.
#include "layout.h"
#include "modules.h"

WRAP(cudaGetSymbolAddress, void **pointer, const void *symbol) {
    return REAL(cudaGetSymbolAddress)(pointer, own_copy(symbol));
}

WRAP(cudaFuncGetAttributes, struct cudaFuncAttributes *attributes, const void *kernel) {
    return REAL(cudaFuncGetAttributes)(attributes, own_copy(kernel));
}

WRAP(cudaFuncSetAttribute, const void *kernel, enum cudaFuncAttribute attribute, int value) {
    return REAL(cudaFuncSetAttribute)(own_copy(kernel), attribute, value);
}

WRAP(cudaFuncSetCacheConfig, const void *kernel, enum cudaFuncCache preference) {
    return REAL(cudaFuncSetCacheConfig)(own_copy(kernel), preference);
}

WRAP(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, int *blocks, const void *kernel,
     int block_size, size_t shared_bytes, unsigned flags) {
    return REAL(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags)(
        blocks, own_copy(kernel), block_size, shared_bytes, flags);
}

cudaError_t __cudaGetKernel(KernelHandle *handle, const void *kernel);

// From CUDA 13, <<<...>>> looks its kernel up once for all devices. Let it keep the host address,
// so that each launch can still pick its slice's copy.
WRAP(__cudaGetKernel, KernelHandle *handle, const void *kernel) {
    if (!sliced())
        return REAL(__cudaGetKernel)(handle, kernel);
    *handle = (KernelHandle)kernel;
    return cudaSuccess;
}
