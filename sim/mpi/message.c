#include "sim/mpi/message.h"

#include "sim/mpi/attached_buffer.h"
#include "sim/mpi/data.h"
#include "sim/mpi/placement.h"
#include "sim/mpi/thread_level.h"
#include "sim/mpi/waiting.h"
#include "sim/trace/trace.h"

static Expected message_for(const Message *receive) {
    const Members *members = &receive->members;
    return (Expected){.envelope = {PACKET_MESSAGE, receive->tag, members->context},
                      .senders = receive->peer == MPI_ANY_SOURCE
                                     ? all_members(members)
                                     : only(members->ranks[receive->peer]),
                      .named_tag = receive->tag};
}

static void note_if_wildcard(const Message *receive) {
    if (receive->peer == MPI_ANY_SOURCE)
        halolab_sim_record(&(HostCall){OPERATION_NOTE, FROM_ANY_RANK, .aside = true});
}

static RankCall record_post(HostCall call, Data read, Data written) {
    RankCall origin = {.call = phrase("%s", call.name)};
    call.place = &origin.place;
    origin.stamp = record_touching(call, read, written);
    return origin;
}

static void post_receive(const char *call, Message *message, Data data) {
    note_if_wildcard(message);
    thread_level_note_receive(call, message->members.context, message->peer, message->tag);
    message->expected = message_for(message);
    message->expected.origin =
        record_post((HostCall){OPERATION_RECEIVE, .name = call}, (Data){0}, data);
}

static void post_send(const char *call, Message *message, Data data) {
    static uint64_t sends;
    int to = message->members.ranks[message->peer];
    Holes holes = {0};
    HostCall send = {OPERATION_SEND, call, .peer = to, .holes = &holes};
    if (message->buffered) {
        send.attached_bytes = (uint32_t)require_attached_buffer(call, data.bytes);
        send.buffered_bytes = (uint32_t)data.bytes + MPI_BSEND_OVERHEAD;
    }
    message->number = __atomic_add_fetch(&sends, 1, __ATOMIC_RELAXED);
    message->expected = (Expected){.envelope = {PACKET_RECEIPT, .context = message->number},
                                   .senders = only(to),
                                   .named_tag = message->tag,
                                   .origin = record_post(send, data, (Data){0})};
    Packet *packet = packet_with_holes(
        &(Packet){.envelope = {PACKET_MESSAGE, message->tag, message->members.context},
                  .origin = message->expected.origin,
                  .number = message->number,
                  .wants_receipt = message->synchronous,
                  .types = signature_of(message->type),
                  .bytes = data.bytes},
        &holes);
    LIST_FREE(holes.ranges);
    block_pack(&data, 0, packet->data);
    mailbox_send(packet, to);
}

void message_post(const char *call, Message *message) {
    message->listening = message->cancelled = false;
    if (message->peer == MPI_PROC_NULL)
        return;
    Data data = data_of(call, message->buffer, message->count, message->type);
    message->loan = message->blocking ? (Loan){0} : borrow(&data);
    (message->receive ? post_receive : post_send)(call, message, data);
    message->listening = message->receive || message->synchronous;
    if (message->listening)
        mailbox_expect(&message->expected);
}

const Expected *message_lacks(const Message *message) {
    return message->listening && !has_come(&message->expected) ? &message->expected : NULL;
}

void message_stop_listening(Message *message) {
    if (message->listening && mailbox_withdraw(&message->expected))
        message->listening = false;
}

void message_cancel(Message *message) {
    message_stop_listening(message);
    if (!message->receive && !message->cancelled && message->peer != MPI_PROC_NULL)
        mailbox_send(
            packet_like(&(Packet){.envelope = {PACKET_WITHDRAWAL, .context = message->number},
                                  .origin = message->expected.origin}),
            message->members.ranks[message->peer]);
    message->cancelled = true;
}

// Takes the message.
static void report_at_both_ends(const Message *receive, const Packet *packet, const char *kind,
                                char *message, const char *advice) {
    Phrase receives = phrase("rank %d receives it here", world_rank);
    Phrase sends =
        phrase("rank %d sends it here, with tag %d", sender_of(packet), packet->envelope.tag);
    Remark remarks[] = {{receive->expected.origin.place, receives.text},
                        {packet->origin.place, sends.text}};
    halolab_sim_report(kind, message, advice, remarks, COUNT_OF(remarks));
    free(message);
}

