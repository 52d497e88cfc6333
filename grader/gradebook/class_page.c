// index.html, for the instructor: who needs attention, how the class did, and a link to each page.
#include "grader/gradebook/output.h"

#include "grader/lab/lab_files.h"
#include "grader/report/page.h"
#include "grader/report/template.h"
#include "grader/system/json.h"

#include <ctype.h>

json_t *percent_encoded(const char *path) {
    Text text = {0};
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        text_add(&text, isalnum(*at) || strchr("-._/", *at) ? "%c" : "%%%02X", *at);
    json_t *json = json_string(text_string(&text));
    text_free(&text);
    return json;
}

static json_t *row_json(const Book *book, const Row *row) {
    const char *badge = row->status == ROW_NEEDS_REVIEW ? "error"
                        : row->status == ROW_UNUSABLE   ? "warning"
                                                        : "blocked";
    json_t *json =
        json_pack("{so ss ss sb sb}", "link", percent_encoded(row->key), "badge", badge, "status",
                  row_status_names[row->status], "late", row->late, "overridden", row->overridden);
    Text notes = joined_notes(row);
    set_text(json, "student", row->student);
    set_text(json, "id", row->id);
    set_text(json, "score", row->status == ROW_GRADED ? shown_points(row->score).text : NULL);
    set_text(json, "first_to_fix", row->first_to_fix);
    set_text(json, "notes", text_string(&notes));
    text_free(&notes);
    set_text(json, "answer", row->answer);
    set_text(json, "team", row->team);
    if (row->answer)
        json_object_set_new(json, "source",
                            percent_encoded(path_in_class(book, row->submission->folder)));
    if (row->likeness.near_copy) {
        set_text(json, "own_share", phrase("%.0f", 100 * row->likeness.own_share).text);
        set_text(json, "likeness", phrase("%.0f", 100 * row->likeness.share).text);
        set_text(json, "original", row->likeness.original);
        json_object_set_new(json, "original_link", percent_encoded(row->likeness.original));
    }
    return json;
}

void set_table(json_t *page, const char *key, json_t *rows) {
    if (json_array_size(rows) > 0)
        json_object_set_new(page, key, json_pack("{sO}", "rows", rows));
    json_decref(rows);
}

static void add_rows(json_t *page, const Book *book) {
    json_t *everyone = json_array(), *attention = json_array(), *copies = json_array();
    json_t *equals = json_array();
    FOR_EACH (row, book->rows) {
        json_t *json = row_json(book, row);
        if (row->likeness.near_copy)
            json_array_append(copies, json);
        if (row->same_as)
            json_array_append(equals, json);
        json_array_append_new(everyone, json);
    }
    for (RowStatus status = 0; status < ROW_STATUSES; status++)
        for (size_t i = 0; i < book->rows.count; i++)
            if (book->rows.items[i].status == status && book->rows.items[i].needs_attention)
                json_array_append(attention, json_array_get(everyone, i));
    json_object_set_new(page, "everyone", everyone);
    set_table(page, "attention", attention);
    set_table(page, "copies", copies);
    set_table(page, "equals", equals);
}

static void add_warnings(json_t *list, const Words *warnings) {
    FOR_EACH (warning, *warnings)
        json_array_append_new(list, json_pack("{so}", "text", json_text(*warning)));
}

Text class_page(const Book *book, ClassCounts *tally) {
    const Lab *lab = book->students->lab;
    json_t *page = page_frame(phrase("Lab %s: the class", lab->number).text, "Halolab class page");
    json_t *warnings = json_array();
    char *heading = lab_heading(lab);
    Text counts = status_counts(book);
    set_text(page, "lab", heading);
    set_text(page, "head_count", counted(book->rows.count, "student").text);
    set_text(page, "status_counts", text_string(&counts));
    add_warnings(warnings, &book->warnings);
    add_warnings(warnings, &book->students->intake->warnings);
    json_object_set_new(page, "warnings", warnings);
    json_object_set_new(page, "has_solutions", json_boolean(solution_folder(lab->name)));
    add_rows(page, book);
    json_object_set_new(page, "has_leaderboard", json_boolean(lab->has_leaderboard));
    add_ranking(page, book, true);
    add_statistics(page, book, tally);
    Text html = render("class.html", page);
    json_decref(page);
    text_free(&counts);
    free(heading);
    return html;
}
