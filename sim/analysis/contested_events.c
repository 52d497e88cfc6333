#include "sim/analysis/contested_events.h"

#include <string.h>

// An event remembers at least this many of its latest records and waits.
enum { REMEMBERED = 64 };

typedef struct {
    Tick call, work;
    Clock clock; // of the work
} Record;

typedef struct {
    Tick call, record; // the latest that is sure to come before
    Operation *operation;
} Wait;

typedef struct {
    LIST(Record) records;
    LIST(Wait) waits;
} Event;

typedef LIST(Operation *) Operations;

#define KEEP_NEWER_HALF(list)                                                                      \
    memcpy((list).items, (list).items + REMEMBERED,                                                \
           ((list).count = REMEMBERED) * sizeof *(list).items)

static bool holds(const Clock *clock, Tick tick) {
    return clock_at(clock, tick.lane) >= tick.id;
}

static void take_record(Event *event, const Operation *operation, Places places,
                        Operations *contested) {
    FOR_EACH (wait, event->waits)
        if (!holds(places.call.clock, wait->call) && !holds(places.work.clock, wait->record))
            PUSH(*contested, wait->operation);
    if (event->records.count == 2 * (size_t)REMEMBERED) {
        for (size_t i = 0; i < REMEMBERED; i++)
            LIST_FREE(event->records.items[i].clock);
        KEEP_NEWER_HALF(event->records);
    }
    PUSH(event->records,
         {{places.call.lane, operation->id}, {places.work.lane, operation->id}, {0}});
    clock_join(&LAST(event->records).clock, places.work.clock);
}

static void take_wait(Event *event, Operation *operation, Place call, Operations *contested) {
    Wait own = {{call.lane, operation->id}, .operation = operation};
    FOR_EACH (record, event->records)
        if (holds(call.clock, record->call) && record->work.id > own.record.id)
            own.record = record->work;
    FOR_EACH (record, event->records)
        if (!holds(call.clock, record->call) && !holds(&record->clock, own.record))
            PUSH(*contested, operation);
    if (event->waits.count == 2 * (size_t)REMEMBERED)
        KEEP_NEWER_HALF(event->waits);
    PUSH(event->waits, own);
}

static Event *event_of(Table *events, const Operation *operation, const QueueUse *use) {
    int key[] = {use->kind == QUEUE_SHARED_EVENT ? -1 : operation->site.process, use->number};
    return TABLE_AT(events, key, Event);
}

// Most programs have no event that two streams record, and are spared a pass.
static bool has_event_of_two_streams(const Trace *trace) {
    Table recorders = {0};
    bool found = false;
    FOR_EACH (operation, trace->operations) {
        FOR_EACH (use, operation->queues) {
            if (!use->adds || !is_event(use->kind))
                continue;
            int key[] = {use->kind == QUEUE_SHARED_EVENT ? -1 : operation->site.process,
                         use->number};
            const Operation **first = TABLE_AT(&recorders, key, const Operation *);
            *first = *first ? *first : operation;
            found |= (*first)->stream != operation->stream || (*first)->rank != operation->rank;
        }
    }
    table_free(&recorders);
    return found;
}

static Operations contested_waits(Trace *trace) {
    Operations contested = {0};
    Table events = {0};
    SureOrder *order = sure_order_create(trace, true);
    FOR_EACH (operation, trace->operations) {
        Places places = sure_order_step(order, operation);
        FOR_EACH (use, operation->queues)
            if (is_event(use->kind) && use->adds)
                take_record(event_of(&events, operation, use), operation, places, &contested);
            else if (is_event(use->kind))
                take_wait(event_of(&events, operation, use), operation, places.call, &contested);
    }
    FOR_EACH (value, events.values) {
        Event *event = *value;
        FOR_EACH (record, event->records)
            LIST_FREE(record->clock);
        LIST_FREE(event->records);
        LIST_FREE(event->waits);
    }
    table_free(&events);
    sure_order_free(order);
    return contested;
}

Races races_but_for_contested_events(Trace *trace) {
    Operations contested =
        has_event_of_two_streams(trace) ? contested_waits(trace) : (Operations){0};
    if (contested.count == 0)
        return (Races){0};
    FOR_EACH (wait, contested)
        (*wait)->is_contested = true;
    Races races = races_in(trace);
    FOR_EACH (wait, contested)
        (*wait)->is_contested = false;
    FOR_EACH (race, races) {
        race->certainty = RACE_POSSIBLE;
        race->needs_contested_event = true;
    }
    LIST_FREE(contested);
    return races;
}
