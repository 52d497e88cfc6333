// Carries packets between ranks through Open MPI, in order from each sender. Sending never waits.
// The caller holds the mailbox's lock.
#ifndef HALOLAB_SIM_MPI_TRANSPORT_H
#define HALOLAB_SIM_MPI_TRANSPORT_H

#include "sim/mpi/members.h"
#include "sim/mpi/signature.h"
#include "sim/runtime/api/for_libraries.h"

#include <sys/queue.h>

typedef enum {
    PACKET_MESSAGE,
    PACKET_RECEIPT,    // a receive has matched the synchronous send whose number is the context
    PACKET_WITHDRAWAL, // the program has cancelled the send whose number is the context
    PACKET_ARRIVAL,    // the sender has entered a collective
    PACKET_ACCESSES,   // one-sided ones, for target.h to carry out
    PACKET_REPLY,      // to those whose number is the context
    PACKET_EPOCH,      // the sender has called MPI_Win_post or MPI_Win_complete
    PACKET_UNLOCK,     // the sender has given back a lock that this rank wants
    PACKET_TURN,       // never sent: see rank_turns.h
    PACKET_KINDS
} PacketKind;

typedef struct {
    PacketKind kind;
    int tag;
    CommunicatorContext context;
} Envelope;

// A call of the program's, in a form that another rank can report.
typedef struct {
    Phrase call;
    Stamp stamp;
    PortableSite place;
} RankCall;

// Without the root that a collective's has after it.
static inline Phrase name_of_call(const RankCall *origin) {
    return phrase("%.*s", (int)strcspn(origin->call.text, " "), origin->call.text);
}

static inline Phrase sender_in_words(const RankCall *origin) {
    return phrase("rank %d's %s", origin->stamp.rank, name_of_call(origin).text);
}

typedef struct Packet {
    TAILQ_ENTRY(Packet) link;
    MPI_Request transfer;
    Envelope envelope;
    RankCall origin;
    uint64_t number; // a message's among its rank's sends; for an arrival, an unused context
    bool wants_receipt;
    Signature types;   // of a message
    HoleSummary holes; // of all that its call gives; their ranges follow the data
    size_t start;      // of this packet's share of that
    size_t bytes;
    char data[];
} Packet;

typedef TAILQ_HEAD(Packets, Packet) Packets;

static inline int sender_of(const Packet *packet) {
    return packet->origin.stamp.rank;
}

int transport_start(void);

// Copies the header, and leaves the data to be filled in.
Packet *packet_like(const Packet *header);

// The same, with these holes.
Packet *packet_with_holes(const Packet *model, const Holes *holes);

static inline Holes holes_of(const Packet *packet) {
    return holes_unpack(&packet->holes, packet->data + packet->bytes);
}

// Takes the packet.
void transport_send(Packet *packet, int to);

// Hands over each packet that has come.
void transport_collect(void (*deliver)(Packet *));

// Whether all that this rank sent has left it.
bool transport_is_idle(void);

#endif
