// Copies and fills of rectangles and boxes.
#include "../conformance.h"

// Every buffer is a box of this many bytes, rows and planes.
enum { PITCH = 8, HEIGHT = 3, DEPTH = 3, SIZE = PITCH * HEIGHT * DEPTH };

static unsigned char source[SIZE], target[SIZE], *device, *other_device;

static cudaPitchedPtr box(void *memory) {
    return make_cudaPitchedPtr(memory, PITCH, PITCH, HEIGHT);
}

static void show_and_clear(const char *label, void *memory) {
    MUST(cudaDeviceSynchronize());
    show_bytes(label, memory, SIZE);
    static const unsigned char zeros[SIZE] = {0};
    MUST(cudaMemcpy(memory, zeros, SIZE, cudaMemcpyDefault));
    MUST(cudaDeviceSynchronize());
}

static void rectangles(cudaStream_t stream) {
    section("rectangles");
    SHOW(cudaMemcpy2D(device + 1, 8, source, 5, 3, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2DAsync(other_device, 16, device, 8, 4, 3, cudaMemcpyDeviceToDevice, stream));
    SHOW(cudaMemcpy2D(target, 2, device + 2, 8, 2, 4, cudaMemcpyDefault));
    show_and_clear("device", device);
    show_and_clear("other_device", other_device);
    show_and_clear("target", target);
    SHOW(cudaMemcpy2D(target, 4, source, 8, 3, 2, cudaMemcpyHostToHost));
    show_and_clear("target", target);

    // The last row needs only its width, not a whole pitch.
    SHOW(cudaMemcpy2D(device + 6, 8, source, 8, 2, 9, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device + 7, 8, source, 8, 2, 9, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device, 4, source, 8, 5, 2, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device, 8, source, 4, 5, 2, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device, 4, source, 4, 5, 1, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device, 8, source, 8, 0, 2, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device, 8, source, 8, 2, 0, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(NULL, 8, source, 8, 2, 2, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device, 8, source, 8, 2, 2, (cudaMemcpyKind)9));
    SHOW(cudaMemcpy2D(target, 8, device, 8, 2, 2, cudaMemcpyHostToDevice));
    show_and_clear("device", device);
}

static cudaMemcpy3DParms upload(void) {
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = box(source);
    copy.dstPtr = box(device);
    copy.extent = make_cudaExtent(3, 2, 2);
    copy.kind = cudaMemcpyHostToDevice;
    return copy;
}

// Shows the result of upload() with one thing changed.
#define UPLOAD_WITH(change)                                                                        \
    do {                                                                                           \
        cudaMemcpy3DParms copy = upload();                                                         \
        copy.change;                                                                               \
        show_result("cudaMemcpy3D with " #change, cudaMemcpy3D(&copy));                            \
    } while (0)

static void boxes(cudaStream_t stream) {
    section("boxes");
    cudaMemcpy3DParms up = upload(), down = upload();
    up.srcPos = make_cudaPos(1, 1, 0);
    up.dstPos = make_cudaPos(4, 0, 1);
    SHOW(cudaMemcpy3D(&up));
    down.srcPtr = box(device);
    down.srcPos = up.dstPos;
    down.dstPtr = make_cudaPitchedPtr(target, 4, 4, 2);
    down.kind = cudaMemcpyDefault;
    SHOW(cudaMemcpy3DAsync(&down, stream));
    show_and_clear("target", target);

    cudaMemcpy3DPeerParms peer = {};
    peer.srcPtr = box(device);
    peer.srcPos = up.dstPos;
    peer.dstPtr = box(other_device);
    peer.extent = make_cudaExtent(2, 2, 2);
    SHOW(cudaMemcpy3DPeer(&peer));
    peer.dstPos = make_cudaPos(6, 1, 1);
    SHOW(cudaMemcpy3DPeerAsync(&peer, stream));
    peer.dstDevice = 1;
    SHOW(cudaMemcpy3DPeer(&peer));
    show_and_clear("other_device", other_device);
    show_and_clear("device", device);

    UPLOAD_WITH(extent.width = 0);
    UPLOAD_WITH(extent.depth = 0);
    UPLOAD_WITH(extent.width = 9);
    UPLOAD_WITH(extent.height = 4);
    UPLOAD_WITH(dstPos.x = 6);
    UPLOAD_WITH(dstPos.y = 2);
    UPLOAD_WITH(dstPos.z = 2);
    UPLOAD_WITH(dstPtr.ptr = NULL);
    UPLOAD_WITH(kind = (cudaMemcpyKind)9);
    show_and_clear("device", device);
    UPLOAD_WITH(dstPtr.xsize = 1);
    show_and_clear("device", device);
    SHOW(cudaMemcpy3D(NULL));
}

static void fills(cudaStream_t stream) {
    section("fills");
    SHOW(cudaMemset2D(device + 1, 8, 0x11, 3, 2));
    SHOW(cudaMemset2DAsync(device + 38, 16, 0x22, 2, 3, stream));
    SHOW(cudaMemset2D(device, 8, 0x33, 0, 2));
    SHOW(cudaMemset2D(device, 4, 0x44, 5, 2));
    SHOW(cudaMemset2D(device, 8, 0x55, 2, 10));
    show_and_clear("device", device);
    SHOW(cudaMemset3D(box(device), 0x66, make_cudaExtent(3, 2, 2)));
    SHOW(cudaMemset3DAsync(box(device + 6), 0x77, make_cudaExtent(1, 1, 3), stream));
    SHOW(cudaMemset3D(box(device), 0x88, make_cudaExtent(3, 0, 2)));
    SHOW(cudaMemset3D(box(device), 0x99, make_cudaExtent(9, 2, 2)));
    show_and_clear("device", device);
    SHOW(cudaMemset3D(box(device), 0xaa, make_cudaExtent(8, 3, 4)));
}

int main(void) {
    cudaStream_t stream;
    MUST(cudaStreamCreate(&stream));
    device = (unsigned char *)copy_to_device(target, SIZE);
    other_device = (unsigned char *)copy_to_device(target, SIZE);
    for (int i = 0; i < SIZE; i++)
        source[i] = (unsigned char)(i + 1);

    rectangles(stream);
    boxes(stream);
    fills(stream);
}
