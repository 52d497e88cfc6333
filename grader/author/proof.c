#include "grader/author/proof.h"

#include "grader/author/known_mistake.h"
#include "grader/judge/judge.h"
#include "grader/lab/lab_files.h"
#include "grader/report/grade_text.h"
#include "grader/system/files.h"
#include "grader/system/json.h"
#include "grader/system/status.h"
#include "grader/system/tree.h"

#include <ctype.h>
#include <math.h>

enum { PROOF_SEED = 7 };

// A solution is this much faster than full marks need, and a slow mistake that much slower than it.
#define SOLUTION_MARGIN 1.05
#define SLOWER_BY 1.25

typedef struct {
    const Lab *lab;
    Lab shortened;                 // it shares all but its lists of runs
    const char *solution, *folder; // the second holds the answer that is graded
    Grade grade;
    const char *failure; // the first reason why the proof does not hold
    Arena strings;
    bool quick, is_hurried, times_once;
} Proof;

static bool is_alternative(const char *name) {
    return starts_with(name, "alternatives/") && ends_with(name, ".cu");
}

static bool is_known_mistake(const char *name) {
    return starts_with(name, "mistakes/") && ends_with(name, ".patch");
}

Words proof_names(const Lab *lab, bool with_mistakes) {
    Words files = tree_files(solution_required(lab->name)), names = {0};
    ADD_WORDS(&names, "skeleton", "solution");
    FOR_EACH (file, files)
        if (is_alternative(*file) || (with_mistakes && is_known_mistake(*file)))
            ADD_WORDS(&names, *file);
    words_free(&files);
    return names;
}

bool proves_right_answer(const char *name) {
    return equal(name, "solution") || is_alternative(name);
}

char *proof_claim(const char *name) {
    if (equal(name, "skeleton"))
        return copy_string("the skeleton compiles with no warning, and fails at its first TODO");
    return format_string("%s %s", equal(name, "solution") ? "the solution" : name,
                         proves_right_answer(name) ? "gets full marks" : "is caught");
}

PRINTF_LIKE(3) static void require(Proof *proof, bool holds, const char *format, ...) {
    if (holds || proof->failure)
        return;
    Text reason = {0};
    va_list arguments;
    va_start(arguments, format);
    text_add_list(&reason, format, arguments);
    va_end(arguments);
    proof->failure = arena_format(&proof->strings, "%s", text_string(&reason));
    text_free(&reason);
}

static const char *join(Proof *proof, const char *folder, const char *name) {
    return arena_format(&proof->strings, "%s/%s", folder, name);
}

static void copy_solution(Proof *proof) {
    Words files = solution_files(proof->lab);
    FOR_EACH (file, files)
        tree_copy(join(proof, proof->solution, *file), join(proof, proof->folder, *file));
    words_free(&files);
}

static void grade(Proof *proof, Extent extent, int wanted_status) {
    proof->grade = grade_create(proof->lab, PROOF_SEED);
    proof->grade.is_hurried = proof->is_hurried;
    proof->grade.times_once = proof->times_once;
    proof->grade.extent = extent;
    judge_answer(&proof->grade, proof->folder, NULL);
    const Check *build = build_check(&proof->grade);
    require(proof,
            build->status == CHECK_PASSED || wanted_status == STATUS_FAILED ||
                !strstr(text_string(&build->message), "No such file"),
            "a file that it includes is missing: list it under `given` in lab.yml");
    int status = grade_exit_status(&proof->grade);
    require(proof, status == wanted_status, "the check's exit status is %d, not %d", status,
            wanted_status);
}

static void require_no_warning(Proof *proof) {
    const Check *build = build_check(&proof->grade);
    require(proof, build->status == CHECK_PASSED, "it does not compile");
    require(proof,
            build->message.length == 0 &&
                json_array_size(proof->grade.findings[FOUND_WARNING]) == 0,
            "there is a warning");
}

// The least of its speeds, each over the speed that full marks need. NAN if nothing was timed.
static double speed_margin(const Grade *grade) {
    double least = NAN;
    FOR_EACH (check, grade->checks)
        if (check->pace.seconds > 0)
            least = fmin(least, check->pace.limit / check->pace.seconds / check->pace.full);
    return least;
}

// On one line, with single spaces.
static const char *first_thing(Proof *proof) {
    const Check *first = first_to_fix(&proof->grade);
    if (!first)
        return "";
    char *words = arena_format(&proof->strings, "%s %s", first->name, text_string(&first->message));
    char *end = words;
    for (const char *at = words; *at; at++)
        if (!isspace((unsigned char)*at) || (end > words && end[-1] != ' '))
            *end++ = isspace((unsigned char)*at) ? ' ' : *at;
    *end = '\0';
    return words;
}

// The first that holds the code and is no comment; or 0.
static int line_holding(Proof *proof, const char *code) {
    Text source = tree_read(join(proof, proof->folder, proof->lab->source));
    int found = 0, number = 1;
    char *rest = source.bytes;
    for (const char *line; !found && (line = strsep(&rest, "\n")); number++)
        if (!starts_with(line + strspn(line, " "), "//") && strstr(line, code))
            found = number;
    text_free(&source);
    return found;
}

static void require_line_named(Proof *proof, const char *code) {
    const char *source = proof->lab->source;
    int line = line_holding(proof, code);
    require(proof, line > 0, "no line holds: %s", code);
    bool named = false;
    for (const char *at = first_thing(proof); (at = strstr(at, source));) {
        at += strlen(source);
        named |= (*at == ':' || *at == '(') && strtol(at + 1, NULL, 10) == line;
    }
    require(proof, named, "line %d is not named", line);
}

