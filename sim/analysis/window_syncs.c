#include "sim/analysis/window_syncs.h"

#include "sim/machine/machine.h"
#include "sim/trace/overlap.h"

#define KIND "missing-win-sync"

typedef struct {
    AccessIndex reads, writes;
    LIST(Tick) syncs;
    size_t forgotten;              // earlier syncs, which every rank has got past
    size_t seen[MOST_RANKS];       // how many of each rank's syncs its own latest follows
    OperationId known[MOST_RANKS]; // the last of those
} Rank;

typedef struct {
    SureOrder *order;
    Rank ranks[MOST_RANKS];
    Access access;        // in hand
    Access first, second; // the pair to show
} Search;

static bool has_atomic_in_window(const Operation *operation) {
    FOR_EACH (footprint, operation->footprints)
        if (footprint->atomic && is_in_shared_window(operation, footprint))
            return true;
    return false;
}

// The program's own atomics in a window are fences too.
static bool is_sync(const Operation *operation) {
    return starts_with(operation->name, "MPI_Win_") || equal(operation->name, WINDOW_SYNCED) ||
           has_atomic_in_window(operation);
}

static void take_sync(Search *search, const Operation *sync, Place place) {
    Rank *own = &search->ranks[sync->rank];
    for (int rank = 0; rank < MOST_RANKS; rank++) {
        const Rank *other = &search->ranks[rank];
        size_t first = own->seen[rank] > other->forgotten ? own->seen[rank] - other->forgotten : 0;
        for (size_t i = first; i < other->syncs.count; i++) {
            if (!clock_holds(place.clock, other->syncs.items[i]))
                break;
            own->seen[rank] = other->forgotten + i + 1;
            own->known[rank] = other->syncs.items[i].id;
        }
    }
    PUSH(own->syncs, {place.lane, sync->id});
}

// The lowest rank's first is the same on every run.
static void judge(void *context, const Access *earlier) {
    Search *search = context;
    const Operation *shown = search->second.operation;
    if (first_common_byte(earlier->range, search->access.range) != NO_BYTE &&
        (!shown || search->access.operation->rank < shown->rank)) {
        search->first = *earlier;
        search->second = search->access;
    }
}

static void take_access(Search *search) {
    const Access *access = &search->access;
    Rank *own = &search->ranks[access->operation->rank];
    for (int rank = 0; rank < MOST_RANKS; rank++) {
        const Rank *other = &search->ranks[rank];
        if (other == own)
            continue;
        OperationId known = own->known[rank];
        index_visit(other->writes, access->range, known, judge, search);
        if (access->footprint->write)
            index_visit(other->reads, access->range, known, judge, search);
    }
    index_put(access->footprint->write ? &own->writes : &own->reads, access);
}

static void take_accesses(Search *search, const Operation *operation) {
    FOR_EACH (footprint, operation->footprints) {
        if (footprint->atomic || !is_in_shared_window(operation, footprint))
            continue;
        FOR_EACH (range, footprint->ranges) {
            search->access = (Access){*range, footprint->site, .when = operation->id,
                                      .operation = operation, .footprint = footprint};
            search->access.range.offset %= SHARED_HOST_BYTES;
            take_access(search);
        }
    }
}

static Location locate(Trace *trace, const Access *access) {
    return (Location){site_of_access(access),
                      arena_format(&trace->strings, "rank %d %s it here", access->operation->rank,
                                   access->footprint->write ? "writes" : "reads")};
}

static void report(Trace *trace, const Search *search) {
    PUSH(trace->findings,
         {.kind = KIND,
          .severity = SEVERITY_WARNING,
          .message = arena_format(&trace->strings,
                                  "rank %d uses a shared window's memory after rank %d, with no "
                                  "MPI_Win_sync between them on one side or both",
                                  search->second.operation->rank, search->first.operation->rank),
          .advice = "MPI does not promise that a barrier or a message alone makes stores visible. "
                    "Call MPI_Win_sync before it and after it, or use MPI_Win_fence.",
          .location_count = 2,
          .locations = {locate(trace, &search->first), locate(trace, &search->second)}});
}

static void take_step(void *state, WalkStep step) {
    Search *search = state;
    Place place = sure_order_step_to(search->order, step.operation, step.future).call;
    if (is_sync(step.operation))
        take_sync(search, step.operation, place);
    take_accesses(search, step.operation);
}

// A rank that has not yet synchronised has no window. It gets one together with the others.
static void forget_syncs(Search *search, int number) {
    Rank *own = &search->ranks[number];
    if (own->syncs.count == 0)
        return;
    size_t past = own->forgotten + own->syncs.count - 1;
    for (const Rank *rank = search->ranks; rank < search->ranks + MOST_RANKS; rank++)
        if (rank != own && rank->syncs.count > 0 && rank->seen[number] < past)
            past = rank->seen[number];
    size_t count = past > own->forgotten ? past - own->forgotten : 0;
    memmove(own->syncs.items, own->syncs.items + count, (own->syncs.count -= count) * sizeof(Tick));
    own->forgotten += count;
}

static void sweep(void *state, Walk *walk) {
    Search *search = state;
    sure_order_forget(search->order, walk_awaits, walk);
    for (int rank = 0; rank < MOST_RANKS; rank++) {
        index_sweep(&search->ranks[rank].reads, walk_hold, walk);
        index_sweep(&search->ranks[rank].writes, walk_hold, walk);
        forget_syncs(search, rank);
    }
    if (search->second.operation) {
        walk_hold(walk, &search->first);
        walk_hold(walk, &search->second);
    }
}

void find_missing_window_sync(Walk *walk) {
    bool is_wanted = walk->census.uses_shared_window;
    FOR_EACH (finding, walk->trace->findings)
        is_wanted &= !equal(finding->kind, KIND);
    if (!is_wanted)
        return;
    Search *search = NEW(Search);
    search->order = sure_order_create(NULL, true);
    walk_through(walk, (Pass){search, take_step, sweep}, NULL);
    if (search->second.operation)
        report(walk->trace, search);
    for (Rank *rank = search->ranks; rank < search->ranks + MOST_RANKS; rank++) {
        index_free(rank->reads);
        index_free(rank->writes);
        LIST_FREE(rank->syncs);
    }
    sure_order_free(search->order);
    free(search);
}
