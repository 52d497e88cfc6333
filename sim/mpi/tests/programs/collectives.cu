// Every collective, on three ranks: with two buffers, and in place.
#include "ranks.h"

static const int ones[] = {1, 1, 1}, counts[] = {1, 2, 1}, offsets[] = {4, 0, 3};
static bool in_place;

// The send buffer of a call whose receive buffer starts with the same values.
static void *source(Values values, bool may_be_in_place = true) {
    return in_place && may_be_in_place ? MPI_IN_PLACE : buffer_of(values);
}

static void reductions(void) {
    int own = rank + 1, *in = buffer_of({own});
    MPI_Reduce(source({own}, rank == 1), rank == 1 ? in : NULL, 1, MPI_INT, MPI_SUM, 1, WORLD);
    EXPECT(holds(in, {rank == 1 ? 6 : own}));
    MPI_Allreduce(source({own}), in = buffer_of({own}), 1, MPI_INT, MPI_SUM, WORLD);
    EXPECT(holds(in, {6}));
    MPI_Scan(source({own}), in = buffer_of({own}), 1, MPI_INT, MPI_SUM, WORLD);
    EXPECT(holds(in, {own * (own + 1) / 2}));
    MPI_Exscan(source({own}), in = buffer_of({own}), 1, MPI_INT, MPI_SUM, WORLD);
    EXPECT(rank == 0 || holds(in, {rank * own / 2}));
    Values four = {own, 10 * own, 100 * own, 1000 * own};
    MPI_Reduce_scatter_block(source(four), in = buffer_of(four), 1, MPI_INT, MPI_SUM, WORLD);
    EXPECT(holds(in, {rank == 0 ? 6 : rank == 1 ? 60 : 600}));
    MPI_Reduce_scatter(source(four), in = buffer_of(four), counts, MPI_INT, MPI_SUM, WORLD);
    EXPECT(rank == 1 ? holds(in, {60, 600}) : holds(in, {rank == 0 ? 6 : 6000}));
}

static void gathers(void) {
    int own = rank + 1, *in = buffer_of({own, own, own});
    MPI_Gather(source({own}, rank == 2), 1, MPI_INT, in, 1, MPI_INT, 2, WORLD);
    EXPECT(rank == 2 ? holds(in, {1, 2, 3}) : holds(in, {own, own, own}));
    MPI_Allgather(source({own}), 1, MPI_INT, in = buffer_of({own, own, own}), 1, MPI_INT, WORLD);
    EXPECT(holds(in, {1, 2, 3}));
    in = buffer_of({own, own, -1, own, own});
    MPI_Gatherv(source({own, own}, rank == 0), counts[rank], MPI_INT, in, rank == 0 ? counts : NULL,
                rank == 0 ? offsets : NULL, MPI_INT, 0, WORLD);
    EXPECT(rank != 0 || holds(in, {2, 2, -1, 3, 1}));
    in = buffer_of({own, own, -1, own, own});
    MPI_Allgatherv(source({own, own}), counts[rank], MPI_INT, in, counts, offsets, MPI_INT, WORLD);
    EXPECT(holds(in, {2, 2, -1, 3, 1}));
}

static void scatters(void) {
    int *in = buffer_of({rank, rank});
    MPI_Bcast(in, 1, MPI_INT, 2, WORLD);
    EXPECT(holds(in, {2, rank}));
    bool keeps = in_place && rank == 0;
    int *out = rank == 0 ? buffer_of({10, 11, 12, 13, 14}) : NULL;
    MPI_Scatter(out, 1, MPI_INT, keeps ? MPI_IN_PLACE : in, 1, MPI_INT, 0, WORLD);
    EXPECT(keeps || holds(in, {10 + rank}));
    MPI_Scatterv(out, counts, offsets, MPI_INT, keeps ? MPI_IN_PLACE : in, counts[rank], MPI_INT, 0,
                 WORLD);
    EXPECT(keeps || holds(in, {10 + offsets[rank], rank == 1 ? 11 : rank}));
}

static void transposes(void) {
    Values row = {10 * rank, 10 * rank + 1, 10 * rank + 2, 10 * rank + 3, 10 * rank + 4};
    int *in = buffer_of(row);
    MPI_Alltoall(source(row), 1, MPI_INT, in, 1, MPI_INT, WORLD);
    EXPECT(holds(in, {rank, 10 + rank, 20 + rank}));
    MPI_Alltoallv(source(row), ones, offsets, MPI_INT, in = buffer_of(row), ones, offsets, MPI_INT,
                  WORLD);
    int at = offsets[rank];
    EXPECT(holds(in, {10 + at, 10 * rank + 1, 10 * rank + 2, 20 + at, at}));
}

static void communicators(void) {
    MPI_Comm pair, ring;
    MPI_Comm_split(WORLD, rank == 1, -rank, &pair);
    int *in = buffer_of({rank});
    MPI_Bcast(in, 1, MPI_INT, 0, pair);
    EXPECT(holds(in, {rank == 1 ? 1 : 2}));
    int periodic = true, from, to;
    MPI_Cart_create(WORLD, 1, &ranks, &periodic, false, &ring);
    MPI_Cart_shift(ring, 0, 1, &from, &to);
    MPI_Sendrecv_replace(in = buffer_of({rank}), 1, MPI_INT, to, 0, from, 0, ring,
                         MPI_STATUS_IGNORE);
    EXPECT(holds(in, {left}));
}

int main(int count, char **arguments) {
    start(count, arguments);
    for (auto part : {reductions, gathers, scatters, transposes})
        for (bool choice : {false, true}) {
            in_place = choice;
            part();
        }
    communicators();
    return finish();
}
