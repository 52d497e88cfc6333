// A dynamic schedule over planes, a team for each step, and each cell added up term by term.
#include "diffusion.h"

#include <utility>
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

static void step_plane(const Problem &p, const float *in, float *out, int z) {
    int row = p.nx, plane = p.nx * p.ny;
    for (int i = z * plane; i < (z + 1) * plane; i++) {
        int x = i % row, y = i % plane / row;
        out[i] = p.weights.centre * in[i];
        out[i] += p.weights.west * in[i - (x > 0)] + p.weights.east * in[i + (x < p.nx - 1)];
        out[i] += p.weights.south * in[i - row * (y > 0)];
        out[i] += p.weights.north * in[i + row * (y < p.ny - 1)];
        out[i] += p.weights.below * in[i - plane * (z > 0)];
        out[i] += p.weights.above * in[i + plane * (z < p.nz - 1)];
    }
}

void solver_advance(Solver *s, int steps) {
    for (int step = 0; step < steps; step++) {
#pragma omp parallel for num_threads(s->threads) schedule(guided)
        for (int z = 0; z < s->p.nz; z++)
            step_plane(s->p, s->now.data(), s->next.data(), z);
        std::swap(s->now, s->next);
    }
}

void solver_fetch(Solver *s, float *field) {
    std::copy(s->now.begin(), s->now.end(), field);
}

void solver_destroy(Solver *s) {
    delete s;
}
