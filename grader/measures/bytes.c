// How much was computed and copied, and how well kernels used memory.
#include "grader/measures/scope.h"

#include <math.h>

enum { SECTOR_BYTES = 32 };

static double moved(const Operation *operation, const Footprint *footprint, const Buffer *buffer) {
    if (operation->kind == OPERATION_COPY)
        return copied_by_host(operation, footprint, buffer) +
               copied_directly(operation, footprint, buffer);
    if (operation->library == LIBRARY_NCCL)
        return delivered_by_nccl(operation, footprint, buffer);
    return bytes_if(operation->kind == OPERATION_KERNEL && buffer->kind != MEMORY_MANAGED &&
                        !is_own(operation, buffer),
                    footprint);
}

static double copied_in_place(const Operation *operation, const Footprint *footprint,
                              const Buffer *buffer) {
    bool local = operation->route == ROUTE_LOCAL ||
                 (operation->route == ROUTE_HOST && buffer->kind == MEMORY_MANAGED);
    return bytes_if(local && footprint->write, footprint);
}

static double pageable(const Operation *operation, const Footprint *footprint,
                       const Buffer *buffer) {
    return bytes_if((operation->route == ROUTE_UP || operation->route == ROUTE_DOWN) &&
                        buffer->kind == MEMORY_PAGEABLE,
                    footprint);
}

static double sent(const Operation *operation, const Footprint *footprint, const Buffer *buffer) {
    (void)buffer;
    bool sends = operation->kind == OPERATION_SEND || operation->kind == OPERATION_COLLECTIVE;
    return bytes_if(sends && !footprint->write, footprint);
}

static Measurement message_bytes(const Scope *scope) {
    return add_up(scope, sent);
}

static Measurement moved_bytes(const Scope *scope) {
    return add_up(scope, moved);
}

static Measurement local_copy_bytes(const Scope *scope) {
    return add_up(scope, copied_in_place);
}

static Measurement pageable_bytes(const Scope *scope) {
    return add_up(scope, pageable);
}

static Measurement computed_bytes(const Scope *scope) {
    return add_up(scope, written_by_kernels);
}

static Measurement sector_bytes(const Scope *scope) {
    Measurement total = {0};
    Operations work = operations_in(scope);
    FOR_EACH (operation, work)
        FOR_EACH (line, (*operation)->traffic)
            total.value += (double)line->sectors * SECTOR_BYTES;
    LIST_FREE(work);
    return total;
}

static Measurement coalescing(const Scope *scope) {
    Measurement result = {.note = "wastes the most"};
    Operations work = operations_in(scope);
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

Measurement right_without_kernels(const Scope *scope) {
    Trial idle = trial_like(scope->trial);
    idle.without_kernels = true;
    trial_run(&idle);
    Measurement result = {.value = trial_finished(&idle) ? right_share(scope->problem, &idle) : 0};
    trial_free(&idle);
    return result;
}

const Measure byte_measures[] = {
    {"moved_bytes", "Data moved to or from a GPU", UNIT_BYTES, moved_bytes, true},
    {"pageable_bytes", "Data copied to or from pageable memory", UNIT_BYTES, pageable_bytes, true},
    {"local_copy_bytes", "Data copied within a GPU", UNIT_BYTES, local_copy_bytes, false},
    {"message_bytes", "Data sent in MPI messages", UNIT_BYTES, message_bytes, true},
    {"computed_bytes", "Data written by kernels", UNIT_BYTES, computed_bytes, true},
    {"sector_bytes", "Memory traffic of the kernels' loads and stores", UNIT_BYTES, sector_bytes,
     true},
    {"coalescing", "Share of the kernels' memory traffic that threads asked for", UNIT_SHARE,
     coalescing, true},
    {"right_without_kernels", "Share of the output that is right when no kernel is run", UNIT_SHARE,
     right_without_kernels, false},
    {0}};
