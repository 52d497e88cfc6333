#include "grader/intake/linked_files.h"

#include "grader/intake/names.h"
#include "grader/system/tree.h"

#include <ctype.h>

static const struct {
    const char *opening, *closers;
} links[] = {{"](<", ">#\r\n"},   {"](", ")#\"\r\n"}, {"]: ", "#\"\r\n"},
             {"src=\"", "\"#\n"}, {"src='", "'#\n"},  {"href=\"", "\"#\n"}};

// With each %20 and its like as the character that it stands for.
static char *decoded(const char *target, size_t length) {
    while (length > 0 && target[length - 1] == ' ')
        length--;
    char *path = allocate(length + 1, 1), *end = path;
    for (size_t i = starts_with(target, "./") ? 2 : 0; i < length; i++) {
        bool is_code = target[i] == '%' && i + 2 < length &&
                       isxdigit((unsigned char)target[i + 1]) &&
                       isxdigit((unsigned char)target[i + 2]);
        *end++ =
            (char)(is_code ? strtol(phrase("%.2s", target + i + 1).text, NULL, 16) : target[i]);
        i += is_code ? 2 : 0;
    }
    return path;
}

static void add_target(Words *paths, const char *target, const char *closers) {
    char *path = decoded(target, strcspn(target, closers));
    bool is_new = *path && !strstr(path, "://") && !starts_with(path, "data:") &&
                  !starts_with(path, "mailto:");
    FOR_EACH (known, *paths)
        is_new = is_new && !equal(*known, path);
    if (is_new)
        ADD_WORDS(paths, path);
    free(path);
}

void add_linked_files(Words *paths, const char *markdown) {
    for (const char *at = markdown; *at; at++) {
        size_t i = 0;
        while (i < COUNT_OF(links) && !starts_with(at, links[i].opening))
            i++;
        if (i < COUNT_OF(links))
            add_target(paths, at + strlen(links[i].opening), links[i].closers);
    }
}

bool can_travel_with_answer(const char *path) {
    const char *name = file_name(path);
    return *path != '/' && !strstr(path, "..") && !is_clutter(name) && !is_code_name(name) &&
           !is_archive_name(name) && !name_fit(name, "Makefile");
}
