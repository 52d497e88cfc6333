#include "sim/runtime/queue/callback.h"

#include "sim/runtime/queue/callback_data.h"
#include "sim/runtime/queue/job.h"
#include "sim/runtime/queue/kernel_output.h"
#include "sim/runtime/recording/live_clock.h"
#include "sim/runtime/recording/threads.h"

#include <pthread.h>
#include <time.h>

enum { MOST_SECONDS = 5 };

typedef struct {
    cudaHostFn_t function;
    void *data;
    ThreadPast start, end;
} Callback;

static void *run(void *argument) {
    Callback *callback = argument;
    this_thread.in_callback = true;
    thread_follow(callback->start);
    thread_begin(NO_TEAM, HOST_FUNCTION);
    thread_record_pending();
    callback->function(callback->data);
    callback->end = thread_past();
    return NULL;
}

// Returns when the function has.
static Moment run_after(Callback *callback, ThreadPast start) {
    callback->start = start;
    expect_several_threads();
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += MOST_SECONDS;
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, callback) != 0 ||
        pthread_timedjoin_np(thread, NULL, &deadline) != 0)
        stop_at_call(NULL,
                     "a host function that takes over %d seconds, or waits for something that the "
                     "program does after enqueueing it",
                     MOST_SECONDS);
    return callback->end.moment;
}

static bool run_in_turn(Job *job, void *callback) {
    kernel_output_flush(device_at(job->call.device));
    Operation piece = piece_begin(job);
    Stamp start = piece_record_whole(job, &piece);
    piece = piece_begin(job);
    operation_meet(&piece,
                   run_after(callback, (ThreadPast){HOST_FUNCTION, {start.operation, start.time}}));
    clock_note_seen(piece_record(job, &piece).time);
    free(callback);
    return true;
}

static void do_nothing(void *data) {
    (void)data;
}

void callback_run(Stream *stream, cudaHostFn_t function, void *data) {
    static const JobKind kind = {run_in_turn, NULL};
    Operation operation = stream_begin(stream, OPERATION_CALLBACK);
    Callback callback = {.function = function, .data = data};
    if (operation.in_graph && !callback_data_check(data))
        callback.function = do_nothing;
    if (follows_held(&operation)) {
        job_start(stream, &operation, &kind, memcpy(NEW(Callback), &callback, sizeof callback));
        return;
    }
    clock_run(&operation);
    kernel_output_flush(stream->device);
    Moment end =
        run_after(&callback, (ThreadPast){this_thread.id, stream_finish(stream, &operation)});
    // The stream's later work follows what the function did.
    operation = stream_begin(stream, OPERATION_ORDER);
    operation_meet(&operation, end);
    clock_note_seen(stream_finish(stream, &operation).time);
}
