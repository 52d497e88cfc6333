// Values from memory that nothing has written, and __constant__ data that was not set. See
// scenario.h.
#include "scenario.h"

#include <fcntl.h>
#include <unistd.h>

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

__global__ void halve(double *number) {
    *number *= 0.5; // @halve
}

__global__ void add_to_it_later(double *number, int times) {
    double sum = *number; // @later
    for (int i = 0; i < times; i++)
        sum += i;
    *number = sum;
}

// Its tag says that it holds a character.
__global__ void read_by_tag(int *word, bool is_float) {
    int bits = *(volatile int *)word;
    word[1] = is_float ? (int)(2 * __int_as_float(bits)) : bits & 0xff;
}

__global__ void set_bytes(unsigned *word) {
    atomicAnd(word, ~(0xffU << 8 * threadIdx.x));
    atomicOr(word, 7U << 8 * threadIdx.x);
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

// The second block finds in shared memory what the first has left, which does not count.
__global__ void sum_slots(int *to, int filled, int summed) {
    __shared__ int slots[N];
    if (threadIdx.x < filled || blockIdx.x == 0)
        slots[threadIdx.x] = 1;
    __syncthreads();
    int own = ((volatile int *)slots)[threadIdx.x]; // @slot
    atomicAdd(to, own * 2 & -(threadIdx.x < summed));
}

__global__ void count_in_shared(int *to) {
    extern __shared__ int bins[];
    atomicAdd(&bins[threadIdx.x % 2], 1); // @bin
    __syncthreads();
    to[threadIdx.x] = bins[0];
}

// As cooperative groups do for a tile of several warps.
__global__ void use_two_bits(int *to) {
    __shared__ unsigned arrived;
    atomicAnd(&arrived, ~(1U << threadIdx.x));
    __syncthreads();
    if (atomicOr(&arrived, 1U << threadIdx.x) & 3)
        atomicAdd(to, 1);
}

__global__ void weigh(int *to) {
    *to = weight; // @weight
}

__global__ void rescale(int *to) {
    *to = scale; // @scale
}

__global__ void tally(int *to, int cleared) {
    int counts[N];
    for (int i = 0; i < cleared; i++)
        counts[i] = 0;
    counts[threadIdx.x]++; // @count
    to[threadIdx.x] = counts[threadIdx.x + to[threadIdx.x]];
}

// Its first `written` cells are zero.
static int *buffer(int written) {
    int *memory;
    MUST(cudaMalloc(&memory, BYTES)); // @allocate
    MUST(cudaMemset(memory, 0, written * sizeof(int)));
    return memory;
}

// Host code has written its first `written` cells.
static int *host_buffer(bool managed, int written, size_t bytes = BYTES) {
    int *memory;
    MUST(managed ? cudaMallocManaged(&memory, bytes) : cudaMallocHost(&memory, bytes)); // @pin
    for (int i = 0; i < written; i++)
        memory[i] = i;
    return memory;
}

static int host[N];

static cudaError_t fetch(const int *from, int first = 0, int count = N) {
    return cudaMemcpy(host, from + first, count * sizeof(int), cudaMemcpyDefault); // @fetch
}

static cudaError_t tally_with(int cleared) {
    int *counts = buffer(N);
    tally<<<1, N>>>(counts, cleared);                          // @tally
    return cudaMemcpy(host, counts, BYTES, cudaMemcpyDefault); // @tallied
}

__global__ void add_by_active_mask(int *to, bool looks) {
    if (threadIdx.x >= 16)
        return;
    if (looks) {
        unsigned mask = __activemask();
        unsigned odd = __ballot_sync(mask, threadIdx.x % 2);
        to[threadIdx.x] = __shfl_sync(mask, threadIdx.x, __ffs(odd) - 1);
    } else {
        to[threadIdx.x] = __shfl_xor_sync(__activemask(), threadIdx.x, 1); // @active
    }
}

// Copies the bytes into a block, and adds up its first `read` cells.
static cudaError_t fetch_into_a_block(size_t bytes, int read) {
    int *block = (int *)malloc(BYTES), sum = 0, *source = buffer(N); // @block
    MUST(cudaMemcpy(block, source, bytes, cudaMemcpyDefault));
    for (int i = 0; i < read; i++)
        sum |= block[i]; // @tail
    memcpy(host, block, BYTES);
    free(block);
    EXPECT((sum == 0) == (read * sizeof(int) <= bytes));
    return cudaFree(source);
}

// Twenty lanes have data.
__global__ void sum_of_twenty(int *sum, bool ignores_others) {
    enum { WITH_DATA = 20 };
    int value = 1;
    if (threadIdx.x >= WITH_DATA)
        return;
    for (int distance = 16; distance > 0; distance /= 2) {
        int other = __shfl_down_sync((1 << WITH_DATA) - 1, value, distance); // @shuffle
        value += ignores_others && threadIdx.x + distance >= WITH_DATA ? 0 : other;
    }
    if (threadIdx.x == 0)
        *sum = value;
}

static cudaError_t shuffle_in_part_of_a_warp(bool ignores_others) {
    int *sum = buffer(0);
    sum_of_twenty<<<1, 32>>>(sum, ignores_others);                     // @twenty
    return cudaMemcpy(host, sum, sizeof(int), cudaMemcpyDeviceToHost); // @sum_copied
}

__global__ void broadcast_from_outside(int *to) {
    to[threadIdx.x] = __shfl_sync(0xf, 1, 4); // @broadcast
}

__global__ void set_every_bit(unsigned *bitmap) {
    if (threadIdx.x % 2)
        atomicAnd(bitmap, ~(1U << threadIdx.x));
    else
        atomicOr(bitmap, 1U << threadIdx.x);
}

static void copy_on_host(int *to, const int *from) {
    memcpy(to, from, BYTES); // @memcpy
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

// => 1 cudaSuccess: error unwritten-value @fetch @read @allocate
SCENARIO(the_host_reads_it_and_then_overwrites_it) {
    MUST(fetch(buffer(0), 0, 1));
    host[0] += 5; // @read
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

// => 1 cudaSuccess: error unwritten-value @slot @launch @fetch
SCENARIO(a_slot_of_shared_memory) {
    int *sum = buffer(1);
    sum_slots<<<2, N>>>(sum, N - 1, N); // @launch
    return fetch(sum, 0, 1);
}

SCENARIO(a_slot_that_is_loaded_and_left_out) {
    int *sum = buffer(1);
    sum_slots<<<2, N>>>(sum, 5, 5);
    return fetch(sum, 0, 1);
}

// => 1 cudaSuccess: error unwritten-value @bin @launch @fetch
SCENARIO(shared_bins_that_were_not_cleared) {
    int *b = buffer(0);
    count_in_shared<<<1, N, BYTES>>>(b); // @launch
    return fetch(b);
}

SCENARIO(only_the_bits_that_are_used_are_cleared) {
    int *b = buffer(1);
    use_two_bits<<<1, 2>>>(b);
    MUST(fetch(b, 0, 1));
    EXPECT(host[0] == 1);
    return cudaSuccess;
}

// => 1 cudaSuccess: error unwritten-value @atomic @launch @atomic @pin
SCENARIO(one_counter_among_managed_data) {
    int *fields = host_buffer(true, 3);
    fields[4] = 0;
    total<<<1, N>>>(fields + 3); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error unwritten-value @upload @fetch @pin
SCENARIO(pinned_memory_is_copied_and_used) {
    int *a = buffer(0);
    MUST(cudaMemcpy(a, host_buffer(false, N - 1), BYTES, cudaMemcpyDefault)); // @upload
    twice<<<1, N>>>(a, a);
    return fetch(a);
}

// => 1 cudaSuccess: error unwritten-value @read @pin
SCENARIO(the_host_reads_what_no_kernel_wrote) {
    int *results = host_buffer(false, 0, 64 << 20), *far = results + (10 << 20);
    twice<<<1, N / 2>>>(far, buffer(N));
    MUST(cudaDeviceSynchronize());
    for (int i = 0; i < N; i++)
        host[0] |= far[i]; // @read
    return cudaSuccess;
}

SCENARIO(every_way_of_writing_host_memory) {
    int *memory = host_buffer(true, 8), *b = buffer(0), zeros = open("/dev/zero", O_RDONLY);
    EXPECT(read(zeros, memory + 8, 32) == 32);
    MUST(cudaMemset(memory + 16, 0, 32));
    MUST(cudaMemcpy(memory + 24, buffer(N), 32, cudaMemcpyDefault));
    twice<<<1, N / 2>>>(memory + N / 2, buffer(N));
    twice<<<1, N>>>(b, memory);
    MUST(fetch(b));
    for (int i = 0; i < N; i++)
        EXPECT(host[i] == 2 * memory[i]);
    return cudaSuccess;
}

SCENARIO(data_that_look_like_new_memory) {
    int *a = host_buffer(false, 0), *b = host_buffer(true, 0), *c = buffer(0);
    memcpy(host, a, BYTES);
    for (int &cell : host)
        cell = (int)0xfffa5ac3;
    EXPECT(memcmp(a, host, BYTES) == 0);
    memcpy(a, host, BYTES);
    memcpy(b, host, BYTES);
    EXPECT(a[1] == host[1]);
    decide<<<1, N>>>(buffer(N), b);
    MUST(cudaMemcpy(c, a, BYTES, cudaMemcpyDefault));
    decide<<<1, N>>>(buffer(N), c);
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error unwritten-value @count @tally @tallied
SCENARIO(a_local_array_that_was_not_cleared) {
    MUST(tally_with(N));
    return tally_with(N - 1);
}

// => 1 cudaSuccess: error unwritten-value @upload @download
SCENARIO(the_host_leaves_out_a_cell_of_its_own_block) {
    int *own = new int[N], *in = buffer(0), *out = buffer(0);
    memset(own, 0, BYTES - sizeof(int));
    MUST(cudaMemcpy(in, own, BYTES, cudaMemcpyDefault)); // @upload
    twice<<<1, N - 1>>>(out, in);
    MUST(cudaMemcpy(host, out, BYTES, cudaMemcpyDefault));
    twice<<<1, N>>>(out, in);
    delete[] own;
    return cudaMemcpy(host, out, BYTES, cudaMemcpyDefault); // @download
}

// => 1 cudaSuccess: error unwritten-value @upload @branch @launch
SCENARIO(realloc_adds_a_cell) {
    int *own = (int *)calloc(N - 1, sizeof(int)), *in = buffer(0);
    int *grown = (int *)realloc(own, BYTES);
    MUST(cudaMemcpy(in, grown, BYTES, cudaMemcpyDefault)); // @upload
    free(grown);
    decide<<<1, N - 1>>>(buffer(N), in);
    decide<<<1, N>>>(buffer(N), in); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error unwritten-value @upload @branch @launch
SCENARIO(the_end_of_a_huge_block) {
    const size_t cells = 100 << 20;
    int *own = (int *)malloc(cells * sizeof(int)), *in = buffer(0);
    own[cells / 2] = 7;
    int *grown = (int *)realloc(own, cells * sizeof(int) - BYTES);
    EXPECT(grown[cells / 2] == 7);
    MUST(cudaMemcpy(in, grown + cells - 2L * N, BYTES, cudaMemcpyDefault)); // @upload
    free(grown);
    decide<<<1, N>>>(buffer(N), in); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error unwritten-value @value @launch @branch @register
SCENARIO(a_kernel_reads_registered_memory_in_place) {
    int *own = new int[N];
    own[0] = 0;
    MUST(cudaHostRegister(own, BYTES, cudaHostRegisterMapped)); // @register
    memset(own + 1, 0, BYTES - 2 * sizeof(int));
    decide<<<1, N - 1>>>(buffer(N), own);
    decide<<<1, N>>>(buffer(N), own); // @launch
    MUST(cudaDeviceSynchronize());
    MUST(cudaHostUnregister(own));
    delete[] own;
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

// => 0 cudaSuccess: warning undefined-shuffle @shuffle @twenty @sum_copied
SCENARIO(a_lane_that_takes_no_part_has_no_value) {
    return shuffle_in_part_of_a_warp(false);
}

SCENARIO(its_value_may_be_ignored) {
    return shuffle_in_part_of_a_warp(true);
}

// => 0 cudaSuccess: warning undefined-shuffle @broadcast @launch @fetch
SCENARIO(its_value_is_only_stored) {
    int *values = buffer(N);
    broadcast_from_outside<<<1, 4>>>(values); // @launch
    return fetch(values);
}

SCENARIO(atomics_may_write_a_word_a_bit_at_a_time) {
    int *bitmap = buffer(0);
    set_every_bit<<<1, 32>>>((unsigned *)bitmap);
    MUST(fetch(bitmap, 0, 1));
    EXPECT(host[0] == 0x55555555);
    return cudaSuccess;
}

// => 1 cudaSuccess: error unwritten-value @memcpy @read @pin
SCENARIO(memcpy_passes_managed_bytes_on) {
    copy_on_host(host, host_buffer(true, N - 1));
    EXPECT(host[N - 2] == N - 2);
    return host[N - 1] == 1 ? cudaErrorUnknown : cudaSuccess; // @read
}

// => 1 cudaSuccess: error unwritten-value @fetch @memcpy @read @allocate
SCENARIO(and_bytes_that_came_from_a_gpu) {
    int copy[N];
    MUST(fetch(buffer(N - 1)));
    copy_on_host(copy, host);
    return copy[N - 1] == 1 ? cudaErrorUnknown : cudaSuccess; // @read
}

SCENARIO(what_memcpy_has_passed_on_may_be_overwritten) {
    copy_on_host(host, host_buffer(false, 1));
    host[1] = 1;
    EXPECT(host[0] + host[1] == 1);
    copy_on_host(host, host_buffer(false, N));
    EXPECT(host[N - 1] == N - 1);
    return cudaSuccess;
}

// => 1 cudaSuccess: error unwritten-value @fetch @small @read @allocate
SCENARIO(a_small_memcpy_is_a_move_too) {
    int kept, bits;
    MUST(fetch(buffer(N - 1)));
    memcpy(&kept, &host[N - 1], sizeof kept);
    memcpy(&bits, &kept, sizeof bits);                 // @small
    return bits == 1 ? cudaErrorUnknown : cudaSuccess; // @read
}

// => 1 cudaSuccess: error unwritten-value @atomic @launch @fetch @allocate
SCENARIO(a_count_of_which_one_byte_is_cleared) {
    int *count = buffer(0);
    MUST(cudaMemset(count, 0, 1));
    total<<<1, N>>>(count); // @launch
    MUST(cudaMemcpy(host, count, 1, cudaMemcpyDefault));
    return fetch(count, 0, 1);
}

// => 1 cudaSuccess: error unwritten-value @halve @launch @fetch @allocate
SCENARIO(a_double_that_is_cleared_like_a_float) {
    int *number = buffer(1);
    halve<<<1, 1>>>((double *)number); // @launch
    return fetch(number, 0, 2);
}

SCENARIO(atomics_may_fill_a_word_in_parts) {
    int *word = buffer(0), *counts = buffer(0);
    set_bytes<<<1, 4>>>((unsigned *)word);
    MUST(fetch(word, 0, 1));
    EXPECT(host[0] == 0x07070707);
    MUST(cudaMemset(counts, 0, sizeof(short)));
    total<<<1, N>>>(counts);
    return fetch(counts, 0, 1);
}

// => 1 cudaSuccess: error unwritten-value @upload @branch @launch
SCENARIO(a_local_array_of_which_a_quarter_is_cleared) {
    int local[N * N], *memory = buffer(0);
    memset(local, 0, N);
    MUST(cudaMemcpy(memory, local, BYTES, cudaMemcpyDefault)); // @upload
    decide<<<1, N>>>(buffer(N), memory);                       // @launch
    return cudaDeviceSynchronize();
}

SCENARIO(local_data_that_look_new) {
    int local[N], *memory = buffer(0);
    memset(local, 0xfe, BYTES);
    MUST(cudaMemcpy(memory, local, BYTES, cudaMemcpyDefault));
    decide<<<1, N>>>(buffer(N), memory);
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error unwritten-value @later @launch @fetch @allocate
SCENARIO(such_a_double_is_used_after_a_jump) {
    int *number = buffer(1);
    add_to_it_later<<<1, 1>>>((double *)number, 9); // @launch
    return fetch(number, 0, 2);
}

SCENARIO(a_union_may_be_written_in_part) {
    int *word = buffer(0);
    MUST(cudaMemset(word, 0, 1));
    read_by_tag<<<1, 1>>>(word, false);
    return fetch(word, 1, 1);
}

// => 0 cudaSuccess: warning partly-filled @tail @block
SCENARIO(a_copy_counts_cells_for_bytes) {
    return fetch_into_a_block(N, N);
}

// => 0 cudaSuccess: warning partly-filled @tail @block
SCENARIO(a_copy_is_one_cell_short) {
    return fetch_into_a_block(BYTES - sizeof(int), N);
}

// => 0 cudaSuccess: warning partly-filled @tail @block
SCENARIO(a_copy_has_the_size_of_a_pointer) {
    return fetch_into_a_block(sizeof(int *), N);
}

SCENARIO(the_rest_of_the_block_is_only_moved) {
    return fetch_into_a_block(BYTES / 2, N / 2);
}

// => 0 cudaSuccess: warning assumed-mask @active @launch
SCENARIO(the_active_lanes_are_taken_for_granted) {
    add_by_active_mask<<<1, 32>>>(buffer(0), false); // @launch
    return cudaDeviceSynchronize();
}

SCENARIO(the_active_lanes_are_looked_at) {
    add_by_active_mask<<<1, 32>>>(buffer(0), true);
    return cudaDeviceSynchronize();
}

int main(int count, char **arguments) {
    return run_scenario(count, arguments);
}
