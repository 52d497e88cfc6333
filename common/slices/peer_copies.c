// Copies that name their two devices. None of them blocks the host.
#include "streams.h"

// Leaves out a device that does not exist: the runtime will refuse the copy.
static DeviceSet named(int device) {
    return device >= 0 && device < layout()->mapping.devices ? only_device(device) : 0;
}

// The toolkit has no per-thread form of these two.
#ifndef CUDA_API_PER_THREAD_DEFAULT_STREAM
WRAP(cudaMemcpyPeerAsync, void *to, int to_device, const void *from, int from_device, size_t bytes,
     cudaStream_t stream) {
    Work work = work_begin_touching(stream, named(to_device) | named(from_device));
    return work_end(work, REAL(cudaMemcpyPeerAsync)(to, gpu_of(to_device), from,
                                                    gpu_of(from_device), bytes, work.stream));
}

WRAP(cudaMemcpyPeer, void *to, int to_device, const void *from, int from_device, size_t bytes) {
    if (!sliced())
        return REAL(cudaMemcpyPeer)(to, gpu_of(to_device), from, gpu_of(from_device), bytes);
    return cudaMemcpyPeerAsync(to, to_device, from, from_device, bytes, cudaStreamLegacy);
}
#endif

static struct cudaMemcpy3DPeerParms between_gpus(struct cudaMemcpy3DPeerParms copy) {
    copy.srcDevice = gpu_of(copy.srcDevice);
    copy.dstDevice = gpu_of(copy.dstDevice);
    return copy;
}

WRAP(cudaMemcpy3DPeerAsync, const struct cudaMemcpy3DPeerParms *copy, cudaStream_t stream) {
    if (!copy)
        return REAL(cudaMemcpy3DPeerAsync)(copy, stream);
    struct cudaMemcpy3DPeerParms physical = between_gpus(*copy);
    Work work = work_begin_touching(stream, named(copy->dstDevice) | named(copy->srcDevice));
    return work_end(work, REAL(cudaMemcpy3DPeerAsync)(&physical, work.stream));
}

WRAP(cudaMemcpy3DPeer, const struct cudaMemcpy3DPeerParms *copy) {
    if (sliced() || !copy)
        return cudaMemcpy3DPeerAsync(copy, cudaStreamLegacy);
    struct cudaMemcpy3DPeerParms physical = between_gpus(*copy);
    return REAL(cudaMemcpy3DPeer)(&physical);
}
