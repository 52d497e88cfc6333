// An experiment as SVG: lines for a sweep of values, and bars for one of choices.
#include "grader/bench/report.h"

#include "grader/bench/axis.h"
#include "grader/bench/figures.h"

#include <math.h>

#define IDEAL_STROKE "fill='none' stroke='#222' stroke-width='1.5' stroke-dasharray='5 3'"
#define CENTRED "text-anchor='middle'"
#define FAINT "fill='#555'"

enum { WIDTH = 820, MARGIN = 20, LINE = 18, LETTER = 7, LINES_HEIGHT = 280, BAR = 20 };

// Told apart with any colour vision.
static const char *const colours[MOST_SERIES] = {"#0072b2", "#d55e00", "#009e73",
                                                 "#cc79a7", "#e69f00", "#56b4e9"};

typedef struct {
    Text *svg;
    const Sweep *sweep;
    double y; // where the next thing goes
    Axis axis;
    LIST(const Point *) sources; // one for each place that figures come from
    bool has_ideal;
} Panel;

static void add_label(Panel *panel, double x, double y, const char *style, const char *words) {
    static const char *const escapes[][2] = {
        {"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\uFFFE", "?"}, {"\uFFFF", "?"}};
    Text escaped = {0};
    text_add(&escaped, "%s", words);
    for (size_t i = 0; i < COUNT_OF(escapes); i++)
        text_replace(&escaped, escapes[i][0], escapes[i][1]);
    text_add(panel->svg, "<text x='%.1f' y='%.1f' %s>%s</text>\n", x, y, style,
             text_string(&escaped));
    text_free(&escaped);
}

static void add_rule(Panel *panel, double x, double y, double across, double down,
                     const char *style) {
    text_add(panel->svg, "<path d='M%.1f %.1fl%.1f %.1f' %s/>\n", x, y, across, down, style);
}

static void add_box(Panel *panel, double x, double y, double width, double height, size_t series) {
    text_add(panel->svg, "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='%s'/>\n", x, y,
             width, height, colours[series]);
}

static double value_at(const Panel *panel, const Point *point, bool ideal) {
    return figure(panel->sweep->show, panel->sweep, point,
                  ideal ? ideal_seconds(panel->sweep, point) : point_seconds(point));
}

static size_t source_of(Panel *panel, const Point *point) {
    FOR_EACH (source, panel->sources)
        if ((*source)->measured == point->measured && equal((*source)->on, point->on))
            return (size_t)(source - panel->sources.items);
    PUSH(panel->sources, point);
    return panel->sources.count - 1;
}

// Empty if the heading says it for all.
static Phrase source_mark(Panel *panel, const Point *point) {
    return panel->sources.count > 1 ? phrase("[%zu]", source_of(panel, point) + 1)
                                    : phrase("%s", "");
}

// False if there is nothing to draw.
static bool survey(Panel *panel) {
    double least = INFINITY, most = 0;
    FOR_EACH (point, panel->sweep->points) {
        double value = value_at(panel, point, false), ideal = value_at(panel, point, true);
        if (isnan(value))
            continue;
        source_of(panel, point);
        panel->has_ideal |= !isnan(ideal);
        least = fmin(least, fmin(value, ideal));
        most = fmax(most, fmax(value, ideal));
    }
    if (most == 0)
        return false;
    bool logarithmic = most / least > (panel->sweep->numeric ? 7 : 100);
    // The shortest bar needs a length.
    panel->axis = axis_over(panel->sweep->numeric ? least : least / 2, most, logarithmic);
    return true;
}

static Phrase tick_words(Show show, double value) {
    if (show != SHOW_TIME)
        return show == SHOW_SPEED_UP ? phrase("%g×", value) : phrase("%g", value / 1e9);
    return value == 0         ? phrase("0")
           : value < 0.999e-3 ? phrase("%g µs", value * 1e6)
           : value < 0.999    ? phrase("%g ms", value * 1e3)
                              : phrase("%g s", value);
}

static Phrase axis_title(const Panel *panel) {
    Show show = panel->sweep->show;
    return phrase("%s%s%s", figure_name(show, panel->sweep).text,
                  show == SHOW_BANDWIDTH ? ", GB/s" : "",
                  panel->axis.logarithmic ? " (log scale)" : "");
}

