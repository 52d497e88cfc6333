#include "grader/judge/steady_state.h"

#include <math.h>

// Shares of the work. The start is the later, because ranks that have their data first run ahead.
#define STEADY_FROM 0.3
#define STEADY_UNTIL 0.8
// Work often stands at such a share all through a gap. Rounding must not choose the gap's end.
#define SLACK 1e-9

enum { HALVINGS = 60 };

// In seconds of a whole GPU. A kernel counts as going on evenly from its start to its end.
static double work_until(const Trial *trial, double time) {
    double work = 0;
    FOR_EACH (kernel, trial->trace.operations) {
        if (kernel->kind != OPERATION_KERNEL || time <= kernel->start ||
            is_spare(trial->spare, kernel))
            continue;
        double part =
            time < kernel->end ? (time - kernel->start) / (kernel->end - kernel->start) : 1;
        work += part * kernel->cost.seconds * kernel->cost.share;
    }
    return work;
}

static double time_of_work(const Trial *trial, double work) {
    double early = 0, late = trial->trace.seconds;
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (early + late) / 2;
        *(work_until(trial, middle) < work * (1 - SLACK) ? &early : &late) = middle;
    }
    return late;
}

Stretch steady_stretch(const Trial *trial) {
    double work = work_until(trial, INFINITY);
    if (!(work > 0))
        return (Stretch){0};
    return (Stretch){time_of_work(trial, STEADY_FROM * work),
                     time_of_work(trial, STEADY_UNTIL * work)};
}

double steady_seconds_of(const Trial *trial) {
    Stretch stretch = steady_stretch(trial);
    return (stretch.end - stretch.start) / (STEADY_UNTIL - STEADY_FROM);
}
