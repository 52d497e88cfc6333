#include "sim/trace/races.h"

#include "support/text.h"

typedef struct {
    const Operation *operation;
    const Footprint *footprint;
    OperationId when; // the operation whose place in the order it has
} Access;

typedef LIST(Access) Accesses;

// Row i has a bit for each operation that is sure to finish before operation i starts.
typedef struct {
    uint64_t **rows;
} Closure;

static Closure close_order(const Trace *trace) {
    Closure closure = {allocate(trace->operations.count + 1, sizeof(uint64_t *))};
    FOR_EACH (operation, trace->operations) {
        uint64_t *row = closure.rows[operation->id] = allocate(operation->id / 64 + 1, sizeof *row);
        FOR_EACH (earlier, operation->after) {
            for (size_t word = 0; word <= *earlier / 64; word++)
                row[word] |= closure.rows[*earlier][word];
            row[*earlier / 64] |= 1ULL << *earlier % 64;
        }
    }
    return closure;
}

static bool are_ordered(Closure closure, OperationId a, OperationId b) {
    OperationId first = a < b ? a : b, second = a < b ? b : a;
    return first == second || closure.rows[second][first / 64] >> first % 64 & 1;
}

static uint64_t end_of(ByteRange range) {
    return range.offset + range.stride * (range.count - 1) + range.length;
}

bool ranges_overlap(ByteRange a, ByteRange b) {
    if (a.offset >= end_of(b) || b.offset >= end_of(a))
        return false;
    if (a.count > b.count)
        return ranges_overlap(b, a);
    for (uint64_t piece = 0; piece < a.count; piece++) {
        uint64_t start = a.offset + piece * a.stride, first_end = b.offset + b.length;
        // The first of b's pieces that ends after this one starts.
        uint64_t other = start < first_end ? 0
                         : b.stride        ? (start - first_end) / b.stride + 1
                                           : b.count;
        if (other < b.count && b.offset + other * b.stride < start + a.length)
            return true;
    }
    return false;
}

bool footprints_overlap(const Footprint *a, const Footprint *b) {
    FOR_EACH (one, a->ranges)
        FOR_EACH (other, b->ranges)
            if (ranges_overlap(*one, *other))
                return true;
    return false;
}

static bool conflict(const Footprint *a, const Footprint *b) {
    return (a->write || b->write) && !(a->atomic && b->atomic) && footprints_overlap(a, b);
}

// An upload from pageable memory has read it by the time the call returns. A blocking one waits
// first, and that wait stands for the reading; the other kind has no sure place, so 0.
static OperationId moment_of(const Trace *trace, const Operation *operation,
                             const Footprint *footprint) {
    if (operation->route != ROUTE_UP || footprint->buffer != 0)
        return operation->id;
    const Operation *before = operation > trace->operations.items ? operation - 1 : operation;
    bool waited = before->kind == OPERATION_WAIT && before->thread == operation->thread &&
                  equal(before->name, operation->name);
    return waited ? before->id : 0;
}

static Location locate(Trace *trace, const Access *access) {
    const Operation *operation = access->operation;
    const char *verb = access->footprint->write ? "writes" : "reads";
    Site site = operation->site;
    if (access->footprint->code)
        site =
            (Site){.frame_count = 1, .frames = {access->footprint->code}, .process = site.process};
    const char *note =
        operation->stream == HOST
            ? arena_format(&trace->strings, "%s %s (thread %d)", operation->name, verb,
                           operation->team_thread)
            : arena_format(&trace->strings, "%s %s (GPU %d, stream %d, thread %d)", operation->name,
                           verb, operation->device, operation->stream, operation->team_thread);
    return (Location){site, note};
}

static const char *advice_for(const Operation *first, const Operation *second) {
    if (first->kind == OPERATION_HOST)
        return "Threads need a barrier between a write and another's use.";
    if (first->stream == HOST || second->stream == HOST)
        return "MPI knows nothing of streams: wait for the GPU's work before MPI uses the buffer.";
    return first->thread == second->thread
               ? "Work in different streams needs an event, or a wait by the host, between them."
               : "The first thread must wait for its work, and then both must meet at a barrier.";
}

static void report(Trace *trace, const Access *first, const Access *second) {
    const Buffer *buffer = &trace->buffers.items[first->footprint->buffer];
    Phrase where =
        on_device(buffer->kind) ? phrase("GPU %d's memory", buffer->device) : phrase("host memory");
    Phrase rank = trace->ranks > 1 ? phrase("rank %d: ", first->operation->rank) : (Phrase){""};
    PUSH(trace->findings,
         {.kind = "race",
          .severity = SEVERITY_ERROR,
          .message = arena_format(&trace->strings,
                                  "%snothing orders these two uses of the same bytes of %s",
                                  rank.text, where.text),
          .advice = arena_format(&trace->strings, "%s If this run was right, that was luck.",
                                 advice_for(first->operation, second->operation)),
          .location_count = 3,
          .locations = {
              locate(trace, first), locate(trace, second), {buffer->site, "allocated here"}}});
}

// Returns whether it races with an earlier access to its buffer.
static bool add_access(Trace *trace, Closure closure, Accesses *earlier, Access access) {
    FOR_EACH (other, *earlier) {
        if (!are_ordered(closure, other->when, access.when) &&
            conflict(other->footprint, access.footprint)) {
            report(trace, other, &access);
            return true;
        }
    }
    PUSH(*earlier, access);
    return false;
}

void find_race(Trace *trace) {
    if (trace->operations.count > MOST_OPERATIONS_FOR_RACES)
        return;
    FOR_EACH (operation, trace->operations)
        if (operation->team_thread == UNKNOWN_THREAD)
            return;
    Closure closure = close_order(trace);
    // One list for each buffer, and then one for each process's pageable memory.
    size_t lists = trace->buffers.count + (size_t)trace->processes;
    Accesses *accesses = allocate(lists, sizeof *accesses);
    bool found = false;
    FOR_EACH (operation, trace->operations) {
        FOR_EACH (footprint, operation->footprints) {
            Access access = {operation, footprint, moment_of(trace, operation, footprint)};
            size_t list = footprint->buffer
                              ? footprint->buffer
                              : trace->buffers.count + (size_t)operation->site.process;
            if (!found && access.when && footprint->exact)
                found = add_access(trace, closure, &accesses[list], access);
        }
    }
    for (size_t i = 0; i < lists; i++)
        LIST_FREE(accesses[i]);
    for (size_t id = 0; id <= trace->operations.count; id++)
        free(closure.rows[id]);
    free(accesses);
    free(closure.rows);
}
