// Checks, kernels and small helpers for rules.cu.
#ifndef HALOLAB_SLICES_RULES_SUPPORT_H
#define HALOLAB_SLICES_RULES_SUPPORT_H

#include <stdio.h>

static int failures;

static void expect(bool holds, const char *what, const char *got, int line) {
    if (holds)
        return;
    printf("rules.cu:%d: failed: %s %s\n", line, what, got);
#pragma omp atomic
    failures++;
}

static void expect_result(cudaError_t got, cudaError_t wanted, const char *call, int line) {
    expect(got == wanted, call, cudaGetErrorName(got), line);
}

#define EXPECT(condition) expect(condition, #condition, "", __LINE__)
#define RETURNS(wanted, call) expect_result(call, wanted, #call, __LINE__)
#define OK(call) RETURNS(cudaSuccess, call)

// The error is also the thread's last error, until that is read.
#define FAILS(wanted, call)                                                                        \
    do {                                                                                           \
        RETURNS(wanted, call);                                                                     \
        RETURNS(wanted, cudaPeekAtLastError());                                                    \
        RETURNS(wanted, cudaGetLastError());                                                       \
        OK(cudaGetLastError());                                                                    \
    } while (0)

static __device__ unsigned long long nanoseconds(void) {
    unsigned long long now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

// Appends a decimal digit to *number, so that the digits spell the order in which kernels ran.
// Slow enough, when asked, for anything that fails to wait to overtake it.
static __global__ void append(int *number, int digit, int delay_milliseconds) {
    for (unsigned long long start = nanoseconds();
         nanoseconds() - start < delay_milliseconds * 1000000ull;)
        ;
    *number = *number * 10 + digit;
}

enum { SLOWLY = 20, AT_ONCE = 0 };
enum { GATE_SHUT, GATE_OPEN, GATE_TIMED_OUT };

// Keeps its stream busy until the host opens the gate. Gives up rather than hang a failing test.
static __global__ void wait_at(volatile int *gate) {
    for (unsigned long long start = nanoseconds(); *gate == GATE_SHUT;)
        if (nanoseconds() - start > 2000000000ull)
            *gate = GATE_TIMED_OUT;
}

static __global__ void mark_multiprocessor(int *used) {
    unsigned id;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(id));
    used[id] = 1;
}

static int *new_numbers(int device, int count) {
    int *numbers = NULL;
    OK(cudaSetDevice(device));
    OK(cudaMalloc(&numbers, count * sizeof(int)));
    OK(cudaMemset(numbers, 0, count * sizeof(int)));
    // Loading a kernel may wait for the whole GPU, so get that over with.
    static const int open = GATE_OPEN;
    OK(cudaMemcpy(numbers, &open, sizeof open, cudaMemcpyHostToDevice));
    wait_at<<<1, 1>>>(numbers);
    append<<<1, 1>>>(numbers, 0, AT_ONCE);
    OK(cudaMemset(numbers, 0, sizeof(int)));
    OK(cudaDeviceSynchronize());
    return numbers;
}

static int read_number(const int *number) {
    int value = -1;
    OK(cudaMemcpy(&value, number, sizeof value, cudaMemcpyDeviceToHost));
    return value;
}

static cudaStream_t new_stream(int device, unsigned flags) {
    cudaStream_t stream = NULL;
    OK(cudaSetDevice(device));
    OK(cudaStreamCreateWithFlags(&stream, flags));
    return stream;
}

static cudaEvent_t new_event(int device) {
    cudaEvent_t event = NULL;
    OK(cudaSetDevice(device));
    OK(cudaEventCreate(&event));
    return event;
}

static volatile int *new_gate(void) {
    int *gate = NULL;
    OK(cudaHostAlloc(&gate, sizeof *gate, cudaHostAllocMapped | cudaHostAllocPortable));
    *gate = GATE_SHUT;
    return gate;
}

#endif
