// Device calls that are not inlined: parameters of every size, structs by value, recursion,
// function pointers and virtual functions.
#include "../conformance.h"

#define CALLED static __device__ __noinline__

CALLED double mix(signed char a, unsigned short b, bool c, long long d, float e, double f) {
    return c ? a + b + (double)(d >> 20) : e + f;
}

CALLED signed char narrow(int value) {
    return (signed char)value;
}

__global__ void scalar_parameters(uint32_t *out, const uint32_t *in) {
    uint32_t v = in[threadIdx.x];
    double sum = mix((signed char)v, (unsigned short)(v >> 8), v & 1, -77LL * v, v % 99, 0.5);
    out[2 * threadIdx.x] = (int)(2 * sum);
    out[2 * threadIdx.x + 1] = narrow(v);
}

typedef struct {
    char tag;
    double weight;
    short parts[5];
    int4 vector;
} Record;

CALLED Record changed(Record record, int part) {
    record.tag++;
    record.weight *= 2;
    record.parts[part] = -1;
    record.vector = make_int4(record.vector.w, record.vector.z, record.vector.y, record.vector.x);
    return record;
}

__global__ void structs_by_value(uint32_t *out, const uint32_t *in) {
    int v = in[threadIdx.x] % 1000;
    Record before = {'a', v / 4.0, {1, 2, 3, 4, 5}, {v, 6, 7, 8}};
    Record after = changed(before, v % 5);
    out += 5 * threadIdx.x;
    out[0] = after.tag;
    out[1] = (int)(2 * after.weight);
    out[2] = after.parts[v % 5];
    out[3] = before.parts[v % 5];
    out[4] = after.vector.w - after.vector.x;
}

CALLED uint32_t fibonacci(uint32_t n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

CALLED uint32_t pong(uint32_t n, uint32_t value);

CALLED uint32_t ping(uint32_t n, uint32_t value) {
    return n == 0 ? value : pong(n - 1, 3 * value) ^ n;
}

CALLED uint32_t pong(uint32_t n, uint32_t value) {
    return n == 0 ? ~value : ping(n - 1, value + 7) * 5;
}

// Each frame has an array, which the next call reads and writes through a pointer.
CALLED uint32_t frames(uint32_t *callers, uint32_t depth) {
    uint32_t own[4];
    for (int i = 0; i < 4; i++)
        own[i] = callers[(i + depth) % 4] + i;
    callers[depth % 4] ^= depth;
    uint32_t below = depth == 0 ? 0 : frames(own, depth - 1);
    return below * 3 + own[below % 4];
}

__global__ void recursion(uint32_t *out, const uint32_t *in) {
    uint32_t v = in[threadIdx.x], first[4] = {v, 1, 2, 3};
    out[3 * threadIdx.x] = fibonacci(v % 11);
    out[3 * threadIdx.x + 1] = ping(v % 7, v);
    out[3 * threadIdx.x + 2] = frames(first, v % 6);
}

typedef uint32_t (*Operation)(uint32_t, uint32_t);

CALLED uint32_t plus(uint32_t a, uint32_t b) {
    return a + b;
}

CALLED uint32_t times(uint32_t a, uint32_t b) {
    return a * b;
}

__device__ Operation operations[] = {plus, times, ping};

__global__ void function_pointers(uint32_t *out, const uint32_t *in) {
    uint32_t v = in[threadIdx.x];
    Operation chosen = v & 16 ? plus : operations[v % 3];
    out[threadIdx.x] = chosen(v % 5, v) + (chosen == times);
}

__global__ void pointer_from_host(uint32_t *out, const uint32_t *in, Operation operation) {
    out[threadIdx.x] = operation(in[threadIdx.x], 3);
}

struct Shape {
    uint32_t size;
    __device__ Shape(uint32_t size) : size(size) {}
    __device__ virtual uint32_t area() const = 0;
    __device__ virtual uint32_t corners() const {
        return 4;
    }
};

struct Square : Shape {
    using Shape::Shape;
    __device__ uint32_t area() const override {
        return size * size;
    }
};

struct Triangle : Shape {
    using Shape::Shape;
    __device__ uint32_t area() const override {
        return size * size / 2;
    }
    __device__ uint32_t corners() const override {
        return 3;
    }
};

CALLED uint32_t describe(const Shape *shape) {
    return shape->area() << 4 | shape->corners();
}

__global__ void virtual_functions(uint32_t *out, const uint32_t *in) {
    Square square(in[threadIdx.x] % 50);
    Triangle triangle(in[threadIdx.x] % 70);
    out[threadIdx.x] = describe(in[threadIdx.x] & 4 ? (Shape *)&square : &triangle);
}

CALLED uint32_t from_mirror_thread(uint32_t value) {
    __shared__ uint32_t values[64];
    values[threadIdx.x] = value;
    __syncthreads();
    value = values[63 - threadIdx.x];
    __syncthreads();
    return value;
}

__global__ void barrier_in_a_call(uint32_t *out, const uint32_t *in) {
    out[threadIdx.x] = from_mirror_thread(from_mirror_thread(in[threadIdx.x]) + threadIdx.x);
}

int main(void) {
    MUST(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
    RUN(scalar_parameters, 1, 70, 8);
    RUN(structs_by_value, 1, 70, 10);
    RUN(recursion, 1, 70, 9);
    RUN(function_pointers, 1, 70, 8);
    RUN(virtual_functions, 1, 70, 8);
    RUN(barrier_in_a_call, 1, 64, 4);

    Operation second;
    uint32_t *out = output_words();
    MUST(cudaMemcpyFromSymbol(&second, operations, sizeof second, sizeof second));
    pointer_from_host<<<1, 32>>>(out, input_words(), second);
    show_words("pointer_from_host", out, 4);
}
