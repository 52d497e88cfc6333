// The outcome of checking one answer. grader/report puts it into words, JSON or a page.
#ifndef HALOLAB_GRADER_JUDGE_GRADE_H
#define HALOLAB_GRADER_JUDGE_GRADE_H

#include "grader/lab/lab.h"

enum { STAGE_COUNT = STAGE_SPEED + 1 };
extern const char *const stage_names[STAGE_COUNT];

typedef enum {
    CHECK_BLOCKED, // by an earlier failure
    CHECK_PASSED,
    CHECK_FAILED,
    CHECK_NOT_MEASURED, // the hardware could not show it, or the simulator could not run it
} CheckStatus;

// What a speed check found, for one step or run. All 0 if it has no figure.
typedef struct {
    double seconds, limit;
    double floor, full; // of limit / seconds
    bool measured;      // or else simulated
    // limit / seconds at the size that every answer runs; or at the next size, if that is less.
    double ranked;
} Pace;

// Why a run failed its check, for choosing a hint. What does not apply is 0 or "".
typedef struct {
    int step;       // of the TODO that it reached
    Phrase finding; // the kind of the one that the message tells, or a technique's measure
} Cause;

typedef struct {
    const char *name;
    Stage stage;
    CheckStatus status;
    int points, max_points;
    Text message;
    Text warnings; // for the safety check; they cost nothing
    Cause cause;
    Pace pace;
    // For a technique: the runs that showed all of it, and those that showed its essential part.
    size_t runs_held, runs_with_method;
} Check;

// Why a score is lower than its checks alone would make it.
typedef struct {
    int percent; // 0 if it is not
    Text reason; // a sentence
} Ceiling;

// In the order that the JSON lists them.
typedef enum {
    FOUND_MISTAKE,
    FOUND_STOP, // any other error: it says where a run ended
    FOUND_WARNING,
    FOUND_GROUPS
} FindingGroup;

typedef struct Grade Grade;

// For whoever wants more than the final grade. Either function may be NULL.
typedef struct {
    // Sees each simulated run once its check is settled, and before its files go.
    void (*trial_judged)(void *context, const Grade *grade, const Check *check, const Trial *trial);
    // Until every case has been judged, a later one may still take back a technique's points.
    void (*advanced)(void *context, const Grade *grade, bool all_cases_judged);
    void *context;
} Observer;

// A proof that an answer is wrong need not wait for the rest of its grade.
typedef enum { JUDGE_ALL, JUDGE_ALL_BUT_SPEED, JUDGE_UNTIL_UNSAFE, JUDGE_UNTIL_FAILURE } Extent;

struct Grade {
    const Lab *lab;
    uint32_t seed;
    LIST(Check) checks;   // the build, each case, safety, each technique, each speed
    const Check *trouble; // the first that the simulator could not run
    // Arrays of the distinct ones, over all cases. Each is a finding_json with its `advice`, a
    // `note` in each location, and the `check` that saw it first.
    json_t *findings[FOUND_GROUPS];
    Ceiling ceiling;
    Observer observer;
    Extent extent;
    // For the tests' proofs of known mistakes. The first gives a run less time, and the second lets
    // a miss of speed stand.
    bool is_hurried, times_once;
};

// Every check starts out blocked.
Grade grade_create(const Lab *lab, uint32_t seed);
void grade_free(Grade *grade);

Check *build_check(const Grade *grade);
Check *case_check(const Grade *grade, const Case *test);
Check *safety_check(const Grade *grade);
Check *technique_check(const Grade *grade, const Technique *technique);
Check *speed_check(const Grade *grade, const Speed *speed);
// Sets the status, and all of the points or none.
void settle(Check *check, bool passed);
// "The problem: nx=37 ny=5 nz=11, seed 7", as a line.
void add_problem(Text *message, const Grade *grade, const Settings *size);

// Or the one that could not be graded. NULL if none failed.
const Check *first_to_fix(const Grade *grade);
int grade_exit_status(const Grade *grade);
int grade_score(const Grade *grade);
int grade_max_score(const Grade *grade);

void tell_of_trial(const Grade *grade, const Check *check, const Trial *trial);
void tell_of_advance(const Grade *grade, bool all_cases_judged);

#endif
