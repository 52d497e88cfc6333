#include "grader/judge/leaderboard.h"

#include <math.h>

double leaderboard_figure(const Grade *grade) {
    if (!grade->lab->has_leaderboard || grade->trouble)
        return 0;
    double logarithms = 0;
    FOR_EACH (check, grade->checks) {
        bool is_speed = check->stage == STAGE_SPEED;
        if (is_speed ? check->pace.seconds <= 0
                     : check->status == CHECK_FAILED || check->status == CHECK_BLOCKED)
            return 0;
        logarithms += is_speed ? log(check->pace.limit / check->pace.seconds) : 0;
    }
    return round(1000 * exp(logarithms / (double)grade->lab->speeds.count)) / 10;
}
