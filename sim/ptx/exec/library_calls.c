#include "sim/ptx/exec/library_calls.h"

#include "sim/ptx/check/handoff.h"
#include "sim/ptx/check/signals.h"
#include "sim/ptx/check/stale_loads.h"
#include "sim/ptx/check/synchronisation.h"
#include "sim/ptx/exec/builtins.h"
#include "sim/ptx/exec/warp.h"

// How often a thread has to ask is luck, so only the call that returns costs anything.
static void wait_at(Warp *warp, const Op *op, u32 lanes) {
    for (int kind = 0; kind < PTX_EFFORT_KINDS && lanes == warp->active; kind++)
        warp->effort.of[kind] -= op[1].effort_before[kind] - op->effort_before[kind];
    warp->grid->idle_turns++;
    warp_add_group(warp, (Group){warp->frame, op, lanes, GROUP_SPINNING});
}

static bool has_ready_group(const Warp *warp) {
    for (unsigned i = 0; i < warp->group_count; i++)
        if (warp->groups[i].state == GROUP_READY)
            return true;
    return false;
}

static void hold_ready_groups(Warp *warp) {
    for (unsigned i = 0; i < warp->group_count; i++)
        if (warp->groups[i].state == GROUP_READY)
            warp->groups[i].state = GROUP_SPINNING;
}

void call_library(Warp *warp, const Op *op, const char *name, u32 lanes) {
    const PtxHost *host = &warp->grid->launch->host;
    bool holds_others = lanes & warp->answered || has_ready_group(warp), splits = false;
    u32 waiting = 0;
    // NVSHMEM's waits end with a fence, and its copies are not seen here.
    forget_loaded_sectors(warp->block);
    FOR_LANES_IN (lane, lanes & ~warp->answered) {
        PtxLibraryCall call = {name,         describe_thread(warp, op, lane),
                               .warp = warp, .op = op,
                               .lane = lane, .holds_others = holds_others};
        take_arguments(warp, op, lane, call.arguments);
        PtxCallEnd end =
            host->library_call ? host->library_call(host->context, &call) : PTX_CALL_UNKNOWN;
        if (end == PTX_CALL_UNKNOWN)
            stop_launch(warp, op, lane, PTX_UNSUPPORTED, "the device function %s", name);
        if (end == PTX_CALL_FAILS)
            stop_launch(warp, op, lane, PTX_BAD_ACCESS, "makes a bad call");
        if (end == PTX_CALL_WAITS)
            waiting |= 1U << lane;
        else
            give_result(warp, op, lane, call.result);
        splits |= call.lets_others_go;
    }
    warp->answered &= ~lanes;
    if (waiting && !splits) {
        warp->answered |= lanes & ~waiting;
        waiting = lanes;
        hold_ready_groups(warp);
    }
    if (waiting)
        wait_at(warp, op, waiting);
    warp_add_group(warp, (Group){warp->frame, op + 1, lanes & ~waiting, GROUP_READY});
}

void ptx_acquire(const PtxLibraryCall *call, PtxFlag flag) {
    if (!call->warp->grid->handoff)
        return;
    sync_signal(call->warp, call->op, 1U << call->lane, ACCESS_STRONG_READ,
                flag.region->base + flag.offset, flag.size);
    handoff_acquire(call->warp, call->lane, flag);
}

void ptx_name_signal(const PtxLibraryCall *call, uint64_t address) {
    if (call->warp->grid->handoff)
        handoff_name_signal(call->warp, call->lane, address);
}

void ptx_leave_open(const PtxLibraryCall *call, const PtxTransfer *transfer) {
    if (call->warp->grid->handoff && call->warp->grid->checks)
        handoff_open(call->warp, call->op, call->lane, transfer);
    // After a fence or a quiet it is a signal, and a wait may count it without the other blocks'.
    u32 own = 1U << call->lane;
    if (transfer->kind == OPEN_UPDATE && (any_has_covered(call->warp, own, cover_of(BY_FENCE)) ||
                                          any_has_covered(call->warp, own, cover_of(BY_QUIET))))
        ptx_publish(call);
}

void ptx_settle(const PtxLibraryCall *call, bool is_quiet) {
    Warp *warp = call->warp;
    if (warp->grid->handoff && warp->grid->checks && call->lane == first_lane(warp->active))
        handoff_settle(warp, is_quiet ? BY_QUIET : BY_FENCE);
}

void ptx_publish(const PtxLibraryCall *call) {
    if (call->warp->grid->handoff)
        handoff_publish(call->warp->grid);
}

void ptx_note_poll(const PtxLibraryCall *call) {
    call->warp->polled = true;
}
