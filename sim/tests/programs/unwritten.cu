// Values from memory that nothing has written, and __constant__ data that was not set. See
// scenario.h.
#include "scenario.h"

enum { N = 64, BYTES = N * sizeof(int) };

typedef struct __align__(8) {
    char tag;
    int value;
}
Padded;

typedef struct {
    unsigned low : 3, high : 9;
} Fields;

__constant__ int weight;
__constant__ int scale = 2;

__global__ void twice(int *to, const int *from) {
    to[threadIdx.x] = 2 * from[threadIdx.x]; // @load
}

__global__ void move(int *to, const int *from) {
    to[threadIdx.x] = from[threadIdx.x]; // @move
}

__global__ void total(int *sum) {
    atomicAdd(sum, 1); // @atomic
}

__global__ void gather(int *to, const int *places) {
    int place = places[threadIdx.x];    // @place
    to[threadIdx.x] = to[place & 0x3f]; // @address
}

__global__ void decide(int *to, const int *from) {
    int value = from[threadIdx.x]; // @value
    if (value > 0)                 // @branch
        atomicAdd(to, 1);
}

__global__ void print(const int *from) {
    int value = from[0];  // @printed
    printf("%d ", value); // @print
}

__device__ __noinline__ int through_a_call(int value, int place) {
    volatile int kept[4] = {0};
    kept[place] = value;
    return kept[place] + 1;
}

// The last cell of `from` lands in cell 1 of `to`.
__global__ void roundabout(int *to, const int *from) {
    __shared__ int tile[N];
    tile[threadIdx.x] = from[threadIdx.x]; // @tile
    __syncthreads();
    int value = __shfl_xor_sync(~0U, tile[N - 1 - threadIdx.x], 1);
    to[threadIdx.x] = through_a_call(value, threadIdx.x % 4);
}

__global__ void discard(int *to, const volatile int *from, int valid) {
    int value = from[threadIdx.x];
    bool inside = threadIdx.x < valid;
    to[threadIdx.x] = inside & (value >= 0) ? 3 * value : 0;
}

__global__ void fill_structs(Padded *padded, Fields *fields) {
    padded[threadIdx.x].tag = 1;
    padded[threadIdx.x].value = 2;
    fields[threadIdx.x].low = 3;
}

__global__ void move_structs(Padded *to, const Padded *from) {
    to[threadIdx.x] = from[threadIdx.x];
}

__global__ void on_the_heap(int *to) {
    int *volatile own = (int *)malloc(sizeof(int));
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): that is the mistake
    *to = *own + 1; // @heap
    free(own);
}

__global__ void library(float *floats, double *doubles, long long *longs) {
    floats[threadIdx.x] = sinf(floats[threadIdx.x]) + powf(floats[threadIdx.x], 1.5f); // @floats
    doubles[threadIdx.x] = exp(doubles[threadIdx.x]) + cos(doubles[threadIdx.x]);
    longs[threadIdx.x] /= (long long)blockDim.x;
}

__global__ void weigh(int *to) {
    *to = weight; // @weight
}

__global__ void rescale(int *to) {
    *to = scale; // @scale
}

// Its first `written` cells are zero.
static int *buffer(int written) {
    int *memory;
    MUST(cudaMalloc(&memory, BYTES)); // @allocate
    MUST(cudaMemset(memory, 0, written * sizeof(int)));
    return memory;
}

static int host[N];

static cudaError_t fetch(const int *from, int first = 0, int count = N) {
    return cudaMemcpy(host, from + first, count * sizeof(int), cudaMemcpyDefault); // @fetch
}

// => 1 cudaSuccess: error unwritten-value @load @launch @fetch @allocate
SCENARIO(one_cell_short_for_many_steps) {
    int *a = buffer(N - 1), *b = buffer(0);
    for (int step = 0; step < 20; step++) {
        twice<<<1, N>>>(step % 2 ? a : b, step % 2 ? b : a); // @launch
        MUST(fetch(b));
    }
    return cudaSuccess;
}

