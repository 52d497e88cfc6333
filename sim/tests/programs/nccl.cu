// NCCL in one process: its findings, the nearest programs that have none, and its times. See
// scenario.h.
#include "scenario.h"

#include <math.h>
#include <nccl.h>
#include <omp.h>

#define NCCL_MUST(...) EXPECT((__VA_ARGS__) == ncclSuccess)
#define EACH_GPU for (int gpu = 0; gpu < gpus && cudaSetDevice(gpu) == cudaSuccess; gpu++)

enum { N = 64, BYTES = N * sizeof(int), MOST_GPUS = 4 };

static int gpus;
static ncclComm_t comms[MOST_GPUS];
static cudaStream_t streams[MOST_GPUS], others[MOST_GPUS];
static int *in[MOST_GPUS], *out[MOST_GPUS];

__global__ void produce(int *to, int value) {
    to[threadIdx.x] = value; // @store
}

__global__ void produce_doubles(double *to) {
    to[threadIdx.x] = 0.5 * threadIdx.x; // @doubles
}

// Each GPU's `in` holds its number plus 1, and its `out` has not been written.
static void set_up(int count, size_t bytes = BYTES) {
    gpus = count;
    NCCL_MUST(ncclCommInitAll(comms, gpus, NULL));
    EACH_GPU {
        MUST(cudaStreamCreateWithFlags(&streams[gpu], cudaStreamNonBlocking));
        MUST(cudaStreamCreateWithFlags(&others[gpu], cudaStreamNonBlocking)); // @stream
        MUST(cudaMalloc(&in[gpu], bytes));                                    // @in
        MUST(cudaMalloc(&out[gpu], bytes));                                   // @out
        produce<<<1, N>>>(in[gpu], gpu + 1);
        MUST(cudaDeviceSynchronize());
    }
}

static cudaError_t finish(void) {
    EACH_GPU {
        MUST(cudaDeviceSynchronize()); // @finish
    }
    return cudaSuccess;
}

static int first_of(const int *memory) {
    int value;
    MUST(cudaMemcpy(&value, memory, sizeof value, cudaMemcpyDefault)); // @fetch
    return value;
}

static void sum(int gpu, int count = N) {
    ncclAllReduce(in[gpu], out[gpu], count, ncclInt, ncclSum, comms[gpu], streams[gpu]); // @sum
}

static void sum_all(int count = N) {
    ncclGroupStart();
    EACH_GPU sum(gpu, count);
    NCCL_MUST(ncclGroupEnd()); // @end
}

static cudaError_t sum_doubles_as(ncclDataType_t type, bool is_reused) {
    set_up(1);
    produce_doubles<<<1, N / 2, 0, streams[0]>>>((double *)in[0]);
    if (is_reused)
        MUST(cudaMemsetAsync(in[0], 0, BYTES, streams[0]));
    ncclAllReduce(in[0], out[0], N / 2, type, ncclSum, comms[0], streams[0]); // @typed
    return finish();
}

// From GPU 0 to GPU 1.
static void pass(const int *from, int *to, int sent = N, int received = N) {
    ncclGroupStart();
    ncclSend(from, sent, ncclInt, 1, comms[0], streams[0]);   // @send
    ncclRecv(to, received, ncclInt, 0, comms[1], streams[1]); // @receive
    NCCL_MUST(ncclGroupEnd());
}

static cudaGraphExec_t instantiated_sum(int gpu) {
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    MUST(cudaStreamEndCapture(streams[gpu], &graph));
    MUST(cudaGraphInstantiate(&exec, graph, 0));
    MUST(cudaGraphDestroy(graph));
    return exec;
}

static double microseconds_of(void (*work)(int count), int count) {
    cudaEvent_t start, end;
    float milliseconds;
    finish();
    MUST(cudaEventCreate(&start));
    MUST(cudaEventCreate(&end));
    MUST(cudaEventRecord(start, streams[gpus - 1]));
    work(count);
    MUST(cudaEventRecord(end, streams[gpus - 1]));
    MUST(cudaEventSynchronize(end));
    MUST(cudaEventElapsedTime(&milliseconds, start, end));
    return 1e3 * milliseconds;
}

