#include "sim/runtime/stream.h"

#include "sim/runtime/clock.h"
#include "sim/runtime/finding.h"
#include "sim/runtime/handle.h"
#include "sim/runtime/kernel_output.h"
#include "sim/trace/writer.h"
#include "support/text.h"

#include <math.h>

static Handles handles = {.first = 0x5700000000};

static Stream *add_stream(Device *device, bool blocking, int priority) {
    Stream *stream = NEW(Stream);
    *stream = (Stream){.id = handle_add(&handles, stream),
                       .device = device,
                       .blocking = blocking,
                       .priority = priority,
                       .last = device->context.fence};
    PUSH(device->context.streams, stream);
    return stream;
}

void streams_open(Device *device) {
    device->context.legacy = add_stream(device, true, 0);
}

cudaStream_t stream_create(Device *device, bool blocking, int priority) {
    Stream *stream = add_stream(device, blocking, priority);
    stream->site = call_site();
    return handle_of(&handles, stream->id);
}

static void forget(Stream *stream) {
    handle_remove(&handles, stream->id);
    free(stream);
}

void stream_destroy(Stream *stream) {
    Context *context = &stream->device->context;
    Stream **orphans = &context->orphans[stream->blocking];
    if (!*orphans)
        *orphans = add_stream(stream->device, stream->blocking, 0);
    Operation handover = stream_begin(*orphans, OPERATION_ORDER);
    operation_follow(&handover, stream->last);
    stream_finish(*orphans, &handover);
    FOR_EACH (slot, context->streams)
        if (*slot == stream)
            *slot = context->streams.items[--context->streams.count];
    forget(stream);
}

void streams_destroy_all(Device *device) {
    FOR_EACH (stream, device->context.streams)
        forget(*stream);
    LIST_FREE(device->context.streams);
}

cudaError_t stream_named(cudaStream_t handle, Stream **stream) {
    if (handle == cudaStreamPerThread) {
        cudaStream_t *own = &this_thread.own_streams[this_thread.device];
        if (!handle_find(&handles, *own))
            *own = stream_create(current_device(), true, 0);
        handle = *own;
    }
    *stream = handle == cudaStreamLegacy ? current_device()->context.legacy
                                         : handle_find(&handles, handle);
    if (!*stream)
        return refuse(cudaErrorInvalidResourceHandle, "bad-handle",
                      "cudaStreamDestroy and cudaDeviceReset both end a stream.",
                      "is given a stream that was never created, or no longer exists");
    return device_open((*stream)->device);
}

cudaError_t check_stream_device(const Stream *stream, const Device *device, const char *what,
                                Site created) {
    if (stream->device == device)
        return cudaSuccess;
    Finding finding = {.kind = "wrong-device",
                       .severity = SEVERITY_ERROR,
                       .advice = "A stream or an event belongs to the device that was current when "
                                 "it was created. Call cudaSetDevice before creating one, and "
                                 "before launching or recording in it."};
    Phrase note = phrase("GPU %d is current here", this_thread.device);
    locate(&finding, call_site(), note.text);
    locate(&finding, stream->site, "the stream was created here");
    locate(&finding, created, "the event was created here");
    report(&finding, "%s on GPU %d is put in a stream of GPU %d", what, device->index,
           stream->device->index);
    return fail_quietly(cudaErrorInvalidResourceHandle);
}

void operation_follow(Operation *operation, Moment moment) {
    operation->start = operation->end = fmax(operation->start, moment.time);
    FOR_EACH (id, operation->after)
        if (*id == moment.operation)
            return;
    if (moment.operation)
        PUSH(operation->after, moment.operation);
}

static bool orders_with(const Stream *stream, const Stream *other) {
    const Stream *legacy = stream->device->context.legacy;
    return other == stream || (stream == legacy && other->blocking) ||
           (other == legacy && stream->blocking);
}

static void follow_stream(Operation *operation, const Stream *stream) {
    FOR_EACH (other, stream->device->context.streams)
        if (orders_with(stream, *other))
            operation_follow(operation, (*other)->last);
}

void operation_follow_device(Operation *operation, const Device *device) {
    FOR_EACH (stream, device->context.streams)
        operation_follow(operation, (*stream)->last);
}

void device_follow(Device *device, Moment moment) {
    device->context.fence = moment;
    FOR_EACH (stream, device->context.streams)
        (*stream)->last = moment;
}

static Operation begin(OperationKind kind, const Device *device, int stream) {
    Operation operation = {.kind = kind,
                           .name = this_thread.call,
                           .site = call_site(),
                           .thread = this_thread.id,
                           .device = device->index,
                           .stream = stream};
    operation_follow(&operation, this_thread.now);
    return operation;
}

static Moment record(Operation *operation) {
    static OperationId last_id;
    operation->id = ++last_id;
    trace_write_operation(operation);
    clock_note_end(operation->end);
    operation_free(operation);
    return (Moment){operation->id, operation->end};
}

Operation stream_begin(const Stream *stream, OperationKind kind) {
    clock_spend(kind == OPERATION_ORDER ? EVENT_SECONDS : LAUNCH_SECONDS);
    Operation operation = begin(kind, stream->device, stream->id);
    follow_stream(&operation, stream);
    return operation;
}

Moment stream_finish(Stream *stream, Operation *operation) {
    return stream->last = record(operation);
}

double stream_idle_time(const Stream *stream) {
    Operation probe = {0};
    follow_stream(&probe, stream);
    operation_free(&probe);
    return probe.start;
}

static void finish_wait(Operation *wait) {
    wait->start = this_thread.now.time;
    this_thread.now.operation = record(wait).operation;
    clock_reach(wait->end);
    clock_spend(EVENT_SECONDS);
    kernel_output_flush(device_at(wait->device));
}

void wait_for(const Device *device, Moment moment) {
    Operation wait = begin(OPERATION_WAIT, device, HOST);
    operation_follow(&wait, moment);
    finish_wait(&wait);
}

void wait_for_stream(const Stream *stream) {
    Operation wait = begin(OPERATION_WAIT, stream->device, HOST);
    follow_stream(&wait, stream);
    finish_wait(&wait);
}

void wait_for_device(const Device *device) {
    Operation wait = begin(OPERATION_WAIT, device, HOST);
    operation_follow_device(&wait, device);
    finish_wait(&wait);
}

void mark_phase(const char *name) {
    Operation mark = begin(OPERATION_MARK, current_device(), HOST);
    mark.name = name;
    record(&mark);
}
