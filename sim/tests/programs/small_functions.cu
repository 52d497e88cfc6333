// Two functions that an optimiser would inline return while MPI has their variables. An argument
// picks the second.
#include <mpi.h>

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

int main(int count, char **arguments) {
    static int received[4];
    MPI_Init(&count, &arguments);
    if (count == 1)
        post_an_array();
    else
        post_a_value(count);
    MPI_Recv(received, 4, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Finalize();
}

// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
