// The argument names a mistake, which the last rank makes.
#include "ranks.h"

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker)

static const char *asked;
static int values[1 << 16];

static bool makes(const char *mistake) {
    return strcmp(asked, mistake) == 0 && rank == ranks - 1;
}

static void finalize(void) {
    MPI_Finalize();
}

int main(int count, char **arguments) {
    asked = arguments[1];
    if (strcmp(asked, "none") == 0)
        atexit(finalize);
    start(count, arguments);
    int *device;
    cudaMalloc(&device, 4 * sizeof *device); // @allocate
    MPI_Request request;
    if (makes("none"))
        return 0;
    if (makes("device-send"))
        MPI_Send(device, 4, MPI_INT, 0, 0, WORLD); // @send
    if (makes("device-sum"))
        MPI_Allreduce(values, device, 4, MPI_INT, MPI_SUM, WORLD); // @sum
    if (makes("bytes-for-count"))
        MPI_Recv(device, 4 * sizeof *device, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE); // @bytes
    if (strcmp(asked, "truncate") == 0 && rank == 0)
        MPI_Send(values, 1 << 16, MPI_INT, 1, 0, WORLD); // @long
    if (makes("truncate"))
        MPI_Recv(values, 2, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE); // @truncate
    if (strcmp(asked, "unready") == 0 && rank == 0)
        MPI_Rsend(values, 1, MPI_INT, 1, 0, WORLD); // @ready
    if (makes("unready"))
        MPI_Recv(values, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE); // @late
    if (makes("exit"))
        exit(1); // @exit
    if (makes("return"))
        return 0;
    if (makes("abort"))
        MPI_Abort(WORLD, 3); // @abort
    if (makes("no-such-rank"))
        MPI_Send(values, 1, MPI_INT, ranks, 0, WORLD); // @rank
    if (makes("no-buffer"))
        MPI_Bsend(values, 1, MPI_INT, 0, 0, WORLD); // @buffered
    if (makes("unset-request")) {
        request = (MPI_Request)values;
        MPI_Wait(&request, MPI_STATUS_IGNORE); // @unset
    }
    if (makes("start-twice")) {
        MPI_Recv_init(values, 1, MPI_INT, 0, 0, WORLD, &request);
        MPI_Start(&request);
        MPI_Start(&request); // @twice
    }
    if (makes("short-block")) {
        volatile char *block = (char *)malloc(count); // @block
        // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound)
        block[count] = 0; // @beyond
    }
    if (makes("lone-barrier"))
        MPI_Barrier(WORLD); // @lone
    MPI_Comm copy;
    if (makes("idup"))
        MPI_Comm_idup(WORLD, &copy, &request); // @idup
    MPI_Finalize();                            // @finalize
}

// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
