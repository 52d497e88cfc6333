// What labs 04 to 08 taught, ready to use in labs 13 to 16: one MPI rank's slab, on its own GPU.
#ifndef HALOLAB_RANK_SLAB_CUH
#define HALOLAB_RANK_SLAB_CUH

#include "diffusion.h"
#include "lab.h"
#include "plain_kernel.cuh"

#include <mpi.h>
#include <stdlib.h>

enum { BELOW, ABOVE, SIDES };

// Each buffer holds at least planes + 2 planes: the lower halo, the slab's own planes, and the
// upper halo. A step reads `now` and writes `next`. The answer allocates both.
typedef struct {
    Problem problem;
    size_t plane, plane_bytes; // the cells in one plane, and their size
    int rank, ranks;
    int neighbours[SIDES]; // their ranks, or MPI_PROC_NULL at the domain boundary
    int first_z, planes;
    float *now, *next;
} Slab;

static inline int first_z_of(const Slab *slab, int rank) {
    return slab->problem.nz * rank / slab->ranks;
}

// Slabs differ by one plane at most.
static inline int planes_of(const Slab *slab, int rank) {
    return first_z_of(slab, rank + 1) - first_z_of(slab, rank);
}

// Chooses this rank's GPU by its local rank, makes it current, and splits the domain.
static inline Slab slab_of_this_rank(const Problem *problem) {
    MPI_Comm node;
    int local_rank, gpus;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &local_rank);
    MPI_Comm_free(&node);
    CUDA_CHECK(cudaGetDeviceCount(&gpus));
    CUDA_CHECK(cudaSetDevice(local_rank % gpus));

    Slab slab = {};
    slab.problem = *problem;
    slab.plane = plane_cells(problem);
    slab.plane_bytes = slab.plane * sizeof(float);
    MPI_Comm_rank(MPI_COMM_WORLD, &slab.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &slab.ranks);
    slab.neighbours[BELOW] = slab.rank > 0 ? slab.rank - 1 : MPI_PROC_NULL;
    slab.neighbours[ABOVE] = slab.rank < slab.ranks - 1 ? slab.rank + 1 : MPI_PROC_NULL;
    slab.first_z = first_z_of(&slab, slab.rank);
    slab.planes = planes_of(&slab, slab.rank);
    return slab;
}

// The plane of `now` that the neighbour on this side needs.
static inline float *edge_of(const Slab *slab, int side) {
    return slab->now + (side == BELOW ? 1 : slab->planes) * slab->plane;
}

// The plane of `now` that the neighbour on this side must fill.
static inline float *halo_of(const Slab *slab, int side) {
    return slab->now + (side == BELOW ? 0 : slab->planes + 1) * slab->plane;
}

// Enqueues a step of `count` of the slab's own planes, of which the first is number 0.
static inline void step_planes(const Slab *slab, int first, int count, cudaStream_t stream) {
    size_t offset = (first + 1) * slab->plane;
    diffuse_slab<<<slab_grid(&slab->problem, count), slab_block(), 0, stream>>>(
        slab->now + offset, slab->next + offset, slab->problem, slab->first_z + first);
    CUDA_CHECK(cudaGetLastError());
}

static inline void swap_buffers(Slab *slab) {
    float *old = slab->now;
    slab->now = slab->next;
    slab->next = old;
}

// Every rank's share of the field, in cells, for MPI_Scatterv and MPI_Gatherv. The first half holds
// the counts, and the second the offsets.
static inline int *shares_of_field(const Slab *slab) {
    int *shares = (int *)malloc(2 * sizeof(int) * slab->ranks);
    for (int rank = 0; rank < slab->ranks; rank++) {
        shares[rank] = (int)(planes_of(slab, rank) * slab->plane);
        shares[slab->ranks + rank] = (int)(first_z_of(slab, rank) * slab->plane);
    }
    return shares;
}

// Copies the slab's own planes from rank 0's field into both buffers, and waits until they are
// there. It leaves the halos unwritten.
static inline void scatter_field(const Slab *slab, const float *field) {
    size_t bytes = slab->planes * slab->plane_bytes;
    float *own = (float *)malloc(bytes);
    int *shares = shares_of_field(slab);
    MPI_Scatterv(field, shares, shares + slab->ranks, MPI_FLOAT, own, shares[slab->rank], MPI_FLOAT,
                 0, MPI_COMM_WORLD);
    CUDA_CHECK(cudaMemcpy(slab->now + slab->plane, own, bytes, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpy(slab->next + slab->plane, slab->now + slab->plane, bytes,
                          cudaMemcpyDeviceToDevice));
    CUDA_CHECK(cudaDeviceSynchronize());
    free(shares);
    free(own);
}

// Waits for all of the GPU's streams, and copies the own planes of `now` into rank 0's field.
static inline void gather_field(const Slab *slab, float *field) {
    size_t bytes = slab->planes * slab->plane_bytes;
    float *own = (float *)malloc(bytes);
    int *shares = shares_of_field(slab);
    CUDA_CHECK(cudaDeviceSynchronize());
    CUDA_CHECK(cudaMemcpy(own, slab->now + slab->plane, bytes, cudaMemcpyDeviceToHost));
    MPI_Gatherv(own, shares[slab->rank], MPI_FLOAT, field, shares, shares + slab->ranks, MPI_FLOAT,
                0, MPI_COMM_WORLD);
    free(shares);
    free(own);
}

// There is no atomicMax for floats. But those that are not negative are in the same order as their
// bits are, when read as integers.
static __global__ void raise_to_largest_change(const float *now, const float *before, size_t cells,
                                               float *largest) {
    float mine = 0;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < cells;
         i += (size_t)gridDim.x * blockDim.x)
        mine = fmaxf(mine, fabsf(now[i] - before[i]));
    for (int distance = warpSize / 2; distance > 0; distance /= 2)
        mine = fmaxf(mine, __shfl_down_sync(0xffffffff, mine, distance));
    if (threadIdx.x % warpSize == 0)
        atomicMax((int *)largest, __float_as_int(mine));
}

// Enqueues work that finds the largest change of this slab's own cells in the latest step, or 0
// before the first. It leaves that in `largest`, one float of GPU memory.
static inline void find_largest_change(const Slab *slab, float *largest, cudaStream_t stream) {
    enum { THREADS = 256, CELLS_PER_THREAD = 16 };
    size_t cells = slab->planes * slab->plane;
    CUDA_CHECK(cudaMemsetAsync(largest, 0, sizeof(float), stream));
    raise_to_largest_change<<<blocks_for(cells, THREADS * CELLS_PER_THREAD), THREADS, 0, stream>>>(
        slab->now + slab->plane, slab->next + slab->plane, cells, largest);
    CUDA_CHECK(cudaGetLastError());
}

#endif
