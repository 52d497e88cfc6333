// Lab 17: Poisson's equation by Jacobi sweeps. README.md has the specification.
// SOLUTION ONLY
// There is an MPI rank for each GPU. Its edge rows travel while its interior is computed.
#include "grid_file.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

#define CUDA_CHECK(call) require_success(call, #call)

static void stop_if(const char *error, const char *subject) {
    if (!error)
        return;
    fprintf(stderr, "poisson: %s: %s\n", subject, error);
    MPI_Abort(MPI_COMM_WORLD, 1);
}

static void require_success(cudaError_t result, const char *call) {
    stop_if(result == cudaSuccess ? NULL : cudaGetErrorString(result), call);
}

// ---- The kernel ----

enum { BLOCK_X = 32, BLOCK_Y = 8 };

// A slab's buffers have its own rows, from row 1, between two halo rows. In the first and the last
// slab, the outer halo is the domain boundary.
struct Arrays {
    float *now, *next, *f;
    int nx;
    size_t pitch; // in floats. It is a multiple of 4, so that every row starts a float4.
    float spacing_squared;
    float *residual;
};

static __device__ float4 load4(const float *cells) {
    return *(const float4 *)cells;
}

// A cell of the domain boundary, or of the padding, keeps its value.
static __device__ float relax(const Arrays &a, int x, float centre, float neighbours, float f) {
    return x > 0 && x < a.nx - 1 ? 0.25f * (neighbours + a.spacing_squared * f) : centre;
}

// Updates four cells from column x of one row, and returns their largest change.
static __device__ float update4(const Arrays &a, int x, int row) {
    size_t i = row * a.pitch + x;
    float4 centre = load4(a.now + i), f = load4(a.f + i);
    float4 south = load4(a.now + i - a.pitch), north = load4(a.now + i + a.pitch);
    float west = x > 0 ? a.now[i - 1] : 0, east = x + 4 < a.nx ? a.now[i + 4] : 0;
    float4 u = make_float4(relax(a, x, centre.x, west + centre.y + south.x + north.x, f.x),
                           relax(a, x + 1, centre.y, centre.x + centre.z + south.y + north.y, f.y),
                           relax(a, x + 2, centre.z, centre.y + centre.w + south.z + north.z, f.z),
                           relax(a, x + 3, centre.w, centre.z + east + south.w + north.w, f.w));
    *(float4 *)(a.next + i) = u;
    return fmaxf(fmaxf(fabsf(u.x - centre.x), fabsf(u.y - centre.y)),
                 fmaxf(fabsf(u.z - centre.z), fabsf(u.w - centre.w)));
}

// Sweeps `count` rows, which start at row `first` and lie `stride` apart.
__global__ void sweep_rows(Arrays a, int first, int count, int stride, bool is_checked) {
    int x = 4 * (blockIdx.x * BLOCK_X + threadIdx.x), k = blockIdx.y * BLOCK_Y + threadIdx.y;
    float change = x < a.nx && k < count ? update4(a, x, first + k * stride) : 0;
    if (!is_checked)
        return;
    // Atomics on one address take turns, so a block makes only one. Each row of threads is a warp.
    __shared__ float of_warp[BLOCK_Y];
    for (int distance = 16; distance > 0; distance /= 2)
        change = fmaxf(change, __shfl_down_sync(0xffffffff, change, distance));
    if (threadIdx.x == 0)
        of_warp[threadIdx.y] = change;
    __syncthreads();
    if (threadIdx.x != 0 || threadIdx.y != 0)
        return;
    for (int warp = 1; warp < BLOCK_Y; warp++)
        change = fmaxf(change, of_warp[warp]);
    // Floats that are not negative are in the same order as their bits.
    atomicMax((int *)a.residual, __float_as_int(change));
}

static void launch(const Arrays &a, int first, int count, int stride, bool is_checked,
                   cudaStream_t stream) {
    dim3 grid((a.pitch / 4 + BLOCK_X - 1) / BLOCK_X, (count + BLOCK_Y - 1) / BLOCK_Y);
    sweep_rows<<<grid, dim3(BLOCK_X, BLOCK_Y), 0, stream>>>(a, first, count, stride, is_checked);
    CUDA_CHECK(cudaGetLastError());
}

