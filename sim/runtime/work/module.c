#include "sim/runtime/work/module.h"

#include "sim/ptx/decode/kernel.h"
#include "sim/ptx/parse/unit.h"
#include "sim/runtime/memory/address_map.h"
#include "sim/runtime/work/admission.h"
#include "sim/runtime/work/constants.h"
#include "sim/runtime/work/fatbin.h"
#include "sim/runtime/work/registers.h"
#include "support/table.h"

#include <ctype.h>

enum { SHARED_GRANULE_BYTES = 128 };

struct Module {
    const void *fatbin;
    bool is_unregistered;
    LIST(const char *) built_for; // for each of its files that names architectures
    Table by_texts;               // its PtxModule for each choice of texts that a GPU has needed
    PtxModule *ptx_on[MOST_GPUS];
    Table by_name;                  // what the GPUs share of each variable
    uint64_t *addresses[MOST_GPUS]; // of each variable, once the module is loaded there
};

typedef struct {
    Allocation *managed;
    ConstantVariable *constant;
} SharedPart;

typedef struct {
    void *host_address;
    const void *known_as; // to the program: that address, or a managed variable's own
    Module *module;
    const char *symbol;
    bool managed;
} Variable;

static LIST(Module *) modules;
static LIST(Kernel *) kernels;
static LIST(Variable) variables;
static bool any_unregistered;

void module_unregister(Module *module) {
    module->is_unregistered = any_unregistered = true;
}

const void *module_fatbin(const Module *module) {
    return module->fatbin;
}

// A library may be loaded where an earlier one was. Until then the old names stay, since a program
// unregisters its own while its destructors may still use them.
static void forget_unregistered(void) {
    FOR_EACH (kernel, kernels)
        if ((*kernel)->module->is_unregistered)
            (*kernel)->host_address = NULL;
    FOR_EACH (variable, variables)
        if (variable->module->is_unregistered)
            variable->known_as = NULL;
}

Module *module_register(const void *fatbin) {
    if (any_unregistered)
        forget_unregistered();
    Module *module = NEW(Module);
    module->fatbin = fatbin;
    PUSH(modules, module);
    return module;
}

// The last of the length-prefixed names that open a mangled one: _ZN2ns7diffuseEPf gives diffuse.
static char *source_name(const char *symbol) {
    const char *at = strstr(symbol, "_Z"), *name = symbol;
    size_t length = strlen(symbol);
    bool nested = at && at[2] == 'N';
    for (at = at ? at + 2 + nested : ""; isdigit((unsigned char)at[*at == 'L']);) {
        char *end;
        size_t count = strtoul(at + (*at == 'L'), &end, 10);
        if (count > strlen(end))
            break;
        name = end;
        length = count;
        at = nested ? end + count : "";
    }
    return format_string("%.*s", (int)length, name);
}

void module_register_kernel(Module *module, const void *host_address, const char *symbol) {
    Kernel *kernel = NEW(Kernel);
    *kernel = (Kernel){.host_address = host_address,
                       .module = module,
                       .symbol = symbol,
                       .name = source_name(symbol)};
    PUSH(kernels, kernel);
}

void module_register_variable(Module *module, void *host_address, const char *symbol,
                              bool managed) {
    const char *targets = strstr(symbol, BUILT_FOR_START);
    if (targets && !getenv(ANY_ARCHITECTURE_VARIABLE))
        PUSH(module->built_for, targets + strlen(BUILT_FOR_START));
    PUSH(variables, {host_address, managed ? NULL : host_address, module, symbol, managed});
}

static PtxModule *parse(PtxTexts texts) {
    PtxModule *ptx = ptx_module_create();
    char error[PTX_MESSAGE_SIZE];
    FOR_EACH (text, texts)
        if (!ptx_module_add(ptx, format_string("%.*s", (int)text->length, text->start), error))
            stop_at_call(NULL, "%s", error);
    return ptx;
}

static PtxModule *ptx_on(Module *module, const Device *device) {
    if (module->ptx_on[device->index])
        return module->ptx_on[device->index];
    PtxTexts texts = fatbin_texts(module->fatbin, device->gpu->architecture);
    if (texts.count == 0)
        stop_at_call(
            "Compile every .cu file with `halolab cc`. Under `halolab env`, a Makefile that "
            "names nvcc by its path needs -arch, or NVCC=nvcc.",
            "device code without PTX text");
    PtxModule **ptx = table_at(&module->by_texts, texts.items, texts.count * sizeof(PtxText),
                               sizeof(PtxModule *));
    if (!*ptx)
        *ptx = parse(texts);
    LIST_FREE(texts);
    return module->ptx_on[device->index] = *ptx;
}

