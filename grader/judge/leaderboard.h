// One figure for an answer's speed, by which a class can be ranked.
#ifndef HALOLAB_GRADER_JUDGE_LEADERBOARD_H
#define HALOLAB_GRADER_JUDGE_LEADERBOARD_H

#include "grader/judge/grade.h"

// The geometric mean of its speed checks' shares of their limits, in per cent, to one decimal. 0
// unless the lab has a leaderboard, every check before speed has held, and each speed was timed.
double leaderboard_figure(const Grade *grade);

#endif
