#include "grader/judge/enlarge.h"

// Of data, times the steps or runs over it.
#define AFFORDABLE_BYTES 160e6

static bool fits(const Lab *lab, const Settings *size, double most_bytes) {
    char *error = lab_size_error(lab, size);
    Settings variables = size_variables(lab->problem, size);
    double bytes = setting(&variables, "data_bytes") * (lab->problem->judge.timed_units(size) + 1);
    bool valid = !error;
    free(error);
    return valid && bytes <= most_bytes;
}

bool enlarge(const Lab *lab, Case *run, int effort) {
    const char *dimension = lab->problem->judge.scaled_dimension;
    int scale = run->machine.scale;
    for (int less = 1; dimension && 2 * less <= scale; less++) {
        Settings size = run->size;
        long long full = (long long)setting(&size, dimension) * scale;
        settings_set(&size, dimension, (double)full / less);
        // The least step is worth more than the usual cost.
        double most_bytes = AFFORDABLE_BYTES * (2 * less == scale && effort == 1 ? 2 : effort);
        if (full % less == 0 && fits(lab, &size, most_bytes)) {
            run->size = size;
            run->machine.scale = less;
            return true;
        }
    }
    return false;
}
