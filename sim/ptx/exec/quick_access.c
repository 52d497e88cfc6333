// Loads and stores. Compiled once for each level of vector instructions.
#include "sim/ptx/check/race_check.h"
#include "sim/ptx/check/taint.h"
#include "sim/ptx/exec/address_runs.h"
#include "sim/ptx/forms/forms.h"

// What an instruction does, as constants where a handler is made for that shape.
typedef struct {
    bool store;
    StateSpace space; // SPACE_GLOBAL stands for every space with 64-bit addresses
    size_t size, count;
} AccessShape;

// All four elements in one loop, which compilers turn into a transposition of vectors.
ALWAYS_INLINE void move_quads(const Op *op, char *registers, bool store, u32 *memory, int lanes) {
    const uint32_t *places = store ? op->in + 1 : op->out;
    u32 *values[4];
    for (int element = 0; element < 4; element++)
        values[element] = (u32 *)(registers + places[element]);
#pragma GCC ivdep
    for (int i = 0; i < lanes; i++)
        for (int element = 0; element < 4; element++)
            if (store)
                memory[4 * i + element] = values[element][i];
            else
                values[element][i] = memory[4 * i + element];
}

// Moves the values of `lanes` lanes from `first` on, whose bytes lie `stride` apart.
ALWAYS_INLINE void move_values(const Op *op, char *registers, AccessShape shape, uint8_t *bytes,
                               size_t stride, int first, int lanes) {
    size_t lane_size = shape.size == 8 ? 8 : 4;
    if (shape.size == 4 && shape.count == 4 && stride > 0) {
        move_quads(op, registers + first * lane_size, shape.store, (u32 *)bytes, lanes);
        return;
    }
    for (size_t element = 0; element < shape.count; element++) {
        char *restrict values =
            registers + (shape.store ? op->in[1 + element] : op->out[element]) + first * lane_size;
        uint8_t *restrict memory = bytes + element * shape.size;
        if (shape.size == 4 && shape.store)
            for (int i = 0; i < lanes; i++)
                *(u32 *)(memory + i * stride) = ((u32 *)values)[i];
        else if (shape.size == 4)
            for (int i = 0; i < lanes; i++)
                ((u32 *)values)[i] = *(u32 *)(memory + i * stride);
        else if (shape.store)
            for (int i = 0; i < lanes; i++)
                memcpy(memory + i * stride, values + i * lane_size, shape.size);
        else
            for (int i = 0; i < lanes; i++) {
                u64 value = 0;
                memcpy(&value, memory + i * stride, shape.size);
                set_lane(values, shape.size == 8, i, value);
            }
    }
}

ALWAYS_INLINE uint8_t *quick_shared_bytes(const Warp *warp, u64 address, u64 length) {
    return address + length <= warp->grid->shared_bytes ? warp->block->shared + address : NULL;
}

// NULL unless the bytes lie in the region where this instruction pointed before, and its line
// does not depend on who called.
ALWAYS_INLINE uint8_t *quick_global_bytes(const Warp *warp, const Op *op, bool store, u64 address,
                                          u64 length) {
    PtxRegion *region = op->site->region;
    if (!region || (!op->line.file && warp->frame->call))
        return NULL;
    u64 offset = address - region->base;
    if (offset >= region->size || length > region->size - offset)
        return NULL;
    if (store)
        region->rewritten |= byte_set_add(&region->written, offset, length);
    else
        byte_set_add(&region->read, offset, length);
    reach_extend(&region->reaches.items[op->site->reach], offset, length);
    return region->bytes + offset;
}

ALWAYS_INLINE bool is_aligned(AccessShape shape, u64 address) {
    return (address & (shape.size * shape.count - 1)) == 0;
}

// Neighbouring lanes whose addresses are consecutive, or with a stride of 0 the same.
typedef struct {
    int first, lanes;
    u64 stride;
} Run;

