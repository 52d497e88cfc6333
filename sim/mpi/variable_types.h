// Holds a datatype to the type of the variable that it is given, member by member.
#ifndef HALOLAB_SIM_MPI_VARIABLE_TYPES_H
#define HALOLAB_SIM_MPI_VARIABLE_TYPES_H

#include "sim/mpi/variables.h"

#include <mpi.h>

// The span starts at the lowest byte of one element.
void check_variables_type(const char *call, MPI_Datatype type, HostBytes span,
                          const Holder *holder);

#endif
