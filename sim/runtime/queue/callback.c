#include "sim/runtime/queue/callback.h"

#include "sim/runtime/base/own_lock.h"
#include "sim/runtime/queue/call.h"
#include "sim/runtime/queue/callback_data.h"
#include "sim/runtime/queue/job.h"
#include "sim/runtime/queue/kernel_output.h"
#include "sim/runtime/recording/live_clock.h"
#include "sim/runtime/recording/threads.h"

#include <pthread.h>
#include <stdio.h>
#include <time.h>

enum { MOST_SECONDS = 5, MOST_DELAYS_IN_VAIN = 4 };

#define LONGEST_DELAY 0.1 // in seconds, for a program that waits in a way that is not seen

typedef enum { RUNNING, WAITS, RETURNED } Progress;

typedef struct {
    cudaHostFn_t function;
    void *data;
    ThreadPast start, end;
    pthread_t thread;
    Progress progress; // under the lock
    time_t deadline;   // 0 until it starts
    long calls;        // that the program had made when the deadline was set
    long waits;        // that it had begun when it enqueued the function
    double enqueued;
} Callback;

static mtx_t lock;
static cnd_t progressed;
static _Thread_local Callback *own;
static _Atomic long programs_waits;
static int delays_left;

void callbacks_start_late(void) {
    delays_left = MOST_DELAYS_IN_VAIN;
}

void callbacks_note_programs_wait(void) {
    programs_waits++;
}

static void announce(Progress progress) {
    HOLD(lock);
    own->progress = progress;
    cnd_broadcast(&progressed);
}

void callback_note_wait(void) {
    if (!this_thread.is_inside_a_call)
        return;
    this_thread.is_inside_a_call = false;
    announce(WAITS);
}

static void *run(void *argument) {
    own = argument;
    this_thread.in_callback = this_thread.is_inside_a_call = true;
    thread_follow(own->start);
    thread_begin(NO_TEAM, HOST_FUNCTION);
    thread_record_pending();
    own->function(own->data);
    own->end = thread_past();
    announce(RETURNED);
    return NULL;
}

static double real_time(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static time_t seconds_now(void) {
    return (time_t)real_time();
}

static bool is_delayed(const Callback *callback) {
    if (delays_left == 0 || callback->waits != programs_waits)
        return false;
    bool goes_on = real_time() - callback->enqueued < LONGEST_DELAY;
    delays_left -= !goes_on;
    return goes_on;
}

static void set_deadline(Callback *callback) {
    callback->deadline = seconds_now() + MOST_SECONDS + 1;
    callback->calls = calls_so_far();
}

static void start(Callback *callback, ThreadPast past) {
    callback->start = past;
    set_deadline(callback);
    if (pthread_create(&callback->thread, NULL, run, callback) != 0)
        stop_at_call(NULL, "a host function, since this computer refuses another thread");
}

// The program stands still while the function runs, so that a run repeats. It goes on once the
// function waits, since that may be for the program.
static bool has_returned(Callback *callback) {
    if (callback->calls != calls_so_far())
        set_deadline(callback);
    mtx_lock(&lock);
    while (callback->progress == RUNNING && seconds_now() < callback->deadline)
        cnd_timedwait(&progressed, &lock, &(struct timespec){.tv_sec = callback->deadline});
    bool returned = callback->progress == RETURNED;
    mtx_unlock(&lock);
    if (returned)
        pthread_join(callback->thread, NULL);
    else if (seconds_now() >= callback->deadline)
        stop_at_call(NULL, "a host function that takes over %d seconds, working or waiting",
                     MOST_SECONDS);
    return returned;
}

static bool run_in_turn(Job *job, void *state) {
    Callback *callback = state;
    job->is_hopeful = !callback->deadline && is_delayed(callback);
    if (job->is_hopeful)
        return false;
    if (!callback->deadline) {
        kernel_output_flush(device_at(job->call.device));
        Operation piece = piece_begin(job);
        Stamp stamp = piece_record_whole(job, &piece);
        start(callback, (ThreadPast){HOST_FUNCTION, {stamp.operation, stamp.time}});
    }
    if (!has_returned(callback)) {
        // After a second it is worth asking whether it sleeps for good.
        job->is_hopeful = seconds_now() <= callback->deadline - MOST_SECONDS;
        return false;
    }
    Operation piece = piece_begin(job);
    operation_meet(&piece, callback->end.moment);
    clock_note_seen(piece_record(job, &piece).time);
    free(callback);
    return true;
}

static void explain_wait(const void *state, Blockage *blockage) {
    (void)state;
    snprintf(blockage->what, sizeof blockage->what, "has a host function that waits for a thread");
    snprintf(blockage->advice, sizeof blockage->advice,
             "A host function holds up its stream. Do not wait for that stream while holding a "
             "lock that the function needs, or before giving it its signal.");
    blockage->is_root = true;
}

static void do_nothing(void *data) {
    (void)data;
}

void callback_run(Stream *stream, cudaHostFn_t function, void *data) {
    static const JobKind kind = {run_in_turn, explain_wait};
    expect_several_threads();
    Operation operation = stream_begin(stream, OPERATION_CALLBACK);
    Callback *callback = NEW(Callback);
    *callback = (Callback){.function = function,
                           .data = data,
                           .progress = RUNNING,
                           .waits = programs_waits,
                           .enqueued = real_time()};
    if (operation.in_graph && !callback_data_check(data))
        callback->function = do_nothing;
    if (follows_held(&operation) || is_delayed(callback))
        return (void)job_start(stream, &operation, &kind, callback);
    clock_run(&operation);
    kernel_output_flush(stream->device);
    start(callback, (ThreadPast){this_thread.id, stream_finish(stream, &operation)});
    bool returned = has_returned(callback);
    // The stream's later work follows what the function did.
    operation = stream_begin(stream, OPERATION_ORDER);
    if (!returned)
        return (void)job_start(stream, &operation, &kind, callback);
    operation_meet(&operation, callback->end.moment);
    clock_note_seen(stream_finish(stream, &operation).time);
    free(callback);
}
