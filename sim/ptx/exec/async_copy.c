#include "sim/ptx/exec/async_copy.h"

#include "sim/ptx/check/pending_copies.h"
#include "sim/ptx/check/race_check.h"
#include "sim/ptx/check/taint.h"
#include "sim/ptx/exec/access.h"
#include "sim/ptx/exec/mbarrier.h"

// Returns its mark.
static Mark take_piece(Warp *warp, const Op *op, int lane, uint8_t *piece, const uint8_t *bytes,
                       u32 length) {
    check_piece(warp, op, lane, bytes, NULL, length);
    memcpy(piece, bytes, length);
    return taint_load(warp, op, lane, bytes, length);
}

static uint8_t *put_piece(Warp *warp, const Op *op, int lane, const uint8_t *piece, u32 offset,
                          Mark mark) {
    const char *registers = warp->frame->registers;
    uint8_t *bytes = access_lane(warp, op, lane, SPACE_SHARED,
                                 INPUT(u32, COPY_IN_DESTINATION)[lane] + offset, op->size, true);
    check_piece(warp, op, lane, bytes, piece, op->size);
    memcpy(bytes, piece, op->size);
    taint_store(warp, op, lane, bytes, op->size, mark);
    return bytes;
}

// What a shorter source leaves over is filled with zeros.
const Op *run_async_copy(HANDLER) {
    SectorTally tally;
    tally_start(&tally);
    FOR_LANES_IN (lane, warp->active) {
        u64 address = operand_address(op, warp, lane);
        u32 length = INPUT(u32, COPY_IN_LENGTH)[lane];
        uint8_t piece[WIDEST_ACCESS] = {0};
        Mark mark = 0;
        if (length >= op->size) {
            mark = take_piece(warp, op, lane, piece,
                              access_counted(warp, op, lane, address, op->size, &tally), op->size);
        } else if (length > 0) {
            for (u32 i = 0; i < length; i++)
                take_piece(warp, op, lane, piece + i,
                           access_lane(warp, op, lane, SPACE_GLOBAL, address + i, 1, false), 1);
            tally_add(&tally, sectors_of(address, length), length);
        }
        copy_begins(warp, op, lane, put_piece(warp, op, lane, piece, 0, mark));
    }
    tally_finish(warp, &tally, &op->site->traffic);
    warp->grid->progress++;
    return op + 1;
}

const Op *run_copy_group(HANDLER) {
    if (op->count)
        copies_commit(warp);
    if (op->value >= 0)
        copies_await(warp, (u32)op->value);
    return op + 1;
}

const Op *run_bulk_copy(HANDLER) {
    FOR_LANES_IN (lane, warp->active) {
        u64 address = operand_address(op, warp, lane);
        u32 length = INPUT(u32, COPY_IN_LENGTH)[lane];
        for (u32 done = 0; done < length; done += op->size) {
            uint8_t piece[BULK_PIECE_BYTES];
            Mark mark = take_piece(
                warp, op, lane, piece,
                access_lane(warp, op, lane, SPACE_GLOBAL, address + done, op->size, false),
                op->size);
            copy_begins(warp, op, lane, put_piece(warp, op, lane, piece, done, mark));
        }
        SectorTally tally;
        tally_start(&tally);
        if (length > 0)
            tally_add(&tally, sectors_of(address, length), length);
        tally_finish(warp, &tally, &op->site->traffic);
        mbarrier_deliver(warp, op, lane, INPUT(u32, COPY_IN_BARRIER)[lane], length);
    }
    copies_hand_to_barrier(warp);
    return op + 1;
}

const Op *run_copies_to_barrier(HANDLER) {
    copies_hand_to_barrier(warp);
    return op + 1;
}
