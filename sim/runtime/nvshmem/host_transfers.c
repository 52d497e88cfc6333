// Puts, gets and signals that the host calls, at once or in a stream.
#include "sim/runtime/graph/capture_rules.h"
#include "sim/runtime/memory/address_map.h"
#include "sim/runtime/nvshmem/side_streams.h"
#include "sim/runtime/nvshmem/signals.h"
#include "sim/runtime/nvshmem/stream_work.h"
#include "sim/runtime/nvshmem/symmetric.h"
#include "sim/runtime/work/launch.h"

// Its far end and its signal have been translated.
typedef struct {
    HalolabTransfer transfer;
    uint64_t value; // that a put of one value sends
    Sides sides;
} Transfer;

static void move_data(Operation *piece, Transfer *state) {
    const HalolabTransfer *t = &state->transfer;
    bool gets = t->how & HALOLAB_GET, by_value = t->how & HALOLAB_VALUE;
    move_elements(piece, (Elements){t->dest, (size_t)t->dest_stride, by_value && gets},
                  (Elements){by_value && !gets ? &state->value : t->source,
                             (size_t)t->source_stride, by_value && !gets},
                  (size_t)t->size, t->count);
}

static void send_signal(Operation *piece, const HalolabTransfer *t) {
    prepare_signal(t->signal, t->signal_operation);
    Flag flag = flag_at(t->signal, sizeof *t->signal);
    bool adds = t->signal_operation == NVSHMEM_SIGNAL_ADD;
    uint64_t value = t->signal_value + (adds ? flag_value(flag) : 0);
    Allocation *allocation = allocation_at(t->signal);
    memcpy(allocation->region.bytes + flag.offset, &value, sizeof value);
    if (!adds)
        make_sound(&allocation->region.unwritten, flag.offset, sizeof value);
    touch_flag(piece, t->signal, sizeof value, true);
}

// The destination is the piece's latest footprint.
static void leave_open(Operation *piece, const Transfer *state) {
    const HalolabTransfer *t = &state->transfer;
    if (t->how & HALOLAB_GET || t->pe == world.me || piece->footprints.count == 0 ||
        !looks_for_races() || waits_are_skipped())
        return;
    const Footprint *written = &LAST(piece->footprints);
    PUSH(piece->open, {{written->buffer, .write = true},
                       open_kind_of(t->how),
                       state->sides,
                       world.pes[t->pe].rank,
                       flag_place_at(t->how & HALOLAB_SIGNALS ? t->signal : NULL)});
    PUSH(LAST(piece->open).footprint.ranges, written->ranges.items[0]);
}

static void record_signal(Job *job, Operation *piece, const void *address, size_t size) {
    Flag flag = flag_at(address, size);
    operation_signal(piece, allocation_at(address));
    flag_record_change(piece, allocation_at(address), flag, false);
    Stamp done = piece_record(job, piece);
    flag_release(flag, party_of_job(job), done, done, true);
}

// A get goes there and back.
static bool advance(Job *job, void *state) {
    const HalolabTransfer *t = &((Transfer *)state)->transfer;
    HOLD_FLAGS();
    Operation piece = piece_begin(job);
    piece.busy = network_latency_to(t->pe) * (t->how & HALOLAB_GET ? 2 : 1);
    bool sets_flag = t->how & HALOLAB_FLAG && !(t->how & HALOLAB_GET) && allocation_at(t->dest);
    bool signals = t->how & HALOLAB_SIGNALS && allocation_at(t->signal);
    if (sets_flag)
        flag_prepare(flag_at(t->dest, (size_t)t->size), FLAG_IS_SET);
    move_data(&piece, state);
    leave_open(&piece, state);
    if (sets_flag)
        LAST(piece.footprints).atomic = LAST(piece.footprints).system_wide = true;
    if (signals)
        send_signal(&piece, t);
    if (signals)
        record_signal(job, &piece, t->signal, sizeof *t->signal);
    else if (sets_flag)
        record_signal(job, &piece, t->dest, (size_t)t->size);
    else
        piece_record(job, &piece);
    free(state);
    return true;
}

