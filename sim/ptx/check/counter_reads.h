// A plain read races with other threads' atomic additions, since it gets a count that is luck. But
// a program may look at a counter on purpose, to decide whether it needs an atomic at all.
#ifndef HALOLAB_SIM_PTX_CHECK_COUNTER_READS_H
#define HALOLAB_SIM_PTX_CHECK_COUNTER_READS_H

#include "sim/ptx/program/program.h"

// Gives TRAIT_COUNT to the other plain loads. It is for a function whose registers are still
// numbers.
void find_counter_reads(Function *function, size_t register_count);

#endif
