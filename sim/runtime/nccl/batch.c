#include "sim/runtime/nccl/batch.h"

#include "sim/runtime/nccl/exchange.h"
#include "sim/runtime/ranks/commons.h"

#include <stdio.h>

typedef struct {
    LibraryWork work;
    Communicator *comm;
    Calls calls;
} Batch;

// One run of it.
typedef struct {
    Batch *batch;
    LIST(Exchange) exchanges;
} Running;

// Calls that use the same post take it in turn: the collectives, the sends to one rank, and the
// receives from one rank. All else goes on at once.
enum { LINES = 2 * MOST_NCCL_RANKS + 1 };

static int line_of(const Terms *terms) {
    return is_message(terms) ? 2 * terms->root + (terms->kind == CALL_SEND) : LINES - 1;
}

static bool advance_exchanges(Job *job, const Running *running) {
    HOLD_COMMONS();
    bool is_busy[LINES] = {0}, done = true;
    FOR_EACH (exchange, running->exchanges) {
        const Terms *terms = &exchange->call->terms;
        if (exchange->stage == STAGE_DONE || is_busy[line_of(terms)])
            continue;
        call_speak_for(exchange->call);
        (is_message(terms) ? advance_message : advance_collective)(job, exchange);
        is_busy[line_of(terms)] = exchange->stage != STAGE_DONE;
        done &= exchange->stage == STAGE_DONE;
    }
    return done;
}

static bool advance(Job *job, void *state) {
    Running *running = state;
    const Communicator *comm = running->batch->comm;
    if (job->call.id <= comm->aborted_up_to || !comm->posts) {
        Operation piece = piece_begin(job);
        piece_record(job, &piece);
    } else if (!advance_exchanges(job, running)) {
        return false;
    }
    library_work_release(&running->batch->work);
    LIST_FREE(running->exchanges);
    free(running);
    return true;
}

static const char *advice_for(const Running *running, const Terms *terms) {
    if (!is_message(terms))
        return "Every rank of a communicator must call each collective, and in the same order as "
               "the others, across communicators too. A collective holds up its stream until all "
               "have reached it.";
    if (running->exchanges.count > 1)
        return "Each ncclSend needs an ncclRecv on its peer that names the sender, and the other "
               "way round. A group holds up its stream until all of its calls have been met.";
    return "A send or a receive holds up its stream until its peer has reached the other. Put "
           "those that must go on together between ncclGroupStart and ncclGroupEnd.";
}

static void explain(const void *state, Blockage *blockage) {
    const Running *running = state;
    const Exchange *exchange = running->exchanges.items;
    while (exchange->stage == STAGE_DONE)
        exchange++;
    const Communicator *comm = exchange->comm;
    const Terms *terms = &exchange->call->terms;
    HOLD_COMMONS();
    int rank = is_message(terms) ? terms->root : rank_awaited(exchange);
    Peer peer = comm->peers[rank % comm->ranks];
    Phrase whom = peer.process == this_rank() ? phrase("GPU %d", own_number_of_gpu(peer.device))
                                              : phrase("rank %d", peer.process);
    blockage->place = terms->place;
    snprintf(blockage->who, sizeof blockage->who, "%s on GPU %d", exchange->call->name,
             comm->device->index);
    snprintf(blockage->what, sizeof blockage->what, "waits for %s to reach %s", whom.text,
             !is_message(terms)         ? "the same collective"
             : terms->kind == CALL_SEND ? "its ncclRecv"
                                        : "its ncclSend");
    snprintf(blockage->advice, sizeof blockage->advice, "%s", advice_for(running, terms));
}

static const char *name_of(const Batch *batch) {
    const char *name = batch->calls.items[0].name;
    bool messages_only = true, alike = true;
    FOR_EACH (call, batch->calls) {
        messages_only &= is_message(&call->terms);
        alike &= call->name == name;
    }
    return alike ? name : messages_only ? "ncclSendRecv" : "ncclGroup";
}

// As in NCCL, a communicator's kernels run in the order of their calls, whatever their streams.
static cudaError_t run(LibraryWork *work, Stream *stream) {
    static const JobKind kind = {advance, explain};
    Running *running = NEW(Running);
    Batch *batch = running->batch = (Batch *)work;
    work->users++;
    FOR_EACH (call, batch->calls)
        PUSH(running->exchanges, {batch->comm, call, STAGE_NEW});
    Communicator *comm = batch->comm;
    Operation operation = stream_begin(stream, OPERATION_KERNEL);
    operation.name = name_of(batch);
    operation.library = LIBRARY_NCCL;
    operation_meet(&operation, comm->last);
    comm->last = job_start(stream, &operation, &kind, running);
    return cudaSuccess;
}

static void destroy(LibraryWork *work) {
    Batch *batch = (Batch *)work;
    batch->comm->batches--;
    LIST_FREE(batch->calls);
    free(batch);
}

LibraryWork *batch_create(Communicator *comm, const Calls *calls) {
    Batch *batch = NEW(Batch);
    *batch = (Batch){{run, destroy, 1}, .comm = comm};
    FOR_EACH (call, *calls)
        PUSH(batch->calls, *call);
    comm->batches++;
    return &batch->work;
}