// Files that are linked with -rdc may each have a static variable of one name.
static SharedPart *shared_part(Module *module, const PtxModule *ptx, size_t index) {
    const char *name = ptx_variable(ptx, index).name;
    int namesakes = 0;
    for (size_t i = 0; i < index; i++)
        namesakes += equal(ptx_variable(ptx, i).name, name);
    char *key = format_string("%d %s", namesakes, name);
    SharedPart *part = table_at(&module->by_name, key, strlen(key), sizeof *part);
    free(key);
    return part;
}

static Allocation *create_variable(PtxVariable variable, Device *device) {
    MemoryKind kind = variable.managed ? MEMORY_MANAGED : MEMORY_VARIABLE;
    Allocation *allocation = allocation_create(kind, device, variable.size ? variable.size : 1);
    if (!allocation)
        stop_at_call(NULL, "a managed variable that does not fit the machine's host memory");
    allocation->buffer.site = (Site){0};
    allocation->permanent = true;
    unwritten_free(&allocation->region.unwritten); // it gets its first value
    allocation->region.read_only = variable.constant;
    return allocation;
}

static void watch_constant(ConstantVariable **shared, Allocation *copy) {
    if (!*shared)
        *shared = NEW(ConstantVariable);
    copy->constant = *shared;
    for (uint64_t i = 0; i < copy->buffer.size; i++)
        copy->constant->has_first_value |= copy->region.bytes[i] != 0;
}

const uint64_t *variable_addresses(Module *module, Device *device) {
    if (module->addresses[device->index])
        return module->addresses[device->index];
    const PtxModule *ptx = ptx_on(module, device);
    size_t count = ptx_variable_count(ptx);
    uint64_t *addresses = allocate(count + 1, sizeof *addresses);
    Allocation **fresh = allocate(count + 1, sizeof(Allocation *));
    for (size_t i = 0; i < count; i++) {
        PtxVariable variable = ptx_variable(ptx, i);
        Allocation **managed = variable.managed ? &shared_part(module, ptx, i)->managed : NULL;
        Allocation *allocation = managed ? *managed : NULL;
        if (!allocation)
            allocation = fresh[i] = create_variable(variable, device);
        if (managed)
            *managed = allocation;
        addresses[i] = allocation->buffer.address;
    }
    for (size_t i = 0; i < count; i++) {
        if (fresh[i])
            ptx_variable_initialise(ptx, i, fresh[i]->region.bytes, addresses);
        if (fresh[i] && fresh[i]->region.read_only)
            watch_constant(&shared_part(module, ptx, i)->constant, fresh[i]);
    }
    free(fresh);
    return module->addresses[device->index] = addresses;
}

static Allocation *copy_of(const Variable *variable) {
    const uint64_t *addresses = variable_addresses(variable->module, current_device());
    const PtxModule *ptx = ptx_on(variable->module, current_device());
    for (size_t i = 0; i < ptx_variable_count(ptx); i++)
        if (equal(ptx_variable(ptx, i).name, variable->symbol))
            return allocation_at((void *)(uintptr_t)addresses[i]);
    return NULL;
}

void module_create_managed(Module *module) {
    FOR_EACH (variable, variables) {
        const Allocation *copy =
            variable->module == module && variable->managed ? copy_of(variable) : NULL;
        if (copy)
            variable->known_as = *(void **)variable->host_address = allocation_pointer(copy);
    }
}

void modules_unload(const Device *device) {
    FOR_EACH (module, modules) {
        free((*module)->addresses[device->index]);
        (*module)->addresses[device->index] = NULL;
    }
    FOR_EACH (kernel, kernels) {
        LIST_FREE((*kernel)->settings[device->index].load_follows);
        (*kernel)->settings[device->index] = (KernelSettings){0};
    }
}

cudaError_t variable_named(const void *host_address, Allocation **found) {
    FOR_EACH (variable, variables) {
        *found = host_address && variable->known_as == host_address ? copy_of(variable) : NULL;
        if (*found)
            return cudaSuccess;
    }
    return refuse(cudaErrorInvalidSymbol, "bad-symbol",
                  "Pass the variable itself: not its name in quotes, its address, or a part of it.",
                  "is not given a __device__ or __constant__ variable");
}

