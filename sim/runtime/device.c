#include "sim/runtime/device.h"

#include "sim/runtime/allocation.h"
#include "sim/runtime/event.h"
#include "sim/runtime/module.h"
#include "sim/runtime/stream.h"
#include "support/text.h"

static Machine the_machine;
static Device devices[MOST_GPUS];

char *devices_create(const char *machine_name) {
    char *error = machine_load(&the_machine, machine_name);
    for (int i = 0; i < MOST_GPUS; i++)
        devices[i] = (Device){.index = i, .gpu = &the_machine.gpus[i]};
    return error;
}

const Machine *machine(void) {
    return &the_machine;
}

bool device_exists(int index) {
    return index >= 0 && index < the_machine.gpu_count;
}

Device *device_at(int index) {
    return &devices[index];
}

Device *current_device(void) {
    return &devices[this_thread.device];
}

cudaError_t check_device(int index) {
    if (device_exists(index))
        return cudaSuccess;
    return refuse(cudaErrorInvalidDevice, "no-such-device",
                  "Devices are numbered from 0, and cudaGetDeviceCount says how many there are.",
                  "names GPU %d, but this machine has %s", index,
                  counted((size_t)the_machine.gpu_count, "GPU").text);
}

cudaError_t check_device_asked_about(int index) {
    return device_exists(index) ? cudaSuccess : fail(cudaErrorInvalidDevice);
}

cudaError_t device_open(Device *device) {
    Context *context = &device->context;
    if (device->lost)
        return fail_quietly(cudaErrorDevicesUnavailable);
    if (context->fault_seen)
        return fail_quietly(context->fault);
    if (!context->open) {
        *context = (Context){.open = true,
                             .opened_at = call_site(),
                             .limits = {[cudaLimitStackSize] = 1024,
                                        [cudaLimitPrintfFifoSize] = 8650752,
                                        [cudaLimitMallocHeapSize] = 8 << 20,
                                        [cudaLimitDevRuntimePendingLaunchCount] = 2048,
                                        [cudaLimitMaxL2FetchGranularity] = 64}};
        streams_open(device);
    }
    return cudaSuccess;
}

cudaError_t device_reveal_fault(Device *device) {
    device->context.fault_seen = device->context.fault != cudaSuccess;
    return device->context.fault_seen ? fail_quietly(device->context.fault) : cudaSuccess;
}

void device_reset(Device *device) {
    if (!device->context.open)
        return;
    wait_for_device(device, true);
    device->lost = device->context.fault != cudaSuccess;
    modules_unload(device);
    allocations_free_all(device);
    events_destroy_all(device);
    streams_destroy_all(device);
    for (int i = 0; i < MOST_GPUS; i++)
        devices[i].context.peer_enabled[device->index] = false;
    device->context = (Context){0};
    device->flags = 0;
}

uint64_t device_free_bytes(const Device *device) {
    return device->gpu->memory_bytes - device->gpu->context_bytes - device->used_bytes;
}

bool can_access_peer(int device, int peer) {
    return the_machine.link_rate[device][peer] > 0;
}
