#include "sim/analysis/thread_levels.h"

#include "sim/analysis/lanes.h"
#include "sim/analysis/requests.h"
#include "sim/analysis/sure_order.h"
#include "sim/machine/machine.h"

// The calls that one thread makes from one place.
typedef struct {
    const Operation *first;
    OperationId latest;
    int lane;
    const Operation *rival; // the `first` of another thread's, which may run at the same time
} Caller;

typedef struct {
    const Operation *start; // NULL under MPI_THREAD_MULTIPLE
    LIST(Caller) callers;
    bool order_is_unknown;
} Rank;

static bool is_note(const Operation *operation, const char *prefix) {
    return operation->kind == OPERATION_NOTE && starts_with(operation->name, prefix);
}

// By thread, and within one as it made the calls. That is the same on every run.
static int compare_calls(const Operation *a, const Operation *b) {
    int x = thread_order(a->team_thread, a->pthread), y = thread_order(b->team_thread, b->pthread);
    return x != y ? (x > y) - (x < y) : (a->id > b->id) - (a->id < b->id);
}

static int compare_callers(const void *a, const void *b) {
    return compare_calls(((const Caller *)a)->first, ((const Caller *)b)->first);
}

// Empty, unless the call is a collective or the receive after a probe, under MPI_THREAD_MULTIPLE.
static const char *communicator_of(const Operation *call) {
    const char *words = strstr(call->name, ON_COMMUNICATOR);
    return words ? words : "";
}

static Caller *caller_for(Rank *rank, const Operation *call) {
    FOR_EACH (caller, rank->callers)
        if (caller->first->thread == call->thread && equal(caller->first->name, call->name) &&
            is_same_site(&caller->first->site, &call->site))
            return caller;
    PUSH(rank->callers, {.first = call});
    return &LAST(rank->callers);
}

// A pair is kept once, by the lower thread.
static void note_rivals(Caller *one, Caller *other) {
    Caller *lower = compare_callers(one, other) < 0 ? one : other;
    const Operation *higher = (lower == one ? other : one)->first;
    if (!lower->rival || compare_calls(higher, lower->rival) < 0)
        lower->rival = higher;
}

// If the latest call from a place is sure to be over, so are all before it.
static void take_call(Rank *rank, const Operation *call, Place place) {
    Caller *caller = caller_for(rank, call);
    caller->latest = call->id;
    caller->lane = place.lane;
    FOR_EACH (other, rank->callers)
        if (clock_at(place.clock, other->lane) < other->latest &&
            equal(communicator_of(call), communicator_of(other->first)))
            note_rivals(caller, other);
}

static Phrase thread_of(const Operation *call) {
    return lane_name(caller_of(call));
}

static void add_location(Trace *trace, Finding *finding, const Operation *note, const char *what) {
    finding->locations[finding->location_count++] = (Location){
        note->site, arena_format(&trace->strings, "%s %s here", thread_of(note).text, what)};
}

static bool ran_together(const Operation *a, const Operation *b) {
    return a->team_thread == b->team_thread && a->pthread == b->pthread;
}

static Finding wrong_thread(Trace *trace, const Operation *start, const Operation *call) {
    if (ran_together(start, call))
        return (Finding){
            .severity = SEVERITY_ERROR,
            .message = arena_format(&trace->strings,
                                    "any thread may call %s here, but under %s only the one that "
                                    "started MPI may",
                                    call->name, start->name),
            .advice =
                "OpenMP may give a task, a section or a chunk of a dynamic loop to any thread of "
                "the "
                "team. Make the call under `master`, or ask MPI_Init_thread for a higher level."};
    return (Finding){
        .severity = SEVERITY_ERROR,
        .message = arena_format(&trace->strings,
                                "%s calls %s, but under %s only the thread that started MPI may",
                                thread_of(call).text, call->name, start->name),
        .advice = equal(start->name, LEVEL_SINGLE)
                      ? "That is the level that plain MPI_Init gives. Make the call from that "
                        "thread, or ask MPI_Init_thread for a higher level."
                      : "Make the call from that thread, or ask for a higher level. In OpenMP, "
                        "`master` is that thread, while `single` may be any."};
}

