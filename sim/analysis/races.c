#include "sim/analysis/races.h"

#include "sim/analysis/deliveries.h"
#include "sim/machine/machine.h"
#include "sim/trace/overlap.h"
#include "support/text.h"

// A program that races this often has shown enough, and might take quadratic time.
enum { MOST_CONFLICTS = 1 << 20 };

// Each access looks through this many lanes, and through later ones only if they have been near.
enum { NARROW_LANES = 32 };

#define UNTIL_WAITED_FOR UINT32_MAX

typedef struct {
    AccessIndex reads, writes;
    size_t searched; // for the access with this number
} History;

// One buffer on a device, or all of a process's host memory.
typedef struct {
    LIST(History) lanes;
    History wide_lanes; // where each of the later ones has been; `instance` is the lane
    History in_flight;  // what MPI is using
    History open;       // NVSHMEM's transfers, whether or not they have been completed since
    AccessIndex freed;
} Space;

typedef struct {
    const Trace *trace;
    Certainty certainty; // of what this pass finds
    Space *spaces;
    SureOrder *order;
    Deliveries *deliveries;
    Table *origins, *races;
    size_t conflicts, accesses;
    // The access in hand.
    Access access;
    Space *space;
    Places places;
    bool is_request; // an MPI call that a later one waits for
    const Operation *step;
    LIST(Access) over; // what it has shown to matter no longer
} Search;

static int thread_rank(const Operation *operation) {
    return thread_order(operation->team_thread, operation->pthread);
}

static int compare_accesses(const Access *a, const Access *b) {
    const Operation *x = a->operation, *y = b->operation;
    int64_t differences[] = {x->rank - y->rank, (int64_t)thread_rank(x) - thread_rank(y),
                             x->stream == HOST || y->stream == HOST ? 0 : x->device - y->device,
                             (int64_t)x->stream_number - y->stream_number,
                             b->footprint->write - a->footprint->write};
    for (size_t i = 0; i < COUNT_OF(differences); i++)
        if (differences[i])
            return differences[i] < 0 ? -1 : 1;
    return 0;
}

int compare_races(const Race *a, const Race *b) {
    int order = (int)b->certainty - (int)a->certainty;
    order = order ? order : (a->open != NULL) - (b->open != NULL);
    order = order ? order : b->first.footprint->write - a->first.footprint->write;
    if (!order && a->open) // a read that comes too early is the easier to understand
        order = a->second.footprint->write - b->second.footprint->write;
    order = order ? order : compare_accesses(&a->first, &b->first);
    order = order ? order : compare_accesses(&a->second, &b->second);
    bool on_host = a->first.footprint->buffer == 0 || b->first.footprint->buffer == 0;
    return order || on_host ? order : (a->byte > b->byte) - (a->byte < b->byte);
}

static void keep_race(Search *search, Race race) {
    uintptr_t a = (uintptr_t)race.first.origin, b = (uintptr_t)race.second.origin;
    uintptr_t key[] = {a < b ? a : b, a < b ? b : a};
    Race *known = TABLE_AT(search->races, key, Race);
    if (!known->first.operation || compare_races(&race, known) < 0)
        *known = race;
    search->conflicts++;
}

static void note_race(Search *search, const Access *earlier, uint64_t byte, Certainty certainty) {
    Race race = {*earlier, search->access, byte,
                 .certainty = certainty < search->certainty ? certainty : search->certainty};
    if (in_one_thread(&race) && race.first.operation->id > race.second.operation->id) {
        race = (Race){search->access, *earlier, byte,
                      .certainty = race.certainty}; // the first had to wait
    } else if (!in_one_thread(&race)) {
        // Which came first was luck. A writer is named first, and a free last.
        int order = earlier->footprint->allocation - race.second.footprint->allocation;
        order = order ? order : race.second.footprint->write - earlier->footprint->write;
        if ((order ? order : compare_accesses(earlier, &race.second)) > 0)
            race = (Race){search->access, *earlier, byte, .certainty = race.certainty};
    }
    keep_race(search, race);
}

