#include "sim/ptx/exec/warp_collective.h"

#include "sim/ptx/check/synchronisation.h"
#include "sim/ptx/check/taint.h"
#include "sim/ptx/exec/shuffle.h"
#include "sim/ptx/exec/warp.h"
#include "support/text.h"

#define SHUFFLE(name, mode)                                                                        \
    static CollectiveResult name(const CollectiveInputs *m) {                                      \
        s32 from = shuffle_source(mode, m->lane, m->b, m->c);                                      \
        return (CollectiveResult){(u32)m->values[from < 0 ? m->lane : from], from >= 0};           \
    }
SHUFFLE(shuffle_up, SHUFFLE_up)
SHUFFLE(shuffle_down, SHUFFLE_down)
SHUFFLE(shuffle_butterfly, SHUFFLE_bfly)
SHUFFLE(shuffle_index, SHUFFLE_idx)

static CollectiveResult vote_ballot(const CollectiveInputs *m) {
    return (CollectiveResult){.value = m->true_values & m->members};
}

static CollectiveResult verdict(bool holds) {
    return (CollectiveResult){.value = holds ? UINT32_MAX : 0};
}

static CollectiveResult vote_all(const CollectiveInputs *m) {
    return verdict(vote_ballot(m).value == m->members);
}

static CollectiveResult vote_any(const CollectiveInputs *m) {
    return verdict(vote_ballot(m).value != 0);
}

static CollectiveResult vote_uniform(const CollectiveInputs *m) {
    return verdict(vote_all(m).value || !vote_any(m).value);
}

static CollectiveResult match_any(const CollectiveInputs *m) {
    u32 same = 0;
    FOR_LANES_IN (lane, m->members)
        same |= (u32)(m->values[lane] == m->values[m->lane]) << lane;
    return (CollectiveResult){.value = same};
}

static CollectiveResult match_all(const CollectiveInputs *m) {
    bool all = match_any(m).value == m->members;
    return (CollectiveResult){all ? m->members : 0, all};
}

static CollectiveResult elect(const CollectiveInputs *m) {
    int leader = first_lane(m->members | 1U << m->lane);
    return (CollectiveResult){(u32)leader, m->lane == leader};
}

#define REDUCTION(name, start, step)                                                               \
    static CollectiveResult name(const CollectiveInputs *m) {                                      \
        u32 a = (start);                                                                           \
        FOR_LANES_IN (lane, m->members) {                                                          \
            u32 b = (u32)m->values[lane];                                                          \
            a = (step);                                                                            \
        }                                                                                          \
        return (CollectiveResult){.value = a};                                                     \
    }
REDUCTION(reduce_add, 0, a + b)
REDUCTION(reduce_and, UINT32_MAX, (a & b))
REDUCTION(reduce_or, 0, a | b)
REDUCTION(reduce_xor, 0, a ^ b)
REDUCTION(reduce_min_unsigned, UINT32_MAX, b < a ? b : a)
REDUCTION(reduce_max_unsigned, 0, b > a ? b : a)
REDUCTION(reduce_min_signed, INT32_MAX, (s32)b < (s32)a ? b : a)
REDUCTION(reduce_max_signed, 1U << 31, (s32)b > (s32)a ? b : a)

