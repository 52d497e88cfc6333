#include "grader/run/spare_kernels.h"

#include "sim/analysis/kernels.h"
#include "sim/analysis/lanes.h"
#include "support/alloc.h"

#include <math.h>
#include <string.h>

// Of what a kernel writes. A warm-up sends its edges away too, and a fused kernel wastes its rim.
#define LEAST_NEEDED 0.2
// Bytes written for each one read. Below this a kernel only sums its input up, as for a residual.
#define SUMMARY (1.0 / 32)
#define MOST_FOLLOWED_BYTES (1ULL << 30)

typedef struct {
    const Trace *trace;
    bool **needed; // for each buffer, by the byte: whether anything later uses its present value
} Search;

typedef enum { COUNT_NEEDED, SET_NEEDED, CLEAR_NEEDED } Action;

static const Buffer *buffer_of(const Search *search, const Footprint *footprint) {
    return &search->trace->buffers.items[footprint->buffer];
}

// Returns the count, if that is the action.
static double visit(Search *search, const Footprint *footprint, Action action) {
    uint64_t size = buffer_of(search, footprint)->size, count = 0;
    bool **needed = &search->needed[footprint->buffer];
    if (!*needed)
        *needed = allocate(size + 1, sizeof **needed);
    FOR_EACH (range, footprint->ranges) {
        uint64_t start = range->offset;
        for (uint64_t i = 0; i < range->count && i < size && start < size; i++) {
            uint64_t length = range->length < size - start ? range->length : size - start;
            if (action != COUNT_NEEDED)
                memset(*needed + start, action == SET_NEEDED, length);
            for (uint64_t k = 0; k < length && action == COUNT_NEEDED; k++)
                count += (*needed)[start + k];
            start += range->stride;
        }
    }
    return (double)count;
}

static bool is_on_gpu(const Search *search, const Footprint *footprint) {
    return on_device(buffer_of(search, footprint)->kind);
}

typedef struct {
    double read, written, needed;
} Use;

// What it writes outside its own GPU is not followed, and so counts as needed.
static Use use_of(Search *search, const Operation *operation) {
    Use use = {0};
    FOR_EACH (footprint, operation->footprints) {
        *(footprint->write ? &use.written : &use.read) += (double)footprint->bytes;
        if (footprint->write)
            use.needed += is_own(operation, buffer_of(search, footprint))
                              ? visit(search, footprint, COUNT_NEEDED)
                              : (double)footprint->bytes;
    }
    return use;
}

// Returns whether it is a spare kernel.
static bool step_back(Search *search, const Operation *operation) {
    bool is_kernel = is_programs_kernel(operation);
    bool is_needed = true, needs_input = true;
    if (is_kernel || operation->route == ROUTE_LOCAL) {
        Use use = use_of(search, operation);
        is_needed = use.needed >= LEAST_NEEDED * use.written;
        needs_input = is_needed && use.written >= SUMMARY * use.read;
    }
    FOR_EACH (footprint, operation->footprints)
        if (footprint->write && !footprint->atomic && is_on_gpu(search, footprint))
            visit(search, footprint, CLEAR_NEEDED);
    FOR_EACH (footprint, operation->footprints)
        if (!footprint->write && needs_input && is_on_gpu(search, footprint))
            visit(search, footprint, SET_NEEDED);
    return is_kernel && !is_needed;
}

// A warm-up's small kernels seem needed, since the edges that they compute leave the GPU. So it is
// taken to last until the last spare kernel before the first large one that is needed.
static void add_rest_of_warm_up(const Trace *trace, bool *spare, int rank) {
    double largest = 0;
    FOR_EACH (kernel, trace->operations)
        if (kernel->kind == OPERATION_KERNEL && kernel->rank == rank && !spare[kernel->id])
            largest = fmax(largest, (double)bytes_touched(kernel, true));
    OperationId end = 0;
    FOR_EACH (kernel, trace->operations) {
        if (kernel->kind != OPERATION_KERNEL || kernel->rank != rank)
            continue;
        if (spare[kernel->id])
            end = kernel->id;
        else if ((double)bytes_touched(kernel, true) >= LEAST_NEEDED * largest)
            break;
    }
    FOR_EACH (kernel, trace->operations)
        if (kernel->kind == OPERATION_KERNEL && kernel->rank == rank && kernel->id < end)
            spare[kernel->id] = true;
}

static bool is_too_large(const Trace *trace) {
    double bytes = 0;
    FOR_EACH (buffer, trace->buffers)
        bytes += on_device(buffer->kind) && !buffer->is_alias ? (double)buffer->size : 0;
    return bytes > MOST_FOLLOWED_BYTES;
}

bool *find_spare_kernels(const Trace *trace) {
    if (trace->full || is_too_large(trace))
        return NULL;
    Search search = {trace, (bool **)allocate(trace->buffers.count + 1, sizeof(bool *))};
    bool *spare = allocate(trace->operations.count + 1, sizeof *spare), has_result = false;
    int last_rank = 0;
    for (size_t id = trace->operations.count; id > 0; id--) {
        const Operation *operation = &trace->operations.items[id - 1];
        if (is_piece_of_kernel(trace, operation))
            continue;
        spare[id] = step_back(&search, operation);
        last_rank = operation->rank > last_rank ? operation->rank : last_rank;
        has_result |= operation->kind == OPERATION_KERNEL && !spare[id];
    }
    for (int rank = 0; rank <= last_rank; rank++)
        add_rest_of_warm_up(trace, spare, rank);
    for (size_t i = 0; i < trace->buffers.count; i++)
        free(search.needed[i]);
    free((void *)search.needed);
    if (has_result)
        return spare;
    free(spare);
    return NULL;
}
