#include "sim/analysis/unsure_waits.h"

#include "sim/analysis/signal_log.h"

// The last signal of some sender that a wait has counted.
typedef struct {
    OperationId met;
    Signal signal; // without its clock
} Counted;

typedef struct {
    Tick tick;
    SignalUse use;
    LIST(Counted) counted;
    size_t open; // senders whose next signal is still to come
    bool has_rival;
    Clock common; // what all of its rivals follow
} Wait;

// The wait is to meet the lane's last operation up to the tick.
typedef struct {
    Tick tick;
    OperationId wait;
} Meeting;

typedef struct {
    Walk *walk;
    SureOrder *order;
    Deliveries *deliveries;
    SignalLog log;
    Amendments amendments;
    LIST(Meeting) meetings;
    size_t placed; // of those
    Clock latest;  // of each lane
} Search;

static bool is_of(const Sender *sender, const Operation *operation) {
    return operation->rank == sender->rank && operation->stream == sender->stream;
}

static bool signals_to(const Operation *operation, FlagPlace word) {
    FOR_EACH (use, operation->signals)
        if (use->kind != SIGNAL_AWAITED && same_flag(use->word, word))
            return true;
    return false;
}

// What the wait took from the sender: a signal, or else a change such as a fetching atomic makes.
static const Operation *met_from(const Search *search, const Operation *wait, const Sender *sender,
                                 FlagPlace word) {
    const Operation *latest = NULL;
    FOR_EACH (id, wait->met) {
        const Operation *met = walk_operation(search->walk, *id);
        if (is_of(sender, met) && signals_to(met, word))
            return met;
        if (is_of(sender, met) && (!latest || met->id > latest->id))
            latest = met;
    }
    return latest;
}

static bool can_replace(const SignalUse *rival, const SignalUse *counted, const SignalUse *wait) {
    if (rival->kind == SIGNAL_SETS)
        return rival->value - wait->value <= wait->span;
    int64_t own = (int64_t)rival->value, other = (int64_t)counted->value;
    return counted->kind == SIGNAL_ADDS && other != 0 &&
           (own == other || (wait->span > 0 && (own > other) == (other > 0)));
}

static void take_rival(Search *search, Wait *wait, const Signal *rival) {
    const Clock *clock = &rival->clock;
    bool can = !clock_holds(clock, wait->tick);
    FOR_EACH (counted, wait->counted)
        can &= can_replace(&rival->use, &counted->signal.use, &wait->use);
    if (!can)
        return;
    (wait->has_rival ? clock_intersect : clock_join)(&wait->common, clock);
    wait->has_rival = true;
    FOR_EACH (counted, wait->counted) {
        const Access *put = &counted->signal.put;
        if (put->when && !is_fenced_at(search->deliveries, put, clock) &&
            !is_complete_at(search->deliveries, put, clock))
            PUSH(search->amendments.all, {counted->met, .kind = AMEND_OVERTAKEN});
    }
}

// In place of each signal that a rival does not follow, the wait meets its sender's previous one
// and what the rivals do follow.
static void weaken(Search *search, const Wait *wait) {
    OperationId id = wait->tick.id;
    bool is_weakened = false;
    FOR_EACH (counted, wait->counted) {
        if (clock_holds(&wait->common, counted->signal.tick))
            continue;
        is_weakened = true;
        PUSH(search->amendments.all, {id, counted->met, AMEND_MISSES});
        if (counted->signal.previous)
            PUSH(search->amendments.all, {id, counted->signal.previous, AMEND_MEETS});
    }
    for (size_t i = 0; is_weakened && i < wait->common.count; i++) {
        Tick tick = wait->common.items[i];
        PUSH(search->meetings, {{tick.lane, tick.id < id ? tick.id : id - 1}, id});
    }
}

static void close_wait(Search *search, Wait *wait) {
    if (--wait->open > 0)
        return;
    if (wait->has_rival)
        weaken(search, wait);
    LIST_FREE(wait->counted);
    LIST_FREE(wait->common);
    free(wait);
}

