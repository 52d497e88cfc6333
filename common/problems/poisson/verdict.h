// An output file beside the right one.
#ifndef HALOLAB_COMMON_PROBLEMS_POISSON_VERDICT_H
#define HALOLAB_COMMON_PROBLEMS_POISSON_VERDICT_H

#include "common/judging/attempt.h"
#include "reference.h"

// Only the first that applies.
typedef enum {
    FAULT_NONE,
    FAULT_NO_FILE,
    FAULT_LENGTH,
    FAULT_SHAPE,
    FAULT_FIELD, // for the number of sweeps that the file names, if that could be right
    FAULT_SWEEPS,
    FAULT_RESIDUAL,
} Fault;

typedef struct {
    const Settings *settings;
    Poisson problem;
    Jacobi right; // after as many sweeps as the field is compared with
    int sweeps;   // that the stopping rule gives
    long long file_bytes;
    OutputHeader header;
    float *field; // NULL unless the file has the right length
    Fault fault;
} Verdict;

// It holds pointers into itself, so it is filled in where it lies.
void verdict_reach(Verdict *verdict, const Attempt *attempt);
void verdict_free(Verdict *verdict);

bool cell_is_wrong(const Verdict *verdict, const Jacobi *jacobi, size_t cell);
bool field_matches(const Verdict *verdict, const Jacobi *jacobi);
// For the sweep that the field is compared with.
bool residual_is_right(const Verdict *verdict);
// The number of sweeps, up to `most`, after which the field would be right; or -1.
int sweeps_that_match(const Verdict *verdict, int most);

// For a verdict with a fault. explain.c defines it.
void verdict_explain(Text *text, const Verdict *verdict);

#endif
