// Compares an access with the earlier ones to the same bytes, and reports those that race.
#ifndef HALOLAB_SIM_PTX_CHECK_RACE_COMPARE_H
#define HALOLAB_SIM_PTX_CHECK_RACE_COMPARE_H

#include "sim/ptx/state/state.h"

// The part of an access that lies in one row.
typedef struct {
    Warp *warp;
    AccessHistory *history;
    u64 address, length, row_address; // the first two are the whole access's
    AccessRecord record;
} Piece;

static inline RowBytes bytes_between(unsigned start, unsigned end) {
    return ~(RowBytes)0 >> (ROW_BYTES - (end - start)) << start;
}

static inline int first_byte(RowBytes bytes) {
    return (u64)bytes ? __builtin_ctzll((u64)bytes) : 64 + __builtin_ctzll((u64)(bytes >> 64));
}

void compare_with_row(const Piece *piece, HistoryRow *row);
// Once for each line that writes.
void report_race_once(Grid *grid, const PtxRace *race);

#endif
