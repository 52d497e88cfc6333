#include "grader/report/formats.h"

#include "grader/report/template.h"
#include "grader/system/json.h"

static bool has_status(const json_t *check, const char *status) {
    return equal(string_at(check, "status"), status);
}

static bool is_ungraded(const json_t *lab) {
    return json_object_get(lab, "trouble") != NULL;
}

// NULL after the last.
static const json_t *lab_at(const json_t *grade, size_t index) {
    const json_t *labs = json_object_get(grade, "labs");
    return labs ? json_array_get(labs, index) : index == 0 ? grade : NULL;
}

static const json_t *check_at(const json_t *lab, size_t index) {
    return json_array_get(json_object_get(lab, "checks"), index);
}

json_t *ungraded_json(const char *reason) {
    return json_pack("{si so}", "format", 1, "trouble", json_text(reason));
}

static json_t *gradescope_test(const json_t *check, const char *prefix) {
    double points = number_at(check, "points"), most = number_at(check, "max_points");
    bool passed = has_status(check, "passed") || (has_status(check, "not_measured") && points > 0);
    const char *output = string_at(check, "message");
    char *name =
        format_string("%s%s: %s", prefix, string_at(check, "stage"), string_at(check, "name"));
    json_t *test = json_pack("{ss sf sf ss ss}", "name", name, "score", points, "max_score", most,
                             "status", passed ? "passed" : "failed", "output",
                             has_status(check, "blocked") && !*output ? "Not judged." : output);
    free(name);
    return test;
}

// Gradescope has no way to withhold a score, so the report must say that this is not one.
static void add_ungraded(Text *output, json_t *tests, const json_t *lab, const char *prefix) {
    text_add(output,
             "%sNOT GRADED. The score shown is not your grade: it counts only the checks that were "
             "judged. Submit again, and tell your instructor if this stays.\nThe reason: %s\n",
             prefix, string_at(lab, "trouble"));
    json_array_append_new(tests,
                          json_pack("{ss+ sf sf ss ss}", "name", prefix, "NOT GRADED: needs review",
                                    "score", 0.0, "max_score", 0.0, "status", "failed", "output",
                                    string_at(lab, "trouble")));
}

// Gradescope puts the highest first, under a name that each student makes up.
static void add_to_leaderboard(json_t *columns, const json_t *lab, const char *prefix) {
    if (number_at(lab, "leaderboard") > 0 && !is_ungraded(lab))
        json_array_append_new(columns, json_pack("{ss+ sf ss}", "name", prefix,
                                                 "Simulated speed, % of the limit", "value",
                                                 number_at(lab, "leaderboard"), "order", "desc"));
}

json_t *gradescope_json(const json_t *grade) {
    json_t *tests = json_array(), *leaderboard = json_array();
    Text output = {0};
    bool graded = true;
    const json_t *lab, *check;
    for (size_t i = 0; (lab = lab_at(grade, i)); i++) {
        Phrase prefix = lab == grade ? (Phrase){""} : phrase("Lab %.20s, ", string_at(lab, "lab"));
        if (is_ungraded(lab))
            add_ungraded(&output, tests, lab, prefix.text);
        add_to_leaderboard(leaderboard, lab, prefix.text);
        graded = graded && !is_ungraded(lab);
        for (size_t k = 0; (check = check_at(lab, k)); k++)
            json_array_append_new(tests, gradescope_test(check, prefix.text));
    }
    if (json_object_get(grade, "ceiling"))
        text_add(&output, "%s\n", string_at(json_object_get(grade, "ceiling"), "reason"));
    if (json_object_get(grade, "seed"))
        text_add(&output, "The same problems again: ./halolab check %s --seed %.0f\n",
                 lab_at(grade, 0) == grade ? string_at(grade, "lab") : "--all",
                 number_at(grade, "seed"));
    // By default Gradescope would take some of a student's text as markup.
    json_t *results =
        json_pack("{sf so ss ss ss s{ss} so}", "score", number_at(grade, "score"), "output",
                  json_text(text_string(&output)), "output_format", "text", "test_output_format",
                  "text", "test_name_format", "text", "extra_data", "status",
                  graded ? "graded" : "needs_review", "tests", tests);
    if (json_array_size(leaderboard) > 0)
        json_object_set(results, "leaderboard", leaderboard);
    json_decref(leaderboard);
    text_free(&output);
    return results;
}

// `outcome` is JUnit's element for a case that did not pass, or "". Takes the class.
static json_t *junit_case(char *class, const char *name, const char *outcome, const char *message) {
    json_t *json =
        json_pack("{ss ss ss so ss}", "class", class, "name", name, "outcome", outcome, "summary",
                  json_clipped(message, strcspn(message, "\n")), "message", message);
    free(class);
    return json;
}

static json_t *junit_check(const char *suite, const json_t *check) {
    json_t *json = junit_case(format_string("%s.%s", suite, string_at(check, "stage")),
                              string_at(check, "name"),
                              has_status(check, "failed")   ? "failure"
                              : has_status(check, "passed") ? ""
                                                            : "skipped",
                              string_at(check, "message"));
    json_object_set_new(json, "has_points", json_true());
    json_object_set_new(json, "points", json_real(number_at(check, "points")));
    json_object_set_new(json, "max_points", json_real(number_at(check, "max_points")));
    return json;
}

static int count_outcomes(const json_t *cases, const char *outcome) {
    int count = 0;
    for (size_t i = 0; i < json_array_size(cases); i++)
        count += equal(string_at(json_array_get(cases, i), "outcome"), outcome);
    return count;
}

static json_t *junit_suite(const json_t *lab) {
    Phrase name = phrase("lab%.20s", string_at(lab, "lab"));
    json_t *cases = json_array();
    if (is_ungraded(lab))
        json_array_append_new(cases, junit_case(copy_string(name.text), "it can be graded", "error",
                                                string_at(lab, "trouble")));
    for (size_t i = 0; check_at(lab, i); i++)
        json_array_append_new(cases, junit_check(name.text, check_at(lab, i)));
    return json_pack("{ss si si si si so}", "name", name.text, "tests", (int)json_array_size(cases),
                     "failures", count_outcomes(cases, "failure"), "errors",
                     count_outcomes(cases, "error"), "skipped", count_outcomes(cases, "skipped"),
                     "cases", cases);
}

char *junit_xml(const json_t *grade) {
    json_t *suites = json_array(), *data = json_pack("{so}", "suites", suites);
    for (size_t i = 0; lab_at(grade, i); i++)
        json_array_append_new(suites, junit_suite(lab_at(grade, i)));
    Text xml = render("junit.xml", data);
    json_decref(data);
    return text_take(&xml);
}
