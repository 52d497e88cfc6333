// One figure for an answer's speed, by which a class can be ranked.
#ifndef HALOLAB_GRADER_JUDGE_LEADERBOARD_H
#define HALOLAB_GRADER_JUDGE_LEADERBOARD_H

#include "grader/judge/grade.h"

// In per cent. The clock does not charge for the host's arithmetic, which is the likely cause of
// more.
enum { HIGHEST_FIGURE = 300 };

// The geometric mean of its speed checks' ranked shares of their limits, in per cent, to one
// decimal. 0 unless the lab has a leaderboard, every check before speed has held, each speed was
// timed, and the mean is at most HIGHEST_FIGURE.
double leaderboard_figure(const Grade *grade);
// Whether only the last of those fails.
bool is_past_belief(const Grade *grade);

#endif
