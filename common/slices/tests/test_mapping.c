#include "common/slices/mapping.h"
#include "support/tests/suite.h"

#include <check.h>

enum { MOST = 8 };

// The loop tests run over every pair of counts from 1 to MOST.
static Mapping mapping_number(int number) {
    return (Mapping){.devices = number / MOST + 1, .gpus = number % MOST + 1};
}

START_TEST(the_gpus_in_use_carry_every_device_once_and_in_order) {
    Mapping mapping = mapping_number(_i);
    int device = 0;
    for (int gpu = 0; gpu < mapping_gpus_used(mapping); gpu++) {
        ck_assert_int_eq(mapping_first_device(mapping, gpu), device);
        for (int i = 0; i < mapping_sharers(mapping, gpu); i++)
            ck_assert_int_eq(mapping_gpu(mapping, device++), gpu);
    }
    ck_assert_int_eq(device, mapping.devices);
}

START_TEST(enough_gpus_are_used_as_they_are_and_too_few_are_loaded_evenly) {
    Mapping mapping = mapping_number(_i);
    if (mapping.gpus >= mapping.devices) {
        ck_assert_int_eq(mapping_gpus_used(mapping), mapping.devices);
        for (int device = 0; device < mapping.devices; device++)
            ck_assert_int_eq(mapping_gpu(mapping, device), device);
    } else {
        ck_assert_int_eq(mapping_gpus_used(mapping), mapping.gpus);
        for (int gpu = 0; gpu < mapping.gpus; gpu++) {
            int extra = mapping_sharers(mapping, gpu) - mapping.devices / mapping.gpus;
            ck_assert(extra == 0 || extra == 1);
        }
    }
}

START_TEST(only_a_count_in_range_parses) {
    ck_assert_int_eq(mapping_parse_count("1"), 1);
    ck_assert_int_eq(mapping_parse_count("32"), MAX_DEVICES);
    const char *wrong[] = {"", "0", "-2", "33", "4x", "2.5", "four", "99999999999999999999"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        ck_assert_int_eq(mapping_parse_count(wrong[i]), 0);
}

Suite *test_suite(void) {
    TCase *tests = tcase_create("mapping");
    tcase_add_loop_test(tests, the_gpus_in_use_carry_every_device_once_and_in_order, 0,
                        MOST * MOST);
    tcase_add_loop_test(tests, enough_gpus_are_used_as_they_are_and_too_few_are_loaded_evenly, 0,
                        MOST * MOST);
    tcase_add_test(tests, only_a_count_in_range_parses);
    Suite *suite = suite_create("slices");
    suite_add_tcase(suite, tests);
    return suite;
}
