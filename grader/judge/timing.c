#include "grader/judge/timing.h"

#include "grader/judge/steady_state.h"
#include "grader/measures/measures.h"

double seconds_each(const Trial *trial, const char *phase) {
    double units = setting(&trial->report, phrase("%s_units", phase).text);
    double seconds = trial->on_hardware ? setting(&trial->report, phrase("%s_seconds", phase).text)
                     : trial_is_whole_program(trial) ? steady_seconds_of(trial)
                                                     : phase_seconds(&trial->trace, phase);
    return units > 0 ? seconds / units : 0;
}

void add_timing(Text *text, const ProblemKind *problem, const Trial *trial) {
    double work = seconds_each(trial, "work"), limit = seconds_each(trial, "limit");
    if (work <= 0)
        return;
    text_add(text, "%s: %s a %s", trial->on_hardware ? "Measured" : "Simulated",
             human_seconds(work).text, problem->judge.unit);
    if (limit > 0)
        text_add(text, ". A copy of the data takes %s, so that is %.1f%% of the copy bandwidth",
                 human_seconds(limit).text, 100 * limit / work);
    const double *aware = settings_find(&trial->report, "cuda_aware");
    if (trial->on_hardware && aware)
        text_add(text, ". MPI said that it is %sCUDA-aware", *aware != 0 ? "" : "not ");
    text_add(text, ".\n");
}
