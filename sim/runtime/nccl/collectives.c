// Every rank offers its source. Once all have, each makes its own result from the parcels. Once all
// have done that, the posts are free again.
#include "sim/runtime/memory/stored_reals.h"
#include "sim/runtime/nccl/agreement.h"
#include "sim/runtime/nccl/buffers.h"
#include "sim/runtime/nccl/exchange.h"
#include "sim/runtime/nccl/parcel.h"
#include "sim/runtime/nccl/timing.h"

// Or the number of ranks, if none is.
static int first_behind(const Communicator *comm, bool in_taking) {
    uint64_t number = collective_post(comm, comm->rank)->offered;
    int rank = 0;
    while (rank < comm->ranks && (in_taking ? collective_post(comm, rank)->taken
                                            : collective_post(comm, rank)->offered) >= number)
        rank++;
    return rank;
}

int rank_awaited(const Exchange *exchange) {
    return first_behind(exchange->comm, exchange->stage == STAGE_TAKEN);
}

// Only the first rank that differs from rank 0 says so.
static bool all_agree(const Communicator *comm) {
    const Terms *first = &collective_post(comm, 0)->terms;
    for (int rank = 1; rank < comm->ranks; rank++) {
        const Terms *terms = &collective_post(comm, rank)->terms;
        for (int earlier = 0; rank == comm->rank && earlier < rank; earlier++)
            check_meeting(rank, terms, earlier, &collective_post(comm, earlier)->terms);
        if (!terms_agree(first, terms))
            return false;
    }
    return true;
}

static Contents own_part_of(const Communicator *comm, const Terms *terms, int from) {
    size_t bytes = part_bytes(terms);
    size_t offset = call_shapes[terms->kind].wide_source ? (size_t)comm->rank * bytes : 0;
    return parcel_open(comm, collective_post(comm, from), offset, bytes);
}

// In the order of the ranks, so that every rank gets the same bits.
static void reduce_into(const Communicator *comm, const Terms *terms, LocatedBytes to) {
    size_t bytes = part_bytes(terms), size = element_size(terms->type);
    Contents result = {allocate(bytes, 1), .size = bytes};
    Mark computed = comm->ranks > 1 ? MARK_COMPUTED : 0;
    for (int from = 0; from < comm->ranks; from++) {
        Contents part = own_part_of(comm, terms, from);
        if (part.bytes && from == 0)
            memcpy(result.bytes, part.bytes, bytes);
        else if (part.bytes)
            elements_combine(result.bytes, part.bytes, terms->count, terms->type,
                             terms->op < ncclAvg ? terms->op : ncclSum);
        FOR_EACH (stretch, part.unwritten) {
            uint64_t start = stretch->offset / size * size;
            PUSH(result.unwritten,
                 {start, round_up(stretch->offset + stretch->length, size) - start,
                  stretch->mark | computed});
        }
        parcel_close(&part);
    }
    if (terms->op == ncclAvg && is_integer_element(terms->type))
        elements_divide(result.bytes, terms->count, terms->type, comm->ranks);
    contents_deliver(&result, to);
    free(result.bytes);
    LIST_FREE(result.unwritten);
}

static void collect_into(const Communicator *comm, const Terms *terms, LocatedBytes to) {
    const CallShape *shape = &call_shapes[terms->kind];
    for (int from = 0; from < comm->ranks; from++) {
        if (shape->from_root && from != terms->root)
            continue;
        Contents part = own_part_of(comm, terms, from);
        size_t offset = shape->wide_target ? (size_t)from * part.size : 0;
        contents_deliver(&part, (LocatedBytes){to.allocation, to.bytes + offset});
        parcel_close(&part);
    }
}

