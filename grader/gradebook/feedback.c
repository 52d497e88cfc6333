// A student's page. It is handed out, so it has no likeness and no note for the instructor.
#include "grader/gradebook/output.h"

#include "grader/gradebook/private_paths.h"
#include "grader/report/page.h"
#include "grader/report/template.h"
#include "grader/system/json.h"

#include <dirent.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>

// With the file's name, so that a copy which the instructor made is never taken for ours.
#define GENERATOR "Halolab feedback "

const char *feedback_path(Book *book, const Row *row) {
    return book_path(book, arena_format(&book->strings, "feedback/%s.html", row->key));
}

static void set_flag(json_t *page, const char *key, bool value) {
    json_object_set_new(page, key, json_boolean(value));
}

static void add_score(json_t *page, const Row *row) {
    static const char *const no_scores[ROW_STATUSES] = {[ROW_NEEDS_REVIEW] = "Not graded yet",
                                                        [ROW_UNUSABLE] = "Not graded",
                                                        [ROW_NOT_SUBMITTED] = "Not handed in",
                                                        [ROW_EXCUSED] = "Excused"};
    bool passed = row->score >= row->max_score || (row->checked && !row->first_to_fix);
    set_text(page, "verdict", row->status != ROW_GRADED ? NULL : passed ? "passed" : "failed");
    set_text(page, "no_score", no_scores[row->status]);
    set_text(page, "score", shown_points(row->score).text);
    set_text(page, "max_score", shown_points(row->max_score).text);
    set_text(page, "raw_score", shown_points(row->raw_score).text);
    set_flag(page, "checked", row->checked);
    set_flag(page, "needs_review", row->status == ROW_NEEDS_REVIEW);
    set_flag(page, "unfinished", row->answer && !row->checked);
    set_flag(page, "overridden", row->overridden);
    set_text(page, "comment", row->adjustment.comment);
    set_text(page, "team", row->team);
    set_text(page, "figure", row->figure > 0 ? phrase("%.1f", row->figure).text : NULL);
}

static void add_points_by_hand(json_t *page, const Book *book, const Row *row) {
    json_t *marks = json_array();
    FOR_EACH (mark, book->students->marks) {
        const Amount *given = &row->adjustment.marks[mark - book->students->marks.items];
        if (given->given)
            json_array_append_new(marks, json_pack("{so ss ss}", "name", json_text(mark->name),
                                                   "points", shown_points(given->points).text,
                                                   "most", shown_points(mark->max_points).text));
    }
    json_object_set_new(page, "marks", marks);
    if (row->added != 0)
        set_text(page, row->added > 0 ? "added" : "taken", shown_points(fabs(row->added)).text);
}

static void add_lateness(json_t *page, const Row *row) {
    set_text(page, "submitted", shown_time(row->submitted).text);
    set_text(page, "due", shown_time(row->due).text);
    set_flag(page, "waived", row->waived);
    set_flag(page, "extended", row->extended);
    set_flag(page, "late", row->late);
    if (row->submitted && row->due && row->days_late > 0)
        set_text(page, "days_late", counted((size_t)row->days_late, "day").text);
    if (row->penalty > 0)
        set_text(page, "penalty_percent", shown_points(row->penalty_percent).text);
}

static void add_submission(json_t *page, Book *book, const Row *row) {
    if (!row->submission)
        return;
    set_text(page, "problem", row->submission->problem);
    set_text(page, "file", row->submission->version);
    set_flag(page, "earlier_commit", row->submission != row->handed_in);
    set_text(page, "about_files", row->submission->about_files);
    if (row->checked && row->seed && is_digits(row->seed))
        set_text(page, "replay",
                 arena_format(&book->strings, "./halolab check %s --seed %s%s",
                              book->students->lab->number, row->seed,
                              row->on && equal(row->on, "gpu") ? " --on gpu" : ""));
}

// With pictures and source, if the check left them.
static json_t *report_of(const Row *row, const json_t *result) {
    json_t *page = row->graded->page ? json_load_file(row->graded->page, 0, NULL) : NULL;
    json_t *report = json_incref(json_object_get(page, "report"));
    json_decref(page);
    return report ? report : plain_report(json_object_get(result, "check"));
}

void feedback_write(Book *book, const Row *row, const json_t *result) {
    const Lab *lab = book->students->lab;
    const char *path = feedback_path(book, row);
    json_t *page = page_frame(
        arena_format(&book->strings, "Lab %s: feedback for %s", lab->number, row->student),
        arena_format(&book->strings, GENERATOR "%s", file_name(path)));
    char *heading = lab_heading(lab);
    set_text(page, "lab", heading);
    free(heading);
    set_text(page, "student", row->student);
    add_score(page, row);
    add_points_by_hand(page, book, row);
    add_lateness(page, row);
    add_submission(page, book, row);
    if (json_object_get(json_object_get(result, "check"), "checks")) {
        json_t *report = report_of(row, result);
        hide_private_paths(report, book, row);
        json_object_set_new(page, "report", report);
    }
    Text html = render("feedback.html", page);
    json_decref(page);
    replace_report(path, &html);
}

static bool is_our_page(const char *path) {
    struct stat status;
    FILE *file = lstat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    if (!file)
        return false;
    char start[2048];
    start[fread(start, 1, sizeof start - 1, file)] = '\0';
    fclose(file);
    Text mark = {0};
    json_t *data = json_pack("{so}", "name", json_text(file_name(path)));
    render_source(&mark, "content='" GENERATOR "{{name}}'", data);
    json_decref(data);
    bool ours = strstr(start, text_string(&mark)) != NULL;
    text_free(&mark);
    return ours;
}

void feedback_remove_stale(Book *book) {
    Table current = {0};
    FOR_EACH (row, book->rows) {
        const char *name = file_name(feedback_path(book, row));
        *(bool *)table_at(&current, name, strlen(name), sizeof(bool)) = true;
    }
    const char *folder = book_path(book, "feedback");
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        char *path = format_string("%s/%s", folder, entry->d_name);
        if (!*(bool *)table_at(&current, entry->d_name, strlen(entry->d_name), sizeof(bool)) &&
            is_our_page(path))
            remove(path);
        free(path);
    }
    if (listing)
        closedir(listing);
    table_free(&current);
}