static void prove_skeleton(Proof *proof) {
    Words files = answer_files(proof->lab);
    FOR_EACH (file, files) {
        char *skeleton = kit_skeleton(proof->lab->name, *file);
        tree_write_in(proof->folder, *file, skeleton);
        free(skeleton);
    }
    words_free(&files);
    grade(proof, JUDGE_ALL, STATUS_FAILED);
    require_no_warning(proof);
    require_line_named(proof, "TODO(1,");
}

static void prove_right(Proof *proof, const char *name) {
    copy_solution(proof);
    if (is_alternative(name)) {
        const char *source = join(proof, proof->solution, name);
        const char *makefile =
            arena_format(&proof->strings, "%.*s.mk", (int)(strlen(source) - strlen(".cu")), source);
        tree_copy(source, join(proof, proof->folder, proof->lab->source));
        if (tree_has(makefile))
            tree_copy(makefile, join(proof, proof->folder, "Makefile"));
    }
    grade(proof, JUDGE_ALL, STATUS_PASSED);
    require_no_warning(proof);
    require(proof, grade_score(&proof->grade) == grade_max_score(&proof->grade),
            "it does not get full marks");
    if (!is_alternative(name) && proof->lab->speeds.count > 0)
        require(proof, speed_margin(&proof->grade) >= SOLUTION_MARGIN,
                "it is not 5%% faster than full marks need");
}

static void keep_runs_that_show_technique(Proof *proof) {
    Lab *lab = &proof->shortened;
    *lab = *proof->lab;
    lab->cases = (__typeof__(lab->cases)){0};
    FOR_EACH (test, proof->lab->cases) {
        Case kept = *test;
        kept.also = (__typeof__(kept.also)){0};
        FOR_EACH (run, test->also)
            if (run->shows_technique)
                PUSH(kept.also, *run);
        if (kept.shows_technique || kept.also.count > 0)
            PUSH(lab->cases, kept);
    }
    proof->lab = lab;
}

static void require_caught(Proof *proof, const KnownMistake *mistake) {
    bool timed = mistake->slow || mistake->scored || mistake->stage == STAGE_SPEED;
    if (proof->quick && !mistake->scored &&
        (mistake->stage == STAGE_TECHNIQUE || mistake->stage == STAGE_SPEED))
        keep_runs_that_show_technique(proof);
    proof->times_once = proof->quick && !mistake->scored;
    FOR_EACH (words, mistake->says)
        proof->is_hurried |= proof->quick && strstr(*words, "was still running");
    grade(proof,
          timed                                            ? JUDGE_ALL
          : mistake->stage == STAGE_SAFETY                 ? JUDGE_UNTIL_UNSAFE
          : mistake->stage == STAGE_RESULT && proof->quick ? JUDGE_UNTIL_FAILURE
                                                           : JUDGE_ALL_BUT_SPEED,
          mistake->exit_status);
    const Check *first = first_to_fix(&proof->grade);
    require(proof, first && first->stage == mistake->stage, "it is caught by %s, not by %s",
            first ? stage_names[first->stage] : "nothing", stage_names[mistake->stage]);
    const char *kind = string_at(json_array_get(proof->grade.findings[FOUND_MISTAKE], 0), "kind");
    if (mistake->stage == STAGE_SAFETY)
        require(proof, equal(kind, mistake->kind.text), "the kind is '%s', not '%s'", kind,
                mistake->kind.text);
    if (mistake->slow)
        require(proof, speed_margin(&proof->grade) <= SOLUTION_MARGIN / SLOWER_BY,
                "it does not take 25%% longer than a solution may");
    int percent = 100 * grade_score(&proof->grade) / (int)fmax(1, grade_max_score(&proof->grade));
    if (mistake->scored)
        require(proof, percent >= mistake->least_percent && percent <= mistake->most_percent,
                "it scores %d%%, not %d to %d", percent, mistake->least_percent,
                mistake->most_percent);
    FOR_EACH (words, mistake->says)
        require(proof, strstr(first_thing(proof), *words), "it does not say: %s", *words);
    FOR_EACH (code, mistake->lines)
        require_line_named(proof, *code);
}

static void prove_mistake(Proof *proof, const char *name) {
    const char *patch = join(proof, proof->solution, name);
    copy_solution(proof);
    KnownMistake mistake;
    char *error = known_mistake_read(&mistake, patch);
    if (!error)
        error = known_mistake_apply(patch, proof->folder);
    if (error)
        require(proof, false, "%s", error);
    else
        require_caught(proof, &mistake);
    known_mistake_free(&mistake);
    free(error);
}

int prove(const Lab *lab, const char *name, bool quick) {
    char *folder = scratch_folder("answer");
    Proof proof = {
        .lab = lab, .quick = quick, .solution = solution_required(lab->name), .folder = folder};
    if (equal(name, "skeleton"))
        prove_skeleton(&proof);
    else if (proves_right_answer(name))
        prove_right(&proof, name);
    else
        prove_mistake(&proof, name);
    if (proof.failure && proof.grade.lab)
        grade_print(&proof.grade, NULL, false);
    if (proof.failure)
        printf("\nNot proved: %s\n", proof.failure);
    int status = proof.failure ? STATUS_FAILED : STATUS_PASSED;
    grade_free(&proof.grade);
    FOR_EACH (test, proof.shortened.cases)
        LIST_FREE(test->also);
    LIST_FREE(proof.shortened.cases);
    arena_free(&proof.strings);
    free(folder);
    return status;
}
