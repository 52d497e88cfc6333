#include "grader/measures/measures.h"

#include <math.h>

const Measure *measure_at(size_t index) {
    static const Measure *const groups[] = {byte_measures,     route_measures,   worker_measures,
                                            order_measures,    wait_measures,    overlap_measures,
                                            message_measures,  balance_measures, pass_measures,
                                            tidiness_measures, launch_measures};
    for (size_t group = 0; group < COUNT_OF(groups); group++)
        for (const Measure *measure = groups[group]; measure->name; measure++)
            if (index-- == 0)
                return measure;
    return NULL;
}

Phrase in_unit(Unit unit, double value) {
    return unit == UNIT_BYTES   ? human_bytes(fmax(value, 0))
           : unit == UNIT_SHARE ? phrase("%.3g%%", 100 * value)
                                : phrase("%.3g", value);
}

double phase_seconds(const Trace *trace, const char *phase) {
    double seconds = 0;
    const Operation *opening = NULL;
    FOR_EACH (mark, trace->operations) {
        if (mark->kind != OPERATION_MARK || mark->rank != 0)
            continue;
        if (opening)
            seconds = mark->start - opening->start;
        opening = equal(mark->name, phase) ? mark : NULL;
    }
    return seconds;
}
