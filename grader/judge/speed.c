#include "grader/judge/speed.h"

#include "grader/judge/cases.h"
#include "grader/judge/enlarge.h"
#include "grader/judge/lock_order.h"
#include "grader/judge/lost_time.h"
#include "grader/judge/safety.h"
#include "grader/judge/steady_state.h"
#include "grader/judge/technique.h"
#include "grader/judge/timed_work.h"
#include "grader/lab/limit.h"
#include "grader/timeline/text_timeline.h"

#include <math.h>

// Of one step or run. Rounding in a count of bytes stays far below it.
#define MOST_WORK_ELSEWHERE 0.25
// Of the speed of a limit that full marks do not ask an answer to beat.
#define MOST_BELIEVED 1.1
// From one size to the next. An answer that gains this much would gain more from a larger one.
#define NOTABLE_GAIN 1.1

// Of the usual cost of a larger run.
enum { MOST_EFFORT = 4 };

void settle_speed(Check *check, const Lab *lab, const Speed *speed, double seconds, double limit,
                  bool measured) {
    double fraction = limit / seconds;
    check->pace = (Pace){seconds, limit, speed->floor, speed->full, measured, fraction};
    settle(check, fraction >= speed->full);
    text_add(
        &check->message, "%s: %s a %s. The limit, %s, takes %s, so this is %.0f%% of its speed",
        measured ? "Measured" : "Simulated", human_seconds(seconds).text, lab->problem->judge.unit,
        speed->limit_is, human_seconds(limit).text, floor(100 * fraction));
    if (check->status == CHECK_FAILED) {
        double credit = (fraction - speed->floor) / (speed->full - speed->floor);
        check->points = (int)(fmax(credit, 0) * check->max_points);
        text_add(&check->message, ". Points start at %.3g%%, and %.3g%% earns them all",
                 100 * speed->floor, 100 * speed->full);
    }
    text_add(&check->message, ".\n");
}

// On real GPUs, a case that is not measured keeps its points.
static bool has_held(const Check *check) {
    return check->status == CHECK_PASSED ||
           (check->status == CHECK_NOT_MEASURED && check->points > 0);
}

const char *speed_blocker(const Grade *grade) {
    FOR_EACH (test, grade->lab->cases)
        if (test->stage == STAGE_RESULT && !has_held(case_check(grade, test)))
            return "every result is right";
    if (safety_check(grade)->status != CHECK_PASSED)
        return safety_check(grade)->name;
    FOR_EACH (technique, grade->lab->techniques)
        if (technique->blocks && technique_check(grade, technique)->status != CHECK_PASSED)
            return technique->name;
    return NULL;
}

static void explain_miss(Text *message, const Grade *grade, const Speed *speed,
                         const Trial *trial) {
    add_lost_time(message, grade->lab->problem, trial, !has_standard_kernels(speed));
    text_add(message, "\n");
    add_timeline(message, &trial->trace, trial_timed_phase(trial), trial->spare);
    text_add(message, "\n");
    if (speed->run.hint)
        text_add(message, "%s\n", speed->run.hint);
    text_add(message, "The problem: ");
    add_size(message, grade->lab->problem, &speed->run.size);
    text_add(message, ", on the machine `%s`", speed->run.machine_name);
    text_add(message, ".\n");
    if (trial->machine.scale > 1)
        text_add(message,
                 "The simulated machine is slowed down %d times, so that this small problem takes "
                 "as long as one %d times its size.\n",
                 trial->machine.scale, trial->machine.scale);
    if (has_standard_kernels(speed))
        text_add(message,
                 "Your kernels' own speed does not count here: each is timed at %.0f%% of "
                 "the copy bandwidth.\n",
                 100 * STANDARD_PACE);
}

// Whether the time of this run means anything. If not, the check is settled.
static bool is_sound(Grade *grade, Check *check, const Speed *speed, const Trial *trial) {
    const ProblemKind *problem = grade->lab->problem;
    if (!judge_run(grade, check, NULL, trial)) {
        text_add(&check->message, "That is the timed run, which is larger than the cases.\n");
        return false;
    }
    if (trial_is_whole_program(trial) && steady_seconds_of(trial) <= 0) {
        text_add(&check->message, "No kernel ran, so there is nothing to time.\n");
        settle(check, false);
        return false;
    }
    double elsewhere = units_done_elsewhere(problem, trial);
    if (elsewhere <= MOST_WORK_ELSEWHERE) {
        settle(check, keeps_to_method(&check->message, grade, &speed->run, trial));
        return check->status == CHECK_PASSED;
    }
    text_add(
        &check->message,
        "Of the %s that the harness timed, %.2g were computed in another call, such as "
        "the set-up or the fetch. Each call must do the work that it is asked for.\n",
        counted((size_t)problem->judge.timed_units(&trial->settings), problem->judge.unit).text,
        elsewhere);
    settle(check, false);
    return false;
}