// Moves a run's values, and looks for races and unwritten values.
ALWAYS_INLINE void serve_run(Warp *warp, const Op *op, char *registers, AccessShape shape,
                             uint8_t *bytes, Run run) {
    u64 address = shape.space < SPACE_LOCAL ? watched_address(warp, op, bytes) : 0;
    u32 length = (u32)(shape.size * shape.count + (u64)(run.lanes - 1) * run.stride);
    if (address && shape.store) {
        memcpy(warp->grid->before_store, bytes, length);
        warp->grid->after_store = bytes;
        if (op->strong)
            warp->grid->idle_lanes =
                lanes_at_unwritten(warp, op, bytes, run.stride, run.first, run.lanes);
    }
    move_values(op, registers, shape, bytes, run.stride, run.first, run.lanes);
    follow_taint(warp, op, shape.space == SPACE_GLOBAL, shape.store, bytes, length, run.stride,
                 run.first, run.lanes);
    if (address)
        (shape.store ? check_store : check_load)(warp, op, address, (u32)run.stride, run.first,
                                                 run.lanes);
}

// NULL leaves the run to the careful path.
ALWAYS_INLINE uint8_t *quick_bytes(const Warp *warp, const Op *op, AccessShape shape, Run run,
                                   u64 address, SectorTally *tally) {
    u64 width = shape.size * shape.count, length = width + (u64)(run.lanes - 1) * run.stride;
    if (!is_aligned(shape, address) || shape.space >= SPACE_LOCAL)
        return NULL;
    if (shape.space == SPACE_SHARED)
        return quick_shared_bytes(warp, address, length);
    uint8_t *bytes = quick_global_bytes(warp, op, shape.store, address, length);
    if (bytes && !op->site->region->read_only)
        tally_add(tally, sectors_of(address, length), (u64)run.lanes * width);
    if (!bytes && op->space == SPACE_GENERIC && space_of(address) == SPACE_SHARED)
        return quick_shared_bytes(warp, (u32)address, length);
    return bytes;
}

ALWAYS_INLINE u64 lane_address(const Op *op, const char *registers, AccessShape shape, int lane) {
    if (shape.space == SPACE_GLOBAL)
        return INPUT(u64, 0)[lane] + (u64)op->value;
    return (u32)(INPUT(u32, 0)[lane] + (u32)op->value);
}

// The run that starts at the first of the lanes `left`. Lanes that store to one address go one by
// one, since they may race with each other.
ALWAYS_INLINE Run next_run(const void *bases, AccessShape shape, u32 left) {
    bool wide = shape.space == SPACE_GLOBAL;
    int first = first_lane(left);
    if ((wide || shape.space == SPACE_SHARED) && (left >> first & 2)) {
        u64 stride = get_lane(bases, wide, first + 1) - get_lane(bases, wide, first);
        if (stride == shape.size * shape.count || (stride == 0 && !shape.store))
            return (Run){first, run_length(bases, wide, left, stride), stride};
    }
    return (Run){first, 1, 0};
}

// Each lane has a stack of its own, so there are no runs. Returns the lanes that it could not
// serve.
ALWAYS_INLINE u32 access_stacks(const Warp *warp, const Op *op, char *registers,
                                AccessShape shape) {
    u64 window = shape.space == SPACE_LOCAL ? 0 : window_of(SPACE_LOCAL);
    u64 top = stack_top(warp->frame), width = shape.size * shape.count;
    u32 left = 0;
    FOR_LANES_IN (lane, warp->active) {
        u64 address = lane_address(op, registers, shape, lane) - window;
        if (address >= top || width > top - address || !is_aligned(shape, address)) {
            left |= 1U << lane;
            continue;
        }
        uint8_t *bytes = lane_stack(warp, lane) + address;
        if (!shape.store && any_poisoned_word(bytes, width)) {
            left |= 1U << lane;
            continue;
        }
        move_values(op, registers, shape, bytes, 0, lane, 1);
        if (shape.store && shape.size >= sizeof(u32) && any_poisoned_word(bytes, width))
            warp->grid->poison_is_data = true;
    }
    return left;
}

