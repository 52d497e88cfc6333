// Writing for people.
#ifndef HALOLAB_GRADER_TERMINAL_H
#define HALOLAB_GRADER_TERMINAL_H

#include <stdio.h>

typedef enum { FAINT = 2, RED = 31, GREEN = 32, YELLOW = 33 } Colour;

// In colour only on a terminal, and without NO_COLOR.
void print_coloured(FILE *file, Colour colour, const char *text);

// Prints each line of a message after `indent` spaces, except that the first continues a line that
// has reached `column`. Prose is wrapped; a line that starts with a space is kept whole.
void print_message(FILE *file, const char *message, int column, int indent);

#endif
