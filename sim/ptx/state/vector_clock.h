// A vector clock with room for every thread of a grid: a map from numbers to times. NULL is empty.
//
// Clocks share the parts that they have in common, so a copy costs nothing, and a join costs as
// much as the two differ. A hundred thousand blocks can thus pass through one counter or lock.
#ifndef HALOLAB_SIM_PTX_STATE_VECTOR_CLOCK_H
#define HALOLAB_SIM_PTX_STATE_VECTOR_CLOCK_H

#include "sim/ptx/program/lane_arrays.h"

typedef struct VectorClock VectorClock;

// 0 for a key that it lacks.
u32 vector_clock_time(const VectorClock *clock, u64 key);

// Whether it has a key among the `count` from `first` on. That is a power of two, and divides
// `first`.
bool vector_clock_has_any(const VectorClock *clock, u64 first, u64 count);

bool vector_clocks_equal(const VectorClock *a, const VectorClock *b);
bool vector_clock_includes(VectorClock *clock, VectorClock *part);

// These two only ever raise times, and change no other clock.
void vector_clock_raise(VectorClock **clock, u64 key, u32 time);
void vector_clock_join(VectorClock **clock, VectorClock *other);

// Takes out the keys of such a range.
void vector_clock_remove(VectorClock **clock, u64 first, u64 count);

// Makes `*clock` a copy of `other`. Copying NULL frees it.
void vector_clock_copy(VectorClock **clock, VectorClock *other);

// Frees what is kept to make joins quick.
void vector_clocks_forget_joins(void);

#endif
