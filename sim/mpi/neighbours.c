// The collectives that are one message for each pair of ranks: those among a topology's neighbours,
// and MPI_Alltoallw. The ranks meet as for any collective, and the data then go as messages do.
#include "sim/mpi/held_handles.h"
#include "sim/mpi/immediate.h"
#include "sim/mpi/lifetime.h"
#include "sim/mpi/message.h"
#include "sim/mpi/waiting.h"

// Added to a communicator's context, it hides these messages from the program's own receives.
#define HIDDEN ((CommunicatorContext)1 << 63)

// One of a call's two buffers, which has a block for each peer. An array that is left out takes
// its value from `type` or `count`, and the blocks then lie end to end.
typedef struct {
    const void *buffer;
    MPI_Datatype type;
    int count;
    bool one_block; // all peers get the same
    bool in_place;  // what is received takes the place of what is sent
    const int *counts, *offsets;
    const MPI_Aint *byte_offsets;
    const MPI_Datatype *types;
} Side;

typedef struct {
    int rank, tag;
} Peer;

typedef LIST(Peer) Peers;

typedef struct {
    Peers sources, targets;
} Neighbourhood;

typedef int Finder(MPI_Comm comm, Neighbourhood *found);

// On a ring of one or two ranks both neighbours are the same, so the tag says which way it goes.
static int find_in_grid(MPI_Comm comm, Neighbourhood *found) {
    int axes, lower, upper;
    TRY(PMPI_Cartdim_get(comm, &axes));
    for (int axis = 0; axis < axes; axis++) {
        int downwards = 2 * axis, upwards = downwards + 1;
        TRY(PMPI_Cart_shift(comm, axis, 1, &lower, &upper));
        PUSH(found->targets, {lower, downwards});
        PUSH(found->targets, {upper, upwards});
        PUSH(found->sources, {lower, upwards});
        PUSH(found->sources, {upper, downwards});
    }
    return MPI_SUCCESS;
}

static void add_peers(Peers *peers, const int *ranks, int count) {
    for (int i = 0; i < count; i++)
        PUSH(*peers, {.rank = ranks[i]});
}

static int find_in_graph(MPI_Comm comm, Neighbourhood *found) {
    int rank, count;
    TRY(PMPI_Comm_rank(comm, &rank));
    TRY(PMPI_Graph_neighbors_count(comm, rank, &count));
    int *ranks = allocate((size_t)count + 1, sizeof *ranks);
    int error = PMPI_Graph_neighbors(comm, rank, count, ranks);
    add_peers(&found->sources, ranks, count);
    add_peers(&found->targets, ranks, count);
    free(ranks);
    return error;
}

static int find_in_distributed_graph(MPI_Comm comm, Neighbourhood *found) {
    int in, out, weighted;
    TRY(PMPI_Dist_graph_neighbors_count(comm, &in, &out, &weighted));
    int *ranks = allocate(2 * (size_t)(in + out) + 1, sizeof *ranks), *weights = ranks + in + out;
    int error = PMPI_Dist_graph_neighbors(comm, in, ranks, weights, out, ranks + in, weights + in);
    add_peers(&found->sources, ranks, in);
    add_peers(&found->targets, ranks + in, out);
    free(ranks);
    return error;
}

static int find_neighbours(MPI_Comm comm, Neighbourhood *found) {
    int topology;
    TRY(PMPI_Topo_test(comm, &topology));
    return topology == MPI_CART         ? find_in_grid(comm, found)
           : topology == MPI_GRAPH      ? find_in_graph(comm, found)
           : topology == MPI_DIST_GRAPH ? find_in_distributed_graph(comm, found)
                                        : refuse(comm, MPI_ERR_TOPOLOGY);
}

static int find_everyone(MPI_Comm comm, Neighbourhood *found) {
    int size;
    TRY(PMPI_Comm_size(comm, &size));
    for (int rank = 0; rank < size; rank++) {
        add_peers(&found->sources, &rank, 1);
        add_peers(&found->targets, &rank, 1);
    }
    return MPI_SUCCESS;
}

