#include "grader/timeline/excerpt.h"

#include "grader/timeline/steps.h"

#include <math.h>

const Look looks[] = {[DOES_KERNEL] = {'#', "kernel", "kernel"},
                      [DOES_LIBRARY_CALL] = {'N', "mpi", "NCCL or NVSHMEM"},
                      [DOES_UPLOAD] = {'^', "up", "copy to GPU"},
                      [DOES_DOWNLOAD] = {'v', "down", "copy to host"},
                      [DOES_PEER_COPY] = {'>', "peer", "peer copy"},
                      [DOES_STAGED_COPY] = {'~', "staged", "copy through the host"},
                      [DOES_LOCAL_COPY] = {'=', "local", "local copy or fill"},
                      [DOES_HOST_CODE] = {'h', "code", "host code"},
                      [DOES_MPI] = {'M', "mpi", "MPI"},
                      [DOES_WAIT] = {'.', "wait", "host waits"},
                      [DOES_CALL] = {'\'', "call", "CUDA call"},
                      [DOES_RANGE] = {'-', "range", "NVTX range"},
                      [DOES_MARK] = {'*', "mark", "NVTX mark"}};

// ACTIVITIES for what is not drawn.
static Activity activity_of(const Operation *operation) {
    static const Activity copies[ROUTES] = {
        [ROUTE_NONE] = DOES_LOCAL_COPY,   [ROUTE_HOST] = DOES_LOCAL_COPY,
        [ROUTE_UP] = DOES_UPLOAD,         [ROUTE_DOWN] = DOES_DOWNLOAD,
        [ROUTE_LOCAL] = DOES_LOCAL_COPY,  [ROUTE_PEER] = DOES_PEER_COPY,
        [ROUTE_STAGED] = DOES_STAGED_COPY};
    switch (operation->kind) {
    case OPERATION_KERNEL:
        return operation->library == LIBRARY_NONE ? DOES_KERNEL : DOES_LIBRARY_CALL;
    case OPERATION_COPY:
    case OPERATION_FILL:
        return copies[operation->route];
    case OPERATION_CALLBACK:
    case OPERATION_HOST:
        return DOES_HOST_CODE;
    case OPERATION_WAIT:
        return starts_with(operation->name, "MPI_") ? DOES_MPI : DOES_WAIT;
    case OPERATION_SEND:
    case OPERATION_RECEIVE:
    case OPERATION_COLLECTIVE:
        return DOES_MPI;
    case OPERATION_NOTE: // allocating and freeing take time
    case OPERATION_FREE:
        return operation->stream == HOST && operation->busy > 0 ? DOES_CALL : ACTIVITIES;
    default:
        return ACTIVITIES;
    }
}

typedef struct {
    double start, end;
} Span;

static Span span_of(const Operations *phase) {
    Span span = {INFINITY, -INFINITY};
    FOR_EACH (operation, *phase) {
        span.start = fmin(span.start, (*operation)->start);
        span.end = fmax(span.end, (*operation)->end);
    }
    return span;
}

// The middle ones, where the run has settled. A short run is shown whole.
static Span choose_steps(Excerpt *excerpt, const Operations *steps, Span whole) {
    bool all = steps->count <= SHOWN_STEPS;
    size_t first = all ? 0 : (steps->count - SHOWN_STEPS) / 2;
    excerpt->steps = steps->count;
    excerpt->first_step = first + 1;
    for (size_t i = first; i < steps->count && i < first + SHOWN_STEPS; i++)
        PUSH(excerpt->step_places, steps->items[i]->start);
    return all ? whole
               : (Span){steps->items[first]->start, steps->items[first + SHOWN_STEPS]->start};
}

static void add_if_within(Excerpt *excerpt, Span span, Bar bar) {
    if (bar.from < span.end && (bar.to > span.start || bar.from == span.start))
        PUSH(excerpt->bars, bar);
}

// Host code between two calls takes next to no time, and would hide them.
static void add_bars(Excerpt *excerpt, const Trace *trace, const Operation *operation, Span span) {
    Activity activity = activity_of(operation);
    double least = activity == DOES_HOST_CODE ? (span.end - span.start) / 1000 : 0;
    if (activity != ACTIVITIES && operation->end - operation->start >= least)
        add_if_within(
            excerpt, span,
            (Bar){lane_of(operation), activity, operation->start, operation->end, operation, NULL});
    double returned = call_end(trace, operation);
    if (operation->stream != HOST && !operation->job)
        add_if_within(excerpt, span,
                      (Bar){caller_of(operation),
                            returned > operation->called ? DOES_WAIT : DOES_CALL, operation->called,
                            returned, operation, NULL});
}

