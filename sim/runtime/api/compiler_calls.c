// The calls that nvcc's generated code makes, declared in the toolkit's crt/host_runtime.h.
#include "sim/runtime/base/call_stack.h"
#include "sim/runtime/base/finding.h"
#include "sim/runtime/recording/host_accesses.h"
#include "sim/runtime/work/launch.h"

#define UNUSED __attribute__((unused))

// The toolkit declares this only under --default-stream per-thread.
cudaError_t cudaLaunchKernel_ptsz(const void *function, dim3 grid, dim3 block, void **arguments,
                                  size_t shared_bytes, cudaStream_t stream);

void **__cudaRegisterFatBinary(void *fatbin) {
    if (!checks_are_off() && !host_code_is_watched)
        report_unchecked(
            "the loads and stores of host code were not checked for races",
            "That needs gcc as the host compiler, and no -fsanitize=address or thread.");
    return (void **)module_register(fatbin);
}

void __cudaRegisterFatBinaryEnd(UNUSED void **module) {}

void __cudaUnregisterFatBinary(void **module) {
    module_unregister((Module *)module);
}

// Arguments follow `symbol` in these three, but the PTX says the same.
void __cudaRegisterFunction(void **module, const char *host_address, UNUSED char *device_address,
                            const char *symbol) {
    module_register_kernel((Module *)module, host_address, symbol);
}

void __cudaRegisterVar(void **module, char *host_address, UNUSED char *device_address,
                       const char *symbol) {
    module_register_variable((Module *)module, host_address, symbol, false);
}

void __cudaRegisterManagedVar(void **module, void **host_pointer, UNUSED char *device_address,
                              const char *symbol) {
    module_register_variable((Module *)module, host_pointer, symbol, true);
}

static cudaError_t create_managed_variables(Module *module) {
    ENTER(USES_CONTEXT);
    module_create_managed(module);
    return cudaSuccess;
}

char __cudaInitModule(void **module) {
    return (char)(create_managed_variables((Module *)module) == cudaSuccess);
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream) {
    chevrons_push(&(Chevrons){{grid, block, shared_bytes, false}, stream, program_stack()});
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes,
                                       void *stream) {
    Chevrons chevrons;
    if (!chevrons_pop(&chevrons))
        return fail_quietly(cudaErrorMissingConfiguration);
    host_accesses_pause(true);
    *grid = chevrons.shape.grid;
    *block = chevrons.shape.block;
    *shared_bytes = chevrons.shape.shared_bytes;
    *(cudaStream_t *)stream = chevrons.stream;
    return cudaSuccess;
}

// A kernel's handle is its host address.
cudaError_t __cudaGetKernel(const void **kernel, const void *function) {
    host_accesses_pause(true);
    *kernel = function;
    return cudaSuccess;
}

// CUDA 13 launches through these; CUDA 12 calls cudaLaunchKernel itself.
cudaError_t __cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                               size_t shared_bytes, cudaStream_t stream) {
    return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}

cudaError_t __cudaLaunchKernel_ptsz(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                    size_t shared_bytes, cudaStream_t stream) {
    return cudaLaunchKernel_ptsz(kernel, grid, block, arguments, shared_bytes, stream);
}
