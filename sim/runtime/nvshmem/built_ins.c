// The functions that include/halolab-nvshmem/built_ins.cuh declares, with their arguments. Each
// runs once for a thread of a kernel, and again for as long as it waits.
#include "sim/runtime/nvshmem/meeting.h"
#include "sim/runtime/nvshmem/symmetric.h"
#include "sim/runtime/nvshmem/turn.h"
#include "sim/runtime/work/kernel_faults.h"
#include "sim/runtime/work/library_functions.h"

#include <stdio.h>

#define BUILT_IN(name)                                                                             \
    static LibraryFunction name;                                                                   \
    __attribute__((constructor)) static void define_##name(void) {                                 \
        library_function_define("nvshmem_" #name, name);                                           \
    }                                                                                              \
    static PtxCallEnd name(Launch *launch, PtxLibraryCall *call)

#define INT(index) ((int)call->arguments[index])
#define POINTER(index) ((void *)(uintptr_t)call->arguments[index])

static Origin origin_named(const char *name, const Launch *launch, const PtxLibraryCall *call) {
    Origin origin = {name, launch->site, site_in_kernel(&call->where)};
    require_gpu(&origin);
    if (launch->device != own_device()) {
        complain(&origin, "wrong-device",
                 "A PE has one GPU: the one that was current when NVSHMEM took it.",
                 "is called on GPU %d, but this PE's is GPU %d", launch->device->index,
                 world.device);
        end_this_pe();
    }
    return origin;
}

// The call's name is the first argument, in the kernel's memory.
static Origin origin_of(const Launch *launch, const PtxLibraryCall *call) {
    const Allocation *text = allocation_at(POINTER(0));
    return origin_named(text ? (const char *)text->region.bytes +
                                   (call->arguments[0] - text->buffer.address)
                             : "a call of NVSHMEM",
                        launch, call);
}

static PtxCallEnd give(PtxLibraryCall *call, uint64_t result) {
    call->result = result;
    return PTX_CALL_RETURNS;
}

// The kernel holds the commons' lock from then on.
static PtxFlag flag_for(Launch *launch, const void *address, size_t size, const FlagTest *test) {
    PtxRegion *region = find_region(launch, (uintptr_t)address);
    return (PtxFlag){region, (uintptr_t)address - region->base, (uint32_t)size, test};
}

static void warn_unless_resident(const Launch *launch, const Origin *origin) {
    if (volume(launch->shape.grid) <= launch->resident)
        return;
    Finding finding = finding_about(
        origin, "not-resident",
        "Blocks that wait keep their places, so those that they wait for may never start. Launch "
        "it with nvshmemx_collective_launch and a grid that fits, or wait in a small kernel or in "
        "the stream.");
    finding.severity = SEVERITY_WARNING;
    report(&finding, "%s waits in a kernel of %.0f blocks, of which only %u run at once",
           origin->name, volume(launch->shape.grid), launch->resident);
}

static bool gets_turn(Launch *launch) {
    bool has_it = has_turn_in(launch->slice);
    launch->wants |= has_it ? 0 : WANTS_TURN;
    return has_it;
}

// The warp's other threads go on alone only if nothing else can.
static PtxCallEnd keep_waiting(Launch *launch, PtxLibraryCall *call) {
    call->lets_others_go = call->holds_others && gets_turn(launch);
    return PTX_CALL_WAITS;
}

static PtxCallEnd wait_for_round(Launch *launch) {
    launch->wants |= WANTS_ROUND;
    hurry_standstill();
    return PTX_CALL_WAITS;
}

// The first thread that waits in a slice is the one that a deadlock shows.
static void say_why(Launch *launch, const Origin *origin, const char *why, const char *advice) {
    if (*launch->waits_for)
        return;
    snprintf(launch->waits_for, sizeof launch->waits_for, "%.90s, in %.60s", why, origin->name);
    launch->advice = advice;
}

BUILT_IN(ask) {
    Origin origin = origin_of(launch, call);
    return give(call, (uint64_t)answer_about_team(&origin, INT(1), INT(2), INT(3), INT(4)));
}

