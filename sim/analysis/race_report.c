// Puts races into words: who touches what, on which lines, and what would order them.
#include "sim/analysis/host_bounds.h"
#include "sim/analysis/races.h"

#include "sim/analysis/contested_events.h"
#include "sim/analysis/race_advice.h"
#include "sim/analysis/source_lines.h"
#include "sim/analysis/unsure_waits.h"
#include "sim/analysis/window_syncs.h"
#include "support/text.h"

// Each place costs a run of addr2line, and the first few races are all that anyone reads.
enum { MOST_PLACED = 256, MOST_REPORTED = 20 };

typedef struct {
    Race race;
    SourceLine lines[2]; // the lower first
    bool spans_a_return;
} PlacedRace;

// The host memory that holds an address, by the last that the trace says of it before `user`.
static Buffer buffer_at(const Trace *trace, const Operation *user, uint64_t address) {
    Buffer found = {0};
    for (const Operation *operation = trace->operations.items; operation <= user; operation++) {
        FOR_EACH (footprint, operation->footprints) {
            Buffer buffer = trace->buffers.items[footprint->buffer];
            if (footprint->allocation && footprint->site && footprint->buffer == 0)
                buffer = (Buffer){.address = footprint->ranges.items[0].offset,
                                  .size = footprint->ranges.items[0].length,
                                  .site = site_of_access(
                                      &(Access){.operation = operation, .footprint = footprint})};
            if (on_device(buffer.kind) || operation->site.process != user->site.process ||
                address - buffer.address >= buffer.size)
                continue;
            if (!footprint->allocation || !footprint->write)
                found = buffer;
            else if (operation != user)
                found = (Buffer){0};
        }
    }
    return found;
}

// Host code's footprints name no buffer, so it is found from the other access, or by its address.
static Buffer buffer_of(const Trace *trace, const Race *race) {
    uint32_t id = race->first.footprint->buffer ? race->first.footprint->buffer
                                                : race->second.footprint->buffer;
    const Operation *a = race->first.operation, *b = race->second.operation;
    return id ? trace->buffers.items[id] : buffer_at(trace, a < b ? a : b, race->byte);
}

static Phrase name_memory(const Buffer *buffer) {
    if (on_device(buffer->kind))
        return phrase("GPU %d's memory", buffer->device);
    return phrase("%s memory",
                  buffer->kind == MEMORY_PAGEABLE ? "host" : memory_kind_names[buffer->kind]);
}

static const char *name_actor(Arena *strings, const Operation *operation) {
    if (operation->by_caller)
        return "the function's caller";
    bool is_call =
        starts_with(operation->name, "nvshmem_") || starts_with(operation->name, "nvshmemx_");
    return operation->kind == OPERATION_KERNEL && !is_call
               ? arena_format(strings, "kernel %s", operation->name)
               : operation->name;
}

static const char *verb_of(const Access *access) {
    const Footprint *footprint = access->footprint;
    if (footprint->allocation)
        return access->operation->kind == OPERATION_ORDER ? "allocates" : "frees";
    return !footprint->write ? "reads" : footprint->atomic ? "updates" : "writes";
}

static const char *headline(Arena *strings, const Race *race, const char *memory) {
    const Access *first = &race->first, *second = &race->second;
    const char *a = name_actor(strings, first->operation),
               *b = name_actor(strings, second->operation);
    if (second->footprint->by_return || first->footprint->by_return)
        return arena_format(strings, "a function returns while %s may still use its local variable",
                            second->footprint->by_return ? a : b);
    if (race->open)
        return arena_format(strings, "%s may still be %s %s when %s %s it on rank %d", a,
                            first->footprint->write ? "writing" : "reading", memory, b,
                            verb_of(second), second->operation->rank);
    if (first->operation->rank != second->operation->rank)
        return arena_format(strings, "%s %s %s that %s %s from rank %d, in either order", a,
                            verb_of(first), memory, b, verb_of(second), second->operation->rank);
    if (!in_one_thread(race))
        return arena_format(strings, "%s %s %s that %s %s from another thread, in either order", a,
                            verb_of(first), memory, b, verb_of(second));
    if (second->footprint->allocation)
        return arena_format(strings, "%s may free %s that %s is still using", b, memory, a);
    if (first->footprint->allocation)
        return arena_format(strings, "%s may use %s before %s has allocated it", b, memory, a);
    if (!second->footprint->write)
        return arena_format(strings, "%s may read %s before %s has written it", b, memory, a);
    return arena_format(strings, "%s may overwrite %s that %s is still %s", b, memory, a,
                        first->footprint->write ? "writing" : "reading");
}

