// Every rank runs on this computer, but is told that it is on a node of the simulated machine.
#ifndef HALOLAB_SIM_MPI_PLACEMENT_H
#define HALOLAB_SIM_MPI_PLACEMENT_H

#include <stddef.h>

int this_node(void);

// How long `bytes` take to come here from a rank of MPI_COMM_WORLD.
double travel_seconds(int from, size_t bytes);

#endif
