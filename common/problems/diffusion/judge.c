// Judges a diffusion field, and finds the first step at which a wrong one goes wrong.
#include "common/judging/judge.h"

#include "wrong_field.h"

enum { MOST_RERUNS = 12, MOST_EXPLAINED_STEPS = 50, LONGEST_SIDE = 65535 };

static void add_variables(Settings *size) {
    double plane_bytes = setting(size, "nx") * setting(size, "ny") * sizeof(float);
    settings_set(size, "plane_bytes", plane_bytes);
    settings_set(size, "data_bytes", plane_bytes * setting(size, "nz"));
    settings_set(size, "output_bytes", setting(size, "data_bytes"));
    settings_set(size, "calls", ADVANCE_CALLS);
}

_Static_assert(MOST_NODES == 16, "a message below names it");

static const char *misfit(const Settings *size) {
    double cells = setting(size, "nx") * setting(size, "ny") * setting(size, "nz");
    if (setting(size, "hot_plane") > setting(size, "nz"))
        return "hot_plane must be at most nz";
    if (setting(size, "last_call") > setting(size, "piecemeal") * setting(size, "steps"))
        return "last_call needs piecemeal, and must be at most steps";
    if (cells * setting(size, "steps") > 1e11)
        return "the CPU checks every step, so cells x steps must be at most 1e11";
    if (has_rank_per_node(size) &&
        (setting(size, "ranks") < 1 || setting(size, "ranks") > MOST_NODES))
        return "with rank_per_node, ranks is from 1 to 16";
    if (has_rank_per_node(size) && workers_in(size) > setting(size, "nz"))
        return "with rank_per_node, nz must be at least gpus x ranks";
    return workers_in(size) > setting(size, "nz") ? "nz must be at least gpus, threads or ranks"
                                                  : NULL;
}

static double timed_units(const Settings *size) {
    return setting(size, "steps") - 1;
}

static void count_rounds(Settings *size, int rounds) {
    settings_set(size, "steps", 1 + rounds * timed_units(size));
}

static int steps_of(const Attempt *attempt) {
    return (int)setting(&attempt->settings, "steps");
}

static double tolerance_of(const Attempt *attempt) {
    return diffusion_scale(&attempt->settings) * diffusion_tolerance(steps_of(attempt));
}

typedef struct {
    double right_share; // of the cells
    double residual;    // as it should be
} Comparison;

static Comparison compare(const Attempt *attempt) {
    WrongField field = {.problem = diffusion_problem(&attempt->settings),
                        .step = steps_of(attempt),
                        .tolerance = tolerance_of(attempt)};
    size_t cells = grid_cells(&field.problem), wrong = 0;
    float *now = allocate(cells, sizeof(float)), *next = allocate(cells, sizeof(float));
    diffusion_initial_field(&attempt->settings, now);
    for (int step = 0; step < field.step; step++) {
        diffusion_step(&field.problem, now, next);
        float *old = now;
        now = next;
        next = old;
    }
    double residual = 0;
    for (size_t cell = 0;
         field.step > 0 && setting(&attempt->settings, "residual") != 0 && cell < cells; cell++)
        residual = fmax(residual, fabs((double)now[cell] - next[cell]));
    free(next);
    float *got = attempt_floats(attempt, cells);
    field.got = got;
    field.levels[STEPS_BEFORE] = now;
    for (size_t cell = 0; cell < cells; cell++)
        wrong += cell_is_wrong(&field, cell);
    free(got);
    free(now);
    return (Comparison){1 - (double)wrong / (double)cells, residual};
}

// A residual that is not a number never reaches the report.
static double given_residual(const Attempt *attempt) {
    const double *given = settings_find(&attempt->report, "residual");
    return given ? *given : NAN;
}

static bool residual_is_near(const Attempt *attempt, double residual) {
    return setting(&attempt->settings, "residual") == 0 ||
           fabs(given_residual(attempt) - residual) <= 2 * tolerance_of(attempt);
}

static double right_share(const Attempt *attempt) {
    Comparison found = compare(attempt);
    bool residual_is_right = residual_is_near(attempt, found.residual) &&
                             setting(&attempt->report, "residuals_differ") == 0;
    return found.right_share == 1 && !residual_is_right ? 0 : found.right_share;
}