BUILT_IN(pointer) {
    Origin origin = origin_named("nvshmem_ptr", launch, call);
    return give(call, (uintptr_t)direct_address(&origin, POINTER(0), INT(1)));
}

BUILT_IN(global_exit) {
    Origin origin = origin_named("nvshmem_global_exit", launch, call);
    end_all_pes(&origin, INT(0));
}

static void prepare_flag(Launch *launch, const void *address, size_t size, FlagChange change) {
    flag_for(launch, address, size, NULL);
    flag_prepare(flag_at(address, size), change);
}

BUILT_IN(address) {
    Origin origin = origin_of(launch, call);
    int pe = INT(3), how = INT(5);
    uint8_t *far = target_address(&origin, how & HALOLAB_GET ? "source" : "destination", POINTER(1),
                                  call->arguments[2], pe);
    if (far && POINTER(4))
        check_near_end(&origin, POINTER(4), pe);
    if (far && how & HALOLAB_FLAG && how & HALOLAB_GET)
        ptx_note_poll(call);
    else if (far && how & HALOLAB_FLAG)
        prepare_flag(launch, far, call->arguments[2], FLAG_IS_SET);
    return give(call, (uintptr_t)far);
}

static void leave_end_open(Launch *launch, const PtxLibraryCall *call, uint64_t address,
                           PtxTransfer transfer) {
    transfer.region = find_region(launch, address);
    if (!transfer.region ||
        address - transfer.region->base + transfer.length > transfer.region->size)
        return;
    transfer.offset = address - transfer.region->base;
    ptx_leave_open(call, &transfer);
}

BUILT_IN(leave_open) {
    int pe = INT(3), how = INT(5);
    if (pe == world.me)
        return give(call, 0);
    PtxTransfer transfer = {origin_of(launch, call).name,  .length = call->arguments[2],
                            .write = !(how & HALOLAB_GET), .kind = open_kind_of(how),
                            .target = world.pes[pe].rank,  .word = call->arguments[4]};
    leave_end_open(launch, call, call->arguments[1], transfer);
    transfer.write = !transfer.write;
    if (how & HALOLAB_NBI)
        leave_end_open(launch, call, call->arguments[4], transfer);
    return give(call, 0);
}

BUILT_IN(settle) {
    (void)launch;
    ptx_settle(call, call->arguments[0]);
    return give(call, 0);
}

BUILT_IN(prepare) {
    Origin origin = origin_of(launch, call);
    uint8_t *word = signal_address(&origin, POINTER(1), INT(2), INT(3));
    if (word) {
        flag_for(launch, word, sizeof(uint64_t), NULL);
        prepare_signal(word, INT(2));
        ptx_name_signal(call, (uintptr_t)word);
    }
    return give(call, (uintptr_t)word);
}

BUILT_IN(atomic_address) {
    Origin origin = origin_of(launch, call);
    size_t size = call->arguments[2];
    uint8_t *word = flag_address(&origin, POINTER(1), size, INT(3));
    if (!word)
        return give(call, 0);
    prepare_flag(launch, word, size,
                 call->arguments[4]       ? FLAG_CHANGES
                 : INT(5) == HALOLAB_SWAP ? FLAG_IS_SET
                                          : FLAG_GATHERS);
    if (call->arguments[4] && !gets_turn(launch))
        return PTX_CALL_WAITS;
    if (call->arguments[4])
        ptx_acquire(call, flag_for(launch, word, size, NULL));
    return give(call, (uintptr_t)word);
}

BUILT_IN(publish) {
    (void)launch;
    ptx_publish(call);
    return give(call, 0);
}

