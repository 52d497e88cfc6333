// The class as rows, from which every report is written. A row is small: a student's whole result
// is held only while that row is scored and its feedback written.
#ifndef HALOLAB_GRADER_GRADEBOOK_BOOK_H
#define HALOLAB_GRADER_GRADEBOOK_BOOK_H

#include "grader/gradebook/adjustments.h"
#include "grader/gradebook/cells.h"
#include "grader/gradebook/last_run.h"
#include "grader/gradebook/reports.h"
#include "grader/gradebook/teams.h"
#include "grader/intake/similarity.h"
#include "grader/report/grade_json.h"

// In the order that they need attention.
typedef enum {
    ROW_NEEDS_REVIEW,
    ROW_UNUSABLE,
    ROW_NOT_SUBMITTED,
    ROW_EXCUSED,
    ROW_GRADED,
    ROW_STATUSES
} RowStatus;

extern const char *const row_status_names[ROW_STATUSES];

typedef struct {
    const char *student, *id, *key;
    const Submission *handed_in;  // each of these five may be NULL
    const Submission *submission; // which of its versions counts
    const Graded *graded;
    const Enrolled *enrolled;
    const char *team;
    bool is_teammates; // it was handed in under another name than this student's
    Adjustment adjustment;

    RowStatus status;
    double score, max_score; // only ROW_GRADED has a score
    bool overridden;
    double added;
    bool checked; // the checks gave a grade, so these three are set:
    double raw_score, stage_points[STAGE_COUNT];
    double figure;                      // for a leaderboard; or 0
    const char *first_to_fix;           // or NULL
    const char *seed, *on, *kit, *nvcc; // or NULL
    const char *answer;                 // a short digest of it; or NULL
    const char *versions; // "0d=85 2d=100": days late and points, if there are several; or NULL

    time_t submitted, due; // or 0. An extension is in `due`.
    bool late, extended, waived;
    bool marked_late;       // by the platform
    bool lacks_time;        // the one that is known is an earlier answer's
    const Enrolled *sender; // whose row in a worksheet tells of the submission; or NULL
    int days_late;
    double penalty_percent, penalty;

    Likeness likeness;
    const char *same_as; // the key of another student with this very answer; or NULL
    Words notes;         // for the instructor alone
    bool needs_attention;
} Row;

typedef LIST(Row *) RowChoice;

typedef struct {
    const Class *students;
    double mark_points, max_score; // the second includes the first
    bool has_roster;
    Roster roster;
    Teams teams;
    Adjustments adjustments;
    LastRun last_run;
    LIST(Row) rows; // the submissions, then those who are only on the roster
    Words warnings;
    Arena strings;
} Book;

// Joins the download, the roster, the teams and the adjustments. Gives up at a mistake in the last
// three.
Book book_open(const Class *students);
void book_free(Book *book);
// A path in the folder of reports. It lasts as long as the book.
const char *book_path(Book *book, const char *name);
// The other way round.
const char *path_in_class(const Book *book, const char *path);

// The steps of book_open: a row for each student, and then what the instructor has added and said.
void join_students(Book *book);
void join_additions(Book *book);
void join_adjustments(Book *book);
void set_due(const Book *book, Row *row);
// As the download has them. The caller frees the list of aliases.
Identity identity_of(const Submission *submission, Platform platform, Arena *strings);
// A key for a student who has no submission of their own.
const char *key_for_member(Book *book, const Row *row);

// Fills in the row's status, score and lateness. Returns its result, for the caller to free; or
// NULL.
json_t *row_score(Book *book, Row *row);
// Three of its steps. The second sets `submission` and `graded`, and may change `submitted`.
void settle_time(Book *book, Row *row);
void choose_version(Book *book, Row *row);
void judge_lateness(const Book *book, Row *row);
// The days begun since it was due.
int days_after_due(const Row *row, time_t submitted);
// As `answer` has it.
const char *short_digest(Book *book, const Submission *submission);
// The sum of those that are given.
double row_marks(const Row *row);
// Once all have their scores and likenesses.
void flag_equal_answers(Book *book);

// Adds a note, and lists the row among those that need attention.
PRINTF_LIKE(2) void row_flag(Row *row, const char *format, ...);

// What is left of the checks' points after a penalty, with the instructor's added.
double final_points(double raw_score, double penalty_percent, double added, double marks);

#endif
