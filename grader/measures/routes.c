// Which way data went between GPUs.
#include "grader/measures/scope.h"

#include "sim/analysis/order.h"
#include "sim/trace/overlap.h"

static bool is_mapped(const Buffer *buffer) {
    return buffer->kind == MEMORY_PINNED || buffer->kind == MEMORY_REGISTERED;
}

// A staged copy crosses two links to the host.
double copied_by_host(const Operation *operation, const Footprint *footprint,
                      const Buffer *buffer) {
    static const int crossings[ROUTES] = {[ROUTE_UP] = 1, [ROUTE_DOWN] = 1, [ROUTE_STAGED] = 2};
    (void)buffer;
    return bytes_if(operation->kind == OPERATION_COPY && footprint->write, footprint) *
           crossings[operation->route];
}

double copied_directly(const Operation *operation, const Footprint *footprint,
                       const Buffer *buffer) {
    (void)buffer;
    return bytes_if(operation->route == ROUTE_PEER && footprint->write, footprint);
}

double delivered_by_nccl(const Operation *operation, const Footprint *footprint,
                         const Buffer *buffer) {
    (void)buffer;
    return bytes_if(operation->library == LIBRARY_NCCL && footprint->write, footprint);
}

static double touched_in_other_rank(const Operation *operation, const Footprint *footprint,
                                    const Buffer *buffer) {
    return bytes_if(operation->kind == OPERATION_KERNEL && on_device(buffer->kind) &&
                        buffer->rank != operation->rank,
                    footprint);
}

static double touched_in_peer(const Operation *operation, const Footprint *footprint,
                              const Buffer *buffer) {
    return bytes_if(is_programs_kernel(operation) && on_device(buffer->kind) &&
                        !is_own(operation, buffer),
                    footprint);
}

static double touched_in_host(const Operation *operation, const Footprint *footprint,
                              const Buffer *buffer) {
    return bytes_if(operation->kind == OPERATION_KERNEL && is_mapped(buffer), footprint);
}

static double written_to_host(const Operation *operation, const Footprint *footprint,
                              const Buffer *buffer) {
    return footprint->write ? touched_in_host(operation, footprint, buffer) : 0;
}

static double updated_in_host(const Operation *operation, const Footprint *footprint,
                              const Buffer *buffer) {
    return footprint->atomic ? touched_in_host(operation, footprint, buffer) : 0;
}

static Measurement host_copy_bytes(const Scope *scope) {
    return add_up(scope, copied_by_host);
}

static Measurement peer_copy_bytes(const Scope *scope) {
    return add_up(scope, copied_directly);
}

static Measurement peer_kernel_bytes(const Scope *scope) {
    return add_up(scope, touched_in_peer);
}

static Measurement nccl_bytes(const Scope *scope) {
    return add_up(scope, delivered_by_nccl);
}

static Measurement one_sided_bytes(const Scope *scope) {
    return add_up(scope, touched_in_other_rank);
}

static Measurement mapped_bytes(const Scope *scope) {
    return add_up(scope, touched_in_host);
}

// Earlier phases count too: a kernel may leave a value for the host to pick up in this one.
static Measurement reported_bytes(const Scope *scope) {
    const Trace *trace = &scope->trial->trace;
    Operations operations = operations_in(scope);
    Measurement total = {0};
    double so_far = 0;
    FOR_EACH (operation, trace->operations) {
        so_far += count_in(trace, operation, written_to_host);
        bool opens = operation->kind == OPERATION_MARK && equal(operation->name, scope->phase);
        if (opens || (operations.count > 0 && operation == LAST(operations)))
            total.value = so_far;
    }
    LIST_FREE(operations);
    return total;
}

static bool share_a_host_atomic(const Trace *trace, const Operation *one, const Operation *other) {
    FOR_EACH (mine, one->footprints) {
        if (updated_in_host(one, mine, &trace->buffers.items[mine->buffer]) == 0)
            continue;
        FOR_EACH (theirs, other->footprints)
            if (theirs->atomic && theirs->buffer == mine->buffer &&
                footprints_overlap(mine, theirs))
                return true;
    }
    return false;
}

// An atomic on host memory is indivisible only among the threads of one GPU.
static Measurement contested_atomics(const Scope *scope) {
    const Trace *trace = &scope->trial->trace;
    Operations operations = operations_in(scope);
    Measurement result = {.note = "another GPU may update the same bytes at the same time"};
    FOR_EACH (kernel, operations) {
        if (count_in(trace, *kernel, updated_in_host) == 0)
            continue;
        bool *before = ordered_before(trace, (*kernel)->id), contested = false;
        for (const Operation **other = operations.items; other < kernel && !contested; other++)
            contested = !before[(*other)->id] && gpu_of(*other) != gpu_of(*kernel) &&
                        share_a_host_atomic(trace, *kernel, *other);
        free(before);
        if (contested) {
            result.value++;
            result.culprit = (*kernel)->site;
        }
    }
    LIST_FREE(operations);
    return result;
}

const Measure route_measures[] = {
    {"host_copy_bytes", "Data copied to, from or through the host", UNIT_BYTES, host_copy_bytes,
     true},
    {"peer_copy_bytes", "Data copied directly between GPUs", UNIT_BYTES, peer_copy_bytes, true},
    {"peer_kernel_bytes", "Data that kernels read or wrote on another GPU", UNIT_BYTES,
     peer_kernel_bytes, true},
    {"nccl_bytes", "Data that NCCL delivered", UNIT_BYTES, nccl_bytes, true},
    {"one_sided_bytes", "Data put into, or read from, another rank's GPU memory", UNIT_BYTES,
     one_sided_bytes, true},
    {"mapped_bytes", "Data that kernels read or wrote in host memory", UNIT_BYTES, mapped_bytes,
     true},
    {"reported_bytes", "Data that kernels have written to mapped host memory", UNIT_BYTES,
     reported_bytes, false},
    {"contested_atomics", "Kernels whose atomics on host memory can collide with another GPU's",
     UNIT_COUNT, contested_atomics, false},
    {0}};
