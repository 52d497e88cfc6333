#include "sim/mpi/message.h"

#include "sim/mpi/data.h"
#include "sim/mpi/lifetime.h"
#include "sim/mpi/placement.h"

#include <limits.h>
#include <pthread.h>
#include <stddef.h>

typedef struct Packet {
    char spacer[8]; // only its first byte travels: see wire_type
    Stamp sent;
    size_t bytes; // says how long a message was even if only part of it fitted
    char data[];
} Packet;

enum { HEADER_BYTES = 1 + sizeof(Packet) - offsetof(Packet, sent) };

typedef struct {
    MPI_Request transfer;
    Packet *packet;
} Outgoing;

// Sends that Open MPI is still working on.
static LIST(Outgoing) outbox;
static pthread_mutex_t outbox_lock = PTHREAD_MUTEX_INITIALIZER;

static void outbox_add(Outgoing sent) {
    static size_t next_sweep;
    pthread_mutex_lock(&outbox_lock);
    PUSH(outbox, sent);
    // Sweeping only when the list has doubled keeps a burst of sends linear.
    if (outbox.count >= next_sweep) {
        size_t kept = 0;
        FOR_EACH (outgoing, outbox) {
            int done = false;
            PMPI_Test(&outgoing->transfer, &done, MPI_STATUS_IGNORE);
            if (done)
                free(outgoing->packet);
            else
                outbox.items[kept++] = *outgoing;
        }
        outbox.count = kept;
        next_sweep = 2 * kept;
    }
    pthread_mutex_unlock(&outbox_lock);
}

void messages_abandon(void) {
    // The packets stay, since Open MPI may yet read them.
    FOR_EACH (outgoing, outbox)
        PMPI_Request_free(&outgoing->transfer);
}

// Open MPI 5 writes all of an overlong message into a receive buffer, unless that has a gap.
static MPI_Datatype wire_type(size_t bytes) {
    const int lengths[] = {1, (int)bytes + HEADER_BYTES - 1},
              offsets[] = {0, offsetof(Packet, sent)};
    MPI_Datatype type;
    PMPI_Type_indexed(2, lengths, offsets, MPI_BYTE, &type);
    PMPI_Type_commit(&type);
    return type;
}

static int post_receive(const char *call, Message *message, Data data, Packet *packet,
                        MPI_Datatype wire) {
    HostCall post = {OPERATION_RECEIVE, call, .written = data.touched};
    message->post = halolab_sim_record(&post).operation;
    message->packet = packet;
    return PMPI_Irecv(packet, 1, wire, message->peer, message->tag, message->comm,
                      &message->transfer);
}

static int post_send(const char *call, Message *message, Data data, Packet *packet,
                     MPI_Datatype wire) {
    HostCall post = {OPERATION_SEND, call, .read = data.touched};
    *packet = (Packet){.sent = halolab_sim_record(&post), .bytes = data.bytes};
    message->post = packet->sent.operation;
    int position = 0;
    if (data.bytes > 0)
        PMPI_Pack(data.host, message->count, message->type, packet->data, (int)data.bytes,
                  &position, MPI_COMM_SELF);
    Outgoing outgoing = {MPI_REQUEST_NULL, packet};
    int error =
        PMPI_Isend(packet, 1, wire, message->peer, message->tag, message->comm, &outgoing.transfer);
    outbox_add(outgoing);
    return error;
}

int message_post(const char *call, Message *message) {
    if (message->peer == MPI_PROC_NULL)
        return MPI_SUCCESS;
    Data data = data_of(call, message->buffer, message->count, message->type);
    if (data.bytes > INT_MAX - sizeof(Packet))
        halolab_sim_unsupported("an MPI message of 2 GiB or more");
    Packet *packet = reallocate(NULL, sizeof(Packet) + data.bytes);
    MPI_Datatype wire = wire_type(data.bytes);
    int error = (message->receive ? post_receive : post_send)(call, message, data, packet, wire);
    PMPI_Type_free(&wire);
    return error;
}

bool message_is_ready(const Message *message) {
    int done = true;
    // Unlike PMPI_Test, this leaves a truncated message for message_finish to explain.
    if (message->packet)
        PMPI_Request_get_status(message->transfer, &done, MPI_STATUS_IGNORE);
    return done;
}

// Returns the bytes that it is sure to have written.
static HostBytes unpack(const char *call, const Message *message) {
    Packet *packet = message->packet;
    Data room = data_of(call, message->buffer, message->count, message->type);
    if (packet->bytes > room.bytes)
        stop_rank("truncated-message", "Give the receive at least the count of its send.",
                  "%s gets a message of %zu bytes from rank %d, but has room for %zu", call,
                  packet->bytes, packet->sent.rank, room.bytes);
    if (packet->bytes == 0)
        return (HostBytes){0};
    size_t element = room.bytes / (size_t)message->count;
    int whole = (int)(packet->bytes / element), position = 0;
    if (packet->bytes % element == 0) {
        PMPI_Unpack(packet->data, (int)packet->bytes, &position, room.host, whole, message->type,
                    MPI_COMM_SELF);
    } else {
        // MPI_Unpack takes whole elements, so the rest of the last one comes from the buffer.
        int size = (whole + 1) * (int)element;
        char *padded = reallocate(NULL, (size_t)size);
        PMPI_Pack(room.host, whole + 1, message->type, padded, size, &position, MPI_COMM_SELF);
        memcpy(padded, packet->data, packet->bytes);
        position = 0;
        PMPI_Unpack(padded, size, &position, room.host, whole + 1, message->type, MPI_COMM_SELF);
        free(padded);
    }
    return data_of(call, message->buffer, whole, message->type).touched;
}

void message_finish(const char *call, Message *message, MPI_Status *status) {
    status_set_empty(status, message->peer == MPI_PROC_NULL ? MPI_PROC_NULL : MPI_ANY_SOURCE);
    if (message->peer == MPI_PROC_NULL)
        return;
    HostCall wait = {OPERATION_WAIT, call, .request = message->post};
    Stamp arrival;
    if (message->packet) {
        int done, cancelled;
        PMPI_Request_get_status(message->transfer, &done, status);
        PMPI_Test_cancelled(status, &cancelled);
        if (!cancelled) {
            wait.written = unpack(call, message);
            status_without_header(status);
            arrival = message->packet->sent;
            arrival.time += travel_seconds(arrival.rank, message->packet->bytes);
            wait.after = &arrival;
            wait.after_count = 1;
        }
        PMPI_Wait(&message->transfer, MPI_STATUS_IGNORE);
        free(message->packet);
        message->packet = NULL;
    }
    halolab_sim_record(&wait);
}

void status_without_header(MPI_Status *status) {
    if (status == MPI_STATUS_IGNORE || status->MPI_SOURCE == MPI_PROC_NULL)
        return;
    MPI_Count bytes;
    PMPI_Get_elements_x(status, MPI_BYTE, &bytes);
    PMPI_Status_set_elements_x(status, MPI_BYTE, bytes - HEADER_BYTES);
}

void status_set_empty(MPI_Status *status, int source) {
    *status = (MPI_Status){.MPI_SOURCE = source, .MPI_TAG = MPI_ANY_TAG};
}