ALWAYS_INLINE bool starts_on_stack(const Warp *warp, const Op *op, const char *registers,
                                   AccessShape shape) {
    if (shape.space != SPACE_GLOBAL)
        return shape.space == SPACE_LOCAL;
    return op->space == SPACE_GENERIC &&
           space_of(lane_address(op, registers, shape, first_lane(warp->active))) == SPACE_LOCAL;
}

ALWAYS_INLINE void access_runs(Warp *warp, const Op *op, char *registers, AccessShape shape) {
    u32 left = !warp->tainted && starts_on_stack(warp, op, registers, shape)
                   ? access_stacks(warp, op, registers, shape)
                   : warp->active;
    warp->grid->progress += shape.store && left; // no other thread can be waiting for a stack
    size_t width = shape.size * shape.count;
    SectorTally tally;
    tally_start(&tally);
    while (left) {
        Run run = next_run(INPUT(u64, 0), shape, left);
        u64 address = lane_address(op, registers, shape, run.first);
        uint8_t *bytes = quick_bytes(warp, op, shape, run, address, &tally);
        if (!bytes) {
            run.lanes = 1;
            bytes = access_counted(warp, op, run.first, address, width, &tally);
        }
        if (run.lanes == 1)
            serve_run(warp, op, registers, shape, bytes, (Run){run.first, 1, 0});
        else if (run.stride == 0)
            serve_run(warp, op, registers, shape, bytes, (Run){run.first, run.lanes, 0});
        else
            serve_run(warp, op, registers, shape, bytes, (Run){run.first, run.lanes, width});
        left &= (u32)(~0ULL << (run.first + run.lanes));
    }
    if (shape.space == SPACE_GLOBAL)
        tally_finish(warp, &tally, &op->site->traffic);
}

// The commonest case by far: the whole warp, at consecutive addresses.
ALWAYS_INLINE bool access_whole_warp(Warp *warp, const Op *op, char *registers, AccessShape shape) {
    bool global = shape.space == SPACE_GLOBAL;
    size_t width = shape.size * shape.count, length = LANES * width;
    u64 address = lane_address(op, registers, shape, 0);
    if (warp->active != ALL_LANES || !is_aligned(shape, address) ||
        !is_one_run(INPUT(u64, 0), global, width))
        return false;
    uint8_t *bytes = global ? quick_global_bytes(warp, op, shape.store, address, length)
                            : quick_shared_bytes(warp, address, length);
    if (!bytes)
        return false;
    if (global && !op->site->region->read_only) {
        op->site->traffic.bytes += length;
        op->site->traffic.sectors += length / SECTOR_BYTES + (address % SECTOR_BYTES != 0);
    }
    serve_run(warp, op, registers, shape, bytes, (Run){0, LANES, width});
    warp->grid->progress += shape.store;
    return true;
}

// The load that a stencil is made of: a word for each lane of a whole warp, from a buffer that
// needs no check. The words are consecutive, but a lane at either end may repeat its neighbour's,
// as at the edge of a domain.
ALWAYS_INLINE bool load_plain_row(const Warp *warp, const Op *op, char *registers) {
    enum { WORD = sizeof(u32), LENGTH = LANES * WORD, PART = LANES / 4 };
    typedef u32 Part __attribute__((vector_size(PART * WORD), aligned(WORD)));
    AccessSite *site = op->site;
    PtxRegion *region = site->region;
    if (warp->active != ALL_LANES || warp->tainted || !region || region->watched ||
        region->read_only || region->unwritten.sound.words || !op->line.file || warp->repeats)
        return false;
    const u64 *bases = INPUT(u64, 0);
    u64 line = bases[1] - WORD, offset = line + (u64)op->value - region->base;
    u64 skipped = bases[0] - line, cut = line + LENGTH - WORD - bases[LANES - 1];
    if ((skipped | cut) & ~(u64)WORD || (line + (u64)op->value) % WORD != 0 ||
        offset >= region->size || LENGTH > region->size - offset || !is_run_within(bases, WORD))
        return false;
    const u32 *words = (const u32 *)(region->bytes + offset);
    const Part *from = (const Part *)words;
    Part *to = (Part *)(registers + op->out[0]), first = from[0], last = from[3];
    first[0] = words[skipped / WORD];
    last[PART - 1] = words[LANES - 1 - cut / WORD];
    to[0] = first;
    to[1] = from[1];
    to[2] = from[2];
    to[3] = last;
    u64 start = offset + skipped, length = LENGTH - skipped - cut;
    byte_set_add_long(&region->read, start, length);
    reach_extend(&region->reaches.items[site->reach], start, length);
    Sectors sectors = sectors_of(region->base + start, length);
    site->traffic.bytes += LENGTH;
    site->traffic.sectors += sectors.last - sectors.first + 1;
    return true;
}

