#include "sim/runtime/queue/polling.h"

#include "sim/runtime/base/process.h"
#include "sim/runtime/base/this_thread.h"
#include "sim/runtime/queue/call.h"

#include <stdio.h>

// A thread's first few waits come before any round or turn, since what it polls for may be there.
// After those it polls for twice as long each time, and lets twice as many go by.
enum { EAGER_WAITS = 4, MOST_DOUBLINGS = 6 };

static _Atomic bool must_yield;

static _Thread_local struct {
    long calls, weight;
    int waits;
} own; // since its last call that did anything

typedef struct {
    bool (*is_over)(void *state);
    void *state;
    PollTicket ticket;
} Pause;

void polling_must_yield(bool must) {
    must_yield = must;
}

static int doublings(void) {
    return own.waits > EAGER_WAITS ? own.waits - EAGER_WAITS : 0;
}

static bool has_polled_enough(PollKind kind) {
    if (own.calls != this_thread.calls)
        own.weight = own.waits = 0;
    own.calls = this_thread.calls;
    own.weight += kind;
    return own.weight >= (long)POLL_BY_CALL << doublings();
}

static bool pause_is_over(void *state) {
    const Pause *pause = state;
    hurry_standstill();
    return may_poll_again(pause->ticket) || (pause->is_over && pause->is_over(pause->state));
}

static void explain(const void *state, Blockage *blockage) {
    snprintf(blockage->what, sizeof blockage->what, "polls");
    blockage->wants = WANTS_TO_POLL;
    blockage->ticket = ((const Pause *)state)->ticket;
}

static void await_standstill(Pause pause) {
    pause.ticket = poll_ticket(own.waits < EAGER_WAITS ? 0 : 1U << doublings());
    wait_until(&(Condition){pause_is_over, explain}, &pause);
    own.weight = 0;
    own.waits += own.waits < EAGER_WAITS + MOST_DOUBLINGS;
}

void note_poll(PollKind kind) {
    if (!must_yield || this_thread.depth > 0 || this_thread.in_callback || forked_after_start() ||
        !has_polled_enough(kind))
        return;
    calls_lock();
    this_thread.depth++;
    await_standstill((Pause){0});
    this_thread.depth--;
    calls_unlock();
}

void note_poll_in_call(bool (*is_over)(void *state), void *state) {
    if (must_yield && has_polled_enough(POLL_BY_CALL))
        await_standstill((Pause){is_over, .state = state});
}
