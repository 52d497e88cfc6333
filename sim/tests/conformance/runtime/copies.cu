// Linear copies and fills, right and wrong: every kind, asynchronous, and between peers.
#include "../conformance.h"

enum { SIZE = 1000 };

static unsigned char pageable[2 * SIZE], other_pageable[2 * SIZE], *pinned, *device, *other_device;

static void right_kinds(void) {
    section("right kinds");
    SHOW(cudaMemcpy(device, pageable, SIZE, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(other_device, device + 1, SIZE - 1, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy(pinned, other_device + 2, 100, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(other_pageable, pinned + 3, 50, cudaMemcpyHostToHost));
    show_bytes("other_pageable", other_pageable, 8);
    SHOW(cudaMemcpy(device, pinned, 7, cudaMemcpyDefault));
    SHOW(cudaMemcpy(other_device, device + 4, 7, cudaMemcpyDefault));
    SHOW(cudaMemcpy(other_pageable, other_device, 7, cudaMemcpyDefault));
    SHOW(cudaMemcpy(other_pageable + 7, pageable + 99, 1, cudaMemcpyDefault));
    show_bytes("other_pageable", other_pageable, 8);
}

static void asynchronous(cudaStream_t stream) {
    section("asynchronous");
    SHOW(cudaMemcpyAsync(device, pageable + 32, 100, cudaMemcpyHostToDevice, stream));
    SHOW(cudaMemcpyAsync(other_device, device, 100, cudaMemcpyDeviceToDevice, stream));
    SHOW(cudaMemsetAsync(other_device + 2, 0xee, 3, stream));
    SHOW(cudaMemcpyAsync(pinned, other_device, 100, cudaMemcpyDeviceToHost, stream));
    SHOW(cudaMemcpyAsync(other_pageable, other_device + 1, 100, cudaMemcpyDefault, stream));
    SHOW(cudaStreamSynchronize(stream));
    show_bytes("pinned", pinned, 8);
    show_bytes("other_pageable", other_pageable, 8);
    SHOW(cudaMemcpyAsync(device, pinned, SIZE + 1, cudaMemcpyHostToDevice, stream));
    SHOW(cudaMemcpyAsync(NULL, NULL, 0, cudaMemcpyHostToDevice, stream));
    SHOW(cudaMemcpyAsync(device, pinned, 8, (cudaMemcpyKind)9, stream));
}

static void peers(cudaStream_t stream) {
    section("peers");
    SHOW(cudaMemcpyPeer(other_device, 0, device + 8, 0, 4));
    SHOW(cudaMemcpyPeerAsync(other_device + 4, 0, device, 0, 4, stream));
    SHOW(cudaStreamSynchronize(stream));
    show_bytes("other_device", other_device, 8);
    SHOW(cudaMemcpyPeer(other_device, 1, device, 0, 4));
    SHOW(cudaMemcpyPeer(other_device, 0, device, -1, 4));
    SHOW(cudaMemcpyPeerAsync(other_device, 0, device, 1, 4, stream));
    SHOW(cudaMemcpyPeer(other_device, 0, device, 0, SIZE + 1));
    SHOW(cudaMemcpyPeer(NULL, 0, NULL, 0, 0));
    SHOW(cudaMemcpyPeer(NULL, 0, device, 0, 4));
}

static void fills(void) {
    section("fills");
    SHOW(cudaMemset(device, 0, SIZE));
    SHOW(cudaMemset(device + 1, 0x1234, 5));
    SHOW(cudaMemset(device + 3, -1, 1));
    SHOW(cudaMemset(device, 7, SIZE + 1));
    SHOW(cudaMemset(device, 7, 0));
    show_bytes("device", device, 8);
    SHOW(cudaMemset(pinned, 0x5a, 6));
    show_bytes("pinned", pinned, 8);
    SHOW(cudaMemset(pageable, 0, 8));
    SHOW(cudaMemset(NULL, 0, 8));
    SHOW(cudaMemset(NULL, 0, 0));
}

static void wrong_ranges(void) {
    section("wrong ranges");
    SHOW(cudaMemcpy(device, pageable, SIZE + 1, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device + SIZE - 1, pageable, 2, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device + SIZE, pageable, 1, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(other_pageable, device + 1, SIZE, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(other_device, device + 1, SIZE, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy(pinned + 1, device, SIZE, cudaMemcpyDeviceToHost));
    show_bytes("device", device, 8);
    SHOW(cudaMemcpy(device, pageable, 0, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(NULL, NULL, 0, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(NULL, pageable, 8, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, NULL, 8, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(NULL, device, 8, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(other_pageable, NULL, 8, cudaMemcpyDeviceToHost));

    void *freed;
    MUST(cudaMalloc(&freed, SIZE));
    MUST(cudaFree(freed));
    SHOW(cudaMemcpy(freed, pageable, 8, cudaMemcpyHostToDevice));
    SHOW(cudaMemset(freed, 0, 8));
}

// A row for each pair of memories, with the result of each kind and whether the bytes arrived.
static void every_kind(void) {
    const char *names[] = {"pageable", "pinned", "device"};
    const char *kinds[] = {"HostToHost", "HostToDevice", "DeviceToHost", "DeviceToDevice"};
    unsigned char *memories[] = {other_pageable, pinned, device}, marker = 0, arrived;
    section("every kind on every pair");
    SHOW(cudaMemcpy(device, pageable, 8, (cudaMemcpyKind)9));
    for (int kind = 0; kind < 4; kind++)
        for (int from = 0; from < 3; from++)
            for (int to = 0; to < 3; to++) {
                unsigned char *source = memories[from], *target = memories[to] + 500;
                marker++;
                MUST(cudaMemcpy(source, &marker, 1, cudaMemcpyDefault));
                MUST(cudaDeviceSynchronize());
                cudaError_t result = cudaMemcpy(target, source, 1, (cudaMemcpyKind)kind);
                MUST(cudaDeviceSynchronize());
                MUST(cudaMemcpy(&arrived, target, 1, cudaMemcpyDefault));
                printf("%s from %s to %s: %s, %s\n", kinds[kind], names[from], names[to],
                       cudaGetErrorName(result), arrived == marker ? "copied" : "not copied");
                fflush(stdout);
            }
}

int main(void) {
    cudaStream_t stream;
    MUST(cudaStreamCreate(&stream));
    MUST(cudaMallocHost(&pinned, SIZE));
    MUST(cudaMalloc(&device, SIZE));
    MUST(cudaMalloc(&other_device, SIZE));
    memset(pinned, 0, SIZE);
    for (int i = 0; i < COUNT_OF(pageable); i++)
        pageable[i] = (unsigned char)i;

    right_kinds();
    asynchronous(stream);
    peers(stream);
    fills();
    wrong_ranges();
    every_kind();
}