static const WarpCollective COLLECTIVES[] = {
    {"bar.sync", NULL, 0, TYPE_none},
    {"elect.sync", elect, 0, TYPE_none},
    {"shfl.sync.up.u32", shuffle_up, 3, TYPE_u32},
    {"shfl.sync.down.u32", shuffle_down, 3, TYPE_u32},
    {"shfl.sync.bfly.u32", shuffle_butterfly, 3, TYPE_u32},
    {"shfl.sync.idx.u32", shuffle_index, 3, TYPE_u32},
    {"vote.sync.ballot.u32", vote_ballot, 1, TYPE_pred},
    {"vote.sync.all.pred", vote_all, 1, TYPE_pred},
    {"vote.sync.any.pred", vote_any, 1, TYPE_pred},
    {"vote.sync.pred", vote_uniform, 1, TYPE_pred}, // .uni, which the decoder has taken
    {"match.sync.any.u32", match_any, 1, TYPE_u32},
    {"match.sync.any.u64", match_any, 1, TYPE_u64},
    {"match.sync.all.u32", match_all, 1, TYPE_u32},
    {"match.sync.all.u64", match_all, 1, TYPE_u64},
    {"redux.sync.add.u32", reduce_add, 1, TYPE_u32},
    {"redux.sync.add.s32", reduce_add, 1, TYPE_u32},
    {"redux.sync.and.u32", reduce_and, 1, TYPE_u32},
    {"redux.sync.or.u32", reduce_or, 1, TYPE_u32},
    {"redux.sync.xor.u32", reduce_xor, 1, TYPE_u32},
    {"redux.sync.min.u32", reduce_min_unsigned, 1, TYPE_u32},
    {"redux.sync.max.u32", reduce_max_unsigned, 1, TYPE_u32},
    {"redux.sync.min.s32", reduce_min_signed, 1, TYPE_u32},
    {"redux.sync.max.s32", reduce_max_signed, 1, TYPE_u32},
};

const WarpCollective *collective_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(COLLECTIVES); i++)
        if (equal(COLLECTIVES[i].name, name))
            return &COLLECTIVES[i];
    return NULL;
}

// Starts as {0}.
typedef struct {
    u64 values[LANES], marks[LANES];
    u32 lanes;
} Offers;

static void offer_values(const Op *op, const Frame *frame, u32 lanes, Offers *offers) {
    const WarpCollective *collective = op->detail;
    const char *registers = frame->registers;
    offers->lanes |= lanes;
    FOR_LANES_IN (lane, lanes) {
        offers->values[lane] =
            get_lane(INPUT(u64, COLLECTIVE_IN_VALUE), collective->input == TYPE_u64, lane);
        offers->marks[lane] = lane_mark(*taint_of(frame, op->in[COLLECTIVE_IN_VALUE]), lane);
    }
}

static bool is_shuffle(const WarpCollective *collective) {
    return starts_with(collective->name, "shfl");
}

// The lane that a shuffle reads is found by shuffling the lanes' numbers.
static int source_of(const WarpCollective *collective, CollectiveInputs meeting) {
    u64 numbers[LANES];
    FOR_LANES (lane)
        numbers[lane] = (u64)lane;
    meeting.values = numbers;
    return (int)collective->combine(&meeting).value;
}

// A shuffle moves a mark with its value. The others compute from every member's.
static Mark mark_of_result(const WarpCollective *collective, CollectiveInputs meeting,
                           const Offers *offers) {
    meeting.values = offers->marks;
    if (is_shuffle(collective))
        return (Mark)collective->combine(&meeting).value;
    Mark mark = (Mark)reduce_max_unsigned(&meeting).value;
    return mark ? mark | MARK_COMPUTED : 0;
}

static void take_results(Warp *warp, const Op *op, Frame *frame, u32 lanes, const Offers *offers) {
    const WarpCollective *collective = op->detail;
    char *registers = frame->registers;
    if (!collective->combine)
        return;
    CollectiveInputs meeting = {.values = offers->values};
    bool may_miss = is_shuffle(collective);
    if (collective->input == TYPE_pred)
        FOR_LANES (lane)
            meeting.true_values |= (u32)(offers->values[lane] != 0) << lane;
    FOR_LANES_IN (lane, lanes) {
        meeting.lane = lane;
        meeting.members = INPUT(u32, COLLECTIVE_IN_MEMBERS)[lane] & warp->alive;
        meeting.b = INPUT(u32, COLLECTIVE_IN_B)[lane];
        meeting.c = INPUT(u32, COLLECTIVE_IN_C)[lane];
        CollectiveResult result = collective->combine(&meeting);
        set_lane(registers + op->out[0], false, lane, result.value);
        set_lane(registers + op->out[1], false, lane, result.holds ? UINT32_MAX : 0);
        int source = may_miss ? source_of(collective, meeting) : lane;
        Mark undefined = (meeting.members & offers->lanes) >> source & 1
                             ? 0
                             : taint_absent_lane(warp, op, lane, source);
        if (warp->tainted) {
            set_lane_mark(frame, op->out[0], lane,
                          undefined ? undefined : mark_of_result(collective, meeting, offers));
            set_lane_mark(frame, op->out[1], lane, 0);
        }
    }
}

