// Every point-to-point call, around a ring of ranks.
#include "ranks.h"

// The analyser's model of MPI knows only MPI_Wait and MPI_Waitall.
// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker)

static bool says(const MPI_Status *status, int source, int tag, int ints) {
    int count;
    MPI_Get_count(status, MPI_INT, &count);
    return status->MPI_SOURCE == source && status->MPI_TAG == tag && count == ints;
}

static void modes(void) {
    static char attached[4096];
    MPI_Buffer_attach(attached, sizeof attached);
    int *out = buffer_of({rank, 7});
    MPI_Request receive, send;
    MPI_Status status;
    for (auto blocking : {MPI_Send, MPI_Bsend, MPI_Ssend, MPI_Rsend}) {
        int *in = buffer_of({-1, -1, -1});
        MPI_Irecv(in, 3, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &receive);
        MPI_Barrier(WORLD);
        blocking(out, 2, MPI_INT, right, 5, WORLD);
        MPI_Wait(&receive, &status);
        EXPECT(holds(in, {left, 7, -1}) && says(&status, left, 5, 2));
        EXPECT(receive == MPI_REQUEST_NULL);
    }
    for (auto immediate : {MPI_Isend, MPI_Ibsend, MPI_Issend, MPI_Irsend}) {
        int *in = buffer_of({-1, -1});
        MPI_Irecv(in, 2, MPI_INT, left, 6, WORLD, &receive);
        MPI_Barrier(WORLD);
        immediate(out, 2, MPI_INT, right, 6, WORLD, &send);
        MPI_Wait(&receive, MPI_STATUS_IGNORE);
        MPI_Wait(&send, MPI_STATUS_IGNORE);
        EXPECT(holds(in, {left, 7}));
    }
}

static void large(void) {
    enum { COUNT = 1 << 21 };
    static int values[COUNT];
    for (int i = 0; i < COUNT; i++)
        values[i] = i + rank;
    int *buffer = copy_of(values, COUNT);
    MPI_Status status;
    MPI_Sendrecv_replace(buffer, COUNT, MPI_INT, right, 0, left, 0, WORLD, &status);
    EXPECT(says(&status, left, 0, COUNT));
    cudaMemcpy(values, buffer, sizeof values, cudaMemcpyDefault);
    for (int i = 0; i < COUNT; i++)
        EXPECT(values[i] == i + left);
}

static void nothing(void) {
    int *in = buffer_of({-1});
    MPI_Status status;
    MPI_Sendrecv(in, 1, MPI_INT, MPI_PROC_NULL, 0, in, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD,
                 &status);
    EXPECT(says(&status, MPI_PROC_NULL, MPI_ANY_TAG, 0));
    MPI_Probe(MPI_PROC_NULL, 0, WORLD, &status);
    EXPECT(says(&status, MPI_PROC_NULL, MPI_ANY_TAG, 0));
    MPI_Sendrecv(NULL, 0, MPI_INT, right, 1, in, 1, MPI_INT, left, 1, WORLD, &status);
    EXPECT(says(&status, left, 1, 0) && holds(in, {-1}));
    MPI_Request none = MPI_REQUEST_NULL;
    int index, done;
    MPI_Wait(&none, &status);
    EXPECT(says(&status, MPI_ANY_SOURCE, MPI_ANY_TAG, 0));
    MPI_Testany(1, &none, &index, &done, &status);
    EXPECT(done && index == MPI_UNDEFINED);
    MPI_Waitsome(1, &none, &done, &index, MPI_STATUSES_IGNORE);
    EXPECT(done == MPI_UNDEFINED);
}

static void probes(void) {
    int *out = buffer_of({1, 2, rank}), *in = buffer_of({0, 0, 0}), found;
    MPI_Request send;
    MPI_Status status;
    MPI_Iprobe(left, 99, WORLD, &found, &status);
    EXPECT(!found);
    MPI_Isend(out, 3, MPI_INT, right, 2, WORLD, &send);
    MPI_Request_free(&send);
    MPI_Probe(left, MPI_ANY_TAG, WORLD, &status);
    EXPECT(says(&status, left, 2, 3));
    MPI_Iprobe(left, 2, WORLD, &found, &status);
    EXPECT(found && says(&status, left, 2, 3));
    MPI_Recv(in, 3, MPI_INT, left, 2, WORLD, MPI_STATUS_IGNORE);
    EXPECT(holds(in, {1, 2, left}));
}

