#include "sim/runtime/clock.h"

#include <math.h>

#define PAGEABLE_RATE 8e9 // through the driver's staging buffer
#define POLL_SECONDS 2e-6

enum { SCHEDULERS_PER_MULTIPROCESSOR = 4 };

static double latest_call, latest_seen, latest_end;

void clock_reach(double time) {
    this_thread.now.time = fmax(this_thread.now.time, time);
    latest_call = fmax(latest_call, this_thread.now.time);
}

void clock_spend(double seconds) {
    clock_reach(this_thread.now.time + seconds);
}

// Real polling loops often sleep between tries, so long waits must take few of them.
bool clock_poll(double time) {
    if (time <= fmax(latest_call, latest_seen))
        clock_reach(time);
    double remaining = time - this_thread.now.time;
    if (remaining > 0)
        clock_spend(fmax(POLL_SECONDS, remaining / 8));
    return remaining <= 0;
}

void clock_note_seen(double time) {
    latest_seen = fmax(latest_seen, time);
}

void clock_occupy(Operation *operation, Device *device, Engine engine, double seconds) {
    operation->start = fmax(operation->start, device->engine_free[engine]);
    operation->end = device->engine_free[engine] = operation->start + seconds;
}

void clock_run_kernel(Operation *operation, Device *device) {
    clock_occupy(operation, device, ENGINE_COMPUTE, LATENCY_SECONDS + operation->cost.seconds);
}

void clock_run_host_code(Operation *operation) {
    (void)operation;
}

void clock_note_end(double time) {
    latest_end = fmax(latest_end, time);
}

static double route_rate(Route route, const Device *from, const Device *to) {
    switch (route) {
    case ROUTE_UP:
        return to->gpu->host_rate;
    case ROUTE_DOWN:
        return from->gpu->host_rate;
    case ROUTE_LOCAL:
        return to->gpu->memory_rate / 2;
    case ROUTE_PEER:
        return machine()->link_rate[from->index][to->index];
    case ROUTE_STAGED:
        return fmin(from->gpu->host_rate, to->gpu->host_rate);
    default:
        return PAGEABLE_RATE;
    }
}

double copy_seconds(Route route, const Device *from, const Device *to, bool pageable,
                    double bytes) {
    double rate = fmin(route_rate(route, from, to), pageable ? PAGEABLE_RATE : INFINITY);
    return (route == ROUTE_STAGED ? 2 : 1) * LATENCY_SECONDS + bytes / rate;
}

double memory_seconds(const Device *device, const Buffer *buffer, double bytes) {
    if (buffer->kind == MEMORY_MANAGED ||
        (on_device(buffer->kind) && buffer->device == device->index))
        return bytes / device->gpu->memory_rate;
    double link = on_device(buffer->kind) ? machine()->link_rate[device->index][buffer->device] : 0;
    return bytes / (link > 0 ? link : device->gpu->host_rate);
}

double kernel_seconds(const Device *device, const PtxOutcome *outcome, double memory) {
    const Gpu *gpu = device->gpu;
    double cycles =
        (double)outcome->instructions / gpu->multiprocessors / SCHEDULERS_PER_MULTIPROCESSOR;
    return LATENCY_SECONDS +
           fmax(memory, fmax(cycles, (double)outcome->waited_cycles) / gpu->clock_hz);
}

double clock_latest_call(void) {
    return latest_call;
}

double clock_latest(void) {
    return fmax(latest_call, latest_end);
}
