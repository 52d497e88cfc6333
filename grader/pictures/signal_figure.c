// A stretch of a filtered signal over the reference, below a map of where the output is wrong.
#include "grader/pictures/figures.h"

#include "common/problems/convolution_problem.h"
#include "grader/problems/owners.h"

#include <math.h>

enum { WIDTH = 1000, LEFT = 80, SPAN = 910, STRETCH = 120, MAP_CELLS = 455 };
enum { MAP_TOP = 20, MAP_HEIGHT = 18, PLOT_MIDDLE = 150, PLOT_REACH = 80, ERROR_BASE = 300 };
enum { ERROR_REACH = 52, HEIGHT = ERROR_BASE + 22 };

typedef struct {
    const float *got;
    float *reference;
    size_t count, wrong, first_wrong;
    double tolerance;
    size_t from, shown;
} Signal;

static double error_at(const Signal *signal, size_t index) {
    return fabs((double)signal->got[index] - signal->reference[index]);
}

static bool is_wrong(const Signal *signal, size_t index) {
    return !(error_at(signal, index) <= signal->tolerance);
}

static void compare(Signal *signal, const Settings *settings, int run) {
    FilterJob job = convolution_job(settings);
    float *samples = allocate(job.samples, sizeof *samples);
    convolution_signal(settings, run, samples);
    for (size_t i = 0; i < signal->count; i++) {
        signal->reference[i] = convolution_output(&job, samples, i);
        if (is_wrong(signal, i) && signal->wrong++ == 0)
            signal->first_wrong = i;
    }
    free(samples);
}

static double map_x(const Signal *signal, double index) {
    return LEFT + SPAN * index / (double)signal->count;
}

static void add_map(Text *html, const Signal *signal, const Owners *owners) {
    html_add(html,
             "<text class='faint' y='%d'>All outputs</text>"
             "<rect class='c12' x='%d' y='%d' width='%d' height='%d'/>"
             "<path class='c16 squares' d='",
             MAP_TOP + 13, LEFT, MAP_TOP, SPAN, MAP_HEIGHT);
    for (size_t i = 0, next_cell = 0; i < signal->count; i++) {
        if (!is_wrong(signal, i) || i * MAP_CELLS / signal->count < next_cell)
            continue;
        next_cell = i * MAP_CELLS / signal->count + 1;
        double x = map_x(signal, (double)i), right = fmax(x + 4, map_x(signal, (double)i + 1));
        html_add(html, "M%.1f %dH%.1fv%dH%.1fz", x, MAP_TOP, fmin(right, LEFT + SPAN + 2),
                 MAP_HEIGHT, x);
    }
    html_add(html, "'/>\n");
    for (int gpu = 0; gpu < MOST_GPUS; gpu++) {
        double x = map_x(signal, (double)owners->start[gpu] / sizeof(float));
        if (owners->end[gpu] > owners->start[gpu])
            html_add(html,
                     "<path class='seam' d='M%.1f 2V%d'/>"
                     "<text class='faint small' x='%.1f' y='13'>GPU %d</text>",
                     x, MAP_TOP + MAP_HEIGHT, x + 4, gpu);
    }
    html_add(html, "<path class='rule dashed' d='M%d %dL%.1f %dM%.1f %dL%d %d'/>\n", LEFT,
             PLOT_MIDDLE - PLOT_REACH, map_x(signal, (double)signal->from), MAP_TOP + MAP_HEIGHT,
             map_x(signal, (double)(signal->from + signal->shown)), MAP_TOP + MAP_HEIGHT,
             LEFT + SPAN, PLOT_MIDDLE - PLOT_REACH);
}

static double plot_x(const Signal *signal, size_t index) {
    return LEFT + SPAN * ((double)(index - signal->from) + 0.5) / (double)signal->shown;
}

static double plot_y(double value, double largest) {
    return PLOT_MIDDLE - PLOT_REACH * fmin(1, fmax(-1, value / largest));
}

