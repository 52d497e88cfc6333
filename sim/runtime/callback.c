#include "sim/runtime/callback.h"

#include "sim/runtime/clock.h"
#include "sim/runtime/kernel_output.h"

#include <pthread.h>
#include <time.h>

enum { MOST_SECONDS = 5 };

typedef struct {
    cudaHostFn_t function;
    void *data;
} Callback;

static void *run(void *argument) {
    const Callback *callback = argument;
    this_thread.in_callback = true;
    callback->function(callback->data);
    return NULL;
}

void callback_run(Stream *stream, cudaHostFn_t function, void *data) {
    Operation operation = stream_begin(stream, OPERATION_CALLBACK);
    kernel_output_flush(stream->device);
    Callback callback = {function, data};
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += MOST_SECONDS;
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, &callback) != 0 ||
        pthread_timedjoin_np(thread, NULL, &deadline) != 0)
        stop_at_call(NULL,
                     "a host function that takes over %d seconds, or waits for something that the "
                     "program does after enqueueing it",
                     MOST_SECONDS);
    clock_note_seen(stream_finish(stream, &operation).time);
}
