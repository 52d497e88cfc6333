// A growing string, and small helpers for strings and whole files.
#ifndef HALOLAB_SUPPORT_TEXT_H
#define HALOLAB_SUPPORT_TEXT_H

#include "support/alloc.h"

#include <stdarg.h>
#include <stdbool.h>
#include <string.h>

// Starts as {0}.
typedef struct {
    char *bytes;
    size_t length, capacity;
} Text;

void text_append(Text *text, const char *bytes, size_t length);
PRINTF_LIKE(2) void text_add(Text *text, const char *format, ...);
void text_add_list(Text *text, const char *format, va_list arguments);
void text_replace(Text *text, const char *old, const char *replacement);
void text_free(Text *text);
// Hands the string to the caller and leaves the text empty.
NEVER_NULL char *text_take(Text *text);
// False, with errno set, if the file cannot be read or is longer than `limit` (EFBIG).
bool text_read_file(Text *text, const char *path, size_t limit);

static inline const char *text_string(const Text *text) {
    return text->bytes ? text->bytes : "";
}

static inline bool equal(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

static inline bool starts_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *string, const char *suffix);
const char *file_name(const char *path);

// A short string returned by value, for use inside one call: printf("%s", human_bytes(n).text).
typedef struct {
    char text[48];
} Phrase;

PRINTF_LIKE(1) Phrase phrase(const char *format, ...);
Phrase human_bytes(double bytes);
Phrase human_seconds(double seconds);
// "1 step", "2 steps".
Phrase counted(size_t count, const char *noun);

#endif
