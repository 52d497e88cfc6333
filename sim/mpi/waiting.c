#include "sim/mpi/waiting.h"

#include "sim/mpi/deadlock.h"
#include "sim/mpi/immediate.h"
#include "sim/mpi/rank_turns.h"
#include "sim/mpi/target.h"
#include "sim/runtime/api/for_waits.h"
#include "support/thread_id.h"

#include <stdio.h>

enum { POLLS_BETWEEN_CHECKS = 32 }; // most waits end sooner, and never touch the board

typedef struct WaitingThread {
    const char *call;
    const Expected *const *expected;
    size_t count;
    bool needs_all;
    pid_t thread; // 0 until it is listed
    PortableSite place;
    TAILQ_ENTRY(WaitingThread) link;
} WaitingThread;

static TAILQ_HEAD(, WaitingThread) waiters =
    TAILQ_HEAD_INITIALIZER(waiters); // under the mailbox's lock

static bool is_over(const WaitingThread *waiter) {
    for (size_t i = 0; i < waiter->count; i++)
        if (has_come(waiter->expected[i]) != waiter->needs_all)
            return !waiter->needs_all;
    return waiter->needs_all;
}

// The first message that differs from what is expected in one way only. Rather one from the
// expected rank, and then from the lowest: messages from different ranks come in any order.
static void describe_near_miss(Wait *wait, const Expected *expected) {
    const Packet *best = NULL;
    const char *difference = NULL;
    int best_order = 2 * MOST_RANKS;
    for (const Packet *packet = TAILQ_FIRST(mailbox_unclaimed(PACKET_MESSAGE)); packet;
         packet = TAILQ_NEXT(packet, link)) {
        Envelope wanted = expected->envelope, got = packet->envelope;
        bool tag = wanted.tag != MPI_ANY_TAG && wanted.tag != got.tag;
        bool context = wanted.context != got.context;
        bool sender = !(expected->senders & only(sender_of(packet)));
        int order = sender * MOST_RANKS + sender_of(packet);
        if (tag + context + sender != 1 || order >= best_order)
            continue;
        best_order = order;
        best = packet;
        difference = tag ? "tag" : context ? "communicator" : "source";
    }
    if (!best)
        return;
    wait->near_miss_place = best->origin.place;
    snprintf(wait->near_miss, sizeof wait->near_miss,
             "rank %d sent rank %d a message with tag %d here, but the receive names another %s",
             sender_of(best), world_rank, best->envelope.tag, difference);
}

static void describe_lack(Wait *wait, const Expected *expected, size_t alternatives) {
    Text what = {0};
    bool several = expected->senders & (expected->senders - 1);
    Phrase peer = several ? phrase("any rank") : ranks_in_words(expected->senders);
    const char *collective = expected->origin.call.text;
    if (expected->purpose.text[0])
        text_add(&what, "for %s %s", peer.text, expected->purpose.text);
    else if (wait->kind == PACKET_ARRIVAL && !starts_with(collective, wait->call.text))
        text_add(&what, "for %s to call %s too", ranks_in_words(wait->peers).text, collective);
    else if (wait->kind == PACKET_ARRIVAL)
        text_add(&what, "for %s to call it too", ranks_in_words(wait->peers).text);
    else if (wait->kind == PACKET_RECEIPT)
        text_add(&what, "for %s to receive its message", peer.text);
    else
        text_add(&what, "for a message from %s", peer.text);
    if (wait->kind <= PACKET_RECEIPT && expected->named_tag != MPI_ANY_TAG)
        text_add(&what, " with tag %d", expected->named_tag);
    if (alternatives > 0)
        text_add(&what, ", or for %s", counted(alternatives, "other request").text);
    snprintf(wait->what, sizeof wait->what, "%s", text_string(&what));
    text_free(&what);
}

static void describe(Wait *wait, const WaitingThread *waiter) {
    *wait = (Wait){
        .needs_all = waiter->count > 1 && waiter->needs_all,
        .call = phrase("%s", waiter->call),
        .place = waiter->place,
    };
    const Expected *first = NULL;
    for (size_t i = 0; i < waiter->count; i++) {
        const Expected *expected = waiter->expected[i];
        if (has_come(expected))
            continue;
        first = first ? first : expected;
        wait->peers |= expected->senders;
        if (expected->envelope.kind == PACKET_MESSAGE && !wait->near_miss[0])
            describe_near_miss(wait, expected);
    }
    if (first) {
        wait->kind = first->envelope.kind;
        describe_lack(wait, first, waiter->needs_all ? 0 : waiter->count - 1);
    }
}

