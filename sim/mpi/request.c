#include "sim/mpi/request.h"

#include "sim/mpi/layout.h"
#include "sim/mpi/lifetime.h"
#include "sim/mpi/results.h"
#include "sim/mpi/thread_level.h"
#include "sim/mpi/waiting.h"

#include <search.h>

// The lock guards only the tree: MPI forbids two threads to use one request at once.
static void *requests;
static PollingLock lock;

static int by_handle(const void *a, const void *b) {
    uintptr_t left = (uintptr_t)((const Request *)a)->handle;
    uintptr_t right = (uintptr_t)((const Request *)b)->handle;
    return (left > right) - (left < right);
}

static Request *look_up(MPI_Request handle) {
    polling_lock_take(&lock);
    Request **node = tfind(&(Request){.handle = handle}, &requests, by_handle);
    Request *request = node ? *node : NULL;
    polling_lock_release(&lock);
    return request;
}

// Every call on a request comes through here.
static Request *find(const char *call, MPI_Request handle) {
    thread_level_note(call);
    Request *request = look_up(handle);
    if (!request)
        stop_rank("invalid-request", "Set a request that may go unused to MPI_REQUEST_NULL.",
                  "%s is given a request that was never made, or is already complete", call);
    return request;
}

static void destroy(Request *request, MPI_Request *handle) {
    polling_lock_take(&lock);
    tdelete(request, &requests, by_handle);
    polling_lock_release(&lock);
    PMPI_Request_free(handle);
    if (request->owns_type)
        PMPI_Type_free(&request->message.type);
    free(request);
}

void note_stored_status(MPI_Status *status) {
    if (status != MPI_STATUS_IGNORE)
        halolab_sim_stores(status, sizeof *status);
}

static void note_stored_handle(MPI_Request *handle) {
    halolab_sim_stores((void *)handle, sizeof(MPI_Request));
}

int request_hand_over(MPI_Request *handle) {
    look_up(*handle)->is_programs = true;
    note_stored_handle(handle);
    return MPI_SUCCESS;
}

int request_create(Message message, const char *restarts_as, MPI_Request *handle) {
    if (message.receive)
        TRY(PMPI_Recv_init((void *)message.buffer, message.count, message.type, message.peer,
                           message.tag, message.comm, handle));
    else
        TRY(PMPI_Send_init(message.buffer, message.count, message.type, message.peer, message.tag,
                           message.comm, handle));
    TRY(members_of(message.comm, &message.members));
    Request *request = reallocate(NULL, sizeof *request);
    *request = (Request){*handle, .message = message, .restarts_as = restarts_as,
                         .owns_type = is_derived(message.type)};
    if (request->owns_type) // the program may free its own before the request completes
        request->message.type = layout_copy(message.type);
    polling_lock_take(&lock);
    tsearch(request, &requests, by_handle);
    polling_lock_release(&lock);
    return MPI_SUCCESS;
}

static int start(const char *call, Request *request) {
    message_post(call, &request->message);
    request->state = REQUEST_POSTED;
    return MPI_SUCCESS;
}

int request_post(const char *call, Message message, MPI_Request *handle) {
    TRY(request_create(message, NULL, handle));
    return start(call, find(call, *handle));
}

int request_for_task(Task *task, MPI_Request *handle) {
    Message nothing = {
        .type = MPI_BYTE, .peer = MPI_ANY_SOURCE, .receive = true, .comm = MPI_COMM_SELF};
    TRY(request_create(nothing, NULL, handle));
    request_hand_over(handle);
    Request *request = look_up(*handle);
    request->task = task;
    request->state = REQUEST_POSTED;
    status_set_empty(&request->status, MPI_ANY_SOURCE);
    return MPI_SUCCESS;
}

Request *request_if_active(const char *call, MPI_Request handle) {
    Request *request = handle == MPI_REQUEST_NULL ? NULL : find(call, handle);
    return request && request->state != REQUEST_IDLE ? request : NULL;
}

const Expected *request_lacks(const char *call, MPI_Request handle) {
    const Request *request = request_if_active(call, handle);
    if (request && request->task)
        return request->task->lacks(request->task);
    return request ? message_lacks(&request->message) : NULL;
}

static _Thread_local Requests posted; // twalk takes no argument, and glibc 2.28 lacks twalk_r

static void add_if_posted(const void *node, VISIT visit, int depth) {
    (void)depth;
    const Request *request = *(const Request *const *)node;
    if ((visit == postorder || visit == leaf) && request->state == REQUEST_POSTED)
        PUSH(posted, request);
}

Requests unfinished_requests(void) {
    posted = (Requests){0};
    twalk(requests, add_if_posted);
    return posted;
}

static void finish(const char *call, Request *request, MPI_Status *status) {
    if (request && request->state == REQUEST_POSTED) {
        if (request->task)
            request->task->finish(call, request->task);
        else
            message_finish(call, &request->message, &request->status);
        request->task = NULL;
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
    note_stored_status(status);
    if (request && request->restarts_as) {
        request->state = REQUEST_IDLE;
    } else if (request) {
        if (request->is_programs)
            note_stored_handle(handle);
        destroy(request, handle);
    }
}

void request_wait(const char *call, MPI_Request *handle, MPI_Status *status) {
    for (const Expected *lacking; (lacking = request_lacks(call, *handle));)
        wait_for(call, lacking);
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
    mailbox_collect();
    bool is_done = polled(__func__, !request_lacks(__func__, handle));
    if (is_done) {
        finish(__func__, request_if_active(__func__, handle), status);
        note_stored_status(status);
    }
    store_result(done, is_done);
    return MPI_SUCCESS;
}

static Request *find_message(const char *call, MPI_Request handle) {
    Request *request = find(call, handle);
    if (request->task)
        stop_rank("invalid-request", "Only a wait or a test can end such a request.",
                  "%s is given the request of %s", call, request->task->origin.call.text);
    return request;
}

int MPI_Cancel(MPI_Request *handle) {
    Request *request = find_message(__func__, *handle);
    if (request->state == REQUEST_POSTED)
        message_cancel(&request->message);
    return MPI_SUCCESS;
}

int MPI_Request_free(MPI_Request *handle) {
    Request *request = find_message(__func__, *handle);
    Message *message = &request->message;
    if (message->receive && message->listening && !message->cancelled)
        halolab_sim_unsupported("MPI_Request_free on a receive that is not complete");
    message_stop_listening(message);
    if (!message->receive) { // the program never learns that a receipt had come
        free(message->expected.packet);
        message->expected.packet = NULL;
    }
    finish(REQUEST_FREED, request, MPI_STATUS_IGNORE);
    destroy(request, handle);
    note_stored_handle(handle);
    return MPI_SUCCESS;
}
