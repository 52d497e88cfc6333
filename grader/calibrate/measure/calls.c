// Measures what calls cost, as sim/machine/overheads.h defines it.
#include "grader/calibrate/measure/measure.h"

#include <math.h>

// The delay outlasts enqueueing that many calls, and they fit in the driver's queue.
enum { CALLS = 100, DELAY_CYCLES = 4000000 };

typedef void Call(const Workshop *shop);

static void record(const Workshop *shop) {
    MUST(cudaEventRecord(shop->untimed, shop->streams[0]));
}

static void launch(const Workshop *shop) {
    launch_empty(shop->streams[0]);
}

static void launch_and_wait(const Workshop *shop) {
    launch(shop);
    MUST(cudaStreamSynchronize(shop->streams[0]));
}

static void copy(const Workshop *shop) {
    MUST(cudaMemcpyAsync(shop->target[0], shop->pinned, 4, cudaMemcpyDefault, shop->streams[0]));
}

static void copy_and_wait(const Workshop *shop) {
    MUST(cudaMemcpy(shop->target[0], shop->pinned, 4, cudaMemcpyDefault));
}

static void copy_through_host(const Workshop *shop) {
    MUST(cudaMemcpyPeerAsync(shop->target[1], 1, shop->source[0], 0, 4, shop->streams[0]));
}

static void allocate_and_free(const Workshop *shop) {
    void *memory;
    MUST(cudaMalloc(&memory, shop->bytes / 2));
    MUST(cudaFree(memory));
}

static double on_host(const Workshop *shop, Call *call, int calls) {
    double tries[TRIES];
    for (int try = 0; try < TRIES; try++) {
        double start = now();
        for (int i = 0; i < calls; i++)
            call(shop);
        tries[try] = (now() - start) / calls;
        MUST(cudaGetLastError());
        MUST(cudaStreamSynchronize(shop->streams[0]));
    }
    return median(tries);
}

// The calls queue up behind a delay, so that the GPU never waits for the host.
static double on_gpu(const Workshop *shop, Call *call) {
    double tries[TRIES];
    for (int try = 0; try < TRIES; try++) {
        launch_delay(shop->streams[0], DELAY_CYCLES);
        MUST(cudaEventRecord(shop->starts[0], shop->streams[0]));
        for (int i = 0; i < CALLS; i++)
            call(shop);
        MUST(cudaEventRecord(shop->ends[0], shop->streams[0]));
        tries[try] = elapsed(shop, 0) / CALLS;
    }
    return median(tries);
}

Overheads measure_overheads(const Workshop *shop) {
    MUST(cudaSetDevice(0));
    Overheads costs = {0};
    costs.kernel_latency = on_gpu(shop, launch);
    costs.launch = on_host(shop, launch, CALLS);
    costs.call = on_host(shop, record, CALLS);
    costs.copy_call = on_host(shop, copy, CALLS);
    costs.allocate = on_host(shop, allocate_and_free, 2) / 2;
    costs.wake =
        fmax(0, on_host(shop, launch_and_wait, CALLS) - costs.launch - costs.kernel_latency);
    costs.copy_latency =
        fmax(0, on_host(shop, copy_and_wait, CALLS) - costs.copy_call - costs.wake);
    if (shop->gpus > 1)
        costs.staged_latency = on_gpu(shop, copy_through_host);
    return costs;
}
