#include "common/problems/diffusion_problem.h"

#include "common/problems/random.h"

enum { FOR_WEIGHTS, FOR_FIELD };

Problem diffusion_problem(const Settings *settings) {
    // In 4096ths, so that the sum is exact. They lie far enough apart for a mix-up to show.
    int parts[6] = {200, 280, 360, 440, 520, 600}, centre = 4096;
    Random random = random_for((uint64_t)setting(settings, "seed"), FOR_WEIGHTS);
    float weights[6];
    for (int i = 0; i < 6; i++) {
        int pick = random_between(&random, i, 5),
            part = parts[pick] + random_between(&random, 0, 31);
        parts[pick] = parts[i];
        weights[i] = (float)part / 4096;
        centre -= part;
    }
    return (Problem){(int)setting(settings, "nx"),
                     (int)setting(settings, "ny"),
                     (int)setting(settings, "nz"),
                     {(float)centre / 4096, weights[0], weights[1], weights[2], weights[3],
                      weights[4], weights[5]}};
}

void diffusion_initial_field(const Settings *settings, float *field) {
    Problem problem = diffusion_problem(settings);
    Random random = random_for((uint64_t)setting(settings, "seed"), FOR_FIELD);
    size_t hot_plane = (size_t)setting(settings, "hot_plane");
    for (size_t i = 0; i < grid_cells(&problem); i++)
        field[i] = random_fraction(&random) * (hot_plane ? 0.25F : 1);
    if (hot_plane)
        field[(hot_plane - 1) * plane_cells(&problem) + (size_t)(problem.ny / 2) * problem.nx +
              problem.nx / 2] = 1;
}

typedef struct {
    const float *centre, *south, *north, *below, *above;
} Rows;

static inline float weigh(Weights w, Rows rows, int x, int west, int east) {
    return (float)((double)w.centre * rows.centre[x] + (double)w.west * rows.centre[west] +
                   (double)w.east * rows.centre[east] + (double)w.south * rows.south[x] +
                   (double)w.north * rows.north[x] + (double)w.below * rows.below[x] +
                   (double)w.above * rows.above[x]);
}

static void step_row(Weights w, Rows rows, int nx, float *restrict out) {
    out[0] = weigh(w, rows, 0, 0, nx > 1);
    for (int x = 1; x < nx - 1; x++)
        out[x] = weigh(w, rows, x, x - 1, x + 1);
    out[nx - 1] = weigh(w, rows, nx - 1, nx - 1 - (nx > 1), nx - 1);
}

void diffusion_step_planes(const Problem *problem, const float *in, float *out, int first_z,
                           int end_z) {
    size_t row = (size_t)problem->nx, plane = plane_cells(problem);
    in += plane * (size_t)first_z;
    out += plane * (size_t)first_z;
    for (int z = first_z; z < end_z; z++) {
        for (int y = 0; y < problem->ny; y++, in += row, out += row) {
            Rows rows = {in, y > 0 ? in - row : in, y < problem->ny - 1 ? in + row : in,
                         z > 0 ? in - plane : in, z < problem->nz - 1 ? in + plane : in};
            step_row(problem->weights, rows, problem->nx, out);
        }
    }
}

void diffusion_step(const Problem *problem, const float *in, float *out) {
    diffusion_step_planes(problem, in, out, 0, problem->nz);
}

// Summing seven products in any order, fused or not, errs by at most 7 units of 2^-24 of the
// largest value, and the reference by 1. A step averages, so it never enlarges earlier errors.
// Doubling the 8 admits rearrangements such as centre + weight * (neighbour - centre).
double diffusion_tolerance(int steps) {
    return 16 * 0x1p-24 * steps;
}
