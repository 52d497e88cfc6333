#include "green.h"

#include "errors.h"
#include "mapping.h"

#include <cuda.h>
#include <dlfcn.h>
#include <stdbool.h>

#if CUDA_VERSION >= 12040

#define DRIVER_FUNCTIONS(X)                                                                        \
    X(cuDeviceGet)                                                                                 \
    X(cuDeviceGetDevResource)                                                                      \
    X(cuDevSmResourceSplitByCount)                                                                 \
    X(cuDevResourceGenerateDesc)                                                                   \
    X(cuGreenCtxCreate)                                                                            \
    X(cuCtxFromGreenCtx)                                                                           \
    X(cuCtxPushCurrent)                                                                            \
    X(cuCtxPopCurrent)                                                                             \
    X(cuStreamCreateWithPriority)

#define QUOTE(name) #name
#define DECLARE(name) __typeof__(name) *(name);
#define LOAD(name) &&(driver.name = dlsym(library, QUOTE(name)))

static struct { DRIVER_FUNCTIONS(DECLARE) } driver;

// Looked up at run time, so that a program links and starts on a machine with no driver.
static bool load_driver(void) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    return library DRIVER_FUNCTIONS(LOAD);
}

// The driver rounds a part's size up to suit the hardware, and may then fit fewer parts than
// division suggests. So try smaller sizes until all fit.
static bool split_evenly(CUdevice device, unsigned count, CUdevResource shares[]) {
    CUdevResource whole = {0};
    if (driver.cuDeviceGetDevResource(device, &whole, CU_DEV_RESOURCE_TYPE_SM) != CUDA_SUCCESS)
        return false;
    for (unsigned size = whole.sm.smCount / count; size > 0; size--) {
        unsigned made = count;
        CUresult result = driver.cuDevSmResourceSplitByCount(shares, &made, &whole, NULL, 0, size);
        if (result == CUDA_SUCCESS && made == count)
            return true;
    }
    return false;
}

static bool create_part(CUdevice device, CUdevResource *share, GreenContext **part) {
    CUdevResourceDesc description;
    CUgreenCtx green;
    return driver.cuDevResourceGenerateDesc(&description, share, 1) == CUDA_SUCCESS &&
           driver.cuGreenCtxCreate(&green, description, device, CU_GREEN_CTX_DEFAULT_STREAM) ==
               CUDA_SUCCESS &&
           driver.cuCtxFromGreenCtx(part, green) == CUDA_SUCCESS;
}

int green_split(int gpu, int count, GreenContext *parts[]) {
    CUdevice device;
    CUdevResource shares[MAX_DEVICES] = {0};
    if (!load_driver() || driver.cuDeviceGet(&device, gpu) != CUDA_SUCCESS ||
        !split_evenly(device, (unsigned)count, shares))
        return 0;
    for (int i = 0; i < count; i++)
        if (!create_part(device, &shares[i], &parts[i]))
            return 0;
    return (int)shares[0].sm.smCount;
}

cudaError_t green_create_stream(GreenContext *part, cudaStream_t *stream, unsigned flags,
                                int priority) {
    CUresult result = driver.cuCtxPushCurrent(part);
    if (result == CUDA_SUCCESS) {
        result = driver.cuStreamCreateWithPriority(stream, flags, priority);
        driver.cuCtxPopCurrent(&part);
    }
    // The driver and the runtime number their errors alike.
    return result == CUDA_SUCCESS ? cudaSuccess : fail((cudaError_t)result);
}

#else

int green_split(int gpu, int count, GreenContext *parts[]) {
    (void)gpu, (void)count, (void)parts;
    return 0;
}

cudaError_t green_create_stream(GreenContext *part, cudaStream_t *stream, unsigned flags,
                                int priority) {
    (void)part, (void)stream, (void)flags, (void)priority;
    return fail(cudaErrorNotSupported);
}

#endif
