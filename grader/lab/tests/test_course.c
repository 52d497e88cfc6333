// Course files, over the kit's own labs.
#include "grader/bench/experiment.h"
#include "grader/lab/course.h"
#include "grader/lab/lab_files.h"
#include "grader/system/digest.h"
#include "grader/system/tree.h"
#include "support/tests/scratch.h"

static const char sound[] = "format: 1\n"
                            "seed: a long secret\n"
                            "late: {percent_a_day: 10, most_percent: 50}\n"
                            "labs:\n"
                            "  7:\n"
                            "    due: 2027-03-14 17:00 +01:00\n"
                            "    late: {percent_a_day: 5}\n"
                            "    build_points: 1\n"
                            "    machine: ours.yml\n"
                            "    checks:\n"
                            "      two GPUs: {points: 20, machine: other/ours.yml}\n"
                            "      only halo planes move:\n"
                            "        points: 0\n"
                            "        require:\n"
                            "          - {measure: local_copy_bytes, at_most: 3 * data_bytes}\n"
                            "      the exchange runs at the links' speed: {floor: 0.1, full: 0.5}\n"
                            "  04-host-halo: {due: 2027-02-01}\n";

static Course *read_variant(const char *old, const char *new, char **error) {
    Text text = {0};
    text_add(&text, "%s", sound);
    if (*old)
        text_replace(&text, old, new);
    tree_write("a course/course.yml", &text, false);
    text_free(&text);
    tree_copy(kit_path("sim/machines/pcie4.yml"), "a course/ours.yml");
    tree_copy(kit_path("sim/machines/dgx1.yml"), "a course/other/ours.yml");
    return course_read("a course/course.yml", error);
}

static Course *open_sound(void) {
    char *error;
    Course *course = read_variant("", "", &error);
    ck_assert_pstr_eq(error, NULL);
    return course;
}

static Lab lab_under(const Course *course, const char *number) {
    Lab lab;
    ck_assert_pstr_eq(lab_load(&lab, lab_folder(lab_named(number))), NULL);
    course_apply(course, &lab);
    return lab;
}

static void expect_changes(const Course *course) {
    Lab lab = lab_under(course, "07");
    const Case *cases = lab.cases.items;
    ck_assert(lab.build_points == 1 && cases[1].points == 4 && cases[2].points == 20);
    ck_assert_ptr_nonnull(strstr(cases[1].machine.gpus[0].name, "A100"));
    ck_assert_ptr_nonnull(strstr(cases[2].machine.gpus[0].name, "V100"));
    ck_assert_str_eq(cases[4].machine_name, "pcie4-no-peer"); // which it names itself
    const Technique *technique = &lab.techniques.items[2];
    ck_assert(technique->points == 0);
    ck_assert_str_eq(technique->requirements.items[1].at_most, "3 * data_bytes");
    const Speed *speed = lab.speeds.items;
    ck_assert(speed->floor == 0.1 && speed->full == 0.5 && speed->run.points == 10);
    ck_assert(speed->run.machine.scale == 512 && speed->run.machine.link_rate[0][1] == 0);
    ck_assert_str_eq(speed->run.machine_name, "ours.yml");
    lab_free(&lab);
}

START_TEST(a_course_changes_what_it_names) {
    Course *course = open_sound();
    expect_changes(course);
    ck_assert_str_eq(course_secret(course), "a long secret");
    Deadline own = course_deadline(course, &(Lab){.name = "07-p2p-halo"});
    ck_assert(own.due == 1805040000 && own.percent_a_day == 5 && own.most_percent == 50);
    Deadline other = course_deadline(course, &(Lab){.name = "09-overlap"});
    ck_assert(other.due == 0 && other.percent_a_day == 10);
    course_free(course);
}
END_TEST

START_TEST(an_experiment_runs_on_the_courses_machine) {
    Course *course = open_sound();
    Experiment experiment;
    ck_assert_pstr_eq(experiment_load_under(course, &experiment,
                                            kit_path("labs/07-p2p-halo/experiment.yml"),
                                            "07-p2p-halo"),
                      NULL);
    size_t on_ours = 0;
    FOR_EACH (point, experiment.sweeps.items[0].points)
        on_ours +=
            equal(point->machine_name, "ours.yml") && strstr(point->machine.gpus[0].name, "A100");
    ck_assert_uint_gt(on_ours, 0);
    experiment_free(&experiment);
    course_free(course);
}
END_TEST

