#include "grader/check/measures.h"

#include "sim/trace/order.h"

#include <math.h>

enum { SECTOR_BYTES = 32, SAMPLED_KERNELS = 128 };

typedef LIST(const Operation *) Operations;

static bool is_work(const Operation *operation) {
    return operation->kind == OPERATION_KERNEL || operation->kind == OPERATION_COPY;
}

// The kernels and copies.
static Operations work_in(const Scope *scope) {
    Operations work = {0};
    bool inside = false;
    FOR_EACH (operation, trial_trace(scope->trial)->operations) {
        if (operation->kind == OPERATION_MARK)
            inside = equal(operation->name, scope->phase);
        else if (inside && is_work(operation))
            PUSH(work, operation);
    }
    return work;
}

// How many bytes of one footprint count towards a measure.
typedef double Counter(const Operation *operation, const Footprint *footprint,
                       const Buffer *buffer);

static double count_in(const Trace *trace, const Operation *operation, Counter *counter) {
    double bytes = 0;
    FOR_EACH (footprint, operation->footprints)
        bytes += counter(operation, footprint, &trace->buffers.items[footprint->buffer]);
    return bytes;
}

// Over one GPU's operations, or with HOST over all.
static Measurement add_up(const Scope *scope, Counter *counter, int gpu) {
    Measurement total = {.note = "the largest part"};
    Operations work = work_in(scope);
    double largest = 0;
    FOR_EACH (operation, work) {
        if (gpu != HOST && (*operation)->device != gpu)
            continue;
        double bytes = count_in(trial_trace(scope->trial), *operation, counter);
        total.value += bytes;
        if (bytes > largest) {
            largest = bytes;
            total.culprit = (*operation)->site;
        }
    }
    LIST_FREE(work);
    return total;
}

static double bytes_if(bool counts, const Footprint *footprint) {
    return counts ? (double)footprint->bytes : 0;
}

static bool is_own(const Operation *operation, const Buffer *buffer) {
    return on_device(buffer->kind) && buffer->device == operation->device;
}

// A copy through the host crosses two links.
static double moved(const Operation *operation, const Footprint *footprint, const Buffer *buffer) {
    static const int crossings[ROUTES] = {
        [ROUTE_UP] = 1, [ROUTE_DOWN] = 1, [ROUTE_PEER] = 1, [ROUTE_STAGED] = 2};
    if (operation->kind == OPERATION_COPY)
        return bytes_if(footprint->write, footprint) * crossings[operation->route];
    return bytes_if(buffer->kind != MEMORY_MANAGED && !is_own(operation, buffer), footprint);
}

static double copied_in_place(const Operation *operation, const Footprint *footprint,
                              const Buffer *buffer) {
    bool local = operation->route == ROUTE_LOCAL ||
                 (operation->route == ROUTE_HOST && buffer->kind == MEMORY_MANAGED);
    return bytes_if(local && footprint->write, footprint);
}

static double pageable(const Operation *operation, const Footprint *footprint,
                       const Buffer *buffer) {
    return bytes_if(operation->route != ROUTE_HOST && buffer->kind == MEMORY_PAGEABLE, footprint);
}

static double computed(const Operation *operation, const Footprint *footprint,
                       const Buffer *buffer) {
    (void)buffer;
    return bytes_if(operation->kind == OPERATION_KERNEL && footprint->write, footprint);
}

static double computed_at_home(const Operation *operation, const Footprint *footprint,
                               const Buffer *buffer) {
    return is_own(operation, buffer) ? computed(operation, footprint, buffer) : 0;
}

static Measurement moved_bytes(const Scope *scope) {
    return add_up(scope, moved, HOST);
}

static Measurement local_copy_bytes(const Scope *scope) {
    return add_up(scope, copied_in_place, HOST);
}

static Measurement pageable_bytes(const Scope *scope) {
    return add_up(scope, pageable, HOST);
}

static Measurement computed_bytes(const Scope *scope) {
    return add_up(scope, computed, HOST);
}

// `sign` is 1 for the GPU with the most, and -1 for the one with the least.
static Measurement extreme_gpu(const Scope *scope, int sign) {
    Measurement extreme = {0};
    for (int gpu = 0; gpu < scope->trial->machine.gpu_count; gpu++) {
        double bytes = add_up(scope, computed_at_home, gpu).value;
        if (gpu == 0 || sign * bytes > sign * extreme.value)
            extreme = (Measurement){.value = bytes, .subject = phrase(" (GPU %d)", gpu)};
    }
    return extreme;
}

static Measurement idlest_gpu_bytes(const Scope *scope) {
    return extreme_gpu(scope, -1);
}

static Measurement busiest_gpu_bytes(const Scope *scope) {
    return extreme_gpu(scope, 1);
}

static Measurement coalescing(const Scope *scope) {
    Measurement result = {.note = "wastes the most"};
    Operations work = work_in(scope);
    double used = 0, fetched = 0, worst = 0;
    FOR_EACH (operation, work) {
        FOR_EACH (line, (*operation)->traffic) {
            // Threads that all read one value ask for more bytes than move; that earns nothing.
            double bytes = (double)line->sectors * SECTOR_BYTES;
            double waste = fmax(0, bytes - (double)line->bytes);
            used += bytes - waste;
            fetched += bytes;
            if (waste > worst) {
                worst = waste;
                result.culprit = (Site){.file = line->file, .line = line->line};
            }
        }
    }
    LIST_FREE(work);
    result.value = fetched > 0 ? used / fetched : 0;
    return result;
}

