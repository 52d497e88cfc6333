// Never-written bytes that MPI takes to another rank. See scenario.h.
#include "scenario.h"

#include <initializer_list>
#include <mpi.h>

#define WORLD MPI_COMM_WORLD

enum { CELLS = 2048, HALF = CELLS / 2 };

static int rank, *padded, got[2 * CELLS], total;

__global__ void decide(const int *cells, int cell, int *to) {
    if (cells[cell] > 0) // @branch
        *to = 1;
}

// In no pattern, but alike in both halves. The last cell is one.
static __host__ __device__ bool is_padding(int cell) {
    unsigned place = HALF - 1 - cell % HALF;
    return (place * place * 2654435761U) >> 29 == 0;
}

__global__ void fill(int *cells, bool skips_padding) {
    for (int cell = threadIdx.x; cell < CELLS; cell += blockDim.x)
        if (!skips_padding || !is_padding(cell))
            cells[cell] = 1;
}

static void set_up(bool skips_padding = true) {
    MUST(cudaMalloc(&padded, CELLS * sizeof(int))); // @new
    fill<<<1, 32>>>(padded, skips_padding);
    MUST(cudaDeviceSynchronize());
}

__global__ void add_squares(double *sum) {
    atomicAdd(sum, 0.25 * threadIdx.x * threadIdx.x); // @squares
}

static cudaError_t sum_squares_as(MPI_Datatype type, bool only_sends = false) {
    double *sum;
    MUST(cudaMalloc(&sum, sizeof *sum)); // @squared
    MUST(cudaMemset(sum, 0, sizeof *sum));
    add_squares<<<1, 32>>>(sum);
    MUST(cudaDeviceSynchronize());
    if (only_sends)
        MPI_Bcast(sum, 2, type, 0, WORLD); // @retyped
    else
        MPI_Allreduce(MPI_IN_PLACE, sum, 1, type, MPI_SUM, WORLD); // @typed
    return cudaFree(sum);
}

static int send(void) {
    MPI_Sendrecv(padded, CELLS, MPI_INT, 1 - rank, 0, got, CELLS, MPI_INT, 1 - rank, 0, // @send
                 WORLD, MPI_STATUS_IGNORE);
    return CELLS;
}

static int gather(void) {
    MPI_Allgather(padded, CELLS, MPI_INT, got, CELLS, MPI_INT, WORLD); // @all
    return 2 * CELLS;
}

static int exchange(void) {
    MPI_Alltoall(padded, HALF, MPI_INT, got, HALF, MPI_INT, WORLD); // @each
    return CELLS;
}

