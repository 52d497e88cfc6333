// Right programs, which must get no finding, the right values, and the same time on every run.
#include "pes.h"

enum { CELLS = 64, STEPS = 6, THREADS = 64 };

struct Field {
    int *cells[2];     // each with a halo cell at either end
    uint64_t *signals; // from the left and from the right
};

// One block stays for all the steps, and meets only its two neighbours.
__global__ void persistent(Field field, int left, int right) {
    int i = 1 + threadIdx.x;
    for (int step = 1; step <= STEPS; step++) {
        int *now = field.cells[step % 2], *before = field.cells[1 - step % 2];
        now[i] = before[i - 1] + before[i + 1];
        nvshmemx_int_put_signal_nbi_block(now, now + CELLS, 1, field.signals, 1, NVSHMEM_SIGNAL_ADD,
                                          right);
        nvshmemx_int_put_signal_nbi_block(now + CELLS + 1, now + 1, 1, field.signals + 1, step,
                                          NVSHMEM_SIGNAL_SET, left);
        if (threadIdx.x == 0)
            nvshmem_fence(); // or the next step's signals could overtake these
        if (threadIdx.x < 2)
            nvshmem_signal_wait_until(field.signals + threadIdx.x, NVSHMEM_CMP_GE, step);
        __syncthreads();
    }
}

__global__ void one_step(int *now, const int *before) {
    int i = 1 + threadIdx.x;
    now[i] = before[i - 1] + before[i + 1];
}

static void enqueue_steps(Field field) {
    for (int step = 1; step <= STEPS; step++) {
        int *now = field.cells[step % 2];
        one_step<<<1, THREADS, 0, stream>>>(now, field.cells[1 - step % 2]);
        nvshmemx_int_put_signal_on_stream(now, now + CELLS, 1, field.signals, 1, NVSHMEM_SIGNAL_ADD,
                                          next, stream);
        nvshmemx_int_put_signal_nbi_on_stream(now + CELLS + 1, now + 1, 1, field.signals + 1, step,
                                              NVSHMEM_SIGNAL_SET, previous, stream);
        nvshmemx_uint64_wait_until_all_on_stream(field.signals, 2, NULL, NVSHMEM_CMP_GE, step,
                                                 stream);
        nvshmemx_quiet_on_stream(stream);
    }
}

static void replay_steps(Field field) {
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    for (int step = 1; step <= 2; step++) {
        int *now = field.cells[step % 2];
        one_step<<<1, THREADS, 0, stream>>>(now, field.cells[1 - step % 2]);
        nvshmemx_int_put_on_stream(now, now + CELLS, 1, next, stream);
        nvshmemx_int_put_nbi_on_stream(now + CELLS + 1, now + 1, 1, previous, stream);
        nvshmemx_barrier_all_on_stream(stream);
    }
    EXPECT(cudaStreamEndCapture(stream, &graph) == cudaSuccess);
    cudaGraphInstantiate(&runnable, graph);
    for (int step = 0; step < STEPS; step += 2)
        cudaGraphLaunch(runnable, stream);
    cudaStreamSynchronize(stream);
    cudaGraphExecDestroy(runnable);
    cudaGraphDestroy(graph);
}

static void launch_persistent(Field field) {
    void *arguments[] = {&field, &previous, &next};
    nvshmemx_collective_launch((void *)persistent, 1, THREADS, arguments, 0, stream);
}

// The cells of all PEs form a ring.
static int cell_after(int steps, int cell) {
    int all = CELLS * pes, wrapped = (cell + all) % all;
    return steps ? cell_after(steps - 1, cell - 1) + cell_after(steps - 1, cell + 1)
                 : wrapped * wrapped % 17;
}

static void check_steps(void (*run)(Field)) {
    int cells[CELLS + 2];
    Field field = {{(int *)nvshmem_malloc(sizeof cells), (int *)nvshmem_malloc(sizeof cells)},
                   (uint64_t *)nvshmem_calloc(2, sizeof(uint64_t))};
    for (int i = 0; i < CELLS + 2; i++)
        cells[i] = cell_after(0, me * CELLS + i - 1);
    cudaMemcpy(field.cells[0], cells, sizeof cells, cudaMemcpyHostToDevice);
    settle();
    run(field);
    cudaStreamSynchronize(stream);
    cudaMemcpy(cells, field.cells[STEPS % 2], sizeof cells, cudaMemcpyDeviceToHost);
    for (int i = 0; i < CELLS + 2; i++)
        EXPECT(cells[i] == cell_after(STEPS, me * CELLS + i - 1));
    nvshmem_free(field.signals);
    nvshmem_free(field.cells[1]);
    nvshmem_free(field.cells[0]);
}

// A lock on PE 0 guards a list there, so the list shows in which order the PEs came.
__global__ void append(int *lock, int *list) {
    while (nvshmem_int_atomic_compare_swap(lock, 0, 1, 0) != 0) {
    }
    int length = nvshmem_int_g(list, 0) + 1;
    nvshmem_int_p(list + length, nvshmem_my_pe(), 0);
    nvshmem_int_p(list, length, 0);
    nvshmem_quiet();
    nvshmem_int_atomic_set(lock, 0, 0);
}

