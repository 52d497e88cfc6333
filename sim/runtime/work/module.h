// The program's device code. nvcc's start-up code registers each kernel and variable under a host
// address; the PTX is read on first use. Each GPU gets its architecture's, and its own copy of the
// variables.
#ifndef HALOLAB_SIM_RUNTIME_WORK_MODULE_H
#define HALOLAB_SIM_RUNTIME_WORK_MODULE_H

#include "sim/runtime/work/allocator.h"

typedef struct Module Module;

// On one device.
typedef struct {
    bool sized, carved; // by cudaFuncSetAttribute
    int dynamic_shared_bytes, carveout;
    bool is_loaded; // see admission.h
    LIST(OperationId) load_follows;
} KernelSettings;

typedef struct Kernel {
    const void *host_address;
    Module *module;
    const char *symbol;
    char *name; // as the source has it
    const PtxModule *code;
    const PtxKernel *ptx;
    struct Kernel *other_version; // for another architecture
    KernelSettings settings[MOST_GPUS];
    int registers[ARCHITECTURE_COUNT]; // see registers.h; 0 until they are settled
} Kernel;

Module *module_register(const void *fatbin);
void module_unregister(Module *module);
const void *module_fatbin(const Module *module);
void module_register_kernel(Module *module, const void *host_address, const char *symbol);
// For a managed variable, `host_address` is that of the pointer through which the host uses it.
void module_register_variable(Module *module, void *host_address, const char *symbol, bool managed);
void module_create_managed(Module *module);
void modules_unload(const Device *device);

// Loads it on the current device.
cudaError_t kernel_named(const void *host_address, Kernel **kernel);
// Where each of the module's variables lives for kernels on `device`.
const uint64_t *variable_addresses(Module *module, Device *device);
// The current device's copy.
cudaError_t variable_named(const void *host_address, Allocation **variable);

int most_block_threads(const Kernel *kernel);
// The same, with what its registers allow.
int most_threads_with_registers(const Kernel *kernel, const Device *device);
size_t most_dynamic_shared_bytes(const Kernel *kernel, const Device *device);
// How many blocks fit on one multiprocessor.
int resident_blocks(const Kernel *kernel, const Device *device, int threads, size_t shared_bytes);

#endif
