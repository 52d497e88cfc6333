#include "grader/gradebook/reports.h"

#include "grader/gradebook/filled_roster.h"
#include "grader/gradebook/output.h"
#include "grader/system/replace.h"
#include "grader/system/tree.h"
#include "support/encoding.h"

#include <stdio.h>
#include <unistd.h>

#define MOODLE_ZIP "feedback-moodle.zip"

enum { MOST_LISTED = 10 };

static void check_roster_is_safe(Book *book) {
    if (book->has_roster)
        refuse_written_roster(book->students->roster, book->students->folder);
}

void reports_check_inputs(const Class *students) {
    Book book = book_open(students);
    check_roster_is_safe(&book);
    book_free(&book);
}

CloneDues clone_dues(const Class *students) {
    CloneDues dues = {0};
    Book book = book_open(students);
    FOR_EACH (row, book.rows) {
        time_t due = row->due ? row->due : students->deadline.due;
        if (row->handed_in && row->handed_in->clone && due)
            PUSH(dues, {(size_t)(row->handed_in - students->intake->submissions.items), due});
    }
    book_free(&book);
    return dues;
}

// Returns whether it wrote a grade. A row with no score keeps whatever the roster had.
static bool fill_in(Roster *roster, Row *row, size_t *replaced) {
    const Enrolled *student = row->enrolled;
    if (row->status == ROW_EXCUSED && roster->platform == PLATFORM_MOODLE)
        row_flag(row,
                 "A worksheet cannot excuse a student. Exclude the grade in Moodle's gradebook.");
    else if (row->status == ROW_EXCUSED && !student->excused && !student->closed)
        sheet_set(&roster->sheet, student->record, roster->grade_column, "EX");
    if (row->status != ROW_GRADED)
        return false;
    if (student->excused || student->closed) {
        row_flag(row, student->excused ? "The roster says EX, and that was kept."
                                       : "The roster says N/A: Canvas has not assigned this to "
                                         "them, or hides their name.");
        return false;
    }
    double scale = roster->maximum > 0 && row->max_score > 0 ? roster->maximum / row->max_score : 1;
    *replaced += roster_set_grade(roster, student, row->score * scale);
    return true;
}

static void write_roster(Book *book, Text *summary) {
    Roster *roster = &book->roster;
    size_t filled = 0, replaced = 0;
    FOR_EACH (row, book->rows)
        filled += row->enrolled && fill_in(roster, row, &replaced);
    if (roster->maximum <= 0 && roster->platform != PLATFORM_CLONES)
        words_add(
            &book->warnings,
            "The roster gives the assignment no points, so its scores are out of the lab's %g.",
            book->max_score);
    if (replaced > 0)
        words_add(&book->warnings,
                  "The roster had a different grade for %s. The filled copy has the new ones.",
                  counted(replaced, "student").text);
    roster_write(roster, book->students->folder,
                 arena_format(&book->strings, "%s in \"%s\", out of %g",
                              counted(filled, "grade").text,
                              cell_at(roster->sheet.header, roster->grade_column),
                              roster->maximum > 0 ? roster->maximum : book->max_score),
                 summary);
}

static void warn_if_left_over(Book *book, const char *name) {
    if (access(book_path(book, name), F_OK) == 0)
        words_add(&book->warnings,
                  "%s is from an earlier run with --roster, and may be out of date.", name);
}

static void write_for_platform(Book *book, Text *summary) {
    if (book->has_roster) {
        write_roster(book, summary);
    } else {
        warn_if_left_over(book, FILLED_ROSTER);
        warn_if_left_over(book, UPLOAD_ROSTER);
    }
    if (book->roster.platform == PLATFORM_MOODLE) {
        feedback_zip_for_moodle(book, book_path(book, MOODLE_ZIP));
        text_add(summary, "  %s: the feedback, to upload to Moodle\n", book_path(book, MOODLE_ZIP));
    } else {
        remove(book_path(book, MOODLE_ZIP));
        if (book->students->intake->platform == PLATFORM_MOODLE)
            text_add(summary,
                     "  For feedback to upload to Moodle, give its worksheet as --roster.\n");
    }
}

// Canvas marks late work itself, so there a missing time hides nobody.
static void warn_of_unknown_times(Book *book) {
    size_t unknown = 0;
    FOR_EACH (row, book->rows)
        unknown += row->submission && row->due && !row->submitted && !row->late && !row->lacks_time;
    if (unknown > 0 && book->students->intake->platform != PLATFORM_CANVAS)
        words_add(&book->warnings,
                  "No time of handing in is known for %s, so that work counts as on time.",
                  counted(unknown, "student").text);
}

static void warn_if_no_answers(Book *book) {
    FOR_EACH (row, book->rows)
        if (row->answer)
            return;
    words_add(&book->warnings, "Nobody handed in %s. Is the download this lab's?",
              book->students->lab->source);
}

