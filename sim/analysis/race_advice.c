#include "sim/analysis/race_advice.h"

#include "sim/trace/nvshmem_notes.h"
#include "support/text.h"

static bool is_mpi(const Operation *operation) {
    return operation->kind >= OPERATION_SEND;
}

static bool is_blocking_copy(const Operation *operation) {
    return operation->kind == OPERATION_COPY && !operation->in_graph &&
           !strstr(operation->name, "Async");
}

static bool uses_flags(const Operation *operation) {
    return operation->job && !operation->is_whole && !operation->library;
}

static bool in_same_thread(const Operation *a, const Operation *b) {
    return a->thread == b->thread && a->site.process == b->site.process;
}

const Operation *wait_for_other_gpu(const Race *race) {
    const Operation *a = race->first.operation, *b = race->second.operation, *found = NULL;
    if (!in_same_thread(a, b) || a->stream == HOST)
        return NULL;
    for (const Operation *between = a; between < b; between++)
        if (in_same_thread(between, a) && !between->by_caller && between->device != a->device &&
            equal(between->name, "cudaDeviceSynchronize"))
            found = between;
    return found;
}

const Operation *graph_launch_of(const Operation *node) {
    for (OperationId back = 1; node->in_graph && back < node->id; back++) {
        const Operation *earlier = node - back;
        if (in_same_thread(earlier, node) && earlier->in_graph &&
            earlier->stream_number < FIRST_BRANCH)
            return earlier;
    }
    return NULL;
}

static bool are_in_one_launch(const Operation *a, const Operation *b) {
    const Operation *launch = graph_launch_of(a);
    return launch && launch == graph_launch_of(b);
}

bool spans_a_return(const Race *race) {
    const Operation *a = race->first.operation, *b = race->second.operation;
    for (const Operation *between = a < b ? a : b; between < (a < b ? b : a); between++)
        if (between->by_caller && between->site.process == a->site.process)
            return !a->by_caller && !b->by_caller;
    return false;
}

bool leaves_locks_out(const Trace *trace) {
    return trace_has_note(trace, LOCKS_LEFT_OUT);
}

// A rule of CUDA's that the program seems to have relied on, and that does not hold.
static void add_misplaced_trust(Text *text, const Race *race) {
    const Operation *a = race->first.operation, *b = race->second.operation;
    const Operation *wait = wait_for_other_gpu(race);
    if (!in_same_thread(a, b) || b->by_caller)
        return;
    if (is_blocking_copy(a))
        text_add(text, " %s returns before its copy is done if it is %s.", a->name,
                 a->route == ROUTE_UP ? "from pageable memory" : "from GPU memory to GPU memory");
    if (wait)
        text_add(text,
                 " cudaDeviceSynchronize waits for the current GPU only. That was GPU %d, and the "
                 "first is GPU %d's work.",
                 wait->device, a->device);
    else if (is_blocking_copy(b) && a->stream != HOST && a->device != b->device)
        text_add(text,
                 " %s waits for the current GPU only. That was GPU %d, and the first is GPU %d's "
                 "work.",
                 b->name, b->device, a->device);
    if (are_in_one_launch(a, b))
        return;
    if (a->in_graph || b->in_graph)
        text_add(text, " A graph runs in the stream that it is launched in, and not in those that "
                       "it was captured from.");
    else if (a->stream != HOST && b->stream != HOST && a->device == b->device &&
             (a->stream_number == 0) != (b->stream_number == 0))
        text_add(text, " The default stream does not synchronise with a non-blocking one.");
}

static const char *cure_for_threads(const Operation *a, const Operation *b) {
    if (a->pthread == HOST_FUNCTION && b->kind == OPERATION_COPY && b->route == ROUTE_UP)
        return "A host function runs when its stream reaches it, but a copy from pageable memory "
               "may take its data as soon as it is called. Use pinned memory and the same stream, "
               "or wait for the host function first.";
    if (a->pthread == HOST_FUNCTION || b->pthread == HOST_FUNCTION)
        return "A host function runs when its stream reaches it, so wait for that stream first.";
    if (a->pthread == b->pthread && a->team_thread == b->team_thread && a->team_thread != NO_TEAM)
        return "An OpenMP task may run at any time until something waits for it. Order the two "
               "with `depend` clauses or a `taskwait`, and let a task that starts work on a GPU "
               "wait for that work.";
    if (a->stream == HOST && b->stream == HOST)
        return "The threads need a barrier between the two, or a lock or an atomic for both. A sum "
               "needs a reduction, and each thread's own value a variable of its own.";
    if (a->stream == b->stream)
        return "They share a stream, but either thread may get there first. Put a barrier between "
               "the two calls.";
    return "The thread that should go first must wait for its GPU's work, and then both must meet "
           "at a barrier. An event can replace the wait, if the barrier comes between its record "
           "and cudaStreamWaitEvent.";
}

static bool is_one_sided(const Operation *operation) {
    static const char *const calls[] = {"put", "get", "accumulate", "MPI_Fetch_and_op",
                                        "MPI_Compare_and_swap"};
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        if (is_mpi(operation) && starts_with(operation->name, "MPI_") &&
            strcasestr(operation->name, calls[i]))
            return true;
    return false;
}

