#include "grader/commands/commands.h"

#include "grader/commands/help.h"
#include "support/text.h"

#include <errno.h>
#include <stdlib.h>

int next_option(int count, char **arguments, const struct option *options, bool in_order) {
    int option = getopt_long(count, arguments, in_order ? "+:h" : ":h", options, NULL);
    const char *word = arguments[optind - 1];
    if (option == 'h' || (option == '?' && equal(word, "--help"))) {
        print_help(stdout, arguments[0]);
        exit(STATUS_PASSED);
    }
    if (option == ':')
        give_up("%s needs a value. See `halolab %s --help`.", word, arguments[0]);
    if (option == '?')
        give_up("%s has no option %s. See `halolab %s --help`.", arguments[0],
                starts_with(word, "--") ? word : phrase("-%c", optopt).text, arguments[0]);
    return option;
}

long long whole_number(const char *option, const char *text, long long least, long long most) {
    char *end;
    errno = 0;
    long long number = strtoll(text, &end, 10);
    if (end == text || *end || errno || number < least || number > most)
        give_up("%s takes a whole number from %lld to %lld, not '%s'", option, least, most, text);
    return number;
}
