// The time of a whole program, from made-up traces of two GPUs.
#include "grader/judge/steady_state.h"
#include "support/tests/scratch.h"

static Trial trial;

// On both GPUs, one after another. Each takes 1 s, and is followed by the gap.
static void add_kernels(int count, double gap) {
    for (int i = 0; i < count; i++) {
        for (int gpu = 0; gpu < 2; gpu++)
            PUSH(trial.trace.operations, {.kind = OPERATION_KERNEL,
                                          .device = gpu,
                                          .start = trial.trace.seconds,
                                          .end = trial.trace.seconds + 1,
                                          .cost = {1, 1}});
        trial.trace.seconds += 1 + gap;
    }
}

START_TEST(the_gaps_between_sweeps_count_and_loading_and_saving_do_not) {
    trial.trace.seconds = 1000;
    for (int check = 0; check < 4; check++) {
        add_kernels(10, 0.5);
        trial.trace.seconds += 3;
    }
    trial.trace.seconds += 1000;
    ck_assert_double_eq_tol(steady_seconds_of(&trial), 40 * 1.5 + 4 * 3, 1e-3);
}
END_TEST

START_TEST(a_kernel_before_the_upload_adds_only_itself) {
    add_kernels(2, 1000);
    add_kernels(38, 0);
    ck_assert_double_eq_tol(steady_seconds_of(&trial), 40, 1e-3);
}
END_TEST

START_TEST(work_that_is_moved_to_the_ends_still_counts) {
    PUSH(trial.trace.operations, {.kind = OPERATION_KERNEL, .end = 30, .cost = {30, 1}});
    trial.trace.seconds = 30;
    add_kernels(25, 0);
    ck_assert_double_ge(steady_seconds_of(&trial), (30 + 2 * 25) / 2.0 - 1e-3);
}
END_TEST

START_TEST(spare_kernels_take_no_time) {
    add_kernels(100, 0);
    add_kernels(40, 0.5);
    add_kernels(20, 0);
    bool spare[2 * 160 + 1] = {false};
    for (OperationId id = 1; id < COUNT_OF(spare); id++) {
        trial.trace.operations.items[id - 1].id = id;
        spare[id] = id <= 2 * 100 || id > 2 * 140;
    }
    trial.spare = spare;
    ck_assert_double_eq_tol(steady_seconds_of(&trial), 40 * 1.5, 1e-3);
    trial.spare = NULL;
}
END_TEST

START_TEST(a_run_without_kernels_has_no_time) {
    PUSH(trial.trace.operations, {.kind = OPERATION_COPY, .end = 5});
    trial.trace.seconds = 5;
    ck_assert(steady_seconds_of(&trial) == 0);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = scratch_case();
    tcase_add_test(tests, the_gaps_between_sweeps_count_and_loading_and_saving_do_not);
    tcase_add_test(tests, a_kernel_before_the_upload_adds_only_itself);
    tcase_add_test(tests, work_that_is_moved_to_the_ends_still_counts);
    tcase_add_test(tests, spare_kernels_take_no_time);
    tcase_add_test(tests, a_run_without_kernels_has_no_time);
    return suite_of("steady-state", tests);
}
