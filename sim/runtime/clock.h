// Simulated time, to a first order: fixed overheads, and bytes or instructions over a rate. A GPU
// does one kernel, one copy in and one copy out at a time. Host code takes no time.
#ifndef HALOLAB_SIM_RUNTIME_CLOCK_H
#define HALOLAB_SIM_RUNTIME_CLOCK_H

#include "sim/ptx/ptx.h"
#include "sim/runtime/device.h"

// Seconds, rounded from measurements on an H100.
#define LAUNCH_SECONDS 4.3e-6 // of the host, to enqueue a kernel, copy or fill
#define EVENT_SECONDS 0.3e-6  // of the host, for a call that enqueues no work
#define LATENCY_SECONDS 3e-6  // of the GPU, for the smallest piece of work

// Moves the calling thread's clock.
void clock_spend(double seconds);
void clock_reach(double time);
// Whether `time` has come. Asking often enough brings it.
bool clock_poll(double time);
// Host code has run at this time. It may have told any thread so, by means that CUDA does not see.
void clock_note_seen(double time);

// Delays the operation until the engine is free, and keeps the engine for `seconds`.
void clock_occupy(Operation *operation, Device *device, Engine engine, double seconds);
// The same for a kernel whose cost and footprints are set.
void clock_run_kernel(Operation *operation, Device *device);
void clock_note_end(double time);

double copy_seconds(Route route, const Device *from, const Device *to, bool pageable, double bytes);
// For the device to touch that many distinct bytes of a buffer.
double memory_seconds(const Device *device, const Buffer *buffer, double bytes);
// `memory` is the sum of those.
double kernel_seconds(const Device *device, const PtxOutcome *outcome, double memory);

// Moves the thread's clock past an operation of its own code, whose footprints are set.
void clock_run_host_code(Operation *operation);

double clock_latest_call(void); // of any thread
double clock_latest(void);      // of anything

#endif
