// How marks pass between registers and memory.
#include "sim/ptx/check/taint.h"

void taint_start_block(const Grid *grid, Block *block) {
    memset(block->shared + grid->shared_bytes, grid->follows_values ? MARK_NEVER_WRITTEN : 0,
           grid->shared_bytes);
}

void taint_start_frame(const Warp *warp, const Frame *frame) {
    const Function *function = frame->function;
    size_t start = round_up(function->locals_start, sizeof(u32));
    size_t end = function->locals_end / sizeof(u32) * sizeof(u32);
    FOR_LANES_IN (lane, start < end && warp->grid->follows_values ? frame->lanes : 0) {
        uint8_t *bytes = lane_stack(warp, lane) + frame->stack_base + start;
        fill_with_host_poison(bytes, end - start);
        if (warp->tainted)
            memset(stack_marks(warp, bytes), 0, end - start);
    }
}

static bool is_new_local(const Warp *warp, const uint8_t *bytes, size_t size) {
    return is_on_stack(warp, bytes) && is_in_poisoned_word(bytes) &&
           is_in_poisoned_word(bytes + size - 1) && !warp->grid->poison_is_data &&
           warp->grid->follows_values && (!warp->tainted || !*stack_marks(warp, bytes));
}

bool loads_new_local(const Warp *warp, bool store, const uint8_t *bytes, size_t length) {
    bool has_poison = is_on_stack(warp, bytes) && any_poisoned_word(bytes, length);
    warp->grid->poison_is_data |= has_poison && store;
    return has_poison && !store;
}

static void taint_block(Warp *warp) {
    const Grid *grid = warp->grid;
    Block *block = warp->block;
    for (Warp *each = block->warps; each < block->warps + grid->warps_per_block; each++) {
        each->tainted = true;
        if (each->stack)
            memset(stack_marks(each, each->stack), 0, LANES * each->stack_size);
    }
}

static bool lies_in(const uint8_t *bytes, const uint8_t *start, size_t size) {
    return (uintptr_t)bytes - (uintptr_t)start < size;
}

// For shared memory, and a tainted warp's local memory; NULL for any other.
static Mark *own_marks(const Warp *warp, const uint8_t *bytes) {
    if (is_in_shared(warp, bytes))
        return shared_marks(warp, bytes);
    return warp->tainted && is_on_stack(warp, bytes) ? stack_marks(warp, bytes) : NULL;
}

static PtxRegion *region_of(const Op *op, const uint8_t *bytes) {
    PtxRegion *region = op->site ? op->site->region : NULL;
    return region && lies_in(bytes, region->bytes, region->size) ? region : NULL;
}

static Mark first_load(Warp *warp, const Op *op, int lane, const PtxRegion *region, u64 offset) {
    AccessSite *site = op->site ? op->site : &(AccessSite){0};
    if (site->unwritten_region != region || !op->line.file) {
        const PtxHost *host = &warp->grid->launch->host;
        PtxThread where = describe_thread(warp, op, lane);
        site->unwritten_region = region;
        site->origin = host->unwritten_loaded(host->context, &where, region->base + offset);
    }
    return site->origin;
}

static Mark load_own(Warp *warp, const Op *op, int lane, const uint8_t *bytes, size_t size) {
    static const PtxRegion shared = {.base = WINDOWS + ((u64)SPACE_SHARED << 32)};
    static const PtxRegion local = {.base = WINDOWS + ((u64)SPACE_LOCAL << 32)};
    if (is_new_local(warp, bytes, size))
        return first_load(warp, op, lane, &local, (u64)(bytes - lane_stack(warp, lane)));
    const Mark *marks = own_marks(warp, bytes);
    if (!marks || !marks[0] || memchr(marks, 0, size))
        return 0;
    if (marks[0] != MARK_NEVER_WRITTEN)
        return marks[0];
    return first_load(warp, op, lane, &shared, (u64)(bytes - warp->block->shared));
}

static bool is_all_unsound(const PtxRegion *region, u64 offset, size_t size) {
    for (u64 at = offset; at < offset + size; at++)
        if (!has_unsound(&region->unwritten, at, 1) ||
            (region->on_host && !is_in_poisoned_word(region->bytes + at)))
            return false;
    return true;
}

static Mark load_global(Warp *warp, const Op *op, int lane, const PtxRegion *region, u64 offset,
                        size_t size) {
    if (!is_all_unsound(region, offset, size))
        return 0;
    Mark mark = region->unwritten.marks ? region->unwritten.marks[offset] : 0;
    mark = mark ? mark : first_load(warp, op, lane, region, offset);
    // The caller adds what host code has written only when it hears of a load.
    return !region->on_host || is_all_unsound(region, offset, size) ? mark : 0;
}

Mark taint_load(Warp *warp, const Op *op, int lane, const uint8_t *bytes, size_t size) {
    const PtxRegion *region = region_of(op, bytes);
    Mark mark = region ? load_global(warp, op, lane, region, (u64)(bytes - region->bytes), size)
                       : load_own(warp, op, lane, bytes, size);
    if (mark && !warp->tainted)
        taint_block(warp);
    return mark;
}

static bool starts_following(Warp *warp) {
    if (warp->grid->follows_values && !warp->tainted)
        taint_block(warp);
    return warp->grid->follows_values;
}

Mark taint_absent_lane(Warp *warp, const Op *op, int lane, int source) {
    const PtxHost *host = &warp->grid->launch->host;
    if (!starts_following(warp))
        return 0;
    PtxThread where = describe_thread(warp, op, lane);
    // Its bytes are no poison, so host code's read of them would not show.
    return host->absent_lane_read(host->context, &where, source) | MARK_COMPUTED;
}

