// A list of strings that owns them: a command line, or changes to an environment.
#ifndef HALOLAB_GRADER_WORDS_H
#define HALOLAB_GRADER_WORDS_H

#include "support/list.h"

typedef LIST(char *) Words; // items[count] is NULL, as exec wants

PRINTF_LIKE(2) void words_add(Words *words, const char *format, ...);
void words_add_list(Words *words, const char *const *list);
void words_free(Words *words);

#define ADD_WORDS(words, ...) words_add_list(words, (const char *const[]){__VA_ARGS__, NULL})

#endif
