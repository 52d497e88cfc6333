// The table, the CSV and the plot, from figures that the tests make up.
#include "grader/bench/report.h"

#include "grader/bench/axis.h"
#include "support/tests/scratch.h"

#include <math.h>

#define HOLDS(text, words) ck_assert_msg(strstr((text).bytes, words), "%.3000s", (text).bytes)
#define LACKS(text, words) ck_assert_msg(!strstr((text).bytes, words), "%.3000s", (text).bytes)

static const char *const places[] = {
    "values: [1, 2, 4], size: {gpus: x, nx: 100, ny: 100, nz: 100, steps: 2}",
    "size: {nx: 100, ny: 100, nz: 100, steps: 2}, choices: [{name: 1}, {name: 2, size: {gpus: 2}}, "
    "{name: 4, size: {gpus: 4}}]"};

static Experiment experiment;
static Point *points;
static Text table, csv, plot;

static void load(const char *along) {
    char *file = format_string(
        "format: 1\nsweeps: [{title: '</text><script>&', axis: GPUs, show: speed-up, %s,\n"
        "  ideal: {name: perfect, seconds: first / gpus}, series: [{name: '=A1,\"b\"'}]}]\n",
        along);
    write_file("e.yml", file, strlen(file));
    free(file);
    ck_assert_pstr_eq(experiment_load(&experiment, "e.yml", "04-host-halo"), NULL);
    points = experiment.sweeps.items->points.items;
    for (int i = 0; i < 3; i++) {
        points[i].seconds = (double[]){800e-6, 500e-6, 250e-6}[i];
        points[i].on = "nvlink4";
    }
}

static void report(void) {
    add_table(&table, experiment.sweeps.items);
    add_csv(&csv, &experiment);
    add_plot(&plot, &experiment);
    LACKS(plot, "nan");
    LACKS(plot, "inf");
}

static void release(void) {
    text_free(&table);
    text_free(&csv);
    text_free(&plot);
    experiment_free(&experiment);
}

START_TEST(figures_are_derived_and_labelled_and_text_stays_text) {
    load(places[_i]);
    report();
    HOLDS(table, "250.0 µs     3.20×    4.00×  simulated on nvlink4\n");
    HOLDS(csv, ",\"'=A1,\"\"b\"\"\",\"GPUs\",\"4\",\"04-host-halo\",");
    HOLDS(csv, ",\"simulated\",\"nvlink4\",\"step\",1,0.00025,0.0002,3.2,32,right\n");
    HOLDS(plot, ">&#60;/text&#62;&#60;script&#62;&#38;</text>");
    HOLDS(plot, ">simulated on nvlink4<");
    HOLDS(plot, ">perfect<");
    LACKS(plot, "<script");
}
END_TEST

START_TEST(efficiency_is_the_ideal_time_over_the_time) {
    load(places[_i]);
    experiment.sweeps.items->shows_efficiency = true;
    report();
    HOLDS(table, "perfect  efficiency\n");
    HOLDS(table, "4.00×         80%  simulated");
}
END_TEST

START_TEST(a_failed_point_has_no_figure) {
    load(places[_i]);
    points[1].outcome = POINT_FAILED;
    report();
    LACKS(table, "500.0");
    HOLDS(table, "failed\n");
    HOLDS(csv, ",1,,,,,failed\n");
    LACKS(plot, "1.60×");
    int markers = 0;
    for (const char *at = plot.bytes; (at = strstr(at + 1, "<circle"));)
        markers++;
    ck_assert_int_eq(markers, _i == 0 ? 2 : 0);
}
END_TEST

START_TEST(a_measured_time_is_not_compared_with_a_simulated_one) {
    load(places[_i]);
    points[2].measured = true;
    points[2].on = "4 x H100";
    report();
    HOLDS(csv, ",\"measured\",\"4 x H100\",\"step\",1,0.00025,,,32,right\n");
    LACKS(table, "3.20×");
}
END_TEST

START_TEST(slices_are_named_and_have_no_ideal) {
    load(places[_i]);
    for (int i = 0; i < 3; i++) {
        points[i].measured = true;
        points[i].sliced = i > 0;
        points[i].on =
            (const char *[]){"1 x H100", "2 slices of 1 x H100", "4 slices of 1 x H100"}[i];
    }
    report();
    HOLDS(csv, ",\"measured\",\"4 slices of 1 x H100\",\"step\",1,0.00025,,3.2,32,right\n");
    HOLDS(plot, ">[3] measured on 4 slices of 1 x H100<");
    HOLDS(plot, "[3]</text>");
}
END_TEST

START_TEST(an_axis_spans_its_figures) {
    unsigned short seed[3] = {5, 0, 0};
    for (int i = 0; i < 20000; i++) {
        double power = 24 * erand48(seed) - 10, least = pow(10, i % 5 ? power : round(power));
        double most = i % 7 ? least * pow(10, 12 * pow(erand48(seed), 3)) : least;
        Axis axis = axis_over(least, most, i % 2);
        if (axis.count < 2 || axis.count > MOST_TICKS || !(axis_share(&axis, least) >= 0) ||
            axis_share(&axis, most) > 1)
            ck_abort_msg("%g to %g has %d ticks", least, most, axis.count);
    }
    Axis axis = axis_over(30, 900, true);
    ck_assert(axis.count == 6 && axis.ticks[0] == 20 && axis.ticks[5] == 1000);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = scratch_case();
    tcase_add_checked_fixture(tests, NULL, release);
    tcase_add_loop_test(tests, figures_are_derived_and_labelled_and_text_stays_text, 0, 2);
    tcase_add_loop_test(tests, efficiency_is_the_ideal_time_over_the_time, 0, 2);
    tcase_add_loop_test(tests, a_failed_point_has_no_figure, 0, 2);
    tcase_add_loop_test(tests, a_measured_time_is_not_compared_with_a_simulated_one, 0, 2);
    tcase_add_loop_test(tests, slices_are_named_and_have_no_ideal, 0, 2);
    tcase_add_test(tests, an_axis_spans_its_figures);
    return suite_of("bench-report", tests);
}
