// Transfers that are used before anything has completed them. With an argument, each is mended.
// PE 0 sends, and PE 1 reads.
#include "pes.h"

#include <initializer_list>

enum { CELLS = 8 };

static bool mended;
static float *cells;
static uint64_t *signals;

__global__ void put(float *to, bool quiets) {
    nvshmem_float_p(to, 1, 1); // @put
    if (quiets)
        nvshmem_quiet();
}

__global__ void use(float *from) {
    from[CELLS - 1] = from[0]; // @use
}

// The launch's line tells the mistakes apart.
#define USE_ON(pe)                                                                                 \
    if (me == (pe))                                                                                \
    use<<<1, 1, 0, stream>>>(cells)

static void kernel_ends(void) {
    if (me == 0)
        put<<<1, 1, 0, stream>>>(cells, mended); // @kernel_ends
    nvshmemx_sync_all_on_stream(stream);
    USE_ON(1); // @kernel_ends
}

static void host_quiets_for_a_kernel(void) {
    if (me == 0)
        put<<<1, 1, 0, stream>>>(cells, false); // @host_quiet
    if (mended)
        nvshmemx_quiet_on_stream(stream);
    cudaStreamSynchronize(stream);
    nvshmem_quiet();
    nvshmem_sync_all();
    USE_ON(1); // @host_quiet
}

static void host_call_returns(void) {
    if (me == 0)
        nvshmem_float_put(cells, cells, 1, 1); // @host_put
    (mended ? nvshmem_barrier_all : nvshmem_sync_all)();
    USE_ON(1); // @host_put
}

static void stream_goes_on(void) {
    if (me == 0) {
        nvshmemx_float_put_on_stream(cells, cells, 1, 1, stream); // @stream_put
        if (mended)
            nvshmemx_quiet_on_stream(stream);
        nvshmemx_signal_op_on_stream(signals, 1, NVSHMEM_SIGNAL_SET, 1, stream);
    }
    if (me == 1)
        nvshmemx_signal_wait_until_on_stream(signals, NVSHMEM_CMP_EQ, 1, stream);
    USE_ON(1); // @stream_put
}

enum Order { THREADFENCE, OTHER_PUT, FENCE, QUIET };

__global__ void put_and_signal(float *to, uint64_t *signal, Order order, int pe) {
    nvshmem_float_p(to, 1, 1); // @data
    if (order == THREADFENCE)
        __threadfence_system();
    if (order == FENCE)
        nvshmem_fence();
    if (order == QUIET)
        nvshmem_quiet();
    nvshmem_float_put_signal(to + 1, to + 1, order == OTHER_PUT, signal, 1, NVSHMEM_SIGNAL_SET, pe);
}

static void wait_on(int pe) {
    if (me == pe)
        nvshmemx_signal_wait_until_on_stream(signals, NVSHMEM_CMP_EQ, 1, stream);
}

static void threadfence_is_no_fence(void) {
    if (me == 0)
        put_and_signal<<<1, 1>>>(cells, signals, mended ? FENCE : THREADFENCE, 1); // @threadfence
    wait_on(1);
    USE_ON(1); // @threadfence
}

static void signal_covers_its_own_put(void) {
    if (me == 0)
        put_and_signal<<<1, 1>>>(cells, signals, mended ? FENCE : OTHER_PUT, 1); // @other_put
    wait_on(1);
    USE_ON(1); // @other_put
}

__global__ void put_twice(float *to, uint64_t *signal, bool fences) {
    nvshmem_float_put_signal(to, to, 1, signal + 1, 1, NVSHMEM_SIGNAL_SET, 1); // @overtaken
    if (fences)
        nvshmem_fence();
    nvshmem_float_put_signal(to + 1, to, 1, signal, 1, NVSHMEM_SIGNAL_SET, 1);
}

static void second_signal_overtakes(void) {
    if (me == 0)
        put_twice<<<1, 1>>>(cells, signals, mended); // @first
    wait_on(1);
    USE_ON(1); // @first
}

static void fence_covers_one_pe(void) {
    if (me == 0)
        put_and_signal<<<1, 1>>>(cells, signals, mended ? QUIET : FENCE, 2); // @third_pe
    wait_on(2);
    if (me == 2)
        nvshmemx_signal_op_on_stream(signals, 1, NVSHMEM_SIGNAL_SET, 1, stream);
    wait_on(1);
    USE_ON(1); // @third_pe
}