static Finding at_once(Trace *trace, const Rank *rank, const Caller *caller) {
    Phrase other = ran_together(caller->first, caller->rival) ? phrase("one of its tasks")
                                                              : thread_of(caller->rival);
    return (Finding){
        .severity = rank->order_is_unknown ? SEVERITY_DOUBT : SEVERITY_ERROR,
        .message = arena_format(&trace->strings,
                                "%s may be in %s while %s is in %s, but under " LEVEL_SERIALIZED
                                " they must take turns",
                                thread_of(caller->first).text, caller->first->name, other.text,
                                caller->rival->name),
        .advice = "Nothing orders these two. Put a barrier between them, or a lock round each, or "
                  "ask for MPI_THREAD_MULTIPLE."};
}

static Phrase name_of(const Operation *call) {
    return phrase("%.*s", (int)strcspn(call->name, " "), call->name);
}

static Finding on_one_communicator(Trace *trace, const Rank *rank, const Caller *caller) {
    return (Finding){
        .severity = rank->order_is_unknown ? SEVERITY_DOUBT : SEVERITY_ERROR,
        .message = arena_format(&trace->strings,
                                "two threads may be in %s and %s on one communicator at once, "
                                "which no level of thread support allows",
                                name_of(caller->first).text, name_of(caller->rival).text),
        .advice = "Other ranks cannot tell which thread's call is meant. Give each thread a "
                  "communicator from MPI_Comm_dup, or let one thread call for all."};
}

static Finding after_one_probe(void) {
    return (Finding){
        .kind = "shared-probe",
        .severity = SEVERITY_WARNING,
        .message = "two threads probe for the same messages and then receive, so either may take "
                   "the one that the other has found",
        .advice = "The other then gets a message of another size, or waits for ever. Hold one lock "
                  "from the probe to the receive, or give each thread a tag of its own."};
}

static void report(Trace *trace, const Rank *rank, const Caller *caller) {
    bool needs_two = !rank->start || equal(rank->start->name, LEVEL_SERIALIZED);
    if (needs_two && !caller->rival)
        return;
    Finding finding = strstr(caller->first->name, AS_PROBED) ? after_one_probe()
                      : !rank->start ? on_one_communicator(trace, rank, caller)
                      : needs_two    ? at_once(trace, rank, caller)
                                     : wrong_thread(trace, rank->start, caller->first);
    finding.kind = finding.kind ? finding.kind : "thread-level";
    if (trace->ranks > 1)
        finding.message =
            arena_format(&trace->strings, "rank %d: %s", caller->first->rank, finding.message);
    add_location(trace, &finding, caller->first, "calls it");
    if (needs_two)
        add_location(trace, &finding, caller->rival, "makes the other call");
    if (rank->start)
        add_location(trace, &finding, rank->start, "started MPI");
    PUSH(trace->findings, finding);
}

static bool is_call(const Operation *operation) {
    return is_note(operation, "MPI_") && !is_note(operation, "MPI_THREAD_");
}

void find_forbidden_callers(Trace *trace) {
    bool any = false;
    FOR_EACH (operation, trace->operations)
        any = any || is_call(operation);
    if (!any)
        return;
    Rank ranks[MOST_RANKS] = {0};
    SureOrder *order = sure_order_create(trace, true);
    FOR_EACH (operation, trace->operations) {
        Place place = sure_order_step(order, operation).call;
        Rank *rank = &ranks[operation->rank];
        rank->order_is_unknown |= is_note(operation, UNKNOWN_ORDER);
        if (is_note(operation, "MPI_THREAD_"))
            rank->start = operation;
        else if (is_call(operation) && (rank->start || *communicator_of(operation)))
            take_call(rank, operation, place);
    }
    sure_order_free(order);
    for (Rank *rank = ranks; rank < ranks + MOST_RANKS; rank++) {
        if (rank->callers.count > 0)
            qsort(rank->callers.items, rank->callers.count, sizeof(Caller), compare_callers);
        FOR_EACH (caller, rank->callers)
            report(trace, rank, caller);
        LIST_FREE(rank->callers);
    }
}
