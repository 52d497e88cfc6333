// The solution of the lab named by $LAB must fail with any one of the mistakes of mutate.sh, unless
// the lab's equivalent.txt says why that is none. With a race, it must also score 40 to 70.
//
// It tries every wait and a seeded sample of the rest. With MUTANTS=all it tries them all.
#include "common/settings/random.h"
#include "grader/judge/judge.h"
#include "grader/lab/lab_files.h"
#include "grader/system/files.h"
#include "grader/system/status.h"
#include "grader/system/tree.h"
#include "support/tests/scratch.h"

enum { SAMPLED = 2, SEED = 7, LEAST_WITH_RACE = 40, MOST_WITH_RACE = 70 };

typedef struct {
    Lab lab;
    const char *solution, *folder;
    int faults;
} Campaign;

// Leaves its output in the answer's source.
static void mutate(const Campaign *campaign, const char *number) {
    Command command = {.folder = campaign->folder};
    ADD_WORDS(&command.arguments, "bash", "-c", "\"$1\" \"$2/$3\" $4 >\"$3\"", "bash",
              kit_path("solutions/tests/mutate.sh"), campaign->solution, campaign->lab.source,
              number);
    Ending ending = job_run(&command);
    ck_assert(ended_well(&ending) && ending.output_bytes == 0);
}

static Words lines_of(const char *folder, const char *file) {
    char *path = format_string("%s/%s", folder, file);
    Text text = tree_has(path) ? tree_read(path) : (Text){0};
    Words lines = {0};
    for (char *rest = text.bytes, *line; (line = strsep(&rest, "\n"));)
        if (*line && *line != '#')
            ADD_WORDS(&lines, line);
    text_free(&text);
    free(path);
    return lines;
}

// Without its kind and its line's number.
static const char *key_of(const char *mutant) {
    return strchr(strchr(mutant, ' ') + 1, ' ') + 1;
}

static bool is_among(const Words *keys, const char *mutant) {
    FOR_EACH (key, *keys)
        if (equal(*key, key_of(mutant)))
            return true;
    return false;
}

static void try_mutant(Campaign *campaign, size_t index, const char *mutant, bool scored) {
    mutate(campaign, phrase("%zu", index + 1).text);
    Grade grade = grade_create(&campaign->lab, SEED);
    grade.extent = scored ? JUDGE_ALL_BUT_SPEED : JUDGE_UNTIL_FAILURE;
    judge_answer(&grade, campaign->folder, NULL);
    const Check *first = first_to_fix(&grade);
    int score = grade_score(&grade);
    // A capture that lacks a wait fails at once, on real GPUs too, so that is no race.
    bool is_race =
        first && first->stage == STAGE_SAFETY && !equal(first->cause.finding.text, "bad-capture");
    const char *verdict = !first                        ? "SURVIVES"
                          : grade.trouble               ? "UNGRADED"
                          : first->stage == STAGE_BUILD ? (scored ? "UNGRADED" : "unbuilt")
                          : scored && is_race && (score < LEAST_WITH_RACE || score > MOST_WITH_RACE)
                              ? "MISSCORED"
                              : "caught";
    campaign->faults += *verdict < 'a';
    printf("%s %s %s\n", verdict, scored ? phrase("%d", score).text : "-", mutant);
    fflush(stdout);
    grade_free(&grade);
}

static void open_campaign(Campaign *campaign) {
    campaign->lab = lab_opened(lab_required(getenv("LAB")));
    campaign->solution = solution_required(campaign->lab.name);
    campaign->folder = scratch_folder("mutant");
    Words files = solution_files(&campaign->lab);
    FOR_EACH (file, files)
        tree_copy(format_string("%s/%s", campaign->solution, *file),
                  format_string("%s/%s", campaign->folder, *file));
    words_free(&files);
}

START_TEST(no_mutant_survives) {
    Campaign campaign = {0};
    open_campaign(&campaign);
    mutate(&campaign, "");
    Words mutants = lines_of(campaign.folder, campaign.lab.source);
    Words equivalents = lines_of(campaign.solution, "equivalent.txt");
    FOR_EACH (key, equivalents) {
        bool exists = false;
        FOR_EACH (mutant, mutants)
            exists |= equal(key_of(*mutant), *key);
        ck_assert_msg(exists, "equivalent.txt has no such mutant: %s", *key);
    }
    bool all = getenv("MUTANTS") != NULL, *sampled = allocate(mutants.count, sizeof(bool));
    Random random = random_for(SEED, mutants.count);
    for (size_t i = 0; i < SAMPLED && i < mutants.count; i++)
        sampled[random_between(&random, 0, (int)mutants.count - 1)] = true;
    for (size_t i = 0; i < mutants.count; i++) {
        bool is_wait = starts_with(mutants.items[i], "wait ");
        // Under MPI a whole grade takes seconds.
        if ((all || is_wait || sampled[i]) && !is_among(&equivalents, mutants.items[i]))
            try_mutant(&campaign, i, mutants.items[i],
                       is_wait && (all || i == 0 || !campaign.lab.may_use_mpi));
    }
    ck_assert_int_eq(campaign.faults, 0);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = scratch_case();
    if (getenv("MUTANTS"))
        tcase_set_timeout(tests, 0);
    tcase_add_test(tests, no_mutant_survives);
    return suite_of("mutations", tests);
}
