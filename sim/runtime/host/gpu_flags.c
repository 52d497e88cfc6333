#include "sim/runtime/host/gpu_flags.h"

#include "sim/runtime/host/interpose.h"
#include "sim/runtime/memory/address_map.h"
#include "sim/runtime/queue/call.h"
#include "sim/runtime/queue/executor.h"
#include "sim/runtime/queue/polling.h"
#include "sim/runtime/ranks/commons.h"
#include "sim/runtime/recording/host_accesses.h"
#include "sim/runtime/recording/live_clock.h"
#include "sim/runtime/recording/threads.h"
#include "sim/runtime/work/flags.h"

static _Thread_local struct {
    Stamps followed; // from the flag that it read last
    // A volatile load's hook comes before the load, so the flag is looked at again afterwards.
    Flag to_review;
    long forgotten;
} own;

static bool is_shared_by_ranks(const void *address) {
    return (uintptr_t)address - SHARED_HOST_START < MOST_RANKS * SHARED_HOST_BYTES;
}

static bool may_be_flag(const void *address) {
    return (flags_are_in_use || is_shared_by_ranks(address)) && this_thread.depth == 0;
}

static void lock_calls(void) {
    if (!this_thread.is_inside_a_call)
        calls_lock();
    this_thread.depth++;
}

static void unlock_calls(void) {
    this_thread.depth--;
    if (!this_thread.is_inside_a_call)
        calls_unlock();
}

// Its table is NULL if no GPU or rank can see the address.
static Flag flag_at(const void *address, size_t size) {
    if (is_shared_by_ranks(address))
        return flag_in_shared_host_memory(address, (uint32_t)size);
    Allocation *allocation = allocation_at(address);
    if (!allocation || on_device(allocation->buffer.kind))
        return (Flag){0};
    flags_lock();
    Flag flag =
        flag_in(allocation, (uintptr_t)address - allocation->buffer.address, (uint32_t)size);
    flags_unlock();
    return flag;
}

static Party party(void) {
    thread_identify();
    return (Party){HOST, this_thread.id};
}

static bool has_news(const Stamps *stamps) {
    bool news = stamps->count != own.followed.count;
    for (size_t i = 0; i < stamps->count && !news; i++)
        news = stamps->items[i].rank != own.followed.items[i].rank ||
               stamps->items[i].operation != own.followed.items[i].operation;
    return news && stamps->count > 0;
}

// Takes the stamps. Accesses that are not recorded yet follow them.
static void follow(Stamps stamps) {
    Operation operation = operation_of_thread(OPERATION_HOST, "host code");
    FOR_EACH (stamp, stamps)
        operation_meet_stamp(&operation, *stamp);
    clock_reach(operation.end);
    this_thread.now.operation = operation_record(&operation).operation;
    LIST_FREE(own.followed);
    own.followed = stamps;
}

static void review(void) {
    if (!own.to_review.table)
        return;
    Stamps stamps = {0};
    flags_lock();
    if (own.forgotten == flags_forgotten)
        flag_acquire(own.to_review, party(), NULL, &stamps);
    flags_unlock();
    own.to_review.table = NULL;
    if (has_news(&stamps))
        follow(stamps);
    else
        LIST_FREE(stamps);
}

static bool acquire(const void *address, size_t size, bool load_is_to_come) {
    note_poll(POLL_BY_LOAD);
    if (!may_be_flag(address))
        return false;
    review();
    lock_calls();
    Flag flag = flag_at(address, size);
    Stamps stamps = {0};
    if (flag.table) {
        if (!this_thread.in_callback)
            executor_run();
        flag = flag_at(address, size);
    }
    if (flag.table) {
        HOLD_COMMONS();
        flags_lock();
        flag_acquire(flag, party(), NULL, &stamps);
        flags_unlock();
    }
    own.forgotten = flags_forgotten;
    unlock_calls();
    if (has_news(&stamps)) {
        thread_record_pending();
        follow(stamps);
    } else {
        LIST_FREE(stamps);
    }
    if (load_is_to_come)
        own.to_review = flag;
    return flag.table != NULL;
}

void host_acquires_flag(const void *address, size_t size) {
    acquire(address, size, false);
}

static bool is_flag(const void *address, size_t size) {
    if (!may_be_flag(address))
        return false;
    lock_calls();
    bool found = flag_at(address, size).table != NULL;
    unlock_calls();
    return found;
}

void host_releases_flag(const void *address, size_t size) {
    if (!is_flag(address, size))
        return;
    Stamp stamp = stamp_of(thread_past().moment);
    lock_calls();
    Flag flag = flag_at(address, size);
    if (flag.table) {
        HOLD_COMMONS();
        flags_lock();
        flag_release(flag, party(), stamp, stamp, false);
        flags_unlock();
    }
    unlock_calls();
}

// Between host threads, `volatile` orders nothing.
static bool may_be_volatile_flag(const void *address, size_t size) {
    return size <= sizeof(uint64_t) && !is_shared_by_ranks(address);
}

#define VOLATILE_ACCESSES(size)                                                                    \
    void __tsan_volatile_read##size(const void *address) {                                         \
        bool flag = may_be_volatile_flag(address, size) && acquire(address, size, true);           \
        host_access(CALLER, address, size, flag ? USE_ATOMIC_READ : USE_READ);                     \
    }                                                                                              \
    void __tsan_volatile_write##size(const void *address) {                                        \
        bool flag = may_be_volatile_flag(address, size) && is_flag(address, size);                 \
        host_access(CALLER, address, size, flag ? USE_ATOMIC_WRITE : USE_WRITE);                   \
        if (flag)                                                                                  \
            host_releases_flag(address, size);                                                     \
    }

VOLATILE_ACCESSES(1)
VOLATILE_ACCESSES(2)
VOLATILE_ACCESSES(4)
VOLATILE_ACCESSES(8)
VOLATILE_ACCESSES(16)

__attribute__((constructor)) static void on_load(void) {
    before_accesses_are_recorded(review);
}
