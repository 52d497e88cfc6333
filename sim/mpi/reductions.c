// The collectives that combine the ranks' data.
#include "sim/mpi/collective.h"
#include "sim/mpi/lifetime.h"

static Data input_of(Data out, Data in) {
    return out.host == MPI_IN_PLACE ? in : out;
}

int MPI_Reduce(const void *send, void *receive, int count, MPI_Datatype type, MPI_Op op, int root,
               MPI_Comm comm) {
    Collective c;
    TRY(collective_open(&c, __func__, comm, root));
    Data out = data_of(c.call, send, count, type);
    Data in = is_root(&c) ? data_of(c.call, receive, count, type) : (Data){0};
    collective_enter(&c, input_of(out, in), in);
    TRY(PMPI_Reduce(out.host, in.host, count, type, op, root, comm));
    return collective_leave(&c, everyone(&c));
}

int MPI_Allreduce(const void *send, void *receive, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
    Collective c;
    TRY(collective_open(&c, __func__, comm, NO_ROOT));
    Data out = data_of(c.call, send, count, type), in = data_of(c.call, receive, count, type);
    collective_enter(&c, input_of(out, in), in);
    TRY(PMPI_Allreduce(out.host, in.host, count, type, op, comm));
    return collective_leave(&c, everyone(&c));
}

int MPI_Scan(const void *send, void *receive, int count, MPI_Datatype type, MPI_Op op,
             MPI_Comm comm) {
    Collective c;
    TRY(collective_open(&c, __func__, comm, NO_ROOT));
    Data out = data_of(c.call, send, count, type), in = data_of(c.call, receive, count, type);
    collective_enter(&c, input_of(out, in), in);
    TRY(PMPI_Scan(out.host, in.host, count, type, op, comm));
    return collective_leave(&c, ranks_below(c.rank));
}

int MPI_Exscan(const void *send, void *receive, int count, MPI_Datatype type, MPI_Op op,
               MPI_Comm comm) {
    Collective c;
    TRY(collective_open(&c, __func__, comm, NO_ROOT));
    Data out = data_of(c.call, send, count, type);
    Data in = data_of(c.call, receive, c.rank > 0 || send == MPI_IN_PLACE ? count : 0, type);
    collective_enter(&c, input_of(out, in), c.rank > 0 ? in : (Data){0});
    TRY(PMPI_Exscan(out.host, in.host, count, type, op, comm));
    return collective_leave(&c, ranks_below(c.rank));
}

static int reduce_scatter(const char *call, Blocks send, void *receive, MPI_Op op, MPI_Comm comm) {
    Collective c;
    TRY(collective_open(&c, call, comm, NO_ROOT));
    bool in_place = send.buffer == MPI_IN_PLACE;
    if (in_place)
        send.buffer = receive;
    Data input = data_of_blocks(call, &send, everyone(&c));
    Data in = data_of(call, receive, send.counts ? send.counts[c.rank] : send.count, send.type);
    void *from = in_place ? MPI_IN_PLACE : input.host, *to = in_place ? input.host : in.host;
    collective_enter(&c, input, in);
    TRY(send.counts ? PMPI_Reduce_scatter(from, to, send.counts, send.type, op, comm)
                    : PMPI_Reduce_scatter_block(from, to, send.count, send.type, op, comm));
    return collective_leave(&c, everyone(&c));
}

int MPI_Reduce_scatter(const void *send, void *receive, const int counts[], MPI_Datatype type,
                       MPI_Op op, MPI_Comm comm) {
    return reduce_scatter(__func__, (Blocks){send, type, .counts = counts}, receive, op, comm);
}

int MPI_Reduce_scatter_block(const void *send, void *receive, int count, MPI_Datatype type,
                             MPI_Op op, MPI_Comm comm) {
    return reduce_scatter(__func__, (Blocks){send, type, .count = count}, receive, op, comm);
}
