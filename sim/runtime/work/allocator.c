#include "sim/runtime/work/allocator.h"

#include "sim/runtime/memory/address_map.h"
#include "sim/runtime/memory/backing.h"
#include "sim/runtime/memory/overflow.h"
#include "sim/runtime/memory/unwritten_values.h"
#include "sim/runtime/ranks/gpu_memory.h"
#include "sim/runtime/recording/host_accesses.h"
#include "sim/runtime/recording/live_clock.h"
#include "sim/runtime/recording/threads.h"
#include "sim/runtime/work/flags.h"
#include "sim/runtime/work/sharing.h"
#include "sim/trace/writer.h"

enum { GRANULE_BYTES = 512, FREED_KEPT = 256 };

static Allocation *freed[FREED_KEPT];
static size_t freed_count;
static uint64_t host_used_bytes, unlimited_bytes;

const Allocation *allocation_near(uint64_t address) {
    const Allocation *live = live_allocation_near(address);
    if (live)
        return live;
    for (size_t age = 1; age <= FREED_KEPT && age <= freed_count; age++)
        if (is_near(freed[(freed_count - age) % FREED_KEPT], address))
            return freed[(freed_count - age) % FREED_KEPT];
    return NULL;
}

// The tally that an allocation of this kind counts towards, and the room left in it.
static uint64_t *tally_of(MemoryKind kind, Device *device, uint64_t *room) {
    switch (kind) {
    case MEMORY_DEVICE:
        *room = device_free_bytes(device);
        return &device->used_bytes;
    case MEMORY_HEAP:
        *room = device->context.limits[cudaLimitMallocHeapSize] - device->context.heap_used_bytes;
        return &device->context.heap_used_bytes;
    case MEMORY_PINNED:
    case MEMORY_MANAGED:
        *room = machine()->host_memory_bytes - host_used_bytes;
        return &host_used_bytes;
    default:
        *room = UINT64_MAX;
        return &unlimited_bytes;
    }
}

static uint64_t charge_for(MemoryKind kind, uint64_t size) {
    return round_up(size, kind == MEMORY_HEAP ? 16 : GRANULE_BYTES);
}

Buffer buffer_record(Buffer buffer) {
    static uint32_t last_id;
    buffer.id = ++last_id;
    buffer.site = call_site();
    Buffer in_node = buffer;
    in_node.device = physical_gpu(buffer.device);
    trace_write_buffer(&in_node);
    return buffer;
}

Allocation *allocation_add(Buffer buffer, uint8_t *bytes) {
    buffer.address = on_device(buffer.kind) ? take_device_addresses(buffer.size) : (uintptr_t)bytes;
    Allocation *allocation = NEW(Allocation);
    allocation->buffer = buffer_record(buffer);
    allocation->region = (PtxRegion){.base = buffer.address,
                                     .size = buffer.size,
                                     .bytes = bytes,
                                     .on_host = !on_device(buffer.kind)};
    allocation->preferred_location = cudaInvalidDeviceId;
    address_map_add(allocation);
    clock_note_buffer(&allocation->buffer);
    return allocation;
}

static Allocation *add(MemoryKind kind, const Device *device, uint8_t *bytes, uint64_t size) {
    Allocation *allocation =
        allocation_add((Buffer){.kind = kind, .device = device->index, .size = size}, bytes);
    follow_allocation(allocation);
    this_thread.knows_gpu |= kind == MEMORY_DEVICE;
    return allocation;
}

static bool is_watched_on_host(MemoryKind kind) {
    return (kind == MEMORY_PINNED || kind == MEMORY_MANAGED) && watch != &no_watch;
}

Allocation *allocation_create(MemoryKind kind, Device *device, uint64_t size) {
    uint64_t room, *tally = tally_of(kind, device, &room);
    if (is_sampled_run())
        check_allocation_size(size);
    if (size > room || charge_for(kind, size) > room)
        return NULL;
    if (kind == MEMORY_DEVICE && !gpu_memory_take(device->index, charge_for(kind, size)))
        return NULL;
    uint8_t *bytes = backing_create(size, on_device(kind));
    if (!bytes)
        stop_at_call(NULL, "a further %s, which this computer refuses to map",
                     human_bytes((double)size).text);
    *tally += charge_for(kind, size);
    Allocation *allocation = add(kind, device, bytes, size);
    if (is_watched_on_host(kind))
        host_takes(call_site(), allocation->buffer.id, bytes, size);
    return allocation;
}

void allocation_join_pool(Allocation *allocation, Pool *pool) {
    allocation->pool = pool;
    pool->used_bytes += allocation->buffer.size;
    if (pool->most_used_bytes < pool->used_bytes)
        pool->most_used_bytes = pool->used_bytes;
}

Allocation *allocation_register(void *bytes, uint64_t size) {
    unlimited_bytes += charge_for(MEMORY_REGISTERED, size);
    return add(MEMORY_REGISTERED, current_device(), bytes, size);
}

// A running kernel may still hold a freed allocation's region, so parts of it go later.
static void release_unless_held(Allocation *allocation) {
    if (allocation->in_launch || allocation->parked_users > 0 || !allocation->freed)
        return;
    ptx_region_free_sets(&allocation->region);
    unwritten_free(&allocation->region.unwritten);
    if (allocation->forgotten)
        free(allocation);
}

void allocation_leave_launch(Allocation *allocation) {
    allocation->in_launch = false;
    release_unless_held(allocation);
}

void allocation_free(Allocation *allocation) {
    const Buffer *buffer = &allocation->buffer;
    if (is_watched_on_host(buffer->kind)) {
        host_gives_back(NULL, allocation->region.bytes, buffer->size);
        thread_record_pending();
    }
    address_map_remove(allocation);
    follow_free(allocation);
    uint64_t room, *tally = tally_of(buffer->kind, device_at(buffer->device), &room);
    *tally -= buffer->is_alias ? 0 : charge_for(buffer->kind, buffer->size);
    if (buffer->kind == MEMORY_DEVICE && !buffer->is_alias)
        gpu_memory_give_back(buffer->device, charge_for(buffer->kind, buffer->size));
    if (allocation->pool)
        allocation->pool->used_bytes -= buffer->size;
    flags_forget(allocation);
    if (allocation->shared)
        sharing_end(allocation);
    else if (buffer->kind != MEMORY_REGISTERED)
        backing_free(allocation->region.bytes, buffer->size, on_device(buffer->kind));
    allocation->region.size = 0;
    allocation->freed = true;
    allocation->freed_at = call_site();

    Allocation **slot = &freed[freed_count++ % FREED_KEPT], *oldest = *slot;
    *slot = allocation;
    release_unless_held(allocation);
    if (oldest) {
        oldest->forgotten = true;
        release_unless_held(oldest);
    }
}

void allocations_free_all(const Device *device) {
    Allocations live = address_map_list();
    FOR_EACH (slot, live) {
        Allocation *allocation = *slot;
        bool managed_variable = allocation->permanent && allocation->buffer.kind == MEMORY_MANAGED;
        if (allocation->buffer.device == device->index && !managed_variable && !allocation->pool &&
            !allocation->buffer.is_alias)
            allocation_free(allocation);
    }
    LIST_FREE(live);
}

bool can_reach(const Device *device, const Allocation *allocation) {
    const Buffer *buffer = &allocation->buffer;
    if (allocation->opened)
        return allocation->opened_on == device->index;
    if (allocation->pool)
        return allocation->pool->reached_by[device->index];
    return !on_device(buffer->kind) || buffer->is_alias || buffer->device == device->index ||
           device->context.peer_enabled[buffer->device];
}
