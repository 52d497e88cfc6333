// The calls that allocate and free symmetric memory, and register other memory.
#include "sim/runtime/graph/capture_rules.h"
#include "sim/runtime/graph/enqueue.h"
#include "sim/runtime/nvshmem/host_collectives.h"
#include "sim/runtime/nvshmem/side_streams.h"
#include "sim/runtime/nvshmem/startup.h"
#include "sim/runtime/nvshmem/symmetric.h"
#include "sim/runtime/queue/job.h"
#include "sim/runtime/recording/live_clock.h"
#include "sim/runtime/work/allocator.h"
#include "sim/trace/nvshmem_notes.h"

static Allocation *allocate_own(size_t bytes, bool zeroed) {
    Allocation *own = allocation_create(MEMORY_DEVICE, own_device(), bytes);
    if (!own)
        return NULL;
    own->permanent = true;
    clock_run_allocation(MEMORY_DEVICE, bytes);
    note_purpose(own, SYMMETRIC_OBJECT);
    if (zeroed)
        enqueue_fill(stream_for_collectives(),
                     (Fill){{.start = allocation_pointer(own)}, {bytes, 1, 1}, .value_bytes = 1});
    return own;
}

static void *allocate_symmetric(size_t bytes, bool zeroed) {
    static int objects;
    finish_starting();
    if (bytes == 0 || check_unsafe_call() != cudaSuccess)
        return NULL;
    Allocation *own = allocate_own(bytes, zeroed);
    Card card = own ? allocation_export(own) : (Card){0}, cards[MOST_RANKS];
    meet_on_host(NVSHMEM_TEAM_WORLD, (Purpose){MEET_TO_ALLOCATE, .count = bytes}, card, cards);
    for (int pe = 0; pe < world.size; pe++) {
        if (cards[pe].size > 0)
            continue;
        if (own)
            allocation_free(own);
        else
            warn_of_failure(cudaErrorMemoryAllocation);
        return NULL;
    }
    SymmetricObject object = {.number = ++objects};
    for (int pe = 0; pe < world.size; pe++) {
        Allocation *copy = pe == world.me ? own : allocation_import(cards[pe]);
        if (!copy) // its PE has ended after an error
            end_this_pe();
        copy->is_symmetric = true;
        object.copies[pe] = allocation_pointer(copy);
    }
    symmetric_add(&object);
    return object.copies[world.me];
}

void *nvshmem_malloc(size_t bytes) {
    ENTER_NVSHMEM(__func__);
    return allocate_symmetric(bytes, false);
}

void *nvshmem_calloc(size_t count, size_t bytes) {
    ENTER_NVSHMEM(__func__);
    size_t total;
    return allocate_symmetric(__builtin_mul_overflow(count, bytes, &total) ? SIZE_MAX : total,
                              true);
}

// Every device allocation starts a page.
void *nvshmem_align(size_t alignment, size_t bytes) {
    ENTER_NVSHMEM(__func__);
    Origin origin = origin_on_host();
    if (alignment == 0 || (alignment & (alignment - 1)) != 0)
        complain(&origin, MISUSE, "The alignment comes first, then the size.",
                 "is given an alignment of %zu, which is no power of two", alignment);
    else if (alignment > GPU_PAGE_BYTES)
        stop_at_call(NULL, "an alignment of over %s", human_bytes(GPU_PAGE_BYTES).text);
    return allocate_symmetric(bytes, false);
}

static void refuse_to_free(const Origin *origin, const void *memory) {
    const Allocation *near = allocation_near((uintptr_t)memory);
    Finding finding = finding_about(origin, "bad-free", NULL);
    if (near) {
        locate(&finding, near->buffer.site, "allocated here");
        locate(&finding, near->freed_at, "freed here");
    }
    report(&finding, "%s is given %s", origin->name,
           near && near->freed ? "memory that has been freed"
                               : "a pointer that nvshmem_malloc did not return");
}

// The barrier waits for no stream, so work that may still use the memory is a use after the free.
static void record_free(const Allocation *own) {
    Operation operation = operation_begin(OPERATION_FREE, own->buffer.device, HOST);
    operation_touch(&operation, own, 0, own->buffer.size, true);
    LAST(operation.footprints).allocation = true;
    operation_record(&operation);
    clock_run_allocation(MEMORY_DEVICE, own->buffer.size);
}

void nvshmem_free(void *memory) {
    ENTER_NVSHMEM(__func__);
    Origin origin = origin_on_host();
    require_pes(&origin);
    if (!memory || check_unsafe_call() != cudaSuccess)
        return;
    const SymmetricObject *object = symmetric_object_at(memory);
    if (!object || object->copies[world.me] != memory) {
        refuse_to_free(&origin, memory);
        end_this_pe();
    }
    meet_on_host(NVSHMEM_TEAM_WORLD, (Purpose){MEET_TO_FREE, .count = (uint64_t)object->number},
                 (Card){0}, NULL);
    record_free(allocation_at(memory));
    symmetric_remove(symmetric_object_at(memory));
}

int nvshmemx_buffer_register(void *memory, size_t bytes) {
    ENTER_NVSHMEM(__func__);
    return memory && bytes > 0 && register_memory(memory, bytes) ? 0 : NVSHMEMX_ERROR_INVALID_VALUE;
}

int nvshmemx_buffer_unregister(void *memory) {
    ENTER_NVSHMEM(__func__);
    return unregister_memory(memory) ? 0 : NVSHMEMX_ERROR_INVALID_VALUE;
}

void nvshmemx_buffer_unregister_all(void) {
    ENTER_NVSHMEM(__func__);
    unregister_all_memory();
}
