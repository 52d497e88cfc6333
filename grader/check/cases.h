// Runs a lab's cases, and judges their results, their safety and the technique that they show.
#ifndef HALOLAB_GRADER_CASES_H
#define HALOLAB_GRADER_CASES_H

#include "grader/check/grade.h"
#include "grader/check/hardware.h"

void judge_on_simulator(Grade *grade, const char *program);

// Afterwards: a result case that passed there must pass here too, at its hardware size.
// Safety and technique stay the simulator's.
void judge_on_hardware(Grade *grade, const char *program, const Hardware *hardware);

#endif
