#include "sim/analysis/idle_gpus.h"

#include "sim/analysis/lanes.h"
#include "support/table.h"

// A kernel that uses less may only be setting a flag on its peer.
enum { FEWEST_REMOTE_BYTES = 4096 };
// One part in this many may be elsewhere, as a reduction's result is.
enum { TRIFLE = 100 };
// Set-up may well go through the GPUs one by one, once or twice.
enum { FEWEST_ROUNDS = 3 };
// But not if the GPUs never work in another way, and their work is more than a greeting.
#define FEWEST_SECONDS_IN_ONE_ROUND 1e-3

typedef unsigned GpuSet;

// One thread of the program's, or all those of a rank.
typedef struct {
    const Operation *first, *latest; // kernels
    GpuSet gpus;
    const Operation *wait; // for the latest, if it has made one
    int switches, turns;   // to another GPU; those that came only after such a wait
    const Operation *turn_wait, *turn_kernel;
    int kernels;
    double seconds; // of those
} Launcher;

static void warn(Trace *trace, const char *kind, const char *message, const char *advice,
                 Location first, Location second) {
    PUSH(trace->findings, {.kind = kind,
                           .severity = SEVERITY_WARNING,
                           .message = message,
                           .advice = advice,
                           .location_count = second.note ? 2 : 1,
                           .locations = {first, second}});
}

static Phrase name_rank(const Trace *trace, const Operation *operation) {
    return trace->ranks > 1 ? phrase("rank %d: ", operation->rank) : (Phrase){""};
}

// The buffer that the kernel used most, if other GPUs hold all but a trifle of what it used.
static const Buffer *only_remote_memory(const Trace *trace, const Operation *kernel) {
    const Footprint *largest = NULL;
    uint64_t remote = 0, other = 0;
    FOR_EACH (footprint, kernel->footprints) {
        const Buffer *buffer = &trace->buffers.items[footprint->buffer];
        if (buffer->kind == MEMORY_VARIABLE)
            continue;
        // Another rank's memory was asked for on purpose, as by a kernel that only puts.
        if (on_device(buffer->kind) && buffer->rank != kernel->rank)
            return NULL;
        if (!on_device(buffer->kind) || buffer->device == kernel->device) {
            other += footprint->bytes;
            continue;
        }
        remote += footprint->bytes;
        largest = !largest || footprint->bytes > largest->bytes ? footprint : largest;
    }
    bool is_remote = largest && remote >= FEWEST_REMOTE_BYTES && other <= remote / TRIFLE;
    return is_remote ? &trace->buffers.items[largest->buffer] : NULL;
}

// Only the first, since one missing cudaSetDevice misplaces them all.
static bool find_remote_kernel(Trace *trace) {
    const Operation *found = NULL;
    const Buffer *memory = NULL;
    FOR_EACH (kernel, trace->operations) {
        const Buffer *remote =
            kernel->kind == OPERATION_KERNEL ? only_remote_memory(trace, kernel) : NULL;
        if (remote && (!memory || remote->device < memory->device)) {
            found = kernel;
            memory = remote;
        }
    }
    if (found)
        warn(trace, "remote-kernel",
             arena_format(&trace->strings, "%skernel %s runs on GPU %d, but its data are on GPU %d",
                          name_rank(trace, found).text, found->name, found->device, memory->device),
             "They all cross the link between them. A kernel runs on its stream's GPU, or on the "
             "calling thread's current one, which is GPU 0 until that thread calls cudaSetDevice.",
             (Location){found->site, "launched here"}, (Location){memory->site, "allocated here"});
    return found != NULL;
}

// It does not hold its thread, but the work of both GPUs.
static bool is_blocking_peer_copy(const Operation *call) {
    return call->kind == OPERATION_COPY && ends_with(call->name, "Peer");
}

static bool holds_thread_until(const Trace *trace, const Operation *call, const Operation *kernel) {
    bool waits = call->kind == OPERATION_WAIT ||
                 (call->kind == OPERATION_COPY && !call->in_graph && touches_pageable(trace, call));
    bool waits_for_it = is_blocking_peer_copy(call) || (waits && call->device == kernel->device);
    return waits_for_it && !call->by_caller && call->end >= kernel->end;
}

