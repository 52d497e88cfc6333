// What handoff.c notes as a kernel runs, handoff_log.c keeps, and handoff_releases.c cuts up.
#ifndef HALOLAB_SIM_PTX_CHECK_HANDOFF_STATE_H
#define HALOLAB_SIM_PTX_CHECK_HANDOFF_STATE_H

#include "sim/ptx/check/handoff.h"
#include "sim/ptx/check/open_transfers.h"
#include "sim/ptx/check/synchronisation.h"
#include "support/table.h"

// The accesses with the same news, while a piece is made of them.
typedef struct {
    PtxPieces news; // the latest piece that they have acquired from each flag
    PtxTouches touches;
} Audience;

typedef struct {
    PtxTouch touch; // of the lane `first`
    Audience *audience;
    u32 time, lanes; // those that are in no piece yet
    u8 warp, first, stride;
    bool is_plain_load;
    // A flag's write goes into its own release, but stays until a fence covers it, since it may be
    // data for a later one. This is the piece that then has to be followed.
    PtxPiece released_in;
} Entry;

typedef struct {
    LIST(Entry) entries;
    PtxPiece last_release; // that knew of it
    bool has_signalled;    // since the last were published
    bool has_released;
    bool is_private; // it has ended, and no release can cover its accesses
} BlockLog;

typedef struct {
    PtxFlag flag;
    VectorClock *for_gpu, *for_all;
    VectorClock *settled[SETTLINGS]; // since it was last published
    bool system_wide, is_due;
    PtxPiece earlier[2]; // what it last gave: for the GPU, and for all
} Release;

typedef struct Handoff {
    LIST(BlockLog) blocks;
    size_t logged;
    PtxPieces overflow; // which every later release follows
    Table audiences, releases;
    LIST(Release *) due;
    NumberMap flags_read; // by the address of each that had news: its place in the next, from 1
    PtxPieces latest_news;
    LIST(u32) signallers; // blocks
    VectorClock *last_past;
    Audience *last_audience;
    OpenTransfers open;
    VectorClock *settled[SETTLINGS]; // by any thread
} Handoff;

typedef LIST(Audience *) Audiences;

// It fills in the entry's audience, time and warp.
void log_access(Warp *warp, Entry entry);
Audience *audience_of(Handoff *handoff, VectorClock *past);
// The pieces from outside that the clock follows.
void add_news(PtxPieces *pieces, const Handoff *handoff, const VectorClock *clock);
void add_once(PtxPieces *pieces, PtxPiece piece);

// The first moves some lanes' accesses to their audience. The second makes a piece of each
// audience.
void take_lanes(Audiences *filled, Entry *entry, u32 lanes);
void record_taken(Grid *grid, Audiences *filled, PtxPieces *made);
// Empties the log into pieces that every later release follows.
void record_all(Grid *grid);

// A piece for the quiets and fences that have covered the clocks' accesses. It frees the clocks.
PtxPiece cut_all_settled(Grid *grid, VectorClock *settled[SETTLINGS]);

#endif
