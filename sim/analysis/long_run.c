#include "sim/analysis/long_run.h"

#include "sim/analysis/adoption.h"
#include "sim/analysis/buffered_sends.h"
#include "sim/analysis/buffering.h"
#include "sim/analysis/host_bounds.h"
#include "sim/analysis/ready_sends.h"
#include "sim/analysis/requests.h"
#include "sim/analysis/surroundings.h"
#include "sim/analysis/thread_levels.h"
#include "support/text.h"

static OperationId place_in_window(void *replay, int process, OperationId id) {
    (void)process;
    return (OperationId)replay_place_of(replay, id);
}

static OperationIds copy_of(OperationIds ids) {
    OperationIds copy = {0};
    FOR_EACH (id, ids)
        PUSH(copy, *id);
    return copy;
}

// A trace of the operations that are held. It shares their footprints, and has the run's findings.
static Trace open_window(Walk *run) {
    Trace window = *run->trace;
    window.full = window.overflowed;
    window.operations = (__typeof__(window.operations)){0};
    FOR_EACH (each, run->replay.held) {
        Operation copy = (*each)->operation;
        copy.after = copy_of(copy.after);
        copy.met = copy_of(copy.met);
        renumber_edges(&copy, 0, place_in_window, &run->replay);
        copy.id = (OperationId)window.operations.count + 1;
        PUSH(window.operations, copy);
    }
    return window;
}

static bool says_the_same(const Finding *a, const Finding *b) {
    bool same = equal(a->kind, b->kind) && a->severity == b->severity &&
                a->location_count == b->location_count;
    for (int i = 0; i < a->location_count && same; i++)
        same = is_same_site(&a->locations[i].site, &b->locations[i].site) &&
               a->locations[i].site.line == b->locations[i].site.line;
    return same;
}

static void close_window(Walk *run, Trace *window) {
    size_t count = 0;
    FOR_EACH (finding, window->findings) {
        bool is_new = count < TRACE_MOST_FINDINGS;
        for (size_t i = 0; i < count && is_new && count >= run->trace->findings.count; i++)
            is_new = !says_the_same(finding, &window->findings.items[i]);
        if (is_new)
            window->findings.items[count++] = *finding;
    }
    window->findings.count = count;
    run->trace->findings = window->findings;
    run->trace->strings = window->strings;
    FOR_EACH (operation, window->operations) {
        LIST_FREE(operation->after);
        LIST_FREE(operation->met);
    }
    LIST_FREE(window->operations);
}

// An operation of an earlier window has been checked. Only the blocks that it allocated still
// count.
static void leave_only_blocks(Walk *run, Operation *copy) {
    __typeof__(copy->footprints) all = copy->footprints;
    copy->footprints = (__typeof__(all)){0};
    FOR_EACH (footprint, all)
        if (is_live_block(&run->replay, &run->blocks, copy, footprint))
            PUSH(copy->footprints, *footprint);
    copy->request = copy->matched = copy->job = 0;
    copy->name = copy->kind != OPERATION_NOTE || is_lasting_note(copy) ? copy->name : "";
}

static void check_window(Walk *run) {
    Trace window = open_window(run);
    Replayed **held = run->replay.held.items;
    OperationId last_old = 0;
    FOR_EACH (copy, window.operations) {
        if (held[copy->id - 1]->is_old) {
            leave_only_blocks(run, copy);
            last_old = copy->id;
        }
    }
    find_early_ready_sends(&window, last_old);
    find_full_attached_buffers(&window, last_old);
    find_forbidden_callers(&window);
    find_needed_buffering(&window);
    find_host_overruns(&window);
    FOR_EACH (copy, window.operations)
        if (held[copy->id - 1]->is_old)
            LIST_FREE(copy->footprints);
    close_window(run, &window);
}

static void end_window(void *unused, Walk *run) {
    (void)unused;
    check_window(run);
    FOR_EACH (each, run->replay.held)
        (*each)->is_wanted |=
            (*each)->operation.kind == OPERATION_SEND && !(*each)->future.is_request;
}

static void check_unfinished_sends(Walk *run) {
    Trace window = open_window(run);
    // The window may lack the wait of a send that has one.
    FOR_EACH (copy, window.operations)
        if (copy->kind == OPERATION_SEND && run->replay.held.items[copy->id - 1]->future.is_request)
            copy->kind = OPERATION_NOTE;
    find_unfinished_request(&window);
    close_window(run, &window);
}

static void check_races(Walk *run, void (*take_races)(Trace *, Races)) {
    Races races = gravest_races(run);
    Trace window = open_window(run);
    FOR_EACH (race, races) {
        Access *both[] = {&race->first, &race->second};
        for (size_t i = 0; i < COUNT_OF(both); i++)
            both[i]->operation =
                &window.operations.items[replay_place_of(&run->replay, both[i]->operation->id) - 1];
    }
    take_races(&window, races);
    close_window(run, &window);
}

void check_long_run(Trace *trace, size_t window, void (*take_races)(Trace *, Races)) {
    Walk run = walk_of_long_run(trace, window);
    walk_through(&run, (Pass){.sweep = end_window}, NULL);
    check_window(&run);
    check_unfinished_sends(&run);
    check_races(&run, take_races);
    walk_free(&run);
}
