// Runs the NVSHMEM programs through `halolab sim`: their values, their times and their findings.
#include "sim/tests/run.h"
#include "sim/tests/short_windows.h"

static Run simulate(const char *machine, int pes, const char *command) {
    return run("halolab sim --machine %s --ranks %d --json report.json -- \"%s\"/%s", machine, pes,
               PROGRAMS, command);
}

static void check_clean(Run result, const char *opening) {
    ck_assert_msg(result.status == 0, "%.1500s", text_string(&result.errors));
    ck_assert_str_eq(reported_findings("", NULL), "");
    const char *output = text_string(&result.output);
    ck_assert_msg(starts_with(output, opening) && ends_with(output, "done"), "printed %s", output);
}

START_TEST(collectives_give_the_right_values) {
    check_clean(simulate("cluster", 5, "collectives"), "done");
}
END_TEST

static char *report(void) {
    Text text = {0};
    ck_assert(text_read_file(&text, "report.json", 1 << 20));
    return text_take(&text);
}

// The output is whom PE 0 has pointers to, and the order in which PEs took a lock and were heard.
START_TEST(right_programs_are_clean_and_repeat) {
    check_clean(simulate("pcie4-no-peer", 2, "patterns"), "+-");
    Run first = simulate("cluster", 3, "patterns");
    check_clean(first, "++-");
    char *first_report = report();
    check_clean(simulate("cluster", 3, "patterns"), text_string(&first.output));
    ck_assert_str_eq(report(), first_report);
}
END_TEST

START_TEST(a_slow_pe_changes_nothing) {
    Run first = simulate("cluster", 3, "skewed 0");
    check_clean(first, "0x");
    char *first_report = report();
    for (int slow = 1; slow < 3; slow++) {
        check_clean(simulate("cluster", 3, phrase("skewed %d", slow).text),
                    text_string(&first.output));
        ck_assert_str_eq(report(), first_report);
    }
    first = simulate("cluster", 3, "skewed 0 sleeper");
    check_clean(first, "0x");
    check_clean(simulate("cluster", 3, "skewed 1 sleeper"), text_string(&first.output));
}
END_TEST

START_TEST(transfers_are_open_until_something_completes_them) {
    check_clean(simulate("cluster", 3, "completion mended"), "done");
    ck_assert_int_eq(simulate("cluster", 3, "completion").status, 1);
    ck_assert_str_eq(reported_findings("/completion.cu", NULL),
                     " error race @get @got @get_launch @cells;"
                     " error race @number @number @number_launch @signals;"
                     " error race @kernel_ends @put @kernel_ends @use @cells;"
                     " error race @host_quiet @put @host_quiet @use @cells;"
                     " error race @host_put @host_put @use @cells;"
                     " error race @stream_put @stream_put @use @cells;"
                     " error race @threadfence @data @threadfence @use @cells;"
                     " error race @other_put @data @other_put @use @cells;"
                     " error race @first @overtaken @first @use @cells;"
                     " error race @third_pe @data @third_pe @use @cells;"
                     " error race @one_block @counted @one_block @use @cells;"
                     " error race @broadcast @put @broadcast @use @cells;"
                     " error race @reuse @source @reuse @source @cells;"
                     " error race @count_launch @count @clear @signals;"
                     " error race @word @word @signals");
}
END_TEST

START_TEST(a_wait_guarantees_only_what_its_rivals_bring) {
    check_clean(simulate("cluster", 3, "rivals mended"), "done");
    ck_assert_int_eq(simulate("cluster", 3, "rivals").status, 1);
    ck_assert_str_eq(reported_findings("/rivals.cu", NULL),
                     " error race @step @put @addition @use @cells;"
                     " error race @step @put @value @use @cells;"
                     " error race @share @put @shared @use @cells");
}
END_TEST

START_TEST(a_long_run_is_checked_in_the_same_way) {
    Trace trace =
        trace_of_ranks(_i ? "\"" PROGRAMS "/completion\"" : "\"" PROGRAMS "/patterns\"", 3);
    Races races = races_in(&trace);
    ck_assert_int_eq(races.count > 0, _i);
    expect_same_races_in_windows(&trace, &races);
    LIST_FREE(races);
    trace_free(&trace);
}
END_TEST

START_TEST(a_long_run_has_the_same_rivals) {
    Trace trace =
        trace_of_ranks(_i ? "\"" PROGRAMS "/rivals\"" : "\"" PROGRAMS "/rivals\" mended", 3);
    expect_same_luck_in_windows(&trace, _i);
    trace_free(&trace);
}
END_TEST

