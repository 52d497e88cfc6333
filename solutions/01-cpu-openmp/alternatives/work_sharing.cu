// A work-sharing loop over rows, a single thread that swaps, and a count of the cells by reduction.
#include "diffusion.h"

#include <algorithm>
#include <assert.h>
#include <vector>

struct Solver {
    Problem p;
    int threads;
    std::vector<float> now, next;
};

Solver *solver_create(const Problem *problem, const float *initial, int threads) {
    std::vector<float> field(initial, initial + grid_cells(problem));
    return new Solver{*problem, threads, field, field};
}

static float at(const Solver *s, int x, int y, int z) {
    x = std::min(std::max(x, 0), s->p.nx - 1);
    y = std::min(std::max(y, 0), s->p.ny - 1);
    z = std::min(std::max(z, 0), s->p.nz - 1);
    return s->now[x + s->p.nx * (y + (size_t)s->p.ny * z)];
}

void solver_advance(Solver *s, int steps) {
    const Weights w = s->p.weights;
    double cells = 0;
#pragma omp parallel num_threads(s->threads)
    for (int step = 0; step < steps; step++) {
#pragma omp for collapse(2) reduction(+ : cells)
        for (int z = 0; z < s->p.nz; z++)
            for (int y = 0; y < s->p.ny; y++)
                for (int x = 0; x < s->p.nx; x++, cells++)
                    s->next[x + s->p.nx * (y + (size_t)s->p.ny * z)] =
                        w.above * at(s, x, y, z + 1) + w.below * at(s, x, y, z - 1) +
                        w.north * at(s, x, y + 1, z) + w.south * at(s, x, y - 1, z) +
                        w.east * at(s, x + 1, y, z) + w.west * at(s, x - 1, y, z) +
                        w.centre * at(s, x, y, z);
#pragma omp single
        s->now.swap(s->next);
    }
    assert(cells == (double)steps * (double)s->now.size());
}

void solver_fetch(Solver *s, float *field) {
    std::copy(s->now.begin(), s->now.end(), field);
}

void solver_destroy(Solver *s) {
    delete s;
}
