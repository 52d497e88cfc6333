// Every rank runs on this computer, but is told that it is on a node of the simulated machine.
#ifndef HALOLAB_SIM_MPI_PLACEMENT_H
#define HALOLAB_SIM_MPI_PLACEMENT_H

#include "sim/clock/network.h"

int this_node(void);

// The way here, from a rank of MPI_COMM_WORLD.
Delivery delivery_from(int from, size_t bytes);

#endif
