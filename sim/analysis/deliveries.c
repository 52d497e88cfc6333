#include "sim/analysis/deliveries.h"

#include "sim/machine/machine.h"
#include "support/table.h"

// Whoever follows the operation `by` knows of the channel's transfers up to `reach`.
typedef struct {
    Tick by;
    OperationId reach;
    bool is_needed;
} Cover;

typedef LIST(Cover) Covers; // in the order of the trace

typedef struct {
    int rank, lane, target;
    Sides sides;
    OpenKind kind;
} ChannelKey;

typedef struct {
    ChannelKey key;
    OperationId number, latest;
    Covers completions, fences;
} Channel;

// Whoever follows `by` has seen the signals of the puts after `since`, up to `reach`.
typedef struct {
    Tick by;
    OperationId since, reach;
    bool is_needed;
} Arrival;

// The signals of one stream to one word.
typedef struct {
    OperationId previous, latest;
    bool has_puts;
    LIST(Arrival) arrivals; // in the order of the trace
} Sender;

// What the signals of one operation bring to whoever receives them.
typedef struct {
    OperationId id;
    int rank;
    uint32_t meetings; // that are still to come
    LIST(struct Offered {
        Channel *channel;
        OperationId reach;
    })
    channels;
    LIST(struct Brought {
        Sender *sender;
        OperationId since;
    })
    puts;
} Offer;

struct Deliveries {
    Table channels, senders;
    LIST(Channel *) of_rank[MOST_RANKS];
    LIST(Offer) offers; // in the order of their ids
};

Deliveries *deliveries_create(void) {
    return NEW(Deliveries);
}

static void offer_free(Offer *offer) {
    LIST_FREE(offer->channels);
    LIST_FREE(offer->puts);
}

void deliveries_free(Deliveries *deliveries) {
    FOR_EACH (value, deliveries->channels.values) {
        LIST_FREE(((Channel *)*value)->completions);
        LIST_FREE(((Channel *)*value)->fences);
    }
    for (int rank = 0; rank < MOST_RANKS; rank++)
        LIST_FREE(deliveries->of_rank[rank]);
    FOR_EACH (offer, deliveries->offers)
        offer_free(offer);
    FOR_EACH (value, deliveries->senders.values)
        LIST_FREE(((Sender *)*value)->arrivals);
    table_free(&deliveries->senders);
    LIST_FREE(deliveries->offers);
    table_free(&deliveries->channels);
    free(deliveries);
}

// How far the covers that the clock follows reach, if that is `least` or more. None reaches past
// itself, so the search can stop early.
static OperationId reach_at(const Covers *covers, const Clock *clock, OperationId least,
                            OperationId enough) {
    OperationId reach = 0;
    for (size_t i = covers->count; i-- > 0 && reach < enough;) {
        const Cover *cover = &covers->items[i];
        if (cover->by.id < least || cover->by.id <= reach)
            break;
        if (cover->reach > reach && clock_holds(clock, cover->by))
            reach = cover->reach;
    }
    return reach;
}

static bool reaches(const Covers *covers, const Clock *clock, OperationId transfer) {
    return reach_at(covers, clock, transfer, transfer) >= transfer;
}

static void add_cover(Covers *covers, Place place, OperationId reach) {
    if (!reaches(covers, place.clock, reach))
        PUSH(*covers, {{place.lane, clock_at(place.clock, place.lane)}, reach, false});
}

static int compare_offer(const void *id, const void *offer) {
    OperationId a = *(const OperationId *)id, b = ((const Offer *)offer)->id;
    return (a > b) - (a < b);
}

void deliveries_receive(Deliveries *deliveries, const Operation *operation, Place place) {
    for (size_t i = 0; deliveries->offers.count > 0 && i < operation->met.count; i++) {
        Offer *offer = bsearch(&operation->met.items[i], deliveries->offers.items,
                               deliveries->offers.count, sizeof(Offer), compare_offer);
        if (!offer)
            continue;
        FOR_EACH (offered, offer->channels)
            if (offer->rank != operation->rank)
                add_cover(&offered->channel->completions, place, offered->reach);
        FOR_EACH (put, offer->puts)
            if (offer->rank != operation->rank)
                PUSH(put->sender->arrivals, {{place.lane, clock_at(place.clock, place.lane)},
                                             put->since,
                                             offer->id,
                                             false});
        if (--offer->meetings == 0)
            offer_free(offer);
    }
}

static Sender *sender_of(Deliveries *deliveries, const Operation *operation, FlagPlace word) {
    uint64_t key[] = {(uint64_t)operation->rank, (uint64_t)operation->stream, word.buffer,
                      word.offset};
    return TABLE_AT(&deliveries->senders, key, Sender);
}

// A sum counts all the additions so far, but a value that is stored shows only its own signal.
static void offer_own_puts(Deliveries *deliveries, const Operation *operation, Offer *offer) {
    FOR_EACH (use, operation->signals) {
        Sender *sender = sender_of(deliveries, operation, use->word);
        if (use->kind != SIGNAL_AWAITED && !use->is_repeat) {
            sender->previous = sender->latest;
            sender->latest = operation->id;
        }
        if (use->kind != SIGNAL_AWAITED && sender->has_puts && offer->meetings > 0 &&
            !operation->is_overtaken)
            PUSH(offer->puts, {sender, use->kind == SIGNAL_ADDS ? 0 : sender->previous});
    }
}

