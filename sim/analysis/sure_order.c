#include "sim/analysis/sure_order_state.h"

static Lane *lane_of(SureOrder *order, const Operation *operation, int stream) {
    int key[] = {operation->site.process, operation->thread, stream};
    return TABLE_AT(&order->lanes, key, Lane);
}

static Queue *queue_of(SureOrder *order, const Operation *operation, const QueueUse *use) {
    int process = use->kind == QUEUE_SHARED_EVENT ? 0 : operation->site.process;
    int key[] = {process, (int)use->kind, use->number};
    return TABLE_AT(&order->queues, key, Queue);
}

static void note_last(Table *lasts, const Operation *operation, int stream, bool *is_last) {
    int key[] = {operation->site.process, operation->thread, stream};
    bool **last = TABLE_AT(lasts, key, bool *);
    if (*last)
        **last = false;
    *(*last = is_last) = true;
}

Future *futures_in(const Trace *trace) {
    Future *futures = allocate(trace->operations.count + 1, sizeof *futures);
    Table lasts = {0};
    FOR_EACH (operation, trace->operations) {
        if (!operation->job)
            note_last(&lasts, operation, HOST, &futures[operation->id].ends_thread);
        if (!operation->job && operation->stream != HOST)
            note_last(&lasts, operation, operation->stream, &futures[operation->id].ends_stream);
        FOR_EACH (id, operation->met)
            futures[*id].meetings++;
        futures[operation->request].is_request = true;
        futures[operation->request].is_freed = frees_request(operation);
    }
    table_free(&lasts);
    return futures;
}

SureOrder *sure_order_create(const Trace *trace, bool trust_unpromised_waits) {
    SureOrder *order = NEW(SureOrder);
    order->trust_unpromised_waits = trust_unpromised_waits;
    order->futures = trace ? futures_in(trace) : NULL;
    return order;
}

// Both lists' items start with an id.
static int compare_ids(const void *id, const void *item) {
    OperationId a = *(const OperationId *)id, b = *(const OperationId *)item;
    return (a > b) - (a < b);
}

static int compare_job(const void *id, const void *job) {
    return compare_ids(id, *(Job *const *)job);
}

static int free_number(SureOrder *order, const Clock *clock) {
    FOR_EACH (tick, *clock) {
        const LaneNumber *number = &order->numbers.items[tick->lane];
        if (number->ended && number->latest <= tick->id)
            return tick->lane;
    }
    PUSH(order->numbers, {0});
    return (int)order->numbers.count - 1;
}

static void advance(SureOrder *order, Lane *lane, OperationId id) {
    if (!lane->numbered)
        lane->number = free_number(order, &lane->clock);
    lane->numbered = true;
    order->numbers.items[lane->number].latest = id;
    order->numbers.items[lane->number].ended = false;
    clock_set(&lane->clock, lane->number, id);
}

static void meet(SureOrder *order, const Operation *operation, Clock *clock) {
    FOR_EACH (id, operation->met) {
        Kept *kept = order->kept.items ? bsearch(id, order->kept.items, order->kept.count,
                                                 sizeof(Kept), compare_ids)
                                       : NULL;
        if (!kept)
            continue;
        clock_join(clock, &kept->clock);
        if (--kept->meetings == 0)
            LIST_FREE(kept->clock);
    }
}

Addition *addition_before(const Source *source, const Clock *call) {
    size_t count = COUNT_WHILE(each, source->additions, each->id <= clock_at(call, source->lane));
    return count > 0 ? &source->additions.items[count - 1] : NULL;
}

static bool is_superseded(const Queue *event, const Source *source, const Addition *record,
                          const Clock *call) {
    FOR_EACH (other, event->sources) {
        const Addition *later = other == source ? NULL : addition_before(other, call);
        if (later && clock_at(&later->clock, source->lane) >= record->id)
            return true;
    }
    return false;
}

// If any of several records may be the latest, only what all of them follow is sure.
static void follow_event(const Queue *event, const Clock *call, Clock *clock) {
    Clock sure = {0};
    FOR_EACH (source, event->sources) {
        const Addition *record = addition_before(source, call);
        if (record && !is_superseded(event, source, record, call))
            (sure.count ? clock_intersect : clock_join)(&sure, &record->clock);
    }
    clock_join(clock, &sure);
    LIST_FREE(sure);
}

static void follow_queue(const Queue *queue, const Clock *call, Clock *clock) {
    FOR_EACH (source, queue->sources) {
        const Addition *addition = addition_before(source, call);
        if (addition)
            clock_join(clock, &addition->clock);
    }
}

static Source *source_in(Queue *queue, int lane) {
    FOR_EACH (source, queue->sources)
        if (source->lane == lane)
            return source;
    PUSH(queue->sources, {.lane = lane});
    return &LAST(queue->sources);
}

