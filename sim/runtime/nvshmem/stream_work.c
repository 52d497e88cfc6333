#include "sim/runtime/nvshmem/stream_work.h"

#include "sim/clock/demand.h"
#include "sim/runtime/graph/enqueue.h"
#include "sim/runtime/memory/unwritten_values.h"

typedef struct {
    LibraryWork work;
    const char *name;
    const JobKind *kind;
    size_t size;
    _Alignas(max_align_t) char state[];
} Work;

static cudaError_t start_job(LibraryWork *base, Stream *stream) {
    const Work *work = (Work *)base;
    Operation operation = stream_begin(stream, OPERATION_KERNEL);
    operation.library = LIBRARY_NVSHMEM;
    if (work->name)
        operation.name = work->name;
    job_start(stream, &operation, work->kind,
              memcpy(allocate(1, work->size), work->state, work->size));
    return cudaSuccess;
}

static void destroy(LibraryWork *work) {
    free(work);
}

bool enqueue_job(Stream *stream, const char *name, const JobKind *kind, const void *state,
                 size_t size) {
    Work *work = allocate(1, sizeof *work + size);
    *work = (Work){{start_job, destroy, 1}, name, kind, size};
    memcpy(work->state, state, size);
    return enqueue_library_work(stream, &work->work) == cudaSuccess;
}

Origin origin_of_job(const Job *job) {
    return (Origin){job->call.name, .host = job->call.site};
}

static LocatedBytes touch(Operation *piece, Elements elements, size_t size, size_t count,
                          bool write) {
    Allocation *allocation = allocation_at(elements.start);
    uint64_t offset = (uintptr_t)elements.start - (allocation ? allocation->buffer.address : 0);
    if (!elements.is_value) {
        PUSH(piece->footprints, {.buffer = allocation ? allocation->buffer.id : 0,
                                 .write = write,
                                 .bytes = size * count});
        PUSH(LAST(piece->footprints).ranges,
             {offset, size, count > 1 ? elements.stride : 0, count});
    }
    if (!elements.is_value && allocation)
        operation_note_distance(piece, allocation);
    return (LocatedBytes){allocation, allocation ? allocation->region.bytes + offset
                                                 : (uint8_t *)elements.start};
}

void move_elements(Operation *piece, Elements to, Elements from, size_t size, size_t count) {
    to.stride *= size;
    from.stride *= size;
    if (to.stride == size && from.stride == size) {
        size *= count;
        count = 1;
    }
    Copy copy = {{to.start, .row_pitch = to.stride},
                 {from.start, .row_pitch = from.stride},
                 {size, count, 1},
                 .kind = cudaMemcpyDefault};
    if (is_empty(copy.extent) || transfer_check_copy(&copy) != cudaSuccess)
        return;
    LocatedBytes source = touch(piece, from, size, count, false),
                 target = touch(piece, to, size, count, true);
    add_moving_cost(piece, size * count);
    for (size_t i = 0; i < count && !is_sampled_run();
         i++, source.bytes += from.stride, target.bytes += to.stride) {
        memmove(target.bytes, source.bytes, size);
        follow_copy(target, source, size);
    }
}

void add_moving_cost(Operation *piece, size_t bytes) {
    piece->cost.seconds += fill_cost(machine(), piece->device, 2 * (double)bytes).seconds;
    piece->cost.share = 1;
}
