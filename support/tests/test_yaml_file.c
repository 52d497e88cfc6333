#include "support/tests/scratch.h"
#include "support/text.h"
#include "support/yaml_file.h"

#include <stdlib.h>

// Reads one key of each type, and returns the values or the error.
static char *outcome_of(const char *content) {
    write_file("f", content, strlen(content));
    YamlFile file;
    YamlNode top = yaml_open(&file, "f", 1);
    yaml_allow_keys(&file, top, "format n x on pet list");
    int whole = yaml_integer(&file, yaml_optional(&file, top, "n"), 0, 9, 7);
    double real = yaml_number(&file, yaml_optional(&file, top, "x"), 0, 1, 1);
    bool on = yaml_boolean(&file, yaml_optional(&file, top, "on"), false);
    int pet = yaml_choice(&file, yaml_optional(&file, top, "pet"), "cat dog", -1);
    YamlNode list = yaml_optional(&file, top, "list");
    const char *second = yaml_string(&file, yaml_item(&file, list, 1), "none");
    char *values = format_string("%d %g %d %d %s", whole, real, on, pet, second);
    char *error = yaml_close(&file);
    if (error)
        free(values);
    return error ? error : values;
}

// How each outcome starts.
static const char *const examples[][2] = {
    {"format: 1", "7 1 0 -1 none"},
    {"format: 1\nn: 9\nx: 2.5e-1\non: Yes\npet: dog\nlist: [a, b]\n", "9 0.25 1 1 b"},
    {"\xef\xbb\xbf---\r\nformat: 1\r\nlist: [a, caf\xe9] # note\r\n---\r\n", "7 1 0 -1 café"},
    {"", "f:1: the file is empty"},
    {"- 1\n", "f:1: expected `key: value` pairs"},
    {"n: 1\n", "f:1: `format` is missing"},
    {"n: 1\nformat: 2\n", "f:2: this version of Halolab reads format 1 only"},
    {"format: 1\n\nm: 1\n", "f:3: unknown key `m`; the keys here are: format n"},
    {"format: 1\nn: 1\nn: 2\n", "f:3: `n` is given twice"},
    {"format: 1\nn: 10\n", "f:2: expected a number from 0 to 9, not `10`"},
    {"format: 1\nn:\n", "f:2: expected a number"},
    {"format: 1\nn: 1.5\n", "f:2: expected a whole number"},
    {"format: 1\nx: 0,5\n", "f:2: expected a number"},
    {"format: 1\nx: nan\n", "f:2: expected a number"},
    {"format: 1\non: maybe\n", "f:2: expected true or false"},
    {"format: 1\npet: do\n", "f:2: `do` is not one of: cat dog"},
    {"format: 1\npet: [cat]\n", "f:2: expected a single value"},
    {"format: 1\nlist: a\n", "f:2: expected a list"},
    {"format: 1\r\nn: 11\r\nx: 11\r\n", "f:2: "},
    {"format: 1\nlist:\n\t- a\n",
     "f:3: not valid YAML: found character that cannot start any token; indent with spaces"},
    {"format:\xc2\xa0"
     "1\nn: 1\n",
     "f:2: not valid YAML: mapping values are not allowed in this context; replace the no-break"},
    {"format: 1\n\nn: \x01\n", "f:3: not valid YAML"},
    {"format: 1\n---\nn: 3\n", "f:3: what follows `---` would be ignored"},
};

START_TEST(files_give_their_values_or_their_first_mistake) {
    char *outcome = outcome_of(examples[_i][0]);
    ck_assert_msg(starts_with(outcome, examples[_i][1]), "\"%s\" does not start with \"%s\"",
                  outcome, examples[_i][1]);
    free(outcome);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = scratch_case();
    tcase_add_loop_test(tests, files_give_their_values_or_their_first_mistake, 0,
                        COUNT_OF(examples));
    return suite_of("yaml_file", tests);
}