// What the kernel has released so far is published first, so that it makes no difference whether
// the thread then has to wait.
BUILT_IN(look) {
    Origin origin = origin_of(launch, call);
    Comparison comparison = {INT(2), INT(3), call->arguments[4]};
    FlagTest test = test_of(&comparison, launch);
    size_t size = size_of_type(comparison.type);
    uint8_t *word = flag_address(&origin, POINTER(1), size, world.me);
    if (!word || !check_comparison(&origin, comparison))
        return give(call, true);
    bool waits = call->arguments[5];
    if (waits)
        warn_unless_resident(launch, &origin);
    PtxFlag flag = flag_for(launch, word, size, &test);
    ptx_publish(call);
    FlagVerdict verdict = look_at(&origin, word, &test);
    launch->waits_at_once |= verdict != FLAG_HOLDS && !test.goes_by_rounds;
    if (verdict == FLAG_NEEDS_ROUND)
        return wait_for_round(launch);
    if (verdict == FLAG_HOLDS) {
        ptx_acquire(call, flag);
        return give(call, true);
    }
    char why[sizeof launch->waits_for];
    explain_wait(word, comparison, why, sizeof why);
    say_why(launch, &origin, why, wait_advice);
    if (waits)
        return keep_waiting(launch, call);
    if (!gets_turn(launch))
        return PTX_CALL_WAITS;
    ptx_note_poll(call);
    return give(call, false);
}

BUILT_IN(latest) {
    Origin origin = origin_of(launch, call);
    uint8_t *word = flag_address(&origin, POINTER(1), sizeof(uint64_t), world.me);
    if (!word)
        return give(call, 0);
    PtxFlag flag = flag_for(launch, word, sizeof(uint64_t), NULL);
    if (!gets_turn(launch))
        return PTX_CALL_WAITS;
    ptx_acquire(call, flag);
    return give(call, flag_value(flag_at(word, sizeof(uint64_t))));
}

static PtxCallEnd wait_for_team(Launch *launch, PtxLibraryCall *call, const Origin *origin,
                                const Team *team) {
    char why[sizeof launch->waits_for];
    explain_meeting(team, call->warp, why, sizeof why);
    say_why(launch, origin, why, meeting_advice);
    return keep_waiting(launch, call);
}

// A warp holds the collective. Two warps that enter at once race for the workspace.
BUILT_IN(enter) {
    Origin origin = origin_of(launch, call);
    Team *team = team_named(&origin, INT(1));
    if (!team || waits_are_skipped())
        return give(call, 0);
    warn_unless_resident(launch, &origin);
    if (meeting_holder(team) == call->warp)
        return give(call,
                    complain(&origin, MISUSE,
                             "A collective is one call on each PE. Let one thread make it, or "
                             "let one whole block make its _block form.",
                             "is called by several threads of a PE at once"));
    if (!team_enter(team, call->warp, &origin,
                    (Purpose){INT(2), INT(3), INT(4), call->arguments[5]}, (Card){0})) {
        launch->waits_at_once = true;
        return wait_for_team(launch, call, &origin, team);
    }
    if (INT(2) == HALOLAB_BARRIER)
        ptx_settle(call, true);
    return give(call, workspace_of(team, team->members.me)->buffer.address);
}

// The thread has written its workspace, so the kernel has the commons' lock.
BUILT_IN(arrive) {
    Origin origin = origin_of(launch, call);
    Team *team = team_named(&origin, INT(1));
    return give(call, team ? team_arrive(team) : 0);
}

BUILT_IN(await) {
    Origin origin = origin_of(launch, call);
    Team *team = team_named(&origin, INT(1));
    if (!team)
        return give(call, 0);
    find_region(launch, workspace_of(team, team->members.me)->buffer.address);
    ptx_publish(call);
    if (!meeting_is_complete(team))
        return wait_for_team(launch, call, &origin, team);
    Comparison comparison = meeting_comparison(team);
    FlagTest test = test_of(&comparison, launch);
    for (int member = 0; member < team->members.size; member++)
        if (member != team->members.me &&
            flag_look(flag_in(workspace_of(team, member), 0, sizeof(uint64_t)), &test) !=
                FLAG_HOLDS)
            return wait_for_round(launch);
    for (int member = 0; member < team->members.size; member++)
        if (meeting_follows(team, member, call->arguments[2]))
            ptx_acquire(call, flag_for(launch, allocation_pointer(workspace_of(team, member)),
                                       sizeof(uint64_t), &test));
    if (call->arguments[2])
        team_leave(team);
    return give(call, 0);
}

BUILT_IN(combine) {
    (void)launch;
    return give(call, combine_numbers(INT(0), INT(1), call->arguments[2], call->arguments[3]));
}
