// Writing for people.
#ifndef HALOLAB_GRADER_SYSTEM_TERMINAL_H
#define HALOLAB_GRADER_SYSTEM_TERMINAL_H

#include "support/text.h"

#include <stdio.h>

typedef enum { FAINT = 2, RED = 31, GREEN = 32, YELLOW = 33 } Colour;

enum { FULL_WIDTH = 100 };

// The columns to fill: FULL_WIDTH, unless the file is a terminal with fewer.
int terminal_width(FILE *file);

// In colour only on a terminal, and without NO_COLOR.
void print_coloured(FILE *file, Colour colour, const char *text);

// Prints each line of a message after `indent` spaces, except that the first continues a line that
// has reached `column`. Prose is wrapped; a line that starts with a space is kept whole, except on
// a narrow terminal.
void print_message(FILE *file, const char *message, int column, int indent);

// Made safe to print, with spaces after it up to `columns`.
void print_padded(FILE *file, const char *text, int columns);

// Anywhere but on a capable terminal, it leaves an empty line.
void clear_screen(FILE *file);

// How the user starts this program from the current folder: "./halolab" or "halolab".
const char *typed_program(void);

// Quoted for the shell: always, or only if it has to be.
void add_quoted_word(Text *text, const char *word);
void add_shell_word(Text *text, const char *word);

#endif
