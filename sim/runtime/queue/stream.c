#include "sim/runtime/queue/stream.h"

#include "sim/runtime/base/finding.h"
#include "sim/runtime/queue/handle.h"
#include "sim/runtime/queue/kernel_output.h"
#include "sim/runtime/queue/shared_event.h"
#include "sim/runtime/queue/waiting.h"
#include "sim/runtime/recording/live_clock.h"
#include "support/text.h"

static Handles handles = {.first = 0x5700000000};

static Stream *add_stream(Device *device, bool blocking, int priority) {
    Stream *stream = NEW(Stream);
    *stream = (Stream){.id = handle_add(&handles, stream),
                       .number = device->context.streams++,
                       .device = device,
                       .blocking = blocking,
                       .priority = priority};
    return stream;
}

void streams_open(Device *device) {
    device->context.legacy = add_stream(device, true, 0);
    device->context.legacy->is_default = true;
}

cudaStream_t stream_create(Device *device, bool blocking, int priority) {
    Stream *stream = add_stream(device, blocking, priority);
    stream->site = call_site();
    return handle_of(&handles, stream->id);
}

// Numbers are used again, so that a timeline has no more rows than there were branches at once.
static LIST(bool) branch_numbers_taken[MOST_GPUS];

cudaStream_t branch_create(Device *device) {
    size_t number = 0;
    while (number < branch_numbers_taken[device->index].count &&
           branch_numbers_taken[device->index].items[number])
        number++;
    if (number == branch_numbers_taken[device->index].count)
        PUSH(branch_numbers_taken[device->index], false);
    branch_numbers_taken[device->index].items[number] = true;
    Stream *stream = NEW(Stream);
    *stream = (Stream){.id = handle_add(&handles, stream),
                       .number = FIRST_BRANCH + (int)number,
                       .device = device,
                       .is_branch = true};
    return handle_of(&handles, stream->id);
}

Stream *branch_named(cudaStream_t handle) {
    return handle_find(&handles, handle);
}

void stream_destroy(Stream *stream) {
    if (stream->is_branch)
        branch_numbers_taken[stream->device->index].items[stream->number - FIRST_BRANCH] = false;
    handle_remove(&handles, stream->id);
    free(stream);
}

void streams_destroy_all(const Device *device) {
    FOR_EACH (slot, handles.objects) {
        Stream *stream = *slot;
        if (stream && stream->device == device)
            stream_destroy(stream);
    }
}

void visit_programs_streams(void (*visit)(Site made)) {
    FOR_EACH (slot, handles.objects) {
        const Stream *stream = *slot;
        if (stream && !stream->is_default && !stream->is_branch)
            visit(stream->site);
    }
}