static int agent_of(const Access *access) {
    const Operation *operation = access->operation;
    return operation->kind == OPERATION_KERNEL ? operation->node * MOST_GPUS + operation->device
                                               : HOST;
}

static bool is_atomic_for_all(const Access *access) {
    return agent_of(access) == HOST || access->footprint->system_wide;
}

static bool are_atomic_together(const Access *a, const Access *b) {
    return a->footprint->atomic && b->footprint->atomic &&
           (agent_of(a) == agent_of(b) || (is_atomic_for_all(a) && is_atomic_for_all(b)));
}

static bool are_halves_of_a_replace(const Operation *a, const Operation *b) {
    return a->thread == b->thread && equal(a->name, b->name) && ends_with(a->name, "_replace");
}

static void judge_free(Search *search, const Access *earlier, uint64_t byte) {
    const Operation *free = search->access.operation, *use = earlier->operation;
    if (free->kind == OPERATION_HOST) {
        // Libraries count references in ways that the trace does not see.
        bool is_queued = use->kind != OPERATION_HOST ||
                         (use->pthread == HOST_FUNCTION && free->pthread != HOST_FUNCTION);
        if (is_queued && search->access.footprint->site)
            note_race(search, earlier, byte, RACE_CERTAIN);
    } else if (!free->unpromised || earlier->when == UNTIL_WAITED_FOR ||
               clock_at(search->places.call.clock, earlier->call_lane) < earlier->when) {
        note_race(search, earlier, byte, RACE_CERTAIN);
    } else if (use->device != free->device) {
        note_race(search, earlier, byte, RACE_BUT_FOR_FREE); // it waits for its own GPU's work
    }
}

// `earlier` is not ordered before the access in hand, and one of them writes.
static void judge(void *context, const Access *earlier) {
    Search *search = context;
    const Access *access = &search->access;
    uint64_t byte = first_common_byte(earlier->range, access->range);
    bool same_job = earlier->operation == access->operation && access->operation->is_job;
    if (byte == NO_BYTE || same_job || are_atomic_together(earlier, access) ||
        are_halves_of_a_replace(earlier->operation, access->operation) ||
        index_has(search->space->freed, byte, earlier->when - 1))
        return;
    if (access->footprint->allocation)
        judge_free(search, earlier, byte);
    else
        note_race(search, earlier, byte, RACE_CERTAIN);
}

static void search_history(Search *search, const History *history, OperationId known) {
    index_visit(history->writes, search->access.range, known, judge, search);
    if (search->access.footprint->write)
        index_visit(history->reads, search->access.range, known, judge, search);
}

static void remember(History *history, Access access, OperationId when) {
    access.when = when;
    index_put(access.footprint->write ? &history->writes : &history->reads, &access);
}

static void forget_what_is_over(Search *search, History *history) {
    FOR_EACH (access, search->over)
        remember(history, *access, 0);
    search->over.count = 0;
}

static History *lane_history(Space *space, int lane) {
    while (space->lanes.count <= (size_t)lane)
        PUSH(space->lanes, {0});
    return &space->lanes.items[lane];
}

static void remember_in_lane(Space *space, int lane, Access access, OperationId when) {
    static const Footprint plain[] = {{.write = false}, {.write = true}};
    remember(lane_history(space, lane), access, when);
    if (lane >= NARROW_LANES)
        remember(&space->wide_lanes,
                 (Access){.range = access.range,
                          .instance = (OperationId)lane,
                          .footprint = &plain[access.footprint->write]},
                 1);
}

static bool is_a_free(const Access *access) {
    return access->footprint->allocation && access->operation->kind != OPERATION_ORDER;
}

static Place place_of_access(const Search *search) {
    return search->access.footprint->in_call ? search->places.call : search->places.work;
}

static void search_lane(Search *search, int lane) {
    History *history = &search->space->lanes.items[lane];
    if (history->searched != search->accesses)
        search_history(search, history, clock_at(place_of_access(search).clock, lane));
    history->searched = search->accesses;
}

