// cp.async, from global to shared memory. A copy is done at once, so only the checks wait for it.
#ifndef HALOLAB_SIM_PTX_EXEC_ASYNC_COPY_H
#define HALOLAB_SIM_PTX_EXEC_ASYNC_COPY_H

#include "sim/ptx/program/program.h"

enum { COPY_IN_DESTINATION = 1, COPY_IN_LENGTH, COPY_IN_BARRIER };
enum { BULK_PIECE_BYTES = 16 };

Handler run_async_copy, run_bulk_copy, run_copies_to_barrier;
// It commits a group if `count` is set, and waits for all but `value` groups unless that is
// negative.
Handler run_copy_group;

#endif