static void add_sources(Panel *panel) {
    FOR_EACH (source, panel->sources) {
        char *words = format_string("%s %s on %s", source_mark(panel, *source).text,
                                    point_basis(*source), (*source)->on);
        add_label(panel, MARGIN, panel->y += LINE, FAINT, words + (*words == ' '));
        free(words);
    }
}

static void add_legend(Panel *panel) {
    const Sweep *sweep = panel->sweep;
    size_t count = sweep->points.count / sweep->places;
    double x = MARGIN;
    panel->y += LINE + 4;
    for (size_t series = 0; series < count + panel->has_ideal; series++) {
        const Point *first = &sweep->points.items[series % count * sweep->places];
        bool drawn = false;
        for (size_t i = 0; i < sweep->places; i++)
            drawn |= first[i].outcome == POINT_TIMED;
        char *name = series == count
                         ? copy_string(sweep->ideal_name)
                         : format_string("%s%s", *first->series ? first->series : "the answer",
                                         drawn ? "" : " (no figure)");
        double width = 48 + (double)columns_of(name) * LETTER;
        if (x + width > WIDTH)
            x = MARGIN, panel->y += LINE;
        if (series == count)
            add_rule(panel, x, panel->y - 4, 22, 0, IDEAL_STROKE);
        else
            add_box(panel, x, panel->y - 9, 22, 10, series);
        add_label(panel, x + 28, panel->y, "", name);
        free(name);
        x += width;
    }
    panel->y += LINE;
}

enum { LINES_LEFT = 90, LINES_WIDTH = WIDTH - LINES_LEFT - MARGIN, INSET = 30 };

static bool x_is_logarithmic(const Sweep *sweep) {
    return LAST(sweep->points).x >= 8 * sweep->points.items[0].x;
}

static double x_of(const Sweep *sweep, const Point *point) {
    Axis axis = {x_is_logarithmic(sweep), 2, {sweep->points.items[0].x, LAST(sweep->points).x}};
    double share = sweep->places > 1 ? axis_share(&axis, point->x) : 0.5;
    return LINES_LEFT + INSET + share * (LINES_WIDTH - 2 * INSET);
}

static double y_of(const Panel *panel, double value) {
    return panel->y + LINES_HEIGHT * (1 - axis_share(&panel->axis, value));
}

// A point with no figure leaves a gap.
static void add_line(Panel *panel, size_t series, bool ideal) {
    const Point *first = &panel->sweep->points.items[series * panel->sweep->places];
    Text path = {0};
    bool joined = false;
    for (const Point *point = first; point < first + panel->sweep->places; point++) {
        double x = x_of(panel->sweep, point), y = y_of(panel, value_at(panel, point, ideal));
        if (!isnan(y))
            text_add(&path, "%c%.1f %.1f", joined ? 'L' : 'M', x, y);
        joined = !isnan(y);
        if (isnan(y) || ideal)
            continue;
        text_add(panel->svg, "<circle cx='%.1f' cy='%.1f' r='4' fill='%s'/>\n", x, y,
                 colours[series]);
        if (panel->sources.count > 1)
            add_label(panel, x + 6, y + 14, FAINT, source_mark(panel, point).text);
    }
    if (path.length > 0 && ideal)
        text_add(panel->svg, "<path d='%s' " IDEAL_STROKE "/>\n", path.bytes);
    else if (path.length > 0)
        text_add(panel->svg, "<path d='%s' fill='none' stroke='%s' stroke-width='2'/>\n",
                 path.bytes, colours[series]);
    text_free(&path);
}

static void add_lines(Panel *panel) {
    const Sweep *sweep = panel->sweep;
    double bottom = panel->y + LINES_HEIGHT;
    for (int i = 0; i < panel->axis.count; i++) {
        double tick = panel->axis.ticks[i], y = y_of(panel, tick);
        add_rule(panel, LINES_LEFT, y, LINES_WIDTH, 0, i ? "stroke='#ddd'" : "stroke='#555'");
        add_label(panel, LINES_LEFT - 6, y + 4, "text-anchor='end'",
                  tick_words(sweep->show, tick).text);
    }
    for (const Point *point = sweep->points.items; point < sweep->points.items + sweep->places;
         point++) {
        add_rule(panel, x_of(sweep, point), bottom, 0, 5, "stroke='#555'");
        add_label(panel, x_of(sweep, point), bottom + LINE, CENTRED, point->place);
    }
    add_label(panel, -(bottom - LINES_HEIGHT / 2.0), MARGIN + 8, CENTRED " transform='rotate(-90)'",
              axis_title(panel).text);
    char *title = format_string("%s%s", sweep->axis, x_is_logarithmic(sweep) ? " (log scale)" : "");
    add_label(panel, LINES_LEFT + LINES_WIDTH / 2.0, bottom + 2 * LINE + 2, CENTRED, title);
    free(title);
    for (size_t series = 0; series < sweep->points.count / sweep->places; series++) {
        add_line(panel, series, true);
        add_line(panel, series, false);
    }
    panel->y = bottom + 2 * LINE;
}

