#include "sim/ptx/decode/kernel.h"

#include "sim/ptx/decode/decode.h"
#include "support/text.h"

#include <stdio.h>

static void reach(Function *kernel, Symbol *symbol) {
    FOR_EACH (known, kernel->reachable)
        if (*known == symbol)
            return;
    PUSH(kernel->reachable, symbol);
}

static bool decode_reachable(Function *kernel, char *error) {
    reach(kernel, kernel->symbol);
    for (size_t i = 0; i < kernel->reachable.count; i++) {
        Function *function = kernel->reachable.items[i]->function;
        if (!function || !function->body)
            continue;
        if (!function->decoded && !decode_function(function, error))
            return false;
        FOR_EACH (used, function->uses)
            reach(kernel, *used);
        if (function->calls_through_pointer)
            FOR_EACH (other, kernel->module->functions)
                if (!(*other)->is_kernel)
                    reach(kernel, (*other)->symbol);
    }
    return true;
}

static size_t own_shared_bytes(Function *kernel) {
    size_t bytes = kernel_place_shared(kernel);
    FOR_EACH (each, kernel->reachable)
        bytes -= (*each)->reserved ? (*each)->size : 0;
    return bytes;
}

// No GPU has as much, and each block is given all of it.
static bool shared_fits(Function *kernel, char *error) {
    enum { MOST_SHARED_BYTES = 1 << 20 };
    if (kernel_place_shared(kernel) <= MOST_SHARED_BYTES)
        return true;
    snprintf(error, PTX_MESSAGE_SIZE, "over 1 MiB of shared memory in %s", kernel->symbol->name);
    return false;
}

static bool uses_library(const Function *kernel) {
    FOR_EACH (each, kernel->reachable)
        if ((*each)->function && starts_with((*each)->name, PTX_LIBRARY_PREFIX))
            return true;
    return false;
}

static bool uses_flags(const Function *kernel) {
    bool uses = false, has_access = false;
    FOR_EACH (each, kernel->reachable) {
        const Function *function = (*each)->function;
        uses |= function && function->uses_flags;
        has_access |= function && function->has_flag_access;
    }
    return (uses && has_access) || uses_library(kernel);
}

static unsigned estimated_registers(const Function *kernel) {
    unsigned most = 0;
    FOR_EACH (each, kernel->reachable)
        if ((*each)->function && (*each)->function != kernel &&
            (*each)->function->gpu_registers > most)
            most = (*each)->function->gpu_registers;
    return kernel->gpu_registers + most;
}

static PtxKernel *describe_kernel(Function *function) {
    PtxModule *module = function->module;
    size_t count = function->parameters.count;
    PtxParameter *parameters = arena_allocate(&module->arena, count, sizeof *parameters);
    for (size_t i = 0; i < count; i++)
        parameters[i] = (PtxParameter){function->parameters.items[i].offset,
                                       function->parameters.items[i].size};
    PtxKernel kernel = {.name = function->symbol->name,
                        .parameters = parameters,
                        .parameter_count = count,
                        .parameter_bytes = function->parameter_bytes,
                        .shared_bytes = own_shared_bytes(function),
                        .local_bytes = function->local_bytes,
                        .max_threads = function->max_threads,
                        .target = module->units.items[function->symbol->unit].target,
                        .estimated_registers = estimated_registers(function),
                        .uses_library = uses_library(function),
                        .uses_flags = uses_flags(function),
                        .function = function};
    return arena_copy(&module->arena, &kernel, sizeof kernel);
}

const PtxKernel *ptx_kernel(PtxModule *module, const char *name, char error[PTX_MESSAGE_SIZE]) {
    FOR_EACH (each, module->functions) {
        Function *function = *each;
        if (!function->is_kernel || !function->body || !equal(function->symbol->name, name))
            continue;
        if (!function->kernel && decode_reachable(function, error) && shared_fits(function, error))
            function->kernel = describe_kernel(function);
        return function->kernel;
    }
    snprintf(error, PTX_MESSAGE_SIZE, "the kernel %s, which has no PTX in this program", name);
    return NULL;
}
