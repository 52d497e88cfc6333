// The careful path to memory, one lane at a time. quick_access.c has the quick one.
#include "sim/ptx/exec/access.h"

#include "sim/ptx/check/store_targets.h"

static bool fits(u64 offset, size_t size, u64 limit) {
    return offset <= limit && size <= limit - offset;
}

static size_t find_reach(PtxRegion *region, PtxLine line, bool write) {
    FOR_EACH (reach, region->reaches)
        if (same_line(reach->line, line) && reach->write == write)
            return (size_t)(reach - region->reaches.items);
    PUSH(region->reaches, {line, write, UINT64_MAX, 0});
    return region->reaches.count - 1;
}

static ByteSet *updated_by(const Op *op, PtxRegion *region) {
    if (op->system_wide && !region->system_updated.words)
        region->system_updated = byte_set_create(region->size);
    return op->system_wide ? &region->system_updated : &region->updated;
}

static uint8_t *global_bytes(Warp *warp, const Op *op, u64 address, size_t size, bool write) {
    PtxRegion *region = op->site ? op->site->region : NULL;
    if (!region || !fits(address - region->base, size, region->size)) {
        const PtxHost *host = &warp->grid->launch->host;
        region = host->find_region(host->context, address);
    }
    if (!region || !fits(address - region->base, size, region->size) ||
        (write && region->read_only))
        return NULL;
    if (write || region->reaches.count == 0) {
        warp->grid->outcome->missed_reads |=
            warp->grid->checks && region->reaches.count > 0 && !region->watched;
        region->watched =
            warp->grid->handoff ||
            (warp->grid->checks && (write || may_store_to(warp->grid->launch, region)));
        region->rewritten &= region->reaches.count > 0;
    }
    bool as_before = op->site && op->site->region == region && op->line.file;
    size_t reach = as_before ? op->site->reach : find_reach(region, *user_line(warp, op), write);
    reach_extend(&region->reaches.items[reach], address - region->base, size);
    if (op->site) {
        op->site->region = region;
        op->site->reach = reach;
    }
    if (write)
        region->stored_reals |= op->site && op->site->stores_reals ? op->size : 1;
    bool atomic = op->role == ROLE_ATOMIC && region->updated.words;
    ByteSet *set = atomic ? updated_by(op, region) : write ? &region->written : &region->read;
    region->rewritten |= byte_set_add(set, address - region->base, size) && write;
    return region->bytes + (address - region->base);
}

// Fills in which space of the interpreter's own the access is to, and its size.
static uint8_t *own_space(Warp *warp, int lane, StateSpace space, PtxBadAccess *access) {
    const PtxLaunch *launch = warp->grid->launch;
    if (space == SPACE_SHARED) {
        access->space = PTX_SHARED;
        access->space_size = warp->grid->shared_bytes;
        return warp->block->shared;
    }
    if (space == SPACE_LOCAL) {
        access->space = PTX_LOCAL;
        access->space_size = stack_top(warp->frame);
        return lane_stack(warp, lane);
    }
    access->space = PTX_PARAMETER;
    access->space_size = access->write ? 0 : launch->kernel->parameter_bytes;
    return (uint8_t *)launch->parameters;
}

static uint8_t *report(Warp *warp, const Op *op, int lane, PtxBadAccess *access) {
    static _Alignas(WIDEST_ACCESS) uint8_t nobodys[WIDEST_ACCESS];
    const PtxHost *host = &warp->grid->launch->host;
    access->where = describe_thread(warp, op, lane);
    if (!host->bad_access(host->context, access))
        stop_launch(warp, op, lane, PTX_BAD_ACCESS, "makes a bad access");
    return memset(nobodys, 0xff, sizeof nobodys);
}

uint8_t *access_lane(Warp *warp, const Op *op, int lane, StateSpace space, u64 address, size_t size,
                     bool write) {
    if (space == SPACE_GENERIC) {
        space = space_of(address);
        address -= window_of(space);
    }
    PtxBadAccess access = {.space = PTX_GLOBAL, .address = address, .size = size, .write = write};
    access.misaligned = (address & (size - 1)) != 0;
    uint8_t *bytes = NULL;
    if (!has_wide_addresses(space)) {
        uint8_t *start = own_space(warp, lane, space, &access);
        bytes = fits(address, size, access.space_size) ? start + address : NULL;
    } else if (!access.misaligned) {
        bytes = global_bytes(warp, op, address, size, write);
    }
    return bytes && !access.misaligned ? bytes : report(warp, op, lane, &access);
}

uint8_t *access_counted(Warp *warp, const Op *op, int lane, u64 address, size_t size,
                        SectorTally *tally) {
    StateSpace space = (StateSpace)op->space;
    uint8_t *bytes = access_lane(warp, op, lane, space, address, size, op->site->traffic.write);
    const PtxRegion *region = op->site->region;
    if (region && !region->read_only && address - region->base < region->size)
        tally_add(tally, sectors_of(address, size), size);
    return bytes;
}
