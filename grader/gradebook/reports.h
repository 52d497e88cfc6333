// Writes what an instructor gets from a graded class: gradebooks, feedback and the class's page.
#ifndef HALOLAB_GRADER_REPORTS_H
#define HALOLAB_GRADER_REPORTS_H

#include "grader/intake/intake.h"
#include "grader/lab/course.h"

// A file of results is JSON:
//   format      1
//   status      "graded", or "needs_review"
//   reason      for needs_review
//   seed, on    `on` is "sim" or "gpu"
//   kit, nvcc   their versions
//   page        the SHA-256 of its page's file, if it has one
//   check       as `check --json` writes it; needs_review may lack it
typedef struct {
    const Submission *submission;
    const char *result; // that file's path; NULL if the submission has no folder
    const char *page;   // the path of what the page of `check --html` shows, as JSON; or NULL
} Graded;

typedef struct {
    const Lab *lab;
    const char *folder;        // --out
    const char *roster;        // --roster, or NULL
    const char *roster_column; // --column, or NULL
    const char *teams;         // --teams, or NULL
    Deadline deadline;
    Marks marks;
    bool leaderboard_names; // students may see them
    const Intake *intake;
    LIST(Graded) graded; // one for each submission, in the intake's order
} Class;

// Before any grading, with `graded` still empty: gives up if the roster or the instructor's
// adjustments cannot be used.
void reports_check_inputs(const Class *students);

typedef struct {
    size_t submission;
    time_t due;
} CloneDue;

typedef LIST(CloneDue) CloneDues;

// When each student's clone was due, with their extension.
CloneDues clone_dues(const Class *students);
// Replaces each report whole, prints a summary, and returns how many rows still need review. The
// same class always gives the same bytes.
size_t reports_write(const Class *students);

#endif