START_TEST(a_cap_of_nothing_costs_nothing) {
    char *error;
    Course *course = read_variant("percent_a_day: 5", "most_percent: 0", &error);
    ck_assert(!error && course_deadline(course, &(Lab){.name = "07-p2p-halo"}).percent_a_day == 0);
    course_free(course);
}
END_TEST

START_TEST(the_students_copy_checks_alike_and_keeps_no_secret) {
    Course *course = open_sound();
    course_write_for_checking(course, NULL, "copy");
    course_free(course);
    Text text = tree_read("copy/course.yml");
    ck_assert(!strstr(text.bytes, "secret") && !strstr(text.bytes, "2027") &&
              !strstr(text.bytes, "late") && !strstr(text.bytes, "04-"));
    text_free(&text);

    char *error;
    course = read_variant("2027", "2028", &error);
    course_write_for_checking(course, &(Lab){.name = "07-p2p-halo"}, "later");
    ck_assert_str_eq(digest_of_path("copy").hex, digest_of_path("later").hex);
    course_write_for_checking(course, &(Lab){.name = "04-host-halo"}, "other");
    ck_assert(!tree_has("other/machines"));
    course_free(course);
    course_free(course_open_quietly("other/course.yml"));

    ck_assert_int_eq(rename("a course", "gone"), 0);
    course = course_open_quietly("copy/course.yml");
    expect_changes(course);
    ck_assert_pstr_eq(course_secret(course), NULL);
    course_free(course);
}
END_TEST

static const struct {
    const char *old, *new, *error, *valid;
} mistakes[] = {
    {"format: 1", "format: 2", ":1: this version", ""},
    {"most_percent: 50", "most_percent: 150", ":3: expected a number from 0 to 100", ""},
    {"  7:", "  77:", ":5: there is no lab `77`", "07-p2p-halo"},
    {"04-host-halo:", "'07':", ":17: lab 07-p2p-halo is given twice", ""},
    {"2027-03-14 17:00 +01:00", "soon", ":6: expected a date", ""},
    {"build_points", "points", ":8: unknown key `points`", "build_points"},
    {"machine: ours.yml", "machine: theirs", ":9: there is no machine or file", "nvlink4"},
    {"machine: ours.yml", "machine: course.yml", ":9: ", "course.yml:2: unknown key"},
    {"machine: ours.yml", "machine: random", ":9: only a case", ""},
    {"two GPUs", "two gpus", ":11: lab 07 has no check `two gpus`", "\n  two GPUs\n"},
    {"points: 20", "full: 0.2", ":11: unknown key `full`", "points machine"},
    {"only halo planes move", "two GPUs", ":12: `two GPUs` is given twice", ""},
    {"local_copy_bytes", "sector_bytes", ":15: this matches none", "moved_bytes"},
    {"3 * data_bytes", "3 * bytes", ":15: expected one of", "data_bytes"},
    {", at_most: 3 * data_bytes", "", ":15: give `at_least`", ""},
    {"floor: 0.1, full: 0.5", "floor: 0.7", ":16: `full`, 0.65, must be above", ""},
    {"floor: 0.1", "machine: random", ":16: speed needs a named machine", ""},
    {"{due: 2027-02-01}", "tomorrow", ":17: expected `key: value` pairs", ""},
};

START_TEST(a_mistake_is_refused_with_its_line_and_the_valid_names) {
    char *error;
    Course *course = read_variant(mistakes[_i].old, mistakes[_i].new, &error);
    ck_assert_msg(error && strstr(error, mistakes[_i].error) && strstr(error, mistakes[_i].valid),
                  "%s", error ? error : "accepted");
    free(error);
    course_free(course);
}
END_TEST

START_TEST(a_leaderboard_has_names_only_if_the_course_says_so) {
    char *error;
    Course *course = read_variant(_i ? "labs:" : "", "leaderboard_names: true\nlabs:", &error);
    ck_assert_pstr_eq(error, NULL);
    ck_assert(course_shows_names(course) == _i);
    course_free(course);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = scratch_case();
    tcase_add_test(tests, a_course_changes_what_it_names);
    tcase_add_test(tests, an_experiment_runs_on_the_courses_machine);
    tcase_add_test(tests, a_cap_of_nothing_costs_nothing);
    tcase_add_test(tests, the_students_copy_checks_alike_and_keeps_no_secret);
    tcase_add_loop_test(tests, a_mistake_is_refused_with_its_line_and_the_valid_names, 0,
                        COUNT_OF(mistakes));
    tcase_add_loop_test(tests, a_leaderboard_has_names_only_if_the_course_says_so, 0, 2);
    return suite_of("course", tests);
}
