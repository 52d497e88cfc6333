// The leaderboard, on the class page and on the page for students.
#include "grader/gradebook/tests/sample_class.h"
#include "grader/system/json.h"

#define TRICK "<img src=x onerror=alert(1)>"

static void add_ranked(const char *name, const char *id, double figure) {
    add_student(name, id, 100);
    const char *path = LAST(sample.graded).result;
    json_t *result = json_load_file(path, 0, NULL);
    json_object_set_new(json_object_get(result, "check"), "leaderboard", json_real(figure));
    write_json(result, path);
}

static void start_ranked_class(void) {
    static Lab lab;
    start_class(PLATFORM_FOLDERS);
    lab = *sample.lab;
    lab.has_leaderboard = true;
    sample.lab = &lab;
    add_ranked("Slow", "id-1", 41.5);
    add_ranked(TRICK, "id-2", 86.2);
    add_ranked("Equal", "id-3", 86.2);
    add_student("Unranked", "id-4", 60);
}

#define ROW(place, figure)                                                                         \
    "<td class='number'>" #place "<td class='number'>" #figure "%<td class='words'>"

START_TEST(students_see_no_names_and_the_instructor_does) {
    start_ranked_class();
    write_reports();
    const char *page = contents("out/leaderboard.html");
    HOLDS(page, ROW(1, 86.2) "<tr>" ROW(1, 86.2) "<tr>" ROW(3, 41.5) "</table>");
    LACKS(page, "Slow");
    LACKS(page, "id-1");
    HOLDS(contents("out/index.html"), ROW(3, 41.5) "<bdi>Slow</bdi>");
    HOLDS(contents("out/feedback/s1.html"), "41.5% of the limit");
    LACKS(contents("out/feedback/s1.html"), "86.2");
    LACKS(contents("out/feedback/s4.html"), "Leaderboard");
}
END_TEST

START_TEST(a_course_may_show_names_which_stay_text) {
    start_ranked_class();
    sample.leaderboard_names = true;
    write_reports();
    const char *page = contents("out/leaderboard.html");
    HOLDS(page, ROW(3, 41.5) "<bdi>Slow</bdi>");
    HOLDS(page, "img src=x");
    LACKS(page, TRICK);
    LACKS(page, "Unranked");
    LACKS(page, "id-1");
}
END_TEST

START_TEST(a_team_has_one_place_and_a_lowered_score_has_none) {
    start_ranked_class();
    put("teams.csv", "team,id\nPair,id-3\nPair,id-4\n");
    sample.teams = "teams.csv";
    put("out/adjustments.csv", "id,score\nid-2,0\n");
    sample.leaderboard_names = true;
    write_reports();
    const char *page = contents("out/leaderboard.html");
    page = strstr(page, "<table");
    HOLDS(page,
          "Who<tr>" ROW(1, 86.2) "<bdi>Pair</bdi><tr>" ROW(2, 41.5) "<bdi>Slow</bdi></table>");
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = scratch_case();
    tcase_add_test(tests, students_see_no_names_and_the_instructor_does);
    tcase_add_test(tests, a_course_may_show_names_which_stay_text);
    tcase_add_test(tests, a_team_has_one_place_and_a_lowered_score_has_none);
    return suite_of("ranking", tests);
}
