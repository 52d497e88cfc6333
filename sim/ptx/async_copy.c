// cp.async, from global to shared memory. A copy is done at once, so waiting for it is nothing.
#include "sim/ptx/access.h"
#include "sim/ptx/decode.h"
#include "sim/ptx/memory_barrier.h"
#include "sim/ptx/races.h"
#include "sim/ptx/taint.h"

enum { IN_DESTINATION = 1, IN_LENGTH, IN_BARRIER };
enum { BULK_PIECE_BYTES = 16 };

// Returns its mark.
static Mark take_piece(Warp *warp, const Op *op, int lane, uint8_t *piece, const uint8_t *bytes,
                       u32 length) {
    check_piece(warp, op, lane, bytes, NULL, length);
    memcpy(piece, bytes, length);
    return taint_load(warp, op, lane, bytes, length);
}

static void put_piece(Warp *warp, const Op *op, int lane, const uint8_t *piece, u32 offset,
                      Mark mark) {
    const char *registers = warp->frame->registers;
    uint8_t *bytes = access_lane(warp, op, lane, SPACE_SHARED,
                                 INPUT(u32, IN_DESTINATION)[lane] + offset, op->size, true);
    check_piece(warp, op, lane, bytes, piece, op->size);
    memcpy(bytes, piece, op->size);
    taint_store(warp, op, lane, bytes, op->size, mark);
}

// What a shorter source leaves over is filled with zeros.
static const Op *run_copy(HANDLER) {
    Request request;
    request_start(&request);
    FOR_LANES_IN (lane, warp->active) {
        u64 address = operand_address(op, warp, lane);
        u32 length = INPUT(u32, IN_LENGTH)[lane];
        uint8_t piece[WIDEST_ACCESS] = {0};
        Mark mark = 0;
        if (length >= op->size) {
            mark =
                take_piece(warp, op, lane, piece,
                           access_counted(warp, op, lane, address, op->size, &request), op->size);
        } else if (length > 0) {
            for (u32 i = 0; i < length; i++)
                take_piece(warp, op, lane, piece + i,
                           access_lane(warp, op, lane, SPACE_GLOBAL, address + i, 1, false), 1);
            request_add(&request, sectors_of(address, length), length);
        }
        put_piece(warp, op, lane, piece, 0, mark);
    }
    request_finish(warp, &request, &op->site->traffic);
    warp->grid->progress++;
    return op + 1;
}

static const Op *run_bulk_copy(HANDLER) {
    FOR_LANES_IN (lane, warp->active) {
        u64 address = operand_address(op, warp, lane);
        u32 length = INPUT(u32, IN_LENGTH)[lane];
        for (u32 done = 0; done < length; done += op->size) {
            uint8_t piece[BULK_PIECE_BYTES];
            Mark mark = take_piece(
                warp, op, lane, piece,
                access_lane(warp, op, lane, SPACE_GLOBAL, address + done, op->size, false),
                op->size);
            put_piece(warp, op, lane, piece, done, mark);
        }
        Request request;
        request_start(&request);
        if (length > 0)
            request_add(&request, sectors_of(address, length), length);
        request_finish(warp, &request, &op->site->traffic);
        memory_barrier_deliver(warp, op, lane, INPUT(u32, IN_BARRIER)[lane], length);
    }
    return op + 1;
}

static Reg shared_address(Decoder *decoder, const Operand *operand) {
    Address address = decode_address(decoder, operand, SPACE_SHARED);
    if (address.space != SPACE_SHARED)
        refuse(decoder);
    return compute(decoder, "add.u32", address.base, constant(decoder, (u32)address.offset, false));
}

// The optional fourth operand is the source's length, or a predicate that makes it nothing.
static Reg source_length(Decoder *decoder, const Instruction *instruction, Reg size) {
    if (instruction->operand_count == 3)
        return size;
    const Operand *operand = &instruction->operands[3];
    Reg value = source(decoder, operand, TYPE_u32);
    return is_predicate(decoder, operand->name)
               ? compute(decoder, "selp.u32", constant(decoder, 0, false), size, value)
               : value;
}

// [to], [from], size[, length], and for .bulk: [to], [from], length, [barrier].
static void decode_copy(Decoder *decoder, Instruction *instruction) {
    const Operand *operands = instruction->operands;
    bool bulk = take(instruction, "bulk") && take(instruction, "mbarrier::complete_tx::bytes");
    take_hints(instruction);
    expect_operands(decoder, instruction, bulk || instruction->operand_count == 4 ? 4 : 3);
    u64 size = bulk ? BULK_PIECE_BYTES : operands[2].literal.bits;
    Space from_space = take_space(instruction), to_space = take_space(instruction);
    if (from_space != SPACE_GLOBAL || to_space != SPACE_SHARED ||
        (size != 4 && size != 8 && size != 16))
        refuse(decoder);

    Reg to = shared_address(decoder, &operands[0]);
    Address from = decode_address(decoder, &operands[1], SPACE_GLOBAL);
    Reg length = source(decoder, &operands[2], TYPE_u32);
    Reg barrier = bulk ? shared_address(decoder, &operands[3]) : 0;
    if (!bulk)
        length = source_length(decoder, instruction, length);
    Op *op = emit_access(decoder, bulk ? run_bulk_copy : run_copy, &from, size, false);
    op->in[IN_DESTINATION] = to;
    op->in[IN_LENGTH] = length;
    op->in[IN_BARRIER] = barrier;
}

void decode_async_copy(Decoder *decoder, Instruction *instruction) {
    static const char *const waits[] = {"commit_group", "wait_group", "wait_all", NULL};
    if (!take(instruction, "async"))
        refuse(decoder);
    if (take(instruction, "mbarrier"))
        decode_copy_arrival(decoder, instruction);
    else if (take_one_of(instruction, waits) < 0)
        decode_copy(decoder, instruction);
}
