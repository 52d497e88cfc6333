// An excerpt of the run as a figure.
#include "grader/report/figures.h"

#include "grader/timeline/excerpt.h"

#include <math.h>

enum { WIDTH = 1000, LEFT = 176, SPAN = 770, TOP = 24, ROW = 22, BAR = 16, AXIS = 28 };
enum { MOST_ROWS = 64, LONGEST_NAME = 80, LETTER = 7 };

static double x_of(double place) {
    return LEFT + place * SPAN;
}

static void add_tip(Text *tip, const Bar *bar, SourceLine line) {
    const Operation *operation = bar->operation;
    uint64_t written = bytes_touched(operation, true);
    text_add(tip, "%.*s: %s", LONGEST_NAME, bar_name(bar), looks[bar->activity].legend);
    bool is_the_work = bar->lane.device != HOST || operation->stream == HOST;
    double seconds = bar->annotation ? bar->annotation->end - bar->annotation->start
                                     : operation->end - operation->start;
    if (is_the_work && bar->activity != DOES_MARK)
        text_add(tip, ", %s", human_seconds(seconds).text);
    if (is_the_work && written > 0)
        text_add(tip, ", writes %s", human_bytes((double)written).text);
    if (line.file)
        text_add(tip, "\n%.*s:%d", LONGEST_NAME, file_name(line.file), line.line);
}

static void add_bar(Panel *panel, const Trace *trace, const Bar *bar, int y, const char *source) {
    SourceLine line = source_line(trace, &bar->operation->site);
    double x = x_of(bar->from), width = fmax(x_of(bar->to) - x - 0.5, 1.5);
    Shape *box = draw_box(panel, phrase("bar %s", looks[bar->activity].style).text, x,
                          y + (ROW - BAR) / 2.0, width, BAR);
    box->line = line.file && equal(file_name(line.file), source) ? line.line : 0;
    add_tip(&box->tip, bar, line);
    if ((double)strlen(bar_name(bar)) * LETTER + 6 < width)
        draw_label(panel, bar->activity == DOES_WAIT ? "on-wait" : "on-bar", x + 4, y + 15, "%s",
                   bar_name(bar));
}

static void add_labels(Panel *panel, const Trace *trace, const TimelineRow *row, bool first,
                       int y) {
    if (first || !same_owner(row[-1].lane, row->lane)) {
        draw_path(panel, "rule", "M0 %dH%d", y, WIDTH);
        draw_label(panel, "strong", 0, y + 15, "%s", lane_owner(trace, row->lane).text);
    }
    draw_label(panel, "faint end", LEFT - 8, y + 15, "%s", lane_name(row->lane).text);
    if (row->lane.device != HOST || row->busy > 0)
        draw_label(panel, "faint end", WIDTH, y + 15, "%.0f%%", 100 * fmin(row->busy, 1));
}

static void add_axes(Panel *panel, const Excerpt *excerpt, int bottom) {
    enum { TICKS = 5, STEP_LABEL = 56 };
    size_t step = excerpt->first_step;
    FOR_EACH (place, excerpt->step_places) {
        double next = place == &LAST(excerpt->step_places) ? 1 : place[1];
        draw_path(panel, "rule dashed", "M%.1f 4V%d", x_of(*place), bottom);
        if (x_of(next) - x_of(*place) > STEP_LABEL)
            draw_label(panel, "", x_of(*place) + 5, 16, "step %zu", step);
        step++;
    }
    draw_label(panel, "faint end", WIDTH, 16, "busy");
    draw_path(panel, "rule", "M0 %dH%d", bottom, WIDTH);
    for (int tick = 0; tick <= TICKS; tick++) {
        double place = (double)tick / TICKS;
        draw_path(panel, "rule", "M%.1f %dv5", x_of(place), bottom);
        draw_label(panel, "faint middle", x_of(place), bottom + 19, "%s",
                   tick ? human_seconds(place * excerpt->seconds).text : "0");
    }
}

static void add_caption(Figure *figure, const Excerpt *excerpt, bool whole_run, size_t rows) {
    for (Activity activity = 0; activity < ACTIVITIES; activity++)
        if (excerpt->shows[activity])
            figure_add_key(figure, looks[activity].style, looks[activity].legend);
    Text *note = &figure->note;
    text_add(note, "Simulated time, from %s: ", whole_run ? "the whole run" : "the timed work");
    add_excerpt_span(note, excerpt);
    text_add(note, ". Point at a bar for its details, and click it for its line.");
    if (excerpt->steps > 0)
        text_add(note, " Steps are counted from the work that repeats, at each dotted line.");
    if (excerpt->rows.count > rows)
        text_add(note, " Left out: %s.", counted(excerpt->rows.count - rows, "more row").text);
}

json_t *timeline_figure(const Trace *trace, const char *phase, const bool *spare,
                        const char *source) {
    Figure figure = {0};
    Excerpt excerpt = excerpt_of(trace, phase, spare);
    size_t rows = excerpt.rows.count < MOST_ROWS ? excerpt.rows.count : MOST_ROWS;
    if (rows > 0) {
        int bottom = TOP + (int)rows * ROW;
        Panel *panel = figure_add_panel(&figure, "Simulated timeline", WIDTH, bottom + AXIS);
        add_axes(panel, &excerpt, bottom);
        for (size_t i = 0; i < rows; i++) {
            const TimelineRow *row = &excerpt.rows.items[i];
            add_labels(panel, trace, row, i == 0, TOP + (int)i * ROW);
            for (size_t k = 0; k < row->count; k++)
                add_bar(panel, trace, &row->bars[k], TOP + (int)i * ROW, source);
        }
        add_caption(&figure, &excerpt, !phase, rows);
    }
    excerpt_free(&excerpt);
    return figure_json(&figure);
}