static void add_attention_lines(Text *summary, const Book *book) {
    size_t listed = 0;
    for (RowStatus status = 0; status < ROW_STATUSES; status++) {
        FOR_EACH (row, book->rows) {
            if (row->status != status || !row->needs_attention || listed++ >= MOST_LISTED)
                continue;
            Text notes = joined_notes(row);
            text_add(summary, "  %-13s  %s (%s): %.200s%s\n", row_status_names[status],
                     row->student, row->id, text_string(&notes), notes.length > 200 ? "..." : "");
            text_free(&notes);
        }
    }
    if (listed > MOST_LISTED)
        text_add(summary, "  The class page has %zu more for your attention.\n",
                 listed - MOST_LISTED);
    FOR_EACH (warning, book->students->intake->warnings)
        text_add(summary, "Warning: %s\n", *warning);
    FOR_EACH (warning, book->warnings)
        text_add(summary, "Warning: %s\n", *warning);
}

static void print_summary(Book *book, const Text *platform_files, const Text *changes) {
    size_t late = 0, copies = 0, equals = 0;
    FOR_EACH (row, book->rows) {
        late += row->late;
        equals += row->same_as != NULL;
        copies += row->likeness.near_copy;
    }
    Text counts = status_counts(book), summary = {0}, printable = {0};
    text_add(&summary, "Lab %s, %s: %s.", book->students->lab->number,
             counted(book->rows.count, "student").text, text_string(&counts));
    if (late > 0)
        text_add(&summary, " %zu late.", late);
    if (copies > 0)
        text_add(&summary, " %zu close to a public solution.", copies);
    if (equals > 0)
        text_add(&summary, " %zu with another's very answer.", equals);
    text_add(&summary, "\n");
    add_attention_lines(&summary, book);
    text_add(&summary, "%s", text_string(changes));
    text_add(&summary,
             "\n  %s\n  %s: the class page\n  %s: a page for each student\n%s"
             "  %s: for your overrides and extensions\n",
             book_path(book, "gradebook.csv"), book_path(book, "index.html"),
             book_path(book, "feedback/"), text_string(platform_files),
             book_path(book, "adjustments.csv"));
    text_append_printable(&printable, summary.bytes, summary.length);
    fputs(text_string(&printable), stdout);
    text_free(&printable);
    text_free(&summary);
    text_free(&counts);
}

static void offer_adjustments(Book *book) {
    const char *path = book_path(book, "adjustments.csv");
    if (tree_has(path))
        return;
    Text template = adjustments_template(&book->students->marks);
    replace_report(path, &template);
}

static Text remember_run(Book *book) {
    FOR_EACH (row, book->rows) {
        if (row->answer)
            last_run_add_answer(&book->last_run, row->handed_in->key, row->answer);
        last_run_add_score(&book->last_run, row->key, row->enrolled ? row->enrolled->who.id : "",
                           row->student,
                           row->status == ROW_GRADED ? shown_points(row->score).text
                                                     : row_status_names[row->status]);
    }
    Text changes = {0};
    last_run_set_inputs(&book->last_run, book->students->folder, &book->students->deadline);
    last_run_finish(&book->last_run, book->students->folder, &changes);
    return changes;
}

static void write_leaderboard(Book *book, Text *summary) {
    const char *path = book_path(book, "leaderboard.html");
    Text page = leaderboard_page(book);
    replace_report(path, &page);
    text_add(summary, "  %s: for the students, %s names\n", path,
             book->students->leaderboard_names ? "with their" : "without");
}

size_t reports_write(const Class *students) {
    Book book = book_open(students);
    check_roster_is_safe(&book);
    tree_make_folder(book_path(&book, "feedback"));
    remove_drafts(students->folder);
    remove_drafts(book_path(&book, "feedback"));
    offer_adjustments(&book);
    Originals *originals = originals_load(students->lab);
    ClassCounts tally = {0};
    size_t to_review = 0;
    FOR_EACH (row, book.rows) {
        json_t *result = row_score(&book, row);
        if (row->answer)
            row->likeness = likeness_of(originals, row->submission->folder);
        feedback_write(&book, row, result);
        tally_add(&tally, row, result);
        json_decref(result);
        to_review += row->status == ROW_NEEDS_REVIEW;
    }
    feedback_remove_stale(&book);
    flag_equal_answers(&book);
    warn_of_unknown_times(&book);
    warn_if_no_answers(&book);
    Text platform_files = {0};
    write_for_platform(&book, &platform_files);
    if (students->lab->has_leaderboard)
        write_leaderboard(&book, &platform_files);
    Text csv = gradebook_csv(&book), page = class_page(&book, &tally);
    replace_report(book_path(&book, "gradebook.csv"), &csv);
    replace_report(book_path(&book, "index.html"), &page);
    originals_write(students->lab, book_path(&book, "originals"));
    Text changes = remember_run(&book);
    print_summary(&book, &platform_files, &changes);
    text_free(&changes);
    text_free(&platform_files);
    tally_free(&tally);
    originals_free(originals);
    book_free(&book);
    return to_review;
}