SCENARIO(one_thread_drives_four_gpus) {
    set_up(4);
    sum_all();
    EACH_GPU NCCL_MUST(ncclCommDestroy(comms[gpu]));
    EACH_GPU EXPECT(first_of(out[gpu]) == 10);
    return cudaSuccess;
}

SCENARIO(a_thread_for_each_gpu_splits_in_two) {
    ncclUniqueId id;
    set_up(4);
    NCCL_MUST(ncclGetUniqueId(&id));
#pragma omp parallel num_threads(4)
    {
        int gpu = omp_get_thread_num();
        ncclComm_t all;
        MUST(cudaSetDevice(gpu));
        NCCL_MUST(ncclCommInitRank(&all, 4, id, gpu));
        NCCL_MUST(ncclCommSplit(all, gpu / 2, 0, &comms[gpu], NULL));
        sum(gpu);
        MUST(cudaStreamSynchronize(streams[gpu]));
        EXPECT(first_of(out[gpu]) == (gpu < 2 ? 3 : 7));
    }
    return cudaSuccess;
}

SCENARIO(one_thread_launches_each_gpus_graph) {
    cudaGraphExec_t execs[MOST_GPUS] = {};
    set_up(2);
    EACH_GPU MUST(cudaStreamBeginCapture(streams[gpu], cudaStreamCaptureModeRelaxed));
    sum_all();
    EACH_GPU execs[gpu] = instantiated_sum(gpu);
    EACH_GPU MUST(cudaGraphLaunch(execs[gpu], others[gpu]));
    EACH_GPU MUST(cudaGraphExecDestroy(execs[gpu]));
    EACH_GPU NCCL_MUST(ncclCommDestroy(comms[gpu]));
    EXPECT(first_of(out[1]) == 3);
    return finish();
}

// The default stream is that of the communicator's GPU, and not of the current one.
SCENARIO(default_streams_and_a_linked_gpus_memory) {
    int *far;
    set_up(2);
    NCCL_MUST(ncclMemAlloc((void **)&far, BYTES));
    streams[0] = streams[1] = 0;
    out[0] = far;
    sum_all();
    finish();
    EXPECT(first_of(far) == 3);
    NCCL_MUST(ncclMemFree(far));
    return cudaSuccess;
}

SCENARIO(an_abort_ends_a_wait) {
    set_up(2);
    sum(0);
    EXPECT(cudaStreamQuery(streams[0]) == cudaErrorNotReady);
    NCCL_MUST(ncclCommAbort(comms[0]));
    return finish();
}

// A ring brings each of four GPUs 1.5 times the data, over links of 376 GB/s.
SCENARIO(times_follow_the_links) {
    enum { MANY = 1 << 18 };
    set_up(4, MANY * sizeof(int));
    EACH_GPU MUST(cudaMemsetAsync(in[gpu], 0, MANY * sizeof(int), streams[gpu]));
    double few = microseconds_of(sum_all, 1), many = microseconds_of(sum_all, MANY);
    EXPECT(fabs(many - few - 1.5 * MANY * sizeof(int) / 376e3) < 0.01);
    EXPECT(few > 6.6 + 6 * 0.6 && few < 40);
    return cudaSuccess;
}

// => 1 cudaSuccess: error ungrouped-calls @sum @sum
SCENARIO(one_thread_without_a_group) {
    set_up(2);
    EACH_GPU sum(gpu);
    return finish();
}

// => 1 : error deadlock @init
SCENARIO(one_thread_makes_ranks_without_a_group) {
    ncclUniqueId id;
    NCCL_MUST(ncclGetUniqueId(&id));
    gpus = 2;
    EACH_GPU ncclCommInitRank(&comms[gpu], gpus, id, gpu); // @init
    return cudaSuccess;
}

// => 1 : error deadlock @sum @sum @finish
SCENARIO(a_rank_skips_a_collective) {
    set_up(3);
    gpus = 2;
    sum_all();
    return finish();
}

