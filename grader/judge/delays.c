#include "grader/judge/delays.h"

#include "sim/analysis/lanes.h"

#include <math.h>

// A point on the way back: the end of an operation, or the moment that it was called.
typedef struct {
    const Operation *operation;
    bool at_call;
} Link;

static const Operation *previous_call(const Trace *trace, const Operation *operation) {
    for (const Operation *earlier = operation; earlier > trace->operations.items;) {
        earlier--;
        if (earlier->rank == operation->rank && earlier->thread == operation->thread)
            return earlier;
    }
    return NULL;
}

static bool holds_its_thread(const Operation *operation) {
    return operation->kind == OPERATION_WAIT || operation->kind == OPERATION_HOST ||
           operation->kind == OPERATION_FREE;
}

static Link link_before(const Trace *trace, Link link) {
    const Operation *operation = link.operation, *caller = previous_call(trace, operation);
    const Operation *holder =
        operation->held_by ? &trace->operations.items[operation->held_by - 1] : NULL;
    if (!link.at_call && holder && holder->end > operation->called &&
        holder->end <= operation->end &&
        (holder != caller || holder->end <= operation->start || holds_its_thread(operation)))
        return (Link){holder, false};
    return (Link){caller, caller && !holds_its_thread(caller)};
}

static Phrase copy_named(const Trace *trace, const Operation *copy) {
    static const char *const routes[ROUTES] = {[ROUTE_NONE] = "",
                                               [ROUTE_HOST] = " within the host",
                                               [ROUTE_UP] = " to a GPU",
                                               [ROUTE_DOWN] = " to the host",
                                               [ROUTE_LOCAL] = " within a GPU",
                                               [ROUTE_PEER] = " between GPUs",
                                               [ROUTE_STAGED] = " between GPUs through the host"};
    const char *manner = touches_pageable(trace, copy)                              ? "pageable "
                         : strstr(copy->name, "Async") || strstr(copy->name, "MPI") ? ""
                         : copy->route == ROUTE_UP || copy->route == ROUTE_DOWN     ? "blocking "
                                                                                    : "";
    return phrase("the %scopy%s", manner, routes[copy->route]);
}

static Phrase named(const Trace *trace, Link link) {
    const Operation *operation = link.operation;
    switch (operation->kind) {
    case OPERATION_KERNEL:
        if (operation->library != LIBRARY_NONE)
            return phrase("%.40s", operation->name);
        return phrase(link.at_call ? "the launch" : "the kernel");
    case OPERATION_COPY:
        return copy_named(trace, operation);
    case OPERATION_HOST:
        return phrase("host code");
    default:
        return phrase("%.40s", operation->name);
    }
}

// Host code is placed by the instruction of its first store.
static SourceLine line_of(const Trace *trace, const Operation *operation) {
    FOR_EACH (footprint, operation->footprints)
        if (footprint->site && footprint->write && footprint->bytes > 0) {
            Site site = *footprint->site;
            site.process = operation->site.process;
            return source_line(trace, &site);
        }
    return source_line(trace, &operation->site);
}

static void charge(Delays *delays, const Trace *trace, Link link, double seconds) {
    Delay delay = {named(trace, link), line_of(trace, link.operation), seconds};
    size_t at = 0;
    while (at < delays->count && !(equal(delays->items[at].what.text, delay.what.text) &&
                                   delays->items[at].line.line == delay.line.line))
        at++;
    if (at == delays->count)
        PUSH(*delays, delay);
    else
        delay.seconds += delays->items[at].seconds;
    for (; at > 0 && delays->items[at - 1].seconds < delay.seconds; at--)
        delays->items[at] = delays->items[at - 1];
    delays->items[at] = delay;
}

void add_delays(Delays *delays, const Trace *trace, const Operation *operation, double since) {
    Link link = {operation, false};
    double until = operation->start;
    // The count only guards against a damaged trace.
    for (size_t left = 2 * trace->operations.count; link.operation && until > since && left > 0;
         left--) {
        Link before = link_before(trace, link);
        double from = !before.operation ? since
                      : before.at_call  ? before.operation->called
                                        : before.operation->end;
        from = fmin(fmax(from, since), until);
        // Until an operation is called, its thread is still busy with the call before.
        double own_from = before.at_call ? fmin(fmax(link.operation->called, from), until) : from;
        if (until > own_from)
            charge(delays, trace,
                   (Link){link.operation, link.at_call || link.operation == operation},
                   until - own_from);
        until = own_from;
        link = before;
    }
}
