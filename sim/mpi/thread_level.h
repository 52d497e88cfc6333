// The level of thread support that the program asked for. Open MPI itself always runs at the
// highest, so that a program which breaks its level goes on, and gets a finding from its trace
// (sim/analysis/thread_levels.h) in place of a crash by luck.
#ifndef HALOLAB_SIM_MPI_THREAD_LEVEL_H
#define HALOLAB_SIM_MPI_THREAD_LEVEL_H

#include <stdint.h>

// For the thread that has just started MPI. Returns the level that the program gets.
int thread_level_start(int required, int possible);

// For each call that communicates, before it waits.
void thread_level_note(const char *call);
// No level lets two threads be in collectives of one communicator.
void thread_level_note_collective(const char *call, uint64_t communicator);
// Nor does a probe keep its message from another thread's receive.
void thread_level_note_probed(uint64_t communicator, int source, int tag);
void thread_level_note_receive(const char *call, uint64_t communicator, int source, int tag);

#endif
