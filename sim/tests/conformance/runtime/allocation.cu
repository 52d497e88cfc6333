// Allocating and freeing device, pitched, pinned, managed and stream-ordered memory.
#include "../conformance.h"

static const size_t TOO_LARGE = (size_t)1 << 46;
static char pageable[64];

static void device_memory(void) {
    char *p = pageable;
    section("device memory");
    SHOW(cudaMalloc(&p, 0));
    SHOW_VALUE(p == NULL);
    p = pageable;
    SHOW(cudaMalloc(&p, TOO_LARGE));
    SHOW_VALUE(p == NULL);
    SHOW(cudaMalloc(&p, (size_t)100 << 30));
    SHOW(cudaMalloc(&p, (size_t)-4));
    SHOW(cudaMalloc((void **)NULL, 16));
    SHOW(cudaMalloc(&p, 1000));
    SHOW_VALUE((size_t)p % 256);
    SHOW(cudaFree(p + 256));
    SHOW(cudaFreeHost(p));
    SHOW(cudaFree(p));
    SHOW(cudaFree(p));
    SHOW(cudaFree(NULL));
    SHOW(cudaFree(pageable));
}

static void pitched_memory(void) {
    static const size_t widths[] = {1, 512, 513, 5000};
    char *p;
    size_t pitch;
    cudaPitchedPtr box;
    section("pitched memory");
    for (int i = 0; i < COUNT_OF(widths); i++) {
        MUST(cudaMallocPitch(&p, &pitch, widths[i], 3));
        printf("width %zu: pitch %zu\n", widths[i], pitch);
        MUST(cudaFree(p));
    }
    SHOW(cudaMallocPitch(&p, &pitch, 0, 3));
    SHOW_VALUE(p == NULL);
    SHOW(cudaMallocPitch(&p, &pitch, 16, 0));
    SHOW_VALUE(p == NULL);
    SHOW(cudaMallocPitch(&p, &pitch, 1 << 20, 1 << 20));
    SHOW(cudaMallocPitch(&p, NULL, 16, 3));
    SHOW(cudaMalloc3D(&box, make_cudaExtent(600, 5, 4)));
    printf("  pitch %zu, xsize %zu, ysize %zu\n", box.pitch, box.xsize, box.ysize);
    SHOW(cudaFree(box.ptr));
    SHOW(cudaMalloc3D(&box, make_cudaExtent(600, 5, 0)));
    SHOW_VALUE(box.ptr == NULL);
    SHOW(cudaMalloc3D(&box, make_cudaExtent(1 << 14, 1 << 14, 1 << 14)));
}

static void pinned_memory(void) {
    char *p = pageable;
    section("pinned memory");
    SHOW(cudaMallocHost(&p, 0));
    SHOW_VALUE(p == NULL);
    SHOW(cudaHostAlloc(&p, 100, 0x100));
    SHOW(cudaMallocHost((void **)NULL, 100));
    SHOW(cudaMallocHost(&p, 1000));
    SHOW_VALUE((size_t)p % 256);
    SHOW(cudaFree(p));
    SHOW(cudaFreeHost(p + 256));
    SHOW(cudaFreeHost(p));
    SHOW(cudaFreeHost(p));
    SHOW(cudaFreeHost(NULL));
    SHOW(cudaFreeHost(pageable));
}

static void managed_memory(void) {
    char *p = pageable;
    section("managed memory");
    SHOW(cudaMallocManaged(&p, 0));
    SHOW_VALUE(p == NULL);
    SHOW(cudaMallocManaged(&p, 100, 0));
    SHOW(cudaMallocManaged(&p, 100, cudaMemAttachSingle));
    SHOW(cudaMallocManaged(&p, 100, cudaMemAttachHost));
    SHOW(cudaFree(p));
    SHOW(cudaMallocManaged(&p, 1000));
    SHOW_VALUE((size_t)p % 256);
    SHOW(cudaFree(p + 256));
    SHOW(cudaFreeHost(p));
    SHOW(cudaFree(p));
    SHOW(cudaFree(p));
}

static void stream_ordered_memory(void) {
    char *p = pageable;
    cudaStream_t stream;
    section("stream-ordered memory");
    MUST(cudaStreamCreate(&stream));
    SHOW(cudaMallocAsync(&p, 0, stream));
    SHOW_VALUE(p == NULL);
    SHOW(cudaMallocAsync(&p, TOO_LARGE, stream));
    SHOW(cudaMallocAsync(&p, 1000, stream));
    SHOW(cudaMemsetAsync(p, 5, 1000, stream));
    show_bytes("p", p, 4);
    SHOW(cudaFreeAsync(p, stream));
    SHOW(cudaFreeAsync(NULL, stream));
    SHOW(cudaFreeAsync(pageable, stream));
    SHOW(cudaMallocAsync(&p, 1000, 0));
    SHOW(cudaStreamSynchronize(0));
    SHOW(cudaFree(p));
    SHOW(cudaMalloc(&p, 1000));
    SHOW(cudaFreeAsync(p, stream));
    SHOW(cudaStreamSynchronize(stream));
}

static void amounts(void) {
    size_t available, total;
    cudaDeviceProp properties;
    section("amounts");
    MUST(cudaGetDeviceProperties(&properties, 0));
    SHOW(cudaMemGetInfo(&available, &total));
    SHOW_VALUE(total == properties.totalGlobalMem);
    SHOW_VALUE(available <= total);
    SHOW(cudaMemGetInfo(NULL, &total));
}

int main(void) {
    device_memory();
    pitched_memory();
    pinned_memory();
    managed_memory();
    stream_ordered_memory();
    amounts();
}
