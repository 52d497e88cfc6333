// The leaderboard: a table on the class page, and a page of its own that students may see.
#include "grader/gradebook/output.h"

#include "grader/report/page.h"
#include "grader/report/template.h"
#include "grader/system/json.h"

static const char *entrant(const Row *row) {
    return row->team ? row->team : row->student;
}

static int by_figure(const void *a, const void *b) {
    const Row *one = *(Row *const *)a, *other = *(Row *const *)b;
    if (one->figure != other->figure)
        return one->figure > other->figure ? -1 : 1;
    return (one > other) - (one < other);
}

// An instructor who lowers a score, as for copied work, does not want that work on show.
static bool competes(const Row *row) {
    return row->figure > 0 && row->status != ROW_EXCUSED &&
           !(row->overridden && row->score < row->raw_score);
}

static bool has_team_of(const RowChoice *rows, const Row *row) {
    FOR_EACH (other, *rows)
        if (row->team && (*other)->team && equal(row->team, (*other)->team))
            return true;
    return false;
}

// The fastest first. A team has its best answer's place.
static RowChoice ranked_rows(const Book *book) {
    RowChoice all = {0}, ranked = {0};
    FOR_EACH (row, book->rows)
        if (competes(row))
            PUSH(all, row);
    if (all.items)
        qsort((void *)all.items, all.count, sizeof(Row *), by_figure);
    FOR_EACH (row, all)
        if (!has_team_of(&ranked, *row))
            PUSH(ranked, *row);
    LIST_FREE(all);
    return ranked;
}

void add_ranking(json_t *page, const Book *book, bool with_names) {
    RowChoice ranked = ranked_rows(book);
    json_t *rows = json_array();
    for (size_t i = 0, place = 0; ranked.items && i < ranked.count; i++) {
        const Row *row = ranked.items[i];
        if (i == 0 || row->figure != ranked.items[i - 1]->figure)
            place = i + 1;
        json_t *json =
            json_pack("{si ss}", "place", (int)place, "figure", phrase("%.1f", row->figure).text);
        set_text(json, "entrant", with_names ? entrant(row) : NULL);
        json_array_append_new(rows, json);
    }
    LIST_FREE(ranked);
    set_table(page, "ranking", rows);
    json_object_set_new(json_object_get(page, "ranking"), "has_names", json_boolean(with_names));
}

Text leaderboard_page(const Book *book) {
    const Lab *lab = book->students->lab;
    json_t *page =
        page_frame(phrase("Lab %s: the leaderboard", lab->number).text, "Halolab leaderboard");
    char *heading = lab_heading(lab);
    set_text(page, "lab", heading);
    add_ranking(page, book, book->students->leaderboard_names);
    Text html = render("leaderboard.html", page);
    json_decref(page);
    free(heading);
    return html;
}
