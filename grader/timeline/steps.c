#include "grader/timeline/steps.h"

#include "sim/analysis/lanes.h"
#include "support/table.h"

#include <math.h>

static bool is_work(const Operation *operation) {
    return operation->kind == OPERATION_KERNEL || operation->kind == OPERATION_COPY ||
           operation->kind == OPERATION_FILL;
}

// A run without a GPU has only host code, which the harness runs a little of in every phase.
static bool does_something(const Operation *operation) {
    enum { BOOKKEEPING_BYTES = 256 };
    return is_work(operation) || (operation->kind == OPERATION_HOST &&
                                  bytes_touched(operation, true) > BOOKKEEPING_BYTES);
}

// For each operation, which phase of this name it is in, counting from 1; or 0.
static int *number_phases(const Trace *trace, const char *name) {
    int *numbers = allocate(trace->operations.count + 1, sizeof *numbers);
    int opened[MOST_RANKS] = {0}, current[MOST_RANKS] = {0};
    FOR_EACH (operation, trace->operations) {
        int rank = operation->rank;
        if (name && operation->kind == OPERATION_MARK)
            current[rank] = equal(operation->name, name) ? ++opened[rank] : 0;
        numbers[operation->id] = name ? current[rank] : 1;
    }
    return numbers;
}

Operations last_phase(const Trace *trace, const char *name) {
    int *numbers = number_phases(trace, name), last = 0;
    FOR_EACH (operation, trace->operations)
        if (numbers[operation->id] > last && does_something(operation))
            last = numbers[operation->id];
    Operations found = {0};
    FOR_EACH (operation, trace->operations)
        if (last > 0 && numbers[operation->id] == last)
            PUSH(found, operation);
    free(numbers);
    return found;
}

typedef struct {
    Operations launches;
    double seconds;
} Series;

// Not all that it writes: a step that also updates a residual is still a step.
static uint64_t largest_output(const Operation *operation) {
    if (operation->kind != OPERATION_KERNEL)
        return bytes_touched(operation, true);
    uint64_t largest = 0;
    FOR_EACH (footprint, operation->footprints)
        if (footprint->write && footprint->bytes > largest)
            largest = footprint->bytes;
    return largest;
}

// One kernel often does a slab's edges and its interior. Their sizes tell them apart.
static Series *series_of(Table *all, const Operation *operation) {
    struct {
        Lane lane;
        uint64_t written;
        Phrase name;
    } key = {lane_of(operation), largest_output(operation), {""}};
    if (operation->in_graph) // each graph has branches of its own
        key.lane.number = FIRST_BRANCH;
    strncpy(key.name.text, operation->name, sizeof key.name.text - 1);
    return TABLE_AT(all, key, Series);
}

static bool is_better(const Series *series, const Series *best) {
    if (series->launches.count != best->launches.count)
        return series->launches.count < best->launches.count;
    Lane lane = lane_of(series->launches.items[0]), other = lane_of(best->launches.items[0]);
    int order = lane_compare(&lane, &other);
    return order ? order < 0 : series->seconds > best->seconds;
}

// Of those that take a good part of the time, the rarest: the others come several times a step.
static Series *main_series(const Table *all) {
    double longest = 0;
    Series *best = NULL;
    FOR_EACH (value, all->values) {
        const Series *series = *value;
        if (series->launches.count > 1)
            longest = fmax(longest, series->seconds);
    }
    FOR_EACH (value, all->values) {
        Series *series = *value;
        if (series->launches.count > 1 && series->seconds >= longest / 3 &&
            (!best || is_better(series, best)))
            best = series;
    }
    return best;
}

Operations find_steps(const Operations *phase, const bool *spare) {
    OperationKind kind = OPERATION_HOST;
    FOR_EACH (operation, *phase)
        if ((*operation)->kind == OPERATION_KERNEL)
            kind = OPERATION_KERNEL;
    Table all = {0};
    FOR_EACH (operation, *phase) {
        if ((*operation)->kind != kind || !does_something(*operation) ||
            is_spare(spare, *operation))
            continue;
        Series *series = series_of(&all, *operation);
        PUSH(series->launches, *operation);
        series->seconds += (*operation)->end - (*operation)->start;
    }
    const Series *best = main_series(&all);
    Operations steps = best ? best->launches : (Operations){0};
    FOR_EACH (value, all.values)
        if (*value != best)
            LIST_FREE(((Series *)*value)->launches);
    table_free(&all);
    return steps;
}
