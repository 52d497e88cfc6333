// What the page's drawings say.
#include "common/problems/convolution/reference.h"
#include "common/problems/diffusion/inputs.h"
#include "grader/report/figures.h"
#include "grader/report/template.h"
#include "grader/run/tests/kit_problem.h"
#include "grader/timeline/tests/made_trace.h"
#include "support/tests/scratch.h"

#include <math.h>

static Text html;

static void check_holds(const char *words) {
    ck_assert_msg(strstr(text_string(&html), words), "no %s in %.3000s", words, text_string(&html));
}

static void show(json_t *figure) {
    html = render("figure.html", figure);
    json_decref(figure);
}

static bool show_output(const char *problem, const Trial *trial) {
    Figure figure = {0};
    bool wrong = draw_output(&figure, kit_problem(problem), trial);
    show(figure_json(&figure));
    return wrong;
}

START_TEST(a_timeline_is_bounded_and_its_names_stay_text) {
    Trace trace = {.ranks = 1};
    for (int i = 0; i < 20000; i++) {
        Operation *kernel = add(&trace, OPERATION_KERNEL, "<script>", 0, 1, i, i + 1);
        kernel->site = (Site){.file = i % 2 ? "/a/<b>.cu" : "/a/own.cu", .line = 7};
        touch(kernel, 1, true, (uint64_t)i);
    }
    show(timeline_figure(&trace, NULL, NULL, "own.cu"));
    ck_assert(html.length < 512 << 10 && !strstr(html.bytes, "<script") &&
              !strstr(html.bytes, "<b>"));
    check_holds("&#60;script&#62;: kernel, 1.0 µs");
    check_holds("<a href='#L7'");
    check_holds("as much as fits, 2.00 ms");
    trace_free(&trace);
}
END_TEST

START_TEST(a_range_has_its_name_and_its_time) {
    Trace trace = {.ranks = 1, .seconds = 50e-6};
    add(&trace, OPERATION_NOTE, "NVTX +1 <halo>", 0, HOST, 0, 0);
    add(&trace, OPERATION_KERNEL, "stencil", 0, 1, 0, 50);
    add(&trace, OPERATION_NOTE, "NVTX -1 ", 0, HOST, 30, 30);
    show(timeline_figure(&trace, NULL, NULL, "own.cu"));
    check_holds("&#60;halo&#62;: NVTX range, 30.0 µs");
    check_holds(">&#60;halo&#62;</text>");
    trace_free(&trace);
}
END_TEST

START_TEST(each_link_has_its_bytes) {
    Trial trial = {.machine = {.gpu_count = 3}, .trace = {.ranks = 2}};
    Trace *trace = &trial.trace;
    add_buffers(trace, 3);
    add_copy(trace, ROUTE_UP, 0, 1, 500);
    add_mark(trace, "work", 0);
    add_mark(trace, "work", 0)->rank = 1;
    add_copy(trace, ROUTE_UP, 0, 1, 1);
    add_copy(trace, ROUTE_STAGED, 3, 1, 20);
    add_copy(trace, ROUTE_LOCAL, 1, 1, 999);
    add_copy(trace, ROUTE_PEER, 1, 2, 300);
    touch(add(trace, OPERATION_KERNEL, "reads", 0, 1, 0, 1), 2, false, 4);
    add_mpi_message(trace, 77);
    show(topology_figure(&trial, "work"));
    const char *const expected[] = {">↓ 21 bytes<",
                                    ">↑ 20 bytes<",
                                    ">20 bytes<",
                                    ">304 bytes<",
                                    ">← 77 bytes<",
                                    ">→ 77 bytes<",
                                    "node 0 host<td>node 0 GPU 0<td>copy<td>1 byte<td>501 bytes",
                                    "node 0 GPU 1<td>node 0 GPU 0<td>a kernel"};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        check_holds(expected[i]);
    ck_assert(!strstr(html.bytes, "999 bytes"));
    trace_free(trace);
}
END_TEST

static Trial trial_with(const char *const *assignments) {
    Trial trial = {.folder = "."};
    for (; *assignments; assignments++)
        ck_assert(settings_parse(&trial.settings, *assignments));
    return trial;
}

// The field is wider than the picture, so one square stands for several cells.
START_TEST(one_wrong_cell_is_seen) {
    enum { NX = 300, NY = 5, NZ = 200, CELL = (131 * NY + 1) * NX + 7 };
    static float field[NX * NY * NZ];
    Trial trial = trial_with((const char *[]){"nx=300", "ny=5", "nz=200", "seed=3", NULL});
    diffusion_initial_field(&trial.settings, field);
    field[CELL] += (float[]){0, 0.05F, NAN}[_i];
    write_file(OUTPUT_FILE, field, sizeof field);
    ck_assert(show_output("diffusion", &trial) == (_i > 0));
    check_holds(_i ? "y = 1, after 0 steps. Wrong: 1 of" : "y = 2, after 0 steps. Every cell is");
    check_holds((const char *[]){" c12' d='M0 0h96", " c15' d='M2 63h1v1H2z'",
                                 " c17' d='M2 63h1v1H2z'"}[_i]);
    ck_assert_uint_lt(html.length, 400 << 10);
}
END_TEST

START_TEST(the_stretch_is_around_the_first_wrong_output) {
    enum { SAMPLES = 1004, OUTPUTS = 1000 };
    static float samples[SAMPLES], outputs[FILTER_RUNS][OUTPUTS];
    Trial trial = trial_with((const char *[]){"samples=1004", "taps=5", "seed=3", NULL});
    FilterJob job = convolution_job(&trial.settings);
    for (int run = 0; run < FILTER_RUNS; run++) {
        convolution_signal(&trial.settings, run, samples);
        for (size_t i = 0; i < OUTPUTS; i++)
            outputs[run][i] = convolution_output(&job, samples, i);
    }
    outputs[1][OUTPUTS - 1] += _i ? NAN : 0;
    write_file(OUTPUT_FILE, outputs, sizeof outputs);
    ck_assert(show_output("convolution", &trial) == (_i > 0));
    check_holds(_i ? "Run 2 of 2. Wrong: 1 of its 1000 outputs, first at 999." : "Every output is");
    check_holds(_i ? "Output 999 is nan" : "Output 500 is");
    ck_assert(!strstr(html.bytes, "nan'"));
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = scratch_case();
    tcase_add_test(tests, a_timeline_is_bounded_and_its_names_stay_text);
    tcase_add_test(tests, a_range_has_its_name_and_its_time);
    tcase_add_test(tests, each_link_has_its_bytes);
    tcase_add_loop_test(tests, one_wrong_cell_is_seen, 0, 3);
    tcase_add_loop_test(tests, the_stretch_is_around_the_first_wrong_output, 0, 2);
    return suite_of("figures", tests);
}
