// How a whole program is timed. No harness marks its work, so the grader takes the stretch in which
// its kernels do the middle half of theirs, and doubles it. Reading, uploading and writing lie
// outside that stretch. Spare kernels, such as a warm-up, are no work.
#ifndef HALOLAB_GRADER_JUDGE_STEADY_STATE_H
#define HALOLAB_GRADER_JUDGE_STEADY_STATE_H

#include "grader/run/trial.h"

typedef struct {
    double start, end; // simulated seconds; both 0 if no kernel ran
} Stretch;

Stretch steady_stretch(const Trial *trial);
// What all of the work would take at the pace of that stretch.
double steady_seconds_of(const Trial *trial);

#endif
