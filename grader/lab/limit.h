// The limit of a speed check: the seconds that one step or run needs, from a machine's rates.
#ifndef HALOLAB_GRADER_LIMIT_H
#define HALOLAB_GRADER_LIMIT_H

#include "grader/lab/lab.h"

// The share of a GPU's copy bandwidth that the standard kernel reaches. It is about the plain
// kernel's, on an H100.
#define STANDARD_PACE (2.0 / 3)

// In bytes a second, for the slowest GPU, thread, seam or pair of ranks.
typedef struct {
    double memory; // read plus written
    double host, peer, message;
} Rates;

// At the machine's scale.
Rates simulated_rates(const Lab *lab, const Case *run);

// Not finite, or 0, if it needs a rate that is 0.
double limit_seconds(const Lab *lab, const Speed *speed, const Settings *size, Rates rates);

// Whether the limit counts `kernel_seconds`. Such a check is about what happens between kernels, so
// the answer's own count as standard ones, whether they are slower or faster.
bool has_standard_kernels(const Speed *speed);
// For the standard kernel to compute that many bytes.
double standard_seconds(double bytes, double memory_rate);

// NULL, or why the check cannot be judged, for the caller to free.
char *speed_error(const Lab *lab, const Speed *speed);

#endif
