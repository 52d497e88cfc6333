#include "sim/runtime/nccl/group.h"

#include "sim/runtime/base/finding.h"
#include "sim/runtime/graph/capture.h"
#include "sim/runtime/graph/enqueue.h"
#include "sim/runtime/nccl/agreement.h"
#include "sim/runtime/nccl/batch.h"
#include "sim/runtime/nccl/connections.h"

// One communicator's calls.
typedef struct {
    Communicator *comm;
    Calls calls;
    LIST(cudaStream_t) streams;
} Share;

// Findings name the call that left it, and not the group's end.
typedef struct {
    Errand errand;
    HostThread caller;
} Deferred;

typedef struct {
    int depth;
    long number;
    Site begun_at;
    ncclResult_t error;
    LIST(Share) shares;
    LIST(Deferred) errands;
} Group;

static _Thread_local Group group;

void group_enter(void) {
    static long groups;
    if (group.depth++ == 0)
        group.number = ++groups;
}

void group_defer(Errand errand) {
    call_site();
    PUSH(group.errands, {errand, this_thread});
}

// The default stream is that of the communicator's GPU, whichever is current.
static ncclResult_t find_stream(const Communicator *comm, cudaStream_t handle, Stream **stream) {
    int current = this_thread.device;
    cudaError_t last_error = this_thread.last_error; // NCCL has a runtime of its own
    this_thread.device = comm->device->index;
    cudaError_t error = stream_named(handle, stream);
    this_thread.device = current;
    if (!error)
        error = check_stream_device(*stream, comm->device, "a communicator's work", (Site){0});
    this_thread.last_error = last_error;
    return error ? ncclUnhandledCudaError : ncclSuccess;
}

static Share *share_of(Communicator *comm) {
    FOR_EACH (share, group.shares)
        if (share->comm == comm)
            return share;
    PUSH(group.shares, {.comm = comm});
    return &LAST(group.shares);
}

ncclResult_t group_add(Communicator *comm, Call call, cudaStream_t stream) {
    stream = stream ? stream : cudaStreamLegacy;
    Share *share = share_of(comm);
    Stream *own, *first;
    NCCL_TRY(find_stream(comm, stream, &own));
    NCCL_TRY(find_stream(comm, share->streams.count ? share->streams.items[0] : stream, &first));
    if (capture_of(own) != capture_of(first))
        return reject(ncclInvalidUsage,
                      "A communicator's calls in one group must all be in one capture, or in none.",
                      "is given a stream that is not captured with the others of its group");
    bool known = false;
    FOR_EACH (other, share->streams)
        known |= *other == stream;
    if (!known)
        PUSH(share->streams, stream);
    call.terms.group = group.number;
    PUSH(share->calls, call);
    return ncclSuccess;
}

static cudaError_t make_wait(Stream *later, Stream *earlier) {
    cudaEvent_t handle = event_create(earlier->device, false);
    cudaError_t error = enqueue_record(earlier, handle, false);
    error = error ? error : enqueue_wait(later, handle, false);
    Event *event;
    if (event_named(handle, &event) == cudaSuccess)
        event_destroy(event);
    return error;
}

// The work goes in the first stream, after that of all the others, which then wait for it.
static ncclResult_t launch(const Share *share) {
    Stream *first, *other;
    NCCL_TRY(find_stream(share->comm, share->streams.items[0], &first));
    cudaError_t error = cudaSuccess;
    for (size_t i = 1; i < share->streams.count && !error; i++) {
        NCCL_TRY(find_stream(share->comm, share->streams.items[i], &other));
        error = make_wait(first, other);
    }
    error = error ? error : enqueue_library_work(first, batch_create(share->comm, &share->calls));
    for (size_t i = 1; i < share->streams.count && !error; i++) {
        NCCL_TRY(find_stream(share->comm, share->streams.items[i], &other));
        error = make_wait(other, first);
    }
    return error ? ncclUnhandledCudaError : ncclSuccess;
}

static ncclResult_t launch_all(const Group *ended) {
    FOR_EACH (share, ended->shares) {
        NCCL_TRY(check_own_messages(share->comm, &share->calls));
        check_overlaps(share->comm, &share->calls);
    }
    FOR_EACH (share, ended->shares)
        if (share->calls.count > 0)
            NCCL_TRY(launch(share));
    FOR_EACH (share, ended->shares)
        connections_offer(share->comm, &share->calls);
    FOR_EACH (share, ended->shares)
        connections_await(share->comm, &share->calls);
    return ncclSuccess;
}

static void speak_for(const HostThread *caller) {
    this_thread.site = caller->site;
    memcpy(this_thread.call, caller->call, sizeof this_thread.call);
}

static ncclResult_t run_errands(const Group *ended, ncclResult_t error) {
    ncclResult_t result = error;
    FOR_EACH (deferred, ended->errands) {
        speak_for(&deferred->caller);
        if (!error && deferred->errand.start)
            deferred->errand.start(deferred->errand.state);
    }
    FOR_EACH (deferred, ended->errands) {
        speak_for(&deferred->caller);
        ncclResult_t own = deferred->errand.finish(deferred->errand.state, error);
        result = own && (!result || result == ncclInProgress) ? own : result;
    }
    return result;
}

ncclResult_t group_leave(ncclResult_t result) {
    group.error = group.error ? group.error : result;
    if (--group.depth > 0)
        return result;
    Group ended = group;
    group = (Group){0};
    cudaError_t last_error = this_thread.last_error;
    result = run_errands(&ended, ended.error ? ended.error : launch_all(&ended));
    this_thread.last_error = last_error;
    FOR_EACH (share, ended.shares) {
        LIST_FREE(share->calls);
        LIST_FREE(share->streams);
    }
    LIST_FREE(ended.shares);
    LIST_FREE(ended.errands);
    return result;
}

static void report_open_group(int status, void *unused) {
    (void)unused;
    if (status != 0 || group.depth == 0)
        return;
    Finding finding = {.kind = "nccl-error",
                       .severity = SEVERITY_ERROR,
                       .advice = "Each ncclGroupStart needs its own ncclGroupEnd."};
    locate(&finding, group.begun_at, "it begins here");
    report(&finding, "a group of NCCL's calls is never ended, so none of them has run");
}

ncclResult_t ncclGroupStart(void) {
    ENTER_NCCL();
    static bool watched;
    watched = watched || on_exit(report_open_group, NULL) == 0;
    if (group.depth == 0)
        group.begun_at = call_site();
    group_enter();
    return ncclSuccess;
}

ncclResult_t ncclGroupEnd(void) {
    ENTER_NCCL();
    if (group.depth == 0)
        return reject(ncclInvalidUsage, "A group belongs to the thread that began it.",
                      "has no ncclGroupStart before it");
    return group_leave(ncclSuccess);
}

ncclResult_t ncclGroupSimulateEnd(ncclSimInfo_t *info) {
    (void)info;
    ENTER_NCCL();
    stop_at_call("Time the group with events.", "ncclGroupSimulateEnd");
}
