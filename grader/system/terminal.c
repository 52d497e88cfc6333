#include "grader/system/terminal.h"

#include "support/encoding.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NARROWEST = 50 };

int terminal_width(FILE *file) {
    struct winsize size;
    if (ioctl(fileno(file), TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_col > FULL_WIDTH)
        return FULL_WIDTH;
    return size.ws_col < NARROWEST ? NARROWEST : size.ws_col;
}

static bool takes_escapes(FILE *file) {
    const char *kind = getenv("TERM");
    return isatty(fileno(file)) && !(kind && equal(kind, "dumb"));
}

void print_coloured(FILE *file, Colour colour, const char *text) {
    const char *refused = getenv("NO_COLOR");
    if (takes_escapes(file) && !(refused && *refused))
        fprintf(file, "\033[%dm%s\033[0m", colour, text);
    else
        fputs(text, file);
}

// How much of the line to print in `room` columns. A word is never cut.
static int fitting_length(const char *line, int room) {
    int length = (int)strcspn(line, "\n"), start = (int)strspn(line, " "), cut = room;
    if (length <= room)
        return length;
    while (cut > start && line[cut] != ' ')
        cut--;
    return cut > start ? cut : start + (int)strcspn(line + start, " \n");
}

// How far in the rest of an indented line goes: under its second column, if that leaves room.
static int hanging_indent(const char *line, int room) {
    int start = (int)strspn(line, " "), length = (int)strcspn(line, "\n");
    const char *gap = memmem(line + start, (size_t)(length - start), "  ", 2);
    int second = gap ? (int)(gap - line) + (int)strspn(gap, " ") : room;
    return second <= room / 3 ? second : start + 2;
}

void print_message(FILE *file, const char *message, int column, int indent) {
    Text printable = {0};
    text_append_printable(&printable, message, strlen(message));
    int width = terminal_width(file), hanging = 0;
    for (const char *line = text_string(&printable); *line; column = 0) {
        int margin = column == 0 ? indent + hanging : 0, length = (int)strcspn(line, "\n");
        if (*line != ' ' || width < FULL_WIDTH)
            length = fitting_length(line, width - column - margin);
        fprintf(file, "%*s%.*s\n", length > 0 ? margin : 0, "", length, line);
        bool goes_on = line[length] == ' ';
        if (!goes_on || *line == ' ')
            hanging = goes_on ? hanging_indent(line, width - indent) : 0;
        line += length + (goes_on ? strspn(line + length, " ") : line[length] != '\0');
    }
    text_free(&printable);
}

void print_padded(FILE *file, const char *text, int columns) {
    Text printable = {0};
    text_append_printable(&printable, text, strlen(text));
    for (size_t i = 0; i < printable.length; i++)
        columns -= (printable.bytes[i] & 0xc0) != 0x80; // in UTF-8, the others go on a character
    fprintf(file, "%s%*s", text_string(&printable), columns > 0 ? columns : 0, "");
    text_free(&printable);
}

void clear_screen(FILE *file) {
    fputs(takes_escapes(file) ? "\033[H\033[2J" : "\n", file);
}

const char *typed_program(void) {
    struct stat status;
    return stat("halolab", &status) == 0 && S_ISREG(status.st_mode) ? "./halolab" : "halolab";
}

void add_quoted_word(Text *text, const char *word) {
    text_add(text, "'");
    for (; *word; word++)
        text_add(text, *word == '\'' ? "'\\''" : "%c", *word);
    text_add(text, "'");
}

void add_shell_word(Text *text, const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+=.,:/@";
    if (*word && !word[strspn(word, plain)])
        text_add(text, "%s", word);
    else
        add_quoted_word(text, word);
}
