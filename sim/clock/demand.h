// What an operation asks of the machine, and how long it takes with the machine to itself. Both
// clocks go by this: the live one in a program, and the schedule of its trace.
#ifndef HALOLAB_SIM_CLOCK_DEMAND_H
#define HALOLAB_SIM_CLOCK_DEMAND_H

#include "sim/machine/machine.h"
#include "sim/trace/trace.h"

// Where memory is: the number of a GPU, or one of these.
typedef int8_t Home;
enum { HOME_PAGEABLE = -1, HOME_PINNED = -2, HOME_MANAGED = -3 };

Home home_of(const Buffer *buffer);

// Engines take operations in turn, and channels share their bandwidth. Both are numbered from 1
// over all nodes, as GPUs are in a Demand.
enum {
    ENGINES_PER_NODE = 5 * MOST_GPUS + MOST_RANKS,
    CHANNELS_PER_NODE = (3 + MOST_GPUS) * MOST_GPUS + 3 + MOST_RANKS,
    ENGINES = 1 + MOST_NODES * ENGINES_PER_NODE,
    CHANNELS = 1 + MOST_NODES * CHANNELS_PER_NODE,
    ALL_GPUS = 1 + MOST_NODES * MOST_GPUS,
    MOST_LOADS = 3 * MOST_GPUS + 2,
};

typedef struct {
    int channel;
    double share; // of its bandwidth, at full speed
} Load;

// An operation takes a place in its engine, waits out its latency, and then does its work.
typedef struct {
    int engine, places; // 0 for none; how many operations it holds at once
    double latency, seconds;
    bool blocks; // its thread waits for it, though that orders nothing
    int gpu;     // whose multiprocessors it uses, or 0
    double gpu_share;
    bool yields_gpu; // it needs less of that share while its links slow it down
    int load_count;
    Load loads[MOST_LOADS];
} Demand;

typedef struct {
    int node;
    Home home;
} Destination;

// What the call costs its thread, before any work can start. `homes` is indexed by buffer, and
// only a copy needs it.
double call_seconds(const Machine *machine, const Operation *operation, const Home *homes);

// Only a send needs its destination.
Demand demand_of(const Machine *machine, const Operation *operation, const Home *homes,
                 Destination destination);

// For Operation.busy and Operation.cost.
double host_code_seconds(const Machine *machine, double bytes);
double allocation_seconds(const Machine *machine, MemoryKind kind, double bytes);
KernelCost fill_cost(const Machine *machine, int device, double bytes);

#endif