// "sm_80, compute_80"
static Phrase list_targets(const char *targets) {
    Phrase list = {""};
    for (const char *at = targets; *at && !starts_with(at, BUILT_FOR_END); at++) {
        if (!starts_with(at, "sm_") && !starts_with(at, "compute_"))
            continue;
        const char *number = strchr(at, '_') + 1;
        list = phrase("%s%s%.*s", list.text, *list.text ? ", " : "",
                      (int)(number + strcspn(number, "_") - at), at);
    }
    return list;
}

static cudaError_t check_architecture(const Kernel *kernel, const Device *device) {
    const Architecture *has = device->gpu->architecture;
    FOR_EACH (targets, kernel->module->built_for)
        if (!architecture_picks(has, *targets).number)
            return refuse(
                cudaErrorNoKernelImageForDevice, "wrong-architecture",
                "Code for sm_XY runs only on that generation, from XY on, and code for "
                "compute_XY on every GPU from XY on. Build for the oldest GPU with -arch, "
                "or give each architecture a -gencode.",
                "needs kernel %s on GPU %d (%s, sm_%d%d), but it was built for %s", kernel->name,
                device->index, device->gpu->name, has->major, has->minor,
                list_targets(*targets).text);
    return cudaSuccess;
}

// GPUs that run different code have a Kernel each.
static Kernel *version_in(Kernel *kernel, PtxModule *code) {
    while (kernel->code && kernel->code != code) {
        if (!kernel->other_version) {
            module_register_kernel(kernel->module, kernel->host_address, kernel->symbol);
            kernel->other_version = LAST(kernels);
        }
        kernel = kernel->other_version;
    }
    char error[PTX_MESSAGE_SIZE];
    if (!kernel->ptx)
        kernel->ptx = ptx_kernel(code, kernel->symbol, error);
    if (!kernel->ptx)
        stop_at_call(NULL, "%s", error);
    kernel->code = code;
    return kernel;
}

cudaError_t kernel_named(const void *host_address, Kernel **found) {
    REQUIRE(host_address, cudaErrorInvalidDeviceFunction);
    FOR_EACH (slot, kernels) {
        Kernel *kernel = *found = *slot;
        if (kernel->host_address != host_address)
            continue;
        TRY(check_architecture(kernel, current_device()));
        *found = version_in(kernel, ptx_on(kernel->module, current_device()));
        kernel_load(*found, current_device());
        return cudaSuccess;
    }
    return refuse(cudaErrorInvalidResourceHandle, "bad-handle", NULL,
                  "is given a function that is not a kernel");
}

int most_block_threads(const Kernel *kernel) {
    return kernel->ptx->max_threads ? (int)kernel->ptx->max_threads : MOST_BLOCK_THREADS;
}

size_t most_dynamic_shared_bytes(const Kernel *kernel, const Device *device) {
    const KernelSettings *settings = &kernel->settings[device->index];
    return settings->sized ? (size_t)settings->dynamic_shared_bytes
                           : DEFAULT_SHARED_BYTES - kernel->ptx->shared_bytes;
}

static int least(int a, int b) {
    return a < b ? a : b;
}

static int most_threads_at_once(const Kernel *kernel, const Device *device) {
    return least(device->gpu->architecture->threads_per_multiprocessor,
                 WARP_THREADS * warps_with_registers(registers_of(kernel, device)));
}

int most_threads_with_registers(const Kernel *kernel, const Device *device) {
    return least(most_block_threads(kernel), most_threads_at_once(kernel, device));
}

int resident_blocks(const Kernel *kernel, const Device *device, int threads, size_t shared_bytes) {
    const Architecture *architecture = device->gpu->architecture;
    if (threads > MOST_BLOCK_THREADS || shared_bytes > most_dynamic_shared_bytes(kernel, device))
        return 0;
    int by_threads =
        most_threads_at_once(kernel, device) / (int)round_up((size_t)threads, WARP_THREADS);
    size_t shared = round_up(kernel->ptx->shared_bytes + shared_bytes, SHARED_GRANULE_BYTES) +
                    (size_t)architecture->shared_reserved_per_block;
    int by_shared = architecture->shared_per_multiprocessor / (shared ? (int)shared : 1);
    return least(architecture->blocks_per_multiprocessor, least(by_threads, by_shared));
}
