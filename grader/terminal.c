#include "grader/terminal.h"

#include "support/encoding.h"

#include <stdlib.h>
#include <unistd.h>

enum { WIDTH = 100 };

void print_coloured(FILE *file, Colour colour, const char *text) {
    const char *refused = getenv("NO_COLOR");
    if (isatty(fileno(file)) && !(refused && *refused))
        fprintf(file, "\033[%dm%s\033[0m", colour, text);
    else
        fputs(text, file);
}

// How much of the line to print in `room` columns.
static int fitting_length(const char *line, int room) {
    int length = (int)strcspn(line, "\n"), cut = room;
    if (length <= room || line[0] == ' ')
        return length;
    while (cut > 0 && line[cut] != ' ')
        cut--;
    return cut > 0 ? cut : (int)strcspn(line, " \n");
}

void print_message(FILE *file, const char *message, int column, int indent) {
    Text printable = {0};
    text_append_printable(&printable, message, strlen(message));
    for (const char *line = text_string(&printable); *line; column = 0) {
        int margin = column == 0 ? indent : 0;
        int length = fitting_length(line, WIDTH - column - margin);
        fprintf(file, "%*s%.*s\n", length > 0 ? margin : 0, "", length, line);
        line += length + (line[length] != '\0');
    }
    text_free(&printable);
}