static Phrase name_thread(const Operation *operation) {
    if (operation->pthread == HOST_FUNCTION)
        return phrase("a stream's host function");
    return operation->pthread ? phrase("pthread %d", operation->pthread)
                              : phrase("thread %d", operation->team_thread);
}

static const char *name_place(Arena *strings, const Operation *operation) {
    if (operation->stream == HOST)
        return arena_format(strings, "%s", name_thread(operation).text);
    Phrase stream = operation->in_graph        ? phrase("in a graph")
                    : operation->stream_number ? phrase("stream %d", operation->stream_number)
                                               : phrase("default stream");
    return arena_format(strings, "GPU %d, %s, %s", operation->device, stream.text,
                        name_thread(operation).text);
}

// Lines are known only by the stretch that they cover. The shortest is the likeliest.
static void locate_in_kernel(Finding *finding, const Access *access, uint64_t offset) {
    const Reach *best = NULL;
    int candidates = 0;
    FOR_EACH (reach, access->operation->reaches) {
        if (reach->buffer != access->footprint->buffer ||
            reach->write != access->footprint->write || offset < reach->start ||
            offset >= reach->end || !*reach->file)
            continue;
        candidates++;
        if (!best || reach->end - reach->start < best->end - best->start)
            best = reach;
    }
    if (best)
        finding->locations[finding->location_count++] = (Location){
            {.file = best->file, .line = best->line},
            candidates > 1 ? "in the kernel, here or on a like line" : "in the kernel, here"};
}

static void locate(Finding *finding, Arena *strings, const Race *race, const Access *access,
                   uint64_t offset) {
    const Operation *operation = access->operation;
    bool ranks_differ = race->first.operation->rank != race->second.operation->rank;
    Phrase rank = ranks_differ ? phrase("rank %d, ", operation->rank) : (Phrase){""};
    const char *what =
        access->footprint->by_return
            ? "its function returns after this"
            : arena_format(strings, "%s %s it", name_actor(strings, operation), verb_of(access));
    finding->locations[finding->location_count++] =
        (Location){site_of_access(access), arena_format(strings, "%s (%s%s)", what, rank.text,
                                                        name_place(strings, operation))};
    locate_in_kernel(finding, access, offset);
}

static void locate_graph_launches(Finding *finding, const Race *race) {
    const Operation *a = graph_launch_of(race->first.operation),
                    *b = graph_launch_of(race->second.operation);
    if (a)
        finding->locations[finding->location_count++] =
            (Location){a->site, a == b ? "their graph is launched here"
                                       : "the first's graph is launched here"};
    if (b && b != a)
        finding->locations[finding->location_count++] =
            (Location){b->site, "the second's graph is launched here"};
}

// The stream may well be in order, so it takes both calls to see what is wrong.
static void locate_host_function(Finding *finding, const Race *race) {
    const Operation *call = race->first.operation;
    if (call->pthread != HOST_FUNCTION || race->second.operation->route != ROUTE_UP)
        return;
    while (call->id > 1 && (call->kind != OPERATION_CALLBACK ||
                            call->site.process != race->first.operation->site.process))
        call--;
    finding->locations[finding->location_count++] =
        (Location){call->site, "the host function is enqueued here"};
}

