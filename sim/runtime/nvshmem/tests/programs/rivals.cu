// Waits that another signal may end too early. With an argument, each is mended. PE 1 reads.
#include "pes.h"

#include <initializer_list>

static bool mended;
static int *cells;
static uint64_t *signals;

__global__ void send(int *cell, uint64_t *signal, int how, uint64_t value, bool fences) {
    if (fences)
        nvshmem_fence();
    nvshmem_int_put_signal(cell, cell, 1, signal, value, how, 1); // @put
}

__global__ void use(int *cell) {
    cell[4] = *cell; // @use
}

static void wait_for(uint64_t value) {
    nvshmemx_signal_wait_until_on_stream(signals, NVSHMEM_CMP_GE, value, 0);
}

static void next_step_overtakes(int how) {
    for (int step = 0; me == 0 && step < 2; step++) {
        uint64_t value = how == NVSHMEM_SIGNAL_ADD ? 1 : step + 1;
        send<<<1, 1>>>(cells + step, signals, how, value, mended); // @step
    }
    if (me == 1)
        wait_for(1);
}

static void next_addition(void) {
    next_step_overtakes(NVSHMEM_SIGNAL_ADD);
    if (me == 1)
        use<<<1, 1>>>(cells); // @addition
}

static void next_value(void) {
    next_step_overtakes(NVSHMEM_SIGNAL_SET);
    if (me == 1)
        use<<<1, 1>>>(cells); // @value
}

// PE 2 is late on this run, but need not be.
static void two_senders_share(void) {
    for (int i = 0; me == 2 && i < 4; i++)
        use<<<1, 1>>>(cells + 3);
    uint64_t *signal = signals + (mended ? me / 2 : 0);
    if (me != 1)
        send<<<1, 1>>>(cells + me, signal, NVSHMEM_SIGNAL_ADD, 1, true); // @share
    if (me == 1) {
        wait_for(1);
        use<<<1, 1>>>(cells); // @shared
    }
}

// A neighbour's addition for the next round can end the wait, but it follows all that the wait
// needs.
__global__ void counting_barriers(int *cells, uint64_t *signal, int right) {
    for (int round = 1; round <= 3; round++) {
        nvshmem_int_p(cells + round, round, right);
        nvshmem_quiet();
        for (int pe = 0; pe < nvshmem_n_pes(); pe++)
            nvshmemx_signal_op(signal, 1, NVSHMEM_SIGNAL_ADD, pe);
        nvshmem_signal_wait_until(signal, NVSHMEM_CMP_GE, (uint64_t)round * nvshmem_n_pes());
        cells[0] += cells[round];
    }
}

static void barrier_by_counting(void) {
    counting_barriers<<<1, 1>>>(cells, signals, next);
}

int main(int count, char **) {
    mended = count > 1;
    nvshmem_init();
    take_a_gpu();
    for (auto scenario : {next_addition, next_value, two_senders_share, barrier_by_counting}) {
        cells = (int *)nvshmem_calloc(8, sizeof *cells); // @cells
        signals = (uint64_t *)nvshmem_calloc(2, sizeof *signals);
        scenario();
        settle();
        nvshmem_free(signals);
        nvshmem_free(cells);
    }
    return finish();
}
