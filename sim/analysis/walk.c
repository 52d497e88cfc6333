#include "sim/analysis/walk.h"

#include "sim/analysis/surroundings.h"

Walk walk_of_trace(Trace *trace) {
    return (Walk){trace, .futures = futures_in(trace)};
}

Walk walk_of_long_run(Trace *trace, size_t window) {
    return (Walk){trace, .replay = replay_open(trace), .window = window};
}

void walk_free(Walk *walk) {
    if (walk->futures)
        free(walk->futures);
    else
        replay_close(&walk->replay);
    census_free(&walk->census);
    table_free(&walk->blocks);
}

const Operation *walk_operation(const Walk *walk, OperationId id) {
    if (walk->futures)
        return id ? &walk->trace->operations.items[id - 1] : NULL;
    const Replayed *found = replay_find(&walk->replay, id);
    return found ? &found->operation : NULL;
}

bool walk_order_is_unknown(const Walk *walk) {
    return trace_has_note(walk->trace, UNKNOWN_ORDER) || walk->replay.order_is_unknown;
}

bool walk_awaits(void *walk, OperationId id) {
    const Replayed *found = replay_find(&((Walk *)walk)->replay, id);
    return found && (found->awaited > 0 || found->held_until > ((Walk *)walk)->replay.last_id);
}

// A piece has the footprint of an access that is made in its job's name.
void walk_hold(void *walk, const Access *access) {
    const Replay *replay = &((Walk *)walk)->replay;
    Replayed *piece = access->operation->is_job ? replay_find(replay, access->when) : NULL;
    replay_find(replay, access->operation->id)->is_wanted = true;
    if (piece)
        piece->is_wanted = true;
}

static bool is_freed(const Walk *walk, const Operation *send) {
    return walk->futures ? walk->futures[send->id].is_freed
                         : replay_find(&walk->replay, send->id)->future.is_freed;
}

static void take_step(Walk *walk, Pass pass, Operation *operation, Future future,
                      const Amendments *amendments) {
    const Operation *send = walk_operation(walk, operation->matched);
    if (!walk->has_census)
        census_add(&walk->census, operation);
    future.meetings = amended_meetings(amendments, operation->id, future.meetings);
    OperationIds met = amend(amendments, operation);
    if (pass.step)
        pass.step(pass.state, (WalkStep){operation, walk_operation(walk, operation->job),
                                         walk_operation(walk, operation->request),
                                         send && is_freed(walk, send) ? send : NULL, future});
    undo_amendments(operation, met);
}

// A window grows with what it inherits, so that the time stays in proportion to the run.
static void replay_through(Walk *walk, Pass pass, const Amendments *amendments) {
    Replay *replay = &walk->replay;
    replay_start(replay);
    table_free(&walk->blocks);
    size_t end = walk->window;
    for (Replayed *next; (next = replay_next(replay));) {
        next->held_until = last_added_meeting(amendments, next->operation.id);
        take_step(walk, pass, &next->operation, next->future, amendments);
        if (replay->held.count < end)
            continue;
        pass.sweep(pass.state, walk);
        hold_surroundings(replay, &walk->blocks);
        replay_drop(replay);
        end = replay->held.count + walk->window + replay->held.count / 4;
    }
}

void walk_through(Walk *walk, Pass pass, const Amendments *amendments) {
    static const Amendments none;
    amendments = amendments ? amendments : &none;
    if (walk->futures)
        FOR_EACH (operation, walk->trace->operations)
            take_step(walk, pass, operation, walk->futures[operation->id], amendments);
    else
        replay_through(walk, pass, amendments);
    walk->has_census = true;
}
