#include "grader/timeline/tests/made_trace.h"
#include "grader/timeline/text_timeline.h"
#include "support/tests/scratch.h"

#include <math.h>

// Each step takes 100 µs: two edges and an interior by one kernel, and a copy that the host awaits.
static Trace stepping(int steps) {
    Trace trace = {.ranks = 1};
    add(&trace, OPERATION_FILL, "cudaMemset", 0, 0, 0, 900);
    add_mark(&trace, "work", 1000);
    for (int step = 0; step < steps; step++) {
        double at = 1000 + 100 * step;
        touch(add(&trace, OPERATION_KERNEL, "stencil", 0, 1, at, at + 30), 1, true, 4000);
        touch(add(&trace, OPERATION_KERNEL, "stencil", 0, 1, at + 30, at + 50), 1, true, 400);
        touch(add(&trace, OPERATION_KERNEL, "stencil", 0, 1, at + 50, at + 70), 1, true, 400);
        add(&trace, OPERATION_COPY, "cudaMemcpy", 1, 0, at + 80, at + 80.1)->route = ROUTE_PEER;
        add(&trace, OPERATION_WAIT, "cudaMemcpy", 1, HOST, at + 50, at + 100);
    }
    add_mark(&trace, "rest", 1000 + 100 * steps);
    add_mark(&trace, "work", 1000 + 100 * steps);
    return trace;
}

static char *drawn(Trace *trace, const char *phase) {
    Text text = {0};
    add_timeline(&text, trace, phase, NULL);
    trace_free(trace);
    return text_take(&text);
}

START_TEST(the_middle_steps_are_drawn_to_scale) {
    Trace trace = stepping(9);
    char *text = drawn(&trace, "work");
    ck_assert_str_eq(
        text,
        "  Simulated timeline: steps 4 to 6 of 9, 300.0 µs\n"
        "                  + step 4 ------------+ step 5 -------------+ step 6 ------------  busy\n"
        "  host  thread 0 |           ..........           ...........          ...........|\n"
        "  GPU 0 stream 1 |###############      ###############       ###############      |  70%\n"
        "  GPU 1 default  |                 >                    >                    >    |   0%\n"
        "  # kernel  > peer copy  . host waits\n");
    free(text);
}
END_TEST

START_TEST(ranges_lie_below_their_thread) {
    Trace trace = stepping(2);
    trace.seconds = 1200e-6;
    add(&trace, OPERATION_NOTE, "NVTX +1 never ended", 0, HOST, 10, 10);
    add(&trace, OPERATION_NOTE, "NVTX +2 h\303\244lo\033 with a long name", 0, HOST, 1050, 1050);
    add(&trace, OPERATION_NOTE, "NVTX -2 ", 0, HOST, 1100, 1100);
    add(&trace, OPERATION_NOTE, "NVTX *3 mark", 0, HOST, 1152, 1152);
    char *text = drawn(&trace, "work");
    ck_assert_ptr_nonnull(strstr(
        text,
        "        NVTX     |-never ended----------------------------------------------------|\n"
        "        NVTX 2   |                -h??lo? with a -                *               |\n"));
    ck_assert_ptr_nonnull(strstr(text, "  - NVTX range  * NVTX mark\n"));
    free(text);
}
END_TEST

START_TEST(a_short_phase_is_drawn_whole) {
    static const char *const headings[] = {"timeline: 100.0 µs\n", "timeline: 2 steps, 200.0 µs\n"};
    Trace trace = stepping(_i + 1);
    if (_i == 0) // or the two edges would be all that repeats
        trace.operations.items[3].name = "other";
    char *text = drawn(&trace, "work");
    ck_assert_msg(strstr(text, headings[_i]), "%s", text);
    free(text);
}
END_TEST

START_TEST(a_missing_or_empty_phase_draws_nothing) {
    Trace trace = stepping(4);
    char *text = drawn(&trace, _i ? "rest" : "absent");
    ck_assert_str_eq(text, "");
    free(text);
}
END_TEST

START_TEST(a_pageable_copy_holds_its_thread) {
    Trace trace = {.ranks = 1};
    add_buffers(&trace, 1);
    trace.buffers.items[0].kind = _i ? MEMORY_PAGEABLE : MEMORY_PINNED;
    Operation *copy = add_copy(&trace, ROUTE_UP, 0, 1, 100);
    copy->called = copy->start;
    char *text = drawn(&trace, NULL);
    ck_assert_msg(strstr(text, _i ? "thread 0 |......" : "thread 0 |'     "), "%s", text);
    free(text);
}
END_TEST

// A program can scribble on its own trace.
START_TEST(any_trace_fits_the_terminal) {
    static const double odd[] = {NAN, INFINITY, -INFINITY, -5, 1e300};
    unsigned seed = (unsigned)_i;
    Trace trace = {.ranks = _i % 2 ? MOST_RANKS : 1};
    for (int i = 0; i < 1 << (_i % 14); i++) {
        double start = rand_r(&seed) % 1000, end = start + rand_r(&seed) % 50 - 5;
        if (_i % 3 == 0 && rand_r(&seed) % 20 == 0)
            *(i % 2 ? &start : &end) = odd[rand_r(&seed) % COUNT_OF(odd)];
        Operation *operation = add(&trace, (OperationKind)(rand_r(&seed) % OPERATION_KINDS), "a",
                                   rand_r(&seed) % MOST_GPUS, rand_r(&seed) % 3 - 1, start, end);
        operation->route = (Route)(rand_r(&seed) % ROUTES);
        operation->rank = rand_r(&seed) % trace.ranks;
        operation->pthread = operation->team_thread = _i % 5 ? 0 : rand_r(&seed);
        operation->called = start * 1e-6;
    }
    char *text = drawn(&trace, NULL);
    int lines = 0;
    for (const char *line = text; *line; line = strchr(line, '\n') + 1, lines++)
        ck_assert_msg(line[0] == ' ' && (lines == 0 || strcspn(line, "\n") <= 90), "%s", text);
    ck_assert_int_le(lines, 32);
    free(text);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("all");
    tcase_add_test(tests, the_middle_steps_are_drawn_to_scale);
    tcase_add_test(tests, ranges_lie_below_their_thread);
    tcase_add_loop_test(tests, a_short_phase_is_drawn_whole, 0, 2);
    tcase_add_loop_test(tests, a_missing_or_empty_phase_draws_nothing, 0, 2);
    tcase_add_loop_test(tests, a_pageable_copy_holds_its_thread, 0, 2);
    tcase_add_loop_test(tests, any_trace_fits_the_terminal, 0, 84);
    return suite_of("text timeline", tests);
}
