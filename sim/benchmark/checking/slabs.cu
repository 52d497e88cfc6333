// A stencil in slabs on four GPUs, with halos sent by peer copies and ordered by events.
//
// usage: slabs loop|threads|verify SIDE STEPS
//
// `threads` gives each GPU an OpenMP thread. `verify` also computes every step on the CPU.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GPUS = 4 };

typedef struct {
    float *field[2];
    cudaStream_t stream;
    cudaEvent_t sent[2];
} Slab;

static Slab slabs[GPUS];
static int side, depth;

__host__ __device__ static float stepped(const float *cell, int row, int plane) {
    return 0.25f * cell[0] +
           0.125f * (cell[-1] + cell[1] + cell[-row] + cell[row] + cell[-plane] + cell[plane]);
}

__global__ void diffuse(float *next, const float *now, int side) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int at = ((blockIdx.z + 1) * side + y) * side + x;
    if (x > 0 && x < side - 1 && y > 0 && y < side - 1)
        next[at] = stepped(now + at, side, side * side);
}

static void set_up(int gpu, const float *start) {
    size_t plane = (size_t)side * side, bytes = (depth + 2) * plane * sizeof(float);
    Slab *slab = &slabs[gpu];
    cudaSetDevice(gpu);
    if (gpu > 0)
        cudaDeviceEnablePeerAccess(gpu - 1, 0);
    cudaStreamCreate(&slab->stream);
    for (int i = 0; i < 2; i++) {
        cudaMalloc(&slab->field[i], bytes);
        cudaMemcpy(slab->field[i], start + plane * gpu * depth, bytes, cudaMemcpyHostToDevice);
        cudaEventCreate(&slab->sent[i]);
    }
    cudaDeviceSynchronize();
}

static void take_step(int gpu, int step) {
    size_t plane = (size_t)side * side, bytes = plane * sizeof(float);
    int now = step % 2, next = 1 - now;
    Slab *slab = &slabs[gpu];
    cudaSetDevice(gpu);
    for (int other = gpu - 1; other <= gpu + 1; other += 2)
        if (other >= 0 && other < GPUS)
            cudaStreamWaitEvent(slab->stream, slabs[other].sent[now]);
    diffuse<<<dim3((side + 31) / 32, (side + 3) / 4, depth), dim3(32, 4), 0, slab->stream>>>(
        slab->field[next], slab->field[now], side);
    if (gpu > 0)
        cudaMemcpyPeerAsync(slabs[gpu - 1].field[next] + (depth + 1) * plane, gpu - 1,
                            slab->field[next] + plane, gpu, bytes, slab->stream);
    if (gpu < GPUS - 1)
        cudaMemcpyPeerAsync(slabs[gpu + 1].field[next], gpu + 1, slab->field[next] + depth * plane,
                            gpu, bytes, slab->stream);
    cudaEventRecord(slab->sent[next], slab->stream);
}

static void step_on_cpu(float *next, const float *now, int side) {
    for (int z = 1; z <= side; z++)
        for (int y = 1; y < side - 1; y++)
            for (int at = (z * side + y) * side + 1; at < (z * side + y + 1) * side - 1; at++)
                next[at] = stepped(now + at, side, side * side);
}

int main(int count, char **arguments) {
    if (count != 4)
        return 2;
    side = (int)strtol(arguments[2], NULL, 10);
    depth = side / GPUS;
    int steps = (int)strtol(arguments[3], NULL, 10);
    bool threads = strcmp(arguments[1], "threads") == 0,
         verify = strcmp(arguments[1], "verify") == 0;
    size_t plane = (size_t)side * side, cells = plane * (side + 2),
           middle = cells / 2 + plane / 2 + 1;
    float *host[2] = {(float *)calloc(cells, sizeof(float)), (float *)calloc(cells, sizeof(float))};
    for (size_t i = 0; i < cells; i++)
        host[0][i] = host[1][i] = (float)(1 + i % 7);
    for (int gpu = 0; gpu < GPUS; gpu++)
        set_up(gpu, host[0]);

#pragma omp parallel if (threads) num_threads(GPUS)
    for (int step = 0; step < steps; step++) {
#pragma omp for
        for (int gpu = 0; gpu < GPUS; gpu++)
            take_step(gpu, step);
        if (verify)
            step_on_cpu(host[1 - step % 2], host[step % 2], side);
    }

    float found;
    cudaSetDevice(GPUS / 2);
    cudaMemcpy(&found, slabs[GPUS / 2].field[steps % 2] + middle - plane * depth * (GPUS / 2),
               sizeof found, cudaMemcpyDeviceToHost);
    bool right = !verify || fabsf(found - host[steps % 2][middle]) < 1e-3f;
    for (int gpu = 0; gpu < GPUS; gpu++) {
        cudaSetDevice(gpu);
        cudaDeviceSynchronize();
    }
    for (int gpu = 0; gpu < GPUS; gpu++) {
        cudaSetDevice(gpu);
        cudaDeviceReset();
    }
    free(host[0]);
    free(host[1]);
    return !right || cudaGetLastError() != cudaSuccess;
}
