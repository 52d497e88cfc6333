#include "grader/report/grade_text.h"

#include "grader/judge/leaderboard.h"
#include "grader/system/terminal.h"

enum { NAME_COLUMN = 32 };

static const struct {
    const char *shown;
    Colour colour;
} statuses[] = {[CHECK_BLOCKED] = {"blocked     ", FAINT},
                [CHECK_PASSED] = {"passed      ", GREEN},
                [CHECK_FAILED] = {"FAILED      ", RED},
                [CHECK_NOT_MEASURED] = {"not measured", YELLOW}};

// A remark on a check that did not fail is shown once, however many checks share it.
static bool has_new_remark(const Grade *grade, const Check *check) {
    if (check->status == CHECK_FAILED || check->status == CHECK_BLOCKED || check->points == 0)
        return false;
    for (const Check *earlier = grade->checks.items; earlier < check; earlier++)
        if (equal(text_string(&earlier->message), text_string(&check->message)))
            return false;
    return check->message.length > 0;
}

static void print_check(const Grade *grade, const Check *check) {
    printf("%-10s ", stage_names[check->stage]);
    print_coloured(stdout, statuses[check->status].colour, statuses[check->status].shown);
    Phrase points = check->stage == STAGE_SAFETY
                        ? phrase("   -")
                        : phrase("%3d/%d", check->points, check->max_points);
    printf(" %-7s ", points.text);
    print_message(stdout, check->name, NAME_COLUMN, NAME_COLUMN);
    print_message(stdout,
                  text_string(has_new_remark(grade, check) ? &check->message : &check->warnings), 0,
                  11);
}

void grade_print(const Grade *grade, const char *again, bool has_hints) {
    FOR_EACH (check, grade->checks)
        print_check(grade, check);
    const Check *first = first_to_fix(grade);
    if (first) {
        char *heading = format_string("\n%s: %s%s\n\n",
                                      grade->trouble ? "Could not grade" : "First thing to fix",
                                      first->name, grade->trouble ? "" : " (not passed yet)");
        print_message(stdout, heading, 0, 0);
        free(heading);
        print_message(stdout, text_string(&first->message), 0, 2);
    }
    bool repeats = again && first && first->stage != STAGE_BUILD;
    if (repeats)
        printf("\nThe same problems again: %s\n", again);
    if (first && has_hints && !grade->trouble)
        printf("%sIf you are stuck: %s hint %s\n", repeats ? "" : "\n", typed_program(),
               grade->lab->number);
    if (grade->ceiling.percent) {
        printf("\n");
        print_message(stdout, text_string(&grade->ceiling.reason), 0, 0);
    }
    if (leaderboard_figure(grade) > 0)
        printf("\nFor the leaderboard: %.1f%% of the limit's speed, simulated.\n",
               leaderboard_figure(grade));
    if (is_past_belief(grade))
        printf("\nThere is no figure for the leaderboard: over %d%% of the limit's speed is not "
               "ranked.\n",
               HIGHEST_FIGURE);
    if (!grade->trouble)
        printf("\nScore: %d/%d\n", grade_score(grade), grade_max_score(grade));
}
