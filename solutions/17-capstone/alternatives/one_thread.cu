// One host thread drives every GPU, as in lab 09, and there is no MPI. The kernel adds a correction
// to each cell, so it rounds differently from the solution's.
#include <initializer_list>
#include <stdio.h>
#include <stdlib.h>

#include <fcntl.h>
#include <unistd.h>

#define CUDA_CHECK(call) require((call) == cudaSuccess, #call)

static void require(bool holds, const char *what) {
    if (holds)
        return;
    fprintf(stderr, "poisson: this failed: %s\n", what);
    exit(1);
}

struct Header {
    int nx, ny, max_sweeps, check_every;
    float tolerance, spacing;
};

struct Slab {
    int first, rows; // its own rows, which lie between two halos
    float *u[2], *f;
    unsigned *residual;
    cudaStream_t edges, interior;
    cudaEvent_t sent, edges_done, interior_done;
};

enum { MOST_GPUS = 16, THREADS = 128, ROWS_PER_BLOCK = 8 };

// A block walks down a strip of `count` rows. Its strips lie `stride` rows apart.
__global__ void jacobi(const float *__restrict__ u, float *__restrict__ next,
                       const float *__restrict__ f, Header h, int first, int end, int count,
                       int stride, unsigned *residual) {
    __shared__ unsigned largest;
    int x = blockIdx.x * THREADS + threadIdx.x, start = first + blockIdx.y * stride;
    float change = 0;
    if (x > 0 && x < h.nx - 1) {
#pragma unroll
        for (int k = 0; k < ROWS_PER_BLOCK; k++) {
            if (k >= count || start + k >= end)
                break;
            size_t i = (size_t)(start + k) * h.nx + x;
            float around = (u[i - h.nx] + u[i + h.nx]) + (u[i + 1] + u[i - 1]) - 4 * u[i];
            float correction = fmaf(h.spacing * f[i], h.spacing, around) / 4;
            next[i] = u[i] + correction;
            change = fmaxf(change, fabsf(correction));
        }
    }
    if (!residual)
        return;
    if (threadIdx.x == 0)
        largest = 0;
    __syncthreads();
    atomicMax(&largest, __float_as_uint(change));
    __syncthreads();
    if (threadIdx.x == 0)
        atomicMax(residual, largest);
}

static void prepare(Slab *slab, int gpu, int gpus, const Header &h, const float *u,
                    const float *f) {
    slab->first = 1 + (long long)(h.ny - 2) * gpu / gpus;
    slab->rows = 1 + (long long)(h.ny - 2) * (gpu + 1) / gpus - slab->first;
    CUDA_CHECK(cudaSetDevice(gpu));
    size_t start = (size_t)(slab->first - 1) * h.nx;
    size_t bytes = (size_t)(slab->rows + 2) * h.nx * sizeof(float);
    float **buffers[] = {&slab->u[0], &slab->u[1], &slab->f};
    for (int i = 0; i < 3; i++) {
        CUDA_CHECK(cudaMalloc(buffers[i], bytes));
        CUDA_CHECK(cudaMemcpy(*buffers[i], (i < 2 ? u : f) + start, bytes, cudaMemcpyHostToDevice));
    }
    CUDA_CHECK(cudaMalloc(&slab->residual, sizeof(unsigned)));
    int least, greatest;
    CUDA_CHECK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    CUDA_CHECK(cudaStreamCreateWithPriority(&slab->edges, cudaStreamDefault, greatest));
    CUDA_CHECK(cudaStreamCreate(&slab->interior));
    for (cudaEvent_t *event : {&slab->sent, &slab->edges_done, &slab->interior_done})
        CUDA_CHECK(cudaEventCreateWithFlags(event, cudaEventDisableTiming));
    for (int peer = gpu - 1; peer <= gpu + 1; peer += 2) {
        int linked = 0;
        if (peer >= 0 && peer < gpus)
            CUDA_CHECK(cudaDeviceCanAccessPeer(&linked, gpu, peer));
        if (linked)
            CUDA_CHECK(cudaDeviceEnablePeerAccess(peer, 0));
    }
}

static void release(Slab *slab, int gpu) {
    CUDA_CHECK(cudaSetDevice(gpu));
    for (void *buffer : {(void *)slab->u[0], (void *)slab->u[1], (void *)slab->f})
        CUDA_CHECK(cudaFree(buffer));
    CUDA_CHECK(cudaFree(slab->residual));
    for (cudaEvent_t event : {slab->sent, slab->edges_done, slab->interior_done})
        CUDA_CHECK(cudaEventDestroy(event));
    CUDA_CHECK(cudaStreamDestroy(slab->edges));
    CUDA_CHECK(cudaStreamDestroy(slab->interior));
}