static bool reads_result_of(const Operation *kernel, const Operation *earlier) {
    FOR_EACH (read, kernel->footprints)
        FOR_EACH (written, earlier->footprints)
            if (written->write && written->buffer == read->buffer)
                return true;
    return false;
}

static bool is_held_up(const Launcher *launcher, const Operation *kernel) {
    const Operation *wait = launcher->wait;
    if (!wait || reads_result_of(kernel, launcher->latest))
        return false;
    return is_blocking_peer_copy(wait)
               ? kernel->start >= wait->end && !reads_result_of(kernel, wait)
               : kernel->called >= launcher->latest->end;
}

static void note_launch(Launcher *launcher, const Operation *kernel) {
    const Operation *latest = launcher->latest;
    if (latest && latest->device != kernel->device) {
        launcher->switches++;
        if (is_held_up(launcher, kernel)) {
            launcher->turns++;
            launcher->turn_wait = launcher->wait;
            launcher->turn_kernel = latest;
        }
    }
    launcher->first = latest ? launcher->first : kernel;
    launcher->latest = kernel;
    launcher->gpus |= 1U << kernel->device;
    launcher->wait = NULL;
    launcher->kernels++;
    launcher->seconds += kernel->end - kernel->start;
}

static bool is_launch(const Operation *operation) {
    return operation->kind == OPERATION_KERNEL && operation->device != HOST;
}

static Table find_launchers(const Trace *trace, bool whole_ranks) {
    Table launchers = {0};
    FOR_EACH (operation, trace->operations) {
        if (operation->kind != OPERATION_KERNEL && operation->kind != OPERATION_COPY &&
            operation->kind != OPERATION_WAIT)
            continue;
        Lane caller = caller_of(operation);
        Launcher *launcher = whole_ranks ? TABLE_AT(&launchers, operation->rank, Launcher)
                                         : TABLE_AT(&launchers, caller, Launcher);
        if (is_launch(operation))
            note_launch(launcher, operation);
        else if (launcher->latest && !launcher->wait &&
                 holds_thread_until(trace, operation, launcher->latest))
            launcher->wait = operation;
    }
    return launchers;
}

// A round that times each GPU, or that other threads' work follows, is set-up.
static bool is_all_the_work(const Trace *trace, const Launcher *launcher) {
    if (launcher->turns == 0 || launcher->turns != launcher->switches ||
        launcher->seconds < FEWEST_SECONDS_IN_ONE_ROUND ||
        equal(launcher->turn_wait->name, "cudaEventSynchronize"))
        return false;
    int kernels = 0;
    FOR_EACH (operation, trace->operations)
        kernels += is_launch(operation) && operation->rank == launcher->first->rank;
    return kernels == launcher->kernels;
}

static bool warn_of_turns(Trace *trace, const Launcher *launcher, const char *advice) {
    int gpus = __builtin_popcount(launcher->gpus);
    bool is_habit =
        launcher->turns >= FEWEST_ROUNDS * gpus - 1 && launcher->turns >= launcher->switches * 0.8;
    // Other threads could have run such tasks meanwhile.
    if (gpus < 2 || !(is_habit || is_all_the_work(trace, launcher)) ||
        trace_has_note(trace, TASK_USES_THREAD))
        return false;
    const Operation *wait = launcher->turn_wait;
    warn(trace, "gpus-take-turns",
         arena_format(&trace->strings,
                      "%s%d GPUs work one after another, because %s waits for each before the next "
                      "is given its kernel",
                      name_rank(trace, wait).text, gpus, wait->name),
         advice, (Location){wait->site, "this waits"},
         (Location){launcher->turn_kernel->site, "for the kernel that is launched here"});
    return true;
}

