// What a rank still holds at MPI_Finalize: receives that nothing waited for, and messages that no
// receive took. Sends that nothing waited for are found in the merged trace, which has their
// receives.
#ifndef HALOLAB_SIM_MPI_LEFTOVERS_H
#define HALOLAB_SIM_MPI_LEFTOVERS_H

// Once every rank has arrived, and so all that they sent before has come.
void report_leftovers(void);

#endif