// NULL if the race is not for a window's memory, or a one-sided call's.
static const char *cure_for_windows(const Race *race) {
    const Operation *a = race->first.operation, *b = race->second.operation;
    if (a->rank == b->rank && is_one_sided(a) && is_one_sided(b))
        return "The one-sided calls of an epoch may happen in any order. Complete the first with a "
               "fence or a flush.";
    if (a->rank == b->rank && is_one_sided(a))
        return "The buffer is MPI's until a fence, an unlock, a flush or MPI_Win_complete has "
               "completed the call.";
    if (a->rank == b->rank)
        return NULL;
    if (is_one_sided(a) && is_one_sided(b))
        return "Only MPI_Accumulate and the other atomic calls may meet in one place. Otherwise "
               "put a fence between the two, or take an exclusive lock for each.";
    if ((is_one_sided(a) || is_one_sided(b)) && (a->stream != HOST || b->stream != HOST))
        return "A window's fences and locks know nothing of streams. Wait for the GPU's work "
               "before the epoch opens, and start the next only once it has closed.";
    if (is_one_sided(a) || is_one_sided(b))
        return "A one-sided call may use its target's memory until it is completed. The target "
               "must stay away from those bytes from one fence to the next, or hold a lock. To "
               "poll a flag, use MPI_Fetch_and_op with MPI_NO_OP.";
    if (race->byte - SHARED_HOST_START < SHARED_HOST_BYTES)
        return "Ranks that share memory need a fence between the two, or a barrier or a message "
               "with MPI_Win_sync on either side of it.";
    return NULL;
}

static bool is_buffer_for(const Trace *trace, uint32_t buffer, const char *purpose) {
    FOR_EACH (note, trace->operations)
        if (note->kind == OPERATION_NOTE && note->footprints.count == 1 &&
            note->footprints.items[0].buffer == buffer && equal(note->name, purpose))
            return true;
    return false;
}

static bool is_nvshmem_call(const Operation *operation, const char *part) {
    return starts_with(operation->name, "nvshmem") && strstr(operation->name, part);
}

// NULL if NVSHMEM has nothing to add.
static const char *cure_for_nvshmem(const Trace *trace, const Race *race) {
    const Operation *a = race->first.operation, *b = race->second.operation;
    uint32_t buffer = race->first.footprint->buffer;
    if (is_buffer_for(trace, buffer, TEAM_WORKSPACE))
        return "That is the workspace of a team, which can be in one collective at a time. Wait "
               "for the first, or give each a team of its own.";
    if (race->first.footprint->write && race->second.footprint->write &&
        !race->first.footprint->bytes && !race->second.footprint->bytes &&
        is_buffer_for(trace, buffer, SYMMETRIC_OBJECT) && !race->second.footprint->allocation)
        return "Two puts to one word leave either value. Give each sender a word of its own, or "
               "use a signal or an atomic.";
    if (a->rank == b->rank && (is_nvshmem_call(a, "_nbi") || is_nvshmem_call(b, "_nbi")))
        return "An nbi call is not complete, even in its stream, until a quiet or a barrier.";
    if (a->rank == b->rank && (is_nvshmem_call(a, "") || is_nvshmem_call(b, "")) &&
        !is_nvshmem_call(a, "_on_stream") && !is_nvshmem_call(b, "_on_stream"))
        return "A call of NVSHMEM by the host waits for no stream, not even the default one. Wait "
               "for the stream first, or use the call's _on_stream form.";
    if (a->rank == b->rank || !is_buffer_for(trace, buffer, SYMMETRIC_OBJECT))
        return NULL;
    if (race->second.footprint->allocation || race->first.footprint->allocation)
        return "nvshmem_free meets the other PEs, but waits for no stream. Each PE must wait for "
               "its own first.";
    return "A signal can overtake its data: put nvshmem_fence between the two, after "
           "__syncthreads if other threads put the data, or use a put with a signal. A PE must "
           "also be told before its data are overwritten. Barriers order both, but "
           "nvshmem_barrier_all on the host waits for no stream.";
}

static const char *cure_for_open_transfer(const OpenTransfer *transfer) {
    if (transfer->kind == OPEN_GET || !transfer->footprint.write)
        return NBI_ADVICE;
    if (transfer->kind == OPEN_SIGNALLED)
        return "A put with a signal has arrived once its target has seen that signal, and a later "
               "one may overtake it. Wait for "
               "its own, put nvshmem_fence after it, or complete it with a quiet or a barrier.";
    if (transfer->sides == SIDE_HOST)
        return "A put may still be on its way when its call returns. Complete it with "
               "nvshmem_quiet or nvshmem_barrier_all on the host. A sync or an MPI call completes "
               "nothing, and a quiet on the GPU covers only the GPU's calls.";
    if (transfer->sides == BOTH_SIDES)
        return "A put may still be on its way when its stream goes on. Complete it with "
               "nvshmemx_quiet_on_stream or nvshmemx_barrier_all_on_stream. A sync, a signal, an "
               "event or an MPI call completes nothing.";
    return "A put may still be on its way when its kernel ends. Complete it with a quiet or a "
           "barrier on the GPU; a sync does not. Before a signal to the same PE, nvshmem_fence is "
           "enough, but __threadfence_system is not, and a put with a signal orders only its own "
           "data.";
}

