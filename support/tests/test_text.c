#include "support/tests/scratch.h"
#include "support/text.h"

#include <errno.h>

START_TEST(a_file_may_be_as_long_as_the_limit) {
    Text text = {0};
    write_file("file", "a\0c", 3);
    ck_assert(text_read_file(&text, "file", 3));
    ck_assert_uint_eq(text.length, 3);
    ck_assert_mem_eq(text.bytes, "a\0c", 4);
    ck_assert(!text_read_file(&text, "file", 2) && errno == EFBIG);
    ck_assert(!text_read_file(&text, ".", 2) && errno == EISDIR);
    ck_assert(!text_read_file(&text, "missing", 2) && errno == ENOENT);
    text_free(&text);
}
END_TEST

START_TEST(amounts_have_fitting_units) {
    const Phrase got[] = {human_bytes(1),      human_bytes(1023),     human_bytes(1536),
                          human_bytes(0x1p36), human_seconds(4.3e-6), human_seconds(0.0125),
                          human_seconds(2),    counted(0, "GPU")};
    const char *expected[] = {"1 byte", "1023 bytes", "1.5 KiB", "64 GiB",
                              "4.3 µs", "12.50 ms",   "2.00 s",  "0 GPUs"};
    for (size_t i = 0; i < COUNT_OF(got); i++)
        ck_assert_str_eq(got[i].text, expected[i]);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = scratch_case();
    tcase_add_test(tests, a_file_may_be_as_long_as_the_limit);
    tcase_add_test(tests, amounts_have_fitting_units);
    return suite_of("text", tests);
}
