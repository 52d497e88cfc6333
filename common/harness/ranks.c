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

void team_finish(void) {
    MPI_Finalize();
}
