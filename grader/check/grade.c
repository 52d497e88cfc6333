#include "grader/check/grade.h"

#include "grader/system/files.h"
#include "grader/system/status.h"
#include "grader/terminal.h"

static const char *const stage_names[] = {"build", "result", "technique"};

static const struct {
    const char *json, *shown;
    Colour colour;
} statuses[] = {[CHECK_BLOCKED] = {"blocked", "blocked     ", FAINT},
                [CHECK_PASSED] = {"passed", "passed      ", GREEN},
                [CHECK_FAILED] = {"failed", "FAILED      ", RED},
                [CHECK_NOT_MEASURED] = {"not_measured", "not measured", YELLOW}};

Grade grade_create(const Lab *lab, uint32_t seed) {
    Grade grade = {.lab = lab, .seed = seed};
    PUSH(grade.checks,
         {.name = "it compiles", .stage = STAGE_BUILD, .max_points = lab->build_points});
    FOR_EACH (test, lab->cases)
        PUSH(grade.checks, {.name = test->name, .stage = test->stage, .max_points = test->points});
    FOR_EACH (technique, lab->techniques)
        PUSH(grade.checks,
             {.name = technique->name, .stage = STAGE_TECHNIQUE, .max_points = technique->points});
    return grade;
}

void grade_free(Grade *grade) {
    FOR_EACH (check, grade->checks)
        text_free(&check->message);
    LIST_FREE(grade->checks);
}

Check *build_check(const Grade *grade) {
    return grade->checks.items;
}

Check *case_check(const Grade *grade, const Case *test) {
    return grade->checks.items + 1 + (test - grade->lab->cases.items);
}

Check *technique_check(const Grade *grade, const Technique *technique) {
    const Lab *lab = grade->lab;
    return grade->checks.items + 1 + lab->cases.count + (technique - lab->techniques.items);
}

void settle(Check *check, bool passed) {
    check->status = passed ? CHECK_PASSED : CHECK_FAILED;
    check->points = passed ? check->max_points : 0;
}

static const Check *first_with(const Grade *grade, CheckStatus status) {
    FOR_EACH (check, grade->checks)
        if (check->status == status)
            return check;
    return NULL;
}

int grade_exit_status(const Grade *grade) {
    if (grade->trouble)
        return STATUS_TROUBLE;
    return first_with(grade, CHECK_FAILED) || first_with(grade, CHECK_BLOCKED) ? STATUS_FAILED
                                                                               : STATUS_PASSED;
}

static void add_up(const Grade *grade, int *score, int *max_score) {
    *score = *max_score = 0;
    FOR_EACH (check, grade->checks) {
        *score += check->points;
        *max_score += check->max_points;
    }
}

// A remark on a check that did not fail is shown once, however many checks share it.
static bool has_new_remark(const Grade *grade, const Check *check) {
    if (check->status == CHECK_FAILED || check->status == CHECK_BLOCKED || check->points == 0)
        return false;
    for (const Check *earlier = grade->checks.items; earlier < check; earlier++)
        if (equal(text_string(&earlier->message), text_string(&check->message)))
            return false;
    return check->message.length > 0;
}

void grade_print(const Grade *grade, const char *again) {
    FOR_EACH (check, grade->checks) {
        printf("%-10s ", stage_names[check->stage]);
        print_coloured(stdout, statuses[check->status].colour, statuses[check->status].shown);
        printf(" %3d/%-3d %s\n", check->points, check->max_points, check->name);
        if (has_new_remark(grade, check))
            print_message(stdout, text_string(&check->message), 0, 11);
    }
    const Check *first = grade->trouble ? grade->trouble : first_with(grade, CHECK_FAILED);
    if (first) {
        printf("\n%s: %s\n\n", grade->trouble ? "Could not grade" : "First thing to fix",
               first->name);
        print_message(stdout, text_string(&first->message), 0, 2);
    }
    if (first && first->stage != STAGE_BUILD)
        printf("\nThe same problems again: %s\n", again);
    int score, max_score;
    add_up(grade, &score, &max_score);
    if (!grade->trouble)
        printf("\nScore: %d/%d\n", score, max_score);
}

json_t *grade_json(const Grade *grade) {
    json_t *checks = json_array();
    FOR_EACH (check, grade->checks) {
        const Text *message = &check->message;
        char *trimmed = format_string("%.*s", (int)message->length - (message->length > 0),
                                      text_string(message));
        json_array_append_new(checks, json_pack("{ss ss ss si si so}", "name", check->name, "stage",
                                                stage_names[check->stage], "status",
                                                statuses[check->status].json, "points",
                                                check->points, "max_points", check->max_points,
                                                "message", json_text(trimmed)));
        free(trimmed);
    }
    int score, max_score;
    add_up(grade, &score, &max_score);
    return json_pack("{si ss sI si si so}", "format", 1, "lab", grade->lab->number, "seed",
                     (json_int_t)grade->seed, "score", score, "max_score", max_score, "checks",
                     checks);
}