OperationId deliveries_open(Deliveries *deliveries, const Operation *operation,
                            const OpenTransfer *transfer, Place place) {
    ChannelKey key = {operation->rank, place.lane, transfer->target, transfer->sides,
                      is_on_a_flag(transfer->kind) ? OPEN_PUT : transfer->kind};
    Channel *channel = TABLE_AT(&deliveries->channels, key, Channel);
    if (!channel->number) {
        *channel = (Channel){key, .number = (OperationId)deliveries->channels.values.count};
        PUSH(deliveries->of_rank[operation->rank], channel);
    }
    channel->latest = operation->id;
    if (transfer->kind == OPEN_SIGNALLED)
        sender_of(deliveries, operation, transfer->signal)->has_puts = true;
    return channel->number;
}

void deliveries_order(Deliveries *deliveries, const Operation *operation, Place place,
                      Future future) {
    bool signals = operation->signalled && future.meetings > 0;
    Offer offer = {operation->id, operation->rank, future.meetings, {0}, {0}};
    if (operation->signalled)
        offer_own_puts(deliveries, operation, &offer);
    if (!operation->quiets && !operation->fences && !signals)
        return;
    FOR_EACH (each, deliveries->of_rank[operation->rank]) {
        Channel *channel = *each;
        OperationId known = clock_at(place.clock, channel->key.lane);
        known = known < channel->latest ? known : channel->latest;
        if (operation->quiets & channel->key.sides)
            add_cover(&channel->completions, place, known);
        else if (operation->fences & channel->key.sides && channel->key.kind != OPEN_GET)
            add_cover(&channel->fences, place, known);
        if (!signals || !(operation->signalled >> channel->key.target & 1))
            continue;
        known = reach_at(&channel->fences, place.clock, 0, known);
        if (known)
            PUSH(offer.channels, {channel, known});
    }
    if (offer.channels.count > 0 || offer.puts.count > 0)
        PUSH(deliveries->offers, offer);
}

static Channel *channel_of(const Deliveries *deliveries, const Access *open) {
    return deliveries->channels.values.items[open->instance - 1];
}

bool was_called_before(const Deliveries *deliveries, const Access *open, const Clock *clock) {
    return clock_at(clock, channel_of(deliveries, open)->key.lane) >= open->when;
}

// The first that comes after the transfer in the trace.
static size_t first_arrival(const Sender *sender, OperationId transfer) {
    return COUNT_WHILE(each, sender->arrivals, each->by.id < transfer);
}

static bool brings(const Arrival *arrival, OperationId transfer) {
    return arrival->since < transfer && transfer <= arrival->reach;
}

static bool has_arrived(const Sender *sender, OperationId transfer, const Clock *clock) {
    for (size_t i = first_arrival(sender, transfer); i < sender->arrivals.count; i++) {
        const Arrival *arrival = &sender->arrivals.items[i];
        if (brings(arrival, transfer) && clock_holds(clock, arrival->by))
            return true;
    }
    return false;
}

bool is_complete_at(Deliveries *deliveries, const Access *open, const Clock *clock) {
    const OpenTransfer *transfer = transfer_of(open);
    return reaches(&channel_of(deliveries, open)->completions, clock, open->when) ||
           (transfer->kind == OPEN_SIGNALLED &&
            has_arrived(sender_of(deliveries, open->operation, transfer->signal), open->when,
                        clock));
}

bool is_fenced_at(const Deliveries *deliveries, const Access *open, const Clock *clock) {
    return reaches(&channel_of(deliveries, open)->fences, clock, open->when);
}

// Whoever follows a later cover of some lane follows that lane's first as well.
static void keep_firsts(Covers *covers, OperationId transfer) {
    Table seen = {0};
    FOR_EACH (cover, *covers) {
        if (cover->reach < transfer)
            continue;
        bool *has_first = TABLE_AT(&seen, cover->by.lane, bool);
        cover->is_needed |= !*has_first;
        *has_first = true;
    }
    table_free(&seen);
}

static void keep_first_arrivals(Sender *sender, OperationId transfer) {
    Table seen = {0};
    FOR_EACH (arrival, sender->arrivals) {
        if (!brings(arrival, transfer))
            continue;
        bool *has_first = TABLE_AT(&seen, arrival->by.lane, bool);
        arrival->is_needed |= !*has_first;
        *has_first = true;
    }
    table_free(&seen);
}

void deliveries_keep(Deliveries *deliveries, const Access *open) {
    if (transfer_of(open)->kind == OPEN_SIGNALLED)
        keep_first_arrivals(sender_of(deliveries, open->operation, transfer_of(open)->signal),
                            open->when);
    keep_firsts(&channel_of(deliveries, open)->completions, open->when);
    keep_firsts(&channel_of(deliveries, open)->fences, open->when);
}

static void drop_unneeded(Covers *covers) {
    size_t kept = 0;
    FOR_EACH (cover, *covers)
        if (cover->is_needed)
            covers->items[kept++] = (Cover){cover->by, cover->reach, false};
    covers->count = kept;
}

static void drop_unneeded_arrivals(Sender *sender) {
    size_t kept = 0;
    FOR_EACH (arrival, sender->arrivals)
        if (arrival->is_needed)
            sender->arrivals.items[kept++] =
                (Arrival){arrival->by, arrival->since, arrival->reach, false};
    sender->arrivals.count = kept;
}

void deliveries_forget(Deliveries *deliveries) {
    FOR_EACH (value, deliveries->senders.values)
        drop_unneeded_arrivals(*value);
    FOR_EACH (value, deliveries->channels.values) {
        drop_unneeded(&((Channel *)*value)->completions);
        drop_unneeded(&((Channel *)*value)->fences);
    }
    size_t kept = 0;
    FOR_EACH (offer, deliveries->offers)
        if (offer->meetings > 0)
            deliveries->offers.items[kept++] = *offer;
    deliveries->offers.count = kept;
}