// ---- One rank's slab ----

struct Slab {
    int rank, ranks;
    int rows;         // its own
    int below, above; // the neighbouring ranks, or MPI_PROC_NULL
    Arrays arrays;
    size_t bytes;   // of one of the arrays
    float *staging; // four pinned rows; NULL if MPI takes device memory
    cudaStream_t edge_stream, interior_stream;
    cudaEvent_t interior_done;
};

// The interior rows, 1 to ny - 2, are shared out. A rank's own end where the next one's start.
static int first_row_of(const Problem &problem, int rank, int ranks) {
    return 1 + (long long)(problem.ny - 2) * rank / ranks;
}

static void choose_gpu(void) {
    MPI_Comm node;
    int local_rank, gpus;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &local_rank);
    MPI_Comm_free(&node);
    CUDA_CHECK(cudaGetDeviceCount(&gpus));
    CUDA_CHECK(cudaSetDevice(local_rank % gpus));
}

static bool mpi_is_cuda_aware(void) {
#ifdef MPIX_CUDA_AWARE_SUPPORT
    return MPIX_Query_cuda_support() == 1;
#else
    return false;
#endif
}

static float *host_rows(const Problem &problem, int rows) {
    float *values = (float *)malloc((size_t)rows * problem.nx * sizeof(float));
    stop_if(values ? NULL : "out of memory", "malloc");
    return values;
}

static float *upload(const Slab &slab, const float *values) {
    float *buffer;
    size_t row_bytes = slab.arrays.nx * sizeof(float);
    CUDA_CHECK(cudaMalloc(&buffer, slab.bytes));
    CUDA_CHECK(cudaMemset(buffer, 0, slab.bytes));
    CUDA_CHECK(cudaMemcpy2D(buffer, slab.arrays.pitch * sizeof(float), values, row_bytes, row_bytes,
                            slab.rows + 2, cudaMemcpyHostToDevice));
    return buffer;
}

// Each rank reads its own rows and their halos, so the first sweep needs no exchange.
static void load_arrays(Slab *slab, const Problem &problem, const char *path, int first_row) {
    float *u = host_rows(problem, slab->rows + 2), *f = host_rows(problem, slab->rows + 2);
    stop_if(read_rows(path, problem, first_row - 1, slab->rows + 2, u, f), path);
    Arrays *a = &slab->arrays;
    a->nx = problem.nx;
    a->pitch = (problem.nx + 3) / 4 * 4;
    a->spacing_squared = problem.spacing * problem.spacing;
    slab->bytes = (slab->rows + 2) * a->pitch * sizeof(float);
    a->now = upload(*slab, u);
    a->next = upload(*slab, u); // for its domain boundary
    a->f = upload(*slab, f);
    CUDA_CHECK(cudaMalloc(&a->residual, sizeof(float)));
    free(u);
    free(f);
}

static Slab slab_create(const Problem &problem, const char *path) {
    Slab slab = {};
    MPI_Comm_rank(MPI_COMM_WORLD, &slab.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &slab.ranks);
    stop_if(slab.ranks > problem.ny - 2 ? "it has fewer interior rows than ranks" : NULL, path);
    int first_row = first_row_of(problem, slab.rank, slab.ranks);
    slab.rows = first_row_of(problem, slab.rank + 1, slab.ranks) - first_row;
    slab.below = slab.rank > 0 ? slab.rank - 1 : MPI_PROC_NULL;
    slab.above = slab.rank < slab.ranks - 1 ? slab.rank + 1 : MPI_PROC_NULL;
    choose_gpu();
    load_arrays(&slab, problem, path, first_row);
    if (!mpi_is_cuda_aware())
        CUDA_CHECK(cudaMallocHost(&slab.staging, 4 * problem.nx * sizeof(float)));
    int least, greatest;
    CUDA_CHECK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    CUDA_CHECK(cudaStreamCreateWithPriority(&slab.edge_stream, cudaStreamDefault, greatest));
    CUDA_CHECK(cudaStreamCreateWithPriority(&slab.interior_stream, cudaStreamDefault, least));
    CUDA_CHECK(cudaEventCreateWithFlags(&slab.interior_done, cudaEventDisableTiming));
    return slab;
}

