// Judges a diffusion field, and finds the first step at which a wrong one goes wrong.
#include "grader/problems/problem.h"

#include "grader/problems/wrong_field.h"

enum { MOST_RERUNS = 12, LONGEST_SIDE = 65535 };

static void add_variables(Settings *size) {
    double plane_bytes = setting(size, "nx") * setting(size, "ny") * sizeof(float);
    settings_set(size, "plane_bytes", plane_bytes);
    settings_set(size, "data_bytes", plane_bytes * setting(size, "nz"));
    settings_set(size, "calls", ADVANCE_CALLS);
}

static const char *misfit(const Settings *size) {
    double cells = setting(size, "nx") * setting(size, "ny") * setting(size, "nz");
    if (cells * setting(size, "steps") > 1e11)
        return "the CPU checks every step, so cells x steps must be at most 1e11";
    return setting(size, "gpus") > setting(size, "nz") ? "nz must be at least gpus" : NULL;
}

static int steps_of(const Trial *trial) {
    return (int)setting(&trial->settings, "steps");
}

static double right_share(const Trial *trial) {
    WrongField field = {.problem = diffusion_problem(&trial->settings), .step = steps_of(trial)};
    size_t cells = grid_cells(&field.problem), wrong = 0;
    float *now = allocate(cells, sizeof(float)), *next = allocate(cells, sizeof(float));
    diffusion_initial_field(&trial->settings, now);
    for (int step = 0; step < field.step; step++) {
        diffusion_step(&field.problem, now, next);
        float *old = now;
        now = next;
        next = old;
    }
    free(next);
    float *got = trial_floats(trial, cells);
    field.got = got;
    field.levels[STEPS_BEFORE] = now;
    for (size_t cell = 0; cell < cells; cell++)
        wrong += cell_is_wrong(&field, cell);
    free(got);
    free(now);
    return 1 - (double)wrong / (double)cells;
}

static void explain_field(Text *text, const Trial *trial) {
    Problem problem = diffusion_problem(&trial->settings);
    float *got = trial_floats(trial, grid_cells(&problem));
    WrongField field = {.problem = problem,
                        .gpus = (int)setting(&trial->settings, "gpus"),
                        .step = steps_of(trial),
                        .got = got,
                        .owners =
                            owners_of_output(trial, "fetch", grid_cells(&problem) * sizeof(float))};
    wrong_field_add_reference(&field, &trial->settings);
    add_wrong_places(text, &field);
    size_t cell = first_wrong_cell(&field), nx = (size_t)problem.nx, plane = plane_cells(&problem);
    if (got[cell] != UNFETCHED)
        text_add(text, "Cell (%zu, %zu, %zu) is %.7g, and should be %.7g.\n", cell % nx,
                 cell % plane / nx, cell / plane, isnan(got[cell]) ? NAN : got[cell],
                 reference_at(&field, field.step)[cell]);
    add_likely_cause(text, &field, cell);
    wrong_field_free(&field);
    free(got);
}

static void add_first_wrong_step(Text *text, int step) {
    if (step == 0)
        text_add(text, "The field is wrong before any step: solver_fetch does not give back what "
                       "solver_create was given.\n");
    else
        text_add(text, "The field is first wrong after step %d.\n", step);
}

// An error spreads a cell each step, so its shape shows its cause only at first.
static void explain(Text *text, const Trial *trial) {
    int steps = 0;
    for (; steps < steps_of(trial) && steps < MOST_RERUNS; steps++) {
        Trial shorter = trial_like(trial);
        settings_set(&shorter.settings, "steps", steps);
        trial_run(&shorter);
        bool completed = trial_completed(&shorter), wrong = completed && right_share(&shorter) < 1;
        if (wrong) {
            add_first_wrong_step(text, steps);
            explain_field(text, &shorter);
        }
        trial_free(&shorter);
        if (wrong)
            return;
        if (!completed)
            break;
    }
    if (steps == steps_of(trial))
        add_first_wrong_step(text, steps);
    else
        text_add(text, "The field is wrong after %s.\n",
                 counted((size_t)steps_of(trial), "step").text);
    explain_field(text, trial);
}

const ProblemKind diffusion_kind = {.name = "diffusion",
                                    .unit = "step",
                                    .dimensions = (const Dimension[]){{"gpus", 1, MOST_GPUS},
                                                                      {"nx", 1, LONGEST_SIDE},
                                                                      {"ny", 1, LONGEST_SIDE},
                                                                      {"nz", 1, LONGEST_SIDE},
                                                                      {"steps", 0, 100000},
                                                                      {0}},
                                    .add_variables = add_variables,
                                    .misfit = misfit,
                                    .right_share = right_share,
                                    .explain = explain};