// A sender's first signal that was not counted stands for its later ones, which follow more.
static void add_wait(Search *search, const Operation *operation, const SignalUse *use, int lane) {
    Wait *wait = NEW(Wait);
    *wait = (Wait){{lane, operation->id}, *use, .open = 1};
    LIST(struct Next {
        Sender *sender;
        size_t place;
    })
    others = {0};
    const Senders *senders = senders_to(&search->log, use->word);
    FOR_EACH (sender, *senders) {
        if (is_of(*sender, operation))
            continue;
        const Operation *met = met_from(search, operation, *sender, use->word);
        size_t count = met ? signals_up_to(*sender, met->id) : 0;
        if (count > 0 && signals_to(met, use->word))
            PUSH(wait->counted, {met->id, (*sender)->signals.items[count - 1]});
        PUSH(others, {*sender, count});
    }
    for (size_t i = 0; i < others.count && wait->counted.count > 0; i++) {
        struct Next next = others.items[i];
        if (next.place < next.sender->signals.count) {
            take_rival(search, wait, &next.sender->signals.items[next.place]);
        } else if (next.sender->to_come > 0) {
            PUSH(next.sender->waiting, wait);
            wait->open++;
        }
    }
    LIST_FREE(others);
    close_wait(search, wait);
}

static void offer_rival(Search *search, Sender *sender, OperationId id) {
    FOR_EACH (wait, sender->waiting) {
        take_rival(search, *wait, &sender->signals.items[signals_up_to(sender, id - 1)]);
        close_wait(search, *wait);
    }
    sender->waiting.count = 0;
}

static void find_rivals(void *state, WalkStep step) {
    Search *search = state;
    const Operation *operation = step.operation;
    Place place = sure_order_step_to(search->order, operation, step.future).work;
    deliveries_receive(search->deliveries, operation, place);
    signal_log_add(&search->log, search->deliveries, step, place);
    deliveries_order(search->deliveries, operation, place, step.future);
    FOR_EACH (use, operation->signals)
        if (use->kind == SIGNAL_AWAITED)
            add_wait(search, operation, use, place.lane);
        else if (is_new_signal(use))
            offer_rival(search, sender_to(&search->log, operation, use->word), operation->id);
}

static void sweep_order(void *search, Walk *walk) {
    sure_order_forget(((Search *)search)->order, walk_awaits, walk);
}

static void sweep_all(void *state, Walk *walk) {
    Search *search = state;
    sweep_order(search, walk);
    signal_log_sweep(&search->log, search->deliveries, walk);
    FOR_EACH (sender, search->log.senders.values)
        FOR_EACH (wait, ((Sender *)*sender)->waiting)
            FOR_EACH (counted, ((Wait *)*wait)->counted)
                hold_put(&counted->signal.put, search->deliveries, walk);
    deliveries_forget(search->deliveries);
}

static void place_meetings(void *state, WalkStep step) {
    Search *search = state;
    OperationId id = step.operation->id;
    Place place = sure_order_step_to(search->order, step.operation, step.future).work;
    clock_set(&search->latest, place.lane, id);
    for (; search->placed < search->meetings.count; search->placed++) {
        Meeting meeting = search->meetings.items[search->placed];
        if (meeting.tick.id > id)
            break;
        OperationId last = clock_at(&search->latest, meeting.tick.lane);
        if (last && last <= meeting.tick.id)
            PUSH(search->amendments.all, {meeting.wait, last, AMEND_MEETS});
    }
}

static int compare_meetings(const void *first, const void *second) {
    const Meeting *a = first, *b = second;
    return (a->tick.id > b->tick.id) - (a->tick.id < b->tick.id);
}

static void walk_in_order(Search *search, Pass pass) {
    search->order = sure_order_create(NULL, true);
    walk_through(search->walk, pass, NULL);
    sure_order_free(search->order);
}

static Amendments amendments_for_rivals(Walk *walk) {
    Search search = {walk, .deliveries = deliveries_create(),
                     .log = signal_log_create(&walk->census)};
    walk_in_order(&search, (Pass){&search, find_rivals, sweep_all});
    signal_log_free(&search.log);
    deliveries_free(search.deliveries);
    if (search.meetings.count > 0) {
        qsort(search.meetings.items, search.meetings.count, sizeof(Meeting), compare_meetings);
        walk_in_order(&search, (Pass){&search, place_meetings, sweep_order});
    }
    LIST_FREE(search.meetings);
    LIST_FREE(search.latest);
    amendments_sort(&search.amendments);
    return search.amendments;
}

Races races_behind_unsure_waits(Walk *walk) {
    Amendments amendments =
        walk->census.signal_counts.values.count > 0 ? amendments_for_rivals(walk) : (Amendments){0};
    Races races = amendments.all.count > 0 ? races_on_walk(walk, &amendments) : (Races){0};
    FOR_EACH (race, races)
        race->needs_rival = true;
    amendments_free(&amendments);
    return races;
}
