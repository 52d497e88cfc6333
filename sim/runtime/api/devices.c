// Choosing, configuring, waiting for and resetting devices, and access between them.
#include "sim/runtime/api/api.h"
#include "sim/runtime/graph/capture.h"
#include "sim/runtime/host/task_gpus.h"
#include "sim/runtime/host/tasks.h"
#include "sim/runtime/recording/threads.h"
#include "sim/runtime/work/reset.h"

enum { MOST_STACK_BYTES = 512 << 10 };

API cudaError_t cudaGetDeviceCount(int *count) {
    if (count)
        *count = 0; // for a program that has none, and does not look at the error
    ENTER(NO_CONTEXT);
    GIVE(count, machine()->gpu_count);
}

API cudaError_t cudaGetDevice(int *device) {
    task_note_gpu_asked();
    ENTER(NO_CONTEXT);
    this_thread.knows_gpu = true;
    GIVE(device, this_thread.device);
}

API cudaError_t cudaSetDevice(int device) {
    ENTER(NO_CONTEXT);
    TRY(check_device(device));
    this_thread.device = device;
    this_thread.knows_gpu = true;
    return current_device()->context.open ? cudaSuccess : device_open(current_device());
}

API cudaError_t cudaInitDevice(int device, unsigned deviceFlags, unsigned flags) {
    ENTER(NO_CONTEXT);
    TRY(check_device(device));
    if (flags & cudaInitDeviceFlagsAreValid)
        device_at(device)->flags = deviceFlags;
    return device_open(device_at(device));
}

// Of the wishes that a program can express, only the compute capability is heeded.
API cudaError_t cudaChooseDevice(int *device, const struct cudaDeviceProp *prop) {
    ENTER(NO_CONTEXT);
    VALID(prop);
    int chosen = 0;
    for (int i = machine()->gpu_count - 1; i >= 0; i--) {
        const Architecture *has = device_at(i)->gpu->architecture;
        if (has->major > prop->major || (has->major == prop->major && has->minor >= prop->minor))
            chosen = i;
    }
    GIVE(device, chosen);
}

API cudaError_t cudaRuntimeGetVersion(int *runtimeVersion) {
    ENTER(NO_CONTEXT);
    GIVE(runtimeVersion, CUDART_VERSION);
}

API cudaError_t cudaDriverGetVersion(int *driverVersion) {
    ENTER(NO_CONTEXT);
    GIVE(driverVersion, CUDART_VERSION);
}

API cudaError_t cudaGetDeviceFlags(unsigned *flags) {
    ENTER(NO_CONTEXT);
    GIVE(flags, current_device()->flags | cudaDeviceMapHost);
}

API cudaError_t cudaSetDeviceFlags(unsigned flags) {
    ENTER(NO_CONTEXT);
    VALID(!(flags & ~(unsigned)cudaDeviceMask));
    VALID(__builtin_popcount(flags & cudaDeviceScheduleMask) <= 1);
    current_device()->flags = flags;
    return cudaSuccess;
}

API cudaError_t cudaDeviceGetLimit(size_t *pValue, enum cudaLimit limit) {
    ENTER(USES_CONTEXT);
    VALID((unsigned)limit < LIMITS);
    GIVE(pValue, current_device()->context.limits[limit]);
}

API cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value) {
    ENTER(USES_CONTEXT);
    TRY(check_unsafe_call());
    Context *context = &current_device()->context;
    VALID((unsigned)limit < LIMITS);
    VALID(limit != cudaLimitStackSize || value <= MOST_STACK_BYTES);
    VALID(limit != cudaLimitMallocHeapSize || !context->heap_used);
    context->limits[limit] = value;
    return cudaSuccess;
}

API cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *pCacheConfig) {
    ENTER(USES_CONTEXT);
    GIVE(pCacheConfig, current_device()->context.cache_preference);
}

API cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache cacheConfig) {
    ENTER(USES_CONTEXT);
    VALID((unsigned)cacheConfig <= cudaFuncCachePreferEqual);
    current_device()->context.cache_preference = cacheConfig;
    return cudaSuccess;
}

