// Finds the program's variable that a buffer lies in, from its debugging information.
#ifndef HALOLAB_SIM_MPI_VARIABLES_H
#define HALOLAB_SIM_MPI_VARIABLES_H

#include "sim/runtime/api/for_libraries.h"

// All zero for characters, truth values and unions, which may stand for anything. Padding has a
// name and no size.
typedef struct {
    const char *name;
    unsigned size;
    bool is_real;
} NumberType;

// A block, or an inlined function, that ends before the function whose frame holds its variable.
typedef struct {
    const struct DebugEntry *code; // NULL if there is none
    const char *variable;
    uintptr_t address, frame_top;
} InnerScope;

typedef struct {
    HostObject overrun; // all zero, unless the span starts in it and does not end there
    // Or else the variable that holds the span, if only one can.
    const char *name;
    HostBytes bytes;
    const struct DebugEntry *type;
    InnerScope scope; // even without a name
} Holder;

Holder variable_holding(HostBytes span);

// For a frame that is still there. False on any other thread than the frame's.
bool has_left(const InnerScope *scope);

// These are for a holder with a name.
NumberType number_held_at(const Holder *holder, uintptr_t address);
bool are_whole_structs(const Holder *holder, HostBytes span);

#endif
