// MPI_Wait, MPI_Test and their forms for several requests.
#include "sim/mpi/host_objects.h"
#include "sim/mpi/request.h"
#include "sim/mpi/results.h"
#include "sim/mpi/waiting.h"

static MPI_Status *status_at(MPI_Status statuses[], int index) {
    return statuses == MPI_STATUSES_IGNORE ? MPI_STATUS_IGNORE : &statuses[index];
}

static void check_arrays(const char *call, int count, const MPI_Request handles[],
                         const MPI_Status statuses[]) {
    check_array(call, (const void *)handles, count, sizeof(MPI_Request));
    check_array(call, statuses, count, sizeof *statuses);
}

static bool try_all(const char *call, int count, MPI_Request handles[], MPI_Status statuses[]) {
    mailbox_collect();
    for (int i = 0; i < count; i++)
        if (request_lacks(call, handles[i]))
            return false;
    for (int i = 0; i < count; i++)
        request_complete(call, &handles[i], status_at(statuses, i));
    return true;
}

// Completes up to `most` requests. Returns how many, or MPI_UNDEFINED if none is active.
static int try_some(const char *call, int count, MPI_Request handles[], int most, int indices[],
                    MPI_Status statuses[]) {
    int active = 0, done = 0;
    mailbox_collect();
    for (int i = 0; i < count && done < most; i++) {
        if (!request_if_active(call, handles[i]))
            continue;
        active++;
        if (!request_lacks(call, handles[i])) {
            request_complete(call, &handles[i], status_at(statuses, done));
            store_result(&indices[done++], i);
        }
    }
    return active ? done : MPI_UNDEFINED;
}

static bool try_any(const char *call, int count, MPI_Request handles[], int *index,
                    MPI_Status *status) {
    store_result(index, MPI_UNDEFINED);
    int done = try_some(call, count, handles, 1, index, status);
    if (done == MPI_UNDEFINED && status != MPI_STATUS_IGNORE)
        status_set_empty(status, MPI_ANY_SOURCE);
    return done != 0;
}

// Returns when one of the active requests is ready, or at once if there is none.
static void wait_for_one(const char *call, int count, const MPI_Request handles[]) {
    LIST(const Expected *) lacking = {0};
    for (bool ready = false; !ready; lacking.count = 0) {
        for (int i = 0; i < count && !ready; i++) {
            const Expected *expected = request_lacks(call, handles[i]);
            ready = !expected && request_if_active(call, handles[i]);
            if (expected)
                PUSH(lacking, expected);
        }
        ready |= lacking.count == 0;
        if (!ready)
            wait_for_any(call, lacking.items, lacking.count);
    }
    LIST_FREE(lacking);
}

int MPI_Wait(MPI_Request *handle, MPI_Status *status) {
    request_wait(__func__, handle, status);
    return MPI_SUCCESS;
}

int MPI_Waitall(int count, MPI_Request handles[], MPI_Status *statuses) {
    check_arrays(__func__, count, handles, statuses);
    for (int i = 0; i < count; i++)
        request_wait(__func__, &handles[i], status_at(statuses, i));
    return MPI_SUCCESS;
}

int MPI_Waitany(int count, MPI_Request handles[], int *index, MPI_Status *status) {
    wait_for_one(__func__, count, handles);
    try_any(__func__, count, handles, index, status);
    return MPI_SUCCESS;
}

int MPI_Waitsome(int count, MPI_Request handles[], int *done, int indices[],
                 MPI_Status statuses[]) {
    wait_for_one(__func__, count, handles);
    store_result(done, try_some(__func__, count, handles, count, indices, statuses));
    return MPI_SUCCESS;
}

int MPI_Test(MPI_Request *handle, int *done, MPI_Status *status) {
    store_result(done, polled(__func__, try_all(__func__, 1, handle, status)));
    return MPI_SUCCESS;
}

int MPI_Testall(int count, MPI_Request handles[], int *done, MPI_Status statuses[]) {
    check_arrays(__func__, count, handles, statuses);
    store_result(done, polled(__func__, try_all(__func__, count, handles, statuses)));
    return MPI_SUCCESS;
}

int MPI_Testany(int count, MPI_Request handles[], int *index, int *done, MPI_Status *status) {
    store_result(done, polled(__func__, try_any(__func__, count, handles, index, status)));
    return MPI_SUCCESS;
}

int MPI_Testsome(int count, MPI_Request handles[], int *done, int indices[],
                 MPI_Status statuses[]) {
    store_result(done, try_some(__func__, count, handles, count, indices, statuses));
    polled(__func__, *done != 0);
    return MPI_SUCCESS;
}
