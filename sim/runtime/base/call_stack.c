#include "sim/runtime/base/call_stack.h"

#include "sim/runtime/base/this_thread.h"
#include "sim/trace/writer.h"
#include "support/text.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <limits.h>
#include <link.h>
#include <unistd.h>

// Of a fixed size, since they are read without the lock.
typedef struct {
    LoadedObject items[256];
    size_t count;
} Objects;

static Objects system_libraries; // their frames say nothing about the program
static Objects programs_objects;
static LoadedObject cxx_library;
static unsigned long long objects_recorded;

static bool holds(const Objects *objects, uint64_t address) {
    FOR_EACH (object, *objects)
        if (address >= object->start && address < object->end)
            return true;
    return false;
}

static void keep(Objects *objects, LoadedObject object) {
    if (!holds(objects, object.start) && objects->count < COUNT_OF(objects->items))
        objects->items[objects->count++] = object;
}

static LoadedObject describe_object(const struct dl_phdr_info *info) {
    LoadedObject object = {.path = info->dlpi_name, .start = UINT64_MAX, .bias = info->dlpi_addr};
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD)
            continue;
        if (object.start == UINT64_MAX)
            object.start = object.bias + segment->p_vaddr;
        object.end = object.bias + segment->p_vaddr + segment->p_memsz;
    }
    return object;
}

bool in_system_code(uint64_t address) {
    return holds(&system_libraries, address) ||
           (this_thread.blocked_in && !holds(&programs_objects, address));
}

bool in_cxx_library(uint64_t address) {
    return address >= cxx_library.start && address < cxx_library.end;
}

static bool is_system_library(const char *path) {
    static const char *const prefixes[] = {"libhalolab-sim", "libc.so",    "libgcc_s", "ld-linux",
                                           "libgomp",        "libmpi",     "libopen-", "libpmix",
                                           "libevent",       "mca_",       "libmca_",  "libhwloc",
                                           "libuc",          "libpthread", "libdl.so", "librt.so"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (starts_with(file_name(path), prefixes[i]))
            return true;
    return false;
}

bool in_new_system_code(const void *address) {
    Dl_info info;
    return dladdr(address, &info) && info.dli_fname && strstr(info.dli_fname, ".so") &&
           is_system_library(info.dli_fname);
}

static int record_object(struct dl_phdr_info *info, size_t size, void *loads) {
    (void)size;
    *(unsigned long long *)loads = info->dlpi_adds;
    if (info->dlpi_adds == objects_recorded)
        return 1;
    char program[PATH_MAX] = "";
    LoadedObject object = describe_object(info);
    bool is_system = is_system_library(info->dlpi_name);
    keep(is_system ? &system_libraries : &programs_objects, object);
    if (starts_with(file_name(object.path), "libstdc++.so") && !cxx_library.end)
        cxx_library = object;
    if (!object.path[0] && readlink("/proc/self/exe", program, sizeof program - 1) > 0)
        object.path = program;
    if (!is_system)
        trace_write_object(&object);
    return 0;
}

void record_new_objects(void) {
    unsigned long long loads = 0;
    dl_iterate_phdr(record_object, &loads);
    objects_recorded = loads;
}

void record_all_objects(void) {
    objects_recorded = 0;
    record_new_objects();
}

Site program_stack(void) {
    void *frames[48];
    int count = backtrace(frames, COUNT_OF(frames));
    Site site = {0};
    for (int i = 0; i < count && site.frame_count < SITE_FRAMES; i++) {
        // A return address may lie in the next line; the byte before it is in the call.
        uint64_t address = (uintptr_t)frames[i] - 1;
        if (!in_system_code(address))
            site.frames[site.frame_count++] = address;
    }
    return site;
}
