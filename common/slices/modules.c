#include "modules.h"

#include "errors.h"
#include "layout.h"

#include <fatbinary_section.h>
#include <pthread.h>

// nvcc's generated code calls these before main. Their header, crt/host_runtime.h, is C++ only.
void **__cudaRegisterFatBinary(void *binary);
void __cudaRegisterFatBinaryEnd(void **handle);
void __cudaRegisterFunction(void **handle, const char *host, char *device, const char *name,
                            int thread_limit, uint3 *thread, uint3 *block, dim3 *block_size,
                            dim3 *grid_size, int *warp_size);
void __cudaRegisterVar(void **handle, char *host, char *device, const char *name, int external,
                       size_t bytes, int constant, int global);
void __cudaRegisterManagedVar(void **handle, void **host, char *device, const char *name,
                              int external, size_t bytes, int constant, int global);

typedef struct Symbol {
    struct Symbol *next;
    const void *host;
    size_t index; // within its module
    bool is_variable;

    // The arguments it was registered with, to register it again.
    char *device;
    const char *name;
    int thread_limit, external, constant, global;
    size_t bytes;
} Symbol;

// The runtime knows a module and its symbols by their host addresses, so a copy needs new ones.
typedef struct {
    __fatBinC_Wrapper_t binary;
    char aliases[]; // a byte for each symbol
} Copy;

typedef struct Module {
    struct Module *next;
    void **handle;
    const __fatBinC_Wrapper_t *binary;
    Symbol *symbols;
    size_t symbol_count;
    bool has_variables, has_managed;
    Copy *copies[MAX_DEVICES];
} Module;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Module *modules;

static Module *find_module(void **handle) {
    Module *module = modules;
    while (module && module->handle != handle)
        module = module->next;
    return module;
}

static void note_symbol(void **handle, Symbol symbol) {
    pthread_mutex_lock(&lock);
    Module *module = find_module(handle);
    if (module) {
        symbol.next = module->symbols;
        symbol.index = module->symbol_count++;
        module->symbols = new_record(sizeof symbol);
        *module->symbols = symbol;
        module->has_variables |= symbol.is_variable;
    }
    pthread_mutex_unlock(&lock);
}

static void register_alias(void **handle, const Symbol *symbol, char *alias) {
    if (symbol->is_variable)
        (void)REAL(__cudaRegisterVar)(handle, alias, symbol->device, symbol->name, symbol->external,
                                      symbol->bytes, symbol->constant, symbol->global);
    else
        (void)REAL(__cudaRegisterFunction)(handle, alias, symbol->device, symbol->name,
                                           symbol->thread_limit, NULL, NULL, NULL, NULL, NULL);
}

static Copy *register_copy(const Module *module) {
    Copy *copy = new_record(sizeof *copy + module->symbol_count);
    copy->binary = *module->binary;
    void **handle = REAL(__cudaRegisterFatBinary)(&copy->binary);
    for (const Symbol *symbol = module->symbols; symbol; symbol = symbol->next)
        register_alias(handle, symbol, &copy->aliases[symbol->index]);
    (void)REAL(__cudaRegisterFatBinaryEnd)(handle);
    return copy;
}

static const void *find_alias(const void *host) {
    for (const Module *module = modules; module; module = module->next) {
        const Copy *copy = module->copies[current_device];
        for (const Symbol *symbol = module->symbols; copy && symbol; symbol = symbol->next)
            if (symbol->host == host)
                return &copy->aliases[symbol->index];
    }
    return host;
}

const void *own_copy(const void *symbol) {
    if (!sliced())
        return symbol;
    pthread_mutex_lock(&lock);
    const void *alias = find_alias(symbol);
    pthread_mutex_unlock(&lock);
    return alias;
}

// No slice uses the original of a copied module, so it still holds the initial values.
static cudaError_t restore_variable(const Copy *copy, const Symbol *symbol) {
    void *initial;
    TRY(REAL(cudaGetSymbolAddress)(&initial, symbol->host));
    TRY(REAL(cudaMemcpyToSymbol)(&copy->aliases[symbol->index], initial, symbol->bytes, 0,
                                 cudaMemcpyDeviceToDevice));
    return REAL(cudaStreamSynchronize)(cudaStreamLegacy);
}

void modules_reset(int device) {
    pthread_mutex_lock(&lock);
    for (const Module *module = modules; module; module = module->next) {
        const Copy *copy = module->copies[device];
        for (const Symbol *symbol = module->symbols; copy && symbol; symbol = symbol->next)
            if (symbol->is_variable)
                restore_variable(copy, symbol);
    }
    pthread_mutex_unlock(&lock);
}

WRAP_RETURNING(void **, __cudaRegisterFatBinary, void *binary) {
    Module *module = new_record(sizeof *module);
    module->binary = binary;
    module->handle = REAL(__cudaRegisterFatBinary)(binary);
    pthread_mutex_lock(&lock);
    module->next = modules;
    modules = module;
    pthread_mutex_unlock(&lock);
    return module->handle;
}

// The copies are registered now, before it is known whether there will be slices: CUDA 12 crashes
// on launching a kernel from one that was registered after it started.
WRAP_RETURNING(void, __cudaRegisterFatBinaryEnd, void **handle) {
    (void)REAL(__cudaRegisterFatBinaryEnd)(handle);
    int devices = devices_wanted();
    pthread_mutex_lock(&lock);
    Module *module = find_module(handle);
    if (module && module->has_variables && !module->has_managed && devices > 1)
        for (int device = 0; device < devices; device++)
            module->copies[device] = register_copy(module);
    pthread_mutex_unlock(&lock);
}

WRAP_RETURNING(void, __cudaRegisterFunction, void **handle, const char *host, char *device,
               const char *name, int thread_limit, uint3 *thread, uint3 *block, dim3 *block_size,
               dim3 *grid_size, int *warp_size) {
    (void)REAL(__cudaRegisterFunction)(handle, host, device, name, thread_limit, thread, block,
                                       block_size, grid_size, warp_size);
    note_symbol(
        handle,
        (Symbol){.host = host, .device = device, .name = name, .thread_limit = thread_limit});
}

WRAP_RETURNING(void, __cudaRegisterVar, void **handle, char *host, char *device, const char *name,
               int external, size_t bytes, int constant, int global) {
    (void)REAL(__cudaRegisterVar)(handle, host, device, name, external, bytes, constant, global);
    note_symbol(handle, (Symbol){.host = host,
                                 .is_variable = true,
                                 .device = device,
                                 .name = name,
                                 .external = external,
                                 .constant = constant,
                                 .global = global,
                                 .bytes = bytes});
}

WRAP_RETURNING(void, __cudaRegisterManagedVar, void **handle, void **host, char *device,
               const char *name, int external, size_t bytes, int constant, int global) {
    (void)REAL(__cudaRegisterManagedVar)(handle, host, device, name, external, bytes, constant,
                                         global);
    pthread_mutex_lock(&lock);
    Module *module = find_module(handle);
    if (module)
        module->has_managed = true;
    pthread_mutex_unlock(&lock);
}