__global__ void get_and_use(float *own, bool quiets) {
    nvshmem_float_get_nbi(own, own, 1, 1); // @get
    (quiets ? nvshmem_quiet : nvshmem_fence)();
    own[1] = own[0]; // @got
}

static void get_is_open(void) {
    if (me == 0)
        get_and_use<<<1, 1>>>(cells, mended); // @get_launch
}

// Only an answer that PE 1 sends after the data have come shows that their source is free.
__global__ void reuse_source(float *own, uint64_t *signal, bool answer_waits) {
    if (nvshmem_my_pe() == 0) {
        nvshmem_float_put_signal_nbi(own, own, 1, signal, 1, NVSHMEM_SIGNAL_SET, 1); // @source
        nvshmem_signal_wait_until(signal, NVSHMEM_CMP_EQ, 1);
        own[0] = 2; // @source
    } else if (nvshmem_my_pe() == 1) {
        if (answer_waits)
            nvshmem_signal_wait_until(signal, NVSHMEM_CMP_EQ, 1);
        nvshmemx_signal_op(signal, 1, NVSHMEM_SIGNAL_SET, 0);
    }
}

static void source_is_open(void) {
    reuse_source<<<1, 1>>>(cells, signals, mended); // @reuse
}

__global__ void count(uint64_t *counter, bool is_barrier) {
    nvshmem_uint64_atomic_inc(counter, 1); // @count
    (is_barrier ? nvshmem_barrier_all : nvshmem_sync_all)();
}

static void atomic_is_open(void) {
    count<<<1, 1>>>(signals, mended); // @count_launch
    if (me == 1)
        cudaMemset(signals, 0, sizeof *signals); // @clear
}

__global__ void put_and_count(float *to, uint64_t *counter) {
    nvshmem_float_p(to + 1 - blockIdx.x, 1, 1); // @counted
    nvshmem_fence();
    nvshmem_uint64_atomic_inc(counter, 1);
}

static void wait_counts_one_block(void) {
    if (me == 0)
        put_and_count<<<2, 1>>>(cells, signals); // @one_block
    if (me == 1)
        nvshmemx_signal_wait_until_on_stream(signals, NVSHMEM_CMP_GE, mended ? 2 : 1, stream);
    USE_ON(1); // @one_block
}

static void words_collide(void) {
    if (me != 1)
        nvshmem_uint64_p(signals + (mended ? me / 2 : 0), me, 1); // @word
}

__global__ void put_own_number(uint64_t *to, int stride) {
    nvshmem_uint64_p(to + (size_t)threadIdx.x * stride, threadIdx.x, 1); // @number
}

static void threads_words_collide(void) {
    if (me == 0)
        put_own_number<<<1, 2>>>(signals, mended); // @number_launch
}

// The put is complete, but PE 1 takes nothing from PE 0 in the broadcast.
static void broadcast_is_no_barrier(void) {
    if (me == 0)
        put<<<1, 1, 0, stream>>>(cells, true); // @broadcast
    nvshmemx_float_broadcast_on_stream(NVSHMEM_TEAM_WORLD, cells + 2, cells + 3, 1, mended ? 0 : 2,
                                       stream);
    USE_ON(1); // @broadcast
}

int main(int count, char **) {
    mended = count > 1;
    nvshmem_init();
    take_a_gpu();
    cells = (float *)nvshmem_calloc(CELLS, sizeof *cells);    // @cells
    signals = (uint64_t *)nvshmem_calloc(2, sizeof *signals); // @signals
    for (auto scenario :
         {kernel_ends, host_quiets_for_a_kernel, host_call_returns, stream_goes_on,
          threadfence_is_no_fence, signal_covers_its_own_put, second_signal_overtakes,
          fence_covers_one_pe, get_is_open, source_is_open, atomic_is_open, wait_counts_one_block,
          words_collide, threads_words_collide, broadcast_is_no_barrier}) {
        scenario();
        settle();
        cudaMemset(signals, 0, 2 * sizeof *signals);
        settle();
    }
    return finish();
}
