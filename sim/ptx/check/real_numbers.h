// Finds the loads and stores of floats and doubles. An access's own type does not say, since the
// compiler copies any data by any type. Only arithmetic on the value does.
//
//   loads_reals    The value goes into such arithmetic, and is otherwise only copied or stored.
//   stores_reals   Each value may be its result.
#ifndef HALOLAB_SIM_PTX_CHECK_REAL_NUMBERS_H
#define HALOLAB_SIM_PTX_CHECK_REAL_NUMBERS_H

#include "sim/ptx/program/program.h"

// Before it is optimised, while registers are still numbers.
void find_real_accesses(Function *function, size_t register_count);

#endif
