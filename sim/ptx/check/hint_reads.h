// Tells a hint from data. A program may read a word that other threads are storing to on purpose,
// if any of its values will do to guide the thread: the best so far, a parent, a queue's length.
// A value that is only computed with and stored is data, and must be the right one. Its load races
// with a strong store too, and `volatile` does not excuse it.
#ifndef HALOLAB_SIM_PTX_CHECK_HINT_READS_H
#define HALOLAB_SIM_PTX_CHECK_HINT_READS_H

#include "sim/ptx/program/program.h"

// Gives TRAIT_DATA to the loads of data, and marks the atomics that read nothing at all. It is for
// a function whose registers are still numbers.
void find_data_reads(Function *function, size_t register_count);

#endif
