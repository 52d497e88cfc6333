// Device printf: its formats, its result, and when its output appears among the host's.
#include "../conformance.h"

__device__ const char *word = "device";

__global__ void formats(int n, double x) {
    printf("no arguments, 100%%\n");
    printf("signed: %d %i [%5d] [%-5d] [%05d] [%+d] [% d] [%.4d]\n", -n, n, n, n, -n, n, n, n);
    printf("unsigned: %u %x %X %#x %o %#o\n", -n, n, n, n, n, n);
    printf("sizes: %hd %hu %ld %lu %lld %llx\n", (short)-n, (unsigned short)-n, -(1L << 40) * n,
           ~0UL, -(1LL << 50) * n, 0xfedcba9876543210ULL);
    printf("fixed: %f %.0f [%10.3f] [%-10.1f] %+.2f %lf\n", x, x, x, x, (float)x, -x);
    printf("exponent: %e %.2E %g %G %g %a\n", x, x, x, x * 1e-10, x * 1e10, x);
    printf("special: %f %f %g\n", x / (n - 42), -x / (n - 42), -0.0 * x);
    printf("text: %c [%3c] %s [%10s] [%-10s] [%.3s]\n", 'a' + n % 26, 'z', "literal", word, word,
           word);
    printf("padding between arguments: %d %f %c %lld %d\n", n, x, 'c', 7LL, n);
    printf("pointers: %p %p\n", (void *)(size_t)n, (void *)0);
    printf("one line ");
    printf("from two calls\n");
}

__global__ void unusual_formats(int n, const char *nothing) {
    printf("size_t: %zu\n", (size_t)n);
    printf("other sizes: %jd %td\n", (intmax_t)n, (ptrdiff_t)n);
    printf("star: [%*d]\n", 6, n);
    printf("null string: %s\n", nothing);
}

__global__ void results(void) {
    int none = printf("none\n");
    int three = printf("three %d %f %s\n", 1, 2.0, "3");
    printf("printf returned %d and %d\n", none, three);
}

__global__ void in_turn(void) {
    for (int turn = blockDim.x - 1; turn >= 0; turn -= 20) {
        if (threadIdx.x == turn)
            printf("thread %d\n", threadIdx.x);
        __syncthreads();
    }
}

__global__ void same_line(void) {
    if (threadIdx.x % 16 == 0)
        printf("one of six\n");
}

__global__ void say(int number) {
    printf("kernel %d\n", number);
}

static void printing(void) {
    formats<<<1, 1>>>(42, 1234.5678);
    unusual_formats<<<1, 1>>>(42, NULL);
    results<<<1, 1>>>();
    in_turn<<<1, 70>>>();
    same_line<<<2, 48>>>();
    MUST(cudaDeviceSynchronize());
}

static void ordering(void) {
    int *device, host;
    cudaEvent_t event;
    MUST(cudaMalloc(&device, sizeof *device));
    MUST(cudaMemset(device, 0, sizeof *device));
    MUST(cudaEventCreate(&event));

    say<<<1, 1>>>(1);
    printf("host, before cudaDeviceSynchronize\n");
    SHOW(cudaDeviceSynchronize());
    say<<<1, 1>>>(2);
    printf("host, before cudaStreamSynchronize\n");
    SHOW(cudaStreamSynchronize(0));
    say<<<1, 1>>>(3);
    printf("host, before cudaMemcpy\n");
    SHOW(cudaMemcpy(&host, device, sizeof host, cudaMemcpyDeviceToHost));
    say<<<1, 1>>>(4);
    MUST(cudaEventRecord(event));
    SHOW(cudaEventSynchronize(event));
    say<<<1, 1>>>(5);
    SHOW(cudaDeviceReset());
}

static void exit_without_waiting(void) {
    say<<<1, 1>>>(6);
    printf("host, about to exit\n");
}

int main(void) {
    in_child("formats", printing);
    in_child("order", ordering);
    in_child("exit without a synchronise", exit_without_waiting);
}