// The real library has neither through the network.
static bool check_reach(const Origin *origin, const HalolabTransfer *t) {
    bool strided = t->dest_stride != 1 || t->source_stride != 1;
    if (t->dest_stride < 1 || t->source_stride < 1)
        return complain(origin, MISUSE, NULL, "is given a stride of less than 1");
    if (!are_linked_pes(world.me, t->pe) &&
        (strided || (t->how & HALOLAB_GET && t->how & HALOLAB_VALUE)))
        complain(origin, MISUSE, "Use a contiguous put or get, or make the call in a kernel.",
                 "is called by the host, which it can be only for a PE with peer access, and PE %d "
                 "has none",
                 t->pe);
    if (!(t->how & HALOLAB_VALUE))
        check_near_end(origin, t->how & HALOLAB_GET ? t->dest : t->source, t->pe);
    return true;
}

static bool translate_data(const Origin *origin, HalolabTransfer *t) {
    if (!check_reach(origin, t))
        return false;
    if (t->how & HALOLAB_GET)
        return (t->source =
                    target_address(origin, "source", t->source,
                                   HALOLAB_SPAN(t->count, t->source_stride, t->size), t->pe));
    return (t->dest = target_address(origin, "destination", t->dest,
                                     HALOLAB_SPAN(t->count, t->dest_stride, t->size), t->pe));
}

static bool translate(const Origin *origin, HalolabTransfer *t) {
    if (!check_pe(origin, t->pe))
        return false;
    if (t->count > 0 && !translate_data(origin, t))
        t->count = 0; // whoever waits for the signal still gets it
    if (t->how & HALOLAB_SIGNALS)
        return (t->signal =
                    (uint64_t *)signal_address(origin, t->signal, t->signal_operation, t->pe));
    return t->count > 0;
}

void halolab_sim_nvshmem_transfer(HalolabCaller caller, HalolabTransfer transfer) {
    static const JobKind kind = {advance, NULL};
    ENTER_NVSHMEM(caller.name);
    Origin origin = origin_on_host();
    require_gpu(&origin);
    Transfer state = {transfer, .sides = caller.who == HALOLAB_STREAM ? BOTH_SIDES : SIDE_HOST};
    bool gets_value = transfer.how & HALOLAB_VALUE && transfer.how & HALOLAB_GET;
    if (gets_value)
        memset(transfer.dest, 0, (size_t)transfer.size);
    else if (transfer.how & HALOLAB_VALUE)
        memcpy(&state.value, transfer.source, (size_t)transfer.size);
    Stream *programs;
    if (!stream_of_caller(caller, &programs) || !translate(&origin, &state.transfer) ||
        (gets_value && programs && check_stream_wait(programs) != cudaSuccess))
        return;
    bool is_left_open = transfer.how & HALOLAB_NBI;
    Stream *stream = is_left_open ? stream_left_open_to(transfer.pe, programs)
                     : programs   ? programs
                                  : stream_to(transfer.pe);
    if (enqueue_job(stream, caller.name, &kind, &state, sizeof state) && !is_left_open &&
        (!programs || gets_value))
        wait_for_stream(stream);
}

static bool advance_quiet(Job *job, void *state) {
    Operation piece = piece_begin(job);
    piece.quiets = SIDE_GPU;
    piece_record(job, &piece);
    free(state);
    return true;
}

void halolab_sim_nvshmem_settle(HalolabCaller caller, bool is_quiet) {
    static const JobKind kind = {advance_quiet, NULL};
    ENTER_NVSHMEM(caller.name);
    Origin origin = origin_on_host();
    require_gpu(&origin);
    Stream *stream;
    if (!stream_of_caller(caller, &stream))
        return;
    if (is_quiet)
        complete_transfers(stream);
    if (stream) {
        enqueue_job(stream, caller.name, &kind, &is_quiet, sizeof is_quiet);
        return;
    }
    // The host has not waited for its nbi puts, so a fence goes behind each in its stream.
    if (!is_quiet)
        fence_side_streams();
    Operation note = operation_of_thread(OPERATION_NOTE, caller.name);
    *(is_quiet ? &note.quiets : &note.fences) = SIDE_HOST;
    operation_record(&note);
}

uint64_t halolab_sim_nvshmem_atomic(const char *name, HalolabAtomic atomic) {
    ENTER_NVSHMEM(name);
    (void)atomic;
    Origin origin = origin_on_host();
    return complain(&origin, MISUSE,
                    "Call it in a kernel. For a signal, the host has nvshmemx_signal_op_on_stream.",
                    "is called by the host, where NVSHMEM has no atomics");
}