static void add_annotations(Excerpt *excerpt, const Trace *trace, Span span) {
    excerpt->annotations = annotations_of(trace);
    FOR_EACH (one, excerpt->annotations)
        add_if_within(excerpt, span,
                      (Bar){one->lane, one->is_mark ? DOES_MARK : DOES_RANGE, one->start, one->end,
                            one->note, one});
}

static int by_time(const void *one, const void *other) {
    const Bar *a = one, *b = other;
    if (a->from != b->from)
        return a->from < b->from ? -1 : 1;
    int order = lane_compare(a, b);
    return order ? order
                 : (a->operation->id > b->operation->id) - (a->operation->id < b->operation->id);
}

static int by_lane(const void *one, const void *other) {
    int order = lane_compare(one, other);
    return order ? order : by_time(one, other);
}

static void cut_short(Excerpt *excerpt, Span *span) {
    qsort(excerpt->bars.items, excerpt->bars.count, sizeof(Bar), by_time);
    if (excerpt->bars.items[MOST_BARS].from > span->start)
        span->end = excerpt->bars.items[MOST_BARS].from;
    excerpt->bars.count = MOST_BARS;
    excerpt->cut = true;
    while (excerpt->step_places.count > 0 && LAST(excerpt->step_places) >= span->end)
        excerpt->step_places.count--;
}

static double place_in(Span span, double time) {
    return fmin(1, fmax(0, (time - span.start) / (span.end - span.start)));
}

static void make_rows(Excerpt *excerpt, Span span) {
    qsort(excerpt->bars.items, excerpt->bars.count, sizeof(Bar), by_lane);
    FOR_EACH (bar, excerpt->bars) {
        bar->from = place_in(span, bar->from);
        bar->to = fmax(bar->from, place_in(span, bar->to));
        excerpt->shows[bar->activity] = true;
        if (excerpt->rows.count == 0 || lane_compare(&LAST(excerpt->rows), bar) != 0)
            PUSH(excerpt->rows, {.lane = bar->lane, .bars = bar});
        LAST(excerpt->rows).count++;
        if (bar->activity < DOES_MPI)
            LAST(excerpt->rows).busy += bar->to - bar->from;
    }
    FOR_EACH (place, excerpt->step_places)
        *place = place_in(span, *place);
}

Excerpt excerpt_of(const Trace *trace, const char *phase, const bool *spare) {
    Excerpt excerpt = {0};
    Operations operations = last_phase(trace, phase), steps = find_steps(&operations, spare);
    Span whole = span_of(&operations), span = choose_steps(&excerpt, &steps, whole);
    if (span.end > span.start && isfinite(span.end - span.start)) {
        FOR_EACH (operation, operations)
            add_bars(&excerpt, trace, *operation, span);
        add_annotations(&excerpt, trace, span);
    }
    if (excerpt.bars.count > MOST_BARS)
        cut_short(&excerpt, &span);
    if (excerpt.bars.count > 0)
        make_rows(&excerpt, span);
    excerpt.start = span.start - whole.start;
    excerpt.seconds = span.end - span.start;
    LIST_FREE(steps);
    LIST_FREE(operations);
    return excerpt;
}

void excerpt_free(Excerpt *excerpt) {
    LIST_FREE(excerpt->step_places);
    LIST_FREE(excerpt->rows);
    LIST_FREE(excerpt->bars);
    LIST_FREE(excerpt->annotations);
}

void add_excerpt_span(Text *text, const Excerpt *excerpt) {
    if (excerpt->cut)
        text_add(text, "as much as fits, ");
    else if (excerpt->steps > SHOWN_STEPS)
        text_add(text, "steps %zu to %zu of %zu, ", excerpt->first_step,
                 excerpt->first_step + SHOWN_STEPS - 1, excerpt->steps);
    else if (excerpt->steps > 0)
        text_add(text, "%zu steps, ", excerpt->steps);
    text_add(text, "%s", human_seconds(excerpt->seconds).text);
}
