// A plain diffusion kernel for one slab of the grid, for the labs that are about something else.
#ifndef HALOLAB_PLAIN_KERNEL_CUH
#define HALOLAB_PLAIN_KERNEL_CUH

#include "diffusion.h"
#include "lab.h"

// Takes one step for `planes` planes of the grid, from plane `first_z` on:
//
//   diffuse_slab<<<slab_grid(problem, planes), slab_block(), 0, stream>>>(
//       in, out, *problem, first_z);
//
// `in` and `out` point at plane `first_z`. The kernel also reads the plane just before `in` and the
// one just after its last, unless the grid ends there.
static __global__ void diffuse_slab(const float *in, float *out, Problem problem, int first_z) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = first_z + blockIdx.z;
    if (x >= problem.nx || y >= problem.ny)
        return;
    ptrdiff_t row = problem.nx, plane = row * problem.ny;
    ptrdiff_t i = x + row * y + plane * blockIdx.z;
    const float *cell = in + i;
    Weights w = problem.weights;
    out[i] = w.centre * cell[0] + w.west * cell[x > 0 ? -1 : 0] +
             w.east * cell[x < problem.nx - 1 ? 1 : 0] + w.south * cell[y > 0 ? -row : 0] +
             w.north * cell[y < problem.ny - 1 ? row : 0] + w.below * cell[z > 0 ? -plane : 0] +
             w.above * cell[z < problem.nz - 1 ? plane : 0];
}

static inline dim3 slab_block(void) {
    return dim3(32, 4);
}

static inline dim3 slab_grid(const Problem *problem, int planes) {
    return dim3(blocks_for(problem->nx, slab_block().x), blocks_for(problem->ny, slab_block().y),
                planes);
}

#endif
