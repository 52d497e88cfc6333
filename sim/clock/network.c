#include "sim/clock/network.h"

#include <math.h>

// Open MPI sends no more than this through shared memory before the receive is posted.
enum { EAGER_BYTES = 4096 };

const Network *network_between(const Machine *machine, int from_node, int to_node) {
    return from_node == to_node ? &machine->within_node : &machine->between_nodes;
}

double bytes_moved(const Operation *operation) {
    double bytes = 0;
    FOR_EACH (footprint, operation->footprints)
        bytes += (double)footprint->bytes;
    return bytes;
}

double message_arrival(Delivery delivery, double left, double posted) {
    const Network *network =
        network_between(delivery.machine, delivery.from_node, delivery.to_node);
    double bytes = delivery.bytes * delivery.machine->scale;
    return network->latency + fmax(left, bytes > EAGER_BYTES ? posted + bytes / network->rate : 0);
}

// A tree has a latency for each of its levels.
double collective_arrival(Delivery delivery, double entered, size_t sources) {
    const Network *network =
        network_between(delivery.machine, delivery.from_node, delivery.to_node);
    return entered + ceil(log2((double)sources + 1)) * network->latency +
           delivery.bytes * delivery.machine->scale / network->rate;
}
