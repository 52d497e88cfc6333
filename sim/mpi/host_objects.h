// Holds a call to the block from malloc, or the variable, that its buffer lies in. The overrun is
// found before it happens, since it might wreck the heap or the stack.
#ifndef HALOLAB_SIM_MPI_HOST_OBJECTS_H
#define HALOLAB_SIM_MPI_HOST_OBJECTS_H

#include "sim/mpi/variables.h"

// All zero if none is known.
Holder object_holding(HostBytes span);

// For an array of requests or statuses.
void check_array(const char *call, const void *array, int count, size_t element_bytes);

#endif
