// cp.async.
#include "sim/ptx/exec/async_copy.h"
#include "sim/ptx/decode/decode.h"
#include "sim/ptx/program/lane_arrays.h"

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
    StateSpace from_space = take_space(instruction), to_space = take_space(instruction);
    if (from_space != SPACE_GLOBAL || to_space != SPACE_SHARED ||
        (size != 4 && size != 8 && size != 16))
        refuse(decoder);

    Reg to = shared_address(decoder, &operands[0]);
    Address from = decode_address(decoder, &operands[1], SPACE_GLOBAL);
    Reg length = source(decoder, &operands[2], TYPE_u32);
    Reg barrier = bulk ? shared_address(decoder, &operands[3]) : 0;
    if (!bulk)
        length = source_length(decoder, instruction, length);
    Op *op = emit_access(decoder, bulk ? run_bulk_copy : run_async_copy, &from, size, false);
    op->in[COPY_IN_DESTINATION] = to;
    op->in[COPY_IN_LENGTH] = length;
    op->in[COPY_IN_BARRIER] = barrier;
}

static void emit_group(Decoder *decoder, bool commits, s64 groups_left) {
    Op *op = emit(decoder, run_copy_group);
    op->count = commits;
    op->value = groups_left;
}

void decode_async_copy(Decoder *decoder, Instruction *instruction) {
    if (!take(instruction, "async"))
        refuse(decoder);
    if (take(instruction, "mbarrier")) {
        emit(decoder, run_copies_to_barrier);
        decode_copy_arrival(decoder, instruction);
    } else if (take(instruction, "commit_group")) {
        emit_group(decoder, true, -1);
    } else if (take(instruction, "wait_all")) {
        emit_group(decoder, true, 0);
    } else if (take(instruction, "wait_group")) {
        expect_operands(decoder, instruction, 1);
        emit_group(decoder, false, (u32)instruction->operands[0].literal.bits);
    } else {
        decode_copy(decoder, instruction);
    }
}
