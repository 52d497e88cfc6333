#include "sim/mpi/transport.h"

#include "sim/mpi/wait_board.h"

#include <limits.h>

typedef struct {
    Packet *packet;
    int sender;
} Incoming;

// The packets that Open MPI is still working on.
static LIST(Packet *) outgoing;
static LIST(Incoming) incoming;

// Not MPI_COMM_WORLD itself, on which MPI_Comm_create_group sends messages of its own.
static MPI_Comm wire;

int transport_start(void) {
    return PMPI_Comm_dup(MPI_COMM_WORLD, &wire);
}

static size_t size_of(const Packet *packet) {
    return sizeof *packet + packet->bytes + packet->holes.range_bytes;
}

Packet *packet_like(const Packet *header) {
    if (size_of(header) > INT_MAX)
        halolab_sim_unsupported("an MPI message of 2 GiB or more");
    return memcpy(reallocate(NULL, size_of(header)), header, sizeof *header);
}

Packet *packet_with_holes(const Packet *model, const Holes *holes) {
    Packet header = *model;
    header.holes = holes->summary;
    Packet *packet = packet_like(&header);
    if (holes->ranges.items)
        memcpy(packet->data + packet->bytes, holes->ranges.items, header.holes.range_bytes);
    return packet;
}

// The start of a packet is each rank's own, and does not travel.
enum { PRIVATE_BYTES = offsetof(Packet, envelope) };

static bool has_travelled(Packet *packet) {
    int done;
    PMPI_Test(&packet->transfer, &done, MPI_STATUS_IGNORE);
    return done;
}

bool transport_is_idle(void) {
    size_t kept = 0;
    FOR_EACH (packet, outgoing) {
        if (has_travelled(*packet))
            free(*packet);
        else
            outgoing.items[kept++] = *packet;
    }
    outgoing.count = kept;
    return kept == 0;
}

void transport_send(Packet *packet, int to) {
    static size_t next_sweep;
    board_count_packet(to);
    PMPI_Isend(&packet->envelope, (int)(size_of(packet) - PRIVATE_BYTES), MPI_BYTE, to, 0, wire,
               &packet->transfer);
    PUSH(outgoing, packet);
    // Sweeping only when the list has doubled keeps a burst of sends linear.
    if (outgoing.count >= next_sweep)
        next_sweep = transport_is_idle() ? 0 : 2 * outgoing.count;
}

static bool start_receiving(void) {
    int found, bytes;
    MPI_Message message;
    MPI_Status status;
    PMPI_Improbe(MPI_ANY_SOURCE, 0, wire, &found, &message, &status);
    if (!found)
        return false;
    PMPI_Get_count(&status, MPI_BYTE, &bytes);
    Packet *packet = reallocate(NULL, PRIVATE_BYTES + (size_t)bytes);
    PMPI_Imrecv(&packet->envelope, bytes, MPI_BYTE, &message, &packet->transfer);
    PUSH(incoming, {packet, status.MPI_SOURCE});
    return true;
}

void transport_collect(void (*deliver)(Packet *)) {
    // A probe that finds nothing makes progress, which the next one may profit from.
    start_receiving();
    while (start_receiving()) {
    }
    RankSet held_up = 0; // a short packet must not overtake a long one
    size_t kept = 0;
    FOR_EACH (coming, incoming) {
        if (!(held_up & only(coming->sender)) && has_travelled(coming->packet)) {
            deliver(coming->packet);
        } else {
            held_up |= only(coming->sender);
            incoming.items[kept++] = *coming;
        }
    }
    incoming.count = kept;
}
