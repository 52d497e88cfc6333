#include "sim/runtime/work/kernel_pieces.h"

#include "sim/clock/demand.h"
#include "sim/runtime/work/flags.h"
#include "sim/runtime/work/kernel_races.h"
#include "sim/runtime/work/kernel_record.h"
#include "support/table.h"

#include <math.h>

// The bytes that a piece touches in one way in one buffer.
typedef struct {
    const Allocation *allocation;
    Footprint model;
    ByteSet set;
} Touched;

// What the kernel last acquired from a flag.
typedef struct {
    Stamps stamps;
    PtxPiece piece;
    bool is_tested; // the kernel learnt only that a test holds, and not the value
} Acquired;

typedef struct KernelPieces {
    Job *job;
    Stamps stamps; // of its pieces
    double seconds;
    Table touched, acquired;
    Stamps found;
} KernelPieces;

void kernel_pieces_start(Launch *launch, Job *job) {
    launch->pieces = NEW(KernelPieces);
    launch->pieces->job = job;
}

static Stamp stamp_of_piece(const KernelPieces *pieces, PtxPiece piece) {
    return piece ? pieces->stamps.items[piece - 1] : (Stamp){0};
}

static PtxPiece add_piece(KernelPieces *pieces, Operation *piece) {
    PUSH(pieces->stamps, piece_record(pieces->job, piece));
    return (PtxPiece)pieces->stamps.count;
}

static Touched *touched_by(const Launch *launch, const PtxTouch *touch) {
    const Allocation *allocation = allocation_of(touch->region);
    bool system_wide = touch->atomic && touch->system_wide &&
                       (!touch->updates || carries_atomics(launch->device->index, allocation));
    uint32_t key =
        allocation->buffer.id << 3 | touch->write << 2 | touch->atomic << 1 | system_wide;
    Touched *touched = TABLE_AT(&launch->pieces->touched, key, Touched);
    if (!touched->allocation)
        *touched =
            (Touched){allocation,
                      {.write = touch->write, .atomic = touch->atomic, .system_wide = system_wide},
                      byte_set_create(allocation->buffer.size)};
    return touched;
}

static Operation piece_after(const KernelPieces *pieces, const PtxPieces *after) {
    Operation piece = piece_begin(pieces->job);
    FOR_EACH (earlier, *after)
        operation_meet_stamp(&piece, stamp_of_piece(pieces, *earlier));
    return piece;
}

// The kernel's cost is known only at its end. Until then a piece takes as long as its bytes do.
static PtxPiece record(void *context, const PtxTouches *touches, const PtxPieces *after) {
    const Launch *launch = context;
    KernelPieces *pieces = launch->pieces;
    Operation piece = piece_after(pieces, after);
    FOR_EACH (touch, *touches)
        byte_set_add(&touched_by(launch, touch)->set, touch->offset, touch->length);
    uint64_t bytes = 0;
    FOR_EACH (value, pieces->touched.values) {
        Touched *touched = *value;
        uint64_t own = add_footprint_of(&piece, touched->allocation, &touched->set, touched->model);
        // Which piece a look at a flag falls in depends on when the flag came.
        bytes += touched->model.atomic && !touched->model.write ? 0 : own;
    }
    if (bytes > 0)
        piece.cost = fill_cost(machine(), piece.device, (double)bytes);
    pieces->seconds += piece.cost.seconds;
    return add_piece(pieces, &piece);
}

static void add_transfer(Operation *piece, const PtxTransfer *transfer) {
    uint32_t buffer = allocation_of(transfer->region)->buffer.id;
    FlagPlace signal = flag_place_at((void *)(uintptr_t)transfer->signal);
    OpenTransfer *open = NULL;
    FOR_EACH (other, piece->open)
        if (other->footprint.buffer == buffer && other->footprint.write == transfer->write &&
            other->kind == transfer->kind && other->target == transfer->target &&
            same_flag(other->signal, signal))
            open = other;
    if (!open) {
        PUSH(piece->open, {{buffer, .write = transfer->write},
                           transfer->kind,
                           SIDE_GPU,
                           transfer->target,
                           signal});
        open = &LAST(piece->open);
    }
    ByteRanges *ranges = &open->footprint.ranges;
    if (ranges->count > 0 && LAST(*ranges).offset + LAST(*ranges).length == transfer->offset &&
        !is_on_a_flag(transfer->kind))
        LAST(*ranges).length += transfer->length;
    else
        PUSH(*ranges, {transfer->offset, transfer->length, 0, 1});
}

