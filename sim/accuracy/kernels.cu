// Times the small kernels that the cost model is fitted on, on a real GPU or a simulated one.
//
//   kernels narrow          those with too few blocks to shrink
//   kernels wide [SCALE]    the others, with SCALE times less work, for `sim --scale SCALE`
#include "small_kernels.cuh"

#include "must.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { K = 1 << 10, M = 1 << 20, LARGE = 64 * M, MARGIN = 16 * K };

typedef struct {
    const char *name;
    void (*kernel)(const float *in, float *out, int n, int k);
    int floats; // in each buffer
    int blocks, threads;
    int turns; // 0 gives the kernel `floats`
    int k;
} Case;

static const Case WIDE[] = {
    {"empty blocks of 32", empty, K, 256 * K, 32},
    {"empty blocks of 256", empty, K, 256 * K, 256},
    {"empty blocks of 1024", empty, K, 64 * K, K},
    {"fill", fill, LARGE, LARGE / 512, 512},
    {"copy, blocks of 64", copy, LARGE, LARGE / 64, 64},
    {"copy, blocks of 128", copy, LARGE, LARGE / 128, 128},
    {"copy, blocks of 256", copy, LARGE, LARGE / 256, 256},
    {"copy, blocks of 512", copy, LARGE, LARGE / 512, 512},
    {"copy, blocks of 1024", copy, LARGE, LARGE / K, K},
    {"copy float4", copy4, LARGE, LARGE / K, 256},
    {"copy float4, 4 MiB", copy4, M, M / K, 256},
    {"copy float4, 8 MiB", copy4, 2 * M, 2 * M / K, 256},
    {"copy float4, 16 MiB", copy4, 4 * M, 4 * M / K, 256},
    {"copy float4, 32 MiB", copy4, 8 * M, 8 * M / K, 256},
    {"copy loop, 32 blocks", copy_loop, LARGE, 32, 128},
    {"copy loop, 128 blocks", copy_loop, LARGE, 128, 128},
    {"copy loop, 512 blocks", copy_loop, LARGE, 512, 128},
    {"copy loop, 1024 blocks", copy_loop, LARGE, K, 128},
    {"copy loop, 2048 blocks", copy_loop, LARGE, 2 * K, 128},
    {"copy loop, 2560 blocks", copy_loop, LARGE, 2560, 128},
    {"copy loop, holding 16 values", copy_holding<16>, LARGE, 2 * K, 128},
    {"copy loop, holding 36 values", copy_holding<36>, LARGE, 2 * K, 128},
    {"copy loop, holding 80 values", copy_holding<80>, LARGE, 2 * K, 128},
    {"copy loop, 128 blocks, 8 MiB", copy_loop, 2 * M, 128, 128},
    {"copy float4 loop, 128 blocks", copy4_loop, LARGE, 128, 128},
    {"copy float4 loop, 512 blocks", copy4_loop, LARGE, 512, 128},
    {"copy float4 loop, 2048 blocks", copy4_loop, LARGE, 2 * K, 128},
    {"sum loop, 512 blocks", sum_loop, LARGE, 512, 128},
    {"sum loop, 2048 blocks", sum_loop, LARGE, 2 * K, 128},
    {"five loads 1 apart", shifts, LARGE, LARGE / 256, 256, 0, 1},
    {"five loads 2048 apart", shifts, LARGE, LARGE / 256, 256, 0, 2 * K},
    {"five loads 1 apart, loop", shifts_loop, LARGE, 2 * K, 128, 0, 1},
    {"five loads 2048 apart, loop", shifts_loop, LARGE, 2 * K, 128, 0, 2 * K},
    {"read every 2nd", gather, LARGE, LARGE / 256 / 2, 256, 0, 2},
    {"read every 8th", gather, LARGE, LARGE / 256 / 8, 256, 0, 8},
    {"read every 32nd", gather, LARGE, LARGE / 256 / 32, 256, 0, 32},
    {"write every 2nd", scatter, LARGE, LARGE / 256 / 2, 256, 0, 2},
    {"write every 8th", scatter, LARGE, LARGE / 256 / 8, 256, 0, 8},
    {"write every 32nd", scatter, LARGE, LARGE / 256 / 32, 256, 0, 32},
    {"transpose, reading across", read_across, LARGE, LARGE / 256, 256, 0, 512},
    {"transpose, writing across", write_across, LARGE, LARGE / 256, 256, 0, 512},
    {"sliding window", window, M, 4 * K, 256, 256, 1},
    {"sliding window, lanes 33 apart", window, 8 * M, 512, 256, 256, 33},
    {"multiply-add", multiply_add, K, 4 * K, 256, 2 * K, 1},
    {"multiply-add of doubles", doubles, K, 4 * K, 256, K, 1},
    {"integer arithmetic", integers, K, 4 * K, 256, 512, 3},
    {"division", divide, K, 4 * K, 256, 256, 3},
    {"integer remainder", remainders, K, 4 * K, 256, 256, 77},
    {"square root", root, K, 4 * K, 256, 256, 3},
    {"shared loads", shared_loads, K, 4 * K, 256, 512, 1},
    {"barriers", barriers, K, 4 * K, 256, 128},
    {"atomics, apart", atomics, LARGE, LARGE / 256, 256, 0, 1},
    {"atomics, on one float", atomics, K, K, 256, 0, 0},
};

