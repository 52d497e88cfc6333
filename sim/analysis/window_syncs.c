#include "sim/analysis/window_syncs.h"

#include "sim/analysis/access_index.h"
#include "sim/analysis/sure_order.h"
#include "sim/machine/machine.h"
#include "sim/trace/overlap.h"

typedef struct {
    AccessIndex reads, writes;
    LIST(Tick) syncs;
    size_t seen[MOST_RANKS]; // how many of each rank's syncs its own latest follows
} Rank;

typedef struct {
    Rank ranks[MOST_RANKS];
    Access access;        // in hand
    Access first, second; // the pair to show
} Search;

static bool is_shared(const Footprint *footprint) {
    return footprint->buffer == 0 && !footprint->allocation &&
           footprint->ranges.items[0].offset - SHARED_HOST_START < MOST_RANKS * SHARED_HOST_BYTES;
}

static bool uses_shared(const Operation *operation, bool atomic) {
    FOR_EACH (footprint, operation->footprints)
        if (operation->kind == OPERATION_HOST && footprint->atomic == atomic &&
            is_shared(footprint))
            return true;
    return false;
}

// The program's own atomics in a window are fences too.
static bool is_sync(const Operation *operation) {
    return starts_with(operation->name, "MPI_Win_") || equal(operation->name, WINDOW_SYNCED) ||
           uses_shared(operation, true);
}

static void take_sync(Search *search, const Operation *sync, Place place) {
    Rank *own = &search->ranks[sync->rank];
    for (int rank = 0; rank < MOST_RANKS; rank++) {
        const Rank *other = &search->ranks[rank];
        for (size_t i = own->seen[rank]; i < other->syncs.count; i++) {
            if (clock_at(place.clock, other->syncs.items[i].lane) < other->syncs.items[i].id)
                break;
            own->seen[rank] = i + 1;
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
        OperationId known = own->seen[rank] ? other->syncs.items[own->seen[rank] - 1].id : 0;
        index_visit(other->writes, access->range, known, judge, search);
        if (access->footprint->write)
            index_visit(other->reads, access->range, known, judge, search);
    }
    index_put(access->footprint->write ? &own->writes : &own->reads, access);
}

static void take_accesses(Search *search, const Operation *operation) {
    FOR_EACH (footprint, operation->footprints) {
        if (operation->kind != OPERATION_HOST || footprint->atomic || !is_shared(footprint))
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
         {.kind = "missing-win-sync",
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

void find_missing_window_sync(Trace *trace) {
    bool has_any = false;
    FOR_EACH (operation, trace->operations)
        has_any |= uses_shared(operation, false);
    if (!has_any)
        return;
    Search *search = NEW(Search);
    SureOrder *order = sure_order_create(trace, true);
    FOR_EACH (operation, trace->operations) {
        Place place = sure_order_step(order, operation).call;
        if (is_sync(operation))
            take_sync(search, operation, place);
        take_accesses(search, operation);
    }
    if (search->second.operation)
        report(trace, search);
    for (Rank *rank = search->ranks; rank < search->ranks + MOST_RANKS; rank++) {
        index_free(rank->reads);
        index_free(rank->writes);
        LIST_FREE(rank->syncs);
    }
    sure_order_free(order);
    free(search);
}