static void compute(Slab *slab, const Header &h, int from, bool is_checked) {
    unsigned *residual = is_checked ? slab->residual : NULL;
    if (is_checked) // in the default stream, which both others wait for
        CUDA_CHECK(cudaMemsetAsync(residual, 0, sizeof(unsigned), 0));
    CUDA_CHECK(cudaStreamWaitEvent(slab->edges, slab->interior_done));
    CUDA_CHECK(cudaStreamWaitEvent(slab->interior, slab->edges_done));
    int rows = slab->rows, across = (h.nx + THREADS - 1) / THREADS;
    jacobi<<<dim3(across, rows > 1 ? 2 : 1), THREADS, 0, slab->edges>>>(
        slab->u[from], slab->u[!from], slab->f, h, 1, rows + 1, 1, rows - 1, residual);
    if (rows > 2)
        jacobi<<<dim3(across, (rows - 2 + ROWS_PER_BLOCK - 1) / ROWS_PER_BLOCK), THREADS, 0,
                 slab->interior>>>(slab->u[from], slab->u[!from], slab->f, h, 2, rows,
                                   ROWS_PER_BLOCK, ROWS_PER_BLOCK, residual);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaEventRecord(slab->edges_done, slab->edges));
    CUDA_CHECK(cudaEventRecord(slab->interior_done, slab->interior));
}

static void sweep(Slab *slabs, int gpus, const Header &h, int from, bool is_checked) {
    size_t nx = h.nx, row_bytes = nx * sizeof(float);
    for (int gpu = 0; gpu < gpus; gpu++) {
        Slab *slab = &slabs[gpu];
        CUDA_CHECK(cudaSetDevice(gpu));
        compute(slab, h, from, is_checked);
        if (gpu > 0)
            CUDA_CHECK(cudaMemcpyPeerAsync(slab[-1].u[!from] + (slab[-1].rows + 1) * nx, gpu - 1,
                                           slab->u[!from] + nx, gpu, row_bytes, slab->edges));
        if (gpu < gpus - 1)
            CUDA_CHECK(cudaMemcpyPeerAsync(slab[1].u[!from], gpu + 1,
                                           slab->u[!from] + slab->rows * nx, gpu, row_bytes,
                                           slab->edges));
        CUDA_CHECK(cudaEventRecord(slab->sent, slab->edges));
    }
    for (int gpu = 1; gpu < gpus; gpu++) {
        CUDA_CHECK(cudaStreamWaitEvent(slabs[gpu].edges, slabs[gpu - 1].sent));
        CUDA_CHECK(cudaStreamWaitEvent(slabs[gpu - 1].edges, slabs[gpu].sent));
    }
}

static float residual_of(const Slab *slabs, int gpus) {
    float largest = 0, own;
    for (int gpu = 0; gpu < gpus; gpu++) {
        CUDA_CHECK(cudaSetDevice(gpu));
        CUDA_CHECK(cudaMemcpy(&own, slabs[gpu].residual, sizeof own, cudaMemcpyDeviceToHost));
        largest = fmaxf(largest, own);
    }
    return largest;
}

// One call of read or write moves less than 2 GiB.
template <typename Call> static void transfer(Call call, int file, void *data, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        ssize_t moved = call(file, (char *)data + done, bytes - done);
        require(moved > 0, "reading the input or writing the output");
        done += moved;
    }
}

int main(int count, char **arguments) {
    require(count == 3, "usage: poisson INPUT OUTPUT");
    int input = open(arguments[1], O_RDONLY), gpus;
    Header h;
    transfer(read, input, &h, sizeof h);
    size_t cells = (size_t)h.nx * h.ny;
    float *u;
    CUDA_CHECK(cudaMallocHost(&u, 2 * cells * sizeof(float)));
    transfer(read, input, u, 2 * cells * sizeof(float));
    close(input);

    Slab slabs[MOST_GPUS];
    CUDA_CHECK(cudaGetDeviceCount(&gpus));
    require(gpus <= MOST_GPUS && gpus <= h.ny - 2, "each GPU needs an interior row");
    for (int gpu = 0; gpu < gpus; gpu++)
        prepare(&slabs[gpu], gpu, gpus, h, u, u + cells);

    struct {
        int nx, ny, sweeps;
        float residual;
    } result = {h.nx, h.ny, 0, INFINITY};
    while (result.sweeps < h.max_sweeps && !(result.residual < h.tolerance)) {
        int from = result.sweeps++ % 2;
        bool is_checked = result.sweeps % h.check_every == 0 || result.sweeps == h.max_sweeps;
        sweep(slabs, gpus, h, from, is_checked);
        if (is_checked)
            result.residual = residual_of(slabs, gpus);
    }

    for (int gpu = 0; gpu < gpus; gpu++) {
        const Slab &slab = slabs[gpu];
        CUDA_CHECK(cudaSetDevice(gpu));
        CUDA_CHECK(cudaMemcpy(u + (size_t)slab.first * h.nx, slab.u[result.sweeps % 2] + h.nx,
                              (size_t)slab.rows * h.nx * sizeof(float), cudaMemcpyDeviceToHost));
    }
    int output = open(arguments[2], O_WRONLY | O_CREAT | O_TRUNC, 0644);
    transfer(write, output, &result, sizeof result);
    transfer(write, output, u, cells * sizeof(float));
    require(close(output) == 0, "closing the output");
    for (int gpu = 0; gpu < gpus; gpu++)
        release(&slabs[gpu], gpu);
    CUDA_CHECK(cudaFreeHost(u));
}
