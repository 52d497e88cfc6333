#include "grader/bench/axis.h"

#include <math.h>

// 1, 2, 5, 10, 20 and so on, with 1 at index 0.
static double round_number(int index) {
    static const double leading[] = {1, 2, 5};
    int decade = (int)floor(index / 3.0);
    return leading[index - 3 * decade] * pow(10, decade);
}

// Of the largest round number that is at most `value`.
static int index_below(double value) {
    int index = 3 * ((int)floor(log10(value)) + 2);
    while (round_number(index) > value)
        index--;
    return index;
}

Axis axis_over(double least, double most, bool logarithmic) {
    Axis axis = {.logarithmic = logarithmic};
    int first = index_below(least), span = index_below(most) + 1 - first, stride = 1;
    if (span >= MOST_TICKS - 2) { // powers of ten only
        first = 3 * (int)floor(first / 3.0);
        stride = 3 * (1 + span / (3 * (MOST_TICKS - 3)));
    }
    double step = round_number(index_below(most / 7) + 1);
    do {
        axis.ticks[axis.count] =
            logarithmic ? round_number(first + axis.count * stride) : axis.count * step;
        axis.count++;
    } while (axis.count < 2 || axis.ticks[axis.count - 1] < most);
    return axis;
}

double axis_share(const Axis *axis, double value) {
    double low = axis->ticks[0], high = axis->ticks[axis->count - 1];
    return axis->logarithmic ? log(value / low) / log(high / low) : (value - low) / (high - low);
}
