// The sequence of basic types in a datatype, on which a sender and a receiver must agree.
#ifndef HALOLAB_SIM_MPI_SIGNATURE_H
#define HALOLAB_SIM_MPI_SIGNATURE_H

#include "sim/mpi/variables.h"

#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>

enum { MOST_TYPE_RUNS = 12 };

typedef struct {
    uint64_t type : 8, bytes : 56;
} TypeRun;

// Of a sequence of basic types: a polynomial with a term for each byte.
typedef struct {
    uint64_t sum, power, bytes;
} TypeDigest;

// The runs repeat for as long as the data last. It means the same in every rank, and one that is
// all zero agrees with any.
typedef struct {
    int run_count;
    bool cut_short; // what follows the runs is known only by the digest
    bool has_untyped;
    TypeDigest digest; // of one element
    TypeRun runs[MOST_TYPE_RUNS];
} Signature;

Signature signature_of(MPI_Datatype type);
// All zero, unless it is a predefined type of numbers. Of a pair, it is that of the value.
NumberType number_type_in(MPI_Datatype type);

// The names of the first two that differ, or NULL in both.
typedef struct {
    const char *given, *taken;
} TypeClash;

TypeClash signatures_clash(const Signature *given, const Signature *taken, uint64_t bytes);

#define TYPES_ADVICE                                                                               \
    "MPI moves the bytes and converts nothing. Both ends must name the type that the buffers "     \
    "really hold."

#endif
