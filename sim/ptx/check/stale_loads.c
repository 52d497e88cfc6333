#include "sim/ptx/check/stale_loads.h"

#include "sim/ptx/check/race_compare.h"
#include "sim/ptx/check/synchronisation.h"
#include "sim/ptx/check/traffic.h"

// An SM's cache has room for about so many.
enum { MOST_SECTORS = 1 << 13 };

typedef u32 SectorBytes; // a bit for each

typedef struct {
    u8 values[SECTOR_BYTES];
    SectorBytes unsettled; // another block might have written them after the load
    const PtxLine *line;   // of the load
    unsigned thread;
    u32 flags_read; // by then
} Sector;

typedef struct LoadedSectors {
    NumberMap by_address;
    u32 flags_read;
} LoadedSectors;

void forget_loaded_sectors(Block *block) {
    if (!block->loaded)
        return;
    number_map_clear(&block->loaded->by_address, free);
    free(block->loaded);
    block->loaded = NULL;
}

static SectorBytes in_sector(RowBytes bytes, u64 address) {
    return (SectorBytes)(bytes >> address % ROW_BYTES);
}

static SectorBytes unsettled_bytes(const Warp *warp, int lane, u64 address) {
    AccessHistory *history = warp->grid->history;
    const HistoryRow *row = global_row(history, address / ROW_BYTES);
    const AccessRecord *records = history->records.items;
    SectorBytes unsettled = 0, written = in_sector(row->bytes[LIST_WRITES], address);
    for (u32 at = row->newest[LIST_WRITES]; at && written & ~unsettled; at = records[at].older) {
        const AccessRecord *write = &records[at];
        if (write->block == warp->block->number)
            continue;
        for (SectorBytes left = in_sector(write->bytes, address); left; left &= left - 1) {
            u32 writers = lanes_at(write, (int)(address % ROW_BYTES) + __builtin_ctz(left));
            if (unordered_lanes(warp, lane, write, writers, false))
                unsettled |= left & -left;
        }
    }
    return unsettled;
}

static void read_sector(const PtxRegion *region, u64 address, u8 *values) {
    u64 start = address > region->base ? address : region->base, end = region->base + region->size;
    memcpy(values + (start - address), region->bytes + (start - region->base),
           (end < address + SECTOR_BYTES ? end : address + SECTOR_BYTES) - start);
}

static SectorBytes stale_bytes(const Warp *warp, const Sector *sector, const PtxRegion *region,
                               u64 address) {
    u8 now[SECTOR_BYTES] = {0};
    read_sector(region, address, now);
    SectorBytes stale = sector->unsettled;
    for (int byte = 0; byte < SECTOR_BYTES; byte++)
        stale |= (SectorBytes)(sector->values[byte] != now[byte]) << byte;
    if (!stale)
        return 0;
    // Beside atomics, a plain read is a hint, or else a race that is reported as one.
    const HistoryRow *row = global_row(warp->grid->history, address / ROW_BYTES);
    return stale & ~in_sector(row->bytes[LIST_STRONG], address);
}

static int lane_at(const StridedAccess *access, u64 address) {
    u64 offset = address > access->address ? address - access->address : 0;
    return access->first + (int)(access->stride ? offset / access->stride : 0);
}

static void report(Warp *warp, const Sector *sector, const StridedAccess *load, u64 address) {
    Grid *grid = warp->grid;
    unsigned thread = warp->index * LANES + (unsigned)lane_at(load, address);
    PtxRace race = {.writer = {thread_at(grid->launch, *sector->line, load->block, sector->thread)},
                    .other = {thread_at(grid->launch, *load->line, load->block, thread)},
                    .space = PTX_GLOBAL,
                    .address = address,
                    .cause = PTX_STALE_LOAD};
    report_race_once(grid, &race);
}

static Sector *fill_sector(const Warp *warp, const PtxRegion *region, const StridedAccess *load,
                           u64 address) {
    int lane = lane_at(load, address);
    Sector *sector = NEW(Sector);
    *sector = (Sector){.unsettled = unsettled_bytes(warp, lane, address),
                       .line = load->line,
                       .thread = warp->index * LANES + (unsigned)lane,
                       .flags_read = warp->block->loaded->flags_read};
    read_sector(region, address, sector->values);
    return sector;
}

static void load_sector(Warp *warp, const PtxRegion *region, const StridedAccess *load, u64 address,
                        SectorBytes bytes) {
    LoadedSectors *loaded = warp->block->loaded;
    void **slot = number_map_slot(&loaded->by_address, address);
    const Sector *sector = *slot ? *slot : (*slot = fill_sector(warp, region, load, address));
    // With no wait since, an old value takes a race. And after a race, what is old is luck.
    if (sector->flags_read == loaded->flags_read || warp->grid->racing_lines.count > 0)
        return;
    SectorBytes stale = bytes & stale_bytes(warp, sector, region, address);
    if (stale)
        report(warp, sector, load, address + (u64)__builtin_ctz(stale));
}

// The block's own store reaches its cache, but does not renew the rest of the sector.
static void store_to_sector(Sector *sector, const PtxRegion *region, u64 address,
                            SectorBytes bytes) {
    u8 now[SECTOR_BYTES] = {0};
    read_sector(region, address, now);
    sector->unsettled &= ~bytes;
    for (; bytes; bytes &= bytes - 1)
        sector->values[__builtin_ctz(bytes)] = now[__builtin_ctz(bytes)];
}

void check_stale_load(Warp *warp, const Op *op, const StridedAccess *access) {
    Block *block = warp->block;
    bool loads = access->kind == ACCESS_READ && !op->strong && access->line->file;
    if (block->loaded && block->loaded->by_address.count > MOST_SECTORS)
        forget_loaded_sectors(block);
    if (!block->loaded && !loads)
        return;
    if (!block->loaded)
        block->loaded = NEW(LoadedSectors);
    block->loaded->flags_read += op->on_flag && !only_writes(access->kind);
    u64 end = access->address + access->width + (u64)(access->lanes - 1) * access->stride;
    for (u64 at = access->address / SECTOR_BYTES * SECTOR_BYTES; at < end; at += SECTOR_BYTES) {
        unsigned from = at < access->address ? (unsigned)(access->address - at) : 0;
        unsigned to = end - at < SECTOR_BYTES ? (unsigned)(end - at) : SECTOR_BYTES;
        SectorBytes bytes = (SectorBytes)bytes_between(from, to);
        Sector *stored =
            only_reads(access->kind) ? NULL : number_map_get(&block->loaded->by_address, at);
        if (loads)
            load_sector(warp, op->site->region, access, at, bytes);
        else if (stored)
            store_to_sector(stored, op->site->region, at, bytes);
    }
}