static void add_values(Text *html, const Signal *signal) {
    double largest = 1e-9;
    for (size_t i = signal->from; i < signal->from + signal->shown; i++)
        largest = fmax(largest, 1.1 * fabsf(signal->reference[i]));
    html_add(html,
             "<text class='faint' y='%d'>Output</text><path class='rule' d='M%d %dh%d'/>"
             "<polyline class='reference' points='",
             PLOT_MIDDLE + 4, LEFT, PLOT_MIDDLE, SPAN);
    for (size_t i = signal->from; i < signal->from + signal->shown; i++)
        html_add(html, "%.1f,%.1f ", plot_x(signal, i), plot_y(signal->reference[i], largest));
    html_add(html, "'/>\n");
    for (size_t i = signal->from; i < signal->from + signal->shown; i++)
        html_add(html,
                 "<circle class='%s' cx='%.1f' cy='%.1f' r='3'>"
                 "<title>Output %zu is %.7g; the reference is %.7g</title></circle>\n",
                 !isfinite(signal->got[i]) ? "c17"
                 : is_wrong(signal, i)     ? "c16"
                                           : "kernel",
                 plot_x(signal, i), plot_y(signal->got[i], largest), i, signal->got[i],
                 signal->reference[i]);
}

static void add_errors(Text *html, const Signal *signal) {
    double largest = signal->tolerance;
    for (size_t i = signal->from; i < signal->from + signal->shown; i++)
        largest = isfinite(signal->got[i]) ? fmax(largest, error_at(signal, i)) : largest;
    for (size_t i = signal->from; i < signal->from + signal->shown; i++) {
        double height = ERROR_REACH * fmin(1, error_at(signal, i) / largest);
        html_add(html, "<rect class='%s' x='%.1f' y='%.1f' width='4' height='%.1f'/>",
                 is_wrong(signal, i) ? "c16" : "kernel", plot_x(signal, i) - 2, ERROR_BASE - height,
                 height);
    }
    html_add(html,
             "<text class='faint' y='%d'>Error</text><text class='faint small' y='%d'>0 to %.2g"
             "</text><path class='rule' d='M%d %dh%d'/><text class='faint' x='%d' y='%d'>%zu</text>"
             "<text class='faint end' x='%d' y='%d'>%zu</text>\n",
             ERROR_BASE - 20, ERROR_BASE - 4, largest, LEFT, ERROR_BASE, SPAN, LEFT, HEIGHT - 5,
             signal->from, LEFT + SPAN, HEIGHT - 5, signal->from + signal->shown - 1);
}

static void add_caption(Text *html, const Signal *signal, int run) {
    html_add(html, "<p class='legend'>");
    html_add_key(html, "unused", "the reference");
    html_add_key(html, "kernel", "yours, right");
    if (signal->wrong > 0) {
        html_add_key(html, "c16", "yours, wrong");
        html_add_key(html, "c17", "not a finite number");
    }
    html_add(html, "</p><p class='note'>Run %d of %d. ", run + 1, FILTER_RUNS);
    if (signal->wrong > 0)
        html_add(html, "Wrong: %zu of its %s, first at %zu.</p>\n", signal->wrong,
                 counted(signal->count, "output").text, signal->first_wrong);
    else
        html_add(html, "Every output is within %.2g of the reference.</p>\n", signal->tolerance);
}

bool draw_signal(Text *html, const Trial *trial) {
    FilterJob job = convolution_job(&trial->settings);
    Signal signal = {.count = output_count(&job), .tolerance = convolution_tolerance(&job)};
    float *outputs = trial_floats(trial, FILTER_RUNS * signal.count);
    signal.reference = allocate(signal.count, sizeof(float));
    int run = -1;
    while (signal.wrong == 0 && run + 1 < FILTER_RUNS) {
        signal.got = outputs + (size_t)++run * signal.count;
        compare(&signal, &trial->settings, run);
    }
    size_t centre = signal.wrong > 0 ? signal.first_wrong : signal.count / 2;
    signal.shown = signal.count < STRETCH ? signal.count : STRETCH;
    signal.from = centre > signal.shown / 2 ? centre - signal.shown / 2 : 0;
    if (signal.from + signal.shown > signal.count)
        signal.from = signal.count - signal.shown;
    Owners owners = owners_of_output(trial, "work", signal.count * sizeof(float));
    svg_open(html, "A stretch of the output, and its error", WIDTH, HEIGHT);
    add_map(html, &signal, &owners);
    add_values(html, &signal);
    add_errors(html, &signal);
    svg_close(html);
    add_caption(html, &signal, run);
    free(signal.reference);
    free(outputs);
    return signal.wrong > 0;
}
