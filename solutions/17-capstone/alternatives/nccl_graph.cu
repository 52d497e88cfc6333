// A rank for each GPU, with halos and the residual by NCCL. Each sweep is one launch of a graph,
// and each rank writes its own part of the output.
#include <mpi.h>
#include <nccl.h>
#include <stdio.h>
#include <stdlib.h>

#include <fcntl.h>
#include <unistd.h>

#define CUDA_CHECK(call) stop_if((call) == cudaSuccess ? NULL : "it failed", #call)
#define NCCL_CHECK(call) stop_if((call) == ncclSuccess ? NULL : "it failed", #call)

static void stop_if(const char *error, const char *subject) {
    if (!error)
        return;
    fprintf(stderr, "poisson: %s: %s\n", subject, error);
    MPI_Abort(MPI_COMM_WORLD, 1);
}

enum { THREADS = 128, STRIP = 4 };

struct Problem {
    int nx, ny, max_sweeps, check_every;
    float tolerance, spacing;
};

struct Outcome {
    int sweeps;
    float residual;
};

struct Solver {
    Problem problem;
    int rank, ranks, first, rows;
    float *u[2], *f, *residual;
    ncclComm_t nccl;
    cudaStream_t edges, interior;
    cudaEvent_t forked, joined;
};

// Block (strip, part of a row) computes up to STRIP rows, from row `first` + strip * `stride`.
template <int ROWS, bool CHECKED>
__global__ void jacobi(const float *__restrict__ u, float *__restrict__ next,
                       const float *__restrict__ f, Problem p, int first, int end, int stride,
                       float *residual) {
    int x = blockIdx.y * THREADS + threadIdx.x, start = first + blockIdx.x * stride;
    float change = 0;
    size_t i = (size_t)start * p.nx + x;
#pragma unroll
    for (int k = 0; k < ROWS; k++, i += p.nx) {
        if (x == 0 || x >= p.nx - 1 || start + k >= end)
            break;
        float value =
            (p.spacing * p.spacing * f[i] + u[i + p.nx] + u[i - p.nx] + u[i + 1] + u[i - 1]) / 4;
        next[i] = value;
        if (CHECKED)
            change = fmaxf(change, fabsf(value - u[i]));
    }
    for (int distance = 1; CHECKED && distance < 32; distance *= 2)
        change = fmaxf(change, __shfl_xor_sync(0xffffffff, change, distance));
    if (CHECKED && threadIdx.x % 32 == 0)
        atomicMax((unsigned *)residual, __float_as_uint(change));
}

static void exchange_halos(const Solver &s, float *u) {
    size_t nx = s.problem.nx;
    NCCL_CHECK(ncclGroupStart());
    if (s.rank > 0) {
        NCCL_CHECK(ncclSend(u + nx, nx, ncclFloat, s.rank - 1, s.nccl, s.edges));
        NCCL_CHECK(ncclRecv(u, nx, ncclFloat, s.rank - 1, s.nccl, s.edges));
    }
    if (s.rank < s.ranks - 1) {
        NCCL_CHECK(ncclSend(u + s.rows * nx, nx, ncclFloat, s.rank + 1, s.nccl, s.edges));
        NCCL_CHECK(ncclRecv(u + (s.rows + 1) * nx, nx, ncclFloat, s.rank + 1, s.nccl, s.edges));
    }
    NCCL_CHECK(ncclGroupEnd());
}

template <bool CHECKED> static cudaGraphExec_t capture_sweep(const Solver &s, int from) {
    int across = (s.problem.nx + THREADS - 1) / THREADS;
    CUDA_CHECK(cudaStreamBeginCapture(s.edges, cudaStreamCaptureModeThreadLocal));
    if (CHECKED)
        CUDA_CHECK(cudaMemsetAsync(s.residual, 0, sizeof(float), s.edges));
    CUDA_CHECK(cudaEventRecord(s.forked, s.edges));
    CUDA_CHECK(cudaStreamWaitEvent(s.interior, s.forked));
    jacobi<1, CHECKED><<<dim3(s.rows > 1 ? 2 : 1, across), THREADS, 0, s.edges>>>(
        s.u[from], s.u[!from], s.f, s.problem, 1, s.rows + 1, s.rows - 1, s.residual);
    if (s.rows > 2)
        jacobi<STRIP, CHECKED>
            <<<dim3((s.rows - 2 + STRIP - 1) / STRIP, across), THREADS, 0, s.interior>>>(
                s.u[from], s.u[!from], s.f, s.problem, 2, s.rows, STRIP, s.residual);
    exchange_halos(s, s.u[!from]);
    CUDA_CHECK(cudaEventRecord(s.joined, s.interior));
    CUDA_CHECK(cudaStreamWaitEvent(s.edges, s.joined));
    if (CHECKED)
        NCCL_CHECK(ncclAllReduce(s.residual, s.residual, 1, ncclFloat, ncclMax, s.nccl, s.edges));
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    CUDA_CHECK(cudaStreamEndCapture(s.edges, &graph));
    CUDA_CHECK(
        cudaGraphInstantiateWithFlags(&runnable, graph, cudaGraphInstantiateFlagUseNodePriority));
    CUDA_CHECK(cudaGraphDestroy(graph));
    return runnable;
}