// Whatever has used memory that is now given back cannot race with its next user. Thousands of
// threads may have had the same stack.
static void search_wide_lane(void *context, const Access *visit) {
    Search *search = context;
    const Access *access = &search->access;
    search_lane(search, (int)visit->instance);
    if (is_a_free(access) && visit->range.offset >= access->range.offset &&
        range_end(visit->range) <= range_end(access->range))
        PUSH(search->over, *visit);
}

// Several calls from one line may be in flight with the same bytes.
static void set_in_flight(Search *search, OperationId until) {
    Access access = search->access;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it loses the access that is in hand
    access.instance = access.operation->id;
    remember(&search->space->in_flight, access, until);
}

static void judge_host_function(void *search, const Access *earlier) {
    if (earlier->operation->pthread == HOST_FUNCTION)
        judge(search, earlier);
}

// A copy from pageable memory may take its data at the call. Copies into such memory hold their
// thread in practice, so only a host function can then be late.
static void search_staged_copy(Search *search) {
    const Access *access = &search->access;
    const Operation *copy = access->operation;
    if (copy->kind != OPERATION_COPY || copy->route != ROUTE_UP || copy->in_graph ||
        access->footprint->buffer != 0)
        return;
    for (size_t lane = 0; lane < search->space->lanes.count; lane++)
        index_visit(search->space->lanes.items[lane].writes, access->range,
                    clock_at(search->places.call.clock, (int)lane), judge_host_function, search);
}

static void note_if_incomplete(Search *search, const Access *open) {
    uint64_t byte = first_common_byte(open->range, search->access.range);
    if (byte != NO_BYTE &&
        !is_complete_at(search->deliveries, open, place_of_access(search).clock) &&
        !index_has(search->space->freed, byte, open->when - 1))
        keep_race(search, (Race){*open, search->access, byte, search->certainty,
                                 .open = transfer_of(open)});
}

// An access that does not even follow the transfer's call is an ordinary race.
static void judge_open(void *context, const Access *open) {
    Search *search = context;
    const Access *access = &search->access;
    const Clock *clock = place_of_access(search).clock;
    if (open->operation == access->operation || !was_called_before(search->deliveries, open, clock))
        return;
    bool updates_in_order = open->footprint->write && transfer_of(open)->kind != OPEN_GET &&
                            (access->footprint->write || access->footprint->atomic) &&
                            open->operation->rank == access->operation->rank &&
                            is_fenced_at(search->deliveries, open, clock);
    if (is_on_a_flag(transfer_of(open)->kind) && access->footprint->atomic) {
        if (first_common_byte(open->range, access->range) != NO_BYTE)
            PUSH(search->over, *open);
    } else if (!updates_in_order) {
        note_if_incomplete(search, open);
    }
}

static void search_open(Search *search, Visitor *visit) {
    index_visit(search->space->open.writes, search->access.range, 0, visit, search);
    if (search->access.footprint->write)
        index_visit(search->space->open.reads, search->access.range, 0, visit, search);
}

static void meet_open_transfers(Search *search) {
    search_open(search, judge_open);
    forget_what_is_over(search, &search->space->open);
}

static void judge_reuse(void *context, const Access *open) {
    Search *search = context;
    FOR_EACH (id, search->step->met)
        if (*id == open->when)
            return note_if_incomplete(search, open);
}

// Their footprints are a flag's, and so do not race.
static void judge_words(void *context, const Access *open) {
    Search *search = context;
    uint64_t byte = first_common_byte(open->range, search->access.range);
    if (byte != NO_BYTE && transfer_of(open)->kind == OPEN_WORD &&
        open->operation != search->access.operation &&
        !was_called_before(search->deliveries, open, search->places.work.clock))
        note_race(search, open, byte, RACE_CERTAIN);
}

static void open_transfer(Search *search) {
    Access access = search->access;
    const OpenTransfer *transfer = transfer_of(&access);
    if (transfer->kind == OPEN_REUSED)
        return search_open(search, judge_reuse);
    if (transfer->kind == OPEN_WORD)
        search_open(search, judge_words);
    access.instance =
        deliveries_open(search->deliveries, search->step, transfer, search->places.work);
    remember(&search->space->open, access, access.when);
}

