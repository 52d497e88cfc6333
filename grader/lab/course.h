// An instructor's course file: points, thresholds, machines and deadlines, over those of lab.yml.
#ifndef HALOLAB_GRADER_LAB_COURSE_H
#define HALOLAB_GRADER_LAB_COURSE_H

#include "grader/lab/lab.h"
#include "grader/system/dates.h"
#include "grader/system/words.h"

#define COURSE_FILE "course.yml"

typedef struct Course Course;

// Points that the instructor gives by hand, such as a report's.
typedef struct {
    const char *name;
    double max_points;
} Mark;

typedef LIST(Mark) Marks;
enum { MOST_MARKS = 8 };

// How a term's labs add up.
typedef struct {
    int slip_days, drop_lowest;
} TermRules;

// With NULL it opens the workspace's course.yml, or else gives a course that changes nothing. Gives
// up at a mistake in the file. Warns of changes that `halolab verify` has not proved.
Course *course_open(const char *path);
// Without that warning.
Course *course_open_quietly(const char *path);
// Sets `error` to NULL, or to the mistake. The caller frees it, and the course in either case.
Course *course_read(const char *path, char **error);
void course_free(Course *course);

// NULL if there is no file.
const char *course_path(const Course *course);
// The secret that grading seeds are drawn from, or NULL.
const char *course_secret(const Course *course);
Deadline course_deadline(const Course *course, const Lab *lab);
// These last as long as the course.
Marks course_marks(const Course *course, const Lab *lab);
// The labs that have a weight. The caller frees the list.
Words course_weighted_labs(const Course *course);
// Negative if the lab has none.
double course_weight(const Course *course, const char *lab);
TermRules course_term_rules(const Course *course);
// Whether a learner who has passed the lab may see the answers to its lesson's questions.
bool course_shows_answers(const Course *course, const char *lab);
// Whether the leaderboard that students get has their names.
bool course_shows_names(const Course *course);
// answer_open has done this to its lab.
void course_apply(const Course *course, Lab *lab);

// Writes FOLDER/course.yml as students may see it, with the machine files that it names in
// machines/. It holds only what changes a check: no secret, no deadline. With a `lab`, it covers
// that alone. The same course always gives the same bytes.
void course_write_for_checking(const Course *course, const Lab *lab, const char *folder);
// For a students' copy, which must also say whose answers are withheld.
void course_write_for_labs(const Course *course, const Words *labs, const char *folder);

// Once the lab's right answers have passed under this course.
void course_record_proof(const Course *course, const char *lab);
void course_ask_for_proof(const Course *course);

#endif
