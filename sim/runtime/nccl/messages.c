// ncclSend and ncclRecv. A send ends when its receive has, though a real one may be buffered.
#include "sim/runtime/nccl/agreement.h"
#include "sim/runtime/nccl/buffers.h"
#include "sim/runtime/nccl/exchange.h"
#include "sim/runtime/nccl/parcel.h"
#include "sim/runtime/nccl/timing.h"

static void advance_send(Job *job, Exchange *exchange) {
    const Communicator *comm = exchange->comm;
    Post *post = message_post(comm, comm->rank, exchange->call->terms.root);
    if (exchange->stage == STAGE_NEW) {
        Operation piece = piece_begin(job);
        parcel_offer(comm, post, exchange->call, &piece);
        post->ready = piece_record(job, &piece);
        exchange->stage = STAGE_BEGUN;
    }
    if (post->taken == post->offered) {
        piece_wait_by_luck(job, &post->done, 1);
        exchange->stage = STAGE_DONE;
    }
}

static void advance_receive(Job *job, Exchange *exchange) {
    const Communicator *comm = exchange->comm;
    const Call *call = exchange->call;
    int from = call->terms.root;
    Post *post = message_post(comm, from, comm->rank);
    if (post->taken == post->offered)
        return;
    check_meeting(comm->rank, &call->terms, from, &post->terms);
    Operation piece = piece_begin(job);
    operation_meet_stamp(&piece, post->ready);
    charge_message(&piece, comm, from, call->target_bytes);
    Contents contents = parcel_open(comm, post, 0, call->target_bytes);
    contents_deliver(&contents,
                     use_in_piece(&piece, comm, call, call->target, call->target_bytes, true));
    parcel_close(&contents);
    post->done = piece_record(job, &piece);
    post->taken++;
    exchange->stage = STAGE_DONE;
}

void advance_message(Job *job, Exchange *exchange) {
    (exchange->call->terms.kind == CALL_SEND ? advance_send : advance_receive)(job, exchange);
}
