#include "grader/report/grade_json.h"

#include "grader/judge/leaderboard.h"
#include "grader/system/json.h"

static const char *const status_names[] = {[CHECK_BLOCKED] = "blocked",
                                           [CHECK_PASSED] = "passed",
                                           [CHECK_FAILED] = "failed",
                                           [CHECK_NOT_MEASURED] = "not_measured"};

static json_t *pace_json(const Pace *pace) {
    return json_pack("{ss sf sf sf sf sf}", "on", pace->measured ? "gpu" : "sim", "seconds",
                     pace->seconds, "limit_seconds", pace->limit, "fraction",
                     pace->limit / pace->seconds, "floor", pace->floor, "full", pace->full);
}

static json_t *without_details(const json_t *detailed) {
    json_t *finding = json_deep_copy(detailed), *location;
    json_object_del(finding, "advice");
    json_object_del(finding, "check");
    size_t i;
    json_array_foreach (json_object_get(finding, "locations"), i, location)
        json_object_del(location, "note");
    return finding;
}

json_t *grade_json(const Grade *grade) {
    json_t *checks = json_array();
    FOR_EACH (check, grade->checks) {
        char *trimmed =
            format_string("%s%s", text_string(&check->message), text_string(&check->warnings));
        trimmed[strlen(trimmed) - (*trimmed != '\0')] = '\0';
        json_array_append_new(checks, json_pack("{ss ss ss si si so}", "name", check->name, "stage",
                                                stage_names[check->stage], "status",
                                                status_names[check->status], "points",
                                                check->points, "max_points", check->max_points,
                                                "message", json_text(trimmed)));
        free(trimmed);
        if (check->pace.seconds > 0)
            json_object_set_new(json_array_get(checks, json_array_size(checks) - 1), "speed",
                                pace_json(&check->pace));
    }
    json_t *findings = json_array();
    for (int group = 0; group < FOUND_GROUPS; group++)
        for (size_t i = 0; i < json_array_size(grade->findings[group]); i++)
            json_array_append_new(findings,
                                  without_details(json_array_get(grade->findings[group], i)));
    json_t *json =
        json_pack("{si ss sI si si so so}", "format", 1, "lab", grade->lab->number, "seed",
                  (json_int_t)grade->seed, "score", grade_score(grade), "max_score",
                  grade_max_score(grade), "checks", checks, "findings", findings);
    if (grade->ceiling.percent)
        json_object_set_new(json, "ceiling",
                            json_pack("{si so}", "percent", grade->ceiling.percent, "reason",
                                      json_text(text_string(&grade->ceiling.reason))));
    if (leaderboard_figure(grade) > 0)
        json_object_set_new(json, "leaderboard", json_real(leaderboard_figure(grade)));
    if (grade->trouble)
        json_object_set(
            json, "trouble",
            json_object_get(json_array_get(checks, (size_t)(grade->trouble - grade->checks.items)),
                            "message"));
    return json;
}

json_t *partial_grade_json(const Grade *grade, bool all_cases_judged) {
    Grade partial = *grade;
    partial.checks.items = allocate(grade->checks.count, sizeof(Check));
    for (size_t i = 0; i < grade->checks.count; i++) {
        Check check = grade->checks.items[i];
        if (check.stage == STAGE_TECHNIQUE && !all_cases_judged)
            check =
                (Check){.name = check.name, .stage = check.stage, .max_points = check.max_points};
        partial.checks.items[i] = check;
    }
    partial.trouble = NULL;
    json_t *json = grade_json(&partial);
    free(partial.checks.items);
    return json;
}

const json_t *first_failure(const json_t *grade) {
    const json_t *first = NULL, *one;
    size_t i;
    json_array_foreach (json_object_get(grade, "checks"), i, one)
        if (equal(string_at(one, "status"), "failed") &&
            (!first || equal(string_at(one, "stage"), "safety")))
            first = one;
    return first;
}
