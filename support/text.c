#include "support/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static char *make_room(Text *text, size_t length) {
    if (!text->bytes || text->length + length + 1 > text->capacity) {
        text->capacity = 2 * (text->length + length + 1);
        text->bytes = reallocate(text->bytes, text->capacity);
    }
    char *room = text->bytes + text->length;
    text->length += length;
    room[length] = '\0'; // NOLINT(clang-analyzer-security.ArrayBound): it has just been grown
    return room;
}

void text_append(Text *text, const char *bytes, size_t length) {
    char *room = make_room(text, length);
    if (length > 0)
        memcpy(room, bytes, length);
}

void text_add_list(Text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    if (length >= 0)
        vsnprintf(make_room(text, (size_t)length), (size_t)length + 1, format, again);
    va_end(again);
}

void text_add(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_add_list(text, format, arguments);
    va_end(arguments);
}

void text_free(Text *text) {
    free(text->bytes);
    *text = (Text){0};
}

char *text_take(Text *text) {
    char *string = text->bytes ? text->bytes : copy_string("");
    *text = (Text){0};
    return string;
}

bool text_read_file(Text *text, const char *path, size_t limit) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    char chunk[1 << 14];
    size_t total = 0;
    while (total <= limit && !feof(file) && !ferror(file)) {
        size_t length = fread(chunk, 1, sizeof chunk, file);
        text_append(text, chunk, length);
        total += length;
    }
    int error = ferror(file) ? errno : total > limit ? EFBIG : 0;
    fclose(file);
    errno = error;
    return error == 0;
}

bool ends_with(const char *string, const char *suffix) {
    size_t length = strlen(string), suffix_length = strlen(suffix);
    return length >= suffix_length && equal(string + length - suffix_length, suffix);
}

const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

Phrase phrase(const char *format, ...) {
    Phrase result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

Phrase human_bytes(double bytes) {
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    if (bytes < 1024)
        return counted((size_t)bytes, "byte");
    size_t unit = 0;
    for (bytes /= 1024; bytes >= 1024 && unit + 1 < COUNT_OF(units); unit++)
        bytes /= 1024;
    return phrase("%.4g %s", bytes, units[unit]);
}

Phrase human_seconds(double seconds) {
    if (seconds < 1e-3)
        return phrase("%.1f µs", seconds * 1e6);
    return seconds < 1 ? phrase("%.2f ms", seconds * 1e3) : phrase("%.2f s", seconds);
}

Phrase counted(size_t count, const char *noun) {
    return phrase("%zu %s%s", count, noun, count == 1 ? "" : "s");
}

void text_replace(Text *text, const char *old, const char *replacement) {
    Text result = {0};
    const char *rest = text_string(text);
    for (const char *found; (found = strstr(rest, old)); rest = found + strlen(old))
        text_add(&result, "%.*s%s", (int)(found - rest), rest, replacement);
    text_add(&result, "%s", rest);
    text_free(text);
    *text = result;
}
