#ifndef HALOLAB_COMMON_PROBLEMS_POISSON_FIGURE_H
#define HALOLAB_COMMON_PROBLEMS_POISSON_FIGURE_H

#include "common/judging/figure.h"
#include "verdict.h"

// The right field, the program's, and where they differ. For a verdict that has a field.
void draw_fields(Figure *figure, const Verdict *verdict);

#endif
