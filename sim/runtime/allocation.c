#include "sim/runtime/allocation.h"

#include "sim/runtime/backing.h"
#include "sim/trace/writer.h"

// Linux puts nothing here unless asked to.
#define DEVICE_SPACE_START 0x200000000000ULL
#define DEVICE_SPACE_END 0x400000000000ULL

enum { GRANULE_BYTES = 512, FREED_KEPT = 256, HOST_NEAR_BYTES = 4096 };

static LIST(Allocation *) live; // by address
static Allocation *freed[FREED_KEPT];
static size_t freed_count;
static uint64_t host_used_bytes;

static uint64_t end_of(const Allocation *allocation) {
    return allocation->buffer.address + allocation->buffer.size;
}

static size_t first_ending_after(uint64_t address) {
    size_t low = 0, high = live.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (end_of(live.items[middle]) > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

Allocation *allocation_overlapping(uint64_t address, uint64_t size) {
    size_t index = first_ending_after(address);
    if (index == live.count)
        return NULL;
    uint64_t start = live.items[index]->buffer.address;
    return start <= address || start - address < size ? live.items[index] : NULL;
}

Allocation *allocation_at(const void *pointer) {
    return allocation_overlapping((uintptr_t)pointer, 1);
}

bool is_device_address(uint64_t address) {
    return address >= DEVICE_SPACE_START - GPU_PAGE_BYTES && address < DEVICE_SPACE_END;
}

// The gap after a buffer is as large as the buffer, so an overrun by less still belongs to it.
static uint64_t gap_after(uint64_t size) {
    return round_up(size, GPU_PAGE_BYTES) + 2ULL * GPU_PAGE_BYTES;
}

static uint64_t take_device_addresses(uint64_t size) {
    static uint64_t next = DEVICE_SPACE_START;
    uint64_t span = round_up(size, GPU_PAGE_BYTES) + gap_after(size);
    for (;;) {
        if (next + span > DEVICE_SPACE_END)
            next = DEVICE_SPACE_START;
        const Allocation *in_the_way = allocation_overlapping(next, span);
        if (!in_the_way)
            break;
        next = round_up(end_of(in_the_way), GPU_PAGE_BYTES) + gap_after(in_the_way->buffer.size);
    }
    next += span;
    return next - span;
}

static bool is_near(const Allocation *allocation, uint64_t address) {
    const Buffer *buffer = &allocation->buffer;
    uint64_t before = on_device(buffer->kind) ? GPU_PAGE_BYTES : HOST_NEAR_BYTES;
    uint64_t after = on_device(buffer->kind) ? gap_after(buffer->size) - GPU_PAGE_BYTES : before;
    return address + before >= buffer->address && address < end_of(allocation) + after;
}

const Allocation *allocation_near(uint64_t address) {
    size_t next = first_ending_after(address);
    if (next < live.count && is_near(live.items[next], address))
        return live.items[next];
    if (next > 0 && is_near(live.items[next - 1], address))
        return live.items[next - 1];
    for (size_t age = 1; age <= FREED_KEPT && age <= freed_count; age++)
        if (is_near(freed[(freed_count - age) % FREED_KEPT], address))
            return freed[(freed_count - age) % FREED_KEPT];
    return NULL;
}

// The tally that an allocation of this kind counts towards, if any, and the room left in it.
static uint64_t *tally_of(MemoryKind kind, Device *device, uint64_t *room) {
    Context *context = &device->context;
    switch (kind) {
    case MEMORY_DEVICE:
        *room = device_free_bytes(device);
        return &context->used_bytes;
    case MEMORY_HEAP:
        *room = context->limits[cudaLimitMallocHeapSize] - context->heap_used_bytes;
        return &context->heap_used_bytes;
    case MEMORY_PINNED:
    case MEMORY_MANAGED:
        *room = machine()->host_memory_bytes - host_used_bytes;
        return &host_used_bytes;
    default:
        *room = UINT64_MAX;
        return NULL;
    }
}

static uint64_t charge_for(MemoryKind kind, uint64_t size) {
    return round_up(size, kind == MEMORY_HEAP ? 16 : GRANULE_BYTES);
}

static Allocation *add(MemoryKind kind, const Device *device, uint8_t *bytes, uint64_t size) {
    static uint32_t last_id;
    uint64_t address = on_device(kind) ? take_device_addresses(size) : (uintptr_t)bytes;
    Allocation *allocation = NEW(Allocation);
    allocation->buffer = (Buffer){++last_id, kind, device->index, address, size, call_site()};
    allocation->region = (PtxRegion){.base = address, .size = size, .bytes = bytes};
    allocation->preferred_location = cudaInvalidDeviceId;
    size_t index = first_ending_after(address);
    PUSH(live, allocation);
    memmove(live.items + index + 1, live.items + index,
            (live.count - 1 - index) * sizeof(Allocation *));
    live.items[index] = allocation;
    trace_write_buffer(&allocation->buffer);
    return allocation;
}

// Kernels may make many thousands of heap allocations: too many for a mapping each.
static uint8_t *take_bytes(MemoryKind kind, uint64_t size) {
    return kind == MEMORY_HEAP ? memset(allocate_aligned(size), 0xff, size)
                               : backing_create(size, on_device(kind));
}

Allocation *allocation_create(MemoryKind kind, Device *device, uint64_t size) {
    uint64_t room, *tally = tally_of(kind, device, &room);
    uint8_t *bytes = size <= room && charge_for(kind, size) <= room ? take_bytes(kind, size) : NULL;
    if (!bytes)
        return NULL;
    if (tally)
        *tally += charge_for(kind, size);
    return add(kind, device, bytes, size);
}

Allocation *allocation_register(void *bytes, uint64_t size) {
    return add(MEMORY_REGISTERED, current_device(), bytes, size);
}

void allocation_free(Allocation *allocation) {
    const Buffer *buffer = &allocation->buffer;
    size_t index = first_ending_after(buffer->address);
    memmove(live.items + index, live.items + index + 1,
            (--live.count - index) * sizeof(Allocation *));
    uint64_t room, *tally = tally_of(buffer->kind, device_at(buffer->device), &room);
    if (tally)
        *tally -= charge_for(buffer->kind, buffer->size);
    if (buffer->kind == MEMORY_HEAP)
        free(allocation->region.bytes);
    else if (buffer->kind != MEMORY_REGISTERED)
        backing_free(allocation->region.bytes, buffer->size);
    allocation->region.size = 0; // a running kernel may still hold the region
    allocation->freed = true;
    allocation->freed_at = call_site();

    Allocation **oldest = &freed[freed_count++ % FREED_KEPT];
    if (*oldest && !(*oldest)->in_launch)
        free(*oldest);
    *oldest = allocation;
    if (!allocation->in_launch) {
        byte_set_free(&allocation->region.read);
        byte_set_free(&allocation->region.written);
    }
}

void allocations_free_all(const Device *device) {
    for (size_t i = live.count; i-- > 0;) {
        Allocation *allocation = live.items[i];
        bool outlives_reset = allocation->permanent && allocation->buffer.kind == MEMORY_MANAGED;
        if (allocation->buffer.device == device->index && !outlives_reset)
            allocation_free(allocation);
    }
}

bool can_reach(const Device *device, const Allocation *allocation) {
    const Buffer *buffer = &allocation->buffer;
    return !on_device(buffer->kind) || buffer->device == device->index ||
           device->context.peer_enabled[buffer->device];
}

Phrase describe_allocation(const Allocation *allocation) {
    const Buffer *buffer = &allocation->buffer;
    Phrase size = human_bytes((double)buffer->size);
    if (on_device(buffer->kind))
        return phrase("a %s of %s on GPU %d",
                      buffer->kind == MEMORY_VARIABLE ? "variable" : "buffer", size.text,
                      buffer->device);
    return phrase("a %s buffer of %s", memory_kind_names[buffer->kind], size.text);
}
