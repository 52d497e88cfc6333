// Lab 16: kernels put their edge planes straight into the neighbours' halos, with NVSHMEM.
// common/problems/diffusion/diffusion.h says what each function must do, and
// common/include/rank_slab.cuh has the slab and its kernels. Every rank runs all of this.
#include "diffusion.h"

#include "lab.h"
#include "rank_slab.cuh"

#include <nvshmem.h>
#include <nvshmemx.h>
#include <stdint.h>

struct Solver {
    Slab slab;
    float *change; // one value on the GPU, for the residual

    // SOLUTION ONLY
    cudaStream_t main_stream; // for the interior. Every step begins and ends in it.
    cudaStream_t edge_stream; // for the exchange, and for the first and the last plane
    cudaEvent_t step_begun, edges_done;
    // INSTEAD
    // cudaStream_t main_stream; // For step 4, add your other streams and events.
    // END
    // SOLUTION ONLY
    // For each of the two buffers and each side, how many blocks have put their part of that halo.
    uint64_t (*arrivals)[SIDES];
    int steps; // taken so far
    // INSTEAD
    // // For step 5, add your signals here.
    // END
};

static void start_communication(Solver *) {
    // STEP 1: Start NVSHMEM from MPI_COMM_WORLD. Each rank becomes the PE of the same number.
    MPI_Comm world = MPI_COMM_WORLD;
    nvshmemx_init_attr_t attributes = NVSHMEMX_INIT_ATTR_INITIALIZER;
    attributes.mpi_comm = &world;
    if (nvshmemx_init_attr(NVSHMEMX_INIT_WITH_MPI_COMM, &attributes) != 0)
        MPI_Abort(MPI_COMM_WORLD, 1);
    // END
}

static void allocate_buffers(Solver *solver) {
    // STEP 2: Allocate `now` and `next` in the symmetric heap.
    Slab *slab = &solver->slab;
    int most_planes = (slab->problem.nz + slab->ranks - 1) / slab->ranks;
    slab->now = (float *)nvshmem_malloc((most_planes + 2) * slab->plane_bytes);
    slab->next = (float *)nvshmem_malloc((most_planes + 2) * slab->plane_bytes);
    solver->arrivals = (uint64_t(*)[SIDES])nvshmem_calloc(2, sizeof *solver->arrivals);
    assert(slab->now && slab->next && solver->arrivals);
    // END
    CUDA_CHECK(cudaMalloc(&solver->change, sizeof(float)));
}

static void create_streams(Solver *solver) {
    // SOLUTION ONLY
    int low, high;
    CUDA_CHECK(cudaDeviceGetStreamPriorityRange(&low, &high));
    CUDA_CHECK(cudaStreamCreateWithPriority(&solver->main_stream, cudaStreamDefault, low));
    CUDA_CHECK(cudaStreamCreateWithPriority(&solver->edge_stream, cudaStreamDefault, high));
    CUDA_CHECK(cudaEventCreateWithFlags(&solver->step_begun, cudaEventDisableTiming));
    CUDA_CHECK(cudaEventCreateWithFlags(&solver->edges_done, cudaEventDisableTiming));
    // INSTEAD
    // // For step 4, create your other streams and events here.
    // CUDA_CHECK(cudaStreamCreate(&solver->main_stream));
    // END
}

static void exchange_halos(Solver *solver, cudaStream_t stream);

Solver *solver_create(const Problem *problem, const float *initial, int) {
    Solver *solver = (Solver *)calloc(1, sizeof(Solver));
    solver->slab = slab_of_this_rank(problem);
    start_communication(solver);
    allocate_buffers(solver);
    create_streams(solver);
    scatter_field(&solver->slab, initial);
    // SOLUTION ONLY
    exchange_halos(solver, solver->main_stream); // no step has put the first step's halos
    // END
    return solver;
}

void solver_fetch(Solver *solver, float *field) {
    gather_field(&solver->slab, field);
}

