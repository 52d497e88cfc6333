#include "serial.h"

void serial_step(const float *in, float *out, Problem problem) {
    int nx = problem.nx, ny = problem.ny, nz = problem.nz;
    size_t plane = plane_cells(&problem), i = 0;
    Weights w = problem.weights;
    for (int z = 0; z < nz; z++)
        for (int y = 0; y < ny; y++)
            for (int x = 0; x < nx; x++, i++)
                out[i] = w.centre * in[i] + w.west * in[x > 0 ? i - 1 : i] +
                         w.east * in[x < nx - 1 ? i + 1 : i] + w.south * in[y > 0 ? i - nx : i] +
                         w.north * in[y < ny - 1 ? i + nx : i] +
                         w.below * in[z > 0 ? i - plane : i] +
                         w.above * in[z < nz - 1 ? i + plane : i];
}
