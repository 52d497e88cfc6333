// The numbers that MPI stores for the program count as its thread's own stores, so that threads
// which share a flag, an index or a rank are seen to race.
#ifndef HALOLAB_SIM_MPI_RESULTS_H
#define HALOLAB_SIM_MPI_RESULTS_H

void note_stored(int *numbers, int count);
void store_result(int *result, int value);

#endif