static void check_fit(const Message *receive, const Packet *packet, size_t room) {
    const char *call = receive->expected.origin.call.text;
    Signature types = signature_of(receive->type);
    TypeClash clash =
        signatures_clash(&packet->types, &types, packet->bytes < room ? packet->bytes : room);
    if (packet->bytes > room)
        report_at_both_ends(
            receive, packet, "truncated-message",
            format_string("%s gets a message of %zu bytes from rank %d, but has room for %zu", call,
                          packet->bytes, sender_of(packet), room),
            "Give the receive at least the count of its send, and the same datatype.");
    if (clash.given)
        report_at_both_ends(receive, packet, "mismatched-types",
                            format_string("%s takes %s from rank %d, which sends %s", call,
                                          clash.taken, sender_of(packet), clash.given),
                            TYPES_ADVICE);
}

// Returns the elements that it has written to. The rank goes on with as much as fits, so that one
// run shows every such mistake, whichever rank is the quickest.
static Data unpack(const char *call, const Message *message, Packet *packet) {
    Data room = data_of(call, message->buffer, message->count, message->type);
    check_fit(message, packet, room.bytes);
    if (packet->bytes > room.bytes)
        packet->bytes = room.bytes;
    size_t bytes = packet->bytes;
    if (bytes == 0)
        return (Data){0};
    size_t element = room.bytes / (size_t)message->count;
    int whole = (int)(bytes / element), position = 0;
    if (bytes % element == 0) {
        PMPI_Unpack(packet->data, (int)bytes, &position, room.host, whole, message->type,
                    MPI_COMM_SELF);
    } else {
        // MPI_Unpack takes whole elements, so the rest of the last one comes from the buffer.
        int size = (whole + 1) * (int)element;
        char *padded = reallocate(NULL, (size_t)size);
        PMPI_Pack(room.host, whole + 1, message->type, padded, size, &position, MPI_COMM_SELF);
        memcpy(padded, packet->data, bytes);
        position = 0;
        PMPI_Unpack(padded, size, &position, room.host, whole + 1, message->type, MPI_COMM_SELF);
        free(padded);
    }
    return data_of(call, message->buffer, whole + (bytes % element != 0), message->type);
}

static void status_set(MPI_Status *status, const Message *receive, const Packet *packet) {
    status_set_empty(status, position_of(&receive->members, sender_of(packet)));
    status->MPI_TAG = packet->envelope.tag;
    PMPI_Status_set_elements_x(status, MPI_BYTE, (MPI_Count)packet->bytes);
}

void message_finish(const char *call, Message *message, MPI_Status *status) {
    status_set_empty(status, message->peer == MPI_PROC_NULL ? MPI_PROC_NULL : MPI_ANY_SOURCE);
    if (message->peer == MPI_PROC_NULL)
        return;
    HostCall wait = {OPERATION_WAIT, message->cancelled ? "MPI_Cancel" : call,
                     .request = message->expected.origin.stamp.operation,
                     .until = message->expected.origin.stamp.time};
    Packet *packet = message->expected.packet;
    Holes holes = packet ? holes_of(packet) : (Holes){0};
    Data written = {0};
    Stamp arrival;
    bool is_there =
        (message->cancelled && !packet) || give_back(&message->loan, &message->expected.origin);
    if (packet && message->receive) {
        if (is_there)
            written = unpack(call, message, packet);
        status_set(status, message, packet);
        arrival = packet->origin.stamp;
        arrival.time =
            message_arrival(delivery_from(arrival.rank, packet->bytes), arrival.time, wait.until);
        wait.after = &arrival;
        wait.after_count = 1;
    } else if (message->receive) {
        PMPI_Status_set_cancelled(status, true);
    } else if (packet && !message->cancelled) {
        record_news(call, packet->origin.stamp);
    }
    record_touching(wait, (Data){0}, written);
    if (written.bytes > 0)
        leave_holes((Delivered){&holes, .size = written.bytes}, &packet->origin, &written);
    LIST_FREE(holes.ranges);
    free(packet);
    message->expected.packet = NULL;
    message->listening = false;
}

bool message_probe(const char *call, const Message *message, bool blocks, MPI_Status *status) {
    if (message->peer == MPI_PROC_NULL) {
        status_set_empty(status, MPI_PROC_NULL);
        return true;
    }
    Expected expected = message_for(message);
    expected.peeks = true;
    mailbox_collect();
    mailbox_expect(&expected);
    if (blocks)
        wait_for(call, &expected);
    else if (mailbox_withdraw(&expected))
        return false;
    note_if_wildcard(message);
    record_news(call, expected.packet->origin.stamp);
    status_set(status, message, expected.packet);
    thread_level_note_probed(message->members.context, status->MPI_SOURCE, status->MPI_TAG);
    free(expected.packet);
    return true;
}

void status_set_empty(MPI_Status *status, int source) {
    *status = (MPI_Status){.MPI_SOURCE = source, .MPI_TAG = MPI_ANY_TAG};
}
