#include "common/slices/owners.h"
#include "support/tests/suite.h"

#include <check.h>

enum { RANGES = 50, SPACING = 10, BYTES = 6 };

static char space[RANGES * SPACING];
static Owners owners = {.lock = PTHREAD_MUTEX_INITIALIZER};

// Range i belongs to device i % 2. They are added out of order.
static void add_ranges(void) {
    owners.count = 0;
    for (size_t n = 0; n < RANGES; n++) {
        size_t i = n * 7 % RANGES;
        owners_add(&owners, (Owned){&space[i * SPACING], BYTES, (int)(i % 2), 0});
    }
}

START_TEST(an_address_finds_the_range_around_it) {
    for (int i = 0; i < RANGES * SPACING; i++) {
        Owned owned;
        bool found = owners_find(&owners, &space[i], &owned);
        ck_assert(found == (i % SPACING < BYTES));
        if (found)
            ck_assert_ptr_eq(owned.start, &space[i - i % SPACING]);
    }
}

START_TEST(a_range_is_taken_once_and_only_by_its_start) {
    Owned owned;
    ck_assert(!owners_take(&owners, &space[1], &owned));
    ck_assert(owners_take(&owners, space, &owned));
    ck_assert(!owners_take(&owners, space, &owned));
}

START_TEST(emptying_one_device_leaves_the_other) {
    Owned owned;
    while (owners_take_any(&owners, 1, &owned))
        ck_assert_int_eq(owned.device, 1);
    ck_assert_uint_eq(owners_bytes(&owners, 1, 0), 0);
    ck_assert_uint_eq(owners_bytes(&owners, 0, 0), (size_t)BYTES * RANGES / 2);
}

START_TEST(a_new_range_replaces_those_it_overlaps) {
    owners_add(&owners, (Owned){&space[BYTES - 1], SPACING, 2, 0});
    ck_assert_uint_eq(owners.count, RANGES - 1);
}

Suite *test_suite(void) {
    TCase *tests = tcase_create("owners");
    tcase_add_checked_fixture(tests, add_ranges, NULL);
    tcase_add_test(tests, an_address_finds_the_range_around_it);
    tcase_add_test(tests, a_range_is_taken_once_and_only_by_its_start);
    tcase_add_test(tests, emptying_one_device_leaves_the_other);
    tcase_add_test(tests, a_new_range_replaces_those_it_overlaps);
    Suite *suite = suite_create("slices");
    suite_add_tcase(suite, tests);
    return suite;
}
