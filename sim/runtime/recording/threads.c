#include "sim/runtime/recording/threads.h"

#include "sim/runtime/base/call_stack.h"
#include "sim/runtime/base/own_lock.h"
#include "sim/runtime/memory/host_stack.h"
#include "sim/runtime/recording/host_accesses.h"
#include "sim/runtime/recording/live_clock.h"
#include "sim/runtime/recording/operation.h"
#include "support/table.h"

#include <math.h>
#include <pthread.h>

// A thread may release by this many relaxed updates, and a few more for each meeting or call.
enum { FIRST_UPDATES = 1024, UPDATES_PER_STEP = 4 };

typedef struct {
    ThreadPasts releases; // without those that a later one follows
    bool incomplete;      // some were left out
} Released;

static mtx_t lock; // for `addresses`, and for meetings
static Table addresses;
static bool several_threads;
static pthread_key_t exit_key;
static void (*carry_out_frees)(void), (*review_flag)(void);

static _Thread_local struct {
    ThreadPasts met; // since its last operation
    Table learnt;    // by thread: the latest of its operations that this one has met
    bool unsure;     // it has acquired an address whose releases are incomplete
    bool said_so;    // UNKNOWN_ORDER is in the trace
    long releases;   // by relaxed updates
    long meetings;
    struct {
        size_t met;
        double time;
        bool unsure, possible;
    } undo;
} own;

static OperationId *learnt_of(int thread) {
    return TABLE_AT(&own.learnt, thread, OperationId);
}

void thread_identify(void) {
    static int threads;
    if (this_thread.id != 0)
        return;
    this_thread.id = __atomic_add_fetch(&threads, 1, __ATOMIC_RELAXED);
    if (!this_thread.known)
        this_thread.now.time = clock_latest_call();
}

void thread_note(const char *name) {
    Operation note = operation_of_thread(OPERATION_NOTE, name);
    operation_record(&note);
}

void when_frees_are_recorded(void (*carry_out)(void)) {
    carry_out_frees = carry_out;
}

void before_accesses_are_recorded(void (*review)(void)) {
    review_flag = review;
}

static void note_frees_recorded(void) {
    if (carry_out_frees)
        carry_out_frees();
}

static void record_own_code(void) {
    Operation operation = operation_of_thread(OPERATION_HOST, "host code");
    FOR_EACH (past, own.met) {
        operation_meet(&operation, past->moment);
        if (*learnt_of(past->thread) < past->moment.operation)
            *learnt_of(past->thread) = past->moment.operation;
    }
    own.met.count = 0;
    own.undo.possible = false;
    host_accesses_drain(&operation);
    clock_run_host_code(&operation);
    this_thread.now.operation = operation_record(&operation).operation;
    note_frees_recorded();
}

void thread_record_pending(void) {
    if (review_flag)
        review_flag();
    if ((own.unsure || !this_thread.known) && !own.said_so) {
        own.said_so = true;
        thread_note(UNKNOWN_ORDER);
    }
    if (own.met.count > 0 || host_accesses_pending())
        record_own_code();
    else
        note_frees_recorded();
}

bool is_programs_call(const void *caller) {
    return this_thread.known && this_thread.depth == 0 && !in_system_code((uintptr_t)caller);
}

ThreadPast thread_past(void) {
    thread_record_pending();
    if (this_thread.latest != this_thread.now.operation)
        record_own_code();
    return (ThreadPast){this_thread.id, this_thread.now};
}

static bool is_news(ThreadPast past) {
    return past.thread != this_thread.id && past.moment.operation > *learnt_of(past.thread);
}

// The accesses made so far do not follow them, and so are recorded first.
static void follow_all(const ThreadPast *pasts, size_t count) {
    bool any = false;
    for (size_t i = 0; i < count; i++)
        any = any || is_news(pasts[i]);
    if (any && host_accesses_pending())
        thread_record_pending();
    own.undo.met = own.met.count;
    own.undo.time = this_thread.now.time;
    own.undo.unsure = own.unsure;
    own.undo.possible = true;
    for (size_t i = 0; i < count; i++) {
        this_thread.now.time = fmax(this_thread.now.time, pasts[i].moment.time);
        if (is_news(pasts[i]))
            PUSH(own.met, pasts[i]);
    }
}

