// One run of a built answer on one problem, and what it left behind.
#ifndef HALOLAB_GRADER_RUN_TRIAL_H
#define HALOLAB_GRADER_RUN_TRIAL_H

#include "common/judging/judge.h"
#include "grader/run/simulation.h"
#include "grader/run/spare_kernels.h"

typedef struct {
    const char *program;
    const Judge *judge; // its problem's; NULL will do for one that has a harness
    bool on_hardware, without_kernels, interactive;
    bool no_reruns;         // to explain a wrong output
    bool is_hurried;        // it is known never to end
    bool only_timed;        // see TIMING_VARIABLE
    bool skips_missing;     // see SKIP_MISSING_VARIABLE
    const char *lock_order; // a value of LOCKS_VARIABLE, or NULL
    Machine machine;        // if simulated
    const Words *given;     // the paths of files to put in its folder; or NULL
    Settings settings;      // the size, and the seed
    double data_bytes;      // which its limits allow for, if simulated

    char *folder; // made by trial_start, unless it is set
    Ending ending;

    // After trial_load.
    Trace trace; // empty on hardware
    bool *spare; // for a whole program, as spare_kernels.h finds them; or NULL
    Findings findings;
    Settings report;
    char *damage; // why the trace could not be read
} Trial;

// The same request, not yet run.
Trial trial_like(const Trial *trial);

Job trial_start(Trial *trial);
void trial_load(Trial *trial);
// Starts, waits and loads.
void trial_run(Trial *trial);
// Also removes its files.
void trial_free(Trial *trial);

// Two parts of trial_start, for a run under a debugger. The harness writes in `folder`.
void add_harness_arguments(Words *arguments, const Trial *trial, const char *folder);
// So that a simulated run does not depend on this computer's cores, or on its user's settings.
void fix_threads(Command *command);

// Whether the answer has its own `main`: see whole_program.h.
bool trial_is_whole_program(const Trial *trial);
// The phase to draw: "work", or for a whole program NULL, which is all of the run.
const char *trial_timed_phase(const Trial *trial);
// Whether its size has `sampled`. It then has no output, and only the findings of sampled.h.
// Such a run that ends in any other way has shown nothing.
bool trial_is_sampled(const Trial *trial);
// A kernel or a copy on one of the size's `spare_gpus`, or NULL.
const Operation *trial_trespass(const Trial *trial);
// Whether the harness ran to its end, so that there is an output to judge.
bool trial_finished(const Trial *trial);
// The same, and with no error finding.
bool trial_completed(const Trial *trial);
bool trial_unsupported(const Trial *trial);
bool trial_reached_todo(const Trial *trial);
// The number of that TODO, or 0.
int trial_todo_step(const Trial *trial);
// For a completed trial: why it was checked only in part, or NULL.
const PlacedFinding *trial_doubt(const Trial *trial);
// The first finding that is a mistake, or NULL.
const PlacedFinding *trial_mistake(const Trial *trial);
// For a trial that has one.
void explain_mistake(Text *text, const Trial *trial);
void explain_trespass(Text *text, const Trial *trial);
// Why it did not complete.
void explain_unfinished(Text *text, const Trial *trial);

// One of the harness's files; empty if it is missing.
Text trial_text(const Trial *trial, const char *file);

#endif
