// Counting, choosing, describing, synchronising and resetting devices.
#include "events.h"
#include "layout.h"
#include "memory.h"
#include "modules.h"
#include "peers.h"
#include "streams.h"

WRAP(cudaGetDeviceCount, int *count) {
    bool active = layout()->active;
    TRY(REAL(cudaGetDeviceCount)(count));
    if (active)
        *count = layout()->mapping.devices;
    return cudaSuccess;
}

WRAP(cudaSetDevice, int device) {
    TRY(REAL(cudaSetDevice)(gpu_of(device)));
    if (sliced())
        current_device = device;
    return cudaSuccess;
}

WRAP(cudaGetDevice, int *device) {
    bool is_slice = sliced();
    TRY(REAL(cudaGetDevice)(device));
    if (is_slice)
        *device = current_device;
    return cudaSuccess;
}

WRAP(cudaInitDevice, int device, unsigned device_flags, unsigned flags) {
    return REAL(cudaInitDevice)(gpu_of(device), device_flags, flags);
}

WRAP(cudaGetDeviceProperties, struct cudaDeviceProp *properties, int device) {
    TRY(REAL(cudaGetDeviceProperties)(properties, gpu_of(device)));
    if (sliced()) {
        properties->multiProcessorCount = layout()->slices[device].multiprocessors;
        properties->totalGlobalMem = layout()->slices[device].total_bytes;
    }
    return cudaSuccess;
}

WRAP(cudaDeviceGetAttribute, int *value, enum cudaDeviceAttr attribute, int device) {
    TRY(REAL(cudaDeviceGetAttribute)(value, attribute, gpu_of(device)));
    if (sliced() && attribute == cudaDevAttrMultiProcessorCount)
        *value = layout()->slices[device].multiprocessors;
    return cudaSuccess;
}

WRAP(cudaDeviceGetPCIBusId, char *bus_id, int length, int device) {
    return REAL(cudaDeviceGetPCIBusId)(bus_id, length, gpu_of(device));
}

WRAP(cudaDeviceGetByPCIBusId, int *device, const char *bus_id) {
    TRY(REAL(cudaDeviceGetByPCIBusId)(device, bus_id));
    *device = device_on(*device);
    return cudaSuccess;
}

WRAP(cudaDeviceSynchronize, void) {
    return sliced() ? streams_synchronize(current_device) : REAL(cudaDeviceSynchronize)();
}

// The runtime's reset would take every slice of the GPU with it, so release by hand what this one
// owns.
WRAP(cudaDeviceReset, void) {
    if (!sliced())
        return REAL(cudaDeviceReset)();
    cudaError_t error = streams_synchronize(current_device);
    streams_reset(current_device);
    events_reset(current_device);
    memory_reset(current_device);
    modules_reset(current_device);
    peers_reset(current_device);
    return error;
}
