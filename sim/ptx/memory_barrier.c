#include "sim/ptx/memory_barrier.h"

#include "sim/ptx/access.h"
#include "sim/ptx/decode.h"

// PTX leaves the layout open. The token of an arrival is the state just before it.
typedef union {
    u64 bits;
    struct {
        u64 phase : 1, expected : 20, pending : 21, bytes : 22;
    };
} State;

// In the order of the modifiers in decode_memory_barrier.
typedef enum { INIT, ARRIVE, ARRIVE_DROP, TEST_WAIT, TRY_WAIT, EXPECT_TX, COMPLETE_TX } Action;

static State *state_at(Warp *warp, const Op *op, int lane, Space space, u64 address) {
    return (State *)access_lane(warp, op, lane, space, address, sizeof(State), true);
}

static State *state_of(Warp *warp, const Op *op, int lane) {
    return state_at(warp, op, lane, (Space)op->space, operand_address(op, warp, lane));
}

// Both a shared address and its generic form end in the offset.
static u32 offset_of(const Warp *warp, const Op *op, int lane) {
    return (u32)operand_address(op, warp, lane);
}

// The running lanes that name the same barrier as `lane`.
static u32 lanes_with(const Warp *warp, const Op *op, int lane) {
    u32 same = 0;
    FOR_LANES_IN (other, warp->active)
        same |= (u32)(offset_of(warp, op, other) == offset_of(warp, op, lane)) << other;
    return same;
}

static void settle(Warp *warp, State *state, u32 address) {
    if (state->pending == 0 && state->bytes == 0) {
        order_phase_complete(warp, address);
        state->phase ^= 1;
        state->pending = state->expected;
    }
    warp->grid->progress++;
}

void memory_barrier_deliver(Warp *warp, const Op *op, int lane, u32 address, u32 bytes) {
    State *state = state_at(warp, op, lane, SPACE_SHARED, address);
    state->bytes -= bytes;
    order_phase_arrive(warp, 1U << lane, address);
    settle(warp, state, address);
}

static const Op *run_update(HANDLER) {
    Action action = (Action)op->count;
    for (u32 left = action == INIT ? 0 : warp->active, same; left; left &= ~same) {
        same = lanes_with(warp, op, first_lane(left));
        order_phase_arrive(warp, same, offset_of(warp, op, first_lane(left)));
    }
    FOR_LANES_IN (lane, warp->active) {
        State *state = state_of(warp, op, lane);
        u32 count = INPUT(u32, 1)[lane], bytes = INPUT(u32, 2)[lane];
        set_lane(out, true, lane, state->bits);
        if (action == INIT) {
            *state = (State){.expected = count, .pending = count};
            continue;
        }
        state->bytes += action == COMPLETE_TX ? -bytes : bytes;
        state->expected -= action == ARRIVE_DROP ? count : 0;
        state->pending -= count;
        settle(warp, state, offset_of(warp, op, lane));
    }
    return op + 1;
}

// The phase is the lowest bit of a token, and of a parity.
static const Op *run_test(HANDLER) {
    FOR_LANES_IN (lane, warp->active) {
        bool complete = state_of(warp, op, lane)->phase != (INPUT(u32, 1)[lane] & 1);
        set_lane(out, false, lane, complete ? UINT32_MAX : 0);
        warp->yields |= !complete;
        if (complete)
            order_phase_depart(warp, offset_of(warp, op, lane));
    }
    return op + 1;
}

static void decode_test(Decoder *decoder, Instruction *instruction, Space space) {
    // A fourth operand only bounds how long try_wait may sleep.
    expect_operands(decoder, instruction, instruction->operand_count == 4 ? 4 : 3);
    take(instruction, "parity");
    Address address = decode_address(decoder, &instruction->operands[1], space);
    Reg phase = source(decoder, &instruction->operands[2], TYPE_u32);
    Reg complete = new_register(decoder, false);
    Op *op = emit_at(decoder, run_test, &address);
    op->in[1] = phase;
    op->out[0] = complete;
    assign(decoder, &instruction->operands[0], TYPE_pred, complete);
}

static Reg emit_update(Decoder *decoder, Action action, Address address, Reg count, Reg bytes) {
    Reg token = new_register(decoder, true);
    Op *op = emit_at(decoder, run_update, &address);
    op->count = (uint8_t)action;
    op->in[1] = count;
    op->in[2] = bytes;
    op->out[0] = token;
    return token;
}

static void decode_update(Decoder *decoder, Instruction *instruction, Action action, Space space) {
    bool arrives = action == ARRIVE || action == ARRIVE_DROP;
    bool counts_bytes = action >= EXPECT_TX || take(instruction, "expect_tx");
    bool has_amount = !arrives || instruction->operand_count == 3;
    take(instruction, "noComplete");
    expect_operands(decoder, instruction, (size_t)arrives + 1 + has_amount);
    const Operand *operands = instruction->operands + arrives;

    Reg zero = constant(decoder, 0, false), one = constant(decoder, 1, false);
    Reg amount = has_amount ? source(decoder, &operands[1], TYPE_u32) : one;
    Reg arrivals = !counts_bytes ? amount : arrives ? one : zero;
    Reg token = emit_update(decoder, action, decode_address(decoder, &operands[0], space), arrivals,
                            counts_bytes ? amount : zero);
    if (arrives)
        assign(decoder, &instruction->operands[0], TYPE_u64, token);
}

void decode_memory_barrier(Decoder *decoder, Instruction *instruction) {
    static const char *const actions[] = {"init",     "arrive",    "arrive_drop", "test_wait",
                                          "try_wait", "expect_tx", "complete_tx", NULL};
    take_hints(instruction);
    take(instruction, "b64");
    Space space = take_space(instruction);
    if (take(instruction, "inval"))
        return;
    int action = take_one_of(instruction, actions);
    if (action < 0)
        refuse(decoder);
    if (action == TEST_WAIT || action == TRY_WAIT)
        decode_test(decoder, instruction, space);
    else
        decode_update(decoder, instruction, (Action)action, space);
}

// cp.async.mbarrier.arrive. The copies are done, so the arrival that it promises is due at once.
// Without .noinc it also adds one to those pending, and the two cancel.
void decode_copy_arrival(Decoder *decoder, Instruction *instruction) {
    expect_operands(decoder, instruction, 1);
    take(instruction, "arrive");
    take(instruction, "b64");
    Address address = decode_address(decoder, &instruction->operands[0], take_space(instruction));
    u64 arrivals = take(instruction, "noinc") ? 1 : 0;
    emit_update(decoder, ARRIVE, address, constant(decoder, arrivals, false),
                constant(decoder, 0, false));
}
