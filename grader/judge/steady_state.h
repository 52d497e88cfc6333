// How a whole program is timed. No harness marks its work, so the grader takes the stretch in which
// its kernels do the middle half of theirs, and doubles it. Reading, uploading and writing lie
// outside that stretch. Every kernel adds to the work, so none can be hidden outside it.
#ifndef HALOLAB_GRADER_JUDGE_STEADY_STATE_H
#define HALOLAB_GRADER_JUDGE_STEADY_STATE_H

#include "sim/trace/reader.h"

typedef struct {
    double start, end; // simulated seconds; both 0 if no kernel ran
} Stretch;

Stretch steady_stretch(const Trace *trace);
// What all of the work would take at the pace of that stretch.
double steady_seconds_of(const Trace *trace);

#endif
