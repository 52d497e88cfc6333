#include "sim/analysis/unsure_waits.h"

#include "sim/analysis/deliveries.h"

typedef struct {
    const Operation *operation;
    const SignalUse *use;
    Access put; // its sender's latest that has such a signal, if any, once the pass has come here
} Signal;

// One stream's signals to one word.
typedef struct {
    int rank, stream;
    LIST(Signal) signals;
    Access put;
} Sender;

typedef LIST(Sender *) Senders;

// The last signal of some sender that a wait has counted.
typedef struct {
    Operation *met;
    const Signal *signal;
    OperationId previous; // of the same sender, or 0
} Counted;

typedef struct {
    Operation *operation;
    LIST(Counted) counted;
    bool has_rival;
    Clock common; // what all of its rivals follow
} Wait;

typedef LIST(Wait *) Waits;

typedef struct {
    Trace *trace;
    Table senders, words; // a Sender; and each word's Senders
    Waits waits;
    Waits *rivalled; // by id: those that the operation's signal could end
    int *lanes;      // by id
    LIST(OperationIds) in_lane;
    Deliveries *deliveries;
    bool is_any_overtaken;
} Search;

static Sender *sender_of(Search *search, const Operation *operation, FlagPlace word) {
    uint64_t key[] = {(uint64_t)operation->rank, (uint64_t)operation->stream, word.buffer,
                      word.offset};
    return TABLE_AT(&search->senders, key, Sender);
}

static void list_signals(Search *search) {
    FOR_EACH (operation, search->trace->operations) {
        FOR_EACH (use, operation->signals) {
            if (use->kind == SIGNAL_AWAITED || use->is_repeat)
                continue;
            Sender *sender = sender_of(search, operation, use->word);
            Senders *all = TABLE_AT(&search->words, use->word, Senders);
            if (sender->signals.count == 0)
                PUSH(*all, sender);
            sender->rank = operation->rank;
            sender->stream = operation->stream;
            PUSH(sender->signals, {.operation = operation, .use = use});
        }
    }
}