// The lanes of `lanes` that name the same members as the first of them.
static u32 first_meeting(u32 lanes, const u32 *members) {
    u32 named = members[first_lane(lanes)], same = 0;
    FOR_LANES_IN (lane, lanes)
        same |= (u32)(members[lane] == named) << lane;
    return same;
}

static bool is_warp_barrier(const Op *op) {
    return !((const WarpCollective *)op->detail)->combine;
}

const Op *run_collective(HANDLER) {
    u32 awaited = 0;
    FOR_LANES_IN (lane, warp->active) {
        u32 mask = INPUT(u32, COLLECTIVE_IN_MEMBERS)[lane];
        if (!(mask >> lane & 1))
            stop_launch(warp, op, lane, PTX_TRAP,
                        "calls a warp function with the mask 0x%08x, which lacks the calling lane",
                        mask);
        awaited |= mask;
    }
    if (awaited & warp->alive & ~warp->active)
        return warp_park(warp, op, GROUP_AT_MEETING);
    sync_meetings(warp, warp->active, INPUT(u32, COLLECTIVE_IN_MEMBERS),
                  is_warp_barrier(op) ? ALL_LANES : 0);
    Offers offers = {0};
    offer_values(op, warp->frame, warp->active, &offers);
    take_results(warp, op, warp->frame, warp->active, &offers);
    return op + 1;
}

// The waiting lanes all of whose members wait too, naming the same members.
static u32 complete_meetings(u32 waiting, const u32 *members) {
    u32 complete = 0;
    for (u32 left = waiting; left;) {
        u32 named = members[first_lane(left)], same = first_meeting(left, members);
        if (!(named & ~same))
            complete |= same;
        left &= ~same;
    }
    return complete;
}

bool meetings_release(Warp *warp) {
    u32 waiting = 0;
    for (unsigned i = 0; i < warp->group_count; i++)
        waiting |= warp->groups[i].state == GROUP_AT_MEETING ? warp->groups[i].lanes : 0;
    if (!waiting)
        return false;

    Group groups[LANES];
    unsigned count = warp->group_count;
    memcpy(groups, warp->groups, count * sizeof *groups);
    u32 masks[LANES] = {0}, members[LANES] = {0}, at_barriers = 0;
    Offers offers = {0};
    for (const Group *group = groups; group < groups + count; group++) {
        const Op *op = group->op;
        const char *registers = group->frame->registers;
        if (group->state != GROUP_AT_MEETING)
            continue;
        offer_values(op, group->frame, group->lanes, &offers);
        at_barriers |= is_warp_barrier(op) ? group->lanes : 0;
        FOR_LANES_IN (lane, group->lanes) {
            masks[lane] = INPUT(u32, COLLECTIVE_IN_MEMBERS)[lane];
            members[lane] = masks[lane] & warp->alive;
        }
    }
    u32 released = complete_meetings(waiting, members);
    sync_meetings(warp, released, masks, at_barriers);
    warp->group_count = 0;
    for (const Group *group = groups; group < groups + count; group++) {
        u32 going = group->lanes & released;
        if (going)
            take_results(warp, group->op, group->frame, going, &offers);
        warp_add_group(warp, (Group){group->frame, group->op + 1, going, GROUP_READY});
        warp_add_group(warp, (Group){group->frame, group->op, group->lanes & ~going, group->state});
    }
    return released != 0;
}
