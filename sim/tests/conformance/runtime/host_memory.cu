// Registered and mapped host memory, and what the runtime knows about each kind of pointer.
#include "../conformance.h"

#define DESCRIBE(pointer) describe(#pointer, pointer)
#define SHOW_FLAGS(pointer) show_flags(#pointer, pointer)

__device__ int variable[4];
__managed__ int managed_variable;

__global__ void double_each(int *values) {
    values[threadIdx.x] *= 2;
}

static const char *relation(const void *answer, const void *pointer) {
    return answer == pointer ? "same" : answer ? "other" : "null";
}

static void describe(const char *name, const void *pointer) {
    cudaPointerAttributes a;
    cudaError_t result = cudaPointerGetAttributes(&a, pointer);
    printf("attributes of %s: %s", name, cudaGetErrorName(result));
    if (result == cudaSuccess)
        printf(", type %d, device %d, device pointer %s, host pointer %s", a.type, a.device,
               relation(a.devicePointer, pointer), relation(a.hostPointer, pointer));
    printf("\n");
}

static void show_flags(const char *name, void *pointer) {
    unsigned flags;
    cudaError_t result = cudaHostGetFlags(&flags, pointer);
    printf("flags of %s: %s", name, cudaGetErrorName(result));
    if (result == cudaSuccess)
        printf(", %u", flags);
    printf("\n");
}

static void registering(char *pages) {
    section("registering");
    SHOW(cudaHostRegister(pages + 100, 1000, cudaHostRegisterDefault));
    SHOW(cudaHostRegister(pages + 100, 1000, cudaHostRegisterDefault));
    SHOW(cudaHostRegister(pages + 200, 10, cudaHostRegisterDefault));
    SHOW(cudaHostRegister(pages + 1099, 100, cudaHostRegisterDefault));
    SHOW(cudaHostRegister(pages, 8192, cudaHostRegisterDefault));
    SHOW(cudaHostRegister(pages + 1100, 100, cudaHostRegisterPortable));
    DESCRIBE(pages + 99);
    DESCRIBE(pages + 100);
    DESCRIBE(pages + 1199);
    DESCRIBE(pages + 1200);
    SHOW_FLAGS(pages + 100);
    SHOW_FLAGS(pages + 1100);
    SHOW(cudaFreeHost(pages + 100));
    SHOW(cudaFree(pages + 100));
    SHOW(cudaHostUnregister(pages + 104));
    SHOW(cudaHostUnregister(pages + 100));
    SHOW(cudaHostUnregister(pages + 100));
    SHOW(cudaHostUnregister(pages + 1100));
    SHOW(cudaHostUnregister(NULL));
    SHOW(cudaHostRegister(pages, 0, cudaHostRegisterDefault));
    SHOW(cudaHostRegister(NULL, 100, cudaHostRegisterDefault));
    SHOW(cudaHostRegister(pages, 100, 0x100));
}

static void use_from_a_kernel(int *host) {
    int *mapped;
    for (int i = 0; i < 4; i++)
        host[i] = i + 1;
    SHOW(cudaHostGetDevicePointer(&mapped, host + 1, 0));
    SHOW_VALUE(mapped == host + 1);
    double_each<<<1, 2>>>(mapped);
    SHOW(cudaDeviceSynchronize());
    printf("  %d %d %d %d\n", host[0], host[1], host[2], host[3]);
}

static void mapping(char *pages) {
    int *plain, *mapped, *combined, *device, *answer;
    section("mapping");
    MUST(cudaMalloc(&device, 64));
    SHOW(cudaMallocHost(&plain, 64));
    SHOW(cudaHostAlloc(&mapped, 64, cudaHostAllocMapped | cudaHostAllocPortable));
    SHOW(cudaHostAlloc(&combined, 64, cudaHostAllocWriteCombined));
    SHOW_FLAGS(plain);
    SHOW_FLAGS(mapped + 3);
    SHOW_FLAGS(combined);
    SHOW_FLAGS(pages);
    SHOW_FLAGS(device);
    use_from_a_kernel(plain);
    use_from_a_kernel(mapped);
    SHOW(cudaHostGetDevicePointer(&answer, mapped, 1));
    SHOW(cudaHostGetDevicePointer(&answer, pages, 0));
    SHOW(cudaHostGetDevicePointer(&answer, device, 0));
    SHOW(cudaHostRegister(pages, 4096, cudaHostRegisterMapped));
    use_from_a_kernel((int *)pages);
    SHOW(cudaHostUnregister(pages));
    SHOW(cudaHostRegister(plain, 64, cudaHostRegisterDefault));
    SHOW(cudaHostRegister(device, 64, cudaHostRegisterDefault));
    SHOW(cudaHostUnregister(plain));
}

static void attributes(char *pageable) {
    char *device, *pinned, *managed, *symbol;
    section("attributes");
    MUST(cudaMalloc(&device, 1000));
    MUST(cudaMallocHost(&pinned, 1000));
    MUST(cudaMallocManaged(&managed, 1000));
    MUST(cudaGetSymbolAddress((void **)&symbol, variable));
    DESCRIBE(device);
    DESCRIBE(device + 999);
    DESCRIBE(device + 1000);
    DESCRIBE(pinned + 10);
    DESCRIBE(managed + 10);
    DESCRIBE(symbol);
    DESCRIBE(&managed_variable);
    DESCRIBE(pageable);
    DESCRIBE(NULL);
    MUST(cudaFree(device));
    DESCRIBE(device);
    SHOW(cudaPointerGetAttributes(NULL, pinned));
}

int main(void) {
    char *pages = (char *)aligned_alloc(4096, 8192);
    memset(pages, 0, 8192);
    registering(pages);
    mapping(pages);
    attributes(pages);
    free(pages);
}
