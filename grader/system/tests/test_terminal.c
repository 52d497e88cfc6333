// Messages fit the terminal that they are printed on.
#include "grader/system/terminal.h"
#include "support/tests/scratch.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

static const char message[] = "A sentence that is too long for the narrowest of these terminals.\n"
                              "  a.cu:7  and a place, whose note is too long for that one as well\n"
                              "Short.\n";

static const struct {
    int columns;
    const char *printed;
} terminals[] = {{50, "A sentence that is too long for the narrowest of\nthese terminals.\n"
                      "  a.cu:7  and a place, whose note is too long for\n"
                      "          that one as well\nShort.\n"},
                 {80, message},
                 {0, message},
                 {300, message}};

START_TEST(lines_wrap_at_its_width) {
    int screen = posix_openpt(O_RDWR | O_NOCTTY);
    ck_assert(screen >= 0 && unlockpt(screen) == 0);
    int other_end = open(ptsname(screen), O_RDWR | O_NOCTTY);
    ck_assert_int_ge(other_end, 0);
    FILE *terminal = fdopen(other_end, "w");
    struct termios modes;
    ck_assert(terminal && tcgetattr(screen, &modes) == 0);
    cfmakeraw(&modes);
    struct winsize size = {.ws_col = (unsigned short)terminals[_i].columns};
    ck_assert(tcsetattr(screen, TCSANOW, &modes) == 0 && ioctl(screen, TIOCSWINSZ, &size) == 0);
    print_message(terminal, message, 0, 0);
    fclose(terminal);
    char printed[2 * sizeof message] = "";
    size_t length = 0;
    for (ssize_t got; (got = read(screen, printed + length, sizeof printed - 1 - length)) > 0;)
        length += (size_t)got;
    ck_assert_str_eq(printed, terminals[_i].printed);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = scratch_case();
    tcase_add_loop_test(tests, lines_wrap_at_its_width, 0, COUNT_OF(terminals));
    return suite_of("terminal", tests);
}