void thread_follow(ThreadPast past) {
    follow_all(&past, 1);
    own.undo.possible = false;
}

void thread_change_id(int id, ThreadPast past) {
    thread_record_pending();
    table_free(&own.learnt);
    own.learnt = (Table){0};
    this_thread.id = id;
    thread_identify();
    thread_follow(past);
    record_own_code();
}

void thread_undo_acquire(void) {
    if (!own.undo.possible)
        return;
    own.met.count = own.undo.met;
    this_thread.now.time = own.undo.time;
    own.unsure = own.undo.unsure;
}

static bool is_ignored(void) {
    return !has_several_threads() || watch->paused;
}

void thread_acquire(const void *address) {
    own.undo.possible = false;
    if (is_ignored())
        return;
    HOLD(lock);
    const Released *released = TABLE_AT(&addresses, address, Released);
    follow_all(released->releases.items, released->releases.count);
    own.unsure |= released->incomplete;
}

void thread_release(const void *address) {
    if (is_ignored())
        return;
    ThreadPast past = thread_past();
    HOLD(lock);
    ThreadPasts *releases = &TABLE_AT(&addresses, address, Released)->releases;
    size_t kept = 0;
    FOR_EACH (earlier, *releases)
        if (is_news(*earlier))
            releases->items[kept++] = *earlier;
    releases->count = kept;
    PUSH(*releases, past);
}

void thread_release_if_rare(const void *address) {
    if (is_ignored())
        return;
    if (own.releases < FIRST_UPDATES + UPDATES_PER_STEP * (own.meetings + this_thread.calls)) {
        own.releases++;
        return thread_release(address);
    }
    HOLD(lock);
    TABLE_AT(&addresses, address, Released)->incomplete = true;
}

void meeting_arrive(ThreadMeeting *meeting, int expected) {
    own.meetings++;
    ThreadPast past = thread_past();
    HOLD(lock);
    PUSH(meeting->arrivals, past);
    if (meeting->arrivals.count < (size_t)expected)
        return;
    follow_all(meeting->arrivals.items, meeting->arrivals.count);
    meeting->outcome = thread_past();
    LIST_FREE(meeting->arrivals);
}

void meeting_leave(const ThreadMeeting *meeting) {
    thread_follow(meeting->outcome);
}

bool are_both_attended(const ThreadMeeting *a, const ThreadMeeting *b) {
    HOLD(lock);
    return a->arrivals.count > 0 && b->arrivals.count > 0;
}

bool has_several_threads(void) {
    return __atomic_load_n(&several_threads, __ATOMIC_RELAXED);
}

void expect_several_threads(void) {
    __atomic_store_n(&several_threads, true, __ATOMIC_RELAXED);
}

void thread_record_at_exit(void) {
    pthread_setspecific(exit_key, &own);
}

void thread_begin(int team_thread, int pthread) {
    this_thread.known = true;
    this_thread.team_thread = team_thread;
    this_thread.pthread = pthread;
    thread_identify();
    ByteRange stack = own_stack();
    if (stack.count > 0)
        host_gives_back(NULL, (void *)(uintptr_t)stack.offset, stack.length);
}

static void forget_releases(const void *address) {
    HOLD(lock);
    TABLE_AT(&addresses, address, Released)->releases.count = 0;
}

// pthread_join acquires the same address, which may have been an earlier thread's.
static void on_exit_of_thread(void *unused) {
    (void)unused;
    thread_record_pending();
    forget_releases((const void *)pthread_self());
    thread_release((const void *)pthread_self());
    watch_end();
    LIST_FREE(own.met);
    table_free(&own.learnt);
}

static void continue_as_child(void) {
    lock = (mtx_t){0};
    addresses = own.learnt = (Table){0};
    own.met.count = 0;
}

__attribute__((constructor)) static void on_load(void) {
    pthread_key_create(&exit_key, on_exit_of_thread);
    pthread_atfork(NULL, NULL, continue_as_child);
}