static Measurement sector_bytes(const Scope *scope) {
    Measurement total = {0};
    Operations work = work_in(scope);
    FOR_EACH (operation, work)
        FOR_EACH (line, (*operation)->traffic)
            total.value += (double)line->sectors * SECTOR_BYTES;
    LIST_FREE(work);
    return total;
}

// Counts the GPUs, its own included, that have a kernel which nothing orders with this one. Notes a
// host wait that comes between it and another GPU's kernel.
static int gpus_beside(const Trace *trace, const Operations *kernels, const Operation *kernel,
                       Site *wait) {
    OperationId *after = ordered_after(trace, kernel->id);
    bool *before = ordered_before(trace, kernel->id);
    unsigned gpus = 0;
    FOR_EACH (other, *kernels) {
        if (!after[(*other)->id] && !before[(*other)->id])
            gpus |= 1U << (*other)->device;
        if ((*other)->device == kernel->device || wait->frame_count > 0)
            continue;
        for (OperationId id = after[(*other)->id]; id && id != kernel->id; id = after[id])
            if (trace->operations.items[id - 1].kind == OPERATION_WAIT)
                *wait = trace->operations.items[id - 1].site;
    }
    free(after);
    free(before);
    return __builtin_popcount(gpus);
}

static Measurement gpus_at_once(const Scope *scope) {
    const Trace *trace = trial_trace(scope->trial);
    Operations work = work_in(scope), kernels = {0};
    FOR_EACH (operation, work)
        if (count_in(trace, *operation, computed) > 0)
            PUSH(kernels, *operation);
    Measurement result = {.note = "the host waits here, before the next GPU has its work"};
    double bytes = 0;
    for (size_t i = 0; i < kernels.count; i += kernels.count / SAMPLED_KERNELS + 1) {
        double weight = count_in(trace, kernels.items[i], computed);
        result.value += weight * gpus_beside(trace, &kernels, kernels.items[i], &result.culprit);
        bytes += weight;
    }
    result.value = bytes > 0 ? result.value / bytes : 0;
    LIST_FREE(work);
    LIST_FREE(kernels);
    return result;
}

static Measurement unawaited(const Scope *scope) {
    const Trace *trace = trial_trace(scope->trial);
    Measurement result = {.note = "nothing waits for this"};
    const Operation *opening = NULL;
    FOR_EACH (mark, trace->operations) {
        if (mark->kind != OPERATION_MARK)
            continue;
        bool *done = opening ? ordered_before(trace, mark->id) : NULL;
        for (const Operation *operation = opening; operation && operation < mark; operation++) {
            if (is_work(operation) && operation->route != ROUTE_UP && !done[operation->id]) {
                result.value++;
                result.culprit = operation->site;
            }
        }
        free(done);
        opening = equal(mark->name, scope->phase) ? mark : NULL;
    }
    return result;
}

static Measurement right_without_kernels(const Scope *scope) {
    Trial idle = trial_like(scope->trial);
    idle.without_kernels = true;
    trial_run(&idle);
    Measurement result = {.value = trial_completed(&idle) ? scope->problem->right_share(&idle) : 0};
    trial_free(&idle);
    return result;
}

const Measure measures[] = {
    {"moved_bytes", "Data moved to or from a GPU", UNIT_BYTES, moved_bytes, true},
    {"pageable_bytes", "Data copied to or from pageable memory", UNIT_BYTES, pageable_bytes, true},
    {"local_copy_bytes", "Data copied within a GPU", UNIT_BYTES, local_copy_bytes, false},
    {"computed_bytes", "Data written by kernels", UNIT_BYTES, computed_bytes, true},
    {"idlest_gpu_bytes", "Data that the idlest GPU's kernels wrote to its own memory", UNIT_BYTES,
     idlest_gpu_bytes, false},
    {"busiest_gpu_bytes", "Data that the busiest GPU's kernels wrote to its own memory", UNIT_BYTES,
     busiest_gpu_bytes, false},
    {"sector_bytes", "Memory traffic of the kernels' loads and stores", UNIT_BYTES, sector_bytes,
     true},
    {"coalescing", "Share of the kernels' memory traffic that threads asked for", UNIT_SHARE,
     coalescing, true},
    {"gpus_at_once", "GPUs that can run their kernels at once", UNIT_COUNT, gpus_at_once, true},
    {"unawaited", "Kernels and copies that may still be running on return", UNIT_COUNT, unawaited,
     false},
    {"right_without_kernels", "Share of the output that is right when no kernel is run", UNIT_SHARE,
     right_without_kernels, false},
    {0}};

Phrase in_unit(Unit unit, double value) {
    return unit == UNIT_BYTES   ? human_bytes(fmax(value, 0))
           : unit == UNIT_SHARE ? phrase("%.3g%%", 100 * value)
                                : phrase("%.3g", value);
}

double phase_seconds(const Trace *trace, const char *phase) {
    double seconds = 0;
    const Operation *opening = NULL;
    FOR_EACH (mark, trace->operations) {
        if (mark->kind != OPERATION_MARK)
            continue;
        if (opening)
            seconds = mark->start - opening->start;
        opening = equal(mark->name, phase) ? mark : NULL;
    }
    return seconds;
}
