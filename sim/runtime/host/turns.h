// Decides which thread gets a lock next, so that a run repeats. A thread that wants one waits until
// every other has come to a stop, and then the one that is earliest in simulated time goes first.
//
// With LOCKS_CONTRARY the latest goes first, so a thread that is ahead runs further ahead. But one
// that has a lock goes last, so threads that take two in opposite orders do deadlock. With
// LOCKS_UNORDERED the same holds, and the trace says nothing of the order that locks gave.
//
// A thread that spins, or waits in a way that is not seen here, never seems to stop. After a short
// while, locks are then left to the operating system.
#ifndef HALOLAB_SIM_RUNTIME_HOST_TURNS_H
#define HALOLAB_SIM_RUNTIME_HOST_TURNS_H

#include <stdbool.h>

// Before the real lock is asked for, once it is taken, and before it is given back. The last two
// also put its order in the trace.
void lock_await_turn(const void *lock);
void lock_note_taken(const void *lock);
void lock_note_given(const void *lock);

// Puts a reason to run the program again in the trace.
void note_for_second_run(const char *reason);
bool locks_are_contrary(void);

// The rest keep count of the threads that can run. Whoever wakes threads counts them, so that
// nothing depends on how soon they start.
void turns_add_threads(int count);
// The calling thread stops at a meeting of `expected`. The last to come lets `resuming` go on.
void turns_meet(int *arrived, int expected, int resuming);
// Around any other wait.
void turns_set_blocked(bool blocked);

#endif
