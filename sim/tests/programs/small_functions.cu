// Variables that end while MPI has them, in code that an optimiser would merge. The argument picks
// one.
#include <mpi.h>
#include <string.h>

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker)

static MPI_Request request;

static void post_an_array(void) {
    int cells[4] = {1};
    MPI_Isend(cells, 4, MPI_INT, 0, 0, MPI_COMM_SELF, &request); // @array
}

static inline void post_a_value(int count) {
    int value = count;
    MPI_Isend(&value, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request); // @value
}

static inline void post_an_argument(int value) {
    MPI_Isend(&value, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request); // @argument
}

// The two waits are alike, and each is in time.
static int wait_in_either_branch(bool first) {
    if (first) {
        int sums[2] = {1};
        MPI_Iallreduce(MPI_IN_PLACE, sums, 2, MPI_INT, MPI_SUM, MPI_COMM_SELF, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    } else {
        float told[2] = {1};
        MPI_Ibcast(told, 2, MPI_FLOAT, 0, MPI_COMM_SELF, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    return !first;
}

int main(int count, char **arguments) {
    static int received[4];
    MPI_Init(&count, &arguments);
    if (strcmp(arguments[1], "array") == 0) {
        post_an_array();
    } else if (strcmp(arguments[1], "value") == 0) {
        post_a_value(count);
    } else if (strcmp(arguments[1], "argument") == 0) {
        post_an_argument(count);
    } else if (strcmp(arguments[1], "block") == 0) {
        int value = count;
        MPI_Isend(&value, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request); // @block
    } else {
        for (volatile int turn = 0; !wait_in_either_branch(turn == 0); turn++)
            continue;
        return MPI_Finalize();
    }
    MPI_Recv(received, 4, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE); // @wait
    MPI_Finalize();
}

// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