static size_t signals_up_to(const Sender *sender, OperationId id) {
    size_t low = 0, high = sender->signals.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (sender->signals.items[middle].operation->id <= id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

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
static Operation *met_from(const Search *search, const Operation *wait, const Sender *sender,
                           FlagPlace word) {
    Operation *latest = NULL;
    FOR_EACH (id, wait->met) {
        Operation *met = &search->trace->operations.items[*id - 1];
        if (is_of(sender, met) && signals_to(met, word))
            return met;
        if (is_of(sender, met) && (!latest || met > latest))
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

// A sender's first signal that was not counted stands for its later ones, which follow more.
static void add_wait(Search *search, Operation *operation, const SignalUse *use) {
    Wait *wait = NEW(Wait);
    wait->operation = operation;
    LIST(const Signal *) next = {0};
    const Senders *senders = TABLE_AT(&search->words, use->word, Senders);
    FOR_EACH (each, *senders) {
        const Sender *sender = *each;
        if (is_of(sender, operation))
            continue;
        Operation *met = met_from(search, operation, sender, use->word);
        size_t count = met ? signals_up_to(sender, met->id) : 0;
        const Signal *signals = sender->signals.items;
        if (count > 0 && signals_to(met, use->word))
            PUSH(wait->counted,
                 {met, &signals[count - 1], count > 1 ? signals[count - 2].operation->id : 0});
        if (count < sender->signals.count)
            PUSH(next, &signals[count]);
    }
    FOR_EACH (rival, next) {
        bool can = wait->counted.count > 0;
        FOR_EACH (counted, wait->counted)
            can &= can_replace((*rival)->use, counted->signal->use, use);
        if (can)
            PUSH(search->rivalled[(*rival)->operation->id], wait);
    }
    LIST_FREE(next);
    PUSH(search->waits, wait);
}

static bool follows(const Search *search, const Clock *clock, const Operation *operation) {
    return clock_at(clock, search->lanes[operation->id]) >= operation->id;
}

static void take_rival(Search *search, Wait *wait, const Clock *clock) {
    if (follows(search, clock, wait->operation))
        return;
    (wait->has_rival ? clock_intersect : clock_join)(&wait->common, clock);
    wait->has_rival = true;
    FOR_EACH (counted, wait->counted) {
        const Access *put = &counted->signal->put;
        if (put->when && !is_fenced_at(search->deliveries, put, clock) &&
            !is_complete_at(search->deliveries, put, clock))
            search->is_any_overtaken = counted->met->is_overtaken = true;
    }
}

static void note_puts(Search *search, const Operation *operation, Place place) {
    FOR_EACH (transfer, operation->open) {
        if (transfer->kind != OPEN_SIGNALLED)
            continue;
        sender_of(search, operation, transfer->signal)->put =
            (Access){.instance = deliveries_open(search->deliveries, operation, transfer, place),
                     .when = operation->id,
                     .operation = operation,
                     .footprint = &transfer->footprint};
    }
    FOR_EACH (use, operation->signals) {
        Sender *sender = sender_of(search, operation, use->word);
        if (use->kind != SIGNAL_AWAITED && !use->is_repeat)
            sender->signals.items[signals_up_to(sender, operation->id) - 1].put = sender->put;
    }
}

static void find_rivals(Search *search) {
    Future *futures = futures_in(search->trace);
    SureOrder *order = sure_order_create(NULL, true);
    FOR_EACH (operation, search->trace->operations) {
        Place place = sure_order_step_to(order, operation, futures[operation->id]).work;
        search->lanes[operation->id] = place.lane;
        while (search->in_lane.count <= (size_t)place.lane)
            PUSH(search->in_lane, {0});
        PUSH(search->in_lane.items[place.lane], operation->id);
        deliveries_receive(search->deliveries, operation, place);
        note_puts(search, operation, place);
        deliveries_order(search->deliveries, operation, place, futures[operation->id]);
        FOR_EACH (wait, search->rivalled[operation->id])
            take_rival(search, *wait, place.clock);
    }
    sure_order_free(order);
    free(futures);
}

// The lane's last operation up to `id`, or 0.
static OperationId last_in_lane(const Search *search, int lane, OperationId id) {
    if ((size_t)lane >= search->in_lane.count)
        return 0;
    const OperationIds *ids = &search->in_lane.items[lane];
    size_t low = 0, high = ids->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (ids->items[middle] <= id)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? ids->items[low - 1] : 0;
}

// In place of each signal that a rival does not follow, the wait meets its sender's previous one
// and what the rivals do follow. Returns whether there was any.
static bool weaken(const Search *search, const Wait *wait, OperationIds *met) {
    bool is_weakened = false;
    FOR_EACH (counted, wait->counted) {
        if (follows(search, &wait->common, counted->signal->operation))
            continue;
        is_weakened = true;
        FOR_EACH (id, *met)
            *id = *id == counted->met->id ? counted->previous : *id;
    }
    OperationId before = wait->operation->id - 1;
    for (size_t i = 0; is_weakened && i < wait->common.count; i++) {
        Tick tick = wait->common.items[i];
        PUSH(*met, last_in_lane(search, tick.lane, tick.id < before ? tick.id : before));
    }
    size_t kept = 0;
    FOR_EACH (id, *met)
        kept += (met->items[kept] = *id) != 0;
    met->count = kept;
    return is_weakened;
}

// The trace is as it was afterwards.
static Races races_with_rivals(Search *search) {
    bool has_changed = search->is_any_overtaken;
    OperationIds *original = allocate(search->waits.count, sizeof *original);
    for (size_t i = 0; i < search->waits.count; i++) {
        const Wait *wait = search->waits.items[i];
        FOR_EACH (id, wait->operation->met)
            PUSH(original[i], *id);
        has_changed |= wait->has_rival && weaken(search, wait, &wait->operation->met);
    }
    Races races = has_changed ? races_in(search->trace) : (Races){0};
    for (size_t i = search->waits.count; i-- > 0;) {
        const Wait *wait = search->waits.items[i];
        LIST_FREE(wait->operation->met);
        wait->operation->met = original[i];
        FOR_EACH (counted, wait->counted)
            counted->met->is_overtaken = false;
    }
    free(original);
    FOR_EACH (race, races)
        race->needs_rival = true;
    return races;
}

static void search_free(Search *search) {
    FOR_EACH (value, search->senders.values)
        LIST_FREE(((Sender *)*value)->signals);
    FOR_EACH (value, search->words.values)
        LIST_FREE(*(Senders *)*value);
    FOR_EACH (wait, search->waits) {
        LIST_FREE((*wait)->counted);
        LIST_FREE((*wait)->common);
        free(*wait);
    }
    FOR_EACH (operation, search->trace->operations)
        LIST_FREE(search->rivalled[operation->id]);
    FOR_EACH (ids, search->in_lane)
        LIST_FREE(*ids);
    table_free(&search->senders);
    table_free(&search->words);
    LIST_FREE(search->waits);
    LIST_FREE(search->in_lane);
    free(search->rivalled);
    free(search->lanes);
    deliveries_free(search->deliveries);
}

Races races_behind_unsure_waits(Trace *trace) {
    Search search = {.trace = trace};
    list_signals(&search);
    if (search.words.values.count == 0)
        return (Races){0};
    search.rivalled = allocate(trace->operations.count + 1, sizeof *search.rivalled);
    search.lanes = allocate(trace->operations.count + 1, sizeof *search.lanes);
    search.deliveries = deliveries_create();
    FOR_EACH (operation, trace->operations)
        FOR_EACH (use, operation->signals)
            if (use->kind == SIGNAL_AWAITED)
                add_wait(&search, operation, use);
    find_rivals(&search);
    Races races = races_with_rivals(&search);
    search_free(&search);
    return races;
}
