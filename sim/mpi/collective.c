#include "sim/mpi/collective.h"

#include "sim/mpi/agreement.h"
#include "sim/mpi/collective_holes.h"
#include "sim/mpi/lifetime.h"
#include "sim/mpi/placement.h"
#include "sim/mpi/thread_level.h"
#include "sim/mpi/waiting.h"
#include "sim/trace/trace.h"

int collective_open(Collective *collective, const char *call, MPI_Comm comm) {
    thread_level_note(call);
    *collective = (Collective){.call = call, .comm = comm, .root = NO_ROOT};
    TRY(PMPI_Comm_size(comm, &collective->size));
    TRY(members_of(comm, &collective->members));
    thread_level_note_collective(call, collective->members.context);
    return PMPI_Comm_rank(comm, &collective->rank);
}

int collective_open_at(Collective *collective, const char *call, MPI_Comm comm, int root) {
    TRY(collective_open(collective, call, comm));
    collective->root = root;
    return root >= 0 && root < collective->size ? MPI_SUCCESS : refuse(comm, MPI_ERR_ROOT);
}

// A bad argument would otherwise pass for a disagreement.
static int check_share(const Collective *collective, const Share *share) {
    const Blocks *blocks = &share->data.blocks;
    if (!share->peers)
        return MPI_SUCCESS;
    if (share->data.host == MPI_IN_PLACE)
        return refuse(collective->comm, MPI_ERR_ARG);
    int least = blocks->count;
    for (int i = 0; blocks->counts && i < collective->size; i++)
        least = blocks->counts[i] < least ? blocks->counts[i] : least;
    return check_buffer(blocks->buffer, least < 0 ? least : share->data.bytes > 0, blocks->type,
                        collective->comm);
}

static RankCall record_entry(Collective *collective, bool stays_in_flight, Holes *holes) {
    RankCall origin = {.call = collective->root == NO_ROOT
                                   ? phrase("%s", collective->call)
                                   : phrase("%s with root %d", collective->call, collective->root)};
    HostCall entry = {OPERATION_COLLECTIVE, collective->call, .place = &origin.place,
                      .holes = holes, .reduces = collective->op != NULL};
    Data given = collective->gives.data, taken = collective->takes.data, none = {0};
    collective->reduces_numbers =
        collective->op && given.bytes > 0 && number_type_in(given.blocks.type).name;
    // One use of bytes in flight would race with the other, so these are read now and written last.
    bool in_place = given.blocks.buffer == taken.blocks.buffer && given.chosen & taken.chosen;
    origin.stamp = record_touching(entry, given, in_place ? none : taken);
    if (in_place && stays_in_flight)
        origin.stamp = record_touching(entry, none, given);
    collective->in_flight = in_place && !stays_in_flight ? 0 : origin.stamp.operation;
    return origin;
}

int collective_announce(Collective *collective, bool carries_data) {
    const Members *members = &collective->members;
    const Share *gives = &collective->gives;
    TRY(check_share(collective, gives));
    TRY(check_share(collective, &collective->takes));
    Terms terms = terms_of(collective);
    Packet header = {.envelope = {PACKET_ARRIVAL, collective->tag, members->context},
                     .number = new_context()};
    Holes holes = {0};
    header.origin = record_entry(collective, carries_data, &holes);
    for (int i = 0; i < collective->size; i++) {
        if (holes.summary.bytes > 0)
            header.start = block_start(&gives->data, block_for(gives, i));
        size_t carried = carries_data ? terms.gives.bytes[i] : 0;
        header.bytes = sizeof terms + carried;
        Packet *packet = packet_with_holes(&header, &holes);
        memcpy(packet->data, &terms, sizeof terms);
        if (carried > 0)
            block_pack(&gives->data, block_for(gives, i), packet->data + sizeof terms);
        Expected *arrival = &collective->arrivals[i];
        *arrival = (Expected){header.envelope, only(members->ranks[i]), .origin = header.origin};
        if (i == collective->rank) {
            arrival->packet = packet;
        } else {
            mailbox_send(packet, members->ranks[i]);
            mailbox_expect(arrival);
        }
    }
    LIST_FREE(holes.ranges);
    return MPI_SUCCESS;
}

int collective_enter(Collective *collective) {
    TRY(collective_announce(collective, false));
    const Expected *awaited[MOST_RANKS];
    for (int i = 0; i < collective->size; i++)
        awaited[i] = &collective->arrivals[i];
    wait_for_all(collective->call, awaited, (size_t)collective->size);
    require_agreement(collective);
    halolab_sim_blocked_in(collective->call);
    if (collective->op)
        halolab_sim_look_away();
    return MPI_SUCCESS;
}

int collective_leave_after(Collective *collective, const char *call, RankSet sources) {
    halolab_sim_blocked_in(NULL);
    Stamp needed[MOST_RANKS], unneeded[MOST_RANKS];
    HostCall note = {OPERATION_NOTE, MAY_WAIT_FOR, .after = unneeded, .aside = true};
    HostCall wait = {OPERATION_WAIT, call, .after = needed, .request = collective->in_flight};
    collective->context = collective->arrivals[0].packet->number;
    for (int i = 0; i < collective->size; i++) {
        Stamp arrival = collective->arrivals[i].packet->origin.stamp;
        if (i == collective->rank)
            continue;
        if (sources & only(i))
            needed[wait.after_count++] = arrival;
        else
            unneeded[note.after_count++] = arrival;
    }
    Data received = collective->takes.data;
    for (Stamp *source = needed; source < needed + wait.after_count; source++)
        source->time = collective_arrival(delivery_from(source->rank, received.bytes), source->time,
                                          wait.after_count);
    if (note.after_count > 0)
        halolab_sim_record(&note);
    record_touching(wait, (Data){0}, received);
    pass_on_holes(collective);
    for (int i = 0; i < collective->size; i++)
        free(collective->arrivals[i].packet);
    return MPI_SUCCESS;
}

RankSet collective_sources(const Collective *collective) {
    const Terms *own = (const Terms *)collective->arrivals[collective->rank].packet->data;
    RankSet sources = 0;
    for (int i = 0; i < collective->size; i++)
        sources |= own->takes.bytes[i] > 0 ? only(i) : 0;
    return sources;
}

int collective_leave(Collective *collective) {
    return collective_leave_after(collective, collective->call, collective_sources(collective));
}

void collective_meet(Collective *collective) {
    collective_enter(collective);
    collective_leave_after(collective, collective->call, 0);
}

void collective_barrier(Collective *collective) {
    collective_enter(collective);
    collective_leave_after(collective, collective->call, everyone(collective));
}

int MPI_Barrier(MPI_Comm comm) {
    Collective collective;
    TRY(collective_open(&collective, __func__, comm));
    const char *tested = halolab_sim_tested_function();
    Phrase name = phrase(CALLERS_BARRIER "%s", tested ? tested : "");
    if (tested)
        collective.call = name.text;
    collective_barrier(&collective);
    return MPI_SUCCESS;
}
