#include "sim/runtime/memory/backing.h"

#include "sim/ptx/bytes/host_poison.h"
#include "sim/runtime/base/process.h"
#include "support/alloc.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { POISON_FILE_BYTES = 16 << 20 };

// Linux allows a process about 65,000 mappings. So small device buffers share the heap, and only
// the first host buffers have guard pages, which split a mapping.
enum { SMALL_BYTES = 64 << 10, MOST_GUARDED = 4096 };

// Filling at once is quicker than a page at a time, but takes memory that may never be used.
enum { MOST_FILLED_BYTES = 256 << 20, HOST_FILLED_BYTES = 1 << 20 };

static size_t host_buffers, device_bytes;

static size_t page_bytes(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

static void fill_words(void *start, size_t size, uint32_t word) {
    for (size_t at = 0; at < size; at += sizeof word)
        memcpy((char *)start + at, &word, sizeof word);
}

static int poison_file(bool device) {
    static int files[2] = {-1, -1};
    if (files[device] >= 0)
        return files[device];
    int made = memfd_create("poison", MFD_CLOEXEC);
    char block[1 << 14];
    fill_words(block, sizeof block, device ? POISON * 0x01010101U : HOST_POISON);
    for (size_t size = 0; size < POISON_FILE_BYTES; size += sizeof block)
        if (write(made, block, sizeof block) != (ssize_t)sizeof block)
            return close(made), -1;
    return files[device] = made;
}

// Copy-on-write views of one file of poison.
static bool map_poison(uint8_t *bytes, size_t size, bool device) {
    for (size_t done = 0; done < size; done += POISON_FILE_BYTES) {
        size_t piece = size - done < POISON_FILE_BYTES ? size - done : POISON_FILE_BYTES;
        if (mmap(bytes + done, piece, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, poison_file(device), 0) == MAP_FAILED)
            return false;
    }
    return true;
}

static uint8_t *map_pages(size_t size, int protection) {
    void *bytes = mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return bytes == MAP_FAILED ? NULL : bytes;
}

static uint8_t *create_on_device(size_t size) {
    if (size <= SMALL_BYTES)
        return memset(allocate_aligned(size), is_sampled_run() ? 0 : POISON, size);
    uint8_t *bytes = map_pages(size, PROT_READ | PROT_WRITE);
    device_bytes += size;
    if (is_sampled_run()) // where a table that was never filled must lead nowhere far
        return bytes;
    if (bytes && size <= POISON_FILE_BYTES && device_bytes <= MOST_FILLED_BYTES)
        return memset(bytes, POISON, size);
    return bytes && map_poison(bytes, size, true) ? bytes : NULL;
}

static uint8_t *create_on_host(size_t size) {
    size_t page = page_bytes(), pages = round_up(size, page);
    bool guarded = host_buffers++ < MOST_GUARDED;
    uint8_t *start = map_pages(pages + 2 * page, guarded ? PROT_NONE : PROT_READ | PROT_WRITE);
    return start && mprotect(start + page, pages, PROT_READ | PROT_WRITE) == 0 ? start + page
                                                                               : NULL;
}

uint8_t *backing_create(size_t size, bool device) {
    return device ? create_on_device(size) : create_on_host(size);
}

void backing_poison_host(uint8_t *bytes, size_t size) {
    if (size <= HOST_FILLED_BYTES || !map_poison(bytes, size, false))
        fill_words(bytes, size, HOST_POISON);
}

void backing_poison_pages(void *start, size_t size) {
    size_t page = page_bytes(), head = round_up((uintptr_t)start, page) - (uintptr_t)start;
    size_t whole = (size - head) / page * page;
    uint8_t *pages = (uint8_t *)start + head;
    fill_words(start, head, HOST_POISON);
    backing_poison_host(pages, whole);
    fill_words(pages + whole, size - head - whole, HOST_POISON);
}

void backing_free(uint8_t *bytes, size_t size, bool device) {
    size_t page = page_bytes();
    if (!device) {
        host_buffers--;
        munmap(bytes - page, round_up(size, page) + 2 * page);
    } else if (size > SMALL_BYTES) {
        device_bytes -= size;
        munmap(bytes, size);
    } else {
        free(bytes);
    }
}
