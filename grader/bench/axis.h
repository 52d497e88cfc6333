// The axis of a plot's figures: from zero, or logarithmic, and ending on round numbers.
#ifndef HALOLAB_GRADER_BENCH_AXIS_H
#define HALOLAB_GRADER_BENCH_AXIS_H

#include <stdbool.h>

enum { MOST_TICKS = 12 };

typedef struct {
    bool logarithmic;
    int count;
    double ticks[MOST_TICKS]; // rising; the first and the last are the ends
} Axis;

// For 0 < least <= most.
Axis axis_over(double least, double most, bool logarithmic);
// From 0 at one end to 1 at the other.
double axis_share(const Axis *axis, double value);

#endif
