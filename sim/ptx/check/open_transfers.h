// The transfers that a launch's threads have left open (sim/trace/completion.h). They wait here for
// the piece of the kernel that tells of them, and are held against what its threads do next.
#ifndef HALOLAB_SIM_PTX_CHECK_OPEN_TRANSFERS_H
#define HALOLAB_SIM_PTX_CHECK_OPEN_TRANSFERS_H

#include "sim/ptx/state/state.h"

typedef struct OpenRecord OpenRecord;
typedef LIST(OpenRecord *) OpenRecords;

// Starts as {0}.
typedef struct {
    OpenRecords untold;  // or told only with the flag that they set, and covered by no clock yet
    OpenRecords unnamed; // whose signal is not known yet
    NumberMap rows;      // of memory: the latest transfers in each
} OpenTransfers;

// `news` stands for what the lane has learnt from outside the launch.
void transfers_add(OpenTransfers *open, Warp *warp, const Op *op, int lane,
                   const PtxTransfer *transfer, const void *news);

// Gives the thread's latest puts with a signal the address of that.
void transfers_name_signal(OpenTransfers *open, const Warp *warp, int lane, u64 address);

// Reports an access by those of its lanes that comes too early. If only the news can tell, it adds
// to `doubts`.
void transfers_check(OpenTransfers *open, Warp *warp, const StridedAccess *access, u32 lanes,
                     bool is_atomic, const void *news, PtxTransfers *doubts, PtxPieces *doubted);

// Records a piece with the marks, and with the untold transfers that the clock holds or that set
// one of the signals. Without a clock or marks, it takes them all.
PtxPiece transfers_tell(OpenTransfers *open, const Grid *grid, const VectorClock *clock,
                        PtxMarks *marks, PtxPieces *after);

void transfers_free(OpenTransfers *open);

#endif