void solver_destroy(Solver *solver) {
    // SOLUTION ONLY
    nvshmem_free(solver->arrivals);
    // INSTEAD
    // // For step 5, free your signals here.
    // END
    nvshmem_free(solver->slab.now);
    nvshmem_free(solver->slab.next);
    nvshmem_finalize();
    // SOLUTION ONLY
    CUDA_CHECK(cudaEventDestroy(solver->step_begun));
    CUDA_CHECK(cudaEventDestroy(solver->edges_done));
    CUDA_CHECK(cudaStreamDestroy(solver->main_stream));
    CUDA_CHECK(cudaStreamDestroy(solver->edge_stream));
    // INSTEAD
    // // For step 4, release your other streams and events here.
    // CUDA_CHECK(cudaStreamDestroy(solver->main_stream));
    // END
    CUDA_CHECK(cudaFree(solver->change));
    free(solver);
}

// SOLUTION ONLY
// Where this slab's edge belongs, in cells from the start of the neighbour's buffer.
static size_t neighbours_halo(const Slab *slab, int side) {
    return (side == BELOW ? planes_of(slab, slab->rank - 1) + 1 : 0) * slab->plane;
}

// END
// Fills the halos of `now`. Work that is enqueued in `stream` afterwards sees the new halos.
static void exchange_halos(Solver *solver, cudaStream_t stream) {
    // STEP 3: Put each edge plane into the neighbour's halo, and then meet at a barrier.
    const Slab *slab = &solver->slab;
    for (int side = BELOW; side < SIDES; side++)
        if (slab->neighbours[side] != MPI_PROC_NULL)
            nvshmemx_float_put_on_stream(slab->now + neighbours_halo(slab, side),
                                         edge_of(slab, side), slab->plane, slab->neighbours[side],
                                         stream);
    nvshmemx_barrier_all_on_stream(stream);
    // END
}

// For a kernel of your own: returns the new value of cell `i` in the slab's plane `own`. Both count
// from 0, and the halo is not counted.
inline __device__ float stepped_cell(const Slab *slab, int own, int i) {
    Problem problem = slab->problem;
    int x = i % problem.nx, y = i / problem.nx, z = slab->first_z + own;
    ptrdiff_t row = problem.nx, plane = row * problem.ny;
    const float *cell = slab->now + (own + 1) * plane + i;
    Weights w = problem.weights;
    return w.centre * cell[0] + w.west * cell[x > 0 ? -1 : 0] +
           w.east * cell[x < problem.nx - 1 ? 1 : 0] + w.south * cell[y > 0 ? -row : 0] +
           w.north * cell[y < problem.ny - 1 ? row : 0] + w.below * cell[z > 0 ? -plane : 0] +
           w.above * cell[z < problem.nz - 1 ? plane : 0];
}

// SOLUTION ONLY
// A block sends its cells in one put. A network is slow with many small ones.
enum { THREADS = 256, CELLS_PER_BLOCK = 1024 };

// Steps the first plane where blockIdx.y is 0, and the last where it is 1. A slab of one plane has
// only the first, which goes to both neighbours.
__global__ void step_and_put_edges(Slab slab, size_t halo_below, size_t halo_above,
                                   uint64_t *arrivals) {
    int own = blockIdx.y == 0 ? 0 : slab.planes - 1;
    int first = blockIdx.x * CELLS_PER_BLOCK;
    int count = min(CELLS_PER_BLOCK, (int)slab.plane - first);
    float *part = slab.next + (own + 1) * slab.plane + first;
    for (int i = threadIdx.x; i < count; i += THREADS)
        part[i] = stepped_cell(&slab, own, first + i);
    __syncthreads();
    // To the neighbour below, this slab lies above. So that is the signal that it gets.
    if (own == 0 && slab.neighbours[BELOW] != MPI_PROC_NULL)
        nvshmemx_float_put_signal_block(slab.next + halo_below + first, part, count,
                                        &arrivals[ABOVE], 1, NVSHMEM_SIGNAL_ADD,
                                        slab.neighbours[BELOW]);
    if (own == slab.planes - 1 && slab.neighbours[ABOVE] != MPI_PROC_NULL)
        nvshmemx_float_put_signal_block(slab.next + halo_above + first, part, count,
                                        &arrivals[BELOW], 1, NVSHMEM_SIGNAL_ADD,
                                        slab.neighbours[ABOVE]);
}

