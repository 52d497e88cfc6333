// Finds variables in registers that a thread reads before it has set them. Where the compiler
// cannot tell whether a variable has been set, its PTX simply leaves the register as it was.
#ifndef HALOLAB_SIM_PTX_CHECK_UNSET_REGISTERS_H
#define HALOLAB_SIM_PTX_CHECK_UNSET_REGISTERS_H

#include "sim/ptx/program/program.h"

typedef struct {
    uint32_t offset; // in a frame
    bool wide;
    // CUB leaves a partial tile's spare items unset, and may branch on them or index by them.
    // Such a value matters only if it gets into a result.
    bool may_be_spare;
} PlacedRegister;

typedef LIST(PlacedRegister) PlacedRegisters;

// Adds operations, which cost no simulated time, for those of the registers that some path reads
// first. For a function that has been optimised.
void watch_unset_registers(Function *function, const PlacedRegisters *registers);

#endif
