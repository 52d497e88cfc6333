#include "inputs.h"

#include "common/settings/random.h"
#include "support/alloc.h"

#include <math.h>
#include <stdlib.h>

enum { FOR_SPACING, FOR_GUESS, FOR_SOURCE };

// A sweep adds a quarter of this to its cell, and no other cell changes by more than 3.
#define HOT_SOURCE 64.0F

static float *random_grid(const Poisson *problem, Random random, float size) {
    float *values = allocate(poisson_cells(problem), sizeof *values);
    for (size_t i = 0; i < poisson_cells(problem); i++)
        values[i] = size * (2 * random_fraction(&random) - 1);
    return values;
}

Poisson poisson_draw(const Settings *settings) {
    uint64_t seed = (uint64_t)setting(settings, "seed");
    Random random = random_for(seed, FOR_SPACING);
    Poisson problem = {(int)setting(settings, "nx"), (int)setting(settings, "ny"),
                       .spacing = 0.1F + 0.3F * random_fraction(&random)};
    float size = ldexpf(1, (int)setting(settings, "exponent"));
    float source_size = size / (problem.spacing * problem.spacing);
    problem.guess = random_grid(&problem, random_for(seed, FOR_GUESS), size);
    problem.source = random_grid(&problem, random_for(seed, FOR_SOURCE), source_size);
    size_t x = (size_t)setting(settings, "hot_x"), y = (size_t)setting(settings, "hot_y");
    if (y > 0)
        problem.source[y * (size_t)problem.nx + x] =
            (2 * y < (size_t)problem.ny ? HOT_SOURCE : -HOT_SOURCE) * source_size;
    return problem;
}

void poisson_free(Poisson *problem) {
    free(problem->guess);
    free(problem->source);
}
