// Reaching __device__, __constant__ and __managed__ variables from the host.
#include "../conformance.h"

__device__ int table[4] = {1, 2, 3, 4};
__constant__ int factors[4] = {10, 20, 30, 40};
__managed__ int managed = 5;
__device__ char unused_by_kernels[3] = {7, 8, 9};

static int not_a_symbol[4], host[8] = {100, 200, 300, 400};

__global__ void multiply(void) {
    table[threadIdx.x] *= factors[threadIdx.x] + managed;
}

static void show_table(void) {
    int values[4];
    MUST(cudaMemcpyFromSymbol(values, table, sizeof values));
    printf("  table = %d %d %d %d\n", values[0], values[1], values[2], values[3]);
}

static void copies(int *device) {
    cudaStream_t stream;
    section("copies");
    MUST(cudaStreamCreate(&stream));
    show_table();
    SHOW(cudaMemcpyToSymbol(table, host, 8, 4));
    SHOW(cudaMemcpyToSymbol(factors, host, 4, 12));
    SHOW(cudaMemcpyToSymbol(managed, host + 1, 4));
    multiply<<<1, 4>>>();
    show_table();
    SHOW(cudaMemcpyFromSymbol(device, factors, 16, 0, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpyToSymbol(table, device, 8, 0, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpyToSymbol(table, device, 4, 12, cudaMemcpyDefault));
    show_table();
    SHOW(cudaMemcpyToSymbolAsync(factors, host, 16, 0, cudaMemcpyHostToDevice, stream));
    SHOW(cudaMemcpyFromSymbolAsync(host + 4, factors, 4, 8, cudaMemcpyDeviceToHost, stream));
    SHOW(cudaStreamSynchronize(stream));
    SHOW_VALUE(host[4]);
}

static void addresses_and_sizes(void) {
    size_t size;
    void *address;
    section("addresses and sizes");
    SHOW(cudaGetSymbolSize(&size, factors));
    SHOW_VALUE(size);
    SHOW(cudaGetSymbolSize(&size, unused_by_kernels));
    SHOW_VALUE(size);
    SHOW(cudaGetSymbolAddress(&address, unused_by_kernels));
    show_bytes("unused_by_kernels", address, 3);
    SHOW(cudaGetSymbolAddress(&address, factors));
    show_bytes("factors", address, 16);
    SHOW(cudaGetSymbolAddress(&address, managed));
    SHOW_VALUE(address == &managed);
    SHOW(cudaGetSymbolAddress(&address, table));
    SHOW(cudaMemset(address, 0, 8));
    SHOW(cudaFree(address));
    show_table();
}

static void wrong_uses(int *device) {
    size_t size;
    void *address;
    section("wrong uses");
    SHOW(cudaMemcpyToSymbol(table, host, 17));
    SHOW(cudaMemcpyToSymbol(table, host, 8, 12));
    SHOW(cudaMemcpyToSymbol(table, host, 0, 16));
    SHOW(cudaMemcpyToSymbol(table, host, 0, 99));
    SHOW(cudaMemcpyFromSymbol(host, factors, 20));
    SHOW(cudaMemcpyFromSymbol(host, factors, 4, 16));
    SHOW(cudaMemcpyToSymbol(table, host, 4, 0, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpyToSymbol(table, host, 4, 0, cudaMemcpyHostToHost));
    SHOW(cudaMemcpyFromSymbol(host, table, 4, 0, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpyToSymbol(table, NULL, 4));
    SHOW(cudaMemcpyToSymbol(not_a_symbol, host, 4));
    SHOW(cudaMemcpyToSymbol("table", host, 4));
    SHOW(cudaMemcpyToSymbol((const void *)device, host, 4));
    SHOW(cudaMemcpyToSymbol((const void *)&table[1], host, 4));
    SHOW(cudaMemcpyFromSymbol(host, not_a_symbol, 4));
    SHOW(cudaGetSymbolAddress(&address, not_a_symbol));
    SHOW(cudaGetSymbolSize(&size, not_a_symbol));
    SHOW(cudaGetSymbolSize(&size, (const void *)NULL));
    SHOW(cudaMemcpy((void *)table, host, 4, cudaMemcpyHostToDevice));
    show_table();
}

int main(void) {
    int *device;
    MUST(cudaMalloc(&device, 16));
    copies(device);
    addresses_and_sizes();
    wrong_uses(device);
}
