#include "grader/run/problem.h"

#include "common/judging/array.h"
#include "grader/run/owners.h"
#include "grader/run/problem_build.h"
#include "grader/system/files.h"
#include "grader/system/tree.h"
#include "grader/workspace/kit.h"

#include <ctype.h>
#include <dlfcn.h>

#define KIT_PROBLEMS "common/problems"

enum { LONGEST_NAME = 24 };

static Arena strings;
static LIST(ProblemKind *) loaded;

const char *problem_name_error(const char *name) {
    // The name is a header's, and a part of a library's beside the harness's other files.
    static const char *const taken[] = {"lab", "mpi", "inputs", "reference", "figure"};
    for (size_t i = 0; i < COUNT_OF(taken); i++)
        if (equal(name, taken[i]))
            return "the kit uses that name for a file of its own";
    if (!islower((unsigned char)*name) || strlen(name) > LONGEST_NAME ||
        name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")])
        return "a problem is named like matrix_product: small letters, digits and _, 24 at most";
    return NULL;
}

static const char *own_folder(const char *name) {
    const char *folder = workspace_path(arena_format(&strings, PROBLEMS_FOLDER "/%s", name));
    return tree_has(folder) ? folder : NULL;
}

static const char *shipped_problem_folder(const char *name) {
    const char *folder = kit_path(arena_format(&strings, KIT_PROBLEMS "/%s", name));
    return tree_has(folder) ? folder : NULL;
}

const char *problem_folder(const char *name) {
    return own_folder(name) ? own_folder(name) : shipped_problem_folder(name);
}

static char *no_such_problem(const char *name) {
    const char *const folders[] = {kit_path(KIT_PROBLEMS), workspace_path(PROBLEMS_FOLDER)};
    Text text = {0};
    text_add(&text, "there is no problem `%s`. These exist:", name);
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        Words names = tree_names_if_any(folders[i]);
        FOR_EACH (other, names)
            if (!problem_name_error(*other))
                text_add(&text, " %s", *other);
        words_free(&names);
    }
    return text_take(&text);
}

static const char *dimensions_error(const Dimension *dimensions) {
    const Dimension *gpus = NULL;
    for (int i = 0; dimensions && dimensions[i].name; i++) {
        if (i == MOST_DIMENSIONS || strlen(dimensions[i].name) >= SETTING_NAME_SIZE)
            return "has over 24 dimensions, or one with a name of over 23 letters";
        if (dimensions[i].least > dimensions[i].most)
            return "has a dimension whose least is above its most";
        if (equal(dimensions[i].name, "gpus"))
            gpus = &dimensions[i];
    }
    return gpus && gpus->least >= 1 && gpus->most <= MOST_GPUS
               ? NULL
               : "needs a dimension `gpus`, within 1 to MOST_GPUS";
}

static const char *judge_error(const Judge *judge) {
    if (!judge)
        return "is not defined";
    if (!judge->add_variables)
        return "needs add_variables";
    if (!judge->expected && !(judge->right_share && judge->explain))
        return "needs expected, or else right_share and explain";
    if (judge->timed_units && !judge->unit)
        return "has timed_units, and so needs a unit";
    return dimensions_error(judge->dimensions);
}

static double one_unit(const Settings *size) {
    (void)size;
    return 1;
}

static char *load_judge(ProblemKind *problem) {
    const char *folder = problem->built_folder ? problem->built_folder : kit_library_folder();
    void *library =
        dlopen(arena_format(&strings, "%s/" JUDGE_FILE, folder, problem->name), RTLD_NOW);
    if (!library)
        return format_string("cannot load the problem's judge: %s", dlerror());
    const Judge *judge = dlsym(library, "problem_judge");
    if (judge_error(judge))
        return format_string("problem_judge in %s/judge.c %s", shown_path(problem->folder),
                             judge_error(judge));
    problem->judge = *judge;
    if (judges_whole_programs(judge))
        problem->header = NULL;
    else if (problem->built_folder && !tree_has(problem->header))
        return format_string(
            "the problem in %s needs the files %s.h and harness.c, or else a judge "
            "with write_input. See docs/problems.md.",
            shown_path(problem->folder), problem->name);
    if (judge->unit && !judge->timed_units)
        problem->judge.timed_units = one_unit;
    return NULL;
}

