// Printing helpers for the conformance programs.
//
// A program prints labelled lines that depend on nothing but the behaviour under test: no
// addresses, times, scheduling order or uninitialised memory. Long results are printed as a few
// values and a hash. To see what lies behind a hash, set CONFORMANCE_DUMP to the start of its label
// (or to nothing, for all of them) and compare the two machines' outputs.
#ifndef HALOLAB_CONFORMANCE_H
#define HALOLAB_CONFORMANCE_H

#include <cuda_runtime.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define FULL_WARP 0xffffffffu

// Runs a call that only prepares the test, and so has to succeed.
#define MUST(...) must(#__VA_ARGS__, (__VA_ARGS__))

// Prints a call and the name of its result.
#define SHOW(...) show_result(#__VA_ARGS__, (__VA_ARGS__))

// Prints a <<<>>> launch and the error that it, and nothing before it, left behind.
#define SHOW_LAUNCH(...)                                                                           \
    do {                                                                                           \
        cudaGetLastError();                                                                        \
        __VA_ARGS__;                                                                               \
        show_result(#__VA_ARGS__, cudaGetLastError());                                             \
    } while (0)

// Prints an integer expression and its value.
#define SHOW_VALUE(...) printf("  %s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))

static inline void must(const char *call, cudaError_t result) {
    if (result != cudaSuccess) {
        printf("cannot go on: %s: %s\n", call, cudaGetErrorName(result));
        exit(1);
    }
}

static inline void show_result(const char *call, cudaError_t result) {
    printf("%s: %s\n", call, cudaGetErrorName(result));
    fflush(stdout); // If the next call crashes, the output still shows which one it was.
}

static inline void section(const char *title) {
    printf("-- %s\n", title);
}

// Runs a scenario in a process of its own. The parent must not have made any CUDA call.
static inline void in_child(const char *title, void (*scenario)(void)) {
    section(title);
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        scenario();
        exit(0);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0 || !WIFEXITED(status)) {
        printf("cannot go on: the scenario did not run to its end\n");
        exit(1);
    }
}

// SplitMix64: the same sequence on every machine.
static inline uint64_t next_random(uint64_t *state) {
    uint64_t z = *state += 0x9e3779b97f4a7c15u;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
    z = (z ^ z >> 27) * 0x94d049bb133111ebu;
    return z ^ z >> 31;
}

// Folds a value into a hash, which starts at 0.
static inline uint32_t hash_add(uint32_t hash, uint64_t value) {
    uint64_t state = hash;
    state = next_random(&state) ^ value;
    return (uint32_t)next_random(&state);
}

static inline bool dump_wanted(const char *label) {
    const char *prefix = getenv("CONFORMANCE_DUMP");
    return prefix && strncmp(label, prefix, strlen(prefix)) == 0;
}

// Prints a value that may be off by a relative `error`, to so few digits that this does not show.
// Tells the test's author, on standard error, when the value is too near a rounding boundary.
static inline void print_rounded(const char *label, double value, int digits, double error) {
    char low[32], high[32];
    snprintf(low, sizeof low, "%.*g", digits, value * (1 - error));
    snprintf(high, sizeof high, "%.*g", digits, value * (1 + error));
    if (strcmp(low, high) != 0)
        fprintf(stderr, "%s: %.17g may print as %s or %s\n", label, value, low, high);
    if (isnan(value))
        printf(" nan");
    else
        printf(" %.*g", digits, value);
}

static inline void *copy_to_device(const void *host, size_t bytes) {
    void *device;
    MUST(cudaMalloc(&device, bytes));
    MUST(cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice));
    return device;
}

// Prints host or device bytes in hexadecimal.
static inline void show_bytes(const char *label, const void *bytes, size_t count) {
    unsigned char *copy = (unsigned char *)malloc(count);
    MUST(cudaMemcpy(copy, bytes, count, cudaMemcpyDefault));
    printf("  %s =", label);
    for (size_t i = 0; i < count; i++)
        printf("%s%02x", i % 4 ? "" : " ", copy[i]);
    printf("\n");
    free(copy);
}

// Most kernels under test take (uint32_t *out, const uint32_t *in): WORDS zeros to write results
// over, and WORDS random numbers that the compiler cannot see.
enum { WORDS = 4096 };

static inline const uint32_t *input_words(void) {
    static uint32_t *device;
    if (!device) {
        uint32_t host[WORDS];
        uint64_t state = 1;
        for (int i = 0; i < WORDS; i++)
            host[i] = (uint32_t)next_random(&state);
        device = (uint32_t *)copy_to_device(host, sizeof host);
    }
    return device;
}

static inline uint32_t *output_words(void) {
    static uint32_t *device;
    if (!device)
        MUST(cudaMalloc(&device, WORDS * sizeof *device));
    MUST(cudaMemset(device, 0, WORDS * sizeof *device));
    return device;
}

// Waits for the kernel, then prints the first `shown` of its output words and a hash of them all.
static inline void show_words(const char *label, const uint32_t *device, int shown) {
    uint32_t host[WORDS], hash = 0;
    must(label, cudaGetLastError());
    must(label, cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost));
    printf("%s:", label);
    for (int i = 0; i < shown; i++)
        printf(" %x", host[i]);
    for (int i = 0; i < WORDS; i++)
        hash = hash_add(hash, host[i]);
    printf(" hash=%08x\n", hash);
    if (dump_wanted(label))
        for (int i = 0; i < WORDS; i++)
            if (host[i])
                printf("  %s [%d] %x\n", label, i, host[i]);
}

// Launches such a kernel and prints its output.
#define RUN(kernel, blocks, threads, shown)                                                        \
    do {                                                                                           \
        uint32_t *run_output = output_words();                                                     \
        kernel<<<blocks, threads>>>(run_output, input_words());                                    \
        show_words(#kernel, run_output, shown);                                                    \
    } while (0)

#endif
