// The reports, and what their writers share.
#ifndef HALOLAB_GRADER_GRADEBOOK_OUTPUT_H
#define HALOLAB_GRADER_GRADEBOOK_OUTPUT_H

#include "grader/gradebook/book.h"
#include "support/table.h"

// Like replace_file, and it takes the content.
void replace_report(const char *path, Text *content);

// "Lab 07: Halos from GPU to GPU", for the caller to free.
char *lab_heading(const Lab *lab);
// The row's notes, on one line.
Text joined_notes(const Row *row);

Text gradebook_csv(const Book *book);

// `result` is from row_score.
void feedback_write(Book *book, const Row *row, const json_t *result);
const char *feedback_path(Book *book, const Row *row);
// Removes the pages of students who are in the book no longer.
void feedback_remove_stale(Book *book);
// Packs the pages that were written, for Moodle's "Upload multiple feedback files in a zip".
void feedback_zip_for_moodle(Book *book, const char *path);

// What the class page needs from the results. Starts as {0}.
typedef struct {
    Table checks, findings;
    Arena strings;
} ClassCounts;

void tally_add(ClassCounts *tally, const Row *row, const json_t *result);
void tally_free(ClassCounts *tally);

typedef LIST(double) Scores;

// Their median, mean, range and histogram, for a template; or false if there are none. Sorts them.
json_t *score_summary(Scores *scores, double most);
// A path as it goes in a link.
json_t *percent_encoded(const char *path);
// The fields of the class page on scores, checks and findings.
void add_statistics(json_t *page, const Book *book, ClassCounts *tally);
// Takes the rows. A table with none is left out.
void set_table(json_t *page, const char *key, json_t *rows);
// "3 graded, 1 needs_review"
Text status_counts(const Book *book);
Text class_page(const Book *book, ClassCounts *tally);

// Places and figures, the fastest first, with one row for a team.
void add_ranking(json_t *page, const Book *book, bool with_names);
// For the students. It has names only if the course says so.
Text leaderboard_page(const Book *book);

#endif