SCENARIO(the_unsound_result_stays_on_the_gpu) {
    int *a = buffer(N - 1), *b = buffer(0);
    twice<<<1, N>>>(b, a);
    return fetch(b, 0, N - 1);
}

SCENARIO(the_unsound_result_is_overwritten) {
    int *a = buffer(N / 2), *b = buffer(0), *c = buffer(0);
    twice<<<1, N>>>(b, a);
    twice<<<1, N>>>(c, a);
    twice<<<1, N / 2>>>(b + N / 2, a);
    MUST(cudaMemcpy(c + N / 2, a, BYTES / 2, cudaMemcpyDefault));
    MUST(fetch(b));
    return fetch(c);
}

SCENARIO(it_is_loaded_and_not_chosen) {
    int *b = buffer(0);
    discard<<<1, N>>>(b, buffer(5), 5);
    return fetch(b);
}

SCENARIO(functions_with_branches_inside) {
    int *floats = buffer(2);
    library<<<1, N / 2>>>((float *)floats, (double *)buffer(2), (long long *)buffer(2));
    return fetch(floats, 0, 2);
}

// => 1 cudaSuccess: error unwritten-value @floats @launch @fetch @allocate
SCENARIO(their_results_are_still_followed) {
    int *floats = buffer(2);
    library<<<1, N / 2>>>((float *)floats, (double *)buffer(N), (long long *)buffer(N)); // @launch
    return fetch(floats, 0, 3);
}

// => 1 cudaSuccess: error unwritten-value @atomic @launch @fetch @allocate
SCENARIO(a_sum_that_was_not_zeroed) {
    int *sum = buffer(0);
    total<<<1, N>>>(sum); // @launch
    return fetch(sum, 0, 1);
}

