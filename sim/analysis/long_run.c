#include "sim/analysis/long_run.h"

#include "sim/analysis/adoption.h"
#include "sim/analysis/buffered_sends.h"
#include "sim/analysis/buffering.h"
#include "sim/analysis/host_bounds.h"
#include "sim/analysis/ready_sends.h"
#include "sim/analysis/replay.h"
#include "sim/analysis/requests.h"
#include "sim/analysis/thread_levels.h"
#include "support/text.h"

typedef struct {
    Trace *trace;
    Replay replay;
    RaceSearch *searches[2];
    Table races, origins;
    Table blocks; // of host memory, by address: the footprint that allocated it, until it is freed
} LongRun;

static const Footprint **block_at(LongRun *run, const Operation *operation,
                                  const Footprint *footprint) {
    uint64_t key[] = {(uint64_t)operation->site.process, footprint->buffer,
                      footprint->ranges.items[0].offset};
    return TABLE_AT(&run->blocks, key, const Footprint *);
}

static bool is_on_host_heap(const LongRun *run, const Footprint *footprint) {
    return footprint->allocation && !on_device(run->trace->buffers.items[footprint->buffer].kind);
}

static bool is_live_block(LongRun *run, const Operation *operation, const Footprint *footprint) {
    return is_on_host_heap(run, footprint) && *block_at(run, operation, footprint) == footprint;
}

static void note_blocks(LongRun *run, const Operation *operation) {
    for (int frees = 0; frees < 2; frees++)
        FOR_EACH (footprint, operation->footprints)
            if (is_on_host_heap(run, footprint) && footprint->write == frees)
                *block_at(run, operation, footprint) = frees ? NULL : footprint;
}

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
static Trace open_window(LongRun *run) {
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

static void close_window(LongRun *run, Trace *window) {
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

static bool is_lasting_note(const Operation *operation) {
    return operation->kind == OPERATION_NOTE &&
           (starts_with(operation->name, "MPI_THREAD_") || equal(operation->name, UNKNOWN_ORDER) ||
            equal(operation->name, LOCKS_LEFT_OUT));
}

// An operation of an earlier window has been checked. Only the blocks that it allocated still
// count.
static void leave_only_blocks(LongRun *run, Operation *copy) {
    __typeof__(copy->footprints) all = copy->footprints;
    copy->footprints = (__typeof__(all)){0};
    FOR_EACH (footprint, all)
        if (is_live_block(run, copy, footprint))
            PUSH(copy->footprints, *footprint);
    copy->request = copy->matched = copy->job = 0;
    copy->name = copy->kind != OPERATION_NOTE || is_lasting_note(copy) ? copy->name : "";
}

static void check_window(LongRun *run) {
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
    FOR_EACH (copy, window.operations) {
        if (held[copy->id - 1]->is_old)
            LIST_FREE(copy->footprints);
        else
            note_blocks(run, copy);
    }
    close_window(run, &window);
}

static bool is_awaited(void *run, OperationId id) {
    const Replayed *found = replay_find(&((LongRun *)run)->replay, id);
    return found && found->awaited > 0;
}

// A piece has the footprint of an access that is made in its job's name.
static void want_access(void *context, const Access *access) {
    const LongRun *run = context;
    Replayed *piece = access->operation->is_job ? replay_find(&run->replay, access->when) : NULL;
    replay_find(&run->replay, access->operation->id)->is_wanted = true;
    if (piece)
        piece->is_wanted = true;
}

static void drop_the_past(LongRun *run) {
    for (size_t i = 0; i < COUNT_OF(run->searches); i++)
        race_search_sweep(run->searches[i], is_awaited, want_access, run);
    FOR_EACH (race, run->races.values) {
        want_access(run, &((Race *)*race)->first);
        want_access(run, &((Race *)*race)->second);
    }
    FOR_EACH (each, run->replay.held) {
        const Operation *operation = &(*each)->operation;
        (*each)->is_wanted |= is_lasting_note(operation) ||
                              (operation->kind == OPERATION_SEND && !(*each)->future.is_request);
        FOR_EACH (footprint, operation->footprints)
            (*each)->is_wanted |= is_live_block(run, operation, footprint);
    }
    replay_drop(&run->replay);
}

static void report_at_end(LongRun *run, void (*take_races)(Trace *, Races)) {
    Trace window = open_window(run);
    Races races = {0};
    FOR_EACH (value, run->races.values) {
        PUSH(races, *(Race *)*value);
        Access *both[] = {&LAST(races).first, &LAST(races).second};
        for (size_t i = 0; i < COUNT_OF(both); i++)
            both[i]->operation =
                &window.operations.items[replay_place_of(&run->replay, both[i]->operation->id) - 1];
    }
    take_races(&window, races);
    // The window may lack the wait of a send that has one.
    FOR_EACH (copy, window.operations)
        if (copy->kind == OPERATION_SEND && run->replay.held.items[copy->id - 1]->future.is_request)
            copy->kind = OPERATION_NOTE;
    find_unfinished_request(&window);
    close_window(run, &window);
}

static const Operation *operation_named(const LongRun *run, OperationId id) {
    const Replayed *found = replay_find(&run->replay, id);
    return found ? &found->operation : NULL;
}

void check_long_run(Trace *trace, size_t window, void (*take_races)(Trace *, Races)) {
    LongRun run = {trace, .replay = replay_open(trace)};
    Certainty certainties[] = {RACE_BUT_FOR_FREE,
                               run.replay.order_is_unknown ? RACE_POSSIBLE : RACE_CERTAIN};
    for (size_t i = 0; i < COUNT_OF(run.searches); i++)
        run.searches[i] = race_search_create(trace, certainties[i], &run.races, &run.origins);
    // A window grows with what it inherits, so that the time stays in proportion to the run.
    size_t end = window;
    for (const Replayed *next; (next = replay_next(&run.replay));) {
        const Operation *operation = &next->operation;
        const Replayed *send = replay_find(&run.replay, operation->matched);
        RaceStep step = {operation, operation_named(&run, operation->job),
                         operation_named(&run, operation->request),
                         send && send->future.is_freed ? &send->operation : NULL, next->future};
        for (size_t i = 0; i < COUNT_OF(run.searches); i++)
            race_search_step(run.searches[i], step);
        if (run.replay.held.count < end)
            continue;
        check_window(&run);
        drop_the_past(&run);
        end = run.replay.held.count + window + run.replay.held.count / 4;
    }
    check_window(&run);
    report_at_end(&run, take_races);
    for (size_t i = 0; i < COUNT_OF(run.searches); i++)
        race_search_free(run.searches[i]);
    replay_close(&run.replay);
    table_free(&run.races);
    table_free(&run.origins);
    table_free(&run.blocks);
}
