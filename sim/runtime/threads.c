#include "sim/runtime/threads.h"

#include "sim/runtime/clock.h"
#include "sim/runtime/finding.h"
#include "sim/runtime/operation.h"

#include <math.h>
#include <search.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MOST_NOTES = 256 };

// A moment after all of these. Threads that did nothing in between need no new operation.
static Moment after_all(const Moment *moments, size_t count) {
    Moment latest = moments[0];
    bool same = true;
    for (size_t i = 1; i < count; i++) {
        same = same && moments[i].operation == latest.operation;
        latest.time = fmax(latest.time, moments[i].time);
    }
    if (same)
        return latest;
    Operation operation = operation_begin(OPERATION_SYNC, this_thread.device, HOST);
    for (size_t i = 0; i < count; i++)
        operation_follow(&operation, moments[i]);
    return operation_record(&operation);
}

static void adopt(Moment moment) {
    this_thread.now.operation = moment.operation;
    clock_reach(moment.time);
}

void meeting_arrive(Meeting *meeting, int expected, const char *name) {
    ENTER_ANYWAY(name);
    if (entered != cudaSuccess)
        return;
    PUSH(meeting->arrivals, this_thread.now);
    if (meeting->arrivals.count < (size_t)expected)
        return;
    meeting->outcome = after_all(meeting->arrivals.items, meeting->arrivals.count);
    LIST_FREE(meeting->arrivals);
}

void meeting_leave(const Meeting *meeting) {
    bool new_thread = this_thread.id == 0;
    ENTER_ANYWAY(__func__);
    if (entered != cudaSuccess)
        return;
    if (new_thread)
        this_thread.now.time = 0;
    adopt(meeting->outcome);
}

void refuse_split_team(const Meeting *barrier, const Meeting *join, const void *const *code) {
    ENTER_ANYWAY(__func__);
    if (entered != cudaSuccess || barrier->arrivals.count == 0 || join->arrivals.count == 0)
        return;
    Finding finding = {
        .kind = "barrier-not-reached",
        .severity = SEVERITY_ERROR,
        .advice = "Every thread of a team must reach every barrier, the same number of times."};
    uintptr_t address = (uintptr_t)__atomic_load_n(code, __ATOMIC_RELAXED) - 1;
    locate(&finding, (Site){.frame_count = 1, .frames = {address}}, "a thread waits here");
    report(&finding,
           "an OpenMP thread has left the parallel region while another waits at a barrier");
    fflush(stdout);
    _exit(1);
}

typedef struct {
    const void *address;
    Moment released;
} Lock;

// The lock that this thread released last, and when. While it has done nothing since, that lock's
// moment follows its own.
static _Thread_local Lock last_released;

static int compare_locks(const void *a, const void *b) {
    uintptr_t first = (uintptr_t)((const Lock *)a)->address,
              second = (uintptr_t)((const Lock *)b)->address;
    return (first > second) - (first < second);
}

static Lock *lock_at(const void *address) {
    static void *locks;
    Lock key = {.address = address}, **found = tfind(&key, &locks, compare_locks);
    if (found)
        return *found;
    Lock *lock = memcpy(NEW(Lock), &key, sizeof key);
    tsearch(lock, &locks, compare_locks);
    return lock;
}

void lock_taken(const void *address) {
    ENTER_ANYWAY("lock");
    if (entered != cudaSuccess)
        return;
    Moment both[] = {lock_at(address)->released, this_thread.now};
    bool unchanged =
        last_released.address == address && last_released.released.operation == both[1].operation;
    if (both[0].operation)
        adopt(after_all(both, unchanged ? 1 : 2));
}

void lock_released(const void *address) {
    ENTER_ANYWAY("lock");
    if (entered != cudaSuccess)
        return;
    last_released = (Lock){address, this_thread.now};
    *lock_at(address) = last_released;
}

void note_shared_work(void) {
    static _Thread_local int
        noted; // a few for each phase would do, and a program may have millions
    if (noted++ > MOST_NOTES)
        return;
    ENTER_ANYWAY(SHARED_WORK);
    if (entered != cudaSuccess)
        return;
    Operation operation = operation_begin(OPERATION_SYNC, this_thread.device, HOST);
    operation_record(&operation);
}

void order_is_unknown(const char *name) {
    static bool said;
    if (__atomic_exchange_n(&said, true, __ATOMIC_RELAXED))
        return;
    ENTER_ANYWAY(name);
    if (entered != cudaSuccess)
        return;
    Operation operation = operation_begin(OPERATION_SYNC, this_thread.device, HOST);
    operation.team_thread = UNKNOWN_THREAD;
    operation_record(&operation);
}
