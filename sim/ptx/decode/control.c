// Calls, returns, the stack, jump tables, traps and sleeping.
#include "sim/ptx/decode/decode.h"
#include "sim/ptx/exec/frame.h"
#include "sim/ptx/exec/warp.h"
#include "support/text.h"

// A jump table becomes a chain of comparisons: nvcc emits few of them.
void decode_indexed_branch(Decoder *decoder, Instruction *instruction) {
    expect_operands(decoder, instruction, 2);
    take(instruction, "idx");
    const char *name = instruction->operands[1].name;
    Reg index = source(decoder, &instruction->operands[0], TYPE_u32);
    for (size_t t = decoder->jump_tables.count; name && t-- > 0;) {
        const JumpTable *table = &decoder->jump_tables.items[t];
        if (!equal(table->name, name))
            continue;
        for (size_t i = 0; i < table->labels.count; i++)
            emit_jump(decoder, compute(decoder, "setp.eq.u32", index, constant(decoder, i, false)),
                      table->labels.items[i]);
        decode_trap(decoder, instruction);
        return;
    }
    refuse(decoder);
}

static PtxParameter call_parameter(Decoder *decoder, const Operand *operand) {
    const Symbol *symbol = find_symbol(decoder, operand->name);
    if (!symbol || symbol->space != SPACE_LOCAL)
        refuse(decoder);
    return (PtxParameter){symbol->offset, symbol->size};
}

// call (result), function, (arguments), prototype: all but the function are optional.
void decode_call(Decoder *decoder, Instruction *instruction) {
    Arena *arena = &decoder->function->module->arena;
    const Operand *next = instruction->operands, *end = next + instruction->operand_count;
    Call *call = arena_allocate(arena, 1, sizeof *call);
    call->place = decoder->place;
    if (next < end && next->kind == OPERAND_LIST && next->count == 1)
        call->result = call_parameter(decoder, next++->items);
    if (next == end || next->kind != OPERAND_NAME)
        refuse(decoder);

    Reg pointer = 0;
    const Symbol *callee = find_symbol(decoder, next->name);
    if (callee && callee->function && !callee->function->is_kernel) {
        call->callee = callee->function;
    } else {
        pointer = source(decoder, next, TYPE_u64);
        decoder->function->calls_through_pointer = true;
    }
    next++;
    if (next < end && next->kind == OPERAND_LIST) {
        PtxParameter *arguments = arena_allocate(arena, next->count, sizeof *arguments);
        for (size_t i = 0; i < next->count; i++)
            arguments[i] = call_parameter(decoder, &next->items[i]);
        call->arguments = arguments;
        call->argument_count = next->count;
    }
    Op *op = emit(decoder, run_call);
    op->in[0] = pointer;
    op->detail = call;
    op->ends_block = true;
}

void decode_return(Decoder *decoder, Instruction *instruction) {
    bool exits = decoder->function->is_kernel || equal(instruction->opcode, "exit");
    emit(decoder, exits ? run_exit : run_return)->ends_block = true;
}

// alloca pointer, size[, alignment]; stacksave pointer, which allocates nothing; stackrestore.
void decode_stack(Decoder *decoder, Instruction *instruction) {
    const Operand *operands = instruction->operands;
    size_t count = instruction->operand_count;
    u64 alignment = count == 3 ? operands[2].literal.bits : 8;
    if (take_type(decoder, instruction) != TYPE_u64 || count < 1 || alignment - 1 >= 1 << 23)
        refuse(decoder);
    if (equal(instruction->opcode, "stackrestore")) {
        Reg top = source(decoder, &operands[0], TYPE_u64);
        emit(decoder, run_stack_restore)->in[0] = top;
        return;
    }
    Reg size = count > 1 ? source(decoder, &operands[1], TYPE_u64) : constant(decoder, 0, true);
    Op *op = emit_value(decoder, run_stack_allocate, true);
    op->in[0] = size;
    op->value = (s64)alignment;
    assign(decoder, &operands[0], TYPE_u64, op->out[0]);
}

static const Op *run_trap(HANDLER) {
    stop_launch(warp, op, first_lane(warp->active), PTX_TRAP, "executes a trap%s",
                warp->grid->lacks_workspace
                    ? ", as a grid's sync() does unless cudaLaunchCooperativeKernel has launched it"
                    : "");
}

void decode_trap(Decoder *decoder, UNUSED Instruction *instruction) {
    emit(decoder, run_trap)->ends_block = true;
}

static const Op *run_sleep(HANDLER) {
    enum { LONGEST_NANOSECONDS = 1000000 };
    u32 nanoseconds = INPUT(u32, 0)[first_lane(warp->active)];
    warp->waited_cycles += nanoseconds < LONGEST_NANOSECONDS ? nanoseconds : LONGEST_NANOSECONDS;
    warp->yields = warp->polled;
    return op + 1;
}

void decode_sleep(Decoder *decoder, Instruction *instruction) {
    expect_operands(decoder, instruction, 1);
    Reg nanoseconds = source(decoder, &instruction->operands[0], take_type(decoder, instruction));
    emit(decoder, run_sleep)->in[0] = nanoseconds;
}
