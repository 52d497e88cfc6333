// Finds the program's variable that a buffer lies in, from its debugging information.
#ifndef HALOLAB_SIM_MPI_VARIABLES_H
#define HALOLAB_SIM_MPI_VARIABLES_H

#include "sim/runtime/api/for_libraries.h"

// All zero for characters, truth values, structs and pointers, which may stand for anything.
typedef struct {
    const char *name;
    unsigned size;
    bool is_real;
} NumberType;

typedef struct {
    HostObject overrun; // all zero, unless the span starts in it and does not end there
    // Or else the variable that holds the span, if only one can, and the type of its elements.
    const char *name;
    NumberType type;
} Holder;

Holder variable_holding(HostBytes span);

#endif