static void add_to_queue(Source *source, OperationId shown, bool accumulates, OperationId id,
                         const Clock *clock) {
    // Unless another thread can have learnt of the last call alone, no one will ask about it again.
    if (source->additions.count == 0 || LAST(source->additions).id <= shown) {
        Clock earlier = {0};
        if (source->additions.count > 0)
            clock_join(&earlier, &LAST(source->additions).clock);
        PUSH(source->additions, {.clock = earlier});
    }
    Addition *addition = &LAST(source->additions);
    addition->id = id;
    if (!accumulates)
        addition->clock.count = 0;
    clock_join(&addition->clock, clock);
}

Job *latest_job(const LaneNumber *number, OperationId known) {
    size_t count = COUNT_WHILE(each, number->jobs, (*each)->id <= known);
    return count > 0 ? number->jobs.items[count - 1] : NULL;
}

static bool holds_pieces(const Clock *clock, const Job *job) {
    FOR_EACH (piece, job->pieces)
        if (clock_at(clock, piece->lane) < piece->id)
            return false;
    return true;
}

// One round is enough, since the pieces' own clocks have been through this.
static void follow_pieces(const SureOrder *order, Clock *clock) {
    for (size_t i = 0; order->jobs.count > 0 && i < clock->count; i++) {
        Tick tick = clock->items[i];
        const Job *job = latest_job(&order->numbers.items[tick.lane], tick.id);
        if (job && !holds_pieces(clock, job))
            clock_join(clock, &job->end);
    }
}

static bool keep_for_meetings(SureOrder *order, OperationId id, const Clock *clock, Future future) {
    if (future.meetings > 0) {
        PUSH(order->kept, {.id = id, .meetings = future.meetings});
        clock_join(&LAST(order->kept).clock, clock);
    }
    return future.meetings > 0;
}

static void open_job(SureOrder *order, OperationId id, const Lane *call, const Lane *work) {
    Job *job = NEW(Job);
    PUSH(order->jobs, job);
    *job = (Job){.id = id, .call_lane = call->number, .work_lane = work->number};
    clock_join(&job->start, &work->clock);
    clock_set(&job->start, work->number, id - 1); // a piece does not follow its job's other pieces
}

static Places step_piece(SureOrder *order, const Operation *piece, Future future) {
    Job *job = *(Job **)bsearch(&piece->job, (void *)order->jobs.items, order->jobs.count,
                                sizeof(Job *), compare_job);
    Lane *lane = &order->piece;
    if (job->pieces.count == 0)
        follow_pieces(order, &job->start);
    lane->numbered = false;
    lane->clock.count = 0;
    clock_join(&lane->clock, &job->start);
    meet(order, piece, &lane->clock);
    advance(order, lane, piece->id);
    order->numbers.items[lane->number].ended = true;
    if (job->pieces.count == 0)
        PUSH(order->numbers.items[job->work_lane].jobs, job);
    PUSH(job->pieces, {lane->number, piece->id});
    clock_join(&job->end, &lane->clock);
    keep_for_meetings(order, piece->id, &lane->clock, future);
    return (Places){{job->call_lane, &lane->clock}, {lane->number, &lane->clock}};
}

static void note_end(SureOrder *order, Lane *lane, bool ends, Lane **ended) {
    order->numbers.items[lane->number].ended = ends;
    *ended = ends ? lane : NULL;
}

Places sure_order_step(SureOrder *order, const Operation *operation) {
    return sure_order_step_to(order, operation, order->futures[operation->id]);
}

Places sure_order_step_to(SureOrder *order, const Operation *operation, Future future) {
    for (size_t i = 0; i < COUNT_OF(order->ended); i++) {
        if (order->ended[i])
            LIST_FREE(order->ended[i]->clock);
        order->ended[i] = NULL;
    }
    if (operation->job)
        return step_piece(order, operation, future);
    Lane *call = lane_of(order, operation, HOST), *work = call;
    if (operation->stream != HOST)
        work = lane_of(order, operation, operation->stream);
    meet(order, operation, &work->clock);
    advance(order, call, operation->id);
    if (work != call)
        clock_join(&work->clock, &call->clock);
    bool orders = !(operation->by_caller && operation->kind == OPERATION_WAIT) &&
                  (!operation->unpromised || order->trust_unpromised_waits);
    FOR_EACH (use, operation->queues)
        if (!use->adds && orders && !(operation->is_contested && is_event(use->kind)))
            (is_event(use->kind) ? follow_event : follow_queue)(queue_of(order, operation, use),
                                                                &call->clock, &work->clock);
    follow_pieces(order, &work->clock);
    advance(order, work, operation->id);
    if (operation->is_job)
        open_job(order, operation->id, call, work);

    LaneNumber *caller = &order->numbers.items[call->number];
    FOR_EACH (use, operation->queues)
        if (use->adds)
            add_to_queue(source_in(queue_of(order, operation, use), call->number), caller->shown,
                         !is_event(use->kind), operation->id, &work->clock);
    if (keep_for_meetings(order, operation->id, &work->clock, future) || operation->is_job)
        caller->shown = operation->id;
    note_end(order, call, future.ends_thread, &order->ended[0]);
    if (work != call)
        note_end(order, work, future.ends_stream, &order->ended[1]);
    return (Places){{call->number, &call->clock}, {work->number, &work->clock}};
}
