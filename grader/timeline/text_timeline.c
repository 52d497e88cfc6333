#include "grader/timeline/text_timeline.h"

#include "grader/system/terminal.h"
#include "grader/timeline/excerpt.h"

#include <math.h>

enum { WIDTH = 88, BUSY_WIDTH = 6, MOST_ROWS = 26, LEAST_CELLS = 12 };

// A message that holds it is printed two columns in.
static int room_for_timeline(void) {
    return (int)fmin(WIDTH, terminal_width(stdout) - 2);
}

typedef struct {
    int owner, name, cells; // the widths of the columns
    size_t rows;
} Layout;

static Layout layout_of(const Trace *trace, const Excerpt *excerpt) {
    Layout layout = {.rows = excerpt->rows.count < MOST_ROWS ? excerpt->rows.count : MOST_ROWS};
    for (size_t i = 0; i < layout.rows; i++) {
        Lane lane = excerpt->rows.items[i].lane;
        layout.owner = (int)fmax(layout.owner, (double)strlen(lane_owner(trace, lane).text));
        layout.name = (int)fmax(layout.name, (double)strlen(lane_name(lane).text));
    }
    int labels = BUSY_WIDTH + layout.owner + layout.name + (int)strlen("    |");
    layout.cells = (int)fmax(room_for_timeline() - labels, LEAST_CELLS);
    return layout;
}

static int cell_at(double place, int cells) {
    return (int)fmin(place * cells, cells - 1);
}

// Inside its range, between two of the range's signs. Only ASCII is sure to take one cell.
static void write_name(char *start, long cells, const char *name) {
    for (long i = 0; name[i] && i + 2 < cells; i++)
        start[i + 1] = (char)(name[i] >= ' ' && name[i] <= '~' ? name[i] : '?');
}

// A cell shows the bar that covers its middle. A bar that covers none takes the cell that it is in,
// so that a short copy is seen; but a call or a short wait only takes an empty one.
static void paint(char *line, int cells, const TimelineRow *row) {
    memset(line, ' ', (size_t)cells);
    for (int pass = 0; pass < 2; pass++) {
        for (const Bar *bar = row->bars; bar < row->bars + row->count; bar++) {
            long from = lround(bar->from * cells), to = lround(bar->to * cells);
            char *middle = &line[cell_at((bar->from + bar->to) / 2, cells)];
            if (pass == 0)
                memset(line + from, looks[bar->activity].symbol, (size_t)(to - from));
            else if (from == to && (bar->activity < DOES_WAIT || *middle == ' '))
                *middle = looks[bar->activity].symbol;
            else if (bar->activity == DOES_RANGE)
                write_name(line + from, to - from, bar_name(bar));
        }
    }
}

static void add_ruler(Text *text, const Excerpt *excerpt, Layout layout) {
    char line[WIDTH];
    memset(line, '-', sizeof line);
    size_t step = excerpt->first_step;
    FOR_EACH (place, excerpt->step_places) {
        int cell = cell_at(*place + 0.5 / layout.cells, layout.cells);
        Phrase label = phrase("+ step %zu ", step++);
        memcpy(line + cell, label.text, (size_t)fmin((double)strlen(label.text), WIDTH - cell));
    }
    text_add(text, "  %*s  %.*s  busy\n", layout.owner + 1 + layout.name, "", layout.cells, line);
}

static void add_row(Text *text, const Trace *trace, const TimelineRow *row, bool first,
                    Layout layout) {
    char line[WIDTH];
    paint(line, layout.cells, row);
    bool same = !first && same_owner(row[-1].lane, row->lane);
    text_add(text, "  %-*s %-*s |%.*s|", layout.owner,
             same ? "" : lane_owner(trace, row->lane).text, layout.name, lane_name(row->lane).text,
             layout.cells, line);
    if (row->lane.device != HOST || row->busy > 0)
        text_add(text, " %3.0f%%", 100 * fmin(row->busy, 1));
    text_add(text, "\n");
}

static void add_legend(Text *text, const Excerpt *excerpt) {
    size_t line_start = text->length;
    for (Activity activity = 0; activity < ACTIVITIES; activity++) {
        if (!excerpt->shows[activity])
            continue;
        Phrase entry = phrase("  %c %s", looks[activity].symbol, looks[activity].legend);
        if (text->length - line_start + strlen(entry.text) > (size_t)room_for_timeline()) {
            text_add(text, "\n");
            line_start = text->length;
        }
        text_add(text, "%s", entry.text);
    }
    text_add(text, "\n");
}

void add_timeline(Text *text, const Trace *trace, const char *phase, const bool *spare) {
    Excerpt excerpt = excerpt_of(trace, phase, spare);
    Layout layout = layout_of(trace, &excerpt);
    if (layout.rows > 0) {
        text_add(text, "  Simulated timeline: ");
        add_excerpt_span(text, &excerpt);
        text_add(text, "\n");
        add_ruler(text, &excerpt, layout);
        for (size_t i = 0; i < layout.rows; i++)
            add_row(text, trace, &excerpt.rows.items[i], i == 0, layout);
        if (excerpt.rows.count > layout.rows)
            text_add(text, "  and %s, which --trace shows\n",
                     counted(excerpt.rows.count - layout.rows, "more row").text);
        add_legend(text, &excerpt);
    }
    excerpt_free(&excerpt);
}
