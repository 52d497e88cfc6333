#include "sim/runtime/host/threads_memory.h"

#include "sim/runtime/memory/host_stack.h"
#include "sim/runtime/recording/host_accesses.h"

#include <link.h>

// The loader puts the first libraries' variables side by side, but for their alignment.
enum { MOST_BLOCKS = 8, WIDEST_GAP = 64 };

static _Thread_local struct {
    ByteRange stack, programs;
    struct {
        ByteRange items[MOST_BLOCKS];
        size_t count;
    } variables; // with the libraries', such as errno
} own;

static void add_variables(ByteRange range) {
    FOR_EACH (block, own.variables) {
        if (block->offset - (range.offset + range.length) <= WIDEST_GAP) {
            block->length += block->offset - range.offset;
            block->offset = range.offset;
            return;
        }
    }
    if (own.variables.count < MOST_BLOCKS)
        own.variables.items[own.variables.count++] = range;
}

static int find_variables(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size, (void)unused;
    for (int i = 0; i < object->dlpi_phnum && object->dlpi_tls_data; i++) {
        if (object->dlpi_phdr[i].p_type != PT_TLS)
            continue;
        ByteRange range = {(uintptr_t)object->dlpi_tls_data, object->dlpi_phdr[i].p_memsz, 0, 1};
        if (!*object->dlpi_name)
            own.programs = range;
        add_variables(range);
    }
    return 0;
}

static void find_threads_memory(void) {
    if (own.stack.count == 0) {
        own.stack = own_stack();
        dl_iterate_phdr(find_variables, NULL);
    }
}

ByteRange threads_variables(void) {
    find_threads_memory();
    return own.programs;
}

void give_back_threads_memory(const void *frame) {
    find_threads_memory();
    uint64_t unused = (uintptr_t)frame - own.stack.offset;
    if (unused < own.stack.length)
        host_gives_back(NULL, (void *)(uintptr_t)own.stack.offset, unused);
    FOR_EACH (block, own.variables)
        host_gives_back(NULL, (void *)(uintptr_t)block->offset, block->length);
}