// In place, a rank may have its own part where it belongs already, and then does not write it.
static LocatedBytes use_target(Operation *piece, const Communicator *comm, const Call *call) {
    const CallShape *shape = &call_shapes[call->terms.kind];
    size_t before = piece->footprints.count;
    LocatedBytes to = use_in_piece(piece, comm, call, call->target, call->target_bytes, true);
    uint64_t part = part_bytes(&call->terms),
             start = (uintptr_t)call->source - (uintptr_t)call->target;
    if (shape->wide_source)
        start += (uint64_t)comm->rank * part;
    if (shape->reduces || call->source_bytes == 0 || piece->footprints.count == before ||
        start != (shape->wide_target ? (uint64_t)comm->rank * part : 0))
        return to;
    Footprint *footprint = &LAST(piece->footprints);
    ByteRange whole = footprint->ranges.items[0];
    footprint->write = whole.length > part;
    if (!footprint->write)
        return to;
    footprint->bytes -= part;
    footprint->ranges.count = 0;
    if (start > 0)
        PUSH(footprint->ranges, {whole.offset, start, 0, 1});
    if (start + part < whole.length)
        PUSH(footprint->ranges, {whole.offset + start + part, whole.length - start - part, 0, 1});
    return to;
}

static Moment wait_for_all_by_luck(Job *job, const Communicator *comm, bool until_done) {
    Stamp stamps[MOST_NCCL_RANKS];
    for (int rank = 0; rank < comm->ranks; rank++)
        stamps[rank] =
            until_done ? collective_post(comm, rank)->done : collective_post(comm, rank)->ready;
    return piece_wait_by_luck(job, stamps, (size_t)comm->ranks);
}

// A rank is sure to follow only those whose data it gets.
static Stamp take_parcels(Job *job, const Communicator *comm, const Call *call) {
    const CallShape *shape = &call_shapes[call->terms.kind];
    int root = call->terms.root;
    Operation piece = piece_begin(job);
    if (shape->from_root || shape->to_root)
        operation_follow(&piece, wait_for_all_by_luck(job, comm, false));
    for (int rank = 0; rank < comm->ranks; rank++)
        if (rank == comm->rank ||
            (shape->from_root ? rank == root : !shape->to_root || comm->rank == root))
            operation_meet_stamp(&piece, collective_post(comm, rank)->ready);
    charge_collective(&piece, comm, &call->terms);
    bool agreed = all_agree(comm);
    LocatedBytes to = use_target(&piece, comm, call);
    if (!agreed)
        contents_deliver(&(Contents){.size = call->target_bytes}, to);
    else if (to.bytes)
        (call_shapes[call->terms.kind].reduces ? reduce_into : collect_into)(comm, &call->terms,
                                                                             to);
    return piece_record(job, &piece);
}

// A rank that only gives is busy until the others have taken.
static void wait_for_takers(Job *job, const Communicator *comm, const Terms *terms) {
    if (call_shapes[terms->kind].from_root || call_shapes[terms->kind].to_root)
        wait_for_all_by_luck(job, comm, true);
}

void advance_collective(Job *job, Exchange *exchange) {
    const Communicator *comm = exchange->comm;
    Post *post = collective_post(comm, comm->rank);
    if (exchange->stage == STAGE_NEW) {
        Operation piece = piece_begin(job);
        const Terms *terms = &exchange->call->terms;
        if (call_shapes[terms->kind].reduces && terms->count > 0 &&
            !is_integer_element(terms->type))
            stored_reals_check(exchange->call->source, element_size(terms->type),
                               element_name(terms->type), true);
        parcel_offer(comm, post, exchange->call, &piece);
        post->ready = piece_record(job, &piece);
        exchange->stage = STAGE_BEGUN;
    }
    if (exchange->stage == STAGE_BEGUN && rank_awaited(exchange) == comm->ranks) {
        post->done = take_parcels(job, comm, exchange->call);
        post->taken++;
        exchange->stage = STAGE_TAKEN;
    }
    if (exchange->stage == STAGE_TAKEN && rank_awaited(exchange) == comm->ranks) {
        wait_for_takers(job, comm, &exchange->call->terms);
        exchange->stage = STAGE_DONE;
    }
}
