// One send or receive. A message travels as a packet, between private buffers. So only a
// synchronous send waits, and a receive changes the program's memory only when it is finished.
#ifndef HALOLAB_SIM_MPI_MESSAGE_H
#define HALOLAB_SIM_MPI_MESSAGE_H

#include "sim/mpi/loan.h"
#include "sim/mpi/mailbox.h"

typedef struct {
    bool receive, synchronous;
    const void *buffer;
    int count;
    MPI_Datatype type;
    int peer, tag;
    MPI_Comm comm;
    bool buffered;
    bool blocking; // it is finished before its call returns
    Members members;

    // Once posted:
    Expected expected; // a receive's message, or a synchronous send's receipt
    bool listening;    // it is in the mailbox, or has been answered
    bool cancelled;
    uint64_t number; // of a send
    Loan loan;
} Message;

void message_post(const char *call, Message *message);

// What it must wait for before it is finished, or NULL if it is ready.
const Expected *message_lacks(const Message *message);

// Gives up on what it lacks.
void message_stop_listening(Message *message);

// A send has left already, and MPI allows cancelling to fail. But it no longer waits for a receive.
void message_cancel(Message *message);

// The message must be ready.
void message_finish(const char *call, Message *message, MPI_Status *status);

// Looks for what a receive would get, and leaves it there.
bool message_probe(const char *call, const Message *message, bool blocks, MPI_Status *status);

void status_set_empty(MPI_Status *status, int source);

#endif
