#include "sim/mpi/request.h"

#include "sim/mpi/lifetime.h"
#include "sim/mpi/waiting.h"

#include <pthread.h>
#include <search.h>

// The lock guards only the tree: MPI forbids two threads to use one request at once.
static void *requests;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static int by_handle(const void *a, const void *b) {
    uintptr_t left = (uintptr_t)((const Request *)a)->handle;
    uintptr_t right = (uintptr_t)((const Request *)b)->handle;
    return (left > right) - (left < right);
}

static Request *find(const char *call, MPI_Request handle) {
    pthread_mutex_lock(&lock);
    Request **node = tfind(&(Request){.handle = handle}, &requests, by_handle);
    Request *request = node ? *node : NULL;
    pthread_mutex_unlock(&lock);
    if (!request)
        stop_rank("invalid-request", "Set a request that may go unused to MPI_REQUEST_NULL.",
                  "%s is given a request that was never made, or is already complete", call);
    return request;
}

static void destroy(Request *request, MPI_Request *handle) {
    pthread_mutex_lock(&lock);
    tdelete(request, &requests, by_handle);
    pthread_mutex_unlock(&lock);
    PMPI_Request_free(handle);
    if (request->owns_type)
        PMPI_Type_free(&request->message.type);
    free(request);
}

static bool is_derived(MPI_Datatype type) {
    int integers, addresses, types, combiner;
    PMPI_Type_get_envelope(type, &integers, &addresses, &types, &combiner);
    return combiner != MPI_COMBINER_NAMED;
}

int request_create(Message message, const char *restarts_as, MPI_Request *handle) {
    if (message.receive)
        TRY(PMPI_Recv_init((void *)message.buffer, message.count, message.type, message.peer,
                           message.tag, message.comm, handle));
    else
        TRY(PMPI_Send_init(message.buffer, message.count, message.type, message.peer, message.tag,
                           message.comm, handle));
    Request *request = reallocate(NULL, sizeof *request);
    *request = (Request){*handle, message, .restarts_as = restarts_as,
                         .owns_type = is_derived(message.type)};
    if (request->owns_type) // the program may free its own before the request completes
        PMPI_Type_dup(message.type, &request->message.type);
    pthread_mutex_lock(&lock);
    tsearch(request, &requests, by_handle);
    pthread_mutex_unlock(&lock);
    return MPI_SUCCESS;
}

static int start(const char *call, Request *request) {
    TRY(message_post(call, &request->message));
    request->state = REQUEST_POSTED;
    request->cancelled = false;
    return MPI_SUCCESS;
}

int request_post(const char *call, Message message, MPI_Request *handle) {
    TRY(request_create(message, NULL, handle));
    return start(call, find(call, *handle));
}

Request *request_if_active(const char *call, MPI_Request handle) {
    Request *request = handle == MPI_REQUEST_NULL ? NULL : find(call, handle);
    return request && request->state != REQUEST_IDLE ? request : NULL;
}

bool request_is_ready(const char *call, MPI_Request handle) {
    const Request *request = request_if_active(call, handle);
    return !request || message_is_ready(&request->message);
}

static void finish(const char *call, Request *request, MPI_Status *status) {
    if (request && request->state == REQUEST_POSTED) {
        message_finish(call, &request->message, &request->status);
        request->state = REQUEST_FINISHED;
    }
    if (status != MPI_STATUS_IGNORE && request)
        *status = request->status;
    else if (status != MPI_STATUS_IGNORE)
        status_set_empty(status, MPI_ANY_SOURCE);
}

void request_complete(const char *call, MPI_Request *handle, MPI_Status *status) {
    Request *request = request_if_active(call, *handle);
    finish(call, request, status);
    if (request && request->restarts_as)
        request->state = REQUEST_IDLE;
    else if (request)
        destroy(request, handle);
}

void request_wait(const char *call, MPI_Request *handle, MPI_Status *status) {
    WAIT_UNTIL(call, request_is_ready(call, *handle));
    request_complete(call, handle, status);
}

static int restart(const char *call, MPI_Request handle) {
    Request *request = find(call, handle);
    if (request->state != REQUEST_IDLE)
        stop_rank("invalid-request", "Wait for a request before starting it again.",
                  "%s is given a request that is still active", call);
    return start(request->restarts_as, request);
}

int MPI_Start(MPI_Request *handle) {
    return restart(__func__, *handle);
}

int MPI_Startall(int count, MPI_Request handles[]) {
    for (int i = 0; i < count; i++)
        TRY(restart(__func__, handles[i]));
    return MPI_SUCCESS;
}

int MPI_Request_get_status(MPI_Request handle, int *done, MPI_Status *status) {
    if ((*done = polled(__func__, request_is_ready(__func__, handle))))
        finish(__func__, request_if_active(__func__, handle), status);
    return MPI_SUCCESS;
}

// A send has left already, and MPI allows cancelling to fail.
int MPI_Cancel(MPI_Request *handle) {
    Request *request = find(__func__, *handle);
    request->cancelled = true;
    return request->message.packet ? PMPI_Cancel(&request->message.transfer) : MPI_SUCCESS;
}

int MPI_Request_free(MPI_Request *handle) {
    Request *request = find(__func__, *handle);
    if (request->message.packet) {
        if (!request->cancelled)
            halolab_sim_unsupported("MPI_Request_free on a receive that is not complete");
        WAIT_UNTIL(__func__, message_is_ready(&request->message));
    }
    finish(__func__, request, MPI_STATUS_IGNORE);
    destroy(request, handle);
    return MPI_SUCCESS;
}
