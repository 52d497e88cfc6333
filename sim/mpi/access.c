#include "sim/mpi/access.h"

#include "sim/mpi/delivery.h"
#include "sim/mpi/held_handles.h"
#include "sim/mpi/lifetime.h"
#include "sim/mpi/placement.h"
#include "sim/mpi/request.h"
#include "sim/runtime/base/own_lock.h"
#include "support/thread_id.h"

typedef struct AccessTask {
    Task task;
    Window *window;
    int target;
    OpenAccess *_Atomic access; // NULL once it is complete at the origin
} AccessTask;

// The pieces are in order of address, and a datatype's elements need not be. So they pass through a
// model of the target's memory, whose base this returns.
static void *base_of(const Scratch *model, const Data *place) {
    return (void *)((uintptr_t)model->data.host - (uintptr_t)place->blocks.buffer);
}

static void bring(OpenAccess *access, const Data *data) {
    if (data->bytes == 0)
        return;
    const Data *place = &access->asked.place;
    char *packed = allocate(data->bytes, 1);
    Scratch model = scratch_for(place->blocks.count, place->blocks.type);
    block_pack(data, 0, packed);
    block_unpack(&model.data, 0, packed);
    pieces_gather(&access->pieces, base_of(&model, place), packed);
    text_append(&access->bytes, packed, data->bytes);
    free(model.memory);
    free(packed);
}

static void store_result(const char *call, const OpenAccess *access) {
    const Data *place = &access->asked.place;
    Data result = data_of_blocks(call, &access->asked.result.blocks, only(0)); // it may be freed
    Scratch model = scratch_for(place->blocks.count, place->blocks.type);
    pieces_scatter(&access->pieces, base_of(&model, place), access->bytes.bytes);
    block_pack(&model.data, 0, access->bytes.bytes);
    block_unpack(&result, 0, access->bytes.bytes);
    free(model.memory);
    leave_holes((Delivered){&access->holes, .size = result.bytes}, &access->origin, &result);
}

static WindowUse use_of(const OpenAccess *access) {
    const RemoteAccess *asked = &access->asked;
    const WindowPart *part = &asked->window->parts[asked->target];
    return (WindowUse){&part->buffer, part->base, &access->pieces,
                       asked->step.effect != EFFECT_NONE, asked->step.atomic};
}

static void record_posts(OpenAccess *access) {
    const RemoteAccess *asked = &access->asked;
    WindowUse use = use_of(access);
    access->origin.call = phrase("%s", asked->call);
    HostCall send = {OPERATION_SEND,
                     asked->call,
                     .use = use.writes ? NULL : &use,
                     .peer = asked->window->members.ranks[asked->target],
                     .place = &access->origin.place,
                     .holes = &access->holes};
    HostCall receive = {OPERATION_RECEIVE, asked->call, .use = use.writes ? &use : NULL};
    access->send = record_touching(send, asked->brought, (Data){0});
    // The result may take the place of the value to compare with.
    bool in_place = asked->compared.blocks.buffer == asked->result.blocks.buffer;
    access->receive =
        record_touching(receive, in_place ? (Data){0} : asked->compared, asked->result);
    access->origin.stamp = access->asked.step.release = access->receive;
    access->asked.step.origin = access->origin;
    access->asked.step.holes = access->holes.summary;
}

static Stamp record_wait(const char *call, OpenAccess *access, Completion completion) {
    const RemoteAccess *asked = &access->asked;
    Stamp done = {0};
    if (!access->left_origin) {
        give_back(&access->brought, &access->origin);
        give_back(&access->compared, &access->origin);
        done = halolab_sim_record(&(HostCall){OPERATION_WAIT, call, .until = access->send.time,
                                              .request = access->send.operation});
    }
    access->left_origin = true;
    if (completion == AT_ORIGIN && !asked->step.fetches)
        return done;
    WindowUse use = use_of(access);
    Stamp answer = access->send;
    int target = asked->window->members.ranks[asked->target];
    answer.time = target == world_rank ? message_arrival(delivery_from(target, 0), answer.time, 0)
                                       : answer.time + round_trip_to(target);
    HostCall wait = {OPERATION_WAIT,
                     call,
                     .use = asked->step.fetches ? NULL : &use,
                     .after = &answer,
                     .after_count = 1,
                     .request = access->receive.operation};
    access->receive.operation = 0;
    return access->asked.step.release = record_touching(wait, (Data){0}, asked->result);
}

static void close_access(const char *call, OpenAccess *access) {
    if (access->asked.step.fetches && give_back(&access->result, &access->origin))
        store_result(call, access);
    FOR_EACH (stamp, access->acquired)
        record_news(call, *stamp);
    handle_let_go(access->asked.place.blocks.type);
    handle_let_go(access->asked.result.blocks.type);
    LIST_FREE(access->pieces);
    LIST_FREE(access->acquired);
    LIST_FREE(access->holes.ranges);
    text_free(&access->bytes);
    free(access);
}

