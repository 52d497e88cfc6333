#include "reference.h"

#include "support/alloc.h"

#include <math.h>
#include <stdlib.h>

// Of the error that a residual may have.
#define SAFE_MARGIN 4

Jacobi jacobi_start(const Poisson *problem) {
    size_t cells = poisson_cells(problem);
    Jacobi jacobi = {problem, (double)problem->spacing * problem->spacing,
                     .now = allocate(cells, sizeof(double)),
                     .before = allocate(cells, sizeof(double))};
    for (size_t i = 0; i < cells; i++) {
        jacobi.now[i] = jacobi.before[i] = problem->guess[i];
        double size = fmax(fabs(jacobi.now[i]), fabs(jacobi.source_weight * problem->source[i]));
        jacobi.largest = size > jacobi.largest ? size : jacobi.largest;
    }
    return jacobi;
}

void jacobi_sweep(Jacobi *jacobi) {
    const Poisson *problem = jacobi->problem;
    size_t nx = (size_t)problem->nx;
    double *old = jacobi->now, *fresh = jacobi->before, residual = -1, largest = jacobi->largest;
    for (size_t y = 1; y + 1 < (size_t)problem->ny; y++) {
        for (size_t i = y * nx + 1; i < (y + 1) * nx - 1; i++) {
            fresh[i] = (old[i - 1] + old[i + 1] + old[i - nx] + old[i + nx] +
                        jacobi->source_weight * problem->source[i]) /
                       4;
            largest = fabs(fresh[i]) > largest ? fabs(fresh[i]) : largest;
            if (fabs(fresh[i] - old[i]) > residual) {
                residual = fabs(fresh[i] - old[i]);
                jacobi->peak = i;
            }
        }
    }
    jacobi->now = fresh;
    jacobi->before = old;
    jacobi->residual = residual;
    jacobi->largest = largest;
    jacobi->sweeps++;
}

Jacobi jacobi_after(const Poisson *problem, int sweeps) {
    Jacobi jacobi = jacobi_start(problem);
    while (jacobi.sweeps < sweeps)
        jacobi_sweep(&jacobi);
    return jacobi;
}

void jacobi_free(Jacobi *jacobi) {
    free(jacobi->now);
    free(jacobi->before);
}

double rounding_bound(const Jacobi *jacobi) {
    return 16 * 0x1p-24 * jacobi->sweeps * jacobi->largest;
}

// A residual never grows from one sweep to the next, so the earlier checks are safe too.
InputHeader input_header(const Poisson *problem, const Settings *settings) {
    int sweeps = (int)setting(settings, "sweeps"), every = (int)setting(settings, "check_every");
    Jacobi jacobi = jacobi_after(problem, sweeps > every ? sweeps - every : 0);
    double earlier = jacobi.sweeps > 0 ? jacobi.residual : 4 * jacobi.largest;
    while (jacobi.sweeps < sweeps)
        jacobi_sweep(&jacobi);
    double last = jacobi.residual, margin = SAFE_MARGIN * 2 * rounding_bound(&jacobi);
    jacobi_free(&jacobi);

    InputHeader header = {problem->nx, problem->ny, sweeps, every, 0, problem->spacing};
    if (setting(settings, "capped") == 0 && sweeps % every == 0 && earlier - last > 2 * margin) {
        header.tolerance = (float)((earlier + last) / 2);
        header.max_sweeps = sweeps + 2 * every + 1;
    } else if (last > 2 * margin) {
        header.tolerance = (float)(last / 2);
    }
    return header;
}
