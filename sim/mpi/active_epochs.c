// The epochs in which the target takes part: between fences, and from post and start to complete
// and wait.
#include "sim/mpi/access.h"
#include "sim/mpi/collective.h"
#include "sim/mpi/lifetime.h"
#include "sim/mpi/placement.h"
#include "sim/mpi/results.h"
#include "sim/mpi/thread_level.h"
#include "sim/mpi/waiting.h"

// The ranks meet before any data move, so even a racy program gets the same values on every run.
int MPI_Win_fence(int assertions, MPI_Win handle) {
    Window *window = window_of(__func__, handle);
    require_no_epoch(__func__, window);
    if (assertions & MPI_MODE_NOPRECEDE)
        require_no_open_access("MPI_Win_fence with MPI_MODE_NOPRECEDE", window);
    Collective collective;
    TRY(collective_open(&collective, __func__, window->comm));
    collective_meet(&collective);
    accesses_complete(__func__, window, all_parts(window), AT_TARGET);
    collective_barrier(&collective);
    window->fenced = !(assertions & MPI_MODE_NOSUCCEED);
    return MPI_SUCCESS;
}

static Window *enter(const char *call, MPI_Win handle) {
    thread_level_note(call);
    return window_of(call, handle);
}

static RankSet positions_in(const char *call, const Window *window, MPI_Group group) {
    Members members;
    if (members_of_group(group, 0, &members) != MPI_SUCCESS)
        stop_rank("mpi-error", NULL, "%s is given a bad group", call);
    RankSet positions = 0;
    for (int i = 0; i < members.size; i++) {
        int position = position_of(&window->members, members.ranks[i]);
        if (position == MPI_UNDEFINED)
            stop_rank("mpi-error", NULL, "%s is given a group with rank %d, which its window lacks",
                      call, members.ranks[i]);
        positions |= only(position);
    }
    return positions;
}

typedef enum { NEWS_POSTED, NEWS_COMPLETE } News;

static void tell(const char *call, const Window *window, RankSet positions, News news) {
    Packet packet = {.envelope = {PACKET_EPOCH, (int)news, window->members.context}};
    packet.origin.stamp = halolab_sim_record(&(HostCall){OPERATION_WAIT, .name = call});
    for (; positions; positions &= positions - 1)
        mailbox_send(packet_like(&packet), window->members.ranks[lowest(positions)]);
}

static Expected news_from(const Window *window, int position, News news) {
    return (Expected){
        {PACKET_EPOCH, (int)news, window->members.context},
        only(window->members.ranks[position]),
        .purpose = phrase("to call %s", news == NEWS_POSTED ? "MPI_Win_post" : "MPI_Win_complete")};
}

static void hear(const char *call, Expected *news) {
    wait_for(call, news);
    record_news(call, news->packet->origin.stamp);
    free(news->packet);
}

int MPI_Win_post(MPI_Group group, int assertions, MPI_Win handle) {
    (void)assertions;
    Window *window = enter(__func__, handle);
    if (window->has_posted)
        stop_rank(WINDOW_EPOCH, "End each such epoch with MPI_Win_wait.",
                  "%s comes again while its window is still exposed", __func__);
    RankSet origins = positions_in(__func__, window, group);
    for (RankSet left = origins; left; left &= left - 1)
        PUSH(window->completions, news_from(window, lowest(left), NEWS_COMPLETE));
    FOR_EACH (completion, window->completions)
        mailbox_expect(completion);
    window->has_posted = true;
    tell(__func__, window, origins, NEWS_POSTED);
    return MPI_SUCCESS;
}

// MPI allows it to wait for the posts, so a program that then deadlocks is wrong.
int MPI_Win_start(MPI_Group group, int assertions, MPI_Win handle) {
    (void)assertions;
    Window *window = enter(__func__, handle);
    require_no_epoch(__func__, window);
    require_no_open_access(__func__, window);
    window->started = positions_in(__func__, window, group);
    for (RankSet left = window->started; left; left &= left - 1) {
        Expected post = news_from(window, lowest(left), NEWS_POSTED);
        mailbox_expect(&post);
        hear(__func__, &post);
    }
    window->has_started = true;
    window->fenced = false;
    return MPI_SUCCESS;
}

int MPI_Win_complete(MPI_Win handle) {
    Window *window = enter(__func__, handle);
    if (!window->has_started)
        stop_rank(WINDOW_EPOCH, NULL, "%s comes without an MPI_Win_start", __func__);
    accesses_complete(__func__, window, window->started, AT_TARGET);
    tell(__func__, window, window->started, NEWS_COMPLETE);
    window->has_started = false;
    return MPI_SUCCESS;
}

static Window *exposed(const char *call, MPI_Win handle) {
    Window *window = enter(call, handle);
    if (!window->has_posted)
        stop_rank(WINDOW_EPOCH, NULL, "%s comes without an MPI_Win_post", call);
    return window;
}

static void end_exposure(const char *call, Window *window) {
    FOR_EACH (completion, window->completions)
        hear(call, completion);
    window->completions.count = 0;
    window->has_posted = false;
}

int MPI_Win_wait(MPI_Win handle) {
    end_exposure(__func__, exposed(__func__, handle));
    return MPI_SUCCESS;
}

int MPI_Win_test(MPI_Win handle, int *done) {
    Window *window = exposed(__func__, handle);
    bool all_have_come = true;
    mailbox_collect();
    FOR_EACH (completion, window->completions)
        all_have_come &= has_come(completion);
    if (polled(__func__, all_have_come))
        end_exposure(__func__, window);
    store_result(done, all_have_come);
    return MPI_SUCCESS;
}
