// What stands behind the program's MPI_Request. The handle itself is a persistent request of Open
// MPI's that is never started: making it checks the arguments, and keeps the communicator alive.
#ifndef HALOLAB_SIM_MPI_REQUEST_H
#define HALOLAB_SIM_MPI_REQUEST_H

#include "sim/mpi/message.h"

typedef enum { REQUEST_IDLE, REQUEST_POSTED, REQUEST_FINISHED } RequestState;

// The work of a request that is not one message. It is the first member of its owner.
typedef struct Task {
    RankCall origin;
    const Expected *(*lacks)(const struct Task *);   // NULL once it is ready
    void (*finish)(const char *call, struct Task *); // and frees it
} Task;

typedef struct {
    MPI_Request handle;
    Task *task; // in place of the message, until it is finished
    Message message;
    RequestState state;
    MPI_Status status;       // once finished
    const char *restarts_as; // for a persistent request, the call that starting it amounts to
    bool owns_type;
    bool is_programs; // its handle lies in the program's memory
} Request;

int request_create(Message message, const char *restarts_as, MPI_Request *handle);
int request_post(const char *call, Message message, MPI_Request *handle);
int request_for_task(Task *task, MPI_Request *handle);

// These tell the race checker of what a call stores in the program's memory.
int request_hand_over(MPI_Request *handle);
void note_stored_status(MPI_Status *status);

// NULL for MPI_REQUEST_NULL and for an idle request. A bad handle ends the rank with a finding.
Request *request_if_active(const char *call, MPI_Request handle);

// NULL once request_complete can be called, as it can on a request that is not active.
const Expected *request_lacks(const char *call, MPI_Request handle);
void request_complete(const char *call, MPI_Request *handle, MPI_Status *status);
void request_wait(const char *call, MPI_Request *handle, MPI_Status *status);

typedef LIST(const Request *) Requests;

// Those that were posted and never waited for. For MPI_Finalize, when no other thread uses MPI.
Requests unfinished_requests(void);

#endif
