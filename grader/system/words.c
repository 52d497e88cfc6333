#include "grader/system/words.h"

#include "support/text.h"

void words_add(Words *words, const char *format, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_add_list(&text, format, arguments);
    va_end(arguments);
    PUSH(*words, text_take(&text));
    PUSH(*words, NULL);
    words->count--;
}

void words_add_list(Words *words, const char *const *list) {
    for (; *list; list++)
        words_add(words, "%s", *list);
}

void words_free(Words *words) {
    FOR_EACH (word, *words)
        free(*word);
    LIST_FREE(*words);
}
