#include "support/table.h"
#include "support/tests/random.h"
#include "support/tests/scratch.h"

// The keys are runs of zeros too, which differ only in their length.
START_TEST(each_key_keeps_its_own_value) {
    enum { KEYS = 3000, LENGTHS = 20 };
    static int *places[KEYS], counts[KEYS];
    Table table = {0};
    uint64_t state = 1;
    size_t distinct = 0;
    for (int round = 0; round < 10 * KEYS; round++) {
        int which = random_below(&state, KEYS);
        unsigned char key[LENGTHS] = {(unsigned char)(which / LENGTHS)};
        int *value = table_at(&table, key, 1 + (size_t)which % LENGTHS, sizeof(int));
        distinct += !places[which];
        places[which] = places[which] ? places[which] : value;
        if (value != places[which] || (*value)++ != counts[which]++)
            ck_abort_msg("round %d", round);
    }
    ck_assert_uint_eq(table.values.count, distinct);
    table_free(&table);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("all");
    tcase_add_test(tests, each_key_keeps_its_own_value);
    return suite_of("table", tests);
}
