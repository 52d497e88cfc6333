// Kernel attributes and occupancy, for kernels so small that registers limit nothing.
#include "../conformance.h"

#define DESCRIBE(kernel) describe(#kernel, (const void *)kernel)

__global__ void plain(int *out) {
    *out = 1;
}

__global__ void __launch_bounds__(192) bounded(int *out) {
    *out = 2;
}

__global__ void tiled(int *out) {
    __shared__ int tile[5000];
    tile[threadIdx.x] = *out;
    __syncthreads();
    *out = tile[*out];
}

static void not_a_kernel(int *) {}

static void describe(const char *name, const void *kernel) {
    cudaFuncAttributes a;
    MUST(cudaFuncGetAttributes(&a, kernel));
    printf("%s: threads %d, shared %zu, dynamic shared %d, local %zu, carveout %d, PTX %d, "
           "binary %d\n",
           name, a.maxThreadsPerBlock, a.sharedSizeBytes, a.maxDynamicSharedSizeBytes,
           a.localSizeBytes, a.preferredShmemCarveout, a.ptxVersion, a.binaryVersion);
}

static void show_blocks(const char *name, void (*kernel)(int *), int threads, size_t shared) {
    int blocks = -1;
    cudaError_t result =
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared);
    printf("blocks of %s, %d threads, %zu bytes: %s", name, threads, shared,
           cudaGetErrorName(result));
    if (result == cudaSuccess)
        printf(", %d", blocks);
    printf("\n");
}

static void occupancy(void) {
    static const int threads[] = {1, 32, 64, 65, 100, 256, 700, 1024, 1025, 0};
    static const size_t bytes[] = {1, 6272, 6273, 20000, 49152, 49153};
    int grid, block;
    section("occupancy");
    for (int i = 0; i < COUNT_OF(threads); i++)
        show_blocks("plain", plain, threads[i], 0);
    for (int i = 0; i < COUNT_OF(bytes); i++)
        show_blocks("plain", plain, 32, bytes[i]);
    show_blocks("tiled", tiled, 64, 0);
    show_blocks("tiled", tiled, 64, 10000);
    show_blocks("bounded", bounded, 192, 0);
    show_blocks("bounded", bounded, 256, 0);

    SHOW(cudaOccupancyMaxPotentialBlockSize(&grid, &block, plain));
    printf("  grid %d, block %d\n", grid, block);
    SHOW(cudaOccupancyMaxPotentialBlockSize(&grid, &block, bounded));
    printf("  grid %d, block %d\n", grid, block);
    SHOW(cudaOccupancyMaxPotentialBlockSize(&grid, &block, tiled, 0, 100));
    printf("  grid %d, block %d\n", grid, block);
}

static void attributes(void) {
    cudaFuncAttributes a;
    section("attributes");
    DESCRIBE(plain);
    DESCRIBE(bounded);
    DESCRIBE(tiled);
    SHOW(cudaFuncSetAttribute(tiled, cudaFuncAttributeMaxDynamicSharedMemorySize, 100000));
    SHOW(cudaFuncSetAttribute(tiled, cudaFuncAttributePreferredSharedMemoryCarveout, 50));
    DESCRIBE(tiled);
    SHOW(cudaFuncSetAttribute(tiled, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
    SHOW(cudaFuncSetAttribute(tiled, (cudaFuncAttribute)99, 0));
    SHOW(cudaFuncSetCacheConfig(plain, cudaFuncCachePreferShared));
    SHOW(cudaFuncGetAttributes(NULL, plain));
    SHOW(cudaFuncGetAttributes(&a, not_a_kernel));
}

int main(void) {
    occupancy();
    attributes();
}
