#include "sim/trace/buffering.h"

#include "support/text.h"

typedef struct {
    OperationId receive; // for a send, the posting of the receive that took it
    size_t unmet;        // how many operations it still waits for
    LIST(OperationId) followers;
} Node;

static const Operation *at(const Trace *trace, OperationId id) {
    return &trace->operations.items[id - 1];
}

// A program that polls, or takes whichever request is ready, would simply have gone another way.
static bool might_wait_for_receive(const Trace *trace, const Operation *wait) {
    return wait->request && !strcasestr(at(trace, wait->request)->name, "bsend") &&
           !starts_with(wait->name, "MPI_Test") && !equal(wait->name, "MPI_Waitany") &&
           !equal(wait->name, "MPI_Waitsome") && !equal(wait->name, "MPI_Request_free");
}

static void add_edge(Node *nodes, OperationId from, OperationId to) {
    PUSH(nodes[from].followers, to);
    nodes[to].unmet++;
}

static void replay(const Trace *trace, Node *nodes) {
    FOR_EACH (operation, trace->operations)
        nodes[operation->matched].receive = operation->matched ? operation->request : 0;
    LIST(OperationId) ready = {0};
    FOR_EACH (operation, trace->operations) {
        FOR_EACH (id, operation->after)
            add_edge(nodes, *id, operation->id);
        if (nodes[operation->request].receive && might_wait_for_receive(trace, operation))
            add_edge(nodes, nodes[operation->request].receive, operation->id);
        if (nodes[operation->id].unmet == 0)
            PUSH(ready, operation->id);
    }
    while (ready.count > 0) {
        const Node *done = &nodes[ready.items[--ready.count]];
        FOR_EACH (follower, done->followers)
            if (--nodes[*follower].unmet == 0)
                PUSH(ready, *follower);
    }
    LIST_FREE(ready);
}

static void report(Trace *trace, const Operation *wait, const Operation *receive) {
    Arena *strings = &trace->strings;
    PUSH(trace->findings,
         {.kind = "needs-buffering",
          .severity = SEVERITY_ERROR,
          .message = arena_format(strings, "rank %d: %s works only if MPI buffers the message",
                                  wait->rank, at(trace, wait->request)->name),
          .advice = "A send may wait until its receive is posted, and large ones do: this would "
                    "then deadlock. Use MPI_Sendrecv, or post the receives first.",
          .location_count = 2,
          .locations = {{wait->site, arena_format(strings, "rank %d may wait here", wait->rank)},
                        {receive->site,
                         arena_format(strings, "rank %d would never get here", receive->rank)}}});
}

void find_needed_buffering(Trace *trace) {
    if (trace->ranks < 2)
        return;
    Node *nodes = allocate(trace->operations.count + 1, sizeof *nodes);
    replay(trace, nodes);
    // Everything before the first that is stuck has finished, so it can only be stuck on a receive.
    size_t stuck = 1;
    while (stuck <= trace->operations.count && nodes[stuck].unmet == 0)
        stuck++;
    if (stuck <= trace->operations.count) {
        const Operation *wait = at(trace, (OperationId)stuck);
        report(trace, wait, at(trace, nodes[wait->request].receive));
    }
    for (size_t id = 0; id <= trace->operations.count; id++)
        LIST_FREE(nodes[id].followers);
    free(nodes);
}
