// A task has the current GPU of whichever thread runs it. So one that does not choose its own, and
// would fail on another, is wrong if a thread of its team has that other when it comes to the next
// barrier, where it would take up tasks.
#ifndef HALOLAB_SIM_RUNTIME_HOST_TASK_GPUS_H
#define HALOLAB_SIM_RUNTIME_HOST_TASK_GPUS_H

#include "sim/runtime/work/launch.h"

// A call in a task, which is right only with some GPUs current.
typedef struct {
    Site site;
    Phrase call;
    int gpu, makers_gpu; // that it had; that its thread had at the barrier
    unsigned wrong_gpus; // a bit for each
} Reliance;

// Starts as {0}.
typedef struct {
    int arrived, threads_on[MOST_GPUS];
    LIST(Reliance) reliances;
} TeamGpus;

// For a call in progress that has succeeded. The second is for a wait for the whole current GPU,
// which had work to do.
void note_launch_on_current_gpu(const Stream *stream, const Kernel *kernel, void **arguments);
void note_wait_for_current_gpu(void);

// At each barrier of the team, and at its end.
void team_gpus_arrive(TeamGpus *gpus, int threads);

#endif
