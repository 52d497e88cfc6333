#include "sim/analysis/census.h"

#include "sim/machine/machine.h"

typedef struct {
    bool is_known;
    int rank, stream;
} Recorder;

void *event_entry(Table *events, const Operation *operation, const QueueUse *use, size_t size) {
    int key[] = {use->kind == QUEUE_SHARED_EVENT ? -1 : operation->site.process, use->number};
    return table_at(events, key, sizeof key, size);
}

bool is_in_shared_window(const Operation *operation, const Footprint *footprint) {
    return operation->kind == OPERATION_HOST && footprint->buffer == 0 && !footprint->allocation &&
           footprint->ranges.items[0].offset - SHARED_HOST_START < MOST_RANKS * SHARED_HOST_BYTES;
}

static void add_record(Census *census, const Operation *operation, const QueueUse *use) {
    Recorder *first = event_entry(&census->recorders, operation, use, sizeof *first);
    if (!first->is_known)
        *first = (Recorder){true, operation->rank, operation->stream};
    census->has_event_of_two_streams |=
        first->stream != operation->stream || first->rank != operation->rank;
}

static void add_signal(Census *census, const Operation *operation, FlagPlace word) {
    uint64_t key[] = {(uint64_t)operation->rank, (uint64_t)operation->stream, word.buffer,
                      word.offset};
    SignalCount *count = TABLE_AT(&census->signal_counts, key, SignalCount);
    *count = (SignalCount){operation->rank, operation->stream, word, count->signals + 1};
}

void census_add(Census *census, const Operation *operation) {
    FOR_EACH (use, operation->queues)
        if (use->adds && is_event(use->kind))
            add_record(census, operation, use);
    FOR_EACH (use, operation->signals)
        if (is_new_signal(use))
            add_signal(census, operation, use->word);
    FOR_EACH (footprint, operation->footprints)
        census->uses_shared_window |=
            is_in_shared_window(operation, footprint) && !footprint->atomic;
}

void census_free(Census *census) {
    table_free(&census->signal_counts);
    table_free(&census->recorders);
}
