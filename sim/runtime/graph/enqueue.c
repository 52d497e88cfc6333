#include "sim/runtime/graph/enqueue.h"

#include "sim/runtime/graph/capture.h"
#include "sim/runtime/graph/capture_rules.h"
#include "sim/runtime/queue/callback_data.h"
#include "sim/runtime/recording/live_clock.h"

#include <stdio.h>

static cudaError_t check_open(const Stream *stream) {
    const Capture *capture = capture_of(stream);
    return capture && capture->spoilt ? fail_quietly(cudaErrorStreamCaptureInvalidated)
                                      : check_implicit_wait(stream);
}

static cudaError_t enqueue(Stream *stream, const Command *command) {
    TRY(check_open(stream));
    Capture *capture = capture_of(stream);
    return capture ? capture_command(capture, stream, command) : command_run(stream, command);
}

// The error has had its finding.
static cudaError_t spoil_capture_of(const Stream *stream, cudaError_t error) {
    if (capture_of(stream))
        capture_of(stream)->spoilt = true;
    return error;
}

cudaError_t enqueue_kernel(Stream *stream, const void *function, LaunchShape shape,
                           void **arguments) {
    KernelCall call = {NULL, shape, arguments};
    TRY(kernel_named(function, &call.kernel));
    snprintf(this_thread.call, sizeof this_thread.call, "%.50s<<<...>>>", call.kernel->name);
    TRY(check_stream_device(stream, current_device(), "a kernel", (Site){0}));
    cudaError_t error = launch_check(stream->device, &call);
    return error ? spoil_capture_of(stream, error)
                 : enqueue(stream, &(Command){cudaGraphNodeTypeKernel, .kernel = call});
}

cudaError_t enqueue_copy(Stream *stream, Copy copy) {
    if (copy.to_device && capture_of(stream))
        return capture_refuse(capture_of(stream), cudaErrorStreamCaptureUnsupported,
                              "cannot be captured",
                              "cudaMemcpyAsync can, and it finds both GPUs from its pointers.");
    if (copy.synchrony != ASYNCHRONOUS)
        TRY(check_not_captured(stream));
    return enqueue(stream, &(Command){cudaGraphNodeTypeMemcpy, .copy = copy});
}

cudaError_t enqueue_fill(Stream *stream, Fill fill) {
    if (fill.synchrony != ASYNCHRONOUS)
        TRY(check_not_captured(stream));
    return enqueue(stream, &(Command){cudaGraphNodeTypeMemset, .fill = fill});
}

cudaError_t enqueue_host_function(Stream *stream, cudaHostFn_t function, void *data) {
    VALID(function);
    callback_data_lend(data, false);
    return enqueue(stream, &(Command){cudaGraphNodeTypeHost, .host = {function, data}});
}

cudaError_t enqueue_record(Stream *stream, cudaEvent_t handle, bool external) {
    Event *event;
    TRY(event_named(handle, &event));
    TRY(check_stream_device(stream, event->device, "an event", event->site));
    Capture *capture = capture_of(stream);
    REQUIRE(capture || !external, cudaErrorIllegalState);
    if (!capture || external)
        return enqueue(stream, &(Command){cudaGraphNodeTypeEventRecord, .event = handle});
    TRY(check_open(stream));
    capture_record(capture, stream, event);
    return cudaSuccess;
}

static cudaError_t wait_for_captured(Stream *stream, const Event *event) {
    Capture *own = capture_of(stream), *events = capture_numbered(event->capture);
    if (!events)
        return spoil_capture_of(stream, check_event_is_real(event));
    if (events->spoilt)
        return spoil_capture_of(stream, fail_quietly(cudaErrorInvalidValue));
    if (stream == stream->device->context.legacy)
        return capture_refuse(events, cudaErrorStreamCaptureImplicit,
                              "would bring the default stream into a capture",
                              "Only a stream that the program has created can be captured.");
    if (own && own != events) {
        own->spoilt = true;
        return capture_refuse(events, cudaErrorStreamCaptureMerge, "would merge two captures",
                              "Begin one capture, in one stream. The others join it by waiting "
                              "for an event that is recorded there.");
    }
    capture_wait(events, stream, event);
    return cudaSuccess;
}

cudaError_t enqueue_wait(Stream *stream, cudaEvent_t handle, bool external) {
    Event *event;
    TRY(event_named(handle, &event));
    Capture *capture = capture_of(stream);
    REQUIRE(capture || !external, cudaErrorIllegalState);
    if (external || (!capture && !event->capture))
        return enqueue(stream, &(Command){cudaGraphNodeTypeWaitEvent, .event = handle});
    if (capture)
        TRY(check_open(stream));
    if (event->capture)
        return wait_for_captured(stream, event);
    return !event->recorded.operation
               ? cudaSuccess
               : capture_refuse(
                     capture, cudaErrorStreamCaptureIsolation,
                     "makes a captured stream wait for an event from outside the capture",
                     "Record the event inside the capture first. Work from before it "
                     "is ordered by the stream that the graph is launched in.");
}

cudaError_t enqueue_library_work(Stream *stream, LibraryWork *work) {
    clock_forget_contention();
    cudaError_t error = enqueue(stream, &(Command){cudaGraphNodeTypeKernel, .library = work});
    library_work_release(work);
    return error;
}
