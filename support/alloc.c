#include "support/alloc.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64 };

struct ArenaItem {
    struct ArenaItem *older;
    max_align_t bytes[];
};

static void *checked(void *memory) {
    if (!memory) {
        fputs("halolab: out of memory\n", stderr);
        _Exit(2);
    }
    return memory;
}

void *allocate(size_t count, size_t size) {
    return checked(calloc(count ? count : 1, size ? size : 1));
}

void *allocate_aligned(size_t size) {
    return checked(aligned_alloc(CACHE_LINE, round_up(size ? size : 1, CACHE_LINE)));
}

void *reallocate(void *memory, size_t size) {
    return checked(realloc(memory, size ? size : 1));
}

char *copy_string(const char *string) {
    return checked(strdup(string));
}

char *format_string(const char *format, ...) {
    char *string = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&string, format, arguments);
    va_end(arguments);
    return checked(length < 0 ? NULL : string);
}

void *arena_allocate(Arena *arena, size_t count, size_t size) {
    if (size && count > SIZE_MAX / 2 / size)
        checked(NULL);
    struct ArenaItem *item = allocate(1, sizeof *item + count * size);
    item->older = arena->newest;
    arena->newest = item;
    return item->bytes;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = arena_allocate(arena, 1, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_string(Arena *arena, const char *start, size_t length) {
    return memcpy(arena_allocate(arena, 1, length + 1), start, length);
}

char *arena_format(Arena *arena, const char *format, ...) {
    char *string = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&string, format, arguments);
    va_end(arguments);
    char *kept = arena_string(arena, checked(length < 0 ? NULL : string), (size_t)length);
    free(string);
    return kept;
}

void arena_adopt(Arena *arena, Arena *from) {
    struct ArenaItem **end = &from->newest;
    while (*end)
        end = &(*end)->older;
    *end = arena->newest;
    arena->newest = from->newest;
    from->newest = NULL;
}

void arena_free(Arena *arena) {
    while (arena->newest) {
        struct ArenaItem *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
}
