// Jacobi sweeps on the CPU in double precision, and the stopping rule that a run is given.
#ifndef HALOLAB_COMMON_PROBLEMS_POISSON_REFERENCE_H
#define HALOLAB_COMMON_PROBLEMS_POISSON_REFERENCE_H

#include "inputs.h"

typedef struct {
    const Poisson *problem;
    double source_weight; // of f in a sweep: the spacing squared, unless a mistake is being tried
    double *now, *before;
    int sweeps;
    double residual; // of the latest sweep
    size_t peak;     // the cell that changed by that much
    double largest;  // no value so far, and no weighted f, is larger in size
} Jacobi;

Jacobi jacobi_start(const Poisson *problem);
void jacobi_sweep(Jacobi *jacobi);
// From the start, with the usual weight.
Jacobi jacobi_after(const Poisson *problem, int sweeps);
void jacobi_free(Jacobi *jacobi);

// How far a cell that was computed in floats may be from `now`, in any order of summing, fused or
// not. A sweep averages the earlier errors, so they only add up. A residual may be off by twice
// this.
double rounding_bound(const Jacobi *jacobi);

// Makes every right program stop after exactly the settings' `sweeps`. The tolerance lies midway
// between the residuals of the last two checks. With `capped`, or if rounding could bridge that
// gap, it is too small to be reached, and max_sweeps ends the run.
InputHeader input_header(const Poisson *problem, const Settings *settings);

#endif