static const Case NARROW[] = {
    {"empty, one warp", empty, K, 1, 32},
    {"chain of loads, one address", chase, K, 1, 32, 4 * K, 0},
    {"chain of loads, 4 MiB", chase, M, 1, 32, 4 * K, 256},
    {"chain of loads, 256 MiB", chase, LARGE, 1, 32, 4 * K, 16 * K},
    {"copy loop, one block", copy_loop, M, 1, K},
    {"copy float4 loop, 8 blocks", copy4_loop, 2 * M, 8, K},
    {"multiply-add, one warp", multiply_add, K, 1, 32, 64 * K, 1},
    {"multiply-add, one block", multiply_add, K, 1, K, 16 * K, 1},
    {"integer arithmetic, one warp", integers, K, 1, 32, 16 * K, 3},
    {"division, one warp", divide, K, 1, 32, 4 * K, 3},
    {"barriers, one block", barriers, K, 1, 256, 2 * K},
};

// The least of several batches. Each launch of a chain starts elsewhere, to find the cache cold.
static double microseconds(Case run, int scale, int batches, int launches) {
    int floats = run.floats / scale;
    size_t bytes = (floats + (run.k || run.kernel == chase ? MARGIN : 0)) * sizeof(float);
    float *in, *out, least = 1e30F;
    cudaEvent_t start, end;
    MUST(cudaMalloc(&in, bytes));
    MUST(cudaMalloc(&out, bytes));
    MUST(cudaMemset(in, 0, bytes));
    MUST(cudaMemset(out, 0, bytes));
    MUST(cudaEventCreate(&start));
    MUST(cudaEventCreate(&end));
    for (int batch = 0, offset = 0; batch < batches; batch++) {
        for (int i = -1; i < launches; i++, offset += run.kernel == chase ? 64 : 0) {
            if (i == 0)
                MUST(cudaEventRecord(start));
            run.kernel<<<run.blocks / scale, run.threads>>>(in + offset, out,
                                                            run.turns ? run.turns : floats, run.k);
        }
        float milliseconds;
        MUST(cudaEventRecord(end));
        MUST(cudaEventSynchronize(end));
        MUST(cudaEventElapsedTime(&milliseconds, start, end));
        least = fminf(least, milliseconds);
    }
    MUST(cudaEventDestroy(start));
    MUST(cudaEventDestroy(end));
    MUST(cudaFree(in));
    MUST(cudaFree(out));
    return 1e3 * least / launches;
}

int main(int count, char **arguments) {
    bool wide = count > 1 && strcmp(arguments[1], "wide") == 0;
    int scale = wide && count > 2 ? (int)strtol(arguments[2], NULL, 10) : 1;
    const Case *cases = wide ? WIDE : NARROW;
    for (size_t i = 0; i < (wide ? sizeof WIDE : sizeof NARROW) / sizeof(Case); i++)
        printf("%s\t%.2f\n", cases[i].name,
               scale > 1 ? microseconds(cases[i], scale, 1, 1) : microseconds(cases[i], 1, 3, 10));
    return 0;
}