typedef struct {
    RankSet targets;
    Completion completion;
    const AccessTask *task; // if only its access is meant
} Choice;

static bool record_waits(const char *call, Window *window, Choice choice, bool atomic) {
    bool any = false;
    FOR_EACH (each, window->accesses) {
        OpenAccess *access = *each;
        if (access->asked.step.atomic != atomic || !(choice.targets & only(access->asked.target)) ||
            (choice.task && access->task != choice.task))
            continue;
        Stamp done = record_wait(call, access, choice.completion);
        if (done.operation) {
            window->last_completion = done;
            window->last_completer = thrd_current();
        }
        if (access->task)
            access->task->access = NULL;
        access->task = NULL;
        any = true;
    }
    return any;
}

// The atomics are complete first, so a flag vouches for no data that the same call completes.
static bool complete(const char *call, Window *window, Choice choice) {
    HOLD(window->lock);
    // Another thread's call may have completed this one's accesses.
    if (window->last_completion.operation && !thrd_equal(window->last_completer, thrd_current())) {
        window->last_completion = record_news(call, window->last_completion);
        window->last_completer = thrd_current();
    }
    bool any = record_waits(call, window, choice, true);
    accesses_deliver(call, window, choice.targets);
    any |= record_waits(call, window, choice, false);
    size_t kept = 0;
    FOR_EACH (access, window->accesses)
        if ((*access)->receive.operation)
            window->accesses.items[kept++] = *access;
        else
            close_access(call, *access);
    window->accesses.count = kept;
    return any;
}

bool accesses_complete(const char *call, Window *window, RankSet targets, Completion completion) {
    return complete(call, window, (Choice){targets, .completion = completion});
}

static const Expected *lacks_nothing(const Task *task) {
    (void)task;
    return NULL;
}

static void finish(const char *call, Task *task) {
    AccessTask *own = (AccessTask *)task;
    if (own->access)
        complete(call, own->window, (Choice){only(own->target), AT_ORIGIN, own});
    free(own);
}

int access_issue(const RemoteAccess *asked, MPI_Request *handle) {
    AccessTask *task = handle ? NEW(AccessTask) : NULL;
    if (task)
        *task = (AccessTask){
            {{phrase("%s", asked->call), .place = halolab_sim_site()}, lacks_nothing, finish},
            asked->window,
            .target = asked->target};
    if (asked->place.bytes > 0) {
        OpenAccess *access = NEW(OpenAccess);
        *access = (OpenAccess){*asked, .task = task, .pieces = spans_of(&asked->place)};
        RemoteStep *step = &access->asked.step;
        step->window = asked->window->parts[asked->target].window;
        step->piece_count = access->pieces.count;
        step->bytes = asked->place.bytes;
        step->thread = kernel_thread_id();
        size_t distinct = 0;
        FOR_EACH (piece, access->pieces)
            distinct += piece->bytes;
        if (distinct != step->bytes)
            halolab_sim_unsupported("a target's datatype that names some bytes twice");
        handle_hold(asked->place.blocks.type);
        handle_hold(asked->result.blocks.type);
        bring(access, &asked->brought);
        bring(access, &asked->compared);
        access->brought = borrow(&asked->brought);
        access->compared = borrow(&asked->compared);
        access->result = borrow(&asked->result);
        HOLD(asked->window->lock);
        record_posts(access);
        PUSH(asked->window->accesses, access);
        if (task) {
            task->task.origin = access->origin;
            task->access = access;
        }
    }
    return task ? request_for_task(&task->task, handle) : MPI_SUCCESS;
}

void require_no_open_access(const char *call, Window *window) {
    HOLD(window->lock);
    if (window->accesses.count == 0)
        return;
    const RankCall *open = &window->accesses.items[0]->origin;
    Remark remarks[] = {{halolab_sim_site(), "here"}, {open->place, "the access is made here"}};
    halolab_sim_report(
        WINDOW_EPOCH,
        format_string("%s comes before a fence has completed an earlier %s", call, open->call.text),
        "One MPI_Win_fence opens an epoch, and another, without MPI_MODE_NOPRECEDE, "
        "completes its accesses.",
        remarks, COUNT_OF(remarks));
    end_rank();
}

void report_open_accesses(const Window *window) {
    FOR_EACH (access, window->accesses) {
        const RankCall *open = &(*access)->origin;
        char *message = format_string("nothing completes this %s", open->call.text);
        halolab_sim_report("unfinished-request", message,
                           "Its data may not move until a fence, an unlock, a flush or "
                           "MPI_Win_complete.",
                           &(Remark){open->place, "posted here"}, 1);
        free(message);
    }
}
