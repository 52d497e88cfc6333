// Drawing a diffusion problem from a seed, and solving it on the CPU.
#ifndef HALOLAB_PROBLEMS_DIFFUSION_H
#define HALOLAB_PROBLEMS_DIFFUSION_H

#include "common/include/diffusion.h"
#include "common/problems/settings.h"

// What the harness puts in a field before fetching into it.
#define UNFETCHED (-1e30F)

// The harness takes one step, fetches, and then takes the rest, which is the part it times.
enum { ADVANCE_CALLS = 2 };

// From seed, nx, ny and nz. The weights are positive, all different, and sum to exactly 1.
Problem diffusion_problem(const Settings *settings);
// Random values from 0 up to 1. With `hot_plane`, counted from 1, they stay below a quarter, except
// for a 1 in the middle of that plane: the first step changes that cell the most.
void diffusion_initial_field(const Settings *settings, float *field);

// Sums in double precision, so each cell is rounded once.
void diffusion_step(const Problem *problem, const float *in, float *out);
// The same, from plane first_z up to end_z of the whole field.
void diffusion_step_planes(const Problem *problem, const float *in, float *out, int first_z,
                           int end_z);

// How far a cell of a correct answer may be from the reference, for such weights and such a field.
double diffusion_tolerance(int steps);

#endif
