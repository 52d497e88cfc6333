// The error that each kind of fault in a kernel gives. A fault spoils its process, so each runs in
// a process of its own.
#include "../conformance.h"

#include <assert.h>

enum { COUNT = 100 };

__global__ void store(int *memory, long index) {
    memory[index] = 1;
}

__global__ void load(int *out, const int *memory) {
    *out = *memory;
}

__global__ void load_vector(int4 *out, const int4 *memory) {
    *out = *memory;
}

__global__ void add_atomically(int *memory) {
    atomicAdd(memory, 1);
}

__global__ void store_shared(int *out, int byte_offset) {
    __shared__ int tile[COUNT];
    tile[0] = 0;
    *(volatile int *)((char *)tile + byte_offset) = 1;
    *out = tile[0];
}

__global__ void store_local(int *out, int index) {
    volatile int array[COUNT];
    array[0] = 0;
    array[index] = 1;
    *out = array[0];
}

__global__ void check_positive(int value) {
    printf("before the assertion\n");
    assert(value > 0);
    printf("after the assertion\n");
}

__global__ void trap_if(bool condition) {
    if (condition)
        __trap();
}

static int *allocate(void) {
    int *memory;
    MUST(cudaMalloc(&memory, COUNT * sizeof *memory));
    MUST(cudaMemset(memory, 0, COUNT * sizeof *memory));
    return memory;
}

static int *shifted(int *memory, int bytes) {
    return (int *)((char *)memory + bytes);
}

static int *freed(void) {
    int *memory;
    MUST(cudaMalloc(&memory, 64 << 20));
    MUST(cudaFree(memory));
    return memory;
}

static void outcome(void) {
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaDeviceSynchronize());
}

#define SCENARIO(title, ...)                                                                       \
    in_child(title, [] {                                                                           \
        __VA_ARGS__;                                                                               \
        outcome();                                                                                 \
    })

int main(void) {
    static int pageable[COUNT];
    SCENARIO("far out of bounds", store<<<1, 1>>>(allocate(), 1L << 36));
    SCENARIO("store to null", store<<<1, 1>>>(NULL, 0));
    SCENARIO("load from null", load<<<1, 1>>>(allocate(), NULL));
    SCENARIO("freed memory", store<<<1, 1>>>(freed(), 0));
    SCENARIO("pageable memory", store<<<1, 1>>>(pageable, 0));
    SCENARIO("a few elements past an allocation", store<<<1, 1>>>(allocate(), COUNT + 3));
    SCENARIO("misaligned store", store<<<1, 1>>>(shifted(allocate(), 2), 0));
    SCENARIO("misaligned vector",
             load_vector<<<1, 1>>>((int4 *)allocate(), (int4 *)shifted(allocate(), 8)));
    SCENARIO("misaligned atomic", add_atomically<<<1, 1>>>(shifted(allocate(), 1)));
    SCENARIO("misaligned shared", store_shared<<<1, 1>>>(allocate(), 6));
    SCENARIO("far out of shared", store_shared<<<1, 1>>>(allocate(), 1 << 20));
    SCENARIO("far out of local", store_local<<<1, 1>>>(allocate(), 1 << 20));
    SCENARIO("assertion that holds", check_positive<<<1, 1>>>(1));
    SCENARIO("assertion that fails", check_positive<<<1, 1>>>(0));
    SCENARIO("trap", trap_if<<<1, 1>>>(true));
}