static void begin_access(Search *search) {
    const Access *access = &search->access;
    Space *space = search->space;
    search->accesses++;
    for (size_t lane = 0; lane < space->lanes.count && lane < NARROW_LANES; lane++)
        search_lane(search, (int)lane);
    index_visit(space->wide_lanes.writes, access->range, 0, search_wide_lane, search);
    if (access->footprint->write)
        index_visit(space->wide_lanes.reads, access->range, 0, search_wide_lane, search);
    forget_what_is_over(search, &space->wide_lanes);
    search_history(search, &space->in_flight, 0);
    search_staged_copy(search);
    meet_open_transfers(search);
    if (is_a_free(access))
        index_put(&space->freed, access);
    else if (search->is_request)
        set_in_flight(search, UNTIL_WAITED_FOR);
    else
        remember_in_lane(space, place_of_access(search).lane, *access, access->when);
}

static void end_flight(Search *search) {
    set_in_flight(search, 0);
    Place place = search->places.work;
    remember_in_lane(search->space, place.lane, search->access, clock_at(place.clock, place.lane));
}

static const void *origin_of(Search *search, const Operation *operation) {
    uint64_t key[SITE_FRAMES + 1] = {(uint64_t)operation->site.process};
    memcpy(key + 1, operation->site.frames, sizeof operation->site.frames);
    return TABLE_AT(search->origins, key, char);
}

// The memory that ranks share is a further space, with the first rank's addresses.
static Space *host_space(const Search *search, int process, ByteRange *range) {
    uint64_t shared = range->offset - SHARED_HOST_START;
    if (shared < MOST_RANKS * SHARED_HOST_BYTES) {
        range->offset = SHARED_HOST_START + shared % SHARED_HOST_BYTES;
        process = search->trace->processes;
    }
    return &search->spaces[search->trace->buffers.count + (size_t)process];
}

static void for_each_range(Search *search, const Operation *step, const Operation *operation,
                           const Footprint *footprint, void (*take)(Search *)) {
    const Buffer *buffer = &search->trace->buffers.items[footprint->buffer];
    bool on_host = !on_device(buffer->kind);
    int process = footprint->buffer ? buffer->process : operation->site.process;
    const Access access = {.origin =
                               footprint->site ? footprint->site : origin_of(search, operation),
                           .when = step->id,
                           .call_lane = search->places.call.lane,
                           .operation = operation,
                           .footprint = footprint};
    FOR_EACH (range, footprint->ranges) {
        ByteRange placed = *range;
        placed.offset += on_host ? buffer->address : 0;
        search->space =
            on_host ? host_space(search, process, &placed) : &search->spaces[footprint->buffer];
        search->access = access;
        search->access.range = placed;
        if (search->conflicts < MOST_CONFLICTS)
            take(search);
    }
}

// A job's accesses are made by its pieces, in its name.
static void for_each_access(Search *search, const Operation *step, const Operation *job,
                            void (*take)(Search *)) {
    const Operation *operation = job ? job : step;
    FOR_EACH (footprint, (step->is_whole ? operation : step)->footprints) {
        bool is_due = !operation->is_job || footprint->in_call == (step == operation);
        if (is_due && (!footprint->allocation || footprint->write))
            for_each_range(search, step, operation, footprint, take);
    }
}

static void free_space(Space *space) {
    PUSH(space->lanes, space->in_flight);
    PUSH(space->lanes, space->open);
    PUSH(space->lanes, space->wide_lanes);
    FOR_EACH (history, space->lanes) {
        index_free(history->reads);
        index_free(history->writes);
    }
    LIST_FREE(space->lanes);
    index_free(space->freed);
}

static size_t space_count(const Trace *trace) {
    return trace->buffers.count + (size_t)trace->processes + 1;
}

static Search *search_create(const Trace *trace, Certainty certainty, Table *found,
                             Table *origins) {
    Search *search = NEW(Search);
    *search = (Search){.trace = trace,
                       .certainty = certainty,
                       .spaces = allocate(space_count(trace), sizeof(Space)),
                       .order = sure_order_create(NULL, certainty != RACE_BUT_FOR_FREE),
                       .deliveries = deliveries_create(),
                       .origins = origins,
                       .races = found};
    return search;
}

