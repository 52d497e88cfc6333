#include "grader/lab/expression.h"

#include "support/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

enum { DEEPEST = 32 };

typedef struct {
    const char *at;
    const Settings *variables;
    int depth;
    char *error;
} Parser;

static double sum(Parser *parser);

static char peek(Parser *parser) {
    while (isspace((unsigned char)*parser->at))
        parser->at++;
    return *parser->at;
}

static double refuse(Parser *parser, const char *expected) {
    if (!parser->error)
        parser->error = peek(parser) ? format_string("expected %s at `%.20s`", expected, parser->at)
                                     : format_string("expected %s at the end", expected);
    return 0;
}

static double variable(Parser *parser) {
    size_t length = strspn(parser->at, "abcdefghijklmnopqrstuvwxyz0123456789_");
    const double *value =
        settings_find(parser->variables, phrase("%.*s", (int)length, parser->at).text);
    if (value) {
        parser->at += length;
        return *value;
    }
    Text names = {0};
    for (size_t i = 0; i < parser->variables->count; i++)
        text_add(&names, "%s %s", i ? "," : "one of", parser->variables->items[i].name);
    refuse(parser, text_string(&names));
    text_free(&names);
    return 0;
}

// What lies between an opening bracket and its closing one: a sum, or for `max` two.
static double bracketed(Parser *parser, bool larger_of_two) {
    if (++parser->depth > DEEPEST)
        return refuse(parser, "fewer brackets");
    parser->at++;
    double value = sum(parser);
    if (larger_of_two) {
        if (peek(parser) != ',')
            return refuse(parser, "a comma");
        parser->at++;
        value = fmax(value, sum(parser));
    }
    if (peek(parser) != ')')
        return refuse(parser, ")");
    parser->at++;
    parser->depth--;
    return value;
}

static double operand(Parser *parser) {
    char first = peek(parser), *end;
    if (starts_with(parser->at, "max(")) {
        parser->at += strlen("max");
        return bracketed(parser, true);
    }
    if (islower((unsigned char)first))
        return variable(parser);
    if (isdigit((unsigned char)first)) {
        double value = strtod(parser->at, &end);
        parser->at = end;
        return value;
    }
    return first == '(' ? bracketed(parser, false) : refuse(parser, "a number, a name or (");
}

static double product(Parser *parser) {
    double value = operand(parser);
    while (!parser->error && (peek(parser) == '*' || peek(parser) == '/'))
        value = *parser->at++ == '*' ? value * operand(parser) : value / operand(parser);
    return value;
}

static double sum(Parser *parser) {
    double value = product(parser);
    while (!parser->error && (peek(parser) == '+' || peek(parser) == '-'))
        value = *parser->at++ == '+' ? value + product(parser) : value - product(parser);
    return value;
}

char *evaluate(const char *expression, const Settings *variables, double *value) {
    Parser parser = {.at = expression, .variables = variables};
    *value = sum(&parser);
    if (peek(&parser))
        refuse(&parser, "+, -, * or /");
    if (!parser.error && !isfinite(*value))
        return copy_string("it divides by zero, or overflows");
    return parser.error;
}
