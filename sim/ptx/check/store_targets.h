// Works out which of a kernel's parameters its stores go through. Most reads are of buffers that
// the launch never writes, and those need no history.
#ifndef HALOLAB_SIM_PTX_CHECK_STORE_TARGETS_H
#define HALOLAB_SIM_PTX_CHECK_STORE_TARGETS_H

#include "sim/ptx/program/program.h"

// For a kernel, before it is optimised.
void find_store_targets(Function *kernel, const bool *wide, size_t register_count);

// For any function, before it is optimised: marks the tables whose addresses it stores through, or
// passes on.
void find_written_tables(const Function *function, size_t register_count);

// False if the launch's parameters show that it only reads the region.
bool may_store_to(const PtxLaunch *launch, const PtxRegion *region);

#endif
