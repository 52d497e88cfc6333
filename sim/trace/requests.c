#include "sim/trace/requests.h"

static bool was_cut_short(const Trace *trace) {
    bool failed = trace->full || trace->unended;
    FOR_EACH (finding, trace->findings)
        failed |= finding->severity != SEVERITY_WARNING;
    return failed;
}

void find_unfinished_request(Trace *trace) {
    if (was_cut_short(trace))
        return;
    bool *finished = allocate(trace->operations.count + 1, sizeof *finished);
    FOR_EACH (operation, trace->operations)
        finished[operation->request] = true;
    FOR_EACH (post, trace->operations) {
        if (finished[post->id] || (post->kind != OPERATION_SEND && post->kind != OPERATION_RECEIVE))
            continue;
        PUSH(trace->findings,
             {.kind = "unfinished-request",
              .severity = SEVERITY_ERROR,
              .message = arena_format(&trace->strings, "rank %d: nothing waits for this %s",
                                      post->rank, post->name),
              .advice = "Until MPI_Wait returns, a send's buffer must not change, and a receive's "
                        "may not have the data.",
              .location_count = 1,
              .locations = {{post->site, "posted here"}}});
        break;
    }
    free(finished);
}
