// A problem that labs are set on: a folder with a header, a harness and a judge. See
// docs/problems.md.
#ifndef HALOLAB_GRADER_RUN_PROBLEM_H
#define HALOLAB_GRADER_RUN_PROBLEM_H

#include "common/judging/judge.h"
#include "grader/run/trial.h"

// Where a workspace or a handout keeps its own.
#define PROBLEMS_FOLDER "problems"
// A check in the sandbox sees no problem's sources. This then names what they were built into.
#define BUILT_PROBLEM_VARIABLE "HALOLAB_BUILT_PROBLEM"

typedef struct {
    const char *name;
    const char *folder;
    const char *header;       // NULL if its answers are whole programs
    const char *built_folder; // with its harness and its judge; NULL if that is the kit's own
    Judge judge;
} ProblemKind;

// NULL, or why a problem cannot have this name.
const char *problem_name_error(const char *name);
// The workspace's of that name, or else the kit's; or NULL.
const char *problem_folder(const char *name);
// Builds it if it must. It lasts as long as the program. NULL with an error for the caller to free.
const ProblemKind *problem_named(const char *name, char **error);

// The kit's, even if the workspace has one of that name.
const ProblemKind *shipped_problem_named(const char *name, char **error);

// These are for a trial that ran to its end. 1 means that all of the output is right.
double right_share(const ProblemKind *problem, const Trial *trial);
void explain_wrong_output(Text *text, const ProblemKind *problem, const Trial *trial);
// Returns whether any of it is wrong. It draws nothing if the problem has no figure.
bool draw_output(Figure *figure, const ProblemKind *problem, const Trial *trial);
// Likewise nothing, unless the problem's judge can `illustrate`.
void draw_illustration(Figure *figure, const ProblemKind *problem, const Trial *trial);

#endif
