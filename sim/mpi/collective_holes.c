#include "sim/mpi/collective_holes.h"

static const Packet *packet_from(const Collective *collective, int position) {
    return collective->arrivals[position].packet;
}

static void leave_from(const Collective *collective, int position) {
    const Packet *packet = packet_from(collective, position);
    const Data *taken = &collective->takes.data;
    int block = block_for(&collective->takes, position);
    Holes holes = holes_of(packet);
    leave_holes((Delivered){&holes, packet->start, block_start(taken, block),
                            block_bytes(taken, block), .are_combined = collective->op != NULL},
                &packet->origin, taken);
    LIST_FREE(holes.ranges);
}

// Padding lies alike on every rank, and among data. Its sum does no harm until it is used.
static bool are_padding(const Collective *collective, const HoleSummary *holes) {
    for (int i = 0; i < collective->size; i++) {
        const HoleSummary *other = &packet_from(collective, i)->holes;
        if (other->digest != holes->digest && !other->has_others)
            return false;
    }
    return holes->bytes < collective->gives.data.bytes;
}

void pass_on_holes(const Collective *collective) {
    if (!collective->op) {
        for (int i = 0; i < collective->size; i++)
            if (collective->takes.peers & only(i) && packet_from(collective, i)->holes.bytes > 0)
                leave_from(collective, i);
        return;
    }
    const Packet *own = packet_from(collective, collective->rank);
    if (own->holes.bytes == 0 || !collective->reduces_numbers)
        return;
    if (are_padding(collective, &own->holes))
        leave_from(collective, collective->rank);
    else
        halolab_sim_report_holes(collective->call, &own->origin.place, &own->holes);
}
