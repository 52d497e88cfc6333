// Streams, and host functions in them.
#include "sim/runtime/api/api.h"

#include "sim/runtime/graph/capture.h"
#include "sim/runtime/queue/callback.h"
#include "sim/runtime/queue/callback_data.h"

API cudaError_t cudaDeviceGetStreamPriorityRange(int *leastPriority, int *greatestPriority) {
    ENTER(USES_CONTEXT);
    if (leastPriority)
        *leastPriority = 0;
    if (greatestPriority)
        *greatestPriority = HIGHEST_PRIORITY;
    return cudaSuccess;
}

API cudaError_t cudaStreamCreateWithPriority(cudaStream_t *pStream, unsigned flags, int priority) {
    ENTER(USES_CONTEXT);
    VALID(flags <= cudaStreamNonBlocking);
    this_thread.knows_gpu = true;
    GIVE(pStream,
         stream_create(current_device(), flags != cudaStreamNonBlocking, clamp_priority(priority)));
}

API cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned flags) {
    ENTER(USES_CONTEXT);
    return cudaStreamCreateWithPriority(pStream, flags, 0);
}

API cudaError_t cudaStreamCreate(cudaStream_t *pStream) {
    ENTER(USES_CONTEXT);
    return cudaStreamCreateWithPriority(pStream, cudaStreamDefault, 0);
}

API cudaError_t cudaStreamDestroy(cudaStream_t handle) {
    ENTER(USES_CONTEXT);
    REQUIRE(handle && handle != cudaStreamLegacy && handle != cudaStreamPerThread,
            cudaErrorInvalidResourceHandle);
    GET_STREAM(handle);
    capture_forget_stream(stream);
    stream_destroy(stream);
    return cudaSuccess;
}

API cudaError_t cudaStreamGetFlags(cudaStream_t handle, unsigned *flags) {
    ENTER(USES_CONTEXT);
    GET_STREAM(handle);
    if (capture_of(stream))
        return check_not_captured(stream);
    GIVE(flags, stream->blocking ? cudaStreamDefault : cudaStreamNonBlocking);
}

API cudaError_t cudaStreamGetPriority(cudaStream_t handle, int *priority) {
    ENTER(USES_CONTEXT);
    GET_STREAM(handle);
    GIVE(priority, stream->priority);
}

API cudaError_t cudaStreamGetId(cudaStream_t handle, unsigned long long *streamId) {
    ENTER(USES_CONTEXT);
    GET_STREAM(handle);
    GIVE(streamId, (unsigned long long)stream->id);
}

API cudaError_t cudaStreamGetDevice(cudaStream_t handle, int *device) {
    ENTER(USES_CONTEXT);
    GET_STREAM(handle);
    GIVE(device, stream->device->index);
}

API cudaError_t cudaStreamSynchronize(cudaStream_t handle) {
    ENTER(USES_CONTEXT);
    GET_STREAM(handle);
    TRY(check_stream_wait(stream));
    Device *device = stream->device;
    wait_for_stream(stream);
    return device_reveal_fault(device);
}

API cudaError_t cudaStreamQuery(cudaStream_t handle) {
    ENTER(USES_CONTEXT);
    GET_STREAM(handle);
    TRY(check_stream_wait(stream));
    return poll_stream(stream) ? cudaStreamSynchronize(handle) : cudaErrorNotReady;
}

API cudaError_t cudaLaunchHostFunc(cudaStream_t handle, cudaHostFn_t fn, void *userData) {
    ENTER(USES_CONTEXT);
    GET_STREAM(handle);
    return enqueue_host_function(stream, fn, userData);
}

typedef struct {
    cudaStreamCallback_t function;
    cudaStream_t stream;
    const Device *device;
    void *data;
} StreamCallback;

static void call_back(void *argument) {
    StreamCallback *callback = argument;
    callback->function(callback->stream, callback->device->context.fault, callback->data);
    free(callback);
}

API cudaError_t cudaStreamAddCallback(cudaStream_t handle, cudaStreamCallback_t callback,
                                      void *userData, unsigned flags) {
    ENTER(USES_CONTEXT);
    GET_STREAM(handle);
    VALID(callback && flags == 0);
    TRY(check_not_captured(stream));
    StreamCallback *kept = NEW(StreamCallback);
    *kept = (StreamCallback){callback, handle, stream->device, userData};
    callback_data_lend(userData, false);
    callback_run(stream, call_back, kept);
    return cudaSuccess;
}
