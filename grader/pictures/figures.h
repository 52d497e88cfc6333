// The page's drawings of one simulated run. Each adds nothing if it has nothing to show.
#ifndef HALOLAB_GRADER_PICTURES_FIGURES_H
#define HALOLAB_GRADER_PICTURES_FIGURES_H

#include "grader/check/trial.h"
#include "grader/pictures/html.h"

// `phase` may be NULL, for the whole run. Bars link to their lines in the file named `source`.
void draw_timeline(Text *html, const Trace *trace, const char *phase, const char *source);
void draw_topology(Text *html, const Trial *trial, const char *phase);

// For a trial that ran to its end. They return whether any of the output is wrong.
bool draw_field(Text *html, const Trial *trial);
bool draw_signal(Text *html, const Trial *trial);

#endif
