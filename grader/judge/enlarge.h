#ifndef HALOLAB_GRADER_JUDGE_ENLARGE_H
#define HALOLAB_GRADER_JUDGE_ENLARGE_H

#include "grader/lab/lab.h"

// Takes a timed run as near to its true shape as `effort` times a second or two of simulating
// allows: its scale falls by the factor that its problem grows. False if it cannot.
bool enlarge(const Lab *lab, Case *run, int effort);

#endif
