// An unoptimised debug build: its PTX has generic addresses, locals on the stack, a call for every
// intrinsic, and sections of debugging data.
// nvcc: -G
#include "../conformance.h"

#include <assert.h>

typedef struct {
    int x, y;
} Point;

__constant__ int weights[3] = {1, -2, 1};
__device__ uint32_t salt = 77;

static __device__ Point locate(void) {
    Point point = {(int)threadIdx.x, (int)(blockIdx.x * blockDim.y + threadIdx.y)};
    return point;
}

static __device__ void swap(uint32_t *a, uint32_t *b) {
    uint32_t kept = *a;
    *a = *b;
    *b = kept;
}

static __device__ uint32_t gcd(uint32_t a, uint32_t b) {
    return b == 0 ? a : gcd(b, a % b);
}

__global__ void tiled_stencil(uint32_t *out, const uint32_t *in) {
    __shared__ int tile[4][16];
    Point p = locate();
    assert(p.x < 16);
    tile[threadIdx.y][p.x] = in[16 * p.y + p.x] % 100;
    __syncthreads();
    int sum = 0;
    for (int i = -1; i <= 1; i++)
        sum += weights[i + 1] * tile[threadIdx.y][min(max(p.x + i, 0), 15)];
    out[16 * p.y + p.x] = sum;
}

__global__ void pointers_and_recursion(uint32_t *out, const uint32_t *in) {
    uint32_t pair[2] = {in[threadIdx.x] % 60, salt};
    swap(&pair[0], &pair[1]);
    swap(&pair[0], &out[threadIdx.x + 64]);
    out[threadIdx.x] = gcd(pair[1], 360) + pair[0];
}

__global__ void intrinsics(uint32_t *out, const uint32_t *in) {
    uint32_t sum = __popc(in[threadIdx.x]);
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_down_sync(FULL_WARP, sum, distance);
    if (threadIdx.x % 32 == 0)
        atomicAdd(&out[0], sum);
    out[1 + threadIdx.x] = __float_as_uint(sqrtf((float)in[threadIdx.x]));
}

__global__ void print(float x) {
    printf("print: %.3f %.9f %s\n", expf(x), sin((double)x), "text");
}

int main(void) {
    MUST(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
    RUN(tiled_stencil, 3, dim3(16, 4), 8);
    RUN(pointers_and_recursion, 1, 40, 8);
    RUN(intrinsics, 1, 64, 4);
    print<<<1, 1>>>(0.5f);
    SHOW(cudaDeviceSynchronize());
}
