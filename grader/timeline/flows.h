// The bytes that went from each memory to each other one, and by what means.
#ifndef HALOLAB_GRADER_TIMELINE_FLOWS_H
#define HALOLAB_GRADER_TIMELINE_FLOWS_H

#include "sim/trace/reader.h"

typedef struct {
    int node, device; // or HOST
} Memory;

typedef enum {
    BY_COPY,
    BY_STAGED_COPY,
    BY_KERNEL, // its loads and stores
    BY_NCCL,
    BY_MESSAGE,
    BY_COLLECTIVE, // what a rank contributes: it has no one destination
    MEANS
} Means;

typedef struct {
    Memory from, to;
    Means means;
    double in_phase, in_run;
} Flow;

typedef LIST(Flow) Flows;

// In the order of their sources. The phase is as last_phase finds it.
Flows flows_of(const Trace *trace, const char *phase);

#endif