// Threads start to wait in any order, which must not show in the finding.
static int by_words(const void *a, const void *b) {
    const Wait *one = a, *other = b;
    int order = strcmp(one->what, other->what);
    order = order ? order : strcmp(one->call.text, other->call.text);
    return order ? order : memcmp(&one->place, &other->place, sizeof one->place);
}

static bool is_stalled(void) {
    ThreadIds waiting = {0};
    bool stalled = true;
    for (WaitingThread *each = TAILQ_FIRST(&waiters); each; each = TAILQ_NEXT(each, link)) {
        stalled = stalled && !is_over(each);
        PUSH(waiting, each->thread);
    }
    stalled = stalled && waiting.count <= MOST_WAITS && halolab_sim_others_are_asleep(&waiting);
    LIST_FREE(waiting);
    return stalled;
}

static void post_notice(WaitNotice *notice) {
    polling_lock_take(&board->lock);
    notice->rested_after = mailbox_packets_taken();
    notice->wait_count = 0;
    for (WaitingThread *each = TAILQ_FIRST(&waiters); each; each = TAILQ_NEXT(each, link))
        describe(&notice->waits[notice->wait_count++], each);
    qsort(notice->waits, (size_t)notice->wait_count, sizeof(Wait), by_words);
    polling_lock_release(&board->lock);
}

static void check(WaitingThread *waiter) {
    bool listed = waiter->thread != 0;
    if (!listed) {
        waiter->thread = kernel_thread_id();
        waiter->place = halolab_sim_site();
    }
    WaitNotice *notice = &board->notices[world_rank];
    polling_lock_take(&mailbox_lock);
    if (!listed)
        TAILQ_INSERT_TAIL(&waiters, waiter, link);
    bool posted = notice->wait_count > 0 && notice->rested_after == mailbox_packets_taken();
    if (!posted && is_stalled()) {
        immediate_report_disagreements();
        post_notice(notice);
    }
    PacketKind kind = waiter->expected[0]->envelope.kind;
    if (kind != PACKET_TURN && kind != PACKET_REPLY && !is_over(waiter))
        halolab_sim_note_thread_idle(&notice->packets_sent, mailbox_packets_taken());
    if (posted)
        end_if_deadlocked();
    if (turns_are_wanted())
        turn_start_if_due();
    polling_lock_release(&mailbox_lock);
}

static void block(WaitingThread *waiter) {
    halolab_sim_blocked_in(waiter->call);
    for (long polls = 0, quiet = 0; !is_over(waiter); polls++) {
        if (polls > 0)
            pause_after(quiet++);
        uint64_t served = target_requests_served();
        mailbox_collect();
        quiet = served == target_requests_served() ? quiet : 0;
        if (board && !is_over(waiter) &&
            (polls % POLLS_BETWEEN_CHECKS == POLLS_BETWEEN_CHECKS - 1 || turns_are_wanted()))
            check(waiter);
    }
    polled(waiter->call, true);
    PacketKind kind = waiter->expected[0]->envelope.kind;
    if (kind == PACKET_MESSAGE || kind == PACKET_ARRIVAL)
        turn_note_progress();
    halolab_sim_blocked_in(NULL);
    if (waiter->thread) {
        halolab_sim_note_thread_idle(NULL, 0);
        polling_lock_take(&mailbox_lock);
        TAILQ_REMOVE(&waiters, waiter, link);
        polling_lock_release(&mailbox_lock);
    }
}

// The caller waits for a GPU, perhaps for work of a rank that wants this one's window, or a turn.
static void look_at_waits(MessageWait *waits) {
    mailbox_collect();
    turn_give_way();
    polling_lock_take(&board->lock);
    for (int rank = 0; rank < world_size; rank++) {
        const Wait *first = &board->notices[rank].waits[0];
        if (!is_at_rest(rank) || board->wanting_turns & only(rank) || first->kind == PACKET_REPLY)
            continue;
        waits[rank] = (MessageWait){true, .place = first->place};
        snprintf(waits[rank].call, sizeof waits[rank].call, "%s", first->call.text);
        snprintf(waits[rank].what, sizeof waits[rank].what, "%s", first->what);
    }
    polling_lock_release(&board->lock);
}

void share_waits(bool running) {
    halolab_sim_set_message_waits(running && board ? look_at_waits : NULL);
}

void wait_for_all(const char *call, const Expected *const expected[], size_t count) {
    block(&(WaitingThread){call, expected, count, .needs_all = true});
}

void wait_for_any(const char *call, const Expected *const expected[], size_t count) {
    block(&(WaitingThread){call, expected, count, .needs_all = false});
}
