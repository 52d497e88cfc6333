// When one rank hears from another.
#ifndef HALOLAB_SIM_CLOCK_NETWORK_H
#define HALOLAB_SIM_CLOCK_NETWORK_H

#include "sim/machine/machine.h"
#include "sim/trace/trace.h"

typedef struct {
    const Machine *machine;
    int from_node, to_node;
    double bytes;
} Delivery;

const Network *network_between(const Machine *machine, int from_node, int to_node);

// What an MPI call's footprints add up to.
double bytes_moved(const Operation *operation);

// For a message whose last byte has `left`, and whose receive was `posted`.
double message_arrival(Delivery delivery, double left, double posted);

// For one of the `sources` that a rank needs in a collective. The bytes are all that it receives.
double collective_arrival(Delivery delivery, double entered, size_t sources);

#endif