// => 1 cudaSuccess: error unwritten-value @place @launch @address @allocate
SCENARIO(an_index) {
    gather<<<1, 1>>>(buffer(N), buffer(0)); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error unwritten-value @value @launch @branch @allocate
SCENARIO(a_condition) {
    decide<<<1, N>>>(buffer(N), buffer(N - 1)); // @launch
    return cudaDeviceSynchronize();
}

// => 1 -1 cudaSuccess: error unwritten-value @printed @launch @print @allocate
SCENARIO(printed_by_the_kernel) {
    print<<<1, 1>>>(buffer(0)); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error unwritten-value @tile @launch @fetch @allocate
SCENARIO(through_shared_memory_a_shuffle_and_a_call) {
    int *b = buffer(0);
    roundabout<<<1, N>>>(b, buffer(N - 1)); // @launch
    return fetch(b, 1, 1);
}

SCENARIO(the_other_lanes_of_that_stay_sound) {
    int *b = buffer(0);
    roundabout<<<1, N>>>(b, buffer(N - 1));
    MUST(fetch(b, 0, 1));
    return fetch(b, 2, N - 2);
}

// => 1 cudaSuccess: error unwritten-value @first @fetch @allocate
SCENARIO(through_another_gpu) {
    int *a = buffer(1);
    MUST(cudaSetDevice(1));
    MUST(cudaDeviceEnablePeerAccess(0, 0));
    int *b = buffer(N);
    MUST(cudaMemcpyPeer(b, 1, a, 0, BYTES)); // @first
    twice<<<1, N>>>(b, b);
    return fetch(b);
}

// => 1 cudaSuccess: error unwritten-value @load @launch @load @allocate
SCENARIO(stored_in_pinned_memory) {
    int *pinned;
    MUST(cudaMallocHost(&pinned, BYTES));
    twice<<<1, N>>>(pinned, buffer(0)); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error unwritten-value @heap @launch @fetch @launch
SCENARIO(from_a_kernels_malloc) {
    int *b = buffer(N);
    on_the_heap<<<1, 1>>>(b); // @launch
    return fetch(b);
}

SCENARIO(padding_comes_to_the_host_and_is_not_read) {
    int *b = buffer(0);
    move<<<1, N>>>(b, buffer(N / 2));
    MUST(fetch(b));
    EXPECT(host[N / 2 - 1] == 0);
    MUST(fetch(buffer(N)));
    EXPECT(host[N - 1] == 0);
    return cudaSuccess;
}

// => 1 cudaSuccess: error unwritten-value @move @launch @fetch @read @allocate
SCENARIO(a_moved_value_is_read) {
    int *b = buffer(0);
    move<<<1, N>>>(b, buffer(N / 2)); // @launch
    MUST(fetch(b));
    EXPECT(host[N / 2] != 7); // @read
    return cudaSuccess;
}

// => 1 cudaSuccess: error unwritten-value @fetch @read @allocate
SCENARIO(the_kernel_leaves_out_the_last_cell) {
    int *b = buffer(0), sum = 0;
    twice<<<1, N - 1>>>(b, buffer(N));
    MUST(fetch(b));
    for (int i = 0; i < N; i++)
        sum += host[i]; // @read
    EXPECT(sum != 7);
    return cudaSuccess;
}

// => 1 cudaSuccess: error unwritten-value @fetch @read @allocate
SCENARIO(the_host_overwrites_only_some) {
    MUST(fetch(buffer(0)));
    host[0] = 5;
    EXPECT(host[7] != host[0]); // @read
    return cudaSuccess;
}

SCENARIO(the_host_writes_the_same_bits) {
    MUST(fetch(buffer(0)));
    host[7] = -1;
    MUST(cudaDeviceSynchronize());
    EXPECT(host[7] == -1);
    return cudaSuccess;
}

// => 1 cudaSuccess: error unwritten-value @first @fetch @allocate
SCENARIO(there_and_back) {
    int staged[N], *b = buffer(N);
    MUST(cudaMemcpy(staged, buffer(1), BYTES, cudaMemcpyDefault)); // @first
    MUST(cudaMemcpy(b, staged, BYTES, cudaMemcpyDefault));
    twice<<<1, N>>>(b, b);
    return fetch(b);
}

SCENARIO(structs_with_padding_and_bit_fields) {
    enum { COUNT = BYTES / sizeof(Padded) };
    Padded *a = (Padded *)buffer(0), *b = (Padded *)buffer(0);
    Fields *fields = (Fields *)buffer(0);
    fill_structs<<<1, COUNT>>>(a, fields);
    move_structs<<<1, COUNT>>>(b, a);
    MUST(fetch((int *)b));
    Padded copy = ((Padded *)host)[3];
    EXPECT(copy.tag == 1 && copy.value == 2);
    MUST(fetch((int *)fields));
    EXPECT(((Fields *)host)[3].low == 3);
    return cudaSuccess;
}

// => 1 cudaSuccess: error unset-constant @weight @launch @set
SCENARIO(a_constant_is_set_on_one_gpu) {
    MUST(cudaMemcpyToSymbol(weight, host, sizeof(int))); // @set
    for (int gpu = 0; gpu < 3; gpu++) {
        MUST(cudaSetDevice(gpu));
        weigh<<<1, 1>>>(buffer(0)); // @launch
    }
    return cudaSuccess;
}

SCENARIO(a_constant_is_set_on_each_or_on_none) {
    for (int gpu = 0; gpu < 3; gpu++) {
        MUST(cudaSetDevice(gpu));
        MUST(cudaMemcpyToSymbol(weight, host, sizeof(int)));
        weigh<<<1, 1>>>(buffer(0));
        rescale<<<1, 1>>>(buffer(0));
    }
    return cudaSuccess;
}

// => 0 cudaSuccess: warning default-constant @scale @launch @set
SCENARIO(a_constant_with_a_first_value) {
    MUST(cudaMemcpyToSymbol(scale, host, sizeof(int))); // @set
    MUST(cudaSetDevice(1));
    rescale<<<1, 1>>>(buffer(0)); // @launch
    return cudaSuccess;
}

int main(int count, char **arguments) {
    return run_scenario(count, arguments);
}