static PtxPiece mark(void *context, const PtxMarks *marks, const PtxPieces *after) {
    KernelPieces *pieces = ((Launch *)context)->pieces;
    Operation piece = piece_after(pieces, after);
    piece.quiets = marks->quiets ? SIDE_GPU : NO_SIDE;
    piece.fences = marks->fences ? SIDE_GPU : NO_SIDE;
    FOR_EACH (flag, marks->signals) {
        Allocation *allocation = allocation_of(flag->region);
        operation_signal(&piece, allocation);
        if (allocation->shared && !allocation->freed)
            flag_record_change(&piece, allocation, flag_in(allocation, flag->offset, flag->size),
                               marks->is_repeat);
    }
    FOR_EACH (transfer, marks->transfers)
        add_transfer(&piece, transfer);
    return add_piece(pieces, &piece);
}

static Party party_of(const KernelPieces *pieces) {
    return (Party){physical_gpu(pieces->job->call.device), pieces->job->call.stream};
}

static void release(void *context, PtxFlag flag, PtxPiece for_gpu, PtxPiece for_all,
                    bool is_coarse) {
    const KernelPieces *pieces = ((Launch *)context)->pieces;
    Allocation *allocation = allocation_of(flag.region);
    if (allocation->freed)
        return;
    Flag own = flag_in(allocation, flag.offset, flag.size);
    flag_release(own, party_of(pieces), stamp_of_piece(pieces, for_gpu),
                 stamp_of_piece(pieces, for_all), true);
    if (is_coarse)
        flag_note_coarse(own);
}

static bool are_same_stamps(const Stamps *a, const Stamps *b) {
    bool same = a->count == b->count;
    for (size_t i = 0; i < a->count && same; i++)
        same =
            a->items[i].rank == b->items[i].rank && a->items[i].operation == b->items[i].operation;
    return same;
}

static PtxPiece acquire(void *context, PtxFlag flag, PtxPiece earlier) {
    KernelPieces *pieces = ((Launch *)context)->pieces;
    Allocation *allocation = allocation_of(flag.region);
    Stamps *found = &pieces->found;
    found->count = 0;
    if (allocation->shared || allocation->flags_released)
        flag_acquire(flag_in(allocation, flag.offset, flag.size), party_of(pieces), flag.test,
                     found);
    if (found->count == 0)
        return 0;
    Flag own = flag_in(allocation, flag.offset, flag.size);
    // A buffer's coarse flags count as one, since there may be a million, all alike.
    uint64_t address =
        flag.region->base + (flag_is_coarse(own) ? allocation->buffer.size : flag.offset);
    Acquired *last = TABLE_AT(&pieces->acquired, address, Acquired);
    bool is_news = !are_same_stamps(found, &last->stamps);
    if (!is_news && (flag.test || !last->is_tested))
        return last->piece;
    Operation piece = piece_begin(pieces->job);
    operation_meet_stamp(&piece, stamp_of_piece(pieces, earlier));
    piece.busy = is_news ? fmax(signal_latency(found), link_latency(own, party_of(pieces))) : 0;
    flag_record_wait(&piece, allocation, own, flag.test);
    last->is_tested = flag.test;
    last->stamps.count = 0;
    FOR_EACH (stamp, *found) {
        operation_meet_stamp(&piece, *stamp);
        PUSH(last->stamps, *stamp);
    }
    return last->piece = add_piece(pieces, &piece);
}

const PtxFlagHost kernel_flag_host = {record, mark, report_early_use, release, acquire};

void kernel_pieces_finish(Launch *launch, Operation *last) {
    KernelPieces *pieces = launch->pieces;
    FOR_EACH (footprint, last->footprints)
        LIST_FREE(footprint->ranges);
    last->footprints.count = last->shipments.count = 0;
    last->cost.seconds -= pieces->seconds;
    FOR_EACH (stamp, pieces->stamps) {
        last->start = last->end = stamp->time > last->start ? stamp->time : last->start;
        PUSH(last->met, stamp->operation);
    }
    piece_record(pieces->job, last);
    FOR_EACH (value, pieces->touched.values)
        byte_set_free(&((Touched *)*value)->set);
    FOR_EACH (value, pieces->acquired.values)
        LIST_FREE(((Acquired *)*value)->stamps);
    table_free(&pieces->touched);
    table_free(&pieces->acquired);
    LIST_FREE(pieces->stamps);
    LIST_FREE(pieces->found);
    free(pieces);
}
