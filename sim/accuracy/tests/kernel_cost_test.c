// Properties that a kernel's cost must have, on random launches.
#include "sim/clock/kernel_cost.h"
#include "support/tests/suite.h"

#include <math.h>
#include <stdlib.h>

static const Gpu H100 = {.architecture = &architectures[5],
                         .multiprocessors = 132,
                         .clock_hz = 1.98e9,
                         .memory_rate = 2979e9};

// `blocks` of 8 warps, each of which makes `turns` of a loop that copies `bytes` a thread.
static KernelWork copying(uint64_t blocks, uint64_t turns, uint64_t bytes) {
    KernelWork work = {.blocks = (double)blocks, .block_warps = 8, .resident_blocks = 132 * 8};
    const uint64_t turn[PTX_EFFORT_KINDS] = {
        [PTX_SLOTS] = 8, [PTX_LINES] = bytes / 2, [PTX_CYCLES] = 50, [PTX_TRIPS] = 1};
    for (int kind = 0; kind < PTX_EFFORT_KINDS; kind++) {
        work.counts.longest.of[kind] = turn[kind] * turns;
        work.counts.blocks.of[kind] = turn[kind] * turns * blocks;
        work.counts.all.of[kind] = turn[kind] * turns * blocks * 8;
    }
    work.moved_bytes = work.buffer_bytes = (double)(blocks * 256 * turns * bytes * 2);
    work.fetches = work.moved_bytes / 2 / 64;
    return work;
}

static double seconds(KernelWork work) {
    return kernel_cost(&H100, 1, &work).seconds;
}

START_TEST(a_scaled_launch_costs_what_the_whole_one_does) {
    unsigned seed = (unsigned)_i;
    uint64_t blocks = 1 + (uint64_t)rand_r(&seed) % 3000, turns = 1 + (uint64_t)rand_r(&seed) % 99;
    int scale = 1 + rand_r(&seed) % 64;
    KernelWork part = copying(blocks, turns, 4), whole = copying(blocks * scale, turns, 4);
    KernelCost scaled = kernel_cost(&H100, scale, &part), cost = kernel_cost(&H100, 1, &whole);
    ck_assert_double_eq_tol(scaled.seconds / cost.seconds, 1, 1e-9);
    ck_assert_double_eq_tol(scaled.share, cost.share, 1e-9);
    ck_assert(cost.share > 0 && cost.share <= 1);
}
END_TEST

START_TEST(a_wide_copy_nears_the_bandwidth_and_never_passes_it) {
    KernelWork work = copying(1 << 16, 1, 16);
    double limit = work.moved_bytes / H100.memory_rate;
    ck_assert(seconds(work) >= limit && seconds(work) < 1.1 * limit);
    ck_assert_double_eq(kernel_cost(&H100, 1, &work).share, 1);
}
END_TEST

START_TEST(few_blocks_are_slow_and_leave_room) {
    KernelWork few = copying(16, 1 << 14, 4);
    ck_assert_double_gt(seconds(few), 10 * seconds(copying(1 << 18, 1, 4)));
    ck_assert_double_lt(kernel_cost(&H100, 1, &few).share, 0.1);
}
END_TEST

START_TEST(scattered_accesses_and_many_registers_cost_more) {
    KernelWork plain = copying(1 << 18, 1, 4), scattered = plain, large = plain;
    scattered.counts.scattered_stores = 32 * plain.counts.all.of[PTX_TRIPS];
    large.counts.registers = 128;
    ck_assert_double_gt(seconds(scattered), 3 * seconds(plain));
    ck_assert_double_gt(seconds(large), 1.5 * seconds(plain));
}
END_TEST

START_TEST(a_launch_that_did_nothing_has_a_cost) {
    KernelCost cost = kernel_cost(&H100, 1, &(KernelWork){.blocks = 1, .block_warps = 1});
    ck_assert(isfinite(cost.seconds) && cost.seconds > 0 && cost.share > 0);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("cost");
    tcase_add_loop_test(tests, a_scaled_launch_costs_what_the_whole_one_does, 0, 50);
    tcase_add_test(tests, a_wide_copy_nears_the_bandwidth_and_never_passes_it);
    tcase_add_test(tests, few_blocks_are_slow_and_leave_room);
    tcase_add_test(tests, scattered_accesses_and_many_registers_cost_more);
    tcase_add_test(tests, a_launch_that_did_nothing_has_a_cost);
    Suite *suite = suite_create("kernel cost");
    suite_add_tcase(suite, tests);
    return suite;
}
