// This folder is what all of the runtime needs: the calling thread, the process and its machine,
// and how findings and failed calls are reported.
//
// What the runtime knows of the calling thread, and of the call that it is in.
#ifndef HALOLAB_SIM_RUNTIME_BASE_THIS_THREAD_H
#define HALOLAB_SIM_RUNTIME_BASE_THIS_THREAD_H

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
    bool knows_gpu; // it has set it, asked for it or made something there, since its task began
    void (*before_call_with_context)(void); // or NULL
    cudaError_t last_error;
    Moment now;                          // its latest wait, and its clock
    cudaStream_t own_streams[MOST_GPUS]; // cudaStreamPerThread, on each device
    OperationId latest;                  // of all that it has recorded
    long calls;                          // that became operations
    int team_thread, pthread;            // as in the trace, once `known`
    bool known;                          // the main thread, or one that the simulator saw start
    const char *blocked_in;              // the MPI call or barrier that it is waiting in, if any
    const char *returned_from;           // see halolab_sim_returned_from
    bool in_callback;
    bool is_inside_a_call;                   // a host function, for which a call holds the lock
    enum cudaStreamCaptureMode capture_mode; // which captures forbid it the unsafe calls
    int depth;                               // one call may be written in terms of another
    char call[64];
    Site site;     // captured on demand
    Site chevrons; // the <<<>>> that the next call carries out, if any
} HostThread;

extern _Thread_local HostThread this_thread;

// Where the program made the call in progress.
Site call_site(void);

#endif
