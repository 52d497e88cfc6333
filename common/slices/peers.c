#include "peers.h"

#include "errors.h"
#include "layout.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool enabled[MAX_DEVICES][MAX_DEVICES]; // [from][to]

// Between GPUs, the runtime is told when access is first needed, and it is then left on: other
// slices of the same two GPUs may be using it.
static bool gpu_enabled[MAX_DEVICES][MAX_DEVICES];

static bool exists(int device) {
    return device >= 0 && device < layout()->mapping.devices;
}

static bool share_a_gpu(int device, int peer) {
    return sliced() && device != peer && exists(device) && gpu_of(device) == gpu_of(peer);
}

WRAP(cudaDeviceCanAccessPeer, int *can_access, int device, int peer) {
    TRY(REAL(cudaDeviceCanAccessPeer)(can_access, gpu_of(device), gpu_of(peer)));
    if (share_a_gpu(device, peer))
        *can_access = 1;
    return cudaSuccess;
}

WRAP(cudaDeviceGetP2PAttribute, int *value, enum cudaDeviceP2PAttr attribute, int from, int to) {
    if (!share_a_gpu(from, to))
        return REAL(cudaDeviceGetP2PAttribute)(value, attribute, gpu_of(from), gpu_of(to));
    if (!value)
        return fail(cudaErrorInvalidValue);
    *value = attribute == cudaDevP2PAttrAccessSupported ||
             attribute == cudaDevP2PAttrNativeAtomicSupported ||
             attribute == cudaDevP2PAttrCudaArrayAccessSupported;
    return cudaSuccess;
}

static cudaError_t enable(int peer) {
    if (enabled[current_device][peer])
        return fail(cudaErrorPeerAccessAlreadyEnabled);
    int from = gpu_of(current_device), to = gpu_of(peer);
    if (from != to && !gpu_enabled[from][to]) {
        TRY(REAL(cudaDeviceEnablePeerAccess)(to, 0));
        gpu_enabled[from][to] = true;
    }
    enabled[current_device][peer] = true;
    return cudaSuccess;
}

WRAP(cudaDeviceEnablePeerAccess, int peer, unsigned flags) {
    if (!sliced())
        return REAL(cudaDeviceEnablePeerAccess)(gpu_of(peer), flags);
    if (!exists(peer) || peer == current_device)
        return fail(cudaErrorInvalidDevice);
    if (flags != 0)
        return fail(cudaErrorInvalidValue);
    pthread_mutex_lock(&lock);
    cudaError_t error = enable(peer);
    pthread_mutex_unlock(&lock);
    return error;
}

WRAP(cudaDeviceDisablePeerAccess, int peer) {
    if (!sliced())
        return REAL(cudaDeviceDisablePeerAccess)(gpu_of(peer));
    if (!exists(peer))
        return fail(cudaErrorInvalidDevice);
    pthread_mutex_lock(&lock);
    bool was_enabled = enabled[current_device][peer];
    enabled[current_device][peer] = false;
    pthread_mutex_unlock(&lock);
    return was_enabled ? cudaSuccess : fail(cudaErrorPeerAccessNotEnabled);
}

void peers_reset(int device) {
    pthread_mutex_lock(&lock);
    for (int peer = 0; peer < MAX_DEVICES; peer++)
        enabled[device][peer] = enabled[peer][device] = false;
    pthread_mutex_unlock(&lock);
}