// => 1 : error deadlock @destroy
SCENARIO(a_graph_outlives_its_communicator) {
    set_up(1);
    MUST(cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal));
    sum(0);
    instantiated_sum(0);
    ncclCommDestroy(comms[0]); // @destroy
    return cudaSuccess;
}

// => 1 cudaSuccess: error shared-gpu @init
SCENARIO(two_ranks_on_one_gpu) {
    ncclUniqueId id;
    NCCL_MUST(ncclGetUniqueId(&id));
    ncclGroupStart();
    for (int rank = 0; rank < 2; rank++)
        ncclCommInitRank(&comms[rank], 2, id, rank); // @init
    EXPECT(ncclGroupEnd() == ncclInvalidUsage);
    return cudaSuccess;
}

// => 1 cudaSuccess: error mismatched-collective @sum @sum
SCENARIO(counts_differ) {
    set_up(3);
    ncclGroupStart();
    EACH_GPU sum(gpu, N - gpu / 2);
    ncclGroupEnd();
    return finish();
}

// => 1 cudaSuccess: error mismatched-collective @gather @sum
SCENARIO(collectives_differ) {
    set_up(2);
    ncclGroupStart();
    sum(0, 1);
    ncclAllGather(in[1], out[1], 1, ncclInt, comms[1], streams[1]); // @gather
    ncclGroupEnd();
    return finish();
}

// => 1 cudaSuccess: error mismatched-collective @cast @cast
SCENARIO(roots_differ) {
    set_up(2);
    ncclGroupStart();
    EACH_GPU ncclBcast(in[gpu], N, ncclInt, gpu, comms[gpu], streams[gpu]); // @cast
    ncclGroupEnd();
    return finish();
}

// => 1 cudaSuccess: error mismatched-collective @own @sum
SCENARIO(types_differ) {
    set_up(2);
    ncclGroupStart();
    sum(0);
    ncclAllReduce(in[1], out[1], N, ncclFloat, ncclSum, comms[1], streams[1]); // @own
    ncclGroupEnd();
    return finish();
}

// => 1 cudaSuccess: error mismatched-collective @own @sum
SCENARIO(reductions_differ) {
    set_up(2);
    ncclGroupStart();
    sum(0);
    ncclAllReduce(in[1], out[1], N, ncclInt, ncclMax, comms[1], streams[1]); // @own
    ncclGroupEnd();
    return finish();
}

// => 1 cudaSuccess: error mismatched-message @receive @send
SCENARIO(a_receive_is_longer_than_its_send) {
    set_up(2);
    pass(in[0], out[1], N / 2, N);
    return finish();
}

// => 1 cudaSuccess: error out-of-bounds @sum @in
SCENARIO(a_count_of_bytes) {
    set_up(2);
    EACH_GPU MUST(cudaMalloc(&out[gpu], 4 * BYTES));
    sum_all(BYTES);
    return finish();
}

// => 1 cudaSuccess: error wrong-device @receive @out
SCENARIO(another_gpus_buffer) {
    set_up(2);
    pass(in[0], out[0]);
    return finish();
}

// => 1 cudaSuccess: error wrong-device @sum @stream
SCENARIO(another_gpus_stream) {
    set_up(2);
    streams[0] = others[1];
    sum(0);
    return cudaGetLastError();
}

// => 1 cudaSuccess: error host-pointer-in-kernel @receive
SCENARIO(a_variable_of_the_hosts) {
    int total;
    set_up(2);
    pass(in[0], &total, 1, 1);
    return finish();
}

// => 1 cudaSuccess: error use-after-free @send @in @free
SCENARIO(a_freed_buffer) {
    set_up(2);
    MUST(cudaFree(in[0])); // @free
    pass(in[0], out[1]);
    return finish();
}

// => 1 cudaSuccess: error bad-handle @sum @destroy
SCENARIO(a_destroyed_communicator) {
    set_up(1);
    NCCL_MUST(ncclCommDestroy(comms[0])); // @destroy
    sum(0);
    return finish();
}

// => 1 cudaSuccess: error nccl-error @start
SCENARIO(a_group_never_ends) {
    set_up(2);
    ncclGroupStart(); // @start
    EACH_GPU sum(gpu);
    return finish();
}