// Fills in where the block is. One without bytes goes nowhere, and so orders nothing.
static int place_block(Message *message, const Side *side, size_t block) {
    message->count = side->counts ? side->counts[block] : side->count;
    message->type = side->types ? side->types[block] : side->type;
    MPI_Count size = 0, lower, extent = 0;
    if (message->peer != MPI_PROC_NULL && message->count != 0) {
        TRY(check_buffer(message, message->count, message->type, message->comm));
        TRY(PMPI_Type_size_x(message->type, &size));
        TRY(PMPI_Type_get_extent_x(message->type, &lower, &extent));
    }
    MPI_Count offset = side->byte_offsets ? side->byte_offsets[block]
                       : side->offsets    ? side->offsets[block] * (side->types ? 1 : extent)
                       : side->one_block  ? 0
                                          : (MPI_Count)block * side->count * extent;
    message->buffer = (void *)((uintptr_t)side->buffer + (uintptr_t)offset);
    message->peer = size > 0 ? message->peer : MPI_PROC_NULL;
    return MPI_SUCCESS;
}

// Bytes that a receive is to overwrite must not be in flight, so a copy of them is sent.
static int send_a_copy(Message *message, Arena *copies) {
    int room, size = 0;
    TRY(PMPI_Pack_size(message->count, message->type, message->comm, &room));
    void *copy = arena_allocate(copies, (size_t)room, 1);
    TRY(MPI_Pack(message->buffer, message->count, message->type, copy, room, &size, message->comm));
    message->buffer = copy;
    message->count = size;
    message->type = MPI_PACKED;
    return MPI_SUCCESS;
}

typedef struct {
    Task task;
    LIST(Message) messages;
    Arena copies;
} Transfers;

static int plan(Transfers *transfers, Message model, const Side *side, const Peers *peers) {
    for (size_t block = 0; block < peers->count; block++) {
        model.peer = peers->items[block].rank;
        model.tag = peers->items[block].tag;
        TRY(place_block(&model, side, block));
        if (side->in_place && model.peer != MPI_PROC_NULL)
            TRY(send_a_copy(&model, &transfers->copies));
        PUSH(transfers->messages, model);
    }
    return MPI_SUCCESS;
}

static void transfers_free(Transfers *transfers) {
    LIST_FREE(transfers->messages);
    arena_free(&transfers->copies);
    free(transfers);
}

// Every message is posted before any is waited for, so none relies on buffering.
static void post_all(const char *call, const Transfers *transfers) {
    FOR_EACH (message, transfers->messages) {
        handle_hold(message->type);
        message_post(call, message);
        message->expected.named_tag = MPI_ANY_TAG; // the program gave none
    }
}

static const Expected *first_lacking(const Task *task) {
    FOR_EACH (message, ((const Transfers *)task)->messages)
        if (message_lacks(message))
            return &message->expected;
    return NULL;
}

static void finish_all(const char *call, Task *task) {
    Transfers *transfers = (Transfers *)task;
    FOR_EACH (message, transfers->messages) {
        MPI_Status unwanted;
        if (message_lacks(message))
            wait_for(call, &message->expected);
        message_finish(call, message, &unwanted);
        handle_let_go(message->type);
    }
    transfers_free(transfers);
}

