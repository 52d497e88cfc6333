#include "sim/mpi/delivery.h"

#include "sim/mpi/lifetime.h"
#include "sim/mpi/rank_turns.h"
#include "sim/mpi/waiting.h"

static bool is_due(const OpenAccess *access, RankSet targets) {
    return !access->delivered && targets & only(access->asked.target);
}

static void send_request(const Window *window, int target, Expected *reply) {
    Text steps = {0};
    FOR_EACH (each, window->accesses) {
        const OpenAccess *access = *each;
        if (!is_due(access, only(target)))
            continue;
        text_append(&steps, (const char *)&access->asked.step, sizeof(RemoteStep));
        text_append(&steps, (char *)access->pieces.items, access->pieces.count * sizeof(HostBytes));
        text_append(&steps, (char *)access->holes.ranges.items, access->holes.summary.range_bytes);
        text_append(&steps, text_string(&access->bytes), access->bytes.length);
    }
    Packet *request = packet_like(&(Packet){.envelope.kind = PACKET_ACCESSES,
                                            .origin.stamp.rank = world_rank,
                                            .number = new_context(),
                                            .bytes = steps.length});
    memcpy(request->data, text_string(&steps), steps.length);
    text_free(&steps);
    int rank = window->members.ranks[target];
    *reply = (Expected){{PACKET_REPLY, .context = request->number}, .senders = only(rank)};
    mailbox_expect(reply);
    mailbox_send(request, rank);
}

static _Noreturn void stop_at_freed_memory(const OpenAccess *access) {
    const Window *window = access->asked.window;
    int target = access->asked.target;
    Remark remarks[] = {{access->origin.place, "called here"},
                        {window->parts[target].place, "the window is made here"}};
    halolab_sim_report("use-after-free",
                       format_string("%s uses rank %d's window, whose memory that rank has freed",
                                     access->asked.call, window->members.ranks[target]),
                       "Call MPI_Win_free first.", remarks, COUNT_OF(remarks));
    end_rank();
}

// A rank that fetches the same again and again is waiting for another.
static void note_news(const OpenAccess *access) {
    static _Thread_local uint64_t last;
    uint64_t hash =
        (uintptr_t)access->pieces.items[0].start * MOST_RANKS + (uint64_t)access->asked.target;
    for (size_t i = 0; i < access->bytes.length; i++)
        hash = hash * 1099511628211U + (unsigned char)access->bytes.bytes[i];
    if (!access->asked.step.fetches || hash != last)
        turn_note_progress();
    last = hash;
}

static void take_reply(const Window *window, int target, const char *at) {
    FOR_EACH (each, window->accesses) {
        OpenAccess *access = *each;
        if (!is_due(access, only(target)))
            continue;
        Outcome outcome;
        memcpy(&outcome, at, sizeof outcome);
        if (outcome.memory_is_freed)
            stop_at_freed_memory(access);
        size_t fetched = access->asked.result.bytes;
        text_free(&access->bytes);
        LIST_FREE(access->holes.ranges);
        access->holes = holes_unpack(&outcome.holes, at + sizeof outcome);
        at += sizeof outcome + outcome.holes.range_bytes;
        text_append(&access->bytes, at, fetched);
        at += fetched;
        for (size_t i = 0; i < outcome.stamp_count; i++, at += sizeof(Stamp)) {
            PUSH(access->acquired, {0});
            memcpy(&LAST(access->acquired), at, sizeof(Stamp));
        }
        access->delivered = true;
        note_news(access);
    }
}

void accesses_deliver(const char *call, const Window *window, RankSet targets) {
    RankSet due = 0;
    const OpenAccess *atomic = NULL;
    FOR_EACH (access, window->accesses)
        if (is_due(*access, targets)) {
            due |= only((*access)->asked.target);
            atomic = (*access)->asked.step.atomic ? *access : atomic;
        }
    if (atomic) // the order of any others that meet is a race
        turn_take(call, atomic->origin.stamp.time);
    Expected replies[MOST_RANKS];
    for (RankSet left = due; left; left &= left - 1)
        send_request(window, lowest(left), &replies[lowest(left)]);
    for (RankSet left = due; left; left &= left - 1) {
        Expected *reply = &replies[lowest(left)];
        wait_for(call, reply);
        take_reply(window, lowest(left), reply->packet->data);
        free(reply->packet);
    }
}