static void derived_types(void) {
    MPI_Datatype column;
    MPI_Type_vector(3, 1, 2, MPI_INT, &column);
    MPI_Type_commit(&column);
    int *out = buffer_of({rank, 1, 2, 3, 4}), *in = buffer_of({-1, -1, -1, -1, -1});
    MPI_Status status;
    MPI_Sendrecv(out, 1, column, right, 0, in, 3, MPI_INT, left, 0, WORLD, &status);
    EXPECT(holds(in, {left, 2, 4, -1, -1}) && says(&status, left, 0, 3));

    int packed[3], position = 0;
    MPI_Pack(out, 1, column, packed, sizeof packed, &position, WORLD);
    position = 0;
    MPI_Unpack(packed, sizeof packed, &position, in, 3, MPI_INT, WORLD);
    EXPECT(holds(in, {rank, 2, 4}));
    MPI_Reduce_local(out, in, 2, MPI_INT, MPI_SUM);
    EXPECT(holds(in, {2 * rank, 3, 4}));

    // Part of an element, into a type and a communicator that are freed meanwhile.
    MPI_Comm copy;
    MPI_Comm_dup(WORLD, &copy);
    MPI_Request requests[2];
    in = buffer_of({-1, -1, -1, -1, -1});
    MPI_Irecv(in, 1, column, left, 0, copy, &requests[0]);
    MPI_Isend(out, 2, MPI_INT, right, 0, copy, &requests[1]);
    MPI_Type_free(&column);
    MPI_Comm_free(&copy);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    EXPECT(holds(in, {left, -1, 1, -1, -1}));
}

// Makes one call of the given way, and returns how many of the two requests that completed.
static int complete(int way, MPI_Request *requests, MPI_Status *by_index) {
    int done = 1, indices[2] = {0, 1};
    MPI_Status statuses[2];
    if (way == 0) {
        MPI_Waitall(done = 2, requests, statuses);
    } else if (way == 1) {
        MPI_Testall(2, requests, &done, statuses);
        done *= 2;
    } else if (way == 2) {
        MPI_Waitany(2, requests, indices, statuses);
    } else if (way == 3) {
        MPI_Testany(2, requests, indices, &done, statuses);
    } else if (way == 4) {
        MPI_Waitsome(2, requests, &done, indices, statuses);
    } else if (way == 5) {
        MPI_Testsome(2, requests, &done, indices, statuses);
    } else {
        indices[0] = requests[0] == MPI_REQUEST_NULL;
        MPI_Test(&requests[indices[0]], &done, statuses);
    }
    for (int i = 0; i < done; i++)
        by_index[indices[i]] = statuses[i];
    return done;
}

static void completions(void) {
    for (int way = 0; way < 7; way++) {
        int *out = buffer_of({rank + way}), *in = buffer_of({-1, -1});
        MPI_Request requests[2];
        MPI_Status statuses[2] = {};
        MPI_Irecv(in, 1, MPI_INT, left, 1, WORLD, &requests[0]);
        MPI_Irecv(in + 1, 1, MPI_INT, right, 2, WORLD, &requests[1]);
        MPI_Send(out, 1, MPI_INT, left, 2, WORLD);
        MPI_Send(out, 1, MPI_INT, right, 1, WORLD);
        for (int done = 0; done < 2;)
            done += complete(way, requests, statuses);
        EXPECT(holds(in, {left + way, right + way}));
        EXPECT(says(&statuses[0], left, 1, 1) && says(&statuses[1], right, 2, 1));
    }
}

