// Where variables live and how they start: shared, local, constant, device and managed variables,
// and kernel parameters.
#include "../conformance.h"

typedef struct {
    char tag;
    short small[3];
    double weight;
    const int *pointer;
} Entry;

__device__ int counter = 41;
__device__ int zeroed[100];
__device__ int partly_set[8] = {1, -2, 3};
__device__ float matrix[2][3] = {{1.5f, -2.5f, 1e-40f}, {4, 5, 6}};
__device__ const char greeting[] = "h\"\\\n\377";
__device__ int *inside_another = &partly_set[2];
__device__ const char *names[] = {"zero", "one", "two"};
__device__ Entry entries[2] = {{'x', {-1, 2, -3}, 0.25, &counter}, {'y', {4}, -8, partly_set + 1}};
__constant__ double coefficients[4] = {0.5, -1.25, 1e300, 3};
__constant__ signed char offsets[5] = {-128, -1, 0, 1, 127};
__constant__ const int *constant_pointer = &counter;
__managed__ long long managed_total = -5000000000;
__managed__ short managed_table[3] = {7, -8, 9};

__global__ void initial_values(uint32_t *out, const uint32_t *) {
    uint32_t t = threadIdx.x;
    const Entry *entry = &entries[t % 2];
    out += 12 * t;
    out[0] = counter + zeroed[t];
    out[1] = partly_set[t % 8];
    out[2] = __float_as_uint(matrix[t % 2][t % 3]);
    out[3] = greeting[t % sizeof greeting];
    out[4] = *inside_another;
    out[5] = names[t % 3][1];
    out[6] = entry->tag + entry->small[t % 3] + (int)(entry->weight * 4);
    out[7] = *entry->pointer;
    out[8] = __double2hiint(coefficients[t % 4]);
    out[9] = offsets[t % 5];
    out[10] = *constant_pointer;
    out[11] = managed_table[t % 3];
}

__global__ void values_persist(uint32_t *out, const uint32_t *) {
    static int launches = 10;
    out[0] = ++launches;
    out[1] = ++counter;
    managed_total += managed_table[1];
}

__global__ void transpose_in_shared(uint32_t *out, const uint32_t *in) {
    __shared__ char bytes[3];
    __shared__ double scale;
    __shared__ uint32_t tile[16][17];
    uint32_t x = threadIdx.x, y = threadIdx.y, index = 256 * blockIdx.x + 16 * y + x;
    tile[y][x] = in[index] % 1000;
    if (y == 0 && x < 3)
        bytes[x] = (char)(blockIdx.x + x);
    if (y == 1 && x == 0)
        scale = blockIdx.x + 2;
    __syncthreads();
    out[index] = (uint32_t)(tile[x][y] * scale) + bytes[x % 3];
}

// All extern shared arrays start at one address, clear of the static ones.
__global__ void dynamic_shared(uint32_t *out, const uint32_t *in) {
    extern __shared__ uint32_t as_words[];
    extern __shared__ unsigned char as_bytes[];
    __shared__ unsigned char fixed[65];
    uint32_t t = threadIdx.x;
    fixed[t] = (unsigned char)t;
    as_words[t] = in[t];
    __syncthreads();
    out[3 * t] = as_words[63 - t];
    out[3 * t + 1] = as_bytes[t];
    out[3 * t + 2] = fixed[63 - t];
}

__global__ void sort_in_local(uint32_t *out, const uint32_t *in) {
    uint32_t sorted[24], count = 8 + threadIdx.x % 17;
    unsigned char digits[10] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t value = in[threadIdx.x + i], j = i;
        for (; j > 0 && sorted[j - 1] > value; j--)
            sorted[j] = sorted[j - 1];
        sorted[j] = value;
        digits[value % 10]++;
    }
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): count is at least 8
    out[threadIdx.x] = sorted[count / 2] + digits[count % 10];
}

typedef struct {
    char tag;
    int table[300];
    double weights[3];
} Parameters;

__global__ void mixed_parameters(signed char a, double b, short c, float4 d, bool e, uint32_t *out,
                                 unsigned char f, long long g) {
    out[0] = a;
    out[1] = (int)b;
    out[2] = c;
    out[3] = (int)(d.x + 10 * d.w);
    out[4] = e;
    out[5] = f;
    out[6] = (uint32_t)(g >> 32);
}

__global__ void indexed_parameter(uint32_t *out, Parameters p) {
    uint32_t t = threadIdx.x;
    out[t] = p.tag + p.table[7 * t % 300] + (int)p.weights[t % 3];
}

// A thread that writes to a parameter changes only its own copy.
__global__ void written_parameter(uint32_t *out, Parameters p) {
    p.table[threadIdx.x] = -1;
    __syncthreads();
    out[threadIdx.x] = p.table[threadIdx.x / 2 * 2];
}

static __device__ __noinline__ int look_up(const Parameters *p, int index) {
    return p->table[index];
}

__global__ void grid_constant_parameter(uint32_t *out, const __grid_constant__ Parameters p) {
    out[threadIdx.x] = look_up(&p, 299 - threadIdx.x);
}

static void run_with(const char *label, void (*kernel)(uint32_t *, Parameters)) {
    Parameters p = {5, {0}, {100, 200, 300}};
    for (int i = 0; i < COUNT_OF(p.table); i++)
        p.table[i] = i * i;
    uint32_t *out = output_words();
    kernel<<<1, 64>>>(out, p);
    show_words(label, out, 6);
}

int main(void) {
    SHOW_VALUE(managed_total);
    RUN(initial_values, 1, 32, 24);
    managed_table[1] = 1000;
    RUN(values_persist, 1, 1, 2);
    RUN(values_persist, 1, 1, 2);
    MUST(cudaDeviceSynchronize());
    SHOW_VALUE(managed_total);
    RUN(transpose_in_shared, 5, dim3(16, 16), 6);
    RUN(sort_in_local, 1, 70, 6);

    uint32_t *out = output_words();
    dynamic_shared<<<1, 64, 64 * sizeof(uint32_t)>>>(out, input_words());
    show_words("dynamic_shared", out, 6);

    out = output_words();
    mixed_parameters<<<1, 1>>>(-3, 1e6, -300, make_float4(1, 2, 3, 4), true, out, 200,
                               -1 - (1LL << 40));
    show_words("mixed_parameters", out, 7);
    run_with("indexed_parameter", indexed_parameter);
    run_with("written_parameter", written_parameter);
    run_with("grid_constant_parameter", grid_constant_parameter);
}
