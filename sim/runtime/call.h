// What every CUDA call does on the way in and out. Calls run one at a time, under one lock, and
// work runs as soon as it is enqueued, which is one of the orders that CUDA allows.
#ifndef HALOLAB_SIM_RUNTIME_CALL_H
#define HALOLAB_SIM_RUNTIME_CALL_H

#include "sim/machine/machine.h"
#include "sim/trace/trace.h"

#include <cuda_runtime_api.h>

// A point in the run: the end of an operation, and its simulated time.
typedef struct {
    OperationId operation;
    double time;
} Moment;

typedef struct {
    int id; // from 1; 0 until the thread's first call
    int device;
    cudaError_t last_error;
    Moment now;                          // its latest wait, and its clock
    cudaStream_t own_streams[MOST_GPUS]; // cudaStreamPerThread, on each device
    OperationId latest;                  // of all that it has recorded
    long calls;                          // that became operations
    int team_thread, pthread;            // as in the trace, once `known`
    bool known;                          // the main thread, or one that the simulator saw start
    const char *blocked_in;              // the MPI call or barrier that it is waiting in, if any
    bool in_callback;
    int depth; // one call may be written in terms of another
    char call[64];
    Site site;     // captured on demand
    Site chevrons; // the <<<>>> that the next call carries out, if any
} HostThread;

extern _Thread_local HostThread this_thread;

typedef enum {
    NO_CONTEXT,  // only asks about the machine
    USES_CONTEXT // makes the current device's context, and repeats the error of a spoilt one
} Needs;

// The first line of every call. The lock is released however the function returns.
#define ENTER(needs)                                                                               \
    __attribute__((cleanup(call_leave))) cudaError_t entered = call_enter(__func__, needs);        \
    if (entered != cudaSuccess)                                                                    \
    return entered

// For a function that returns no CUDA error. It must heed `entered` itself.
#define ENTER_ANYWAY(name)                                                                         \
    __attribute__((cleanup(call_leave))) cudaError_t entered = call_enter(name, NO_CONTEXT)

// Passes on the error of a step, which has already been through `fail`.
#define TRY(step)                                                                                  \
    do {                                                                                           \
        cudaError_t step_error = (step);                                                           \
        if (step_error != cudaSuccess)                                                             \
            return step_error;                                                                     \
    } while (0)

#define REQUIRE(condition, error)                                                                  \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return fail(error);                                                                    \
    } while (0)

#define VALID(condition) REQUIRE(condition, cudaErrorInvalidValue)

// Gives the thread its id, if it has none.
void thread_identify(void);

cudaError_t call_enter(const char *name, Needs needs);
void call_leave(const cudaError_t *entered);

// Where the program made the call in progress.
Site call_site(void);

// The call is about to store a result there, which is a write by the program's thread.
void note_result(void *place, size_t size);

// Three ways for a call to fail. Each sets the thread's last error, and is sure to return `error`.
// Without a finding: correct programs provoke this failure, or it was reported when it arose.
static inline cudaError_t fail_quietly(cudaError_t error) {
    this_thread.last_error = error;
    return error;
}

void warn_of_failure(cudaError_t error);

// With a warning.
static inline cudaError_t fail(cudaError_t error) {
    warn_of_failure(error);
    return fail_quietly(error);
}

// With an error finding, whose message is the call's name followed by the formatted text.
#define refuse(error, ...) (report_refusal(__VA_ARGS__), fail_quietly(error))

PRINTF_LIKE(3)
void report_refusal(const char *kind, const char *advice, const char *format, ...);

// Ends the process: the call needs the thing named, which the simulator lacks.
PRINTF_LIKE(2) _Noreturn void stop_at_call(const char *advice, const char *format, ...);

#endif
