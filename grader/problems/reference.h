// The CPU's diffusion step, over all of this computer's cores if the grid is large.
#ifndef HALOLAB_GRADER_REFERENCE_H
#define HALOLAB_GRADER_REFERENCE_H

#include "common/problems/diffusion_problem.h"

// Gives the same bits as diffusion_step.
void reference_step(const Problem *problem, const float *in, float *out);

#endif
