// Host functions in streams.
#ifndef HALOLAB_SIM_RUNTIME_QUEUE_CALLBACK_H
#define HALOLAB_SIM_RUNTIME_QUEUE_CALLBACK_H

#include "sim/runtime/queue/stream.h"

// Runs it in its turn, on a thread of its own, as CUDA does.
void callback_run(Stream *stream, cudaHostFn_t function, void *data);
// The calling thread is about to wait for another. If it runs a host function, the program goes on.
void callback_note_wait(void);

// A function that runs at once gets any lock before the program does, which is luck. After the
// first of these, each starts only once the program has begun to wait for something.
void callbacks_start_late(void);
void callbacks_note_programs_wait(void);

#endif
