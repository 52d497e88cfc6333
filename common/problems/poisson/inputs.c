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
    size_t first = (size_t)problem.nx + 1, last = poisson_cells(&problem) - 1 - first;
    if (setting(settings, "hot_corner") == FIRST_CELL_RISES)
        problem.source[first] = HOT_SOURCE * source_size;
    if (setting(settings, "hot_corner") == LAST_CELL_FALLS)
        problem.source[last] = -HOT_SOURCE * source_size;
    return problem;
}

void poisson_free(Poisson *problem) {
    free(problem->guess);
    free(problem->source);
}
