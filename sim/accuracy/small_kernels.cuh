// Kernels that each lean on one part of a GPU.
#ifndef HALOLAB_SIM_ACCURACY_SMALL_KERNELS_CUH
#define HALOLAB_SIM_ACCURACY_SMALL_KERNELS_CUH

// `n` counts floats or turns of a loop. `k` is each kernel's own.
#define KERNEL(name) static __global__ void name(const float *in, float *out, int n, int k)

static __device__ int thread_number(void) {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

static __device__ int thread_count(void) {
    return gridDim.x * blockDim.x;
}

// Keeps the compiler from dropping the work, and never stores.
static __device__ void keep(float *out, float value) {
    if (value == -1)
        *out = value;
}

KERNEL(empty) {}

KERNEL(fill) {
    out[thread_number()] = 1;
}

KERNEL(copy) {
    out[thread_number()] = in[thread_number()];
}

KERNEL(copy4) {
    ((float4 *)out)[thread_number()] = ((const float4 *)in)[thread_number()];
}

KERNEL(copy_loop) {
#pragma unroll 1
    for (int i = thread_number(); i < n; i += thread_count())
        out[i] = in[i];
}

KERNEL(copy4_loop) {
#pragma unroll 1
    for (int i = thread_number(); i < n / 4; i += thread_count())
        ((float4 *)out)[i] = ((const float4 *)in)[i];
}

KERNEL(sum_loop) {
    float sum = 0;
#pragma unroll 1
    for (int i = thread_number(); i < n; i += thread_count())
        sum += in[i];
    keep(out, sum);
}

static __device__ float shifted(const float *in, int k) {
    return in[0] + in[k] + in[2 * k] + in[3 * k] + in[4 * k];
}

KERNEL(shifts) {
    out[thread_number()] = shifted(in + thread_number(), k);
}

KERNEL(shifts_loop) {
#pragma unroll 1
    for (int i = thread_number(); i < n; i += thread_count())
        out[i] = shifted(in + i, k);
}

// Copies, while it keeps `SUMS` values in registers.
template <int SUMS> KERNEL(copy_holding) {
    float sums[SUMS], all = 0;
    for (int sum = 0; sum < SUMS; sum++)
        sums[sum] = threadIdx.x + sum;
#pragma unroll 1
    for (int i = thread_number(); i < n; i += thread_count()) {
        float value = out[i] = in[i];
        for (int sum = 0; sum < SUMS; sum++)
            sums[sum] += value;
    }
    for (int sum = 0; sum < SUMS; sum++)
        all += sums[sum] * sums[sum];
    keep(out, all);
}

KERNEL(gather) {
    out[thread_number()] = in[thread_number() * k];
}

KERNEL(scatter) {
    out[thread_number() * k] = in[thread_number()];
}

// Within squares of k by k.
static __device__ int transposed(int i, int k) {
    return (i & -(k * k)) + (i & (k - 1)) * k + (i >> (__ffs(k) - 1) & (k - 1));
}

KERNEL(read_across) {
    out[thread_number()] = in[transposed(thread_number(), k)];
}

KERNEL(write_across) {
    out[transposed(thread_number(), k)] = in[thread_number()];
}

// The input is all zero, which the compiler cannot know.
KERNEL(chase) {
    int at = 0;
#pragma unroll 1
    for (int turn = 0; turn < n; turn++)
        at += k + __float_as_int(in[at]);
    keep(out, at);
}

KERNEL(window) {
    float sum = 0;
    for (int turn = 0; turn < n; turn++)
        sum += in[thread_number() * k + turn];
    keep(out, sum);
}

#define CHAIN(name, Number, step)                                                                  \
    KERNEL(name) {                                                                                 \
        Number x = thread_number(), y = k;                                                         \
        _Pragma("unroll 16") for (int turn = 0; turn < n; turn++) x = step;                        \
        keep(out, x);                                                                              \
    }
CHAIN(multiply_add, float, fmaf(x, y, y))
CHAIN(doubles, double, fma(x, y, y))
CHAIN(integers, int, (x ^ turn) * y + (x >> 3))
CHAIN(divide, float, y / x + 1)
CHAIN(remainders, int, (x + turn) % y + thread_number())
CHAIN(root, float, sqrtf(x + y))

KERNEL(shared_loads) {
    __shared__ float cells[1024];
    for (int i = threadIdx.x; i < 1024; i += blockDim.x)
        cells[i] = i;
    __syncthreads();
    float sum = 0;
    for (int turn = 0; turn < n; turn++)
        sum += cells[threadIdx.x * k + turn];
    keep(out, sum);
}

KERNEL(barriers) {
    __shared__ float cells[1024];
    float x = 0;
    for (int turn = 0; turn < n; turn++) {
        cells[threadIdx.x] = x;
        __syncthreads();
        x += cells[threadIdx.x ^ 32];
        __syncthreads();
    }
    keep(out, x);
}

KERNEL(atomics) {
    atomicAdd(out + thread_number() * k, 1);
}

#endif
