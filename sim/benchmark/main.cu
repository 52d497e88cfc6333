// Compares the time that the simulator takes for a stencil step with that of serial C, and its time
// with the checks inside kernels with its time without them.
//
// They take turns, so that all meet the same load on the machine, and each is given its best
// processor time. A simulated step includes its launch and the record of the bytes it touched.
// An argument picks the kernels whose names contain it.
#include "kernels.cuh"
#include "patterns.cuh"
#include "serial.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { NX = 64, NY = 32, NZ = 512, CELLS = NX * NY * NZ, ROUNDS = 15 };

// As in sim/trace/trace.h, which is not C++. The simulator reads it at each launch.
static const char UNCHECKED_VARIABLE[] = "HALOLAB_SIM_UNCHECKED";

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

// These compute something else, so only the cost of checking them is measured.
static const Variant PATTERNS[] = {
    {"scaled copy, 256", scaled_copy, {CELLS / 256}, {256}},
    {"update in place, 256", update_in_place, {CELLS / 256}, {256}},
    {"tree reduction, 256", tree_reduction, {CELLS / 256}, {256}},
    {"tiled matrix product, 16x16", tiled_product, {ORDER / 16, ORDER / 16}, {16, 16}},
    {"tiled transpose, 32x8", tiled_transpose, {SIDE / 32, SIDE / 32}, {32, 8}},
    {"scattering transpose, 32x8", scattering_transpose, {SIDE / 32, SIDE / 8}, {32, 8}},
    {"shared histogram, 256", histogram, {64}, {256}},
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

static double time_launch(const Variant *variant, const float *in, float *out) {
    double start = processor_milliseconds();
    variant->kernel<<<variant->grid, variant->block>>>(in, out, PROBLEM);
    must(cudaGetLastError());
    must(cudaDeviceSynchronize());
    return processor_milliseconds() - start;
}

static double time_serial(void) {
    serial_step(field, wanted, PROBLEM); // brings its grids back into the cache
    double start = processor_milliseconds();
    serial_step(field, wanted, PROBLEM);
    return processor_milliseconds() - start;
}

static bool measure(const Variant *variant, bool is_stencil, const float *in, float *out) {
    double serial = INFINITY, unchecked = INFINITY, checked = INFINITY;
    must(cudaMemset(out, 0xff, sizeof got));
    for (int round = 0; round < ROUNDS; round++) {
        if (is_stencil)
            serial = fmin(serial, time_serial());
        setenv(UNCHECKED_VARIABLE, "1", 1);
        unchecked = fmin(unchecked, time_launch(variant, in, out));
        unsetenv(UNCHECKED_VARIABLE);
        checked = fmin(checked, time_launch(variant, in, out));
    }
    printf("%-32s %12.2f %10.2f %6.2f", variant->name, unchecked, checked, checked / unchecked);
    if (is_stencil)
        printf(" %9.2f %6.1f", serial, checked / serial);
    bool right = !is_stencil || is_right(out);
    puts(right ? "" : "  WRONG RESULT");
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
    printf("%-32s %12s %10s %6s %9s %6s\n", "kernel, block", "unchecked ms", "checked ms", "ratio",
           "serial ms", "ratio");
    for (const Variant &variant : VARIANTS)
        if (argc < 2 || strstr(variant.name, argv[1]))
            right &= measure(&variant, true, in, out);
    for (const Variant &pattern : PATTERNS)
        if (argc < 2 || strstr(pattern.name, argv[1]))
            measure(&pattern, false, in, out);
    must(cudaFree(in));
    must(cudaFree(out));
    return !right;
}
