// Finds a phase of a run, and the steps in it, from the trace alone.
#ifndef HALOLAB_GRADER_TIMELINE_STEPS_H
#define HALOLAB_GRADER_TIMELINE_STEPS_H

#include "grader/measures/scope.h"

// The last phase of this name in which anything was done, over all ranks; with NULL, the whole run.
Operations last_phase(const Trace *trace, const char *name);

// The launches that begin each step, in order: a kernel that one stream repeats, or without kernels
// a thread's own code. None if nothing repeats. No spare kernel begins one.
Operations find_steps(const Operations *phase, const bool *spare);

#endif