cudaError_t stream_named(cudaStream_t handle, Stream **stream) {
    if (handle == cudaStreamPerThread) {
        cudaStream_t *own = &this_thread.own_streams[this_thread.device];
        if (!handle_find(&handles, *own))
            *own = stream_create(current_device(), true, 0);
        handle = *own;
        ((Stream *)handle_find(&handles, handle))->is_default = true;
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

static void follow_stream(Operation *operation, const Stream *stream) {
    const Context *context = &stream->device->context;
    operation_follow_queue(operation, QUEUE_STREAM, stream->id);
    operation_follow_queue(operation, QUEUE_FENCE, stream->device->index);
    if (stream == context->legacy)
        operation_follow_queue(operation, QUEUE_BLOCKING, stream->device->index);
    else if (stream->blocking)
        operation_follow_queue(operation, QUEUE_STREAM, context->legacy->id);

    operation_follow(operation, stream->last);
    // The stream's last operation already follows whatever of these came before it.
    if (context->fence.operation > stream->last.operation)
        operation_follow(operation, context->fence);
    if (stream == context->legacy)
        operation_follow_frontier(operation, &context->blocking_work);
    else if (stream->blocking && context->legacy->last.operation > stream->last.operation)
        operation_follow(operation, context->legacy->last);
}

void operation_follow_device(Operation *operation, const Device *device) {
    operation_follow_queue(operation, QUEUE_DEVICE, device->index);
    operation_follow_queue(operation, QUEUE_FENCE, device->index);
    operation_follow(operation, device->context.fence);
    operation_follow_frontier(operation, &device->context.all_work);
}

void device_follow(Device *device, Moment moment) {
    device->context.fence = moment;
    device->context.all_work.count = device->context.blocking_work.count = 0;
}

Operation stream_prepare(const Stream *stream, OperationKind kind) {
    Operation operation = operation_begin(kind, stream->device->index, stream->id);
    operation.stream_number = stream->number;
    operation.priority = stream->priority;
    operation.in_graph = stream->is_branch;
    follow_stream(&operation, stream);
    return operation;
}

void stream_call(Operation *operation) {
    clock_call(operation);
    operation_follow(operation, this_thread.now);
    settle_start(operation);
}

Operation stream_begin(const Stream *stream, OperationKind kind) {
    Operation operation = stream_prepare(stream, kind);
    stream_call(&operation);
    return operation;
}

Moment stream_finish(Stream *stream, Operation *operation) {
    return stream_finish_job(stream, operation, NULL);
}

Moment stream_finish_job(Stream *stream, Operation *operation, struct Job *job) {
    Context *context = &stream->device->context;
    stream->device->used |= operation->kind != OPERATION_ORDER;
    operation_add_to_queue(operation, QUEUE_STREAM, stream->id);
    operation_add_to_queue(operation, QUEUE_DEVICE, stream->device->index);
    if (stream->blocking && stream != context->legacy)
        operation_add_to_queue(operation, QUEUE_BLOCKING, stream->device->index);
    stream->last = executor_record(operation, job);
    frontier_add(&context->all_work, stream->device->index, stream->id, stream->last);
    if (stream == context->legacy)
        context->blocking_work.count = 0;
    else if (stream->blocking)
        frontier_add(&context->blocking_work, stream->device->index, stream->id, stream->last);
    return stream->last;
}

bool poll_stream(const Stream *stream) {
    Operation probe = {0};
    follow_stream(&probe, stream);
    bool done = poll_turn(&probe) && clock_poll(probe.start);
    operation_free(&probe);
    return done;
}

bool poll_event(Event *event) {
    double time;
    if (event->shared_number &&
        !(shared_event_poll(event->shared_number, &time) && clock_poll(time)))
        return false;
    Operation probe = {0};
    operation_follow(&probe, event->recorded);
    bool done = poll_turn(&probe) && clock_poll(event->recorded.time = probe.start);
    operation_free(&probe);
    return done;
}

// Other threads may add to the stream meanwhile.
void await_stream(const Stream *stream) {
    for (bool held = !executor_is_idle(); held;) {
        Operation probe = {0};
        follow_stream(&probe, stream);
        held = follows_held(&probe);
        await_turn(&probe);
        operation_free(&probe);
    }
}

// Until it is finished, its times are only those of the work that it waits for.
static Operation begin_wait(OperationKind kind, const Device *device) {
    Operation wait = operation_begin(kind, device->index, HOST);
    wait.start = wait.end = 0;
    return wait;
}

static void record_wait(Operation *wait) {
    await_turn(wait);
    wait->start = this_thread.now.time;
    clock_call(wait);
    if (wait->end > 0)
        clock_reach(wait->end + machine()->overheads.wake);
    wait->end = this_thread.now.time;
    this_thread.now = operation_record(wait);
}

static void finish_wait(Operation *wait) {
    record_wait(wait);
    kernel_output_flush(device_at(wait->device));
}

void wait_for(const Device *device, Moment moment) {
    Operation wait = begin_wait(OPERATION_WAIT, device);
    operation_meet(&wait, moment);
    finish_wait(&wait);
}

void operation_follow_event(Operation *operation, const Event *event) {
    operation_follow_queue(operation, QUEUE_EVENT, event->id);
    operation_follow(operation, event->recorded);
}

void wait_for_event(const Event *event) {
    Operation wait = begin_wait(OPERATION_WAIT, event->device);
    operation_follow_event(&wait, event);
    if (event->shared_number)
        shared_event_await(&wait, event->shared_number);
    finish_wait(&wait);
}

void note_event_done(const Event *event) {
    Operation note = begin_wait(OPERATION_NOTE, event->device);
    operation_follow_event(&note, event);
    record_wait(&note);
}

void wait_for_stream(const Stream *stream) {
    Operation wait = begin_wait(OPERATION_WAIT, stream->device);
    follow_stream(&wait, stream);
    finish_wait(&wait);
}

bool wait_for_device(const Device *device, bool promised) {
    Operation wait = begin_wait(OPERATION_WAIT, device);
    wait.unpromised = !promised;
    operation_follow_device(&wait, device);
    bool was_busy = wait.end > this_thread.now.time;
    finish_wait(&wait);
    return was_busy;
}

void mark_phase(const char *name) {
    Operation mark = operation_begin(OPERATION_MARK, this_thread.device, HOST);
    mark.name = name;
    operation_record(&mark);
}
