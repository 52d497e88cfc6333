// How marks pass from register to register.
#include "sim/ptx/check/taint.h"

#include "sim/ptx/check/control_flow.h"
#include "support/text.h"

Flow flow_of_form(const char *name) {
    static const struct {
        const char *prefix;
        Flow flow;
    } flows[] = {{"mov.", FLOW_MOVE},      {"cvt.", FLOW_MOVE},        {"selp.", FLOW_SELECT},
                 {"and.", FLOW_AND},       {"or.pred", FLOW_OR_TRUTH}, {"or.", FLOW_OR_BITS},
                 {"bfi.", FLOW_MERGE},     {"prmt.", FLOW_MERGE},      {"mul.lo.", FLOW_AND},
                 {"sub.u", FLOW_SUBTRACT}, {"sub.s", FLOW_SUBTRACT}};
    for (size_t i = 0; i < COUNT_OF(flows); i++)
        if (starts_with(name, flows[i].prefix))
            return flows[i].flow;
    return FLOW_COMPUTE;
}

void taint_matters(Warp *warp, const Op *op, Taint taint, u32 lanes, PtxUse use) {
    const PtxHost *host = &warp->grid->launch->host;
    Mark origin = taint.mark & MARK_ORIGIN;
    if (!(taint.lanes & lanes) || warp->grid->origins_reported[origin] ||
        (use != PTX_USE_HOST && warp->grid->origins_of_spares[origin]))
        return;
    warp->grid->origins_reported[origin] = true;
    PtxThread where = describe_thread(warp, op, first_lane(taint.lanes & lanes));
    host->unwritten_used(host->context, taint.mark, &where, use);
}

static u32 zero_lanes(const Op *op, const char *registers, int input) {
    u32 lanes = 0;
    FOR_LANES (lane)
        lanes |= (u32)(get_lane(INPUT(u64, input), op->wide_result, lane) == 0) << lane;
    return lanes;
}

// The lanes whose result depends on a marked input. `in` has the marked lanes of each.
static u32 dependent_lanes(const Op *op, const char *registers, const u32 *in, bool computed) {
    switch ((Flow)op->flow) {
    case FLOW_SELECT: {
        u32 first = true_lanes(INPUT(u32, 2));
        return in[2] | (in[0] & first) | (in[1] & ~first);
    }
    case FLOW_AND:
        return (in[0] & in[1]) | (in[0] & ~zero_lanes(op, registers, 1)) |
               (in[1] & ~zero_lanes(op, registers, 0));
    case FLOW_OR_TRUTH:
        return (in[0] & in[1]) | (in[0] & zero_lanes(op, registers, 1)) |
               (in[1] & zero_lanes(op, registers, 0));
    case FLOW_OR_BITS: // after a mask or a shift, it is filling in a bit field
        return computed ? in[0] & in[1] : in[0] | in[1];
    case FLOW_MERGE:
        return in[0] & in[1];
    case FLOW_SUBTRACT: {
        // CUB's exclusive sum is the inclusive one less the lane's own, which then cancels.
        u32 after_sound_sum = in[0] & in[1] & ~(in[0] << 1);
        return (in[0] | in[1]) & ~(op->is_librarys && computed ? after_sound_sum : 0);
    }
    default:
        return in[0] | in[1] | in[2] | in[3] | in[4];
    }
}

static Taint result_of(const Frame *frame, const Op *op, u32 active) {
    u32 in[MOST_INPUTS];
    Mark mark = 0;
    for (int i = 0; i < MOST_INPUTS; i++) {
        const Taint *taint = taint_of(frame, op->in[i]);
        in[i] = taint->lanes & active;
        if (in[i] && taint->mark > mark)
            mark = taint->mark;
    }
    if (!mark)
        return (Taint){0};
    bool moves =
        op->flow == FLOW_MOVE || op->flow == FLOW_MERGE || (op->flow == FLOW_SELECT && !in[2]);
    return (Taint){dependent_lanes(op, frame->registers, in, mark & MARK_COMPUTED),
                   moves ? mark : mark | MARK_COMPUTED};
}

static bool only_computes(const Op *op) {
    const Function *callee = op->role == ROLE_CALL ? ((const Call *)op->detail)->callee : NULL;
    if (callee)
        return starts_with(callee->symbol->name, "__internal");
    return op->site ? !op->site->traffic.write || op->space == SPACE_LOCAL
                    : op->jumps || !op->ends_block;
}

// sinf and 64-bit division have branches and tables inside, all on the line that uses them.
static void judge_jump(Function *function, Op *jump) {
    bool *between = between_jump_and_join(function, jump, only_computes);
    size_t ops = 0, on_other_lines = 0;
    for (size_t i = 0; between && i < function->code.count; i++) {
        const Op *op = &function->code.items[i];
        ops += between[i];
        on_other_lines += between[i] && op->flow != FLOW_MOVE && !op->jumps && op->line.file &&
                          op->line.line && !same_line(op->line, jump->line);
    }
    jump->flow = FLOW_BRANCH;
    for (size_t i = 0; between && on_other_lines <= ops / 4 && i < function->code.count; i++) {
        Op *op = &function->code.items[i];
        if (between[i] && (op->jumps || op->site))
            op->flow = FLOW_INSIDE_FUNCTION;
    }
    free(between);
}

static bool is_in_toolchains_table(const Warp *warp, const Op *op, int lane) {
    const PtxModule *module = warp->frame->function->module;
    u64 address = operand_address(op, warp, lane);
    FOR_EACH (variable, module->variables)
        if (starts_with((*variable)->name, "__cudart_") &&
            address - warp->grid->launch->variable_addresses[(*variable)->offset] <
                (*variable)->size)
            return true;
    return false;
}

// `op` is a jump, or has an address.
static void check_first_input(Warp *warp, const Op *op) {
    Frame *frame = warp->frame;
    Taint taint = *taint_of(frame, op->in[0]);
    if (!(taint.lanes & warp->active) || (op->role != ROLE_ATOMIC && !op->line.file && frame->call))
        return;
    if (op->jumps && op->flow == FLOW_COMPUTE)
        judge_jump(frame->function, &frame->function->code.items[op - frame->function->code.items]);
    if (op->flow != FLOW_INSIDE_FUNCTION &&
        !(op->site && is_in_toolchains_table(warp, op, first_lane(taint.lanes & warp->active))))
        taint_matters(warp, op, taint, warp->active, op->jumps ? PTX_USE_BRANCH : PTX_USE_ADDRESS);
}

void taint_operation(Warp *warp, const Op *op) {
    Frame *frame = warp->frame;
    if (!frame->has_taints)
        return;
    Taint result = {0};
    if (op->jumps || op->site || op->role == ROLE_CALL)
        check_first_input(warp, op);
    else if (!op->ends_block)
        result = result_of(frame, op, warp->active);
    // An atomic or a shuffle may still need what its output held.
    if (op->ends_block || op->role == ROLE_ATOMIC)
        return;
    for (int i = 0; i < MOST_OUTPUTS && op->out[i]; i++) {
        Taint *taint = taint_of(frame, op->out[i]);
        taint->lanes = (taint->lanes & ~warp->active) | result.lanes;
        if (result.lanes)
            taint->mark = result.mark;
    }
}
