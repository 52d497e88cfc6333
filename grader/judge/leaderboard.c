#include "grader/judge/leaderboard.h"

#include <math.h>

static double mean_share(const Grade *grade) {
    if (!grade->lab->has_leaderboard || grade->trouble)
        return 0;
    double logarithms = 0;
    FOR_EACH (check, grade->checks) {
        bool is_speed = check->stage == STAGE_SPEED;
        if (is_speed ? check->pace.seconds <= 0
                     : check->status == CHECK_FAILED || check->status == CHECK_BLOCKED)
            return 0;
        logarithms += is_speed ? log(check->pace.ranked) : 0;
    }
    return round(1000 * exp(logarithms / (double)grade->lab->speeds.count)) / 10;
}

bool is_past_belief(const Grade *grade) {
    return mean_share(grade) > HIGHEST_FIGURE;
}

double leaderboard_figure(const Grade *grade) {
    return is_past_belief(grade) ? 0 : mean_share(grade);
}
