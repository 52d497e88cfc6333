#include "sim/runtime/queue/job.h"

#include "sim/runtime/memory/address_map.h"
#include "sim/runtime/queue/waiting.h"
#include "sim/runtime/recording/live_clock.h"

#include <math.h>

static int node_of(int rank) {
    return node_of_rank(machine(), rank, rank_count());
}

static Operation without_lists(const Operation *operation) {
    return (Operation){.kind = operation->kind,
                       .name = operation->name,
                       .site = operation->site,
                       .thread = operation->thread,
                       .team_thread = operation->team_thread,
                       .pthread = operation->pthread,
                       .device = operation->device,
                       .node = node_of(this_rank()),
                       .stream = operation->stream,
                       .stream_number = operation->stream_number,
                       .priority = operation->priority,
                       .in_graph = operation->in_graph,
                       .route = operation->route,
                       .cost = operation->cost};
}

// The clock reads no ranges.
static void copy_loads(Operation *to, const Operation *from) {
    FOR_EACH (footprint, from->footprints) {
        PUSH(to->footprints, *footprint);
        LAST(to->footprints).ranges = (ByteRanges){0};
    }
    FOR_EACH (shipment, from->shipments)
        PUSH(to->shipments, *shipment);
}

Moment job_start(Stream *stream, Operation *operation, const JobKind *kind, void *state) {
    Job *job = NEW(Job);
    *job = (Job){kind, state, .call = without_lists(operation), .caller = this_thread};
    job->caller.site = operation->site;
    if (operation->name == this_thread.call)
        job->call.name = job->caller.call;
    copy_loads(&job->call, operation);
    bool has_turn = !follows_held(operation);
    Moment moment = stream_finish_job(stream, operation, job);
    if (has_turn)
        executor_run();
    keep_jobs_moving();
    return moment;
}

Operation piece_begin(const Job *job) {
    Operation piece = without_lists(&job->call);
    piece.kind = OPERATION_PIECE;
    piece.job = job->call.id;
    piece.thread = NO_THREAD;
    piece.cost = (KernelCost){0};
    const Overheads *overheads = &machine()->overheads;
    double latency = job->call.kind != OPERATION_KERNEL ? 0
                     : job->call.in_graph               ? overheads->node_latency
                                                        : overheads->kernel_latency;
    operation_follow(&piece, (Moment){job->call.id, job->start + latency});
    return piece;
}

static Stamp record(Job *job, Operation *piece) {
    Moment moment = operation_record(piece);
    job->end = fmax(job->end, moment.time);
    note_change();
    return stamp_of(moment);
}

Stamp piece_record(Job *job, Operation *piece) {
    clock_run(piece);
    return record(job, piece);
}

Moment piece_wait_by_luck(Job *job, const Stamp *stamps, size_t count) {
    Operation piece = piece_begin(job);
    for (size_t i = 0; i < count; i++)
        operation_meet_stamp(&piece, stamps[i]);
    piece.met.count = 0;
    piece.by_luck = true;
    Stamp end = piece_record(job, &piece);
    return (Moment){end.operation, end.time};
}

Stamp piece_record_whole(Job *job, Operation *piece) {
    Operation *work = &job->call;
    copy_loads(work, piece);
    if (piece->cost.seconds > 0)
        work->cost = piece->cost;
    work->start = work->end = job->start;
    clock_run(work);
    piece->is_whole = true;
    piece->start = work->start;
    piece->end = work->end;
    return record(job, piece);
}

bool is_afar(const Buffer *buffer) {
    return buffer->is_alias && node_of(buffer->owner) != node_of(this_rank());
}

void operation_ship(Operation *operation, int rank, int device, uint64_t bytes) {
    PUSH(operation->shipments, {node_of(rank), own_number_of_gpu(device), false, bytes});
}

void operation_note_distance(Operation *operation, const Allocation *allocation) {
    const Buffer *buffer = &allocation->buffer;
    Footprint *footprint = &LAST(operation->footprints);
    operation->node = node_of(this_rank());
    footprint->afar = is_afar(buffer);
    if (footprint->afar)
        PUSH(operation->shipments,
             {node_of(buffer->owner), buffer->device, !footprint->write, footprint->bytes});
}

void operation_signal(Operation *operation, const Allocation *allocation) {
    const Buffer *buffer = &allocation->buffer;
    if (allocation->shared)
        operation->signalled |= 1ULL << (buffer->is_alias ? buffer->owner : this_rank());
}

FlagPlace flag_place_at(const void *address) {
    const Allocation *allocation = address ? allocation_at(address) : NULL;
    return allocation
               ? (FlagPlace){allocation->buffer.id, (uintptr_t)address - allocation->buffer.address}
               : (FlagPlace){0};
}

void operation_touch(Operation *operation, const Allocation *allocation, uint64_t offset,
                     uint64_t length, bool write) {
    if (length == 0)
        return;
    PUSH(operation->footprints, {.buffer = allocation->buffer.id, .write = write, .bytes = length});
    PUSH(LAST(operation->footprints).ranges, {offset, length, 0, 1});
    operation_note_distance(operation, allocation);
}

typedef struct {
    void (*work)(void *state);
    _Alignas(max_align_t) char state[];
} Later;

static bool do_later(Job *job, void *state) {
    Later *later = state;
    if (later->work)
        later->work(later->state);
    Operation piece = piece_begin(job);
    piece_record_whole(job, &piece);
    free(later);
    return true;
}

Moment stream_do(Stream *stream, Operation *operation, void (*work)(void *state), void *state,
                 size_t size) {
    static const JobKind kind = {do_later, NULL};
    if (follows_held(operation)) {
        Later *later = allocate(1, sizeof *later + size);
        later->work = work;
        if (size > 0)
            memcpy(later->state, state, size);
        return job_start(stream, operation, &kind, later);
    }
    if (work)
        work(state);
    if (operation->kind == OPERATION_COPY || operation->kind == OPERATION_FILL)
        clock_run(operation);
    return stream_finish(stream, operation);
}
