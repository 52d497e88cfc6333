// The argument names a use of one-sided communication, right or wrong.
#include "scenarios.h"

#include <math.h>
#include <unistd.h>

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker)

enum { CELLS = 8, BYTES = CELLS * sizeof(int) };

static MPI_Win window;
static int cells[CELLS], out[CELLS], in[CELLS];

static void open_window(int *memory = cells) {
    MPI_Win_create(memory, BYTES, sizeof(int), MPI_INFO_NULL, WORLD, &window); // @create
}

static void fence(void) {
    MPI_Win_fence(0, window);
}

#define PUT(from, target, cell) MPI_Put(from, 1, MPI_INT, target, cell, 1, MPI_INT, window)
#define GET(to, target, cell) MPI_Get(to, 1, MPI_INT, target, cell, 1, MPI_INT, window)

static void origin_buffers(void) {
    open_window();
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
    PUT(&out[0], 0, 0); // @put
    out[0] = 1;         // @reuse
    GET(&in[0], 0, 1);  // @get
    out[1] = in[0];     // @early
    PUT(&out[2], 0, 2); // @local
    MPI_Win_flush_local(0, window);
    out[2] = in[0];
    GET(&in[1], 0, 2); // @back
    MPI_Compare_and_swap(&out[3], &in[3], &in[3], MPI_INT, 0, 3, window);
    MPI_Win_unlock(0, window);
    MPI_Win_free(&window);
}

static __global__ void clear(int *cell) {
    *cell = 0; // @store
}

static void target_kernel(void) {
    int *device;
    cudaMalloc(&device, BYTES); // @device
    open_window(device);
    if (rank == 1)
        clear<<<1, 1>>>(device + 3); // @launch
    fence();
    if (rank == 0)
        PUT(out, 1, 3); // @halo
    fence();
    MPI_Win_free(&window);
}

// The flag may arrive first, since nothing has completed the data.
static void flag_overtakes(void) {
    const int one = 1;
    open_window();
    MPI_Win_lock_all(0, window);
    if (rank == 0) {
        PUT(out, 1, 1); // @data
        MPI_Accumulate(&one, 1, MPI_INT, 1, 0, 1, MPI_INT, MPI_REPLACE, window);
        MPI_Win_flush(1, window);
    }
    while (rank == 1 && !in[0]) {
        MPI_Fetch_and_op(NULL, in, MPI_INT, 1, 0, MPI_NO_OP, window);
        MPI_Win_flush(1, window);
    }
    if (rank == 1)
        out[0] = cells[1]; // @use
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
}

static void shared_lock(void) {
    open_window();
    for (int type : {MPI_LOCK_EXCLUSIVE, MPI_LOCK_SHARED}) {
        MPI_Win_lock(type, 0, 0, window);
        if (type == MPI_LOCK_EXCLUSIVE)
            PUT(out, 0, 0);
        else
            PUT(out, 0, 1); // @both
        MPI_Win_unlock(0, window);
        MPI_Barrier(WORLD);
    }
    MPI_Win_free(&window);
}

static void no_epoch(void) {
    open_window();
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
    PUT(out, 0, 0); // @outside
}

static void no_closing_fence(void) {
    open_window();
    fence();
    PUT(out, 0, 0);        // @open
    MPI_Win_free(&window); // @free
}

static void no_unlock(void) {
    open_window();
    MPI_Win_lock_all(0, window);
    GET(in, 0, 0); // @left
}

static void bytes_for_units(void) {
    open_window();
    fence();
    PUT(out, 0, CELLS - 1);
    PUT(out, 0, BYTES - sizeof(int)); // @far
}

static void wrong_type(void) {
    open_window();
    fence();
    MPI_Put(out, 2, MPI_INT, 0, 0, 2, MPI_FLOAT, window); // @typed
}

static void freed_memory(void) {
    int *device;
    cudaMalloc(&device, BYTES);
    open_window(device);
    cudaFree(device);
    fence();
    PUT(out, 0, 0); // @gone
    fence();
}

static void crossed_locks(void) {
    open_window();
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, window);
    MPI_Barrier(WORLD);
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, right, 0, window); // @second
}

static void start_before_post(void) {
    MPI_Group all, other;
    open_window();
    MPI_Win_get_group(window, &all);
    MPI_Group_incl(all, 1, &right, &other);
    MPI_Win_start(other, 0, window); // @start
    MPI_Win_post(other, 0, window);
}

// The one who waits for the lock and its target are both at rest, but the holder is only slow.
static void slow_holder(void) {
    open_window();
    if (rank == 1)
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
    MPI_Barrier(WORLD);
    if (rank == 1)
        usleep(50000);
    if (rank == 2)
        MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
    if (rank > 0)
        MPI_Win_unlock(0, window);
    MPI_Win_free(&window);
}

// Rank 1 is the earliest in simulated time, though it is the last in real time.
static void tickets(void) {
    const int one = 1;
    int *device;
    open_window();
    MPI_Win_lock_all(MPI_MODE_NOCHECK, window);
    for (int delays = rank == 1 ? 0 : 3 - rank; delays > 0; delays--)
        cudaMalloc(&device, 1);
    for (volatile int spins = rank == 1 ? 1 << 22 : 0; spins > 0;)
        spins = spins - 1;
    double start = MPI_Wtime();
    MPI_Fetch_and_op(&one, in, MPI_INT, 2, 0, MPI_SUM, window);
    MPI_Win_unlock_all(window);
    EXPECT(in[0] == (rank + 2) % 3);
    EXPECT(rank == 2 || fabs(MPI_Wtime() - start - 9.2e-6) < 0.3e-6); // two calls, there and back
    MPI_Win_free(&window);
}

