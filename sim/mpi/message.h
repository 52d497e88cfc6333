// One send or receive. A message travels between private buffers, behind a header with the sender's
// Stamp. So a send never waits, and a receive changes the program's memory only when it is
// finished.
#ifndef HALOLAB_SIM_MPI_MESSAGE_H
#define HALOLAB_SIM_MPI_MESSAGE_H

#include "sim/runtime/host_calls.h"

#include <mpi.h>

typedef struct {
    bool receive;
    const void *buffer;
    int count;
    MPI_Datatype type;
    int peer, tag;
    MPI_Comm comm;

    // Once posted:
    OperationId post;
    struct Packet *packet; // of a receive
    MPI_Request transfer;  // of a receive
} Message;

int message_post(const char *call, Message *message);
bool message_is_ready(const Message *message);

// The message must be ready.
void message_finish(const char *call, Message *message, MPI_Status *status);

// Takes the header off the count in a status that a probe has filled in.
void status_without_header(MPI_Status *status);

void status_set_empty(MPI_Status *status, int source);

// For MPI_Finalize: gives up on the sends that nobody has received.
void messages_abandon(void);

#endif
