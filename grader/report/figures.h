// The page's drawings of one simulated run, and any figure as data for the templates.
#ifndef HALOLAB_GRADER_REPORT_FIGURES_H
#define HALOLAB_GRADER_REPORT_FIGURES_H

#include "common/judging/figure.h"
#include "grader/run/trial.h"

// For figure.html. NULL if the figure has no panel. It frees the figure.
json_t *figure_json(Figure *figure);
// For shapes.svg and plot.svg.
json_t *panel_json(const Panel *panel);

// Each gives a figure_json, or NULL if it has nothing to show. `phase` may be NULL, for the whole
// run. Bars link to their lines in the file named `source`.
json_t *timeline_figure(const Trace *trace, const char *phase, const bool *spare,
                        const char *source);
json_t *topology_figure(const Trial *trial, const char *phase);

#endif
