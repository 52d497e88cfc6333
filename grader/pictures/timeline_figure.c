// An excerpt of the run as SVG.
#include "grader/pictures/figures.h"

#include "grader/pictures/excerpt.h"

#include <math.h>

enum { WIDTH = 1000, LEFT = 176, SPAN = 770, TOP = 24, ROW = 22, BAR = 16, AXIS = 28 };
enum { MOST_ROWS = 64, LONGEST_NAME = 80, LETTER = 7 };

static double x_of(double place) {
    return LEFT + place * SPAN;
}

static void add_tip(Text *html, const Bar *bar, SourceLine line) {
    const Operation *operation = bar->operation;
    uint64_t written = bytes_touched(operation, true);
    html_add(html, "<title>%.*s: %s", LONGEST_NAME, operation->name, looks[bar->activity].legend);
    bool is_the_work = bar->lane.device != HOST || operation->stream == HOST;
    if (is_the_work)
        html_add(html, ", %s", human_seconds(operation->end - operation->start).text);
    if (is_the_work && written > 0)
        html_add(html, ", writes %s", human_bytes((double)written).text);
    if (line.file)
        html_add(html, "\n%.*s:%d", LONGEST_NAME, file_name(line.file), line.line);
    html_add(html, "</title>");
}

static void add_bar(Text *html, const Trace *trace, const Bar *bar, int y, const char *source) {
    SourceLine line = source_line(trace, &bar->operation->site);
    bool linked = line.file && equal(file_name(line.file), source);
    double x = x_of(bar->from), width = fmax(x_of(bar->to) - x - 0.5, 1.5);
    if (linked)
        html_add(html, "<a href='#L%d' tabindex='-1'>", line.line);
    html_add(html, "<rect class='bar %s' x='%.1f' y='%d' width='%.1f' height='%d'>",
             looks[bar->activity].style, x, y + (ROW - BAR) / 2, width, BAR);
    add_tip(html, bar, line);
    html_add(html, "</rect>");
    if ((double)strlen(bar->operation->name) * LETTER + 6 < width)
        html_add(html, "<text class='%s' x='%.1f' y='%d'>%s</text>",
                 bar->activity == DOES_WAIT ? "on-wait" : "on-bar", x + 4, y + 15,
                 bar->operation->name);
    html_add(html, linked ? "</a>\n" : "\n");
}

static void add_labels(Text *html, const Trace *trace, const Row *row, bool first, int y) {
    if (first || !same_owner(row[-1].lane, row->lane))
        html_add(html, "<path class='rule' d='M0 %dH%d'/><text class='strong' y='%d'>%s</text>", y,
                 WIDTH, y + 15, lane_owner(trace, row->lane).text);
    html_add(html, "<text class='faint end' x='%d' y='%d'>%s</text>", LEFT - 8, y + 15,
             lane_name(row->lane).text);
    if (row->lane.device != HOST || row->busy > 0)
        html_add(html, "<text class='faint end' x='%d' y='%d'>%.0f%%</text>", WIDTH, y + 15,
                 100 * fmin(row->busy, 1));
}

static void add_axes(Text *html, const Excerpt *excerpt, int bottom) {
    enum { TICKS = 5, STEP_LABEL = 56 };
    size_t step = excerpt->first_step;
    FOR_EACH (place, excerpt->step_places) {
        double next = place == &LAST(excerpt->step_places) ? 1 : place[1];
        html_add(html, "<path class='rule dashed' d='M%.1f 4V%d'/>", x_of(*place), bottom);
        if (x_of(next) - x_of(*place) > STEP_LABEL)
            html_add(html, "<text x='%.1f' y='16'>step %zu</text>", x_of(*place) + 5, step);
        step++;
    }
    html_add(html, "<text class='faint end' x='%d' y='16'>busy</text>", WIDTH);
    html_add(html, "<path class='rule' d='M0 %dH%d'/>", bottom, WIDTH);
    for (int tick = 0; tick <= TICKS; tick++) {
        double place = (double)tick / TICKS;
        html_add(html,
                 "<path class='rule' d='M%.1f %dv5'/>"
                 "<text class='faint middle' x='%.1f' y='%d'>%s</text>\n",
                 x_of(place), bottom, x_of(place), bottom + 19,
                 tick ? human_seconds(place * excerpt->seconds).text : "0");
    }
}

static void add_caption(Text *html, const Excerpt *excerpt, bool whole_run, size_t rows) {
    Text span = {0};
    add_excerpt_span(&span, excerpt);
    html_add(html, "<p class='legend'>");
    for (Activity activity = 0; activity < ACTIVITIES; activity++)
        if (excerpt->shows[activity])
            html_add_key(html, looks[activity].style, looks[activity].legend);
    html_add(html,
             "</p><p class='note'>Simulated time, from %s: %s. Point at a bar for its details, "
             "and click it for its line.",
             whole_run ? "the whole run" : "the timed work", text_string(&span));
    if (excerpt->steps > 0)
        html_add(html, " Steps are counted from the work that repeats, at each dotted line.");
    if (excerpt->rows.count > rows)
        html_add(html, " Left out: %s.", counted(excerpt->rows.count - rows, "more row").text);
    html_add(html, "</p>\n");
    text_free(&span);
}

void draw_timeline(Text *html, const Trace *trace, const char *phase, const char *source) {
    Excerpt excerpt = excerpt_of(trace, phase);
    size_t rows = excerpt.rows.count < MOST_ROWS ? excerpt.rows.count : MOST_ROWS;
    if (rows > 0) {
        svg_open(html, "Simulated timeline", WIDTH, TOP + (int)rows * ROW + AXIS);
        add_axes(html, &excerpt, TOP + (int)rows * ROW);
        for (size_t i = 0; i < rows; i++) {
            const Row *row = &excerpt.rows.items[i];
            add_labels(html, trace, row, i == 0, TOP + (int)i * ROW);
            for (size_t k = 0; k < row->count; k++)
                add_bar(html, trace, &row->bars[k], TOP + (int)i * ROW, source);
        }
        svg_close(html);
        add_caption(html, &excerpt, !phase, rows);
    }
    excerpt_free(&excerpt);
}
