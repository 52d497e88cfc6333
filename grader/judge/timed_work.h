// The part of a simulated run that a speed check times: the harness's last phase of work, or a
// whole program's steady state.
#ifndef HALOLAB_GRADER_JUDGE_TIMED_WORK_H
#define HALOLAB_GRADER_JUDGE_TIMED_WORK_H

#include "grader/measures/scope.h"

typedef struct {
    Operations operations;              // of every rank
    const Operation *opening, *closing; // the first rank's marks; NULL if there are none
} TimedWork;

// The caller frees the operations.
TimedWork timed_work(const Trial *trial);

// The distinct bytes that a kernel reads, and writes, in its own GPU.
Counter touched_locally;

// The bytes of results that a kernel writes to its own GPU, or in a lab with no GPU, that a thread
// writes.
double computed_by(const Trial *trial, const Operation *operation);

// How many of the timed steps or runs are missing from that phase, and turn up in another.
double units_done_elsewhere(const ProblemKind *problem, const Trial *trial);

// Of that phase. Under a dynamic schedule, luck decides which CPU thread computes how much. So
// those count as equal: each reads and writes its share at `thread_rate`.
double timed_seconds(const Trial *trial, double thread_rate);

// Schedules the trace again, with a CPU thread taking the time to read and write once what it
// writes. So every way to share the cells out costs the same, if the threads compute at once.
void time_by_cells_written(Trial *trial, double thread_rate);

// Schedules the trace again, with each kernel costing what the standard one would for the bytes
// that it touches. So a slow kernel is not paid for twice, and cannot hide an exchange behind it.
void time_with_standard_kernels(Trial *trial);

#endif