// sim: --machine dgx1
// => 1 cudaSuccess: error nccl-error @sum
SCENARIO(small_floats_on_an_old_gpu) {
    set_up(1);
    ncclAllReduce(in[0], out[0], N, ncclFloat8e4m3, ncclSum, comms[0], 0); // @sum
    return finish();
}

// => 1 cudaSuccess: error race @launch @store @send @in
SCENARIO(a_send_is_not_in_its_kernels_stream) {
    set_up(2);
    MUST(cudaSetDevice(0));
    produce<<<1, N, 0, others[0]>>>(in[0], 7); // @launch
    pass(in[0], out[1]);
    return finish();
}

// => 1 cudaSuccess: error race @receive @fetch @out
SCENARIO(the_host_does_not_wait) {
    set_up(2);
    pass(in[0], out[1]);
    first_of(out[1]);
    return finish();
}

// => 1 cudaSuccess: error race @receive @forward
SCENARIO(a_group_sends_what_it_receives) {
    set_up(2);
    ncclGroupStart();
    pass(in[0], in[1]);
    ncclSend(in[1], N, ncclInt, 0, comms[1], streams[1]); // @forward
    ncclRecv(out[0], N, ncclInt, 1, comms[0], streams[0]);
    ncclGroupEnd();
    return finish();
}

// => 1 cudaSuccess: error race @gather
SCENARIO(not_quite_in_place) {
    set_up(2);
    ncclGroupStart();
    EACH_GPU ncclAllGather(in[gpu], in[gpu], 2, ncclInt, comms[gpu], streams[gpu]); // @gather
    ncclGroupEnd();
    return finish();
}

SCENARIO(a_root_only_reads_what_it_broadcasts) {
    set_up(2);
    ncclGroupStart();
    EACH_GPU ncclBcast(in[gpu], N, ncclInt, 0, comms[gpu], streams[gpu]);
    ncclGroupEnd();
    MUST(cudaSetDevice(0));
    EXPECT(first_of(in[0]) == 1);
    return finish();
}

SCENARIO(unwritten_bytes_may_be_moved) {
    set_up(2);
    pass(out[0], in[1]);
    return finish();
}

// => 1 cudaSuccess: error unwritten-value @sum @fetch @out
SCENARIO(an_unwritten_value_is_summed) {
    set_up(2);
    int *written = in[1];
    in[1] = out[1];
    out[1] = written;
    sum_all();
    finish();
    first_of(out[0]);
    return cudaSuccess;
}

// => 2 : error unsupported @revoke
SCENARIO(what_is_lacking_stops) {
    set_up(1);
    ncclCommRevoke(comms[0], NCCL_REVOKE_DEFAULT); // @revoke
    return cudaSuccess;
}

// GPU 1 takes nothing from GPU 2, and so need not wait for it.
// => 1 cudaSuccess: error race @late @store @early @in
SCENARIO(a_broadcast_orders_only_after_its_root) {
    int value;
    set_up(3);
    produce<<<1, N, 0, streams[2]>>>(in[2], 7); // @late
    ncclGroupStart();
    EACH_GPU ncclBroadcast(in[0], out[gpu], N, ncclInt, 0, comms[gpu], streams[gpu]);
    NCCL_MUST(ncclGroupEnd());
    MUST(cudaSetDevice(1));
    MUST(cudaStreamSynchronize(streams[1]));
    MUST(cudaMemcpy(&value, in[2], sizeof value, cudaMemcpyDefault)); // @early
    return finish();
}

// => 1 cudaSuccess: error mismatched-types @typed @doubles @in
SCENARIO(doubles_are_summed_as_floats) {
    return sum_doubles_as(ncclFloat, false);
}

SCENARIO(doubles_are_summed_as_doubles) {
    return sum_doubles_as(ncclDouble, false);
}

SCENARIO(a_buffer_of_doubles_is_used_again_for_floats) {
    return sum_doubles_as(ncclFloat, true);
}

int main(int count, char **arguments) {
    return run_scenario(count, arguments);
}