static bool is_on_a_variable(const Race *race) {
    const Access *a = &race->first, *b = &race->second;
    return a->footprint->site && b->footprint->site && a->range.count + b->range.count == 2 &&
           a->range.length <= sizeof(void *) && b->range.length <= sizeof(void *);
}

static void report(Trace *trace, const Race *race) {
    static const Severity severities[] = {[RACE_BUT_FOR_FREE] = SEVERITY_WARNING,
                                          [RACE_POSSIBLE] = SEVERITY_DOUBT,
                                          [RACE_CERTAIN] = SEVERITY_ERROR};
    const char *kinds[] = {[RACE_BUT_FOR_FREE] = "relies-on-free",
                           [RACE_POSSIBLE] = "possible-race",
                           [RACE_CERTAIN] =
                               race->second.footprint->allocation ? "use-after-free" : "race"};
    Arena *strings = &trace->strings;
    const Buffer memory = buffer_of(trace, race), *buffer = &memory;
    uint64_t offset = race->byte - (on_device(buffer->kind) ? 0 : buffer->address);
    Phrase rank =
        trace->ranks > 1 ? phrase("rank %d: ", race->first.operation->rank) : (Phrase){""};
    Finding finding = {
        .kind = kinds[race->certainty],
        .severity = severities[race->certainty],
        .message = arena_format(
            strings, "%s%s", rank.text,
            headline(strings, race,
                     is_on_a_variable(race) ? "a variable" : name_memory(buffer).text)),
        .advice = race_advice(trace, race),
        .distinct = true,
        .is_cause = race->certainty == RACE_CERTAIN && is_on_a_variable(race)};
    locate(&finding, strings, race, &race->first, offset);
    locate(&finding, strings, race, &race->second, offset);
    locate_graph_launches(&finding, race);
    locate_host_function(&finding, race);
    const Operation *wait = wait_for_other_gpu(race);
    if (wait)
        finding.locations[finding.location_count++] = (Location){
            wait->site, arena_format(strings, "this waits for GPU %d only", wait->device)};
    if (buffer->size > 0)
        finding.locations[finding.location_count++] =
            (Location){buffer->site,
                       arena_format(strings, "allocated here; both use byte %llu of %llu",
                                    (unsigned long long)offset, (unsigned long long)buffer->size)};
    PUSH(trace->findings, finding);
}

static int compare_lines(SourceLine a, SourceLine b) {
    int order = strcmp(a.file ? a.file : "", b.file ? b.file : "");
    return order ? order : (a.line > b.line) - (a.line < b.line);
}

static int compare_places(const PlacedRace *a, const PlacedRace *b) {
    int order = compare_lines(a->lines[0], b->lines[0]);
    return order ? order : compare_lines(a->lines[1], b->lines[1]);
}

static bool may_be_for_a_pointer(const Race *race) {
    return race->certainty == RACE_CERTAIN && is_on_a_variable(race) &&
           race->first.range.length == sizeof(void *) &&
           race->second.range.length == sizeof(void *);
}

// Gravest first. Then threads that race for a variable, which may cause any other race, as an
// index may choose a pointer. Then those within one call of the code under test,
// and a read that comes too early, which is the easiest to understand.
static int compare_placed(const void *first, const void *second) {
    const PlacedRace *a = first, *b = second;
    int order = (int)b->race.certainty - (int)a->race.certainty;
    order = order ? order : is_on_a_variable(&b->race) - is_on_a_variable(&a->race);
    order = order ? order : may_be_for_a_pointer(&a->race) - may_be_for_a_pointer(&b->race);
    order = order ? order : a->spans_a_return - b->spans_a_return;
    order = order ? order : a->race.second.footprint->write - b->race.second.footprint->write;
    order = order ? order : compare_places(a, b);
    return order ? order : compare_races(&a->race, &b->race);
}

static int compare_unplaced(const void *a, const void *b) {
    return compare_races(a, b);
}