static int exchange(const char *call, Finder *find, Side out, Side in, MPI_Comm comm,
                    MPI_Request *request) {
    Collective collective;
    TRY(collective_open(&collective, call, comm));
    if (out.buffer == MPI_IN_PLACE || in.buffer == MPI_IN_PLACE)
        return refuse(comm, MPI_ERR_ARG);
    Message send = {.comm = comm, .blocking = request == BLOCKING, .members = collective.members};
    send.members.context |= HIDDEN;
    Message receive = send;
    receive.receive = true;
    Neighbourhood peers = {0};
    Transfers *transfers = NEW(Transfers);
    transfers->task = (Task){.lacks = first_lacking, .finish = finish_all};
    int error = find(comm, &peers);
    error = error ? error : plan(transfers, send, &out, &peers.targets);
    error = error ? error : plan(transfers, receive, &in, &peers.sources);
    LIST_FREE(peers.sources);
    LIST_FREE(peers.targets);
    if (!error && request != BLOCKING)
        error = immediate_post(&collective, &transfers->task, request);
    if (error) {
        transfers_free(transfers);
        return error;
    }
    if (request == BLOCKING)
        collective_meet(&collective);
    post_all(call, transfers);
    if (request == BLOCKING)
        finish_all(call, &transfers->task);
    return MPI_SUCCESS;
}

static int exchange_with_all(const char *call, Side out, Side in, MPI_Comm comm,
                             MPI_Request *request) {
    if (out.buffer == MPI_IN_PLACE) {
        out = in;
        out.in_place = true;
    }
    return exchange(call, find_everyone, out, in, comm, request);
}

BOTH_FORMS(MPI_Neighbor_allgather, MPI_Ineighbor_allgather,
           (const void *out, int out_count, MPI_Datatype out_type, void *in, int in_count,
            MPI_Datatype in_type, MPI_Comm comm),
           exchange, find_neighbours, (Side){out, out_type, out_count, .one_block = true},
           (Side){in, in_type, .count = in_count}, comm)

BOTH_FORMS(MPI_Neighbor_allgatherv, MPI_Ineighbor_allgatherv,
           (const void *out, int out_count, MPI_Datatype out_type, void *in, const int in_counts[],
            const int in_offsets[], MPI_Datatype in_type, MPI_Comm comm),
           exchange, find_neighbours, (Side){out, out_type, out_count, .one_block = true},
           (Side){in, in_type, .counts = in_counts, .offsets = in_offsets}, comm)

BOTH_FORMS(MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall,
           (const void *out, int out_count, MPI_Datatype out_type, void *in, int in_count,
            MPI_Datatype in_type, MPI_Comm comm),
           exchange, find_neighbours, (Side){out, out_type, .count = out_count},
           (Side){in, in_type, .count = in_count}, comm)

BOTH_FORMS(MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv,
           (const void *out, const int out_counts[], const int out_offsets[], MPI_Datatype out_type,
            void *in, const int in_counts[], const int in_offsets[], MPI_Datatype in_type,
            MPI_Comm comm),
           exchange, find_neighbours,
           (Side){out, out_type, .counts = out_counts, .offsets = out_offsets},
           (Side){in, in_type, .counts = in_counts, .offsets = in_offsets}, comm)

BOTH_FORMS(MPI_Neighbor_alltoallw, MPI_Ineighbor_alltoallw,
           (const void *out, const int out_counts[], const MPI_Aint out_offsets[],
            const MPI_Datatype out_types[], void *in, const int in_counts[],
            const MPI_Aint in_offsets[], const MPI_Datatype in_types[], MPI_Comm comm),
           exchange, find_neighbours,
           (Side){out, .counts = out_counts, .byte_offsets = out_offsets, .types = out_types},
           (Side){in, .counts = in_counts, .byte_offsets = in_offsets, .types = in_types}, comm)

BOTH_FORMS(MPI_Alltoallw, MPI_Ialltoallw,
           (const void *out, const int out_counts[], const int out_offsets[],
            const MPI_Datatype out_types[], void *in, const int in_counts[], const int in_offsets[],
            const MPI_Datatype in_types[], MPI_Comm comm),
           exchange_with_all,
           (Side){out, .counts = out_counts, .offsets = out_offsets, .types = out_types},
           (Side){in, .counts = in_counts, .offsets = in_offsets, .types = in_types}, comm)
