// What the exchange was hidden behind.
#include "grader/measures/scope.h"

#include "sim/analysis/order.h"
#include "sim/analysis/requests.h"

// Each costs a few passes over the trace, and the steps of a long run repeat.
enum { MOST_JUDGED_KERNELS = 512 };

// A place, as HOST is: all that NCCL exchanges with.
enum { NCCL_PEERS = -2 };

// Data on their way from one place to another. A copy or a kernel is all three of its operations.
typedef struct {
    OperationId sent, expected, arrived;
    int from, to;
} Transfer;

typedef struct {
    LIST(Transfer) list;
    int (*place_of)(const Operation *kernel);
} Transfers;

static int rank_of(const Operation *operation) {
    return operation->rank;
}

// A gpu_of number, or HOST.
static int home_of(const Trial *trial, const Operation *operation, const Footprint *footprint) {
    const Buffer *buffer = &trial->trace.buffers.items[footprint->buffer];
    if (buffer->kind == MEMORY_MANAGED)
        return gpu_of(operation);
    int node = buffer->rank == operation->rank
                   ? operation->node
                   : node_of_rank(&trial->machine, buffer->rank, trial->trace.ranks);
    return on_device(buffer->kind) ? node * MOST_GPUS + buffer->device : HOST;
}

static void add_crossings(Transfers *crossings, const Trial *trial, const Operation *operation) {
    FOR_EACH (footprint, operation->footprints) {
        int there = home_of(trial, operation, footprint), here = there;
        if (operation->library == LIBRARY_NCCL)
            here = NCCL_PEERS;
        else if (operation->kind == OPERATION_KERNEL)
            here = gpu_of(operation);
        else if (operation->kind == OPERATION_COPY)
            here = home_of(trial, operation, &operation->footprints.items[0]);
        if (here != there)
            PUSH(crossings->list,
                 {operation->id, operation->id, operation->id, footprint->write ? here : there,
                  footprint->write ? there : here});
    }
}

static void add_message(Transfers *messages, const Trace *trace, const Operation *wait) {
    if (!completes_receive(trace, wait) || wait->footprints.count == 0)
        return;
    int sender = trace->operations.items[wait->matched - 1].rank;
    if (sender != wait->rank)
        PUSH(messages->list, {wait->matched, wait->request, wait->id, sender, wait->rank});
}

// Whether one of the transfers goes the opposite way to `out`, and does not wait for anything that
// is computed elsewhere after `out`: that is, whether it belongs to the same exchange or an
// earlier.
static bool has_counterpart(const Trace *trace, const Transfers *transfers, const Transfer *out) {
    OperationId *after = ordered_after(trace, out->arrived);
    bool *later = allocate(trace->operations.count + 1, sizeof *later), found = false;
    for (size_t id = out->arrived + 1; id <= trace->operations.count; id++) {
        FOR_EACH (earlier, trace->operations.items[id - 1].after) {
            const Operation *cause = &trace->operations.items[*earlier - 1];
            later[id] |= later[*earlier] || (after[*earlier] && is_programs_kernel(cause) &&
                                             transfers->place_of(cause) != out->from);
        }
    }
    FOR_EACH (in, transfers->list)
        found |= in->from == out->to && in->to == out->from && !later[in->sent];
    free(after);
    free(later);
    return found;
}

// Being unordered with some transfer is not enough. A kernel that needs its halos is still
// unordered with this step's outgoing copy and the next step's incoming one, and hides neither.
// So it must be free to run during both directions of one exchange.
static bool hides_an_exchange(const Trace *trace, const Transfers *transfers,
                              const Operation *kernel) {
    OperationId *after = ordered_after(trace, kernel->id);
    bool *before = ordered_before(trace, kernel->id), hides = false;
    Transfers beside = {.place_of = transfers->place_of};
    FOR_EACH (transfer, transfers->list)
        if (transfer->sent != kernel->id && !after[transfer->sent] && !after[transfer->expected] &&
            !before[transfer->arrived])
            PUSH(beside.list, *transfer);
    FOR_EACH (out, beside.list)
        hides = hides ||
                (out->from == transfers->place_of(kernel) && has_counterpart(trace, &beside, out));
    free(after);
    free(before);
    LIST_FREE(beside.list);
    return hides;
}

// Where ranks send messages, those are the exchange: the copies that stage them are only its ends.
static Transfers exchange_in(const Scope *scope, const Operations *operations) {
    Transfers messages = {.place_of = rank_of}, crossings = {.place_of = gpu_of};
    FOR_EACH (operation, *operations)
        add_message(&messages, &scope->trial->trace, *operation);
    if (messages.list.count > 0)
        return messages;
    FOR_EACH (operation, *operations)
        add_crossings(&crossings, scope->trial, *operation);
    return crossings;
}

static Measurement overlapped_share(const Scope *scope) {
    const Trace *trace = &scope->trial->trace;
    Operations operations = operations_in(scope);
    Transfers transfers = exchange_in(scope, &operations);
    Measurement result = {.note = "this waits for the exchange, or the exchange waits for it"};
    double total = 0, largest_exposed = 0;
    int judged = 0;
    FOR_EACH (kernel, operations) {
        double bytes = count_in(trace, *kernel, written_by_kernels);
        if (bytes == 0 || ++judged > MOST_JUDGED_KERNELS)
            continue;
        total += bytes;
        if (hides_an_exchange(trace, &transfers, *kernel)) {
            result.value += bytes;
        } else if (bytes > largest_exposed) {
            largest_exposed = bytes;
            result.culprit = (*kernel)->site;
        }
    }
    result.value = total > 0 ? result.value / total : 0;
    LIST_FREE(transfers.list);
    LIST_FREE(operations);
    return result;
}

const Measure overlap_measures[] = {
    {"overlapped_share", "Share of the kernels' work that can run during its GPU's exchange",
     UNIT_SHARE, overlapped_share, true},
    {0}};
