// Flags between kernels, GPUs and the host, and work that waits behind them. See scenario.h.
#include "scenario.h"

#include <cuda/atomic>
#include <thread>

enum { WARP = 32, BLOCK = 64, BLOCKS = 4, CELLS = BLOCK * BLOCKS };
enum Fence { NO_FENCE, GPU_FENCE, SYSTEM_FENCE };

using SystemFlag = cuda::atomic_ref<int, cuda::thread_scope_system>;

static int *data, *copy, *flag, *counter, *host;
static cudaStream_t producer, consumer;

static __device__ void fence(Fence kind) {
    if (kind == GPU_FENCE)
        __threadfence();
    if (kind == SYSTEM_FENCE)
        __threadfence_system();
}

static __device__ int cell(void) {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

struct Producer {
    Fence fence = SYSTEM_FENCE;
    bool meets_in_block = true, counts_blocks = true;
};

// The last thread of the last block is the last to run, so only order can show a mistake.
__global__ void produce(int *data, int *counter, volatile int *flag, Producer how) {
    data[cell()] = cell(); // @write
    if (how.meets_in_block)
        __syncthreads();
    if (threadIdx.x != BLOCK - 1)
        return;
    __threadfence();
    if (how.counts_blocks ? atomicAdd(counter, 1) == gridDim.x - 1 : blockIdx.x == gridDim.x - 1) {
        fence(how.fence);
        *flag = 1;
    }
}

__global__ void consume(const int *data, int *copy, volatile int *flag, int waiting_blocks) {
    if (threadIdx.x == 0 && blockIdx.x < waiting_blocks)
        while (*flag == 0) // @poll
            continue;
    __syncthreads();
    copy[cell()] = data[cell()]; // @read
}

__global__ void try_a_while(volatile int *flag, long long *tries, long long most) {
    long long count = 0;
    while (*flag == 0 && count < most) // @try
        count++;
    *tries = count;
}

__global__ void raise(volatile int *flag) {
    *flag = 1;
}

__global__ void meet(unsigned *arrived) {
    if (threadIdx.x == 0) {
        __threadfence();
        atomicAdd(arrived, 1);
        while (atomicAdd(arrived, 0) < gridDim.x) // @spin
            continue;
    }
    __syncthreads();
}

// Each doubles the other's number in turn.
__global__ void play(int *ball, int *turn, int player, int rounds) {
    for (int round = player; round < rounds; round += 2) {
        while (SystemFlag(*turn).load(cuda::memory_order_acquire) != round)
            continue;
        *ball *= 2;
        SystemFlag(*turn).store(round + 1, cuda::memory_order_release);
    }
}

__global__ void move_volatile(volatile int *to, const volatile int *from) {
    to[cell()] = from[cell()]; // @move
}

__global__ void work_long(float *value, int turns) {
    float sum = 0;
    for (int i = 0; i < turns; i++)
        sum = sum * 0.5f + 1;
    *value = sum;
}

__global__ void produce_by_blocks(int *cells, volatile int *flags) {
    cells[blockIdx.x] = 1; // @own
    __threadfence();
    flags[blockIdx.x] = 1;
}

// The last block reads a cell whose flag it has not waited for, if `slip` is 1.
__global__ void consume_by_blocks(const int *cells, volatile int *flags, int *copies, int slip) {
    while (flags[blockIdx.x] == 0)
        continue;
    copies[blockIdx.x] = cells[blockIdx.x - (blockIdx.x == gridDim.x - 1) * slip]; // @slip
}

// The producer is on GPU 0.
static void set_up(int consumers_gpu) {
    MUST(cudaMalloc(&data, CELLS * sizeof(int))); // @data
    MUST(cudaMalloc(&counter, 2 * sizeof(int)));
    flag = counter + 1;
    MUST(cudaMemset(data, 0, CELLS * sizeof(int)));
    MUST(cudaMemset(counter, 0, 2 * sizeof(int)));
    MUST(cudaMallocHost(&host, (CELLS + 1) * sizeof(int))); // @host
    memset(host, 0, (CELLS + 1) * sizeof(int));
    MUST(cudaStreamCreateWithFlags(&producer, cudaStreamNonBlocking));
    MUST(cudaDeviceSynchronize());
    MUST(cudaSetDevice(consumers_gpu));
    if (consumers_gpu != 0)
        MUST(cudaDeviceEnablePeerAccess(0, 0));
    MUST(cudaMalloc(&copy, CELLS * sizeof(int)));
    MUST(cudaStreamCreateWithFlags(&consumer, cudaStreamNonBlocking));
}

static void start_consumer(int waiting_blocks = BLOCKS) {
    consume<<<BLOCKS, BLOCK, 0, consumer>>>(data, copy, flag, waiting_blocks); // @consume
}

static void start_producer(Producer how = {}) {
    MUST(cudaSetDevice(0));
    produce<<<BLOCKS, BLOCK, 0, producer>>>(data, counter, flag, how); // @produce
}

static cudaError_t check_copy(void) {
    MUST(cudaMemcpyAsync(host, copy, CELLS * sizeof(int), cudaMemcpyDefault, consumer));
    MUST(cudaStreamSynchronize(consumer));
    for (int i = 0; i < CELLS; i++)
        EXPECT(host[i] == i);
    return cudaStreamSynchronize(producer);
}

static cudaError_t hand_over(int consumers_gpu, Producer how, int waiting_blocks = BLOCKS) {
    set_up(consumers_gpu);
    start_producer(how);
    MUST(cudaSetDevice(consumers_gpu));
    start_consumer(waiting_blocks);
    return check_copy();
}

static void count_call(void *calls) {
    *(int *)calls += host[CELLS - 1] == CELLS - 1;
}

__global__ void watch_the_clock(volatile int *never) {
    while (*never == 0 && clock64() >= 0) // @watch
        continue;
}

SCENARIO(a_flag_orders_two_gpus) {
    return hand_over(1, {});
}

SCENARIO(the_consumer_may_come_first) {
    set_up(1);
    start_consumer();
    start_producer();
    return check_copy();
}

// => 1 cudaSuccess: error race @produce @write @consume @read @data
SCENARIO(a_flag_that_is_set_already_orders_nothing) {
    set_up(0);
    raise<<<1, 1>>>(flag);
    MUST(cudaDeviceSynchronize());
    start_producer();
    start_consumer();
    return check_copy();
}

SCENARIO(a_gpus_fence_orders_its_own_streams) {
    return hand_over(0, {GPU_FENCE});
}

// => 1 cudaSuccess: error race @produce @write @consume @read @data
SCENARIO(but_not_another_gpu) {
    return hand_over(1, {GPU_FENCE});
}

// => 1 cudaSuccess: error race @produce @write @consume @read @data
SCENARIO(a_fence_covers_no_other_warp) {
    return hand_over(1, {SYSTEM_FENCE, false});
}

// => 1 cudaSuccess: error race @produce @write @consume @read @data
SCENARIO(nor_another_block) {
    return hand_over(1, {SYSTEM_FENCE, true, false});
}

// => 1 cudaSuccess: error race @produce @write @consume @read @data
SCENARIO(a_wait_covers_no_other_block) {
    return hand_over(1, {}, 1);
}

SCENARIO(a_later_kernel_may_raise_the_flag_with_no_fence) {
    set_up(1);
    start_consumer();
    MUST(cudaSetDevice(0));
    produce<<<BLOCKS, BLOCK, 0, producer>>>(data, counter, host + CELLS, {NO_FENCE});
    raise<<<1, 1, 0, producer>>>(flag);
    return check_copy();
}

// => 1 cudaSuccess: error race @first @move @second @move @data
SCENARIO(volatile_data_is_no_flag) {
    set_up(1);
    move_volatile<<<BLOCKS, BLOCK, 0, consumer>>>(copy, data); // @first
    MUST(cudaSetDevice(0));
    move_volatile<<<BLOCKS, BLOCK, 0, producer>>>(data, host); // @second
    MUST(cudaStreamSynchronize(consumer));
    return cudaStreamSynchronize(producer);
}

SCENARIO(running_kernels_take_turns) {
    set_up(1);
    int one = 1;
    MUST(cudaMemcpy(data, &one, sizeof one, cudaMemcpyDefault));
    MUST(cudaDeviceSynchronize());
    play<<<1, 1, 0, consumer>>>(data, flag, 1, 20);
    MUST(cudaSetDevice(0));
    play<<<1, 1, 0, producer>>>(data, flag, 0, 20);
    MUST(cudaStreamSynchronize(consumer));
    MUST(cudaMemcpy(&one, data, sizeof one, cudaMemcpyDefault));
    EXPECT(one == 1 << 20);
    return cudaDeviceSynchronize();
}

SCENARIO(every_kind_of_work_waits_behind_a_parked_kernel) {
    set_up(1);
    cudaEvent_t done;
    cudaStream_t other;
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    int calls = 0, *scratch;
    MUST(cudaEventCreate(&done));
    MUST(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
    start_consumer();
    MUST(cudaMallocAsync(&scratch, CELLS * sizeof(int), consumer));
    MUST(cudaStreamBeginCapture(consumer, cudaStreamCaptureModeGlobal));
    MUST(cudaMemcpyAsync(scratch, copy, CELLS * sizeof(int), cudaMemcpyDefault, consumer));
    MUST(cudaMemsetAsync(copy, 0, CELLS * sizeof(int), consumer));
    MUST(cudaStreamEndCapture(consumer, &graph));
    MUST(cudaGraphInstantiateWithFlags(&runnable, graph, 0));
    MUST(cudaGraphLaunch(runnable, consumer));
    MUST(cudaEventRecord(done, consumer));
    MUST(cudaStreamWaitEvent(other, done));
    MUST(cudaMemcpyAsync(host, scratch, CELLS * sizeof(int), cudaMemcpyDefault, other));
    MUST(cudaFreeAsync(scratch, other));
    MUST(cudaLaunchHostFunc(other, count_call, &calls));
    for (int tries = 0; tries < 100; tries++)
        EXPECT(cudaStreamQuery(other) == cudaErrorNotReady &&
               cudaEventQuery(done) == cudaErrorNotReady);
    start_producer();
    while (cudaStreamQuery(other) == cudaErrorNotReady)
        continue;
    EXPECT(calls == 1);
    return cudaStreamSynchronize(producer);
}

SCENARIO(a_wait_takes_as_long_as_what_it_waits_for) {
    set_up(1);
    cudaEvent_t start, end;
    MUST(cudaEventCreate(&start));
    MUST(cudaEventCreate(&end));
    MUST(cudaEventRecord(start, consumer));
    start_consumer();
    MUST(cudaEventRecord(end, consumer));
    MUST(cudaSetDevice(0));
    work_long<<<1, 1, 0, producer>>>((float *)host + CELLS, 500000); // of at least four cycles
    start_producer();
    MUST(cudaEventSynchronize(end));
    float milliseconds;
    MUST(cudaEventElapsedTime(&milliseconds, start, end));
    EXPECT(milliseconds > 1 && milliseconds < 10);
    return check_copy();
}

SCENARIO(another_thread_may_launch_the_producer) {
    set_up(1);
    start_consumer();
    std::thread other([] { start_producer(); });
    MUST(cudaStreamSynchronize(consumer));
    other.join();
    return check_copy();
}

// It often waits for the simulator's own lock, which is no sleep.
SCENARIO(a_thread_that_makes_many_calls_first_is_not_asleep) {
    set_up(1);
    start_consumer();
    std::thread other([] {
        for (int i = 0, device; i < 50000; i++)
            cudaGetDevice(&device);
        start_producer();
    });
    MUST(cudaStreamSynchronize(consumer));
    other.join();
    return check_copy();
}

SCENARIO(the_host_polls_a_kernels_flag) {
    set_up(0);
    produce<<<BLOCKS, BLOCK, 0, producer>>>(host, counter, host + CELLS, {});
    while (*(volatile int *)(host + CELLS) == 0)
        continue;
    EXPECT(host[7] == 7);
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error race @launch @write @use @host
SCENARIO(the_host_needs_the_systems_fence) {
    set_up(0);
    produce<<<BLOCKS, BLOCK, 0, producer>>>(host, counter, host + CELLS, {GPU_FENCE}); // @launch
    while (SystemFlag(host[CELLS]).load() == 0)
        continue;
    EXPECT(host[7] == 7); // @use
    return cudaDeviceSynchronize();
}

SCENARIO(a_kernel_polls_the_hosts_flag) {
    set_up(0);
    consume<<<BLOCKS, BLOCK, 0, consumer>>>(host, copy, host + CELLS, BLOCKS);
    for (int i = 0; i < CELLS; i++)
        host[i] = i;
    SystemFlag(host[CELLS]).store(1, cuda::memory_order_release);
    return check_copy();
}

// => 1 cudaSuccess: error race @launch @read @late @host
SCENARIO(the_host_must_write_before_it_signals) {
    set_up(0);
    consume<<<BLOCKS, BLOCK, 0, consumer>>>(host, copy, host + CELLS, BLOCKS); // @launch
    *(volatile int *)(host + CELLS) = 1;
    host[7] = 7; // @late
    return cudaDeviceSynchronize();
}

// => 1 : error deadlock @poll @consume @wait
SCENARIO(the_host_waits_before_it_launches_the_producer) {
    set_up(1);
    start_consumer();
    return cudaDeviceSynchronize(); // @wait
}

// => 1 cudaSuccess: error race @produce @own @consume @slip @cells
SCENARIO(each_of_many_flags_covers_its_own_data) {
    enum { FLAGS = 200 };
    int *cells, *flags;
    set_up(0);
    MUST(cudaMalloc(&cells, 2 * FLAGS * sizeof(int))); // @cells
    MUST(cudaMalloc(&flags, FLAGS * sizeof(int)));
    MUST(cudaMemset(flags, 0, FLAGS * sizeof(int)));
    MUST(cudaDeviceSynchronize());
    produce_by_blocks<<<FLAGS, 1, 0, producer>>>(cells, flags);                   // @produce
    consume_by_blocks<<<FLAGS, 1, 0, consumer>>>(cells, flags, cells + FLAGS, 1); // @consume
    return cudaDeviceSynchronize();
}

// => 2 cudaSuccess: warning unchecked
SCENARIO(more_flags_than_are_kept_apart) {
    enum { FLAGS = 1100 };
    int *cells;
    set_up(0);
    MUST(cudaMalloc(&cells, 3 * FLAGS * sizeof(int)));
    MUST(cudaMemset(cells, 0, 3 * FLAGS * sizeof(int)));
    MUST(cudaDeviceSynchronize());
    produce_by_blocks<<<FLAGS, 1, 0, producer>>>(cells, cells + FLAGS);
    consume_by_blocks<<<1, 1, 0, consumer>>>(cells, cells + FLAGS, cells + (size_t)2 * FLAGS, 0);
    return cudaDeviceSynchronize();
}

// => 1 : error deadlock @poll @consume @wait
SCENARIO(the_producer_is_behind_the_consumer) {
    set_up(0);
    producer = consumer;
    start_consumer();
    start_producer();
    return cudaStreamSynchronize(producer); // @wait
}

SCENARIO(a_kernel_may_give_up) {
    set_up(0);
    try_a_while<<<1, 1>>>(flag, (long long *)host, 100000);
    MUST(cudaDeviceSynchronize());
    EXPECT(host[0] == 100000);
    return cudaSuccess;
}

// => 2 : error unsupported @try @launch @wait
SCENARIO(one_that_counts_for_too_long_is_not_blamed) {
    set_up(0);
    try_a_while<<<1, 1>>>(flag, (long long *)host, 1LL << 40); // @launch
    return cudaDeviceSynchronize();                            // @wait
}

SCENARIO(resident_blocks_can_meet) {
    set_up(0);
    meet<<<BLOCKS, WARP>>>((unsigned *)counter);
    return cudaDeviceSynchronize();
}

// => 1 : error deadlock @spin @launch @wait
SCENARIO(more_blocks_than_fit_cannot) {
    set_up(0);
    int multiprocessors;
    MUST(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
    meet<<<2 * multiprocessors + 1, 1024>>>((unsigned *)counter); // @launch
    return cudaDeviceSynchronize();                               // @wait
}

// => 1 : error deadlock @watch @launch @wait
SCENARIO(a_kernel_that_reads_the_clock_has_a_day_to_give_up) {
    set_up(0);
    watch_the_clock<<<1, 1>>>((int *)counter); // @launch
    return cudaDeviceSynchronize();            // @wait
}

int main(int count, char **arguments) {
    return run_scenario(count, arguments);
}
