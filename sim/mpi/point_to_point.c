// Sends, receives and probes. The blocking calls post a request and wait for it.
#include "sim/mpi/lifetime.h"
#include "sim/mpi/request.h"
#include "sim/mpi/results.h"
#include "sim/mpi/thread_level.h"

static Message outgoing(const void *buffer, int count, MPI_Datatype type, int to, int tag,
                        MPI_Comm comm) {
    return (Message){
        .buffer = buffer, .count = count, .type = type, .peer = to, .tag = tag, .comm = comm};
}

static Message incoming(void *buffer, int count, MPI_Datatype type, int from, int tag,
                        MPI_Comm comm) {
    Message message = outgoing(buffer, count, type, from, tag, comm);
    message.receive = true;
    return message;
}

static int transfer(const char *call, Message message, MPI_Status *status) {
    MPI_Request handle;
    message.blocking = true;
    TRY(request_post(call, message, &handle));
    request_wait(call, &handle, status);
    return MPI_SUCCESS;
}

typedef enum { MODE_STANDARD, MODE_BUFFERED, MODE_SYNCHRONOUS } SendMode;

static Message in_mode(SendMode mode, Message message) {
    message.buffered = mode == MODE_BUFFERED;
    message.synchronous = mode == MODE_SYNCHRONOUS;
    return message;
}

#define SEND_MODE(blocking, immediate, persistent, mode)                                           \
    int blocking(const void *buffer, int count, MPI_Datatype type, int to, int tag,                \
                 MPI_Comm comm) {                                                                  \
        Message message = in_mode(mode, outgoing(buffer, count, type, to, tag, comm));             \
        return transfer(#blocking, message, MPI_STATUS_IGNORE);                                    \
    }                                                                                              \
    int immediate(const void *buffer, int count, MPI_Datatype type, int to, int tag,               \
                  MPI_Comm comm, MPI_Request *handle) {                                            \
        Message message = in_mode(mode, outgoing(buffer, count, type, to, tag, comm));             \
        TRY(request_post(#immediate, message, handle));                                            \
        return request_hand_over(handle);                                                          \
    }                                                                                              \
    int persistent(const void *buffer, int count, MPI_Datatype type, int to, int tag,              \
                   MPI_Comm comm, MPI_Request *handle) {                                           \
        Message message = in_mode(mode, outgoing(buffer, count, type, to, tag, comm));             \
        TRY(request_create(message, #immediate, handle));                                          \
        return request_hand_over(handle);                                                          \
    }

SEND_MODE(MPI_Send, MPI_Isend, MPI_Send_init, MODE_STANDARD)
SEND_MODE(MPI_Bsend, MPI_Ibsend, MPI_Bsend_init, MODE_BUFFERED)
SEND_MODE(MPI_Rsend, MPI_Irsend, MPI_Rsend_init, MODE_STANDARD)
SEND_MODE(MPI_Ssend, MPI_Issend, MPI_Ssend_init, MODE_SYNCHRONOUS)

int MPI_Recv(void *buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
             MPI_Status *status) {
    return transfer(__func__, incoming(buffer, count, type, from, tag, comm), status);
}

int MPI_Irecv(void *buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
              MPI_Request *handle) {
    TRY(request_post(__func__, incoming(buffer, count, type, from, tag, comm), handle));
    return request_hand_over(handle);
}

int MPI_Recv_init(void *buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
                  MPI_Request *handle) {
    TRY(request_create(incoming(buffer, count, type, from, tag, comm), "MPI_Irecv", handle));
    return request_hand_over(handle);
}

static int exchange(const char *call, Message out, Message in, MPI_Status *status) {
    MPI_Request send, receive;
    out.blocking = in.blocking = true;
    TRY(request_post(call, out, &send));
    TRY(request_post(call, in, &receive));
    request_wait(call, &send, MPI_STATUS_IGNORE);
    request_wait(call, &receive, status);
    return MPI_SUCCESS;
}

int MPI_Sendrecv(const void *out, int out_count, MPI_Datatype out_type, int to, int out_tag,
                 void *in, int in_count, MPI_Datatype in_type, int from, int in_tag, MPI_Comm comm,
                 MPI_Status *status) {
    return exchange(__func__, outgoing(out, out_count, out_type, to, out_tag, comm),
                    incoming(in, in_count, in_type, from, in_tag, comm), status);
}

int MPI_Sendrecv_replace(void *buffer, int count, MPI_Datatype type, int to, int out_tag, int from,
                         int in_tag, MPI_Comm comm, MPI_Status *status) {
    return exchange(__func__, outgoing(buffer, count, type, to, out_tag, comm),
                    incoming(buffer, count, type, from, in_tag, comm), status);
}

static int probe(const char *call, Message message, bool blocks, int *found, MPI_Status *status) {
    thread_level_note(call);
    MPI_Request checked; // Open MPI judges the arguments
    TRY(PMPI_Recv_init(NULL, 0, MPI_BYTE, message.peer, message.tag, message.comm, &checked));
    TRY(PMPI_Request_free(&checked));
    TRY(members_of(message.comm, &message.members));
    MPI_Status unwanted;
    *found = polled(call, message_probe(call, &message, blocks,
                                        status == MPI_STATUS_IGNORE ? &unwanted : status));
    if (*found)
        note_stored_status(status);
    return MPI_SUCCESS;
}

int MPI_Probe(int from, int tag, MPI_Comm comm, MPI_Status *status) {
    int found;
    return probe(__func__, incoming(NULL, 0, MPI_BYTE, from, tag, comm), true, &found, status);
}

int MPI_Iprobe(int from, int tag, MPI_Comm comm, int *found, MPI_Status *status) {
    TRY(probe(__func__, incoming(NULL, 0, MPI_BYTE, from, tag, comm), false, found, status));
    note_stored(found, 1);
    return MPI_SUCCESS;
}
