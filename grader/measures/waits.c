// What held the host up, and what held all ranks up at once.
#include "grader/measures/scope.h"

#include "sim/analysis/lanes.h"

#include <string.h>

enum { MOST_NEIGHBOURS = 2 };

// A blocking copy has a wait of its own in the trace. An asynchronous one has none, but may block
// if its host side is pageable.
static bool holds_the_host(const Trace *trace, const Operation *operation) {
    bool pageable = (operation->route == ROUTE_UP || operation->route == ROUTE_DOWN) &&
                    touches_pageable(trace, operation);
    return operation->kind == OPERATION_WAIT ||
           (pageable && !operation->in_graph && strstr(operation->name, "Async"));
}

// Waits before a phase's first kernel, or after its last, keep no GPU short of work.
static Measurement host_waits(const Scope *scope) {
    const Trace *trace = &scope->trial->trace;
    Measurement result = {.note = "the host may stop here, with kernels still to launch"};
    struct Progress {
        bool inside, launched;
        int waits; // since the latest kernel
        const Operation *latest_wait;
    } ranks[MOST_RANKS] = {0};
    FOR_EACH (operation, trace->operations) {
        struct Progress *rank = &ranks[operation->rank];
        if (operation->kind == OPERATION_MARK) {
            *rank = (struct Progress){.inside = equal(operation->name, scope->phase)};
        } else if (rank->inside && operation->kind == OPERATION_KERNEL) {
            result.value += rank->waits;
            if (rank->latest_wait)
                result.culprit = rank->latest_wait->site;
            *rank = (struct Progress){.inside = true, .launched = true};
        } else if (rank->launched && holds_the_host(trace, operation)) {
            rank->waits++;
            rank->latest_wait = operation;
        }
    }
    return result;
}

_Static_assert(MOST_RANKS <= 64, "a set of ranks is one word");

// For each operation, indexed by id, the other ranks that it or one of its pieces follows directly.
static uint64_t *ranks_awaited(const Trace *trace) {
    uint64_t *ranks = allocate(trace->operations.count + 1, sizeof *ranks);
    FOR_EACH (operation, trace->operations)
        FOR_EACH (earlier, operation->met) {
            int rank = trace->operations.items[*earlier - 1].rank;
            if (rank != operation->rank)
                ranks[operation->job ? operation->job : operation->id] |= 1ULL << rank;
        }
    return ranks;
}

static Measurement global_waits(const Scope *scope) {
    uint64_t *awaited = ranks_awaited(&scope->trial->trace);
    Operations operations = operations_in(scope);
    Measurement most = {.note = "the first of them"};
    Measurement ranks[MOST_RANKS] = {0};
    FOR_EACH (each, operations) {
        Measurement *rank = &ranks[(*each)->rank];
        if (__builtin_popcountll(awaited[(*each)->id]) <= MOST_NEIGHBOURS)
            continue;
        if (rank->value++ == 0)
            rank->culprit = (*each)->site;
        if (rank->value > most.value) {
            most.value = rank->value;
            most.culprit = rank->culprit;
        }
    }
    LIST_FREE(operations);
    free(awaited);
    return most;
}

const Measure wait_measures[] = {
    {"host_waits", "Host waits between one kernel launch and another", UNIT_COUNT, host_waits,
     true},
    {"global_waits", "Barriers and other calls in which one rank waits for more than two others",
     UNIT_COUNT, global_waits, false},
    {0}};
