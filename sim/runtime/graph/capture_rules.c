#include "sim/runtime/graph/capture_rules.h"

#include "sim/runtime/graph/capture.h"

#define NOTHING_RUNS                                                                               \
    "Nothing runs during a capture, so there is nothing to wait for. Order its streams with "      \
    "events, and wait after cudaGraphLaunch."

static bool forbids_unsafe_calls(const Capture *capture) {
    if (this_thread.capture_mode == cudaStreamCaptureModeRelaxed)
        return false;
    return capture->thread == this_thread.id
               ? capture->mode != cudaStreamCaptureModeRelaxed
               : capture->mode == cudaStreamCaptureModeGlobal &&
                     this_thread.capture_mode == cudaStreamCaptureModeGlobal;
}

cudaError_t check_unsafe_call(void) {
    cudaError_t error = cudaSuccess;
    FOR_EACH (capture, *captures_in_progress()) {
        bool is_own = (*capture)->thread == this_thread.id;
        if (forbids_unsafe_calls(*capture))
            error = capture_refuse(
                *capture, cudaErrorStreamCaptureUnsupported,
                is_own ? "is not allowed during a capture"
                       : "is not allowed while another thread captures a stream",
                is_own ? "A graph cannot repeat it. Call it before the capture begins, or after it "
                         "ends."
                       : "With cudaStreamCaptureModeThreadLocal, a capture restricts only its own "
                         "thread.");
    }
    return error;
}

static bool has_stream_on(const Capture *capture, const Device *device, bool blocking_only) {
    FOR_EACH (member, capture->members)
        if (member->stream && member->stream->device == device &&
            (member->stream->blocking || !blocking_only))
            return true;
    return false;
}

static bool waits_for(const Stream *stream, const Capture *capture) {
    return stream == stream->device->context.legacy && has_stream_on(capture, stream->device, true);
}

bool would_wait_for_a_capture(const Stream *stream) {
    FOR_EACH (capture, *captures_in_progress())
        if (waits_for(stream, *capture))
            return true;
    return false;
}

cudaError_t check_implicit_wait(const Stream *stream) {
    cudaError_t error = cudaSuccess;
    FOR_EACH (capture, *captures_in_progress())
        if (waits_for(stream, *capture))
            error = capture_refuse(*capture, cudaErrorStreamCaptureImplicit,
                                   "uses the default stream, which would wait for one that is "
                                   "being captured",
                                   "Give the work a stream of the capture. A launch takes it as "
                                   "the fourth value between <<< and >>>, and a copy needs "
                                   "cudaMemcpyAsync.");
    return error;
}

cudaError_t check_not_captured(const Stream *stream) {
    Capture *capture = capture_of(stream);
    return capture ? capture_refuse(capture, cudaErrorStreamCaptureUnsupported,
                                    "cannot be captured", NULL)
                   : check_implicit_wait(stream);
}

cudaError_t check_stream_wait(const Stream *stream) {
    Capture *capture = capture_of(stream);
    if (capture)
        return capture_refuse(capture, cudaErrorStreamCaptureUnsupported,
                              "is given a stream that is being captured", NOTHING_RUNS);
    TRY(check_implicit_wait(stream));
    return check_unsafe_call();
}

cudaError_t check_event_is_real(const Event *event) {
    if (!event->capture)
        return cudaSuccess;
    return refuse(capture_numbered(event->capture) ? cudaErrorCapturedEvent : cudaErrorInvalidValue,
                  "bad-capture",
                  "If this waits for the previous step, just delete it: in a stream, one launch "
                  "follows the last. In a capture an event only makes edges, and no launch records "
                  "it. If you need it, record it "
                  "after cudaGraphLaunch, or capture it with cudaEventRecordExternal.",
                  "is given an event that was last recorded in a capture");
}

cudaError_t check_event_wait(const Event *event) {
    Capture *capture = capture_numbered(event->capture);
    if (capture)
        return capture_refuse(capture, cudaErrorCapturedEvent,
                              "is given an event that was last recorded in a capture",
                              NOTHING_RUNS);
    TRY(check_event_is_real(event));
    return check_unsafe_call();
}

cudaError_t check_device_wait(const Device *device) {
    cudaError_t error = cudaSuccess;
    FOR_EACH (capture, *captures_in_progress())
        if (has_stream_on(*capture, device, false))
            error = capture_refuse(*capture, cudaErrorStreamCaptureUnsupported,
                                   "waits for a GPU that has a stream in a capture", NOTHING_RUNS);
    return error ? error : check_unsafe_call();
}
