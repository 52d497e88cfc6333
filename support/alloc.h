// Allocation that cannot fail: running out of memory ends the process with exit status 2.
#ifndef HALOLAB_SUPPORT_ALLOC_H
#define HALOLAB_SUPPORT_ALLOC_H

#include <stddef.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define NEVER_NULL __attribute__((returns_nonnull))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define NEW(type) ((type *)allocate(1, sizeof(type)))

// Zeroed.
NEVER_NULL void *allocate(size_t count, size_t size);
// Not zeroed; aligned to a cache line.
NEVER_NULL void *allocate_aligned(size_t size);
NEVER_NULL void *reallocate(void *memory, size_t size);
NEVER_NULL char *copy_string(const char *string);
NEVER_NULL PRINTF_LIKE(1) char *format_string(const char *format, ...);

// Many small zeroed allocations that are freed together. Starts as {0}.
typedef struct {
    struct ArenaItem *newest;
} Arena;

NEVER_NULL void *arena_allocate(Arena *arena, size_t count, size_t size);
NEVER_NULL void *arena_copy(Arena *arena, const void *bytes, size_t size);
NEVER_NULL char *arena_string(Arena *arena, const char *start, size_t length);
NEVER_NULL PRINTF_LIKE(2) char *arena_format(Arena *arena, const char *format, ...);
// Moves everything from one arena to another.
void arena_adopt(Arena *arena, Arena *from);
void arena_free(Arena *arena);

static inline size_t round_up(size_t value, size_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

#endif
