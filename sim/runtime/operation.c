#include "sim/runtime/operation.h"

#include "sim/runtime/clock.h"
#include "sim/trace/writer.h"

#include <math.h>

Operation operation_begin(OperationKind kind, int device, int stream) {
    Operation operation = {.kind = kind,
                           .name = this_thread.call,
                           .site = call_site(),
                           .thread = this_thread.id,
                           .device = device,
                           .stream = stream,
                           .team_thread =
                               this_thread.known ? this_thread.team_thread : UNKNOWN_THREAD};
    operation_follow(&operation, this_thread.now);
    return operation;
}

void operation_follow(Operation *operation, Moment moment) {
    operation->start = operation->end = fmax(operation->start, moment.time);
    FOR_EACH (id, operation->after)
        if (*id == moment.operation)
            return;
    if (moment.operation)
        PUSH(operation->after, moment.operation);
}

Moment operation_record(Operation *operation) {
    static OperationId last_id;
    operation->id = ++last_id;
    trace_write_operation(operation);
    clock_note_end(operation->end);
    operation_free(operation);
    return (Moment){operation->id, operation->end};
}

// One operation stands for all of them, so that no call's cost grows with the number of streams.
static void join(Frontier *frontier, int device) {
    Operation operation = {.kind = OPERATION_ORDER,
                           .name = "join",
                           .thread = this_thread.id,
                           .device = device,
                           .stream = HOST};
    operation_follow_frontier(&operation, frontier);
    *frontier = (Frontier){1, {HOST}, {operation_record(&operation)}};
}

void frontier_add(Frontier *frontier, int device, int stream, Moment moment) {
    int slot = 0;
    while (slot < frontier->count && frontier->streams[slot] != stream)
        slot++;
    if (slot == FRONTIER_STREAMS) {
        join(frontier, device);
        slot = frontier->count;
    }
    frontier->count += slot == frontier->count;
    frontier->streams[slot] = stream;
    frontier->moments[slot] = moment;
}

void operation_follow_frontier(Operation *operation, const Frontier *frontier) {
    for (int i = 0; i < frontier->count; i++)
        operation_follow(operation, frontier->moments[i]);
}
