#include "common/harness/team.h"

#include "common/harness/harness.h"

#include <mpi.h>

bool team_start(void) {
    int provided, rank;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank == 0;
}

// Only the rank's own GPU: waiting for the others would give it a context on each.
void team_wait(const Settings *settings, const char *after) {
    (void)settings;
    harness_wait_current(after);
    MPI_Barrier(MPI_COMM_WORLD);
}

bool team_agree(bool answer) {
    int mine = answer, agreed;
    MPI_Allreduce(&mine, &agreed, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    return agreed;
}

bool team_pass_on(const void *sent, void *received, size_t bytes) {
    int rank, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Sendrecv(sent, (int)bytes, MPI_BYTE, (rank + 1) % ranks, 0, received, (int)bytes, MPI_BYTE,
                 (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return ranks > 1;
}

void team_finish(void) {
    MPI_Finalize();
}
