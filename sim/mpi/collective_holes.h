// What becomes of never-written bytes in a collective.
#ifndef HALOLAB_SIM_MPI_COLLECTIVE_HOLES_H
#define HALOLAB_SIM_MPI_COLLECTIVE_HOLES_H

#include "sim/mpi/collective.h"

// Once what it has received has been recorded.
void pass_on_holes(const Collective *collective);

#endif
