// bar and barrier.
#include "sim/ptx/exec/barrier.h"
#include "sim/ptx/decode/decode.h"
#include "support/text.h"

void decode_barrier(Decoder *decoder, Instruction *instruction) {
    if (take(instruction, "warp")) {
        decode_collective(decoder, instruction);
        return;
    }
    take(instruction, "cta");
    bool aligned = take(instruction, "aligned") || equal(instruction->opcode, "bar");
    int kind =
        take_one_of(instruction, (const char *[]){"sync", "arrive", "popc", "and", "or", NULL});
    bool reduces = take(instruction, "red");
    const Operand *operands = instruction->operands + reduces;
    size_t count = instruction->operand_count - (reduces ? 2 : 0);
    if (kind < 0 || reduces != (kind >= BARRIER_POPC) || count < 1 || count > 2)
        refuse(decoder);

    Reg number = source(decoder, &operands[0], TYPE_u32);
    Reg threads =
        count == 2 ? source(decoder, &operands[1], TYPE_u32) : constant(decoder, 0, false);
    Reg predicate = reduces ? source(decoder, &operands[count], TYPE_pred) : 0;
    Reg result = reduces ? new_register(decoder, false) : 0;
    Op *op = emit(decoder, run_barrier);
    op->value = kind;
    op->detail = decoder->place;
    decoder->inlined.count = 0;
    op->count = aligned; // the others may be reached by different instructions
    decoder->function->orders_in_part |= count == 2;
    op->in[BARRIER_IN_NUMBER] = number;
    op->in[BARRIER_IN_THREADS] = threads;
    op->in[BARRIER_IN_PREDICATE] = predicate;
    op->out[0] = result;
    op->ends_block = true;
    if (reduces)
        assign(decoder, &instruction->operands[0], take_type(decoder, instruction), result);
}
