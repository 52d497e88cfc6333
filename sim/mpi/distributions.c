// The collectives that move data without combining it. Each shares its code with its `v` form.
#include "sim/mpi/collective.h"
#include "sim/mpi/lifetime.h"

static Blocks even(const void *buffer, int count, MPI_Datatype type) {
    return (Blocks){buffer, type, .count = count};
}

static Blocks uneven(const void *buffer, const int *counts, const int *offsets, MPI_Datatype type) {
    return (Blocks){buffer, type, .counts = counts, .offsets = offsets};
}

static Data all_blocks(const Collective *c, const Blocks *blocks) {
    return data_of_blocks(c->call, blocks, everyone(c));
}

// In place, the rank's own block stays as it is.
static Data other_blocks(const Collective *c, const Blocks *blocks) {
    Data others = data_of_blocks(c->call, blocks, everyone(c) & ~only(c->rank));
    others.host = all_blocks(c, blocks).host;
    return others;
}

int MPI_Bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm) {
    Collective c;
    TRY(collective_open(&c, __func__, comm, root));
    Data data = data_of(c.call, buffer, count, type), none = {0};
    collective_enter(&c, is_root(&c) ? data : none, is_root(&c) ? none : data);
    TRY(PMPI_Bcast(data.host, count, type, root, comm));
    return collective_leave(&c, only(root));
}

// Open MPI is left to refuse MPI_IN_PLACE on a rank that receives nothing.
static void enter_gather(Collective *c, bool receives, Blocks send, Blocks receive, Data *out,
                         Data *in) {
    bool in_place = receives && send.buffer == MPI_IN_PLACE;
    *out = data_of(c->call, send.buffer, send.count, send.type);
    *in = in_place ? other_blocks(c, &receive) : receives ? all_blocks(c, &receive) : (Data){0};
    collective_enter(c, in_place ? data_of_blocks(c->call, &receive, only(c->rank)) : *out, *in);
}

static int gather(const char *call, bool varied, Blocks send, Blocks receive, int root,
                  MPI_Comm comm) {
    Collective c;
    Data out, in;
    TRY(collective_open(&c, call, comm, root));
    enter_gather(&c, is_root(&c), send, receive, &out, &in);
    TRY(varied ? PMPI_Gatherv(out.host, send.count, send.type, in.host, receive.counts,
                              receive.offsets, receive.type, root, comm)
               : PMPI_Gather(out.host, send.count, send.type, in.host, receive.count, receive.type,
                             root, comm));
    return collective_leave(&c, everyone(&c));
}

static int allgather(const char *call, bool varied, Blocks send, Blocks receive, MPI_Comm comm) {
    Collective c;
    Data out, in;
    TRY(collective_open(&c, call, comm, NO_ROOT));
    enter_gather(&c, true, send, receive, &out, &in);
    TRY(varied ? PMPI_Allgatherv(out.host, send.count, send.type, in.host, receive.counts,
                                 receive.offsets, receive.type, comm)
               : PMPI_Allgather(out.host, send.count, send.type, in.host, receive.count,
                                receive.type, comm));
    return collective_leave(&c, everyone(&c));
}

static int scatter(const char *call, bool varied, Blocks send, Blocks receive, int root,
                   MPI_Comm comm) {
    Collective c;
    TRY(collective_open(&c, call, comm, root));
    Data out = {0}, in = data_of(call, receive.buffer, receive.count, receive.type);
    if (is_root(&c))
        out = receive.buffer == MPI_IN_PLACE ? other_blocks(&c, &send) : all_blocks(&c, &send);
    collective_enter(&c, out, in);
    TRY(varied ? PMPI_Scatterv(out.host, send.counts, send.offsets, send.type, in.host,
                               receive.count, receive.type, root, comm)
               : PMPI_Scatter(out.host, send.count, send.type, in.host, receive.count, receive.type,
                              root, comm));
    return collective_leave(&c, only(root));
}

static int alltoall(const char *call, bool varied, Blocks send, Blocks receive, MPI_Comm comm) {
    Collective c;
    TRY(collective_open(&c, call, comm, NO_ROOT));
    bool in_place = send.buffer == MPI_IN_PLACE;
    Data out = all_blocks(&c, &send);
    Data in = in_place ? other_blocks(&c, &receive) : all_blocks(&c, &receive);
    collective_enter(&c, in_place ? in : out, in);
    TRY(varied ? PMPI_Alltoallv(out.host, send.counts, send.offsets, send.type, in.host,
                                receive.counts, receive.offsets, receive.type, comm)
               : PMPI_Alltoall(out.host, send.count, send.type, in.host, receive.count,
                               receive.type, comm));
    return collective_leave(&c, everyone(&c));
}

int MPI_Gather(const void *out, int out_count, MPI_Datatype out_type, void *in, int in_count,
               MPI_Datatype in_type, int root, MPI_Comm comm) {
    return gather(__func__, false, even(out, out_count, out_type), even(in, in_count, in_type),
                  root, comm);
}

int MPI_Gatherv(const void *out, int out_count, MPI_Datatype out_type, void *in,
                const int in_counts[], const int in_offsets[], MPI_Datatype in_type, int root,
                MPI_Comm comm) {
    return gather(__func__, true, even(out, out_count, out_type),
                  uneven(in, in_counts, in_offsets, in_type), root, comm);
}

int MPI_Allgather(const void *out, int out_count, MPI_Datatype out_type, void *in, int in_count,
                  MPI_Datatype in_type, MPI_Comm comm) {
    return allgather(__func__, false, even(out, out_count, out_type), even(in, in_count, in_type),
                     comm);
}

int MPI_Allgatherv(const void *out, int out_count, MPI_Datatype out_type, void *in,
                   const int in_counts[], const int in_offsets[], MPI_Datatype in_type,
                   MPI_Comm comm) {
    return allgather(__func__, true, even(out, out_count, out_type),
                     uneven(in, in_counts, in_offsets, in_type), comm);
}

int MPI_Scatter(const void *out, int out_count, MPI_Datatype out_type, void *in, int in_count,
                MPI_Datatype in_type, int root, MPI_Comm comm) {
    return scatter(__func__, false, even(out, out_count, out_type), even(in, in_count, in_type),
                   root, comm);
}

int MPI_Scatterv(const void *out, const int out_counts[], const int out_offsets[],
                 MPI_Datatype out_type, void *in, int in_count, MPI_Datatype in_type, int root,
                 MPI_Comm comm) {
    return scatter(__func__, true, uneven(out, out_counts, out_offsets, out_type),
                   even(in, in_count, in_type), root, comm);
}

int MPI_Alltoall(const void *out, int out_count, MPI_Datatype out_type, void *in, int in_count,
                 MPI_Datatype in_type, MPI_Comm comm) {
    return alltoall(__func__, false, even(out, out_count, out_type), even(in, in_count, in_type),
                    comm);
}

int MPI_Alltoallv(const void *out, const int out_counts[], const int out_offsets[],
                  MPI_Datatype out_type, void *in, const int in_counts[], const int in_offsets[],
                  MPI_Datatype in_type, MPI_Comm comm) {
    return alltoall(__func__, true, uneven(out, out_counts, out_offsets, out_type),
                    uneven(in, in_counts, in_offsets, in_type), comm);
}