// Each PE reports to PE 0, which takes the reports as they come.
__global__ void collect(int *reports, int *order) {
    int pes = nvshmem_n_pes(), taken[16] = {0};
    nvshmem_int_atomic_set(reports + nvshmem_my_pe(), 1, 0);
    for (int i = 0; nvshmem_my_pe() == 0 && i < pes; i++) {
        order[i] = (int)nvshmem_int_wait_until_any(reports, pes, taken, NVSHMEM_CMP_EQ, 1);
        taken[order[i]] = 1;
    }
}

static void show_order(const int *order) {
    int seen = 0;
    for (int i = 0; me == 0 && i < pes; i++) {
        printf("%d", value_at(order + i));
        seen |= 1 << value_at(order + i);
    }
    EXPECT(me != 0 || seen == (1 << pes) - 1);
}

static void contests(void) {
    int *flags = (int *)nvshmem_calloc(pes, sizeof(int));
    int *list = (int *)nvshmem_calloc(pes + 1, sizeof(int));
    append<<<1, 1>>>(flags, list);
    settle();
    show_order(list + 1);
    settle();
    collect<<<1, 1>>>(flags, list);
    settle();
    show_order(list);
    nvshmem_free(list);
    nvshmem_free(flags);
}

// The receiver clears its signal with a plain store, and says so, before the next round reuses it.
__global__ void rounds(int *cells, uint64_t *signals, int left, int right) {
    for (int round = 1; round <= 3; round++) {
        nvshmem_int_p(cells, round, right);
        nvshmem_fence();
        nvshmemx_signal_op(signals, 1, NVSHMEM_SIGNAL_ADD, right);
        nvshmemx_signal_op(signals, 1, NVSHMEM_SIGNAL_ADD, right);
        while (!nvshmem_uint64_test(signals, NVSHMEM_CMP_GE, 1)) {
        }
        cells[1] += cells[0];
        nvshmem_signal_wait_until(signals, NVSHMEM_CMP_EQ, 2);
        signals[0] = 0;
        nvshmem_fence();
        nvshmemx_signal_op(signals + 1, round, NVSHMEM_SIGNAL_SET, left);
        nvshmem_signal_wait_until(signals + 1, NVSHMEM_CMP_GE, round);
    }
}

// The second thread's flag comes only once the first thread, of the same warp, has gone on.
__global__ void relay(int *flags, int right) {
    if (threadIdx.x == 0)
        nvshmem_int_p(flags, 1, right);
    __syncwarp();
    nvshmem_int_wait_until(flags + threadIdx.x, NVSHMEM_CMP_EQ, 1);
    nvshmem_int_p(flags + threadIdx.x + 1, 1, right);
}

// The receiver takes as many cells as the signal says have come.
__global__ void as_they_come(int *cells, uint64_t *signal, int right) {
    for (int i = 1; i <= 3; i++) {
        nvshmem_int_put_signal(cells + i, cells, 1, signal, i, NVSHMEM_SIGNAL_SET, right);
        nvshmem_fence();
    }
    for (uint64_t taken = 0; taken < 3;)
        for (uint64_t come = nvshmem_signal_wait_until(signal, NVSHMEM_CMP_GT, taken);
             taken < come;)
            cells[4] += cells[++taken];
}

static void signalling(void) {
    int *cells = (int *)nvshmem_calloc(10, sizeof(int));
    uint64_t *signals = (uint64_t *)nvshmem_calloc(4, sizeof(uint64_t));
    rounds<<<1, 1>>>(cells, signals, previous, next);
    relay<<<1, 2>>>(cells + 7, next);
    as_they_come<<<1, 1>>>(cells + 1, signals + 2, next);
    EXPECT(value_at(cells + 1) == 6 && value_at(cells + 5) == 18);
    nvshmemx_int_put_signal_on_stream(cells + 6, cells + 5, 1, signals + 3, 1, NVSHMEM_SIGNAL_SET,
                                      next, stream);
    while (nvshmem_signal_fetch(signals + 3) == 0) {
    }
    EXPECT(value_at(cells + 6) == 18);
    settle();
    nvshmem_free(signals);
    nvshmem_free(cells);
}

static void pointers(void) {
    int *word = (int *)nvshmem_malloc(sizeof *word);
    for (int pe = 0; pe < pes; pe++) {
        bool shared = nvshmem_team_translate_pe(NVSHMEM_TEAM_WORLD, pe, NVSHMEM_TEAM_SHARED) >= 0;
        EXPECT(shared == (nvshmem_ptr(word, pe) != NULL));
        if (me == 0)
            printf("%c", shared ? '+' : '-');
    }
    nvshmem_free(word);
}

int main(void) {
    nvshmem_init();
    take_a_gpu();
    pointers();
    check_steps(launch_persistent);
    check_steps(enqueue_steps);
    check_steps(replay_steps);
    signalling();
    contests();
    return finish();
}