static void search_step(Search *search, WalkStep step) {
    search->places = sure_order_step_to(search->order, step.operation, step.future);
    search->is_request = step.future.is_request;
    search->step = step.operation;
    deliveries_receive(search->deliveries, step.operation, search->places.work);
    if (step.freed_send)
        for_each_access(search, step.freed_send, NULL, end_flight);
    if (step.request && !frees_request(step.operation))
        for_each_access(search, step.request, NULL, end_flight);
    else if (!step.request)
        for_each_access(search, step.operation, step.job, begin_access);
    FOR_EACH (transfer, step.operation->open)
        for_each_range(search, step.operation, step.job ? step.job : step.operation,
                       &transfer->footprint, open_transfer);
    deliveries_order(search->deliveries, step.operation, search->places.work, step.future);
}

static void sweep_history(History *history, Visitor *visit, void *context) {
    index_sweep(&history->reads, visit, context);
    index_sweep(&history->writes, visit, context);
}

static void keep_covers(void *deliveries, const Access *open) {
    deliveries_keep(deliveries, open);
}

static void search_sweep(Search *search, Walk *walk) {
    sure_order_forget(search->order, walk_awaits, walk);
    for (Space *space = search->spaces; space < search->spaces + space_count(search->trace);
         space++) {
        FOR_EACH (history, space->lanes)
            sweep_history(history, walk_hold, walk);
        sweep_history(&space->in_flight, walk_hold, walk);
        sweep_history(&space->open, walk_hold, walk);
        sweep_history(&space->open, keep_covers, search->deliveries);
        index_sweep(&space->freed, walk_hold, walk);
    }
    deliveries_forget(search->deliveries);
}

static void search_free(Search *search) {
    sure_order_free(search->order);
    deliveries_free(search->deliveries);
    LIST_FREE(search->over);
    for (size_t i = 0; i < space_count(search->trace); i++)
        free_space(&search->spaces[i]);
    free(search->spaces);
    free(search);
}

// One without the waits that CUDA does not promise, and one with them.
typedef struct {
    Search *searches[2];
    Table found, origins;
} Searches;

static void step_all(void *state, WalkStep step) {
    Searches *all = state;
    for (size_t i = 0; i < COUNT_OF(all->searches) && all->searches[i]; i++)
        search_step(all->searches[i], step);
}

static void sweep_all(void *state, Walk *walk) {
    Searches *all = state;
    for (size_t i = 0; i < COUNT_OF(all->searches) && all->searches[i]; i++)
        search_sweep(all->searches[i], walk);
    FOR_EACH (race, all->found.values) {
        walk_hold(walk, &((Race *)*race)->first);
        walk_hold(walk, &((Race *)*race)->second);
    }
}

static Races search_walk(Walk *walk, const Amendments *amendments, size_t search_count) {
    Certainty certainties[] = {RACE_BUT_FOR_FREE,
                               walk_order_is_unknown(walk) ? RACE_POSSIBLE : RACE_CERTAIN};
    Searches all = {0};
    for (size_t i = 0; i < search_count; i++)
        all.searches[i] = search_create(walk->trace, certainties[i], &all.found, &all.origins);
    walk_through(walk, (Pass){&all, step_all, sweep_all}, amendments);
    for (size_t i = 0; i < search_count; i++)
        search_free(all.searches[i]);
    Races races = {0};
    FOR_EACH (race, all.found.values)
        PUSH(races, *(Race *)*race);
    table_free(&all.found);
    table_free(&all.origins);
    return races;
}

// Most programs have no race even without those waits, and need only one search.
Races races_on_walk(Walk *walk, const Amendments *amendments) {
    Races races = search_walk(walk, amendments, 1);
    if (races.count == 0)
        return races;
    LIST_FREE(races);
    return search_walk(walk, amendments, 2);
}

Races races_in(Trace *merged) {
    Walk walk = walk_of_trace(merged);
    Races races = races_on_walk(&walk, NULL);
    walk_free(&walk);
    return races;
}
