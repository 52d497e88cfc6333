// Follows values from register to register, in a function whose registers are still numbers. The
// result has an entry for each, and the caller frees it.
#ifndef HALOLAB_SIM_PTX_CHECK_DERIVED_REGISTERS_H
#define HALOLAB_SIM_PTX_CHECK_DERIVED_REGISTERS_H

#include "sim/ptx/program/program.h"

// From those with this role and, unless it is NULL, this detail.
bool *registers_derived_from(const Function *function, size_t register_count, OpRole role,
                             const void *detail);
// From what one operation gives.
bool *registers_computed_from(const Function *function, size_t register_count, const Op *source);
// Those whose values go into the decision of a jump.
bool *registers_that_steer(const Function *function, size_t register_count);
// Likewise, or into an address, a choice between values, or an atomic other than an addition.
bool *registers_that_guide(const Function *function, size_t register_count);
// Those whose values go into anything but other registers.
bool *registers_that_matter(const Function *function, size_t register_count);

bool gives_any(const Op *op, const bool *registers);

#endif