static PlacedRace place(const Trace *trace, const Race *race) {
    Site sites[] = {site_of_access(&race->first), site_of_access(&race->second)};
    SourceLine a = source_line(trace, &sites[0]), b = source_line(trace, &sites[1]);
    bool in_order = compare_lines(a, b) <= 0;
    // Two ranks' calls interleave by luck, and a rival's early read says more than what follows.
    // A transfer that nothing completes has that cause wherever the calls end.
    bool spans = !race->needs_rival && !race->open && spans_a_return(race);
    return (PlacedRace){*race, {in_order ? a : b, in_order ? b : a}, spans};
}

// Its buffer is written only when it completes.
static bool meets_open_receive(const Race *race) {
    return race->first.operation->kind == OPERATION_RECEIVE ||
           race->second.operation->kind == OPERATION_RECEIVE;
}

// On another run the write may come first, and the findings must be the same.
static void drop_unwritten_values(Trace *trace, const Races *races) {
    bool by_luck = false;
    FOR_EACH (finding, trace->findings)
        by_luck |= equal(finding->kind, "shared-race") || equal(finding->kind, "divergent-barrier");
    FOR_EACH (race, *races)
        by_luck |= race->certainty == RACE_CERTAIN &&
                   (!in_one_thread(race) || race->first.operation->is_job ||
                    race->second.operation->is_job || meets_open_receive(race));
    size_t kept = 0;
    FOR_EACH (finding, trace->findings)
        if (!by_luck || !equal(finding->kind, UNWRITTEN_VALUE))
            trace->findings.items[kept++] = *finding;
    trace->findings.count = kept;
}

// If threads race for a pointer, luck decides which buffers they go on to race for.
static void keep_first_causes(Races *races) {
    bool for_a_pointer = false;
    FOR_EACH (race, *races)
        for_a_pointer |= may_be_for_a_pointer(race);
    size_t kept = 0;
    FOR_EACH (race, *races)
        if (!for_a_pointer || (race->certainty == RACE_CERTAIN && is_on_a_variable(race)))
            races->items[kept++] = *race;
    races->count = kept;
}

Races gravest_races(Walk *walk) {
    Races races = races_on_walk(walk, NULL);
    if (races.count == 0)
        races = races_behind_unsure_waits(walk);
    if (races.count == 0)
        find_missing_window_sync(walk);
    return races.count > 0 ? races : races_but_for_contested_events(walk);
}

void find_races(Trace *trace) {
    find_host_overruns(trace);
    if (trace->overflowed)
        PUSH(trace->findings,
             {.kind = "trace-full",
              .severity = SEVERITY_DOUBT,
              .message = "the end of the run was not checked for races, or timed with contention",
              .advice = "The trace holds no more. Run fewer steps."});
    Walk walk = walk_of_trace(trace);
    report_races(trace, gravest_races(&walk));
    walk_free(&walk);
}

void report_races(Trace *trace, Races races) {
    drop_unwritten_values(trace, &races);
    if (!races.items)
        return;
    if (!leaves_locks_out(trace))
        keep_first_causes(&races);
    qsort(races.items, races.count, sizeof(Race), compare_unplaced);
    size_t count = races.count < MOST_PLACED ? races.count : MOST_PLACED;
    PlacedRace *placed = allocate(count, sizeof *placed);
    for (size_t i = 0; i < count; i++)
        placed[i] = place(trace, &races.items[i]);
    qsort(placed, count, sizeof *placed, compare_placed);
    for (size_t i = 0, reported = 0; i < count && reported < MOST_REPORTED; i++) {
        bool repeat = false;
        for (size_t earlier = 0; earlier < i; earlier++)
            repeat |= compare_places(&placed[earlier], &placed[i]) == 0;
        if (!repeat)
            report(trace, &placed[i].race);
        reported += !repeat;
    }
    free(placed);
    LIST_FREE(races);
}