Mark taint_unset_variable(Warp *warp, const Op *op, int lane) {
    const PtxHost *host = &warp->grid->launch->host;
    if (!starts_following(warp))
        return 0;
    PtxThread where = describe_thread(warp, op, lane);
    return host->unset_variable_read(host->context, &where);
}

void taint_store(Warp *warp, const Op *op, int lane, const uint8_t *bytes, size_t size, Mark mark) {
    PtxRegion *region = region_of(op, bytes);
    Mark *marks = region ? NULL : own_marks(warp, bytes);
    if (marks)
        memset(marks, mark, size);
    else if (region && !mark)
        make_sound(&region->unwritten, (u64)(bytes - region->bytes), size);
    else if (region && !region->on_host)
        make_unsound(&region->unwritten, region->size, (u64)(bytes - region->bytes), size, mark);
    else if (region && mark & MARK_COMPUTED)
        taint_matters(warp, op, (Taint){1U << lane, mark}, ALL_LANES, PTX_USE_HOST);
}

static bool has_marks(const Warp *warp, const Op *op, const uint8_t *bytes, size_t length) {
    PtxRegion *region = region_of(op, bytes);
    if (!region) {
        if (is_on_stack(warp, bytes) && any_poisoned_word(bytes, length))
            return true;
        const Mark *marks = own_marks(warp, bytes);
        return marks && any_marked(marks, length);
    }
    u64 offset = (u64)(bytes - region->bytes);
    if (region->on_host && region->unwritten.sound.words && !any_poisoned_word(bytes, length))
        make_sound(&region->unwritten, offset, length);
    return has_unsound(&region->unwritten, offset, length);
}

u32 lanes_at_unwritten(const Warp *warp, const Op *op, const uint8_t *bytes, size_t stride,
                       int first, int lanes) {
    u32 found = 0;
    for (int i = 0; i < lanes; i++)
        found |= (u32)has_marks(warp, op, bytes + (size_t)i * stride, 1) << (first + i);
    return found;
}

static void store_lanes(Warp *warp, const Op *op, const uint8_t *bytes, size_t stride, int first,
                        int lanes) {
    size_t length = (size_t)op->size * op->count + (size_t)(lanes - 1) * stride;
    taint_store(warp, op, first, bytes, length, 0);
    for (size_t element = 0; element < op->count; element++) {
        Taint taint = *taint_of(warp->frame, op->in[1 + element]);
        FOR_LANES_IN (lane, taint.lanes & ALL_LANES >> (LANES - lanes) << first)
            taint_store(warp, op, lane,
                        bytes + (size_t)(lane - first) * stride + element * op->size, op->size,
                        taint.mark);
    }
    for (size_t at = 0; is_on_stack(warp, bytes) && at < length; at += op->size)
        warp->grid->poison_is_data |= is_new_local(warp, bytes + at, op->size);
}

// For a number of which cudaMemset, say, has cleared only the first bytes. Returns how many.
static size_t written_start(const Warp *warp, const Op *op, const uint8_t *bytes) {
    size_t written = 0;
    if (has_marks(warp, op, bytes + op->size - 1, 1))
        while (!has_marks(warp, op, bytes + written, 1))
            written++;
    return written;
}

static Mark load_element(Warp *warp, const Op *op, int lane, const uint8_t *bytes, size_t element) {
    bytes += element * op->size;
    size_t written = op->site->loads_reals >> element & 1 ? written_start(warp, op, bytes) : 0;
    return taint_load(warp, op, lane, bytes + written, op->size - written);
}

void taint_lanes(Warp *warp, const Op *op, const uint8_t *bytes, size_t stride, int first,
                 int lanes) {
    if (op->site->traffic.write)
        return store_lanes(warp, op, bytes, stride, first, lanes);
    if (!has_marks(warp, op, bytes, (size_t)op->size * op->count + (size_t)(lanes - 1) * stride))
        return;
    for (int lane = first; lane < first + lanes; lane++, bytes += stride)
        for (size_t element = 0; element < op->count; element++)
            set_lane_mark(warp->frame, op->out[element], lane,
                          load_element(warp, op, lane, bytes, element));
}

void taint_atomic(Warp *warp, const Op *op, int lane, const uint8_t *bytes, AtomicEffect effect) {
    const PtxRegion *region = op->site->region;
    if (!warp->tainted &&
        (is_in_shared(warp, bytes) ? !any_marked(shared_marks(warp, bytes), op->size)
                                   : !region || !region->unwritten.sound.words))
        return;
    bool keeps_old = effect != ATOMIC_REPLACES;
    size_t written = effect == ATOMIC_CALCULATES ? written_start(warp, op, bytes) : 0;
    written = op->size == sizeof(u32) && written > 1 ? 0 : written; // a pair of 16-bit counts
    Mark rest = written > 0 ? taint_load(warp, op, lane, bytes + written, op->size - written) : 0;
    Mark old = taint_load(warp, op, lane, bytes, op->size), mark = keeps_old ? old : 0;
    for (int input = 1; input <= 2 && !mark; input++)
        mark = lane_mark(*taint_of(warp->frame, op->in[input]), lane);
    taint_store(warp, op, lane, bytes, op->size, mark && keeps_old ? mark | MARK_COMPUTED : mark);
    if (rest) // the first bytes may be a short number of their own
        taint_store(warp, op, lane, bytes + written, op->size - written, rest | MARK_COMPUTED);
    set_lane_mark(warp->frame, op->out[0], lane, old);
}