// One thread is enough, and it leaves the SMs to the interior meanwhile.
__global__ void wait_for_halos(Slab slab, uint64_t *arrivals, uint64_t expected) {
    for (int side = BELOW; side < SIDES; side++)
        if (slab.neighbours[side] != MPI_PROC_NULL)
            nvshmem_signal_wait_until(&arrivals[side], NVSHMEM_CMP_GE, expected);
}

// The wait also makes the puts safe. A neighbour's signals follow its reads of the halo that they
// will overwrite, since the same blocks make both.
static void step_edges(const Solver *solver, cudaStream_t stream) {
    const Slab *slab = &solver->slab;
    dim3 grid(blocks_for(slab->plane, CELLS_PER_BLOCK), slab->planes > 1 ? 2 : 1);
    uint64_t times_filled = (solver->steps + 1) / 2; // the halos of `now`, by every other step
    uint64_t *arrivals = solver->arrivals[solver->steps % 2], expected = times_filled * grid.x;
    void *arguments[] = {(void *)slab, &arrivals, &expected};
    if (nvshmemx_collective_launch((void *)wait_for_halos, 1, 1, arguments, 0, stream) != 0)
        MPI_Abort(MPI_COMM_WORLD, 1);
    step_and_put_edges<<<grid, THREADS, 0, stream>>>(*slab, neighbours_halo(slab, BELOW),
                                                     neighbours_halo(slab, ABOVE),
                                                     solver->arrivals[(solver->steps + 1) % 2]);
    CUDA_CHECK(cudaGetLastError());
}

// END
static void take_step(Solver *solver) {
    Slab *slab = &solver->slab;
    // SOLUTION ONLY
    // The edge stream forks off here, so that it follows all of the previous step.
    CUDA_CHECK(cudaEventRecord(solver->step_begun, solver->main_stream));
    CUDA_CHECK(cudaStreamWaitEvent(solver->edge_stream, solver->step_begun));
    if (slab->planes > 2)
        step_planes(slab, 1, slab->planes - 2, solver->main_stream);
    step_edges(solver, solver->edge_stream);
    // It joins the main stream again, so that all of the next step follows it.
    CUDA_CHECK(cudaEventRecord(solver->edges_done, solver->edge_stream));
    CUDA_CHECK(cudaStreamWaitEvent(solver->main_stream, solver->edges_done));
    swap_buffers(slab);
    solver->steps++;
    // INSTEAD
    // // This step is right, but the host starts the puts, and all PEs meet at a barrier.
    // // Steps 4 and 5 replace it.
    // if (slab->ranks > 1)
    //     exchange_halos(solver, solver->main_stream);
    // step_planes(slab, 0, slab->planes, solver->main_stream);
    // swap_buffers(slab);
    // END
}

float solver_residual(Solver *solver) {
    find_largest_change(&solver->slab, solver->change, solver->main_stream);
    float residual;
    CUDA_CHECK(cudaMemcpy(&residual, solver->change, sizeof(float), cudaMemcpyDeviceToHost));
    MPI_Allreduce(MPI_IN_PLACE, &residual, 1, MPI_FLOAT, MPI_MAX, MPI_COMM_WORLD);
    return residual;
}

void solver_advance(Solver *solver, int steps) {
    for (int step = 0; step < steps; step++)
        take_step(solver);
}