static void judge_timed_run(Grade *grade, Check *check, const Speed *speed, Trial *trial) {
    const Lab *lab = grade->lab;
    text_free(&check->message);
    check->pace = (Pace){0};
    if (trial_mistake(trial))
        note_findings(grade, check, trial, NULL);
    if (!is_sound(grade, check, speed, trial))
        return;
    if (has_standard_kernels(speed))
        time_with_standard_kernels(trial);
    Rates rates = simulated_rates(lab, &speed->run);
    if (lab->on_cpu)
        time_by_cells_written(trial, rates.memory);
    double units = lab->problem->judge.timed_units(&trial->settings);
    settle_speed(check, lab, speed, timed_seconds(trial, rates.memory) / units,
                 limit_seconds(lab, speed, &speed->run.size, rates), false);
    if (check->status == CHECK_FAILED)
        explain_miss(&check->message, grade, speed, trial);
}

// A shrunken problem is unfair to some shapes of answer, and its size is known to all. So neither a
// miss nor a marvel is taken at its word.
static bool needs_second_opinion(const Check *check) {
    const Pace *pace = &check->pace;
    return pace->seconds > 0 && (check->status == CHECK_FAILED ||
                                 (pace->full < 1 && pace->limit / pace->seconds > MOST_BELIEVED));
}

// The larger run is past what a lab promises to fit in, so running out of room costs nothing.
static bool outgrew_the_simulator(const Trial *trial) {
    return !trial_mistake(trial) && (!trial_completed(trial) || trial_doubt(trial));
}

static double fraction_of(const Check *check) {
    return check->pace.seconds > 0 ? check->pace.limit / check->pace.seconds : 0;
}

// Judges it afresh into `check`, and takes the place of `trial`. False if it could not be run.
static bool judge_larger(Grade *grade, Check *check, const Speed *larger, Trial *trial) {
    Trial again = simulated_trial(grade, &larger->run, trial->program);
    again.only_timed = true;
    trial_run(&again);
    if (outgrew_the_simulator(&again)) {
        trial_free(&again);
        return false;
    }
    trial_free(trial);
    *trial = again;
    judge_timed_run(grade, check, larger, trial);
    const char *dimension = grade->lab->problem->judge.scaled_dimension;
    if (check->status == CHECK_PASSED)
        text_add(&check->message, "That is from a larger run, with %s=%.0f.\n", dimension,
                 setting(&larger->run.size, dimension));
    return true;
}

// While the answer gains from size, it gets larger runs. Only one that passes counts, so that being
// slow on a small run earns nothing.
static void try_to_acquit(Grade *grade, Check *check, const Speed *speed, int scale,
                          const char *program) {
    double last = fraction_of(check);
    for (int effort = 2; effort <= MOST_EFFORT; effort *= 2) {
        Speed larger = *speed;
        if (!enlarge(grade->lab, &larger.run, effort) || larger.run.machine.scale >= scale)
            continue;
        scale = larger.run.machine.scale;
        Check attempt = *check;
        attempt.message = (Text){0};
        Trial trial = {.program = program};
        bool ran = judge_larger(grade, &attempt, &larger, &trial);
        trial_free(&trial);
        // A wrong result counts at any size.
        if (ran && (attempt.status != CHECK_FAILED || attempt.pace.seconds == 0)) {
            text_free(&check->message);
            *check = attempt;
            grade->trouble = grade->trouble == &attempt ? check : grade->trouble;
            return;
        }
        text_free(&attempt.message);
        if (!ran || fraction_of(&attempt) < NOTABLE_GAIN * last)
            return;
        last = fraction_of(&attempt);
    }
}

static void judge_again(Grade *grade, Check *check, const Speed *speed, Trial *trial) {
    double first = fraction_of(check);
    Speed larger = *speed;
    if (!enlarge(grade->lab, &larger.run, 1) || !judge_larger(grade, check, &larger, trial))
        return;
    double second = fraction_of(check);
    if (check->status == CHECK_FAILED && second > NOTABLE_GAIN * first)
        try_to_acquit(grade, check, speed, larger.run.machine.scale, trial->program);
    if (check->pace.seconds > 0)
        check->pace.ranked = fmin(first, second);
}

static void judge_one(Grade *grade, const Speed *speed, const char *program) {
    Check *check = speed_check(grade, speed);
    Trial trial = simulated_trial(grade, &speed->run, program);
    trial_run(&trial);
    try_other_lock_order(&trial, grade->lab->problem);
    judge_timed_run(grade, check, speed, &trial);
    if (needs_second_opinion(check) && !(grade->times_once && check->status == CHECK_FAILED))
        judge_again(grade, check, speed, &trial);
    tell_of_trial(grade, check, &trial);
    trial_free(&trial);
}

void judge_speed(Grade *grade, const char *program) {
    const char *blocker = speed_blocker(grade);
    FOR_EACH (speed, grade->lab->speeds) {
        if (blocker)
            text_add(&speed_check(grade, speed)->message, "Not judged until this holds: %s.\n",
                     blocker);
        else
            judge_one(grade, speed, program);
    }
}
