// Checks vector clocks, which share their nodes, against plain arrays.
#include "sim/ptx/state/vector_clock.h"
#include "sim/ptx/tests/rig.h"

#include <check.h>

enum { CLOCKS = 6, KEYS = 60, STEPS = 4000 };

START_TEST(agrees_with_arrays) {
    uint64_t seed = (uint64_t)_i, keys[KEYS];
    for (uint64_t key = 0; key < KEYS; key++)
        keys[key] = (uint64_t)random_below(&seed, 4) << (8 + random_below(&seed, 55)) | key;
    VectorClock *clocks[CLOCKS] = {0};
    u32 times[CLOCKS][KEYS] = {0};
    for (u32 step = 0; step < STEPS; step++) {
        u32 to = random_below(&seed, CLOCKS), from = random_below(&seed, CLOCKS);
        u32 key = random_below(&seed, KEYS), time = random_below(&seed, step + 1);
        u32 action = random_below(&seed, 11);
        if (action < 6) {
            vector_clock_raise(&clocks[to], keys[key], time);
            times[to][key] = time > times[to][key] ? time : times[to][key];
        } else if (action < 8) {
            vector_clock_join(&clocks[to], clocks[from]);
            for (int k = 0; k < KEYS; k++)
                times[to][k] = times[from][k] > times[to][k] ? times[from][k] : times[to][k];
        } else if (action == 10) {
            vector_clock_remove(&clocks[to], keys[key] / 16 * 16, 16);
            for (int k = 0; k < KEYS; k++)
                times[to][k] = keys[k] / 16 == keys[key] / 16 ? 0 : times[to][k];
        } else {
            vector_clock_copy(&clocks[to], action == 8 ? clocks[from] : NULL);
            for (int k = 0; k < KEYS; k++)
                times[to][k] = action == 8 ? times[from][k] : 0;
        }
        for (int i = 0; i < CLOCKS * KEYS; i++)
            if (vector_clock_time(clocks[i / KEYS], keys[i % KEYS]) != times[i / KEYS][i % KEYS])
                ck_abort_msg("step %u, clock %d, key %d", step, i / KEYS, i % KEYS);
        bool includes = true;
        for (int k = 0; k < KEYS; k++)
            includes &= times[from][k] >= times[to][k];
        ck_assert_int_eq(vector_clock_includes(clocks[from], clocks[to]), includes);
        ck_assert_int_eq(vector_clocks_equal(clocks[from], clocks[to]),
                         memcmp(times[from], times[to], sizeof times[to]) == 0);
    }
    for (int clock = 0; clock < CLOCKS; clock++)
        vector_clock_copy(&clocks[clock], NULL);
    vector_clocks_forget_joins();
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("random");
    tcase_add_loop_test(tests, agrees_with_arrays, 0, 4);
    Suite *suite = suite_create("vector clocks");
    suite_add_tcase(suite, tests);
    return suite;
}
