// A few steps of a run, as rows of bars: what the terminal's timeline and the page's both draw.
#ifndef HALOLAB_GRADER_TIMELINE_EXCERPT_H
#define HALOLAB_GRADER_TIMELINE_EXCERPT_H

#include "sim/analysis/annotations.h"

typedef enum {
    DOES_KERNEL,
    DOES_LIBRARY_CALL,
    DOES_UPLOAD,
    DOES_DOWNLOAD,
    DOES_PEER_COPY,
    DOES_STAGED_COPY,
    DOES_LOCAL_COPY,
    DOES_HOST_CODE,
    DOES_MPI,
    DOES_WAIT,
    DOES_CALL,  // a thread allocates or frees; or the moment at which it hands work to a stream
    DOES_RANGE, // of NVTX
    DOES_MARK,
    ACTIVITIES
} Activity;

typedef struct {
    char symbol;
    const char *style, *legend;
} Look;

extern const Look looks[ACTIVITIES];

enum { SHOWN_STEPS = 3, MOST_BARS = 2000 };

// Places are fractions of the excerpt, from 0 to 1.
typedef struct {
    Lane lane;
    Activity activity;
    double from, to;
    const Operation *operation;
    const Annotation *annotation; // for a range or a mark
} Bar;

typedef struct {
    Lane lane;
    const Bar *bars; // in order
    size_t count;
    double busy; // the fraction that is neither idle nor waiting
} TimelineRow;

typedef struct {
    double start, seconds;    // it starts this long into the phase
    size_t first_step, steps; // counting from 1; and in the whole phase, or 0 if nothing repeats
    LIST(double) step_places; // where each that is shown begins
    bool cut;                 // short, at MOST_BARS
    bool shows[ACTIVITIES];
    LIST(TimelineRow) rows; // none if there is nothing to show
    LIST(Bar) bars;
    Annotations annotations;
} Excerpt;

// From the last phase with this name, or with NULL from the whole run. It points into the trace.
// `spare` is a Trial's, or NULL.
Excerpt excerpt_of(const Trace *trace, const char *phase, const bool *spare);
void excerpt_free(Excerpt *excerpt);

static inline const char *bar_name(const Bar *bar) {
    return bar->annotation ? bar->annotation->name : bar->operation->name;
}

// "steps 3 to 5 of 8, 41.2 µs"
void add_excerpt_span(Text *text, const Excerpt *excerpt);

#endif
