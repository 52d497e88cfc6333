// Reading experiment.yml.
#include "grader/bench/experiment.h"

#include "config.h"
#include "support/tests/scratch.h"

#include <glob.h>

static const char sound[] =
    "format: 1\n"
    "sweeps:\n"
    "  - title: A title\n"
    "    axis: n\n"
    "    values: [8, 64, 96]\n"
    "    size: {gpus: 2, nx: x, ny: 2 * x, nz: 8, steps: 3}\n"
    "    shrink: {ny: 32}\n"
    "    hardware_size: {steps: 21}\n"
    "    ideal: {name: ideal, seconds: first * x}\n"
    "    series:\n"
    "      - {name: own}\n"
    "      - {name: other, lab: 07-p2p-halo, size: {gpus: 8}, variant: 3}\n";

static char *load_with(Experiment *experiment, const char *old, const char *new) {
    Text text = {0};
    text_add(&text, "%s", sound);
    ck_assert_ptr_nonnull(strstr(sound, old));
    text_replace(&text, old, new);
    write_file("e.yml", text.bytes, text.length);
    text_free(&text);
    return experiment_load(experiment, "e.yml", "04-host-halo");
}

START_TEST(a_series_overrides_its_sweep_and_sizes_shrink_with_the_machine) {
    Experiment experiment;
    ck_assert_pstr_eq(load_with(&experiment, "own", "own"), NULL);
    const Sweep *sweep = experiment.sweeps.items;
    ck_assert(sweep->places == 3 && sweep->points.count == 6 && !sweep->compares_machines);
    const Point *small = &sweep->points.items[0], *large = &sweep->points.items[5];
    ck_assert(equal(small->lab->number, "04") && small->variant == 0);
    ck_assert(setting(&small->shrunk_size, "ny") == 16 && small->machine.scale == 1);
    ck_assert(equal(large->lab->number, "07") && large->variant == 3);
    ck_assert(equal(large->series, "other") && equal(large->place, "96"));
    ck_assert(setting(&large->shrunk_size, "ny") == 32 && large->machine.scale == 6);
    ck_assert(setting(&large->shrunk_size, "steps") == 3 && large->machine.gpu_count == 8);
    ck_assert(setting(&large->hardware_size, "ny") == 192);
    ck_assert(setting(&large->hardware_size, "steps") == 21);
    experiment_free(&experiment);

    ck_assert_pstr_eq(load_with(&experiment, "axis: n", "axis: n\n    up_to: 8 * 8"), NULL);
    ck_assert_uint_eq(experiment.sweeps.items->places, 2);
    experiment_free(&experiment);
    ck_assert_pstr_eq(load_with(&experiment, "variant: 3", "machine: dgx1"), NULL);
    ck_assert(experiment.sweeps.items->compares_machines);
    experiment_free(&experiment);
}
END_TEST

static const struct {
    const char *old, *new, *error;
} unsound[] = {
    {"format: 1", "format: 2", "e.yml:1: this version of Halolab reads format 1 only"},
    {"sweeps:", "instead: No.\nsweeps:", "e.yml:1: give either"},
    {"axis:", "axes:", "e.yml:4: unknown key `axes`"},
    {"A title", "\"two\\nlines\"", "e.yml:3: expected one line"},
    {"A title", "\"\\e[2J\"", "e.yml:3: expected one line"},
    {"[8, 64, 96]", "[]", "e.yml:5: give 1 to 24 `values`"},
    {"[8, 64, 96]", "[8, 8]", "e.yml:5: the values must rise"},
    {"[8, 64, 96]", "[8, many]", "e.yml:5: expected a number"},
    {"[8, 64, 96]", "8", "e.yml:5: expected a list"},
    {"nx: x", "nx: y", "e.yml:6: expected one of cores, x at `y`"},
    {"nx: x", "nx: x / 3", "e.yml:6: nx is a whole number"},
    {"nx: x", "taps: x", "e.yml:6: unknown key `taps`"},
    {"steps: 3", "steps: 1", "e.yml:3: the first step warms up"},
    {"{ny: 32}", "{ny: 48}", "e.yml:7: `shrink` divides one dimension"},
    {"{ny: 32}", "{nx: 4, ny: 4}", "e.yml:7: `shrink` divides one dimension"},
    {"{steps: 21}", "{nz: 1}", "e.yml:8: nz must be at least gpus"},
    {"first * x", "fastest", "e.yml:9: expected one of"},
    {"{name: own}", "{}", "e.yml:11: `name` is missing"},
    {"{name: own}", "own", "e.yml:11: expected `key: value` pairs"},
    {"07-p2p-halo", "07", "e.yml:12: `07` is not the name of a folder"},
    {"07-p2p-halo", "00-machine", "e.yml:12: lab 00 has nothing to time"},
    {"07-p2p-halo", "06-mpi", "e.yml:12: ranks must be at least 1"},
    {"variant: 3", "header: none.h", "e.yml:12: none.h is not a .h file"},
    {"variant: 3", "machine: none", "e.yml:12: "},
};

START_TEST(a_mistake_is_named_with_its_line) {
    Experiment experiment;
    char *error = load_with(&experiment, unsound[_i].old, unsound[_i].new);
    ck_assert_msg(error && starts_with(error, unsound[_i].error), "%s", error ? error : "none");
    free(error);
    experiment_free(&experiment);
}
END_TEST

START_TEST(every_lab_has_a_sound_experiment_and_so_has_the_course) {
    glob_t labs;
    Experiment experiment;
    ck_assert_int_eq(glob(KIT_FOLDER "/labs/[0-9]*", 0, NULL, &labs), 0);
    for (size_t i = 0; i < labs.gl_pathc; i++) {
        char *path = format_string("%s/experiment.yml", labs.gl_pathv[i]);
        ck_assert_pstr_eq(experiment_load(&experiment, path, file_name(labs.gl_pathv[i])), NULL);
        experiment_free(&experiment);
        free(path);
    }
    globfree(&labs);
    ck_assert_pstr_eq(experiment_load(&experiment, KIT_FOLDER "/labs/bench/ladder.yml", NULL),
                      NULL);
    experiment_free(&experiment);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = scratch_case();
    tcase_add_test(tests, a_series_overrides_its_sweep_and_sizes_shrink_with_the_machine);
    tcase_add_loop_test(tests, a_mistake_is_named_with_its_line, 0, COUNT_OF(unsound));
    tcase_add_test(tests, every_lab_has_a_sound_experiment_and_so_has_the_course);
    return suite_of("experiment", tests);
}
