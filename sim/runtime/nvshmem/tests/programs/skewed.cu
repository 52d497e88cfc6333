// Whatever could depend on which PE is quicker. The argument names one that is slow in real time,
// and the output must be the same for each.
#include "pes.h"

#include <atomic>
#include <cooperative_groups.h>
#include <poll.h>
#include <thread>
#include <unistd.h>

enum { STEPS = 3, BLOCKS = 5, THREADS = 64, DELAY_MILLISECONDS = 30 };

static int slow_pe;
static uint64_t *signals;

// Unlike a sleep, this takes no simulated time.
static void dawdle(void) {
    if (me == slow_pe)
        poll(NULL, 0, DELAY_MILLISECONDS);
}

static void show_time_of(void (*work)(void)) {
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    cudaMemset(signals, 0, 2 * sizeof *signals);
    settle();
    cudaEventRecord(start, stream);
    dawdle();
    work();
    cudaEventRecord(end, stream);
    cudaEventSynchronize(end);
    float milliseconds;
    cudaEventElapsedTime(&milliseconds, start, end);
    if (me == 0)
        printf("%a ", milliseconds);
    cudaEventDestroy(start);
    cudaEventDestroy(end);
    settle();
}

__global__ void idle() {}

static void first_of_two_adds(void) {
    for (int i = 0; me == 1 && i < 10; i++)
        idle<<<1, 1, 0, stream>>>();
    if (me == 0)
        nvshmemx_signal_wait_until_on_stream(signals, NVSHMEM_CMP_GE, 1, stream);
    else
        nvshmemx_signal_op_on_stream(signals, 1, NVSHMEM_SIGNAL_ADD, 0, stream);
}

// Two blocks wait for the neighbours, while the others spin at the grid's barrier.
__global__ void steps(uint64_t *signals, int left, int right) {
    for (int step = 1; step <= STEPS; step++) {
        if (blockIdx.x < 2 && threadIdx.x == 0) {
            nvshmemx_signal_op(signals + blockIdx.x, step, NVSHMEM_SIGNAL_SET,
                               blockIdx.x ? left : right);
            nvshmem_signal_wait_until(signals + blockIdx.x, NVSHMEM_CMP_GE, step);
        }
        cooperative_groups::this_grid().sync();
    }
}

static void others_spin(void) {
    void *arguments[] = {&signals, &previous, &next};
    nvshmemx_collective_launch((void *)steps, BLOCKS, THREADS, arguments, 0, stream);
}

__global__ void draw_ticket(uint64_t *counter, volatile int *ticket) {
    *ticket = 1 + (int)nvshmem_uint64_atomic_fetch_inc(counter, 0);
}

static void by_queries(volatile int *) {
    while (cudaStreamQuery(stream) == cudaErrorNotReady) {
    }
}

static void by_loads(volatile int *ticket) {
    while (!*ticket) {
    }
}

static void beside_a_sleeper(volatile int *) {
    std::atomic<bool> done(false);
    std::thread sleeper([&] {
        while (!done)
            usleep(100);
    });
    cudaStreamSynchronize(stream);
    done = true;
    sleeper.join();
}

// The PEs take turns, though the host never waits in a call.
static void show_ticket(void (*await)(volatile int *)) {
    int *ticket;
    cudaMallocHost(&ticket, sizeof *ticket);
    *ticket = 0;
    cudaMemset(signals, 0, sizeof *signals);
    settle();
    dawdle();
    draw_ticket<<<1, 1, 0, stream>>>(signals, ticket);
    await(ticket);
    settle();
    if (me == 0)
        printf("%d ", *ticket);
    cudaFreeHost(ticket);
}

int main(int count, char **arguments) {
    slow_pe = (int)strtol(arguments[1], NULL, 10);
    nvshmem_init();
    take_a_gpu();
    signals = (uint64_t *)nvshmem_malloc(2 * sizeof *signals);
    show_time_of(first_of_two_adds);
    show_time_of(others_spin);
    show_ticket(by_queries);
    show_ticket(by_loads);
    if (count > 2) // how often it sleeps is the program's own luck, and takes simulated time
        show_ticket(beside_a_sleeper);
    return finish();
}
