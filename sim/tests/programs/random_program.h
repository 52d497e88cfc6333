// A random program of streams, events, copies and threads, made from a seed. random_program.cu runs
// it on the simulator, and test_oracle.c works out its races from CUDA's rules.
#ifndef HALOLAB_SIM_TESTS_RANDOM_PROGRAM_H
#define HALOLAB_SIM_TESTS_RANDOM_PROGRAM_H

#include "../../../support/tests/random.h"

#include <stdbool.h>

enum { STEPS = 48, DEVICES = 2, EVENTS = 2, MOST_THREADS = 3, CELLS = 24 };
// Each device's streams. The others are blocking.
enum { LEGACY = 0, NON_BLOCKING = 3, STREAMS = 4 };
// After each device's own.
enum { PINNED = DEVICES, PAGEABLE, BUFFERS };

typedef enum {
    KERNEL,
    ASYNC_COPY,
    BLOCKING_COPY,
    PEER_COPY,
    FILL,
    HOST_COPY,
    RECORD,
    STREAM_WAIT,
    SYNC_STREAM,
    SYNC_EVENT,
    SYNC_DEVICE,
    BARRIER, // of all the threads
    ACTIONS
} Action;

typedef struct {
    int buffer, first, stride;
} Cells;

typedef struct {
    Action action;
    int thread, device, stream;
    int event_device, event;
    int count;
    Cells from, to;
} Step;

typedef struct {
    int threads;
    bool openmp;
    Step steps[STEPS];
} Program;

static inline Cells random_cells(uint64_t *state, int buffers, int most_stride) {
    Cells cells;
    cells.buffer = random_below(state, buffers);
    cells.first = random_below(state, CELLS / 2);
    cells.stride = 1 + random_below(state, most_stride);
    return cells;
}

static inline Step random_step(uint64_t *state, int threads, int syncing) {
    Step step;
    step.action =
        (Action)(random_below(state, 100) < syncing ? RECORD + random_below(state, ACTIONS - RECORD)
                                                    : random_below(state, STREAM_WAIT + 1));
    step.thread = random_below(state, threads);
    step.device = random_below(state, DEVICES);
    step.stream = random_below(state, STREAMS);
    step.event_device = step.action == RECORD ? step.device : random_below(state, DEVICES);
    step.event = random_below(state, EVENTS);
    step.count = 1 + random_below(state, 4);
    bool strided = step.action == KERNEL || step.action == HOST_COPY;
    int buffers = step.action == KERNEL                             ? PAGEABLE
                  : step.action == FILL || step.action == PEER_COPY ? PINNED
                                                                    : BUFFERS;
    step.from = random_cells(state, buffers, strided ? 3 : 1);
    step.to = random_cells(state, buffers, strided ? 3 : 1);
    if (step.action == HOST_COPY) {
        step.from.buffer = PINNED + step.from.buffer % 2;
        step.to.buffer = PINNED + step.to.buffer % 2;
    } else if (step.from.buffer >= PINNED && step.to.buffer >= PINNED) {
        step.to.buffer = step.device;
    }
    if (step.action == BLOCKING_COPY || step.action == PEER_COPY)
        step.stream = LEGACY;
    return step;
}

static inline Program random_program(uint64_t seed) {
    Program program;
    program.threads = 1 + random_below(&seed, MOST_THREADS);
    program.openmp = random_below(&seed, 2);
    int syncing = random_below(&seed, 100);
    for (int i = 0; i < STEPS; i++)
        program.steps[i] = random_step(&seed, program.threads, syncing);
    return program;
}

#endif
