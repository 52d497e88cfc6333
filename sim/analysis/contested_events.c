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
    bool is_contested;
} Wait;

typedef struct {
    LIST(Record) records;
    LIST(Wait) waits;
} Event;

typedef struct {
    SureOrder *order;
    Table events;
    Amendments contested;
} Search;

#define KEEP_NEWER_HALF(list)                                                                      \
    memcpy((list).items, (list).items + REMEMBERED,                                                \
           ((list).count = REMEMBERED) * sizeof *(list).items)

static void contest(Wait *wait, Amendments *contested) {
    if (!wait->is_contested)
        PUSH(contested->all, {wait->call.id, .kind = AMEND_CONTESTED});
    wait->is_contested = true;
}

static void take_record(Event *event, const Operation *operation, Places places,
                        Amendments *contested) {
    FOR_EACH (wait, event->waits)
        if (!clock_holds(places.call.clock, wait->call) &&
            !clock_holds(places.work.clock, wait->record))
            contest(wait, contested);
    if (event->records.count == 2 * (size_t)REMEMBERED) {
        for (size_t i = 0; i < REMEMBERED; i++)
            LIST_FREE(event->records.items[i].clock);
        KEEP_NEWER_HALF(event->records);
    }
    PUSH(event->records,
         {{places.call.lane, operation->id}, {places.work.lane, operation->id}, {0}});
    clock_join(&LAST(event->records).clock, places.work.clock);
}

static void take_wait(Event *event, const Operation *operation, Place call, Amendments *contested) {
    Wait own = {.call = {call.lane, operation->id}};
    FOR_EACH (record, event->records)
        if (clock_holds(call.clock, record->call) && record->work.id > own.record.id)
            own.record = record->work;
    FOR_EACH (record, event->records)
        if (!clock_holds(call.clock, record->call) && !clock_holds(&record->clock, own.record))
            contest(&own, contested);
    if (event->waits.count == 2 * (size_t)REMEMBERED)
        KEEP_NEWER_HALF(event->waits);
    PUSH(event->waits, own);
}

static void take_step(void *state, WalkStep step) {
    Search *search = state;
    Places places = sure_order_step_to(search->order, step.operation, step.future);
    FOR_EACH (use, step.operation->queues) {
        if (!is_event(use->kind))
            continue;
        Event *event = event_entry(&search->events, step.operation, use, sizeof *event);
        if (use->adds)
            take_record(event, step.operation, places, &search->contested);
        else
            take_wait(event, step.operation, places.call, &search->contested);
    }
}

static void sweep(void *search, Walk *walk) {
    sure_order_forget(((Search *)search)->order, walk_awaits, walk);
}

static Amendments contested_waits(Walk *walk) {
    Search search = {.order = sure_order_create(NULL, true)};
    walk_through(walk, (Pass){&search, take_step, sweep}, NULL);
    FOR_EACH (value, search.events.values) {
        Event *event = *value;
        FOR_EACH (record, event->records)
            LIST_FREE(record->clock);
        LIST_FREE(event->records);
        LIST_FREE(event->waits);
    }
    table_free(&search.events);
    sure_order_free(search.order);
    amendments_sort(&search.contested);
    return search.contested;
}

Races races_but_for_contested_events(Walk *walk) {
    Amendments contested =
        walk->census.has_event_of_two_streams ? contested_waits(walk) : (Amendments){0};
    Races races = contested.all.count > 0 ? races_on_walk(walk, &contested) : (Races){0};
    FOR_EACH (race, races) {
        race->certainty = RACE_POSSIBLE;
        race->needs_contested_event = true;
    }
    amendments_free(&contested);
    return races;
}