static void persistent(void) {
    int *out = buffer_of({0}), *in = buffer_of({-1});
    MPI_Request requests[2];
    MPI_Recv_init(in, 1, MPI_INT, left, 0, WORLD, &requests[0]);
    MPI_Send_init(out, 1, MPI_INT, right, 0, WORLD, &requests[1]);
    for (int step = 0; step < 3; step++) {
        int value = 10 * step + rank, done = false;
        cudaMemcpy(out, &value, sizeof value, cudaMemcpyDefault);
        cudaDeviceSynchronize();
        MPI_Startall(2, requests);
        while (!done)
            MPI_Request_get_status(requests[0], &done, MPI_STATUS_IGNORE);
        EXPECT(holds(in, {10 * step + left}));
        MPI_Status statuses[2];
        MPI_Waitall(2, requests, statuses);
        EXPECT(says(&statuses[0], left, 0, 1));
    }
    MPI_Start(&requests[0]);
    MPI_Cancel(&requests[0]);
    MPI_Status status;
    int cancelled;
    MPI_Wait(&requests[0], &status);
    MPI_Test_cancelled(&status, &cancelled);
    EXPECT(cancelled);
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
    EXPECT(requests[0] == MPI_REQUEST_NULL);
    MPI_Barrier(WORLD); // or a later message could match the receive that is being cancelled
}

// Each communicator keeps its own messages, and numbers the ranks in its own way.
static void communicators(void) {
    MPI_Comm reversed, pair;
    MPI_Comm_split(WORLD, 0, -rank, &reversed);
    int out[] = {rank, 100 + rank}, in = -1;
    MPI_Request sends[2];
    MPI_Status status;
    MPI_Isend(&out[0], 1, MPI_INT, right, 0, WORLD, &sends[0]);
    MPI_Isend(&out[1], 1, MPI_INT, ranks - 1 - right, 0, reversed, &sends[1]);
    MPI_Recv(&in, 1, MPI_INT, MPI_ANY_SOURCE, 0, reversed, &status);
    EXPECT(in == 100 + left && says(&status, ranks - 1 - left, 0, 1));
    MPI_Recv(&in, 1, MPI_INT, left, 0, WORLD, &status);
    EXPECT(in == left);
    MPI_Waitall(2, sends, MPI_STATUSES_IGNORE);
    if (rank == 0)
        return;
    MPI_Group world, rest;
    const int first = 0;
    MPI_Comm_group(WORLD, &world);
    MPI_Group_excl(world, 1, &first, &rest);
    // Open MPI sends messages of its own for this, which must not be taken for the program's.
    for (int i = 0; i < 50; i++)
        MPI_Comm_create_group(WORLD, rest, 0, &pair);
    MPI_Allreduce(&out[0], &in, 1, MPI_INT, MPI_SUM, pair);
    EXPECT(in == ranks * (ranks - 1) / 2);
}

static void short_after_long(void) {
    static int values[1 << 18], found[1 << 18];
    MPI_Request sends[2];
    MPI_Status status;
    MPI_Isend(values, 1 << 18, MPI_INT, right, 1, WORLD, &sends[0]);
    MPI_Isend(values, 1, MPI_INT, right, 2, WORLD, &sends[1]);
    MPI_Recv(found, 1 << 18, MPI_INT, left, MPI_ANY_TAG, WORLD, &status);
    EXPECT(says(&status, left, 1, 1 << 18));
    MPI_Recv(found, 1 << 18, MPI_INT, left, MPI_ANY_TAG, WORLD, &status);
    EXPECT(says(&status, left, 2, 1));
    MPI_Waitall(2, sends, MPI_STATUSES_IGNORE);
}

static void returned_errors(void) {
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    EXPECT(MPI_Send(&rank, 1, MPI_INT, ranks, 0, WORLD) == MPI_ERR_RANK);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
}

static void threads(void) {
#pragma omp parallel for num_threads(4) schedule(static, 1)
    for (int tag = 0; tag < 4; tag++)
        for (int step = 0; step < 100; step++) {
            int value = 1000 * tag + step + rank;
            MPI_Sendrecv_replace(&value, 1, MPI_INT, right, tag, left, tag, WORLD,
                                 MPI_STATUS_IGNORE);
            EXPECT(value == 1000 * tag + step + left);
        }
}

int main(int count, char **arguments) {
    start(count, arguments);
    for (auto part : {modes, large, nothing, probes, derived_types, completions, persistent,
                      communicators, short_after_long, returned_errors, threads})
        part();
    return finish();
}

// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