// Only the lock comes between the two, so the value depends on who takes it first.
static void last_writer(void) {
    open_window();
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
    PUT(&rank, 0, 0); // @writer
    MPI_Win_unlock(0, window);
    MPI_Win_free(&window);
    if (rank == 0)
        printf("%d", cells[0]);
}

static void shared_cells(void) {
    MPI_Comm node;
    MPI_Aint bytes;
    int *own, *first, unit, local;
    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &local);
    MPI_Win_allocate_shared(BYTES, sizeof(int), MPI_INFO_NULL, node, &own, &window); // @shared
    MPI_Win_shared_query(window, 0, &bytes, &unit, &first);
    own[0] = rank;
    fence();
    EXPECT(first[0] == rank - local);
    own[1] = rank;     // @mine
    out[0] = first[1]; // @theirs
    MPI_Win_free(&window);
}

static void read_after_barriers(int steps_with_sync) {
    MPI_Aint bytes;
    int *own, *first, unit;
    MPI_Comm node;
    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Win_allocate_shared(BYTES, sizeof(int), MPI_INFO_NULL, node, &own, &window);
    MPI_Win_shared_query(window, 0, &bytes, &unit, &first);
    MPI_Win_lock_all(MPI_MODE_NOCHECK, window);
    for (int step = 0; step < CELLS; step++) {
        own[step] = rank; // @stored
        MPI_Win_sync(window);
        MPI_Barrier(WORLD);
        if (step < steps_with_sync)
            MPI_Win_sync(window);
        EXPECT(first[step] <= rank); // @loaded
    }
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
}

static void window_syncs(void) {
    read_after_barriers(CELLS);
}

static void no_window_sync(void) {
    read_after_barriers(CELLS - 1);
}

static void shared_across_nodes(void) {
    int *own;
    MPI_Win_allocate_shared(BYTES, sizeof(int), MPI_INFO_NULL, WORLD, &own, &window); // @world
}

// Races are told apart by line, so each random program has a line of its own.
#define ACCESSOR                                                                                   \
    [](char call, int target, int cell, int *spare) {                                              \
        if (call == 'P')                                                                           \
            PUT(out, target, cell);                                                                \
        if (call == 'G')                                                                           \
            GET(spare, target, cell);                                                              \
        if (call == 'A')                                                                           \
            MPI_Accumulate(out, 1, MPI_INT, target, cell, 1, MPI_INT, MPI_SUM, window);            \
        if (call == 'L')                                                                           \
            *spare = cells[cell];                                                                  \
        if (call == 'S')                                                                           \
            cells[cell] = 1;                                                                       \
    }

static void (*const accessors[])(char, int, int, int *) = {
    ACCESSOR, // @a
    ACCESSOR, // @b
    ACCESSOR, // @c
    ACCESSOR, // @d
    ACCESSOR, // @e
    ACCESSOR, // @f
    ACCESSOR, // @g
    ACCESSOR, // @h
    ACCESSOR, // @i
    ACCESSOR, // @j
    ACCESSOR, // @k
    ACCESSOR, // @l
    ACCESSOR, // @m
    ACCESSOR, // @n
    ACCESSOR, // @o
    ACCESSOR, // @p
};

static char **scripts;

// A step is four characters: the call, its rank, the target and the cell. See test_windows.c.
static void scripted(void) {
    int spares[16];
    open_window();
    MPI_Win_lock_all(0, window);
    for (int program = 0; scripts[program]; program++) {
        int *spare = spares;
        for (const char *step = scripts[program]; *step; step += 4) {
            int target = step[2] - '0';
            if (*step == 'N')
                MPI_Win_flush_all(window);
            if (*step == 'N' || *step == 'B')
                MPI_Barrier(WORLD);
            else if (step[1] - '0' == rank && (*step == 'F' || *step == 'f'))
                (*step == 'F' ? MPI_Win_flush : MPI_Win_flush_local)(target, window);
            else if (step[1] - '0' == rank)
                accessors[program](*step, target, step[3] - '0', spare++);
        }
        MPI_Win_flush_all(window);
        MPI_Barrier(WORLD);
        if (rank == 0)
            putchar('a' + program);
    }
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
}

int main(int count, char **arguments) {
    scripts = arguments + 2;
    run_scenario(
        count, arguments,
        {SCENARIO(origin_buffers),      SCENARIO(target_kernel),   SCENARIO(flag_overtakes),
         SCENARIO(shared_lock),         SCENARIO(no_epoch),        SCENARIO(no_closing_fence),
         SCENARIO(no_unlock),           SCENARIO(bytes_for_units), SCENARIO(wrong_type),
         SCENARIO(freed_memory),        SCENARIO(crossed_locks),   SCENARIO(start_before_post),
         SCENARIO(slow_holder),         SCENARIO(tickets),         SCENARIO(last_writer),
         SCENARIO(shared_cells),        SCENARIO(window_syncs),    SCENARIO(no_window_sync),
         SCENARIO(shared_across_nodes), SCENARIO(scripted)});
    MPI_Finalize();
}

// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