static void find_turns_at_a_lock(Trace *trace) {
    if (!trace_has_note(trace, LOCK_PASSED))
        return;
    Table ranks = find_launchers(trace, true);
    FOR_EACH (rank, ranks.values)
        warn_of_turns(trace, *rank,
                      "A thread that waits for its GPU inside a lock or a `critical` holds up the "
                      "others. CUDA's calls need no lock.");
    table_free(&ranks);
}

// Those on one node that launch on one GPU and no other.
typedef struct {
    const Operation *kernel;
    uint64_t ranks;
    int threads;
} Crowd;

static Crowd crowd_on(const Table *launchers, int node, int gpu) {
    Crowd crowd = {0};
    FOR_EACH (value, launchers->values) {
        const Launcher *launcher = *value;
        if (launcher->gpus != 1U << gpu || launcher->first->node != node)
            continue;
        Lane caller = caller_of(launcher->first),
             named = crowd.kernel ? caller_of(crowd.kernel) : caller;
        if (lane_compare(&caller, &named) >= 0)
            crowd.kernel = launcher->first;
        crowd.ranks |= 1ULL << launcher->first->rank % MOST_RANKS;
        crowd.threads++;
    }
    return crowd;
}

// Threads may share a GPU on purpose. They were meant for others if the program has set those up,
// or has a thread for each. GPU 0 is where all begin, so being on it sets nothing up.
static void warn_of_crowd(Trace *trace, Crowd crowd, GpuSet all, GpuSet chosen, GpuSet busy) {
    int ranks = __builtin_popcountll(crowd.ranks), idle = __builtin_popcount(all & ~busy);
    bool by_ranks = ranks > 1 && chosen != all;
    bool by_threads =
        ranks == 1 && crowd.threads > 1 && idle > 0 &&
        (crowd.threads == idle + 1 || (__builtin_popcount(busy) == 1 && chosen >> 1 != busy >> 1));
    if (!crowd.kernel || (!by_ranks && !by_threads))
        return;
    warn(trace, "crowded-gpu",
         arena_format(&trace->strings, "%d %s launch all their kernels on GPU %d, while %s idle",
                      by_ranks ? ranks : crowd.threads, by_ranks ? "ranks" : "threads",
                      crowd.kernel->device,
                      idle == 1 ? "another GPU of their node is"
                                : phrase("%d other GPUs of their node are", idle).text),
         by_ranks
             ? "Each rank must choose its own GPU: call cudaSetDevice with its rank within the "
               "node, which MPI_Comm_split_type gives, before it allocates anything."
             : "Each thread has its own current GPU, which is GPU 0 until that thread calls "
               "cudaSetDevice.",
         (Location){crowd.kernel->site, "launched here"}, (Location){0});
}

static void find_crowds(Trace *trace, const Machine *machine, const Table *launchers) {
    GpuSet chosen[MOST_NODES] = {0}, busy[MOST_NODES] = {0}, all = (1U << machine->gpu_count) - 1;
    FOR_EACH (operation, trace->operations) {
        GpuSet gpu = operation->device == HOST ? 0 : 1U << operation->device & all;
        chosen[operation->node] |= gpu;
        busy[operation->node] |= operation->kind == OPERATION_KERNEL ? gpu : 0;
    }
    for (int node = 0; node < machine->nodes; node++)
        for (int gpu = 0; gpu < machine->gpu_count; gpu++)
            warn_of_crowd(trace, crowd_on(launchers, node, gpu), all, chosen[node], busy[node]);
}

void find_idle_gpus(Trace *trace, const Machine *machine) {
    FOR_EACH (finding, trace->findings)
        if (finding->severity >= SEVERITY_ERROR)
            return;
    Table launchers = find_launchers(trace, false);
    if (!find_remote_kernel(trace))
        find_crowds(trace, machine, &launchers);
    bool takes_turns = false;
    FOR_EACH (launcher, launchers.values)
        takes_turns |= warn_of_turns(trace, *launcher,
                                     "Launch on every GPU in one loop, and wait or copy back in a "
                                     "second. Or use cudaMemcpyAsync with pinned memory.");
    if (!takes_turns)
        find_turns_at_a_lock(trace);
    table_free(&launchers);
}
