// shfl, vote, match, redux, elect, bar.warp.sync and activemask.
#include "sim/ptx/exec/warp_collective.h"
#include "sim/ptx/decode/decode.h"
#include "sim/ptx/forms/forms.h"
#include "support/text.h"

static const WarpCollective *find_collective(Decoder *decoder, Instruction *instruction) {
    // Programs write .sync before or after the mode.
    Phrase prefix = phrase("%s%s", instruction->opcode, take(instruction, "sync") ? ".sync" : "");
    const WarpCollective *collective =
        collective_named(take_rest(decoder, instruction, prefix.text));
    if (!collective)
        refuse(decoder);
    return collective;
}

void decode_collective(Decoder *decoder, Instruction *instruction) {
    const WarpCollective *collective = find_collective(decoder, instruction);
    const Operand *operands = instruction->operands;
    size_t results = collective->combine != NULL;
    expect_operands(decoder, instruction, results + collective->input_count + 1);

    Reg inputs[MOST_INPUTS] = {0};
    for (size_t i = 0; i < collective->input_count; i++)
        inputs[i] = source(decoder, &operands[results + i], i == 0 ? collective->input : TYPE_u32);
    inputs[COLLECTIVE_IN_MEMBERS] =
        source(decoder, &operands[instruction->operand_count - 1], TYPE_u32);
    Reg value = new_register(decoder, false), holds = new_register(decoder, false);
    const Form *quick = form_named(phrase("%%%s", collective->name).text);
    Op *op = emit(decoder, quick ? quick->run : run_collective);
    memcpy(op->in, inputs, sizeof inputs);
    op->out[0] = value;
    op->out[1] = holds;
    op->detail = collective;
    op->role = ROLE_MEETING;
    op->ends_block = true;
    if (results)
        assign(decoder, &operands[0], TYPE_u32, value);
    if (results && operands[0].second)
        assign(decoder, operands[0].second, TYPE_pred, holds);
}

static const Op *run_active_mask(HANDLER) {
    fill_lanes(out, false, warp->active);
    return op + 1;
}

void decode_active_mask(Decoder *decoder, Instruction *instruction) {
    expect_operands(decoder, instruction, 1);
    assign(decoder, &instruction->operands[0], take_type(decoder, instruction),
           emit_value(decoder, run_active_mask, false)->out[0]);
}

static const Op *run_assumed_mask(HANDLER) {
    Grid *grid = warp->grid;
    const PtxHost *host = &grid->launch->host;
    if (host->assumed_mask && !grid->has_assumed_mask) {
        PtxThread where = describe_thread(warp, op, first_lane(warp->active));
        host->assumed_mask(host->context, &where);
        grid->has_assumed_mask = true;
    }
    return run_active_mask(warp, op, registers, out);
}

// Code that allows for any mask looks at it, or at a vote under it, to find the lane to read.
static bool is_taken_for_granted(const Function *function, Reg mask) {
    bool votes = false, reads_chosen_lane = false, reads_fixed_lanes = false;
    FOR_EACH (op, function->code) {
        for (size_t i = 0; i < MOST_INPUTS; i++) {
            if (op->in[i] != mask)
                continue;
            if (op->role != ROLE_MEETING || i != COLLECTIVE_IN_MEMBERS)
                return false;
            const char *name = ((const WarpCollective *)op->detail)->name;
            votes |= starts_with(name, "vote") || starts_with(name, "match");
            if (starts_with(name, "shfl.sync.idx"))
                reads_chosen_lane = true;
            else if (starts_with(name, "shfl"))
                reads_fixed_lanes = true;
        }
    }
    return reads_fixed_lanes || (reads_chosen_lane && !votes);
}

void find_assumed_masks(Function *function) {
    FOR_EACH (op, function->code)
        if (op->run == run_active_mask && op->line.file &&
            is_taken_for_granted(function, op->out[0]))
            op->run = run_assumed_mask;
}