static bool is_freed_send(const Trace *trace, const Operation *send) {
    FOR_EACH (wait, trace->operations)
        if (wait->request == send->id)
            return equal(wait->name, REQUEST_FREED);
    return false;
}

static void add_cure(Text *text, const Trace *trace, const Race *race) {
    const Operation *a = race->first.operation, *b = race->second.operation;
    if (cure_for_windows(race))
        text_add(text, "%s", cure_for_windows(race));
    else if (race->first.footprint->atomic && race->second.footprint->atomic)
        text_add(text, "A plain atomic holds only among one GPU's threads. Give each GPU a place "
                       "of its own. Atomics of system scope, such as atomicAdd_system, hold across "
                       "GPUs, but only on managed memory or over NVLink.");
    else if (a->rank != b->rank)
        text_add(
            text,
            "The rank that should go first must wait for its GPU's work, and then tell the "
            "other with a message or a barrier. An interprocess event can replace the "
            "wait, if the message or barrier comes between its record and cudaStreamWaitEvent.");
    else if (is_freed_send(trace, a) || is_freed_send(trace, b))
        text_add(text, "MPI_Request_free does not complete a send. The buffer is MPI's until the "
                       "receiver has the message, which only its reply can show. Use MPI_Wait.");
    else if (a->thread != b->thread)
        text_add(text, "%s", cure_for_threads(a, b));
    else if (are_in_one_launch(a, b))
        text_add(text, "They are nodes of one graph, and no path of edges leads from one to the "
                       "other. Add an edge. In a capture, that takes an event: record it after "
                       "the first, and make the second's stream wait for it.");
    else if (is_mpi(a))
        text_add(text,
                 "The buffer is MPI's until MPI_Wait returns, or MPI_Test says that it is done.");
    else if (b->stream != HOST && !race->second.footprint->in_call && !b->by_caller)
        text_add(text,
                 "%s Record an event after the first, and then make the second's stream wait for "
                 "it with cudaStreamWaitEvent, which sees only records made before it. Or let the "
                 "host wait between the two.",
                 a->device == b->device
                     ? "They are in different streams."
                     : "Each GPU has its own streams, the default one included.");
    else
        text_add(text,
                 "%s Wait first, with cudaStreamSynchronize, or cudaDeviceSynchronize on GPU %d.",
                 b->by_caller ? "The result must be complete when the function returns."
                 : is_mpi(b)  ? "MPI knows nothing of streams."
                              : "The call returns before its work is done.",
                 graph_launch_of(a) ? graph_launch_of(a)->device : a->device);
}

const char *race_advice(Trace *trace, const Race *race) {
    static const char *const openings[] = {
        [RACE_BUT_FOR_FREE] = "Only a call that frees memory orders them. It waits for the GPU in "
                              "practice, but CUDA does not promise that.",
        [RACE_POSSIBLE] = "Nothing that the simulator follows orders them.",
        [RACE_CERTAIN] = "Nothing orders these two."};
    if (race->needs_contested_event)
        return "Only an event orders them, and another thread may record it again, in another "
               "stream, before the wait is called. Give each stream an event of its own.";
    if (race->needs_rival)
        return "Only a wait for a signal orders them, and another signal to the same word can end "
               "that wait too early: one from another sender, or one of the next step, which may "
               "overtake this step's. Give each sender and each buffer a signal of its own, or "
               "put nvshmem_fence between one sender's signals.";
    if (race->open)
        return cure_for_open_transfer(race->open);
    if (leaves_locks_out(trace))
        return "Only a lock comes between these two, and the result depends on which thread takes "
               "it first. A lock keeps threads apart, but does not put them in order. That takes "
               "a barrier.";
    Text text = {0};
    text_add(&text, "%s", openings[race->certainty]);
    if (spans_a_return(race))
        text_add(&text, " They are in different calls of your functions, and a caller need not "
                        "wait between those.");
    add_misplaced_trust(&text, race);
    text_add(&text, " ");
    const char *for_nvshmem = cure_for_nvshmem(trace, race);
    if (for_nvshmem)
        text_add(&text, "%s", for_nvshmem);
    else
        add_cure(&text, trace, race);
    if (!for_nvshmem && uses_flags(race->first.operation) &&
        (uses_flags(race->second.operation) || race->second.operation->kind == OPERATION_HOST))
        text_add(&text, " A flag orders them only if a fence of wide enough scope comes before it "
                        "is set, setting it changes it, and an acquire or a fence follows a "
                        "relaxed read of it.");
    const char *advice = arena_format(&trace->strings, "%s", text_string(&text));
    text_free(&text);
    return advice;
}
