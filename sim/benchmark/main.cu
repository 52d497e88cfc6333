// Compares the time that the simulator takes for a stencil step with that of serial C.
//
// The two take turns, so that both meet the same load on the machine, and each is given its best
// processor time. A simulated step includes its launch and the record of the bytes it touched.
// An argument picks the kernels whose names contain it.
#include "kernels.cuh"
#include "serial.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { NX = 64, NY = 32, NZ = 512, CELLS = NX * NY * NZ, ROUNDS = 15 };

static const Problem PROBLEM = {NX, NY, NZ, {0.31F, 0.05F, 0.08F, 0.10F, 0.13F, 0.15F, 0.18F}};

typedef struct {
    const char *name;
    void (*kernel)(const float *in, float *out, Problem problem);
    dim3 grid, block;
} Variant;

static const Variant VARIANTS[] = {
    {"thread per point, 32x4", per_point, {NX / 32, NY / 4, NZ}, {32, 4}},
    {"thread per z column, 32x4", per_column, {NX / 32, NY / 4}, {32, 4}},
    {"2D tile marching in z, 32x4", marching_tile, {NX / TILE_X, NY / TILE_Y}, {TILE_X, TILE_Y}},
    {"3D tile with halo, 32x4x4",
     solid_tile,
     {NX / TILE_X, NY / TILE_Y, NZ / TILE_Z},
     {TILE_X, TILE_Y, TILE_Z}},
    {"float4 marching, 128x4", marching_float4, {1, NY / 4, NZ / PLANES_PER_THREAD}, {128, 4}},
    {"float4 marching, 16x8", marching_float4, {1, NY / 8, NZ / PLANES_PER_THREAD}, {NX / 4, 8}},
    {"grid stride with / and %, 256", grid_stride, {128}, {256}},
    {"warp shuffles, 32x4", shuffling, {NX / 32, NY / 4, NZ}, {32, 4}},
};

static float field[CELLS], wanted[CELLS], got[CELLS];

static void must(cudaError_t error) {
    if (error != cudaSuccess) {
        fprintf(stderr, "%s\n", cudaGetErrorString(error));
        exit(1);
    }
}

// Unlike a wall clock, this leaves out other processes and is never simulated.
static double processor_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static bool is_right(const float *out) {
    must(cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost));
    for (int i = 0; i < CELLS; i++)
        if (!(fabsf(got[i] - wanted[i]) < 1e-6F))
            return false;
    return true;
}

static bool measure(const Variant *variant, const float *in, float *out) {
    double serial = INFINITY, simulated = INFINITY;
    must(cudaMemset(out, 0xff, sizeof got));
    for (int round = 0; round < ROUNDS; round++) {
        serial_step(field, wanted, PROBLEM); // brings its grids back into the cache
        double start = processor_milliseconds();
        serial_step(field, wanted, PROBLEM);
        double middle = processor_milliseconds();
        variant->kernel<<<variant->grid, variant->block>>>(in, out, PROBLEM);
        must(cudaGetLastError());
        must(cudaDeviceSynchronize());
        simulated = fmin(simulated, processor_milliseconds() - middle);
        serial = fmin(serial, middle - start);
    }
    bool right = is_right(out);
    printf("%-32s %9.2f %12.2f %6.1f%s\n", variant->name, serial, simulated, simulated / serial,
           right ? "" : "  WRONG RESULT");
    return right;
}

int main(int argc, char **argv) {
    for (int i = 0; i < CELLS; i++)
        field[i] = (float)drand48();
    float *in, *out;
    must(cudaMalloc(&in, sizeof field));
    must(cudaMalloc(&out, sizeof field));
    must(cudaMemcpy(in, field, sizeof field, cudaMemcpyHostToDevice));

    bool right = true;
    printf("%-32s %9s %12s %6s\n", "kernel, block", "serial ms", "simulated ms", "ratio");
    for (const Variant &variant : VARIANTS)
        if (argc < 2 || strstr(variant.name, argv[1]))
            right &= measure(&variant, in, out);
    must(cudaFree(in));
    must(cudaFree(out));
    return !right;
}