static const struct {
    const char *name;
    int status;
    const char *findings, *words;
} mistakes[] = {
    {"none", 0, "", "0 errors"},
    {"too-early", 1, " error nvshmem-misuse @early", "before nvshmem_init"},
    {"kernel-not-symmetric", 1, " error not-symmetric @put @launch @own",
     "nvshmem_int_put's destination"},
    {"host-not-symmetric", 1, " error not-symmetric @get @own", "nvshmem_int_get's source"},
    {"own-pe", 0, " warning relies-on-own-pe @put @launch @own", "the caller's own"},
    {"not-registered", 1, " error not-symmetric @put @launch", "reaches PE 0 through the network"},
    {"kernel-no-such-pe", 1, " error invalid-pe @put @launch", "PE 2, but the PEs are 0 to 1"},
    {"stream-no-such-pe", 1, " error invalid-pe @signal", "PE -1"},
    {"too-long", 1, " error out-of-bounds @put @launch @symmetric", "16 bytes from byte 4 of 16"},
    {"wrong-free", 1, " error bad-free @free @symmetric", "nvshmem_free"},
    {"host-atomic", 1, " error nvshmem-misuse @atomic", "has no atomics"},
    {"no-fence", 1, " error race @produce @data @consume @use @symmetric",
     "A signal can overtake its data"},
    {"no-block-barrier", 1, " error race @produce @data @consume @use @symmetric", "byte 4 of 16"},
    {"unset-signal", 1, " error unwritten-value @wait @consume @signals",
     "never given a first value"},
    {"never-signalled", 1, " error deadlock @wait @consume @sync @last @last",
     "a flag to be at least 2, but it is 1"},
    {"stream-never-signalled", 1, " error deadlock @wait @sync @last @last",
     "a flag to be 7, but it is 0"},
    {"test-in-vain", 1, " error deadlock @test @launch @sync @last @last", "to be other than 0"},
    {"not-resident", 0, " warning not-resident @wait @consume", "5000 blocks"},
    {"barrier-skips-streams", 1, " error race @put @fill @symmetric",
     "on the host waits for no stream"},
    {"host-put-skips-streams", 1, " error race @fill @put @result", "not even the default one"},
    {"no-quiet", 1, " error race @get @fill @result", "until a quiet"},
    {"free-too-soon", 1, " error use-after-free @launch @put @free @symmetric", "nvshmem_free"},
    {"barrier-by-all-threads", 1, " error nvshmem-misuse @barrier @launch",
     "several threads of a PE"},
    {"two-barriers-at-once", 1, " error race @first @second @symmetric",
     "one collective at a time"},
    {"unequal-sizes", 1, " error unequal-allocation @unequal @unequal",
     "104 bytes, but PE 0's is for 100"},
    {"unequal-frees", 1, " error unequal-allocation @unequal @unequal", "frees another object"},
    {"unequal-counts", 1, " error mismatched-collective @reduce @reduce", "for 2 elements"},
    {"lone-allocation", 1, " error mismatched-collective @lone @last",
     "meets PE 0's nvshmem_barrier_all"},
    {"unsupported", 2, " error unsupported @unsupported",
     "does not support nvshmemx_buffer_register_symmetric"},
};

START_TEST(mistake_gets_its_finding) {
    const char *name = mistakes[_i].name;
    Run result = simulate(equal(name, "not-registered") ? "cluster" : "nvlink4", 2,
                          phrase("mistakes %s", name).text);
    char *findings = reported_findings("/mistakes.cu", NULL);
    ck_assert_msg(equal(findings, mistakes[_i].findings), "%s: got '%s'", name, findings);
    ck_assert_int_eq(result.status, mistakes[_i].status);
    text_replace(&result.errors, "\n  ", " ");
    const char *words = mistakes[_i].words;
    ck_assert_msg(memmem(result.errors.bytes, result.errors.length, words, strlen(words)),
                  "no '%s' in %.1500s", words, text_string(&result.errors));
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = scratch_case();
    tcase_add_test(tests, collectives_give_the_right_values);
    tcase_add_test(tests, right_programs_are_clean_and_repeat);
    tcase_add_test(tests, transfers_are_open_until_something_completes_them);
    tcase_add_test(tests, a_wait_guarantees_only_what_its_rivals_bring);
    tcase_add_test(tests, a_slow_pe_changes_nothing);
    tcase_add_loop_test(tests, a_long_run_is_checked_in_the_same_way, 0, 2);
    tcase_add_loop_test(tests, a_long_run_has_the_same_rivals, 0, 2);
    tcase_add_loop_test(tests, mistake_gets_its_finding, 0, COUNT_OF(mistakes));
    return suite_of("nvshmem", tests);
}
