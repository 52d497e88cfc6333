#include "sim/runtime/backing.h"

#include "support/alloc.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { POISON = 0xff, POISON_FILE_BYTES = 16 << 20 };

static size_t page_bytes(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

static int poison_file(void) {
    static int file = -1;
    if (file >= 0)
        return file;
    int made = memfd_create("poison", MFD_CLOEXEC);
    char block[1 << 14];
    memset(block, POISON, sizeof block);
    for (size_t size = 0; size < POISON_FILE_BYTES; size += sizeof block)
        if (write(made, block, sizeof block) != (ssize_t)sizeof block)
            return close(made), -1;
    return file = made;
}

// Copy-on-write views of one file of poison.
static bool map_poison(uint8_t *bytes, size_t size) {
    for (size_t done = 0; done < size; done += POISON_FILE_BYTES) {
        size_t piece = size - done < POISON_FILE_BYTES ? size - done : POISON_FILE_BYTES;
        if (mmap(bytes + done, piece, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, poison_file(), 0) == MAP_FAILED)
            return false;
    }
    return true;
}

uint8_t *backing_create(size_t size, bool poisoned) {
    size_t page = page_bytes(), pages = round_up(size, page);
    uint8_t *start =
        mmap(NULL, pages + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    uint8_t *bytes = start + page;
    bool lazily = poisoned && size > POISON_FILE_BYTES;
    if (lazily ? !map_poison(bytes, pages) : mprotect(bytes, pages, PROT_READ | PROT_WRITE) != 0) {
        backing_free(bytes, size);
        return NULL;
    }
    if (poisoned && !lazily)
        memset(bytes, POISON, size);
    return bytes;
}

void backing_free(uint8_t *bytes, size_t size) {
    size_t page = page_bytes();
    munmap(bytes - page, round_up(size, page) + 2 * page);
}