static char *load(ProblemKind *problem, bool own) {
    const char *name = problem->name, *built = getenv(BUILT_PROBLEM_VARIABLE);
    char *error = NULL;
    if (problem_name_error(name))
        return format_string("`%s` cannot be a problem: %s", name, problem_name_error(name));
    if (!(problem->folder = built ? built : own ? own_folder(name) : shipped_problem_folder(name)))
        return no_such_problem(name);
    problem->header = arena_format(&strings, "%s/%s.h", problem->folder, name);
    problem->built_folder = built;
    if (!built && own)
        problem->built_folder = problem_build(name, problem->folder, &error);
    return error ? error : load_judge(problem);
}

static const ProblemKind *open_problem(const char *name, bool own, char **error) {
    *error = NULL;
    FOR_EACH (known, loaded)
        if (equal((*known)->name, name) && ((*known)->built_folder != NULL) == own)
            return *known;
    ProblemKind problem = {.name = arena_format(&strings, "%s", name)};
    if ((*error = load(&problem, own)))
        return NULL;
    PUSH(loaded, arena_copy(&strings, &problem, sizeof problem));
    return LAST(loaded);
}

const ProblemKind *problem_named(const char *name, char **error) {
    return open_problem(name, getenv(BUILT_PROBLEM_VARIABLE) || own_folder(name), error);
}

const ProblemKind *shipped_problem_named(const char *name, char **error) {
    return open_problem(name, false, error);
}

static Owners find_owners(const void *trial, const char *phase, uint64_t output_bytes) {
    return owners_of_output(trial, phase, output_bytes);
}

static bool repeat(const void *original, const Settings *settings, AttemptVisitor *visit,
                   void *context);

static Attempt attempt_of(const Trial *trial) {
    return (Attempt){trial->settings, trial->report, trial->folder,
                     trial,           find_owners,   trial->no_reruns ? NULL : repeat};
}

static bool repeat(const void *original, const Settings *settings, AttemptVisitor *visit,
                   void *context) {
    Trial trial = trial_like(original);
    trial.settings = *settings;
    trial_run(&trial);
    bool finished = trial_finished(&trial);
    Attempt attempt = attempt_of(&trial);
    if (finished)
        visit(&attempt, context);
    trial_free(&trial);
    return finished;
}

double right_share(const ProblemKind *problem, const Trial *trial) {
    const Judge *judge = &problem->judge;
    Attempt attempt = attempt_of(trial);
    return judge->right_share ? judge->right_share(&attempt)
                              : array_right_share(judge->expected(&trial->settings), &attempt);
}

void explain_wrong_output(Text *text, const ProblemKind *problem, const Trial *trial) {
    const Judge *judge = &problem->judge;
    Attempt attempt = attempt_of(trial);
    if (judge->explain)
        judge->explain(text, &attempt);
    else
        array_explain(text, judge->expected(&trial->settings), &attempt);
}

bool draw_output(Figure *figure, const ProblemKind *problem, const Trial *trial) {
    const Judge *judge = &problem->judge;
    Attempt attempt = attempt_of(trial);
    if (judge->draw)
        return judge->draw(figure, &attempt);
    return judge->expected && array_draw(figure, judge->expected(&trial->settings), &attempt);
}

void draw_illustration(Figure *figure, const ProblemKind *problem, const Trial *trial) {
    Attempt attempt = attempt_of(trial);
    if (problem->judge.illustrate)
        problem->judge.illustrate(figure, &attempt);
}
