// Order between host threads. A thread passes its order on by recording an operation, which another
// thread's next one then meets. None of this needs the lock of the CUDA calls, so a host function
// can use it while its stream holds that.
#ifndef HALOLAB_SIM_RUNTIME_RECORDING_THREADS_H
#define HALOLAB_SIM_RUNTIME_RECORDING_THREADS_H

#include "sim/runtime/base/this_thread.h"

// Everything that a thread had done, and every call that it had made, at some moment.
typedef struct {
    int thread;
    Moment moment;
} ThreadPast;

typedef LIST(ThreadPast) ThreadPasts;

// Gives the thread its id, if it has none.
void thread_identify(void);

// Records the calling thread's accesses, and whom it has met, since its last operation.
void thread_record_pending(void);
void thread_record_at_exit(void);
// Has each thread call `carry_out` whenever all that it has freed is in the trace.
void when_frees_are_recorded(void (*carry_out)(void));

// And `review` before it records its accesses, for order that it may have missed.
void before_accesses_are_recorded(void (*review)(void));

// Whether a call from this address is the program's own, and not the simulator's, libgomp's or
// MPI's.
bool is_programs_call(const void *caller);

// The same as thread_release and thread_acquire, for when the two threads share a variable.
ThreadPast thread_past(void);
void thread_follow(ThreadPast past);
// For a thread that the simulator saw start. Its stack may have been another's.
void thread_begin(int team_thread, int pthread);
// The calling thread goes on under another id, which follows `past` and its own earlier operations,
// and nothing else. Time goes on as before. With 0 it gets a new id.
void thread_change_id(int id, ThreadPast past);
// Call it before a second thread starts. Until then, locks and atomics are ignored.
void expect_several_threads(void);
bool has_several_threads(void);

// Whoever acquires an address follows all who have released it on this run.
void thread_release(const void *address);
void thread_acquire(const void *address);
// For updates, of which a loop may have millions. Past a limit it only marks the address, and
// acquiring that makes the order unknown.
void thread_release_if_rare(const void *address);
// Takes back the latest acquire, if the thread has recorded nothing since.
void thread_undo_acquire(void);

// Where threads come together. Starts as {0}.
typedef struct {
    ThreadPasts arrivals;
    ThreadPast outcome;
} ThreadMeeting;

// The last of `expected` threads to arrive settles the outcome, which follows them all.
void meeting_arrive(ThreadMeeting *meeting, int expected);
// Once all have arrived.
void meeting_leave(const ThreadMeeting *meeting);
bool are_both_attended(const ThreadMeeting *a, const ThreadMeeting *b);

// Records a note, such as SHARED_WORK, for the calling thread.
void thread_note(const char *name);

#endif