static Outcome solve(const Solver &s) {
    cudaGraphExec_t graphs[2][2]; // by the buffer that is read, and by whether it is checked
    for (int from = 0; from < 2; from++) {
        graphs[from][0] = capture_sweep<false>(s, from);
        graphs[from][1] = capture_sweep<true>(s, from);
    }
    const Problem &p = s.problem;
    Outcome outcome = {0, INFINITY};
    while (outcome.sweeps < p.max_sweeps && !(outcome.residual < p.tolerance)) {
        int from = outcome.sweeps++ % 2;
        bool is_checked = outcome.sweeps % p.check_every == 0 || outcome.sweeps == p.max_sweeps;
        CUDA_CHECK(cudaGraphLaunch(graphs[from][is_checked], s.edges));
        if (is_checked)
            CUDA_CHECK(
                cudaMemcpy(&outcome.residual, s.residual, sizeof(float), cudaMemcpyDeviceToHost));
    }
    for (int i = 0; i < 4; i++)
        CUDA_CHECK(cudaGraphExecDestroy(graphs[i / 2][i % 2]));
    return outcome;
}

static void start_gpu(Solver *s) {
    MPI_Comm node;
    int local_rank, gpus, least, greatest;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &local_rank);
    MPI_Comm_free(&node);
    CUDA_CHECK(cudaGetDeviceCount(&gpus));
    CUDA_CHECK(cudaSetDevice(local_rank % gpus));
    ncclUniqueId id;
    if (s->rank == 0)
        NCCL_CHECK(ncclGetUniqueId(&id));
    MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
    NCCL_CHECK(ncclCommInitRank(&s->nccl, s->ranks, id, s->rank));
    CUDA_CHECK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    CUDA_CHECK(cudaStreamCreateWithPriority(&s->edges, cudaStreamDefault, greatest));
    CUDA_CHECK(cudaStreamCreate(&s->interior));
    CUDA_CHECK(cudaEventCreateWithFlags(&s->forked, cudaEventDisableTiming));
    CUDA_CHECK(cudaEventCreateWithFlags(&s->joined, cudaEventDisableTiming));
}

// A row at a time, since one call moves less than 2 GiB. The rows of f follow those of u.
static float *read_rows(int file, const Solver &s, size_t first_row) {
    size_t nx = s.problem.nx;
    ssize_t row_bytes = nx * sizeof(float);
    float *rows = (float *)calloc(s.rows + 2, row_bytes);
    for (int row = 0; row < s.rows + 2; row++) {
        size_t offset = sizeof(Problem) + (first_row + row) * row_bytes;
        bool whole = pread(file, rows + row * nx, row_bytes, offset) == row_bytes;
        stop_if(whole ? NULL : "it is too short", "the input");
    }
    return rows;
}

static void write_at(int file, const void *data, size_t bytes, size_t offset) {
    stop_if(pwrite(file, data, bytes, offset) == (ssize_t)bytes ? NULL : "it failed", "pwrite");
}

// `u` is this rank's rows with their halos. The outermost halos are the domain boundary.
static void save(const Solver &s, Outcome outcome, const float *u, const char *path) {
    int header[] = {s.problem.nx, s.problem.ny}, file = -1;
    if (s.rank == 0) {
        file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0644);
        write_at(file, header, sizeof header, 0);
        write_at(file, &outcome, sizeof outcome, sizeof header);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (s.rank > 0)
        file = open(path, O_WRONLY);
    size_t nx = s.problem.nx;
    for (int row = s.rank > 0; row <= s.rows + (s.rank == s.ranks - 1); row++)
        write_at(file, u + row * nx, nx * sizeof(float),
                 sizeof header + sizeof outcome + (s.first - 1 + row) * nx * sizeof(float));
    close(file);
}

int main(int count, char **arguments) {
    MPI_Init(&count, &arguments);
    stop_if(count == 3 ? NULL : "poisson INPUT OUTPUT", "usage");
    Solver s;
    MPI_Comm_rank(MPI_COMM_WORLD, &s.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &s.ranks);
    int input = open(arguments[1], O_RDONLY);
    bool has_header = read(input, &s.problem, sizeof s.problem) == sizeof s.problem;
    stop_if(has_header ? NULL : "it cannot be read", arguments[1]);
    int interior_rows = s.problem.ny - 2, extra = interior_rows % s.ranks;
    s.rows = interior_rows / s.ranks + (s.rank < extra);
    s.first = 1 + interior_rows / s.ranks * s.rank + (s.rank < extra ? s.rank : extra);
    start_gpu(&s);

    size_t bytes = sizeof(float) * s.problem.nx * (s.rows + 2);
    float *u = read_rows(input, s, s.first - 1),
          *f = read_rows(input, s, s.problem.ny + s.first - 1);
    close(input);
    float **buffers[] = {&s.u[0], &s.u[1], &s.f};
    for (int i = 0; i < 3; i++) {
        CUDA_CHECK(cudaMalloc(buffers[i], bytes));
        CUDA_CHECK(cudaMemcpy(*buffers[i], i < 2 ? u : f, bytes, cudaMemcpyHostToDevice));
    }
    CUDA_CHECK(cudaMalloc(&s.residual, sizeof(float)));

    Outcome outcome = solve(s);
    CUDA_CHECK(cudaMemcpy(u, s.u[outcome.sweeps % 2], bytes, cudaMemcpyDeviceToHost));
    save(s, outcome, u, arguments[2]);

    NCCL_CHECK(ncclCommDestroy(s.nccl));
    for (int i = 0; i < 3; i++)
        CUDA_CHECK(cudaFree(*buffers[i]));
    CUDA_CHECK(cudaFree(s.residual));
    CUDA_CHECK(cudaEventDestroy(s.forked));
    CUDA_CHECK(cudaEventDestroy(s.joined));
    CUDA_CHECK(cudaStreamDestroy(s.edges));
    CUDA_CHECK(cudaStreamDestroy(s.interior));
    free(u);
    free(f);
    MPI_Finalize();
}