static int sum(void) {
    MPI_Allreduce(padded, got, CELLS, MPI_INT, MPI_SUM, WORLD); // @sum
    return CELLS;
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker)
static int sum_halves(void) {
    MPI_Request request;
    MPI_Ireduce_scatter_block(padded, got, HALF, MPI_INT, MPI_MAX, WORLD, &request); // @halves
    MPI_Wait(&request, MPI_STATUS_IGNORE);                                           // @wait
    return HALF;
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

static int use_window(bool puts) {
    MPI_Win window;
    MPI_Win_create(puts ? got : padded, CELLS * sizeof(int), 1, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_fence(0, window);
    if (puts)
        MPI_Put(padded, CELLS, MPI_INT, 1 - rank, 0, CELLS, MPI_INT, window); // @put
    else
        MPI_Get(got, CELLS, MPI_INT, 1 - rank, 0, CELLS, MPI_INT, window); // @get
    MPI_Win_fence(0, window);                                              // @fence
    MPI_Win_free(&window);
    return CELLS;
}

static int put(void) {
    return use_window(true);
}

static int get(void) {
    return use_window(false);
}

static cudaError_t pass_on(std::initializer_list<int (*)(void)> ways, bool reads_padding = true) {
    set_up();
    for (auto way : ways) {
        int count = way();
        for (int cell = 0; cell < count; cell++)
            if (!is_padding(cell))
                EXPECT(got[cell] > 0);
        if (reads_padding && rank == 1 && count > 0)
            total += got[count - 1]; // @read
    }
    return cudaFree(padded);
}

// sim: --ranks 2 --machine cluster
SCENARIO(padding_may_travel_and_be_summed) {
    return pass_on({send, gather, exchange, sum, sum_halves, put, get}, false);
}

// sim: --ranks 2 --machine cluster
// => 1 cudaSuccess: error unwritten-value @send @read @new; error unwritten-value @all @read @new
SCENARIO(but_not_be_read) {
    return pass_on({send, gather});
}

// sim: --ranks 2 --machine cluster
// => 1 cudaSuccess: error unwritten-value @each @read @new; error unwritten-value @put @read @new
SCENARIO(after_an_exchange_or_a_put) {
    return pass_on({exchange, put});
}

// sim: --ranks 2 --machine cluster
// => 1 cudaSuccess: error unwritten-value @get @fence @read @new
SCENARIO(after_a_get) {
    return pass_on({get});
}

// sim: --ranks 2 --machine cluster
// => 1 cudaSuccess: error unwritten-value @halves @wait @read @new
SCENARIO(or_after_a_reduction) {
    return pass_on({sum_halves});
}

// sim: --ranks 2 --machine cluster
// => 1 cudaSuccess: error unwritten-value @cast @branch @launch @new
SCENARIO(nor_be_used_by_a_kernel) {
    set_up(rank == 0);
    MPI_Bcast(padded, CELLS, MPI_INT, 0, WORLD); // @cast
    decide<<<1, 1>>>(padded, CELLS - 2, padded);
    if (rank == 1)
        decide<<<1, 1>>>(padded, CELLS - 1, padded); // @launch
    return cudaFree(padded);
}

// sim: --ranks 2 --machine cluster
// => 1 cudaSuccess: error unwritten-value @sum @new
SCENARIO(what_only_one_rank_leaves_out_is_no_padding) {
    set_up(rank == 1);
    sum();
    return cudaFree(padded);
}

// sim: --ranks 2 --machine cluster
// => 1 cudaSuccess: error unwritten-value @branch @launch @branch @new
SCENARIO(a_short_message_leaves_the_rest_unwritten) {
    set_up();
    if (rank == 0)
        MPI_Send(got, HALF, MPI_INT, 1, 0, WORLD);
    else
        MPI_Recv(padded, CELLS, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
    for (int cell : {HALF - 1, CELLS - 1})
        if (rank == 1)
            decide<<<1, 1>>>(padded, cell, padded); // @launch
    return cudaFree(padded);
}

// sim: --ranks 2 --machine cluster
SCENARIO(one_ranks_padding_may_be_from_malloc) {
    int *pinned, *plain = (int *)malloc(2 * sizeof(int));
    MUST(cudaMallocHost(&pinned, 2 * sizeof(int)));
    *pinned = *plain = 1;
    MPI_Allreduce(rank == 0 ? pinned : plain, got, 2, MPI_INT, MPI_SUM, WORLD);
    EXPECT(got[0] == 2);
    free(plain);
    return cudaFreeHost(pinned);
}

// sim: --ranks 2 --machine cluster
// => 1 cudaSuccess: error mismatched-types @typed @squares @squared
SCENARIO(a_kernels_double_is_summed_as_a_float) {
    return sum_squares_as(MPI_FLOAT);
}

// sim: --ranks 2 --machine cluster
SCENARIO(or_as_what_it_is) {
    return sum_squares_as(MPI_DOUBLE);
}

// sim: --ranks 2 --machine cluster
// => 0 cudaSuccess: warning partly-filled @gap @gathered
SCENARIO(the_host_reads_more_than_was_gathered) {
    int *all = (int *)malloc(CELLS * sizeof(int)); // @gathered
    MPI_Gather(got, HALF / 2, MPI_INT, all, HALF / 2, MPI_INT, 0, WORLD);
    total = rank == 0 ? all[HALF] : 0; // @gap
    free(all);
    return cudaSuccess;
}

// sim: --ranks 2 --machine cluster
// => 0 cudaSuccess: warning retyped-message @retyped @squares @squared
SCENARIO(a_kernels_double_travels_as_two_floats) {
    return sum_squares_as(MPI_FLOAT, true);
}

int main(int count, char **arguments) {
    MPI_Init(&count, &arguments);
    MPI_Comm_rank(WORLD, &rank);
    if (rank > 0)
        EXPECT(freopen("/dev/null", "w", stdout) != NULL);
    MUST(cudaSetDevice(rank));
    int status = run_scenario(count, arguments);
    MPI_Finalize();
    return status;
}