static void slab_destroy(Slab *slab) {
    CUDA_CHECK(cudaFree(slab->arrays.now));
    CUDA_CHECK(cudaFree(slab->arrays.next));
    CUDA_CHECK(cudaFree(slab->arrays.f));
    CUDA_CHECK(cudaFree(slab->arrays.residual));
    CUDA_CHECK(cudaFreeHost(slab->staging));
    CUDA_CHECK(cudaStreamDestroy(slab->edge_stream));
    CUDA_CHECK(cudaStreamDestroy(slab->interior_stream));
    CUDA_CHECK(cudaEventDestroy(slab->interior_done));
}

// ---- The sweeps ----

// Sends the edge rows that this sweep writes, and receives the next sweep's halos.
static void exchange_halos(const Slab &slab) {
    const Arrays &a = slab.arrays;
    size_t row_bytes = a.nx * sizeof(float);
    int neighbours[] = {slab.below, slab.above};
    float *edges[] = {a.next + a.pitch, a.next + slab.rows * a.pitch};
    float *halos[] = {a.next, a.next + (slab.rows + 1) * a.pitch};
    float *sent[2], *received[2];
    for (int side = 0; side < 2; side++) {
        sent[side] = slab.staging ? slab.staging + side * a.nx : edges[side];
        received[side] = slab.staging ? slab.staging + (side + 2) * a.nx : halos[side];
        if (slab.staging && neighbours[side] != MPI_PROC_NULL)
            CUDA_CHECK(cudaMemcpyAsync(sent[side], edges[side], row_bytes, cudaMemcpyDeviceToHost,
                                       slab.edge_stream));
    }
    // MPI knows nothing of streams. This wait also lets the next interior read the new edges.
    CUDA_CHECK(cudaStreamSynchronize(slab.edge_stream));
    for (int to = 0; to < 2; to++) {
        int from = 1 - to;
        MPI_Sendrecv(sent[to], a.nx, MPI_FLOAT, neighbours[to], 0, received[from], a.nx, MPI_FLOAT,
                     neighbours[from], 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (slab.staging && neighbours[from] != MPI_PROC_NULL)
            CUDA_CHECK(cudaMemcpyAsync(halos[from], received[from], row_bytes,
                                       cudaMemcpyHostToDevice, slab.edge_stream));
    }
}

static void sweep(Slab *slab, bool is_checked) {
    Arrays *a = &slab->arrays;
    int rows = slab->rows;
    CUDA_CHECK(cudaStreamWaitEvent(slab->edge_stream, slab->interior_done)); // the previous one
    launch(*a, 1, rows > 1 ? 2 : 1, rows - 1, is_checked, slab->edge_stream);
    if (rows > 2)
        launch(*a, 2, rows - 2, 1, is_checked, slab->interior_stream);
    CUDA_CHECK(cudaEventRecord(slab->interior_done, slab->interior_stream));
    exchange_halos(*slab);
    float *old = a->now;
    a->now = a->next;
    a->next = old;
}

// The fill and the copy are in the default stream, so they synchronise implicitly with both others.
static float checked_sweep(Slab *slab) {
    float own, residual;
    CUDA_CHECK(cudaMemset(slab->arrays.residual, 0, sizeof(float)));
    sweep(slab, true);
    CUDA_CHECK(cudaMemcpy(&own, slab->arrays.residual, sizeof own, cudaMemcpyDeviceToHost));
    MPI_Allreduce(&own, &residual, 1, MPI_FLOAT, MPI_MAX, MPI_COMM_WORLD);
    return residual;
}

static Outcome solve(Slab *slab, const Problem &problem) {
    for (int sweeps = 1;; sweeps++) {
        bool is_last = sweeps == problem.max_sweeps;
        if (sweeps % problem.check_every != 0 && !is_last) {
            sweep(slab, false);
            continue;
        }
        float residual = checked_sweep(slab);
        if (residual < problem.tolerance || is_last)
            return {sweeps, residual};
    }
}

// ---- The output, and the times ----

// The first and the last rank add their row of the domain boundary.
static void save(const Slab &slab, const Problem &problem, Outcome outcome, const char *path) {
    int *firsts = (int *)calloc(slab.ranks, sizeof(int));
    int *counts = (int *)calloc(slab.ranks, sizeof(int));
    for (int rank = 0; rank < slab.ranks; rank++) {
        int end = rank < slab.ranks - 1 ? first_row_of(problem, rank + 1, slab.ranks) : problem.ny;
        firsts[rank] = rank > 0 ? first_row_of(problem, rank, slab.ranks) : 0;
        counts[rank] = end - firsts[rank];
    }
    const Arrays &a = slab.arrays;
    size_t row_bytes = a.nx * sizeof(float);
    float *own = host_rows(problem, counts[slab.rank]);
    float *whole = slab.rank == 0 ? host_rows(problem, problem.ny) : NULL;
    CUDA_CHECK(cudaMemcpy2D(own, row_bytes, slab.rank == 0 ? a.now : a.now + a.pitch,
                            a.pitch * sizeof(float), row_bytes, counts[slab.rank],
                            cudaMemcpyDeviceToHost));
    MPI_Datatype row_type; // so that MPI's counts, which are ints, count rows
    MPI_Type_contiguous(a.nx, MPI_FLOAT, &row_type);
    MPI_Type_commit(&row_type);
    MPI_Gatherv(own, counts[slab.rank], row_type, whole, counts, firsts, row_type, 0,
                MPI_COMM_WORLD);
    MPI_Type_free(&row_type);
    if (slab.rank == 0)
        stop_if(write_result(path, problem, outcome, whole), path);
    free(own);
    free(whole);
    free(firsts);
    free(counts);
}

// The time once every GPU has finished what it was given.
static double time_when_idle(void) {
    CUDA_CHECK(cudaDeviceSynchronize());
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Wtime();
}

// Bytes read plus written in a second, by a copy within each GPU. The first copy warms up.
static double copy_bandwidth(const Slab &slab) {
    enum { COPIES = 10 };
    double start = 0;
    for (int copy = 0; copy <= COPIES; copy++) {
        if (copy == 1)
            start = time_when_idle();
        CUDA_CHECK(cudaMemcpyAsync(slab.arrays.next, slab.arrays.f, slab.bytes,
                                   cudaMemcpyDeviceToDevice, 0));
    }
    return 2.0 * slab.bytes * COPIES / (time_when_idle() - start);
}

static void report(const Slab &slab, const Problem &problem, Outcome outcome, double seconds) {
    // A sweep reads u and f, and writes u.
    double bytes = 3.0 * sizeof(float) * (problem.nx - 2) * (problem.ny - 2) / slab.ranks;
    double each = seconds / outcome.sweeps, limit = copy_bandwidth(slab);
    if (slab.rank == 0)
        printf("%d sweeps, residual %.4g\n"
               "ranks: %d, time of a sweep: %.1f us, each GPU: %.4g GB/s, a copy: %.4g GB/s\n",
               outcome.sweeps, outcome.residual, slab.ranks, each * 1e6, bytes / each * 1e-9,
               limit * 1e-9);
}
// INSTEAD
// #include <stdio.h>
// #include <stdlib.h>
// #define TODO(n, text) (printf("%s:%d: TODO %d: %s\n", __FILE__, __LINE__, n, text), exit(1))
// END

int main(int count, char **arguments) {
    // STEP 1: Replace this file with your own program. Start with one GPU.
    MPI_Init(&count, &arguments);
    stop_if(count == 3 ? NULL : "poisson INPUT OUTPUT", "usage");
    Problem problem;
    stop_if(read_problem(arguments[1], &problem), arguments[1]);
    Slab slab = slab_create(problem, arguments[1]);

    double start = time_when_idle();
    Outcome outcome = solve(&slab, problem);
    double seconds = time_when_idle() - start;

    save(slab, problem, outcome, arguments[2]);
    report(slab, problem, outcome, seconds);
    slab_destroy(&slab);
    MPI_Finalize();
    // END
}
