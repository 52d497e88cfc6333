#include "sim/analysis/merge.h"

#include "sim/analysis/adoption.h"
#include "sim/analysis/buffered_sends.h"
#include "sim/analysis/buffering.h"
#include "sim/analysis/idle_gpus.h"
#include "sim/analysis/long_run.h"
#include "sim/analysis/pieces.h"
#include "sim/analysis/races.h"
#include "sim/analysis/ready_sends.h"
#include "sim/analysis/requests.h"
#include "sim/analysis/thread_levels.h"
#include "sim/clock/schedule.h"
#include "support/text.h"

typedef struct {
    Trace *trace;
    size_t merged;        // how many of its operations have been
    OperationId *new_ids; // indexed by the old
} Source;

typedef struct {
    Trace whole;
    Source *sources;
} Merge;

// A killed rank's last operations are missing.
static bool is_ready(const Merge *merge, const Operation *operation) {
    FOR_EACH (stamp, operation->remote) {
        int process = process_of_rank(&merge->whole, stamp->rank);
        const Source *source = process == NO_PROCESS ? NULL : &merge->sources[process];
        if (source && stamp->operation > source->merged &&
            stamp->operation <= source->trace->operations.count)
            return false;
    }
    return true;
}

static OperationId new_id(void *merge, int process, OperationId id) {
    const Source *source = &((Merge *)merge)->sources[process];
    return id <= source->trace->operations.count ? source->new_ids[id] : 0;
}

static void move_operation(Merge *merge, Source *from) {
    Operation *slot = &from->trace->operations.items[from->merged], operation = *slot;
    *slot = (Operation){0};
    adopt_operation(&merge->whole, &operation, (int)(from - merge->sources), new_id, merge);
    operation.id = from->new_ids[++from->merged] = (OperationId)merge->whole.operations.count + 1;
    PUSH(merge->whole.operations, operation);
}

static void move_operations(Merge *merge) {
    for (;;) {
        size_t before = merge->whole.operations.count;
        Source *unfinished = NULL;
        for (Source *source = merge->sources; source < merge->sources + merge->whole.processes;
             source++) {
            const Trace *trace = source->trace;
            while (source->merged < trace->operations.count &&
                   is_ready(merge, &trace->operations.items[source->merged]))
                move_operation(merge, source);
            if (source->merged < trace->operations.count)
                unfinished = source;
        }
        if (!unfinished)
            return;
        if (merge->whole.operations.count == before) // only a damaged trace has a cycle
            move_operation(merge, unfinished);
    }
}

// Which thread came first is luck, and must not decide which finding is shown.
static void sort_by_thread(Trace *trace) {
    FOR_EACH (next, trace->findings) {
        Finding finding = *next, *at = next;
        for (; at > trace->findings.items && at[-1].thread > finding.thread; at--)
            at[0] = at[-1];
        *at = finding;
    }
}

static void move_the_rest(Trace *whole, Trace *trace, int node) {
    int process = (int)whole->origins.count;
    uint32_t buffer_offset = (uint32_t)whole->buffers.count - 1;
    PUSH(whole->origins, {trace->path, trace->rank, node, buffer_offset,
                          (uint32_t)trace->buffers.count, trace->operations.count > 0});
    for (size_t id = 1; id < trace->buffers.count; id++) {
        Buffer buffer = trace->buffers.items[id];
        buffer.id += buffer_offset;
        buffer.site.process = buffer.process = process;
        buffer.rank = buffer.is_alias ? buffer.owner : trace->rank;
        PUSH(whole->buffers, buffer);
    }
    FOR_EACH (object, trace->objects) {
        object->process = process;
        PUSH(whole->objects, *object);
    }
    sort_by_thread(trace);
    FOR_EACH (finding, trace->findings) {
        for (int i = 0; i < finding->location_count; i++)
            finding->locations[i].site.process = process;
        if (whole->ranks > 1 && finding->severity != SEVERITY_UNSUPPORTED)
            finding->message =
                arena_format(&whole->strings, "rank %d: %s", trace->rank, finding->message);
        PUSH(whole->findings, *finding);
    }
    arena_adopt(&whole->strings, &trace->strings);
    whole->full |= trace->full;
    whole->continues |= trace->continues;
    whole->overflowed |= trace->overflowed;
    whole->lost |= trace->lost;
    whole->unended |= trace->unended;
    if (trace->seconds > whole->seconds)
        whole->seconds = trace->seconds;
}

Trace traces_merge(Traces *traces, const Machine *machine) {
    Merge merge = {.whole = {.processes = (int)traces->count,
                             .ranks = traces->count ? LAST(*traces).rank + 1 : 0},
                   .sources = allocate(traces->count, sizeof(Source))};
    PUSH(merge.whole.buffers, {.kind = MEMORY_PAGEABLE});
    for (int i = 0; i < merge.whole.processes; i++) {
        Trace *trace = &traces->items[i];
        merge.sources[i] =
            (Source){trace, 0, allocate(trace->operations.count + 1, sizeof(OperationId))};
        move_the_rest(&merge.whole, trace, node_of_rank(machine, trace->rank, merge.whole.ranks));
    }
    FOR_EACH (buffer, merge.whole.buffers)
        if (buffer->is_alias && process_of_rank(&merge.whole, buffer->owner) != NO_PROCESS)
            buffer->process = process_of_rank(&merge.whole, buffer->owner);
    move_operations(&merge);
    gather_pieces(&merge.whole);
    for (int i = 0; i < merge.whole.processes; i++)
        free(merge.sources[i].new_ids);
    free(merge.sources);
    traces_free(traces);
    return merge.whole;
}

char *trace_of_run(Trace *trace, const char *folder, const Machine *machine) {
    Traces traces = {0};
    char *error = traces_read(&traces, folder);
    *trace = traces_merge(&traces, machine);
    schedule_trace(trace, machine);
    find_forbidden_callers(trace);
    find_unfinished_request(trace);
    find_needed_buffering(trace);
    find_early_ready_sends(trace, 0);
    find_full_attached_buffers(trace, 0);
    if (!getenv(UNCHECKED_VARIABLE))
        find_races(trace);
    if (!getenv(UNCHECKED_VARIABLE) && trace->continues && !error)
        check_long_run(trace, LONG_RUN_WINDOW, report_races);
    find_idle_gpus(trace, machine);
    return error;
}
