// What the interpreter counts for the clock.
#include "sim/ptx/tests/rig.h"
#include "support/tests/suite.h"

static PtxCounts count(const char *text, unsigned blocks, unsigned threads) {
    Rig *rig = rig_create();
    rig->blocks = blocks;
    ck_assert_msg(rig_run(rig, text, threads), "%s", rig->error);
    ck_assert_int_eq(rig->outcome.status, PTX_FINISHED);
    PtxCounts counts = rig->outcome.counts;
    rig_free(rig);
    return counts;
}

#define LANES_APART(bytes) "mul.wide.u32 %rd2, %r0, " #bytes "; add.u64 %rd3, %rd0, %rd2;"
#define LOAD(to) "ld.global.u32 " to ", [%rd3];"
#define STORE(from) "st.global.u32 [%rd3], " from ";"
#define TURNS(limit, body)                                                                         \
    "mov.u32 %r9, 0; again:" body "add.u32 %r9, %r9, 1; setp.lt.u32 %p0, %r9, " limit ";"          \
    "@%p0 bra again;"

static const struct {
    const char *text;
    unsigned trips;
} TRIPS[] = {
    {KERNEL(LANES_APART(4) STORE("%r0")), 0},
    // The second load does not wait for the first one's use.
    {KERNEL(LANES_APART(4) LOAD("%r1") "add.u32 %r1, %r1, 1;" LOAD(
         "%r2") "add.u32 %r3, %r1, %r2;" STORE("%r3")),
     1},
    {KERNEL(LANES_APART(4) LOAD("%r1") "cvt.u64.u32 %rd4, %r1; add.u64 %rd3, %rd3, %rd4;" LOAD(
         "%r2") STORE("%r2")),
     2},
    {KERNEL(LANES_APART(4) LOAD("%r1") STORE("%r1") LOAD("%r2") STORE("%r2")), 2},
    {KERNEL(LANES_APART(4) LOAD("%r1") STORE("%r1") "ld.global.nc.u32 %r2, [%rd3];" STORE("%r2")),
     1},
    {KERNEL(LANES_APART(4) TURNS("10", LOAD("%r1") STORE("%r1"))), 10},
    {KERNEL(LANES_APART(4) LOAD("%r1") TURNS("10", STORE("%r1"))), 1},
};

START_TEST(only_loads_that_wait_for_each_other_are_separate_trips) {
    ck_assert_uint_eq(count(TRIPS[_i].text, 1, 32).all.of[PTX_TRIPS], TRIPS[_i].trips);
}
END_TEST

START_TEST(a_block_lasts_as_long_as_its_slowest_warp) {
    // Warp 0 makes 31 turns, and warp 1 makes 63.
    PtxCounts counts = count(KERNEL(LANES_APART(4) TURNS("%r0", LOAD("%r1"))), 3, 64);
    ck_assert_uint_eq(counts.all.of[PTX_TRIPS], 3 * (31 + 63UL));
    ck_assert_uint_eq(counts.blocks.of[PTX_TRIPS], 3 * 63UL);
    ck_assert_uint_eq(counts.longest.of[PTX_TRIPS], 63);
}
END_TEST

static uint64_t slots(const char *text) {
    return count(text, 1, 32).all.of[PTX_SLOTS];
}

START_TEST(instructions_have_prices) {
    uint64_t none = slots(KERNEL(""));
    ck_assert_uint_eq(slots(KERNEL("mov.u32 %r1, %r0;")), none);
    ck_assert_uint_eq(slots(KERNEL("add.u32 %r1, %r0, 3;")), none + 1);
    ck_assert_uint_gt(slots(KERNEL("div.u32 %r1, %r0, 3;")), none + 10);
}
END_TEST

START_TEST(coalesced_accesses_are_not_scattered) {
    PtxCounts counts = count(KERNEL(LANES_APART(4) "ld.global.u32 %r1, [%rd3+4];"), 1, 32);
    ck_assert_uint_eq(counts.all.of[PTX_LINES], 1);
    ck_assert_uint_eq(counts.scattered_loads, 0);
}
END_TEST

START_TEST(a_scattered_load_misses_once_in_each_block) {
    PtxCounts counts = count(KERNEL(LANES_APART(128) LOAD("%r1") LOAD("%r2") STORE("%r1")), 2, 32);
    ck_assert_uint_eq(counts.scattered_loads, 128);
    ck_assert_uint_eq(counts.scattered_misses, 64);
    ck_assert_uint_eq(counts.scattered_stores, 64);
}
END_TEST

START_TEST(values_that_are_alive_together_need_registers) {
    unsigned in_turn =
        count(KERNEL(LANES_APART(4) LOAD("%r1") STORE("%r1") LOAD("%r2") STORE("%r2")), 1, 32)
            .registers;
    unsigned together =
        count(KERNEL(LANES_APART(4) LOAD("%r1") LOAD("%r2") STORE("%r1") STORE("%r2")), 1, 32)
            .registers;
    ck_assert_uint_eq(together, in_turn + 1);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("counts");
    tcase_add_loop_test(tests, only_loads_that_wait_for_each_other_are_separate_trips, 0,
                        COUNT_OF(TRIPS));
    tcase_add_test(tests, a_block_lasts_as_long_as_its_slowest_warp);
    tcase_add_test(tests, instructions_have_prices);
    tcase_add_test(tests, coalesced_accesses_are_not_scattered);
    tcase_add_test(tests, a_scattered_load_misses_once_in_each_block);
    tcase_add_test(tests, values_that_are_alive_together_need_registers);
    Suite *suite = suite_create("ptx");
    suite_add_tcase(suite, tests);
    return suite;
}