static void add_bar(Panel *panel, const Point *point, size_t series, double left, double width) {
    double value = value_at(panel, point, false), ideal = value_at(panel, point, true);
    if (isnan(value))
        return add_label(panel, left + 6, panel->y + 14, FAINT,
                         point->outcome == POINT_TIMED ? "no figure"
                                                       : outcome_words(point->outcome));
    double length = width * axis_share(&panel->axis, value), end = left + length;
    add_box(panel, left, panel->y + 2, length, BAR - 4, series);
    if (!isnan(ideal)) {
        double x = left + width * axis_share(&panel->axis, ideal);
        add_rule(panel, x, panel->y - 1, 0, BAR + 2, IDEAL_STROKE);
        end = x < end + 20 * LETTER ? fmax(end, x) : end;
    }
    add_label(panel, end + 6, panel->y + 14, "",
              phrase("%s %s %s", figure_words(panel->sweep->show, value).text, point_basis(point),
                     source_mark(panel, point).text)
                  .text);
}

static void add_bars(Panel *panel) {
    const Sweep *sweep = panel->sweep;
    size_t count = sweep->points.count / sweep->places, longest = columns_of(sweep->axis);
    FOR_EACH (point, sweep->points)
        longest = columns_of(point->place) > longest ? columns_of(point->place) : longest;
    double left = MARGIN + 10 + (double)longest * LETTER, width = WIDTH - left - 25 * LETTER;
    add_label(panel, left - 8, panel->y += 8, "text-anchor='end' font-weight='bold'", sweep->axis);
    double height = (double)(sweep->places * (count * BAR + 8)) + 8, bottom = panel->y + height;
    for (int i = 0; i < panel->axis.count; i++) {
        double tick = panel->axis.ticks[i], x = left + width * axis_share(&panel->axis, tick);
        add_rule(panel, x, panel->y, 0, height, i ? "stroke='#ddd'" : "stroke='#555'");
        add_label(panel, x, bottom + LINE, CENTRED, tick_words(sweep->show, tick).text);
    }
    add_label(panel, left + width / 2, bottom + 2 * LINE + 2, CENTRED, axis_title(panel).text);
    for (size_t place = 0; place < sweep->places; place++) {
        panel->y += 8;
        add_label(panel, left - 8, panel->y + (double)count * BAR / 2 + 4, "text-anchor='end'",
                  sweep->points.items[place].place);
        for (size_t series = 0; series < count; series++, panel->y += BAR)
            add_bar(panel, &sweep->points.items[series * sweep->places + place], series, left,
                    width);
    }
    panel->y = bottom + 2 * LINE;
}

void add_plot(Text *text, const Experiment *experiment) {
    Text body = {0};
    double y = 0;
    FOR_EACH (sweep, experiment->sweeps) {
        Panel panel = {.svg = &body, .sweep = sweep, .y = y + MARGIN + 12};
        add_label(&panel, MARGIN, panel.y, "font-size='16' font-weight='bold'", sweep->title);
        if (survey(&panel)) {
            add_sources(&panel);
            add_legend(&panel);
            (sweep->numeric ? add_lines : add_bars)(&panel);
        } else {
            add_label(&panel, MARGIN, panel.y += LINE, FAINT, "There is no figure to draw.");
        }
        y = panel.y + MARGIN;
        LIST_FREE(panel.sources);
    }
    text_add(
        text,
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%.0f' viewBox='0 0 %d %.0f' "
        "font-family='sans-serif' font-size='12'>\n"
        "<rect width='100%%' height='100%%' fill='white'/>\n%s</svg>\n",
        WIDTH, y, WIDTH, y, text_string(&body));
    text_free(&body);
}
