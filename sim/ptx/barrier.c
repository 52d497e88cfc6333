// Block-wide barriers: bar and barrier, with .sync, .arrive and .red.
//
// As on a GPU, a barrier counts warps. A warp arrives once all of its live lanes have.
#include "sim/ptx/decode.h"
#include "sim/ptx/warp.h"

// In the order of the modifiers in decode_barrier.
typedef enum { BARRIER_SYNC, BARRIER_ARRIVE, BARRIER_POPC, BARRIER_AND, BARRIER_OR } BarrierKind;
enum { IN_NUMBER, IN_THREADS, IN_PREDICATE };

static const Op *run_barrier(HANDLER) {
    return warp_park(warp, op, GROUP_AT_BARRIER);
}

static const u32 *group_input(const Group *group, int index) {
    return (const u32 *)(group->frame->registers + group->op->in[index]);
}

static int barrier_number(const Group *group) {
    return (int)(group_input(group, IN_NUMBER)[first_lane(group->lanes)] % BARRIERS);
}

static u32 reduction(BarrierKind kind, const Barrier *barrier) {
    if (kind == BARRIER_POPC)
        return barrier->true_threads;
    bool holds =
        kind == BARRIER_AND ? barrier->true_threads == barrier->threads : barrier->true_threads > 0;
    return holds ? UINT32_MAX : 0;
}

static void resume(Warp *warp, const Barrier *barrier) {
    warp->barrier = -1;
    for (Group *group = warp->groups; group < warp->groups + warp->group_count; group++) {
        if (group->op->value >= BARRIER_POPC)
            FOR_LANES_IN (lane, group->lanes)
                set_lane(group->frame->registers + group->op->out[0], false, lane,
                         reduction((BarrierKind)group->op->value, barrier));
        group->op++;
        group->state = GROUP_READY;
    }
}

static void release_if_complete(Block *block, Grid *grid, int number) {
    Barrier *barrier = &block->barriers[number];
    if (barrier->warps < (barrier->expected_warps ? barrier->expected_warps : block->live_warps))
        return;
    for (Warp *warp = block->warps; warp < block->warps + grid->warps_per_block; warp++)
        if (warp->barrier == number)
            resume(warp, barrier);
    *barrier = (Barrier){0};
}

bool barrier_arrive(Warp *warp) {
    const Group *first = warp->groups, *end = first + warp->group_count;
    for (const Group *group = first; group < end; group++)
        if (group->state != GROUP_AT_BARRIER || barrier_number(group) != barrier_number(first))
            return false;

    int number = barrier_number(first);
    Barrier *barrier = &warp->block->barriers[number];
    barrier->warps++;
    barrier->expected_warps = group_input(first, IN_THREADS)[first_lane(first->lanes)] / LANES;
    for (const Group *group = first; group < end && group->op->value >= BARRIER_POPC; group++) {
        u32 holds = true_lanes(group_input(group, IN_PREDICATE)) & group->lanes;
        barrier->threads += (unsigned)__builtin_popcount(group->lanes);
        barrier->true_threads += (unsigned)__builtin_popcount(holds);
    }
    bool goes_on = first->op->value == BARRIER_ARRIVE;
    if (goes_on)
        resume(warp, barrier);
    else
        warp->barrier = number;
    release_if_complete(warp->block, warp->grid, number);
    // The last warp to arrive does not run on, so that warps keep their order between barriers.
    return goes_on;
}

void barrier_warp_left(Block *block, Grid *grid) {
    block->live_warps--;
    for (int number = 0; number < BARRIERS; number++)
        if (block->barriers[number].warps > 0)
            release_if_complete(block, grid, number);
}

void decode_barrier(Decoder *decoder, Instruction *instruction) {
    if (take(instruction, "warp")) {
        decode_collective(decoder, instruction);
        return;
    }
    take(instruction, "cta");
    take(instruction, "aligned");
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
    op->in[IN_NUMBER] = number;
    op->in[IN_THREADS] = threads;
    op->in[IN_PREDICATE] = predicate;
    op->out[0] = result;
    op->ends_block = true;
    if (reduces)
        assign(decoder, &instruction->operands[0], take_type(decoder, instruction), result);
}