#define QUICK_ACCESS(direction, store, place, space, size, count)                                  \
    __attribute__((noinline)) static const Op *runs_##direction##place##size##count(HANDLER) {     \
        access_runs(warp, op, registers, (AccessShape){store, space, size, count});                \
        return op + 1;                                                                             \
    }                                                                                              \
    __attribute__((noinline)) static const Op *whole_##direction##place##size##count(HANDLER) {    \
        if (access_whole_warp(warp, op, registers, (AccessShape){store, space, size, count}))      \
            return op + 1;                                                                         \
        return runs_##direction##place##size##count(warp, op, registers, out);                     \
    }                                                                                              \
    static const Op *run_##direction##place##size##count(HANDLER) {                                \
        if (!(store) && (space) == SPACE_GLOBAL && (size) == 4 && (count) == 1 &&                  \
            load_plain_row(warp, op, registers))                                                   \
            return op + 1;                                                                         \
        return whole_##direction##place##size##count(warp, op, registers, out);                    \
    }                                                                                              \
    ENTER_HANDLER("%" #direction "." #place "." #size "." #count,                                  \
                  run_##direction##place##size##count)

#define QUICK_ACCESSES(place, space, size, count)                                                  \
    QUICK_ACCESS(load, false, place, space, size, count)                                           \
    QUICK_ACCESS(store, true, place, space, size, count)

QUICK_ACCESSES(global, SPACE_GLOBAL, 4, 1)
QUICK_ACCESSES(global, SPACE_GLOBAL, 4, 4)
QUICK_ACCESSES(global, SPACE_GLOBAL, 8, 1)
QUICK_ACCESSES(shared, SPACE_SHARED, 4, 1)
QUICK_ACCESSES(shared, SPACE_SHARED, 4, 4)
QUICK_ACCESSES(shared, SPACE_SHARED, 8, 1)

// Arguments and results pass through the stack, so calls are made of these.
#define STACK_ACCESS(direction, store, size)                                                       \
    static const Op *run_##direction##_local##size(HANDLER) {                                      \
        access_runs(warp, op, registers, (AccessShape){store, SPACE_LOCAL, size, 1});              \
        return op + 1;                                                                             \
    }                                                                                              \
    ENTER_HANDLER("%" #direction ".local." #size ".1", run_##direction##_local##size)
STACK_ACCESS(load, false, 4)
STACK_ACCESS(load, false, 8)
STACK_ACCESS(store, true, 4)
STACK_ACCESS(store, true, 8)

static const Op *run_any_access(HANDLER) {
    StateSpace space =
        has_wide_addresses((StateSpace)op->space) ? SPACE_GLOBAL : (StateSpace)op->space;
    bool store = op->site->traffic.write;
    access_runs(warp, op, registers, (AccessShape){store, space, op->size, op->count});
    return op + 1;
}
ENTER_HANDLER("%load", run_any_access)
ENTER_HANDLER("%store", run_any_access)
