// Numbers taken from a trace, which lab.yml puts bounds on. None depends on how the source reads.
#ifndef HALOLAB_GRADER_MEASURES_H
#define HALOLAB_GRADER_MEASURES_H

#include "grader/run/sizes.h"

// The part of a trial to measure: every phase of one name.
typedef struct {
    const Trial *trial;
    const ProblemKind *problem;
    const char *phase;
} Scope;

typedef struct {
    double value;
    Phrase subject;   // added to the description: " (GPU 2)"
    Site culprit;     // the place most responsible for a value that is out of bounds
    const char *note; // for that place
} Measurement;

typedef enum { UNIT_BYTES, UNIT_SHARE, UNIT_COUNT } Unit;

typedef struct {
    const char *name, *description;
    Unit unit;
    Measurement (*take)(const Scope *scope);
    bool descriptive; // worth showing in `halolab run`
} Measure;

// Each file here defines a group, which ends with {0}.
extern const Measure byte_measures[], order_measures[], overlap_measures[], route_measures[],
    worker_measures[], message_measures[], balance_measures[], pass_measures[], tidiness_measures[],
    launch_measures[], wait_measures[];

// Counts through all the groups. NULL after the last.
const Measure *measure_at(size_t index);

// This one runs the program again.
Measurement right_without_kernels(const Scope *scope);

Phrase in_unit(Unit unit, double value);

// The simulated seconds of the last phase of that name.
double phase_seconds(const Trace *trace, const char *phase);

#endif