// After many steps the field is so smooth that wrong causes would fit it too.
static void explain_field(Text *text, const Attempt *attempt) {
    Problem problem = diffusion_problem(&attempt->settings);
    float *got = attempt_floats(attempt, grid_cells(&problem));
    WrongField field = {.problem = problem,
                        .gpus = workers_in(&attempt->settings),
                        .step = steps_of(attempt),
                        .got = got,
                        .owners =
                            attempt_owners(attempt, "fetch", grid_cells(&problem) * sizeof(float))};
    wrong_field_add_reference(&field, &attempt->settings);
    add_wrong_places(text, &field);
    size_t cell = first_wrong_cell(&field), nx = (size_t)problem.nx, plane = plane_cells(&problem);
    if (got[cell] != UNFETCHED)
        text_add(text, "Cell (%zu, %zu, %zu) is %.7g, and should be %.7g.\n", cell % nx,
                 cell % plane / nx, cell / plane, isnan(got[cell]) ? NAN : got[cell],
                 reference_at(&field, field.step)[cell]);
    if (field.step <= MOST_EXPLAINED_STEPS)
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

typedef struct {
    Text *text;
    bool explained;
} Search;

static void explain_if_wrong(const Attempt *shorter, void *context) {
    Search *search = context;
    if (!(search->explained = compare(shorter).right_share < 1))
        return;
    add_first_wrong_step(search->text, steps_of(shorter));
    explain_field(search->text, shorter);
}

// An error spreads a cell each step, so its shape shows its cause only at first.
static void explain(Text *text, const Attempt *attempt) {
    Comparison found = compare(attempt);
    if (found.right_share == 1 && setting(&attempt->report, "residuals_differ") != 0 &&
        !isnan(given_residual(attempt)))
        return text_add(text,
                        "The field is right, but solver_residual gives different values on "
                        "different ranks. Every rank must get the whole domain's, which is %.7g.\n",
                        found.residual);
    if (found.right_share == 1)
        return text_add(
            text, "The field is right, but solver_residual gives %.7g, and should give %.7g.\n",
            given_residual(attempt), found.residual);
    Search search = {text, false};
    Settings shorter = attempt->settings;
    int steps = 0;
    for (; steps < steps_of(attempt) && steps < MOST_RERUNS; steps++) {
        settings_set(&shorter, "steps", steps);
        settings_set(&shorter, "last_call", 0);
        if (!attempt_repeat(attempt, &shorter, explain_if_wrong, &search))
            break;
        if (search.explained)
            return;
    }
    if (steps == steps_of(attempt))
        add_first_wrong_step(text, steps);
    else
        text_add(text, "The field is wrong after %s.\n",
                 counted((size_t)steps_of(attempt), "step").text);
    explain_field(text, attempt);
}

const Judge problem_judge = {.unit = "step",
                             .dimensions =
                                 (const Dimension[]){{"gpus", 1, MOST_GPUS, false},
                                                     {"nx", 1, LONGEST_SIDE, false},
                                                     {"ny", 1, LONGEST_SIDE, false},
                                                     {"nz", 1, LONGEST_SIDE, false},
                                                     {"steps", 0, 100000, false},
                                                     {"residual", 0, 1, true},
                                                     {"hot_plane", 0, LONGEST_SIDE, true},
                                                     {"threads", 0, MOST_RANKS, true},
                                                     {"ranks", 0, MOST_RANKS, true},
                                                     {"rank_per_node", 0, 1, true},
                                                     {"spare_gpus", 0, MOST_GPUS - 1, true},
                                                     {"negative", 0, 1, true},
                                                     {"exponent", -40, 40, true},
                                                     {"flat", 0, 1, true},
                                                     {"piecemeal", 0, 1, true},
                                                     {"last_call", 0, 100000, true},
                                                     {"sampled", 0, 1, true},
                                                     {0}},
                             .add_variables = add_variables,
                             .misfit = misfit,
                             .scaled_dimension = "ny",
                             .timed_units = timed_units,
                             .count_rounds = count_rounds,
                             .right_share = right_share,
                             .explain = explain,
                             .draw = draw_field,
                             .illustrate = draw_hot_spot};
