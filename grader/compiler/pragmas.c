#include "grader/compiler/pragmas.h"

#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>

// Steps over the word, and the blanks before it, if it comes next.
static bool take(const char **at, const char *word) {
    const char *start = *at + strspn(*at, " \t"), *end = start + strlen(word);
    if (!starts_with(start, word) || isalnum((unsigned char)*end) || *end == '_')
        return false;
    *at = end;
    return true;
}

static bool is_ignored(const char *line, bool simd) {
    static const char *const obeyed[] = {"simd",         "declare simd", "declare reduction",
                                         "ordered simd", "scan",         "loop"};
    if (!take(&line, "#pragma") || !take(&line, "omp"))
        return false;
    for (size_t i = 0; simd && i < COUNT_OF(obeyed); i++)
        if (take(&line, obeyed[i]))
            return false;
    return true;
}

// A marker is `# LINE "FILE" FLAGS`, where the flag 3 means a system header.
static void read_marker(const char *line, Text *file, long *number, bool *in_system) {
    char *at;
    *number = strtol(line + 1, &at, 10);
    if (!starts_with(at, " \""))
        return;
    text_free(file);
    for (at += 2; *at && *at != '"' && *at != '\n'; at++) {
        at += at[0] == '\\' && at[1];
        text_append(file, at, 1);
    }
    *in_system = memchr(at, '3', strcspn(at, "\n")) != NULL;
}

// Where the line ends, or a later one if a raw string runs on: R"NAME( ... )NAME"
static const char *end_of_line(const char *at) {
    for (; *(at += strcspn(at, "R\n")) == 'R'; at++) {
        size_t name = at[1] == '"' ? strcspn(at + 2, " ()\\\"\n") : 0;
        if (at[1] != '"' || at[2 + name] != '(' || name > 16)
            continue;
        const char *end = strstr(at, phrase(")%.*s\"", (int)name, at + 2).text);
        at = end ? end : at;
    }
    return at;
}

Pragma first_ignored_pragma(const char *text, bool simd) {
    Text file = {0};
    long number = 1;
    bool in_system = false;
    for (const char *line = text, *end; *line; line = end + (*end != '\0')) {
        end = end_of_line(line);
        if (starts_with(line, "# ") && isdigit((unsigned char)line[2])) {
            read_marker(line, &file, &number, &in_system);
        } else if (!in_system && is_ignored(line, simd)) {
            return (Pragma){text_take(&file), number};
        } else {
            for (const char *at = line; at <= end; at++)
                number += *at == '\n';
        }
    }
    text_free(&file);
    return (Pragma){0};
}
