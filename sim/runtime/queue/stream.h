// This folder is where a call's work goes: devices and their contexts, streams and events, and the
// lock that each call takes on its way in.
//
// Streams, and the rules by which operations in them are ordered.
//
// An operation goes through three steps: stream_begin, which notes what it comes after; whatever
// it does, which may set its end; and stream_finish, which records it. One that does something must
// first have its turn, and job.h is for those that may not.
#ifndef HALOLAB_SIM_RUNTIME_QUEUE_STREAM_H
#define HALOLAB_SIM_RUNTIME_QUEUE_STREAM_H

#include "sim/runtime/queue/event.h"

struct Stream {
    int id;
    int number; // among its device's
    Device *device;
    bool blocking;   // orders with its device's legacy default stream
    bool is_default; // the legacy one, or a thread's
    bool is_branch;  // of a graph, whose nodes run in streams that the program never sees
    int priority;
    Moment last;
    Site site;
};

static inline int clamp_priority(int priority) {
    return priority > 0 ? 0 : priority < HIGHEST_PRIORITY ? HIGHEST_PRIORITY : priority;
}

void streams_open(Device *device);
void streams_destroy_all(const Device *device);

cudaStream_t stream_create(Device *device, bool blocking, int priority);
cudaStream_t branch_create(Device *device);
// NULL if a reset has taken it away.
Stream *branch_named(cudaStream_t handle);
// Its unfinished work still counts for whoever waits for the device.
void stream_destroy(Stream *stream);
// With the place where each live one was made. Default streams and branches are left out.
void visit_programs_streams(void (*visit)(Site made));
// Accepts cudaStreamLegacy and cudaStreamPerThread. api/api.h says what 0 means.
cudaError_t stream_named(cudaStream_t handle, Stream **stream);
// Fails unless the stream is on `device`, where `what` is. `created` says where that was, if known.
cudaError_t check_stream_device(const Stream *stream, const Device *device, const char *what,
                                Site created);

Operation stream_begin(const Stream *stream, OperationKind kind);
// Its two halves, for a copy: what that call costs depends on its footprints.
Operation stream_prepare(const Stream *stream, OperationKind kind);
void stream_call(Operation *operation);
Moment stream_finish(Stream *stream, Operation *operation);
struct Job;
Moment stream_finish_job(Stream *stream, Operation *operation, struct Job *job);

// Order an operation with all of a device's work, before it and after it.
void operation_follow_device(Operation *operation, const Device *device);
void device_follow(Device *device, Moment moment);

void operation_follow_event(Operation *operation, const Event *event);

// Whether the work enqueued so far is done. Asking often enough brings its time.
bool poll_stream(const Stream *stream);
bool poll_event(Event *event);
// Blocks until that work has run, which orders nothing and takes no simulated time.
void await_stream(const Stream *stream);

// The calling thread waits, so its later calls are ordered after that work.
void wait_for(const Device *device, Moment moment); // for work that this call enqueued
void wait_for_event(const Event *event);
void wait_for_stream(const Stream *stream);
// Returns whether the GPU was still at work.
bool wait_for_device(const Device *device, bool promised);
// The same order, for a thread that has learnt of it without waiting.
void note_event_done(const Event *event);

void mark_phase(const char *name);

#endif
