// The order that a program guarantees on every run, worked out with vector clocks in one pass over
// a merged trace.
//
// An operation's `after` shows one run, in which one thread may have got to a stream before another
// by luck. Here an operation follows its thread's earlier calls, the operations in its `met`, and
// in each queue that it follows, the operations whose calls are sure to come before its own.
//
// A lane is a sequence that is in order: one thread's calls, or its work in one stream. A lane that
// has ended hands its number to one that follows it, so clocks stay as short as the program is
// wide.
//
// A job takes its place in its stream's lane, and each of its pieces has a lane to itself. A clock
// that holds the job is made to hold its pieces too.
#ifndef HALOLAB_SIM_ANALYSIS_SURE_ORDER_H
#define HALOLAB_SIM_ANALYSIS_SURE_ORDER_H

#include "sim/analysis/lane_clock.h"
#include "sim/trace/reader.h"
#include "support/text.h"

typedef struct {
    int lane;
    const Clock *clock; // valid until the next step
} Place;

// They are the same, except for work in a stream.
typedef struct {
    Place call, work;
} Places;

// What the rest of the trace holds for an operation.
typedef struct {
    uint32_t meetings;             // at least as many as there are
    bool ends_thread, ends_stream; // it is its thread's last: of all, or in its stream
    bool is_request;               // a later one completes it
    bool is_freed;                 // that one is REQUEST_FREED
} Future;

static inline bool frees_request(const Operation *wait) {
    return wait->request && equal(wait->name, REQUEST_FREED);
}

// Indexed by id. The caller frees it.
Future *futures_in(const Trace *trace);

typedef struct SureOrder SureOrder;

// Without a trace, use sure_order_step_to.
SureOrder *sure_order_create(const Trace *trace, bool trust_unpromised_waits);
// Each takes the trace's operations in turn.
Places sure_order_step(SureOrder *order, const Operation *operation);
Places sure_order_step_to(SureOrder *order, const Operation *operation, Future future);

// Whether a later operation names this one.
typedef bool IsAwaited(void *context, OperationId id);
// Frees what no later operation can ask about.
void sure_order_forget(SureOrder *order, IsAwaited *is_awaited, void *context);
void sure_order_free(SureOrder *order);

#endif
