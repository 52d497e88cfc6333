#include "sim/clock/kernel_cost.h"

#include <math.h>

// Fitted to sim/accuracy/kernels.cu on an H100. Times are in cycles.
#define MEMORY_TRIP 690.0 // beyond a hit in the first cache
#define CACHE_TRIP 260.0
#define HOST_TRIP 2300.0     // measured with one chain of loads
#define PEER_TRIP 1500.0     // an estimate: half-way between the GPU's own memory and the host's
#define BLOCK_TURNOVER 100.0 // from one block's end to the next one's start
#define BLOCK_DISPATCH 157.0 // between the starts of two blocks on a multiprocessor
#define SCATTERED_LOAD 0.25  // a line, on its multiprocessor
#define SCATTERED_MISS 1.7
#define SCATTERED_STORE 4.0
#define ATOMIC_TURN 3.5
#define CACHE_SPEED 1.8       // the second cache's bandwidth over the memory's
#define CACHE_USABLE 0.7      // the part of it that one kernel's data can stay in
#define PORT_BYTES_A_CYCLE 64 // between it and a multiprocessor
// Trips grow longer as memory gets busy, so the two limits meet in a curve.
#define QUEUEING 1.5

enum { SCHEDULERS = 4 }; // in a multiprocessor
enum { SCHEDULER_REGISTERS = 16384, MIB = 1 << 20 };

// The second cache, in proportion to that of the generation's leading GPU.
static double cache_bytes(const Gpu *gpu) {
    int capability = 10 * gpu->architecture->major + gpu->architecture->minor;
    double mib_each = capability < 80 || capability == 86    ? 6.0 / 80
                      : capability <= 90 && capability != 89 ? 50.0 / 132
                                                             : 72.0 / 128;
    return mib_each * MIB * gpu->multiprocessors;
}

// A GPU cannot launch a block that has too many registers, so the estimate is then too high.
static double resident_blocks(const Gpu *gpu, const KernelWork *work) {
    double registers = ceil(work->counts.registers / 8.0) * 8 * WARP_THREADS;
    double warps = SCHEDULERS * floor(SCHEDULER_REGISTERS / fmax(1, registers));
    double by_registers = fmax(1, floor(warps / work->block_warps)) * gpu->multiprocessors;
    return fmax(1, fmin(work->resident_blocks, by_registers));
}

// A launch in cycles, for its average block.
typedef struct {
    double multiprocessor; // the use of the busiest part of its multiprocessor
    double memory;         // the use of what all multiprocessors share
    double running, trips; // its life, if nothing is in its way
} BlockCost;

static double in_cycles(const Gpu *gpu, double bytes, double rate) {
    return bytes / rate * gpu->clock_hz;
}

static double multiprocessor_cycles(const Gpu *gpu, const KernelWork *work) {
    const PtxCounts *counts = &work->counts;
    double issue =
        fmax((double)counts->all.of[PTX_SLOTS],
             (double)counts->all.of[PTX_DOUBLES] * gpu->architecture->single_to_double_ratio);
    double first_cache = (double)counts->all.of[PTX_LINES] +
                         SCATTERED_LOAD * (double)counts->scattered_loads +
                         SCATTERED_MISS * (double)counts->scattered_misses +
                         SCATTERED_STORE * (double)counts->scattered_stores;
    return fmax(issue / SCHEDULERS, fmax(first_cache, work->moved_bytes / PORT_BYTES_A_CYCLE));
}

// The average over all trips. Those that fetch nothing new end in the first cache.
static double trip_cycles(const KernelWork *work, bool cached) {
    double trips = fmax(1, (double)work->counts.all.of[PTX_TRIPS]);
    double fetching = fmin(1, work->fetches / trips);
    double missing = fmin(1 - fetching, (double)work->counts.scattered_misses / trips);
    double from_peers = work->peer_fetches / fmax(1, work->fetches),
           from_host = work->host_fetches / fmax(1, work->fetches);
    double fetch = (1 - from_peers - from_host) * (cached ? CACHE_TRIP : MEMORY_TRIP) +
                   from_peers * PEER_TRIP + from_host * HOST_TRIP;
    return fetching * fetch + missing * CACHE_TRIP;
}

// Of `blocks` that follow each other without a gap, `at_once` at a time.
static double waves_cycles(const Gpu *gpu, BlockCost block, double blocks, double at_once) {
    double waves = ceil(blocks / at_once);
    double latency = waves * (block.running + block.trips + BLOCK_TURNOVER);
    double memory =
        pow(pow(latency, QUEUEING) + pow(blocks * block.memory, QUEUEING), 1 / QUEUEING);
    return fmax(memory, ceil(blocks / gpu->multiprocessors) * block.multiprocessor);
}

KernelCost kernel_cost(const Gpu *gpu, int scale, const KernelWork *work) {
    const PtxCounts *counts = &work->counts;
    bool cached = work->buffer_bytes * scale <= CACHE_USABLE * cache_bytes(gpu);
    double trip = trip_cycles(work, cached), rate = gpu->memory_rate * (cached ? CACHE_SPEED : 1);
    BlockCost block = {multiprocessor_cycles(gpu, work) / work->blocks,
                       in_cycles(gpu, work->moved_bytes, rate) / work->blocks,
                       (double)counts->blocks.of[PTX_CYCLES] / work->blocks,
                       (double)counts->blocks.of[PTX_TRIPS] * trip / work->blocks};

    // The last wave leaves part of the GPU empty.
    double blocks = work->blocks * scale, at_once = resident_blocks(gpu, work);
    double last_wave = fmod(blocks, at_once);
    double cycles = waves_cycles(gpu, block, blocks - last_wave, at_once) +
                    waves_cycles(gpu, block, last_wave, at_once);

    double slowest_warp = (double)(counts->longest.of[PTX_CYCLES] + counts->waited_cycles) +
                          (double)counts->longest.of[PTX_TRIPS] * trip;
    double turns_at_one_word =
        (double)counts->atomics * scale / fmax(1, work->atomic_bytes / sizeof(float));
    cycles = fmax(fmax(cycles, blocks / gpu->multiprocessors * BLOCK_DISPATCH),
                  fmax(slowest_warp, turns_at_one_word * ATOMIC_TURN));

    double busy = blocks * fmax(block.memory, block.multiprocessor / gpu->multiprocessors) / cycles;
    return (KernelCost){cycles / gpu->clock_hz, fmin(1, fmax(busy, blocks / at_once))};
}
