// Drawing a Poisson problem from a seed. labs/17-capstone/README.md specifies the two files.
#ifndef HALOLAB_COMMON_PROBLEMS_POISSON_INPUTS_H
#define HALOLAB_COMMON_PROBLEMS_POISSON_INPUTS_H

#include "common/settings/settings.h"

#include <stdint.h>

typedef struct {
    int nx, ny; // with the boundary
    float spacing;
    float *guess, *source; // u before the first sweep, and f
} Poisson;

// Values of either sign, times 2 to the power of `exponent`. The cell at `hot_x` and `hot_y`, if
// they are set, changes the most in an odd sweep early on. It rises, or in the later half of the
// rows falls.
Poisson poisson_draw(const Settings *settings);
void poisson_free(Poisson *problem);

static inline size_t poisson_cells(const Poisson *problem) {
    return (size_t)problem->nx * (size_t)problem->ny;
}

// What each file starts with.
typedef struct {
    int32_t nx, ny, max_sweeps, check_every;
    float tolerance, spacing;
} InputHeader;

typedef struct {
    int32_t nx, ny, sweeps;
    float residual;
} OutputHeader;

#endif