// Every GPU since 2014 ignores this.
API cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig config) {
    ENTER(USES_CONTEXT);
    VALID((unsigned)config <= cudaSharedMemBankSizeEightByte);
    return cudaSuccess;
}

API cudaError_t cudaDeviceSynchronize(void) {
    ENTER(USES_CONTEXT);
    TRY(check_device_wait(current_device()));
    if (wait_for_device(current_device(), true))
        note_wait_for_current_gpu();
    return device_reveal_fault(current_device());
}

API cudaError_t cudaDeviceReset(void) {
    ENTER(NO_CONTEXT);
    captures_forget_device(current_device());
    device_reset(current_device());
    return cudaSuccess;
}

#if CUDART_VERSION < 13000
API cudaError_t cudaThreadSynchronize(void) {
    return cudaDeviceSynchronize();
}

API cudaError_t cudaThreadExit(void) {
    return cudaDeviceReset();
}
#endif

// Without a profiler attached these do nothing on hardware either.
API cudaError_t cudaProfilerStart(void) {
    return cudaSuccess;
}

API cudaError_t cudaProfilerStop(void) {
    return cudaSuccess;
}

API cudaError_t cudaDeviceCanAccessPeer(int *canAccessPeer, int device, int peerDevice) {
    ENTER(NO_CONTEXT);
    TRY(check_device_asked_about(device));
    TRY(check_device_asked_about(peerDevice));
    GIVE(canAccessPeer, can_access_peer(device, peerDevice));
}

API cudaError_t cudaDeviceGetP2PAttribute(int *value, enum cudaDeviceP2PAttr attr, int srcDevice,
                                          int dstDevice) {
    ENTER(NO_CONTEXT);
    TRY(check_device_asked_about(srcDevice));
    TRY(check_device_asked_about(dstDevice));
    REQUIRE(srcDevice != dstDevice, cudaErrorInvalidDevice);
    double rate = machine()->link_rate[srcDevice][dstDevice];
    GIVE(value, attr == cudaDevP2PAttrNativeAtomicSupported
                    ? has_native_atomics(srcDevice, dstDevice)
                : attr == cudaDevP2PAttrAccessSupported          ? rate > 0
                : attr == cudaDevP2PAttrCudaArrayAccessSupported ? rate > 0
                                                                 : 0);
}

API cudaError_t cudaDeviceEnablePeerAccess(int peerDevice, unsigned flags) {
    ENTER(USES_CONTEXT);
    TRY(check_device(peerDevice));
    VALID(flags == 0);
    bool *enabled = &current_device()->context.peer_enabled[peerDevice];
    if (!can_access_peer(this_thread.device, peerDevice))
        return fail_quietly(cudaErrorPeerAccessUnsupported);
    if (*enabled)
        return fail_quietly(cudaErrorPeerAccessAlreadyEnabled);
    TRY(device_open(device_at(peerDevice)));
    *enabled = true;
    return cudaSuccess;
}

API cudaError_t cudaDeviceDisablePeerAccess(int peerDevice) {
    ENTER(USES_CONTEXT);
    TRY(check_device(peerDevice));
    bool *enabled = &current_device()->context.peer_enabled[peerDevice];
    if (!*enabled)
        return fail_quietly(cudaErrorPeerAccessNotEnabled);
    *enabled = false;
    return cudaSuccess;
}

// Halolab's own: names the phase that follows, in the trace. Declare it weak, so that the program
// also links without the simulator.
API void halolab_sim_mark(const char *name) {
    ENTER_ANYWAY(__func__);
    if (entered == cudaSuccess)
        mark_phase(name);
}

// Halolab's own, for a program that tests the function of this name, and has just called it. Until
// the next call, with NULL, the thread's waits order nothing: another caller would not make them.
API void halolab_sim_returned_from(const char *function) {
    thread_record_pending();
    this_thread.returned_from = function;
}
