#include "sim/runtime/nvshmem/side_streams.h"

#include "sim/runtime/graph/capture.h"
#include "sim/runtime/graph/enqueue.h"

typedef struct {
    int pe, from; // the id of the program's stream, or HOST
} Pending;

static cudaStream_t for_collectives, to_pes[MOST_RANKS];
static cudaEvent_t event;
static LIST(Pending) open_transfers;

static Stream *made_on_demand(cudaStream_t *handle) {
    if (!*handle)
        *handle = stream_create(own_device(), false, 0);
    Stream *stream;
    if (stream_named(*handle, &stream) != cudaSuccess)
        end_this_pe();
    return stream;
}

Stream *stream_for_collectives(void) {
    return made_on_demand(&for_collectives);
}

Stream *stream_to(int pe) {
    return made_on_demand(&to_pes[pe]);
}

static void order_streams(Stream *first, Stream *second) {
    if (!event)
        event = event_create(own_device(), false);
    if (enqueue_record(first, event, false) == cudaSuccess)
        enqueue_wait(second, event, false);
}

Stream *stream_left_open_to(int pe, Stream *from) {
    Pending transfer = {pe, from ? from->id : HOST};
    if (from)
        order_streams(from, stream_to(pe));
    FOR_EACH (other, open_transfers)
        if (other->pe == pe && other->from == transfer.from)
            return stream_to(pe);
    PUSH(open_transfers, transfer);
    return stream_to(pe);
}

// One stream's quiet completes another's transfers too, but that other may not know of it.
void complete_transfers(Stream *stream) {
    bool waits_for[MOST_RANKS] = {false};
    size_t kept = 0;
    FOR_EACH (transfer, open_transfers) {
        bool meets = capture_of(stream_to(transfer->pe)) == (stream ? capture_of(stream) : NULL);
        waits_for[transfer->pe] |= meets;
        if (!meets || (stream && transfer->from != stream->id))
            open_transfers.items[kept++] = *transfer;
    }
    open_transfers.count = kept;
    for (int pe = 0; pe < world.size; pe++) {
        if (waits_for[pe] && stream)
            order_streams(stream_to(pe), stream);
        else if (waits_for[pe])
            wait_for_stream(stream_to(pe));
    }
}

void fence_side_streams(void) {
    FOR_EACH (transfer, open_transfers) {
        Stream *stream = stream_to(transfer->pe);
        if (transfer->from != HOST || capture_of(stream))
            continue;
        Operation fence = stream_begin(stream, OPERATION_ORDER);
        fence.fences = SIDE_HOST;
        stream_finish(stream, &fence);
    }
}

static void destroy(cudaStream_t *handle) {
    if (*handle)
        stream_destroy(made_on_demand(handle));
    *handle = NULL;
}

void side_streams_destroy(void) {
    destroy(&for_collectives);
    for (int pe = 0; pe < world.size; pe++)
        destroy(&to_pes[pe]);
    Event *made;
    if (event && event_named(event, &made) == cudaSuccess)
        event_destroy(made);
    event = NULL;
    LIST_FREE(open_transfers);
}

bool stream_of_caller(HalolabCaller caller, Stream **stream) {
    *stream = NULL;
    return caller.who != HALOLAB_STREAM ||
           (stream_named(caller.stream ? caller.stream : cudaStreamLegacy, stream) == cudaSuccess &&
            check_stream_device(*stream, own_device(), "NVSHMEM's work", (Site){0}) == cudaSuccess);
}
