// The argument names a use of datatypes, buffers or non-blocking collectives, right or wrong.
#include "scenarios.h"

#include <array>
#include <thread>
#include <vector>

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker)

static MPI_Request request;
static int values[16], results[16];
alignas(8) static char raw[2][sizeof values];

static __global__ void fill(int *to) {
    to[threadIdx.x] = 1; // @store
}

static void early_reuse(void) {
    int *device;
    cudaMalloc(&device, sizeof values);                                    // @device
    MPI_Iallreduce(values, results, 4, MPI_INT, MPI_SUM, WORLD, &request); // @sum
    values[3] = 1;                                                         // @change
    values[4] = results[4];
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Iallreduce(MPI_IN_PLACE, results, 4, MPI_INT, MPI_SUM, WORLD, &request); // @inplace
    values[0] = results[1];                                                      // @peek
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Ibcast(device, 4, MPI_INT, 0, WORLD, &request); // @cast
    fill<<<1, 4>>>(device);                             // @launch
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void never_waited_for(void) {
    MPI_Ibarrier(WORLD, &request); // @ibarrier
    if (rank == 0)
        MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void never_joined(void) {
    if (rank == 1)
        MPI_Recv(values, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE); // @take
    MPI_Ibarrier(WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE); // @wait
}

// The rank that differs never comes to its wait.
static void two_forms(void) {
    if (rank == 0)
        MPI_Barrier(WORLD); // @barrier
    else
        MPI_Ibarrier(WORLD, &request); // @other
}

static void counts_differ(void) {
    MPI_Igather(values, 2, MPI_INT, results, 4, MPI_INT, 0, WORLD, &request); // @gather
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void no_room(void) {
    MPI_Bcast(values, rank == 0 ? 2 : rank == 1 ? 3 : 1, MPI_INT, 0, WORLD); // @room
}

static void operations_differ(void) {
    MPI_Allreduce(values, results, 1, MPI_INT, rank ? MPI_MAX : MPI_SUM, WORLD); // @reduce
}

static void types_differ_in_collective(void) {
    MPI_Bcast(raw[0], 2, rank ? MPI_FLOAT : MPI_INT, 0, WORLD); // @bcast
}

static MPI_Datatype pair_of(MPI_Datatype first, MPI_Datatype second) {
    const int lengths[] = {1, 1};
    const MPI_Aint places[] = {0, 4};
    MPI_Datatype parts[] = {first, second}, type;
    MPI_Type_create_struct(2, lengths, places, parts, &type);
    MPI_Type_commit(&type);
    return type;
}

#define PASS(count, sent, room, taken)                                                             \
    MPI_Sendrecv(raw[0], count, sent, 0, 0, raw[1], room, taken, 0, 0, WORLD, MPI_STATUS_IGNORE)

static void types(void) {
    MPI_Datatype mixed = pair_of(MPI_FLOAT, MPI_INT), column;
    MPI_Type_vector(2, 1, 3, mixed, &column);
    MPI_Type_commit(&column);
    PASS(1, column, 2, MPI_FLOAT_INT);
    PASS(1, MPI_FLOAT, 1, mixed);
    PASS(2, pair_of(MPI_INT, MPI_INT), 5, MPI_INT32_T);
    PASS(8, MPI_BYTE, 2, MPI_FLOAT);
    PASS(0, MPI_INT, 2, MPI_FLOAT);
    PASS(4, MPI_FLOAT, 4, MPI_DOUBLE);            // @wider
    PASS(4, MPI_INT, 4, MPI_FLOAT);               // @same
    PASS(1, column, 1, pair_of(mixed, MPI_2INT)); // @third
}

static void members_types(void) {
    struct Empty {};

    struct Particle : Empty {
        int id;
        double mass;
        unsigned flags : 3;
        union {
            int count;
            float weight;
        };
    } particles[2] = {};

    std::array<double, 2> sums = {};
    int *pointer = values;
    const int lengths[] = {1, 1, 1};
    MPI_Aint places[] = {0, 8, 20};
    MPI_Datatype parts[] = {MPI_INT, MPI_DOUBLE, MPI_FLOAT}, right, packed;
    MPI_Type_create_struct(3, lengths, places, parts, &right);
    places[1] = 4;
    MPI_Type_create_struct(2, lengths, places, parts, &packed);
    MPI_Type_commit(&right);
    MPI_Type_commit(&packed);
    MPI_Bcast(particles, 2, right, 0, WORLD);
    MPI_Bcast(particles, 2 * sizeof(Particle) / 8, MPI_DOUBLE, 0, WORLD);
    MPI_Bcast(&particles[1].mass, 1, MPI_DOUBLE, 0, WORLD);
    MPI_Bcast((void *)&pointer, 1, MPI_AINT, 0, WORLD);
    MPI_Bcast(&particles[1].mass, 1, MPI_FLOAT, 0, WORLD); // @member
    MPI_Bcast(sums.data(), 2, MPI_FLOAT, 0, WORLD);        // @array
    MPI_Bcast(particles, 1, packed, 0, WORLD);             // @padding
    MPI_Bcast((void *)&pointer, 2, MPI_INT, 0, WORLD);     // @pointer
}

static void unwritten_terms(void) {
    int *terms;
    cudaMallocHost(&terms, 2 * sizeof(int)); // @terms
    terms[0] = 1;
    MPI_Allreduce(terms, results, 1, MPI_INT, MPI_SUM, WORLD);
    MPI_Allreduce(terms + 1, results, 1, MPI_INT, MPI_SUM, WORLD); // @summed
}

static MPI_Datatype long_struct(int pairs, MPI_Datatype last) {
    int lengths[16];
    MPI_Aint places[16];
    MPI_Datatype parts[16], type;
    for (int i = 0; i < 2 * pairs; i++) {
        lengths[i] = 1;
        places[i] = 4L * i;
        parts[i] = i % 2 == 0 ? MPI_FLOAT : i < 2 * pairs - 1 ? MPI_INT : last;
    }
    MPI_Type_create_struct(2 * pairs, lengths, places, parts, &type);
    MPI_Type_commit(&type);
    return type;
}

static void long_structs(void) {
    PASS(1, long_struct(8, MPI_INT), 8, MPI_FLOAT_INT);
    PASS(1, long_struct(8, MPI_INT), 64, MPI_BYTE);
    PASS(1, long_struct(8, MPI_INT), 1, long_struct(8, MPI_UNSIGNED)); // @last
}

static void take(int from) {
    MPI_Recv(results, 1, MPI_INT, from, 0, WORLD, MPI_STATUS_IGNORE);
}

// Only the second send has a reply.
static void freed_sends(void) {
    if (rank == 1) {
        take(0);
        take(0);
        MPI_Send(NULL, 0, MPI_INT, 0, 0, WORLD);
        return;
    }
    MPI_Isend(values, 1, MPI_INT, 1, 0, WORLD, &request); // @freed
    MPI_Request_free(&request);
    values[0] = 1; // @reused
    MPI_Isend(values + 1, 1, MPI_INT, 1, 0, WORLD, &request);
    MPI_Request_free(&request);
    take(1);
    values[1] = 1;
}

// There is room for one message, and only the first is known to have been received.
static void full_attached_buffer(void) {
    static char room[sizeof(int) + MPI_BSEND_OVERHEAD];
    MPI_Buffer_attach(room, sizeof room);
    MPI_Bsend(values, 1, MPI_INT, 0, 0, WORLD);
    take(0);
    MPI_Bsend(values, 1, MPI_INT, 0, 0, WORLD); // @oldest
    MPI_Bsend(values, 1, MPI_INT, 0, 0, WORLD); // @full
    take(0);
    take(0);
}

static void shared_status(void) {
    static MPI_Status status;
    auto receive = [] { MPI_Recv(NULL, 0, MPI_INT, MPI_PROC_NULL, 0, WORLD, &status); }; // @status
    std::thread other(receive);
    values[0] = status.MPI_TAG; // @tag
    other.join();
}

static void send(const void *buffer, int count, MPI_Datatype type) {
    static char room[256];
    MPI_Sendrecv(buffer, count, type, 0, 0, room, sizeof room, MPI_BYTE, 0, 0, WORLD, // @send
                 MPI_STATUS_IGNORE);
}

static void past_the_heap(void) {
    std::vector<int> cells(8); // @vector
    send(&cells[6], 2, MPI_INT);
    send(&cells[6], 3, MPI_INT);
}

static void past_the_stack(void) {
    float before[3][4] = {}, halo[3][4] = {}, after[3][4] = {};
    for (auto array : {before, halo, after})
        send(array, 12, MPI_FLOAT);
    send(halo[1], 8, MPI_DOUBLE);
}

// After the first, which is too small to do harm, the rank goes on.
static void past_a_static(void) {
    static float norm;
    MPI_Bcast(&norm, 1, MPI_DOUBLE, 0, WORLD);                           // @scalar
    MPI_Allgather(values, 16, MPI_INT, results + 1, 16, MPI_INT, WORLD); // @allgather
}

// A type that is made of addresses may lead from one variable to another.
static void within_bounds(void) {
    int first = 1, second = 2, *block = (int *)malloc(4);
    MPI_Aint places[2];
    MPI_Get_address(&first, &places[0]);
    MPI_Get_address(&second, &places[1]);
    places[1] -= places[0];
    places[0] = 0;
    MPI_Datatype both;
    MPI_Type_create_hindexed_block(2, 1, places, MPI_INT, &both);
    MPI_Type_commit(&both);
    send(&first, 1, both);
    int *grown = (int *)realloc(block, 16);
    send(grown, 4, MPI_INT);
    free(grown);
}

static __global__ void stride(int *to, int to_step, const int *from, int from_step) {
    to[threadIdx.x * to_step] = from[threadIdx.x * from_step];
}

static void columns(void) {
    enum { ROWS = 1024, WIDTH = 16 };
    int *grid, *packed;
    cudaMalloc(&grid, ROWS * WIDTH * sizeof(int));
    cudaMalloc(&packed, 2 * ROWS * sizeof(int));
    cudaMemset(grid, 0, ROWS * WIDTH * sizeof(int));
    cudaDeviceSynchronize();
    for (int rows : {2, (int)ROWS}) {
        MPI_Datatype column;
        MPI_Type_vector(rows, 1, WIDTH, MPI_INT, &column);
        MPI_Type_commit(&column);
        double start = MPI_Wtime();
        MPI_Sendrecv(grid + 1, 1, column, 0, 0, grid, 1, column, 0, 0, WORLD, // @column
                     MPI_STATUS_IGNORE);
        double by_type = MPI_Wtime() - start;
        stride<<<1, rows>>>(packed, 1, grid + 1, WIDTH);
        cudaDeviceSynchronize();
        MPI_Sendrecv(packed, rows, MPI_INT, 0, 0, packed + ROWS, rows, MPI_INT, 0, 0, WORLD,
                     MPI_STATUS_IGNORE);
        stride<<<1, rows>>>(grid, WIDTH, packed + ROWS, 1);
        cudaDeviceSynchronize();
        EXPECT(by_type > MPI_Wtime() - start - by_type);
    }
}

// The kernel takes longer than the sum, which is then free.
static void overlap(void) {
    int *device;
    cudaMalloc(&device, sizeof values);
    double seconds[2];
    for (int waits_first = 0; waits_first < 2; waits_first++) {
        MPI_Barrier(WORLD);
        double start = MPI_Wtime();
        MPI_Iallreduce(values, results, 16, MPI_INT, MPI_SUM, WORLD, &request);
        if (waits_first)
            MPI_Wait(&request, MPI_STATUS_IGNORE);
        fill<<<1, 4>>>(device);
        cudaDeviceSynchronize();
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        seconds[waits_first] = MPI_Wtime() - start;
    }
    EXPECT(seconds[1] - seconds[0] > 4e-6); // the latency between nodes
}

static void variables_types(void) {
    double real = 1, sum = 0;
    size_t counts[2][2] = {};
    unsigned bits = 0;
    MPI_Allreduce(&real, &sum, 1, MPI_FLOAT, MPI_SUM, WORLD); // @narrower
    MPI_Bcast(counts[1], 2, MPI_INT, 0, WORLD);               // @shorter
    MPI_Bcast(&bits, 1, MPI_INT, 0, WORLD);
    MPI_Bcast(counts, 4, MPI_LONG_LONG, 0, WORLD);
    MPI_Bcast(&real, sizeof real, MPI_CHAR, 0, WORLD);
}

static void past_a_variable_length(void) {
    volatile int length = 3;
    int above[length], cells[length][length];
    memset(above, 0, sizeof above);
    memset(cells, 0, sizeof cells);
    MPI_Bcast(above, length, MPI_INT, 0, WORLD);
    MPI_Bcast(cells[1], 2 * length, MPI_INT, 0, WORLD);
    MPI_Bcast(cells[1], 2 * length + 1, MPI_INT, 0, WORLD); // @one_more
}

__attribute__((optimize("O2"))) static void past_an_optimised_variable_length(void) {
    volatile int length = 64;
    int cells[length], fixed[1024];
    MPI_Bcast(memset(fixed, 0, sizeof fixed), 1024, MPI_INT, 0, WORLD);
    MPI_Bcast(memset(cells, 0, sizeof cells), length, MPI_INT, 0, WORLD);
    MPI_Bcast(cells, (int)sizeof cells, MPI_INT, 0, WORLD); // @in_bytes
}

static void one_status_for_two(void) {
    MPI_Request requests[] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    MPI_Status status;
    MPI_Waitall(2, requests, &status); // @statuses
}

typedef enum { SEND, FREED_SEND, RECEIVE, SUM, PUT, GET } Loan;

static MPI_Win window;

static void complete(Loan loan) {
    if (loan >= PUT)
        MPI_Win_fence(0, window);
    else
        MPI_Wait(&request, MPI_STATUS_IGNORE);
}

__attribute__((noinline)) static void lend(Loan loan, bool completes) {
    int cells[16] = {0};
    if (loan == SEND || loan == FREED_SEND)
        MPI_Isend(cells, 16, MPI_INT, 0, 0, WORLD, &request); // @lend_send
    if (loan == FREED_SEND)
        MPI_Request_free(&request);
    if (loan == RECEIVE)
        MPI_Irecv(cells, 16, MPI_INT, 0, 0, WORLD, &request); // @lend_receive
    if (loan == SUM)
        MPI_Iallreduce(values, cells, 16, MPI_INT, MPI_SUM, WORLD, &request); // @lend_sum
    if (loan == PUT)
        MPI_Put(cells, 16, MPI_INT, 0, 0, 16, MPI_INT, window); // @lend_put
    if (loan == GET)
        MPI_Get(cells, 16, MPI_INT, 0, 0, 16, MPI_INT, window); // @lend_get
    if (completes && (loan == SEND || loan == FREED_SEND))
        MPI_Recv(values, 16, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
    if (loan == RECEIVE)
        MPI_Send(values, 16, MPI_INT, 0, 0, WORLD);
    if (completes)
        complete(loan); // @returns
}

static void lend_each(std::initializer_list<Loan> loans, bool completes_in_time) {
    MPI_Win_create(results, sizeof results, sizeof(int), MPI_INFO_NULL, WORLD, &window);
    MPI_Win_fence(0, window);
    for (Loan loan : loans) {
        lend(loan, completes_in_time);
        if (!completes_in_time && (loan == SEND || loan == FREED_SEND))
            MPI_Recv(values, 16, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
        if (!completes_in_time)
            complete(loan);
    }
    MPI_Win_free(&window);
}

static void locals_end_too_soon(void) {
    lend_each({SEND, RECEIVE, SUM, PUT, GET}, false);
}

static void a_freed_sends_local_ends(void) {
    lend_each({FREED_SEND}, false);
}

static void locals_last_long_enough(void) {
    lend_each({SEND, FREED_SEND, RECEIVE, SUM, PUT, GET}, true);
}

int main(int count, char **arguments) {
    run_scenario(count, arguments,
                 {SCENARIO(early_reuse),
                  SCENARIO(never_waited_for),
                  SCENARIO(never_joined),
                  SCENARIO(two_forms),
                  SCENARIO(counts_differ),
                  SCENARIO(no_room),
                  SCENARIO(operations_differ),
                  SCENARIO(types_differ_in_collective),
                  SCENARIO(types),
                  SCENARIO(past_the_heap),
                  SCENARIO(past_the_stack),
                  SCENARIO(past_a_static),
                  SCENARIO(within_bounds),
                  SCENARIO(columns),
                  SCENARIO(overlap),
                  SCENARIO(long_structs),
                  SCENARIO(freed_sends),
                  SCENARIO(full_attached_buffer),
                  SCENARIO(shared_status),
                  SCENARIO(variables_types),
                  SCENARIO(members_types),
                  SCENARIO(unwritten_terms),
                  SCENARIO(one_status_for_two),
                  SCENARIO(locals_end_too_soon),
                  SCENARIO(a_freed_sends_local_ends),
                  SCENARIO(locals_last_long_enough),
                  SCENARIO(past_a_variable_length),
                  SCENARIO(past_an_optimised_variable_length)});
    MPI_Finalize();
}

// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
