#include "sim/runtime/nvshmem/host_collectives.h"

#include "sim/runtime/nvshmem/exchange.h"
#include "sim/runtime/nvshmem/side_streams.h"
#include "sim/runtime/nvshmem/startup.h"
#include "sim/runtime/nvshmem/stream_work.h"

#include <stdio.h>

typedef struct {
    HalolabCollective collective;
    Card card, *cards;
    int meetings; // that it has come to
    Stamp latest; // of its pieces
    Origin origin;
    Sides quiets;
} Collective;

static bool has_data(const HalolabCollective *collective) {
    return collective->kind > HALOLAB_BARRIER && collective->kind < MEET_TO_START &&
           collective->count > 0;
}

static void record(Job *job, Collective *state, const Team *team, Operation *piece) {
    operation_meet_stamp(piece, state->latest);
    operation_touch(piece, workspace_of(team, team->members.me), offsetof(HalolabWorkspace, in_use),
                    sizeof(uint64_t), true);
    state->latest = piece_record(job, piece);
}

static void arrive(Job *job, Collective *state, Team *team) {
    Allocation *workspace = workspace_of(team, team->members.me);
    ((HalolabWorkspace *)workspace->region.bytes)->arrivals = team_arrive(team);
    flag_release(flag_in(workspace, 0, sizeof(uint64_t)), party_of_job(job), state->latest,
                 state->latest, true);
    state->meetings++;
}

static Operation piece_after_meeting(const Job *job, const Team *team, bool is_last) {
    Comparison comparison = meeting_comparison(team);
    FlagTest test = test_of(&comparison, NULL);
    Stamps stamps = {0};
    for (int member = 0; member < team->members.size; member++)
        if (meeting_follows(team, member, is_last))
            flag_acquire(flag_in(workspace_of(team, member), 0, sizeof(uint64_t)),
                         party_of_job(job), &test, &stamps);
    Operation piece = piece_begin(job);
    meet_stamps(&piece, &stamps);
    return piece;
}

static bool enter(Job *job, Collective *state, Team *team) {
    const HalolabCollective *c = &state->collective;
    if (!team_enter(team, state, &state->origin, (Purpose){c->kind, c->type, c->detail, c->count},
                    state->card))
        return false;
    Operation piece = piece_begin(job);
    piece.quiets = state->quiets;
    record(job, state, team, &piece);
    arrive(job, state, team);
    return true;
}

// Returns whether it is over.
static bool take_steps(Job *job, Collective *state, Team *team) {
    if (state->meetings == 0 && !enter(job, state, team))
        return false;
    while (meeting_is_complete(team)) {
        bool moves_data = state->meetings == 1 && has_data(&state->collective);
        Operation piece = piece_after_meeting(job, team, !moves_data);
        if (moves_data)
            exchange_data(&piece, &state->origin, team, &state->collective);
        record(job, state, team, &piece);
        if (!moves_data)
            return true;
        arrive(job, state, team);
    }
    return false;
}

static bool advance(Job *job, void *any) {
    Collective *state = any;
    state->origin = origin_of_job(job);
    Team *team = team_named(&state->origin, state->collective.team);
    HOLD_FLAGS();
    if (team && !take_steps(job, state, team))
        return false;
    for (int member = 0; team && state->cards && member < team->members.size; member++)
        state->cards[member] = meeting_card(team, member);
    if (team)
        team_leave(team);
    free(state);
    return true;
}

static void explain(const void *any, Blockage *blockage) {
    const Collective *state = any;
    const Team *team = team_named(&state->origin, state->collective.team);
    if (team)
        explain_meeting(team, state, blockage->what, sizeof blockage->what);
    snprintf(blockage->advice, sizeof blockage->advice, "%s", meeting_advice);
    blockage->is_effect = true; // of whatever keeps that PE away
}

// Without a stream, the host waits for it.
static bool start(Stream *stream, const char *name, Collective *state) {
    static const JobKind kind = {advance, explain};
    if (state->collective.kind == HALOLAB_BARRIER || state->collective.kind >= MEET_TO_START) {
        complete_transfers(stream);
        // The real library's barrier on the host is a quiet, and then a barrier in a kernel.
        state->quiets = stream ? SIDE_GPU : BOTH_SIDES;
    }
    if (!enqueue_job(stream ? stream : stream_for_collectives(), name, &kind, state, sizeof *state))
        return false;
    if (!stream)
        wait_for_stream(stream_for_collectives());
    return true;
}

void meet_on_host(nvshmem_team_t team, Purpose purpose, Card card, Card *cards) {
    start(NULL, NULL,
          &(Collective){{purpose.kind, team, purpose.type, purpose.detail, .count = purpose.count},
                        card,
                        .cards = cards});
}

int halolab_sim_nvshmem_collective(HalolabCaller caller, HalolabCollective collective) {
    ENTER_NVSHMEM(caller.name);
    finish_starting();
    Origin origin = origin_on_host();
    Stream *stream;
    if (!team_named(&origin, collective.team) || !stream_of_caller(caller, &stream))
        return NVSHMEMX_ERROR_INVALID_VALUE;
    return start(stream, caller.name, &(Collective){.collective = collective})
               ? 0
               : NVSHMEMX_ERROR_INTERNAL;
}
