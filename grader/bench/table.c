// A sweep as a table for the terminal.
#include "grader/bench/report.h"

#include "grader/bench/figures.h"
#include "grader/system/terminal.h"

#include <math.h>

enum { PLACE, SERIES, TIME, SHOWN, IDEAL, EFFICIENCY, SOURCE, COLUMNS };

typedef struct {
    const char *cells[COLUMNS];
} Row;

static const char *kept(Arena *strings, Phrase words) {
    return arena_format(strings, "%s", words.text);
}

static Row row_of(Arena *strings, const Sweep *sweep, const Point *point) {
    Row row = {{point->place, point->series, "-", "", "", "", outcome_words(point->outcome)}};
    if (point->outcome != POINT_TIMED)
        return row;
    Show show = sweep->show;
    row.cells[TIME] = kept(strings, human_seconds(point->seconds));
    if (show != SHOW_TIME)
        row.cells[SHOWN] =
            kept(strings, figure_words(show, figure(show, sweep, point, point->seconds)));
    double ideal = figure(show, sweep, point, ideal_seconds(sweep, point));
    if (!isnan(ideal))
        row.cells[IDEAL] = kept(strings, figure_words(show, ideal));
    double efficiency = ideal_seconds(sweep, point) / point->seconds;
    if (sweep->shows_efficiency && !isnan(efficiency))
        row.cells[EFFICIENCY] = kept(strings, phrase("%.0f%%", 100 * efficiency));
    row.cells[SOURCE] = arena_format(strings, "%s on %s", point_basis(point), point->on);
    return row;
}

static void add_row(Text *text, const Row *row, const size_t *widths) {
    for (int column = 0; column < SOURCE; column++) {
        if (widths[column] == 0)
            continue;
        int padding = (int)(widths[column] - columns_of(row->cells[column]));
        bool left = column < TIME;
        text_add(text, "  %*s%s%*s", left ? 0 : padding, "", row->cells[column], left ? padding : 0,
                 "");
    }
    text_add(text, "%s%s\n", *row->cells[SOURCE] ? "  " : "", row->cells[SOURCE]);
}

typedef LIST(Row) Rows;

// On a narrow terminal, the first figure's source is said once, under the table.
static const char *take_common_source(Rows *rows, const size_t *widths) {
    size_t width = 0;
    for (int column = 0; column < COLUMNS; column++)
        width += widths[column] > 0 ? 2 + widths[column] : 0;
    if (terminal_width(stdout) == FULL_WIDTH || width <= (size_t)terminal_width(stdout))
        return NULL;
    const char *source = NULL;
    FOR_EACH (row, *rows) {
        if (!source && !equal(row->cells[TIME], "-"))
            source = row->cells[SOURCE];
        if (source && equal(row->cells[SOURCE], source))
            row->cells[SOURCE] = "";
    }
    return source;
}

void add_table(Text *text, const Sweep *sweep) {
    Arena strings = {0};
    Rows rows = {0};
    size_t widths[COLUMNS] = {0};
    size_t series = sweep->points.count / sweep->places;
    for (size_t i = 0; i < sweep->points.count; i++) {
        // What is to be compared lies together: a speed-up is within a series, a time across them.
        size_t at = sweep->show == SHOW_SPEED_UP ? i : i % series * sweep->places + i / series;
        PUSH(rows, row_of(&strings, sweep, &sweep->points.items[at]));
    }
    Row heading = {{sweep->axis, "", kept(&strings, figure_name(SHOW_TIME, sweep)),
                    kept(&strings, figure_name(sweep->show, sweep)),
                    sweep->ideal ? sweep->ideal_name : "", "efficiency", ""}};
    FOR_EACH (row, rows)
        for (int column = 0; column < COLUMNS; column++) {
            size_t width = columns_of(row->cells[column]),
                   above = columns_of(heading.cells[column]);
            width = width > 0 && above > width ? above : width;
            widths[column] = width > widths[column] ? width : widths[column];
        }
    const char *source = take_common_source(&rows, widths);
    text_add(text, "%s\n\n", sweep->title);
    add_row(text, &heading, widths);
    FOR_EACH (row, rows)
        add_row(text, row, widths);
    if (source)
        text_add(text, "\nUnless its row says otherwise, each figure is %s.\n", source);
    LIST_FREE(rows);
    arena_free(&strings);
}
