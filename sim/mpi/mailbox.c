#include "sim/mpi/mailbox.h"

#include "sim/mpi/board.h"

typedef struct {
    Packets unclaimed;
    TAILQ_HEAD(, Expected) expected;
} Tray;

Latch mailbox_latch;
static Tray trays[PACKET_KINDS];
static uint64_t taken;

__attribute__((constructor)) static void empty_trays(void) {
    for (Tray *tray = trays; tray < trays + PACKET_KINDS; tray++) {
        TAILQ_INIT(&tray->unclaimed);
        TAILQ_INIT(&tray->expected);
    }
}

static bool matches(const Expected *expected, const Packet *packet) {
    Envelope wanted = expected->envelope;
    return wanted.context == packet->envelope.context &&
           expected->senders & only(sender_of(packet)) &&
           (wanted.tag == MPI_ANY_TAG || wanted.tag == packet->envelope.tag);
}

static void hand_over(Expected *expected, Packet *packet) {
    if (expected->peeks) {
        packet = memcpy(NEW(Packet), packet, sizeof *packet);
    } else if (packet->wants_receipt) {
        Packet receipt = {.envelope = {PACKET_RECEIPT, .context = packet->number},
                          .origin = expected->origin};
        transport_send(packet_like(&receipt), sender_of(packet));
    }
    __atomic_store_n(&expected->packet, packet, __ATOMIC_RELEASE);
}

static Expected *claimant(Tray *tray, const Packet *packet, bool peeks) {
    for (Expected *each = TAILQ_FIRST(&tray->expected); each; each = TAILQ_NEXT(each, link)) {
        if (each->peeks == peeks && matches(each, packet)) {
            TAILQ_REMOVE(&tray->expected, each, link);
            return each;
        }
    }
    return NULL;
}

static void deliver(Packet *packet) {
    Tray *tray = &trays[packet->envelope.kind];
    taken++;
    Expected *expected = claimant(tray, packet, false);
    if (expected) {
        hand_over(expected, packet);
        return;
    }
    TAILQ_INSERT_TAIL(&tray->unclaimed, packet, link);
    while ((expected = claimant(tray, packet, true)))
        hand_over(expected, packet);
}

void mailbox_send(Packet *packet, int to) {
    latch_take(&mailbox_latch);
    if (to == world_rank) { // so that it is there by MPI_Finalize, like the others
        board_count_packet(to);
        deliver(packet);
    } else {
        transport_send(packet, to);
    }
    latch_release(&mailbox_latch);
}

void mailbox_expect(Expected *expected) {
    Tray *tray = &trays[expected->envelope.kind];
    latch_take(&mailbox_latch);
    Packet *packet = TAILQ_FIRST(&tray->unclaimed);
    while (packet && !matches(expected, packet))
        packet = TAILQ_NEXT(packet, link);
    if (packet && !expected->peeks)
        TAILQ_REMOVE(&tray->unclaimed, packet, link);
    if (packet)
        hand_over(expected, packet);
    else
        TAILQ_INSERT_TAIL(&tray->expected, expected, link);
    latch_release(&mailbox_latch);
}

bool mailbox_withdraw(Expected *expected) {
    latch_take(&mailbox_latch);
    bool in_time = !has_come(expected);
    if (in_time)
        TAILQ_REMOVE(&trays[expected->envelope.kind].expected, expected, link);
    latch_release(&mailbox_latch);
    return in_time;
}

void mailbox_collect(void) {
    latch_take(&mailbox_latch);
    transport_collect(deliver);
    latch_release(&mailbox_latch);
}

void mailbox_flush(void) {
    latch_take(&mailbox_latch);
    for (long polls = 0; !transport_is_idle(); polls++) {
        transport_collect(deliver);
        pause_after(polls);
    }
    latch_release(&mailbox_latch);
}

uint64_t mailbox_packets_taken(void) {
    return taken;
}

const Packets *mailbox_unclaimed(PacketKind kind) {
    return &trays[kind].unclaimed;
}
