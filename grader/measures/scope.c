#include "grader/measures/scope.h"

Operations operations_in(const Scope *scope) {
    Operations found = {0};
    bool inside[MOST_RANKS] = {false};
    bool is_one_phase = trial_is_whole_program(scope->trial);
    FOR_EACH (operation, scope->trial->trace.operations) {
        if (operation->kind == OPERATION_MARK)
            inside[operation->rank] = equal(operation->name, scope->phase);
        else if ((is_one_phase || inside[operation->rank]) &&
                 !is_spare(scope->trial->spare, operation) &&
                 !is_piece_of_kernel(&scope->trial->trace, operation))
            PUSH(found, operation);
    }
    return found;
}

double count_in(const Trace *trace, const Operation *operation, Counter *counter) {
    double bytes = 0;
    FOR_EACH (footprint, operation->footprints)
        bytes += counter(operation, footprint, &trace->buffers.items[footprint->buffer]);
    return bytes;
}

Measurement add_up(const Scope *scope, Counter *counter) {
    Measurement total = {.note = "the largest part"};
    Operations operations = operations_in(scope);
    double largest = 0;
    FOR_EACH (operation, operations) {
        double bytes = count_in(&scope->trial->trace, *operation, counter);
        total.value += bytes;
        if (bytes > largest) {
            largest = bytes;
            total.culprit = (*operation)->site;
        }
    }
    LIST_FREE(operations);
    return total;
}

double written_by_kernels(const Operation *operation, const Footprint *footprint,
                          const Buffer *buffer) {
    (void)buffer;
    return bytes_if(is_programs_kernel(operation) && footprint->write, footprint);
}

double written_on_own_gpu(const Operation *operation, const Footprint *footprint,
                          const Buffer *buffer) {
    return bytes_if(footprint->write && is_programs_kernel(operation) && is_own(operation, buffer),
                    footprint);
}

double written_by_threads(const Operation *operation, const Footprint *footprint,
                          const Buffer *buffer) {
    (void)buffer;
    return bytes_if(footprint->write && operation->kind == OPERATION_HOST, footprint);
}
