#include "sim/analysis/signal_log.h"

static Sender *sender_at(SignalLog *log, int rank, int stream, FlagPlace word) {
    uint64_t key[] = {(uint64_t)rank, (uint64_t)stream, word.buffer, word.offset};
    return TABLE_AT(&log->senders, key, Sender);
}

static OperationIds *named_in(SignalLog *log, int rank, int stream) {
    int key[] = {rank, stream};
    return TABLE_AT(&log->named, key, OperationIds);
}

Sender *sender_to(SignalLog *log, const Operation *operation, FlagPlace word) {
    return sender_at(log, operation->rank, operation->stream, word);
}

const Senders *senders_to(SignalLog *log, FlagPlace word) {
    return TABLE_AT(&log->words, word, Senders);
}

SignalLog signal_log_create(const Census *census) {
    SignalLog log = {0};
    FOR_EACH (value, census->signal_counts.values) {
        const SignalCount *count = *value;
        Sender *sender = sender_at(&log, count->rank, count->stream, count->word);
        *sender = (Sender){count->rank, count->stream, .to_come = count->signals};
        Senders *all = TABLE_AT(&log.words, count->word, Senders);
        PUSH(*all, sender);
    }
    return log;
}

void signal_log_free(SignalLog *log) {
    FOR_EACH (value, log->senders.values) {
        Sender *sender = *value;
        FOR_EACH (signal, sender->signals)
            LIST_FREE(signal->clock);
        LIST_FREE(sender->signals);
        LIST_FREE(sender->waiting);
    }
    FOR_EACH (value, log->words.values)
        LIST_FREE(*(Senders *)*value);
    FOR_EACH (value, log->named.values)
        LIST_FREE(*(OperationIds *)*value);
    table_free(&log->senders);
    table_free(&log->words);
    table_free(&log->named);
}

void signal_log_add(SignalLog *log, Deliveries *deliveries, WalkStep step, Place place) {
    const Operation *operation = step.operation;
    FOR_EACH (transfer, operation->open) {
        if (transfer->kind != OPEN_SIGNALLED)
            continue;
        sender_to(log, operation, transfer->signal)->put =
            (Access){.instance = deliveries_open(deliveries, operation, transfer, place),
                     .when = operation->id,
                     .operation = operation,
                     .footprint = &transfer->footprint};
    }
    FOR_EACH (use, operation->signals) {
        if (!is_new_signal(use))
            continue;
        Sender *sender = sender_to(log, operation, use->word);
        Signal signal = {{place.lane, operation->id}, .use = *use, .put = sender->put};
        signal.previous = sender->signals.count > 0 ? LAST(sender->signals).tick.id : 0;
        clock_join(&signal.clock, place.clock);
        PUSH(sender->signals, signal);
        sender->to_come--;
    }
    OperationIds *named = named_in(log, operation->rank, operation->stream);
    if (step.future.meetings > 0)
        PUSH(*named, operation->id);
}

size_t signals_up_to(const Sender *sender, OperationId id) {
    return COUNT_WHILE(each, sender->signals, each->tick.id <= id);
}

void hold_put(const Access *put, Deliveries *deliveries, Walk *walk) {
    if (put->when) {
        walk_hold(walk, put);
        deliveries_keep(deliveries, put);
    }
}

static void need_neighbours(Sender *sender, OperationId id) {
    size_t count = signals_up_to(sender, id);
    for (size_t i = count - (count > 0); i <= count && i < sender->signals.count; i++)
        sender->signals.items[i].is_needed = true;
}

static void sweep_sender(Sender *sender, const OperationIds *named, Deliveries *deliveries,
                         Walk *walk) {
    need_neighbours(sender, 0);
    need_neighbours(sender, UINT32_MAX);
    FOR_EACH (id, *named)
        need_neighbours(sender, *id);
    size_t kept = 0;
    FOR_EACH (signal, sender->signals) {
        if (!signal->is_needed) {
            LIST_FREE(signal->clock);
            continue;
        }
        signal->is_needed = false;
        hold_put(&signal->put, deliveries, walk);
        sender->signals.items[kept++] = *signal;
    }
    sender->signals.count = kept;
    hold_put(&sender->put, deliveries, walk);
}

void signal_log_sweep(SignalLog *log, Deliveries *deliveries, Walk *walk) {
    FOR_EACH (value, log->named.values) {
        OperationIds *named = *value;
        size_t kept = 0;
        FOR_EACH (id, *named)
            kept += walk_awaits(walk, named->items[kept] = *id);
        named->count = kept;
    }
    FOR_EACH (value, log->senders.values) {
        Sender *sender = *value;
        sweep_sender(sender, named_in(log, sender->rank, sender->stream), deliveries, walk);
    }
}
