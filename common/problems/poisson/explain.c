// Words for a wrong output. A cause is named only if it would give the very values found.
#include "verdict.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    size_t count, in_boundary, first;
    size_t first_x, last_x, first_y, last_y;
    size_t rows, columns; // that have one
} WrongCells;

static WrongCells find_wrong_cells(const Verdict *verdict) {
    size_t nx = (size_t)verdict->problem.nx, ny = (size_t)verdict->problem.ny;
    WrongCells wrong = {.first_x = nx};
    bool *columns = allocate(nx, sizeof *columns);
    for (size_t i = 0; i < nx * ny; i++) {
        if (!cell_is_wrong(verdict, &verdict->right, i))
            continue;
        size_t x = i % nx, y = i / nx;
        wrong.rows += wrong.count == 0 || y != wrong.last_y;
        wrong.columns += !columns[x];
        columns[x] = true;
        if (wrong.count++ == 0) {
            wrong.first = i;
            wrong.first_y = y;
        }
        wrong.in_boundary += x == 0 || y == 0 || x == nx - 1 || y == ny - 1;
        wrong.first_x = x < wrong.first_x ? x : wrong.first_x;
        wrong.last_x = x > wrong.last_x ? x : wrong.last_x;
        wrong.last_y = y;
    }
    free(columns);
    return wrong;
}

static bool matches_with_weight(const Verdict *verdict, double weight) {
    Jacobi jacobi = jacobi_start(&verdict->problem);
    jacobi.source_weight = weight;
    while (jacobi.sweeps < verdict->right.sweeps)
        jacobi_sweep(&jacobi);
    bool matches = field_matches(verdict, &jacobi);
    jacobi_free(&jacobi);
    return matches;
}

static const char *wrong_source_term(const Verdict *verdict) {
    double h = verdict->problem.spacing;
    const struct {
        double weight;
        const char *cause;
    } mistakes[] = {
        {0, "The sweeps leave f out."},
        {1, "The sweeps add f, where they should add spacing * spacing * f."},
        {h, "The sweeps multiply f by the spacing, and not by its square."},
        {-h * h, "The sweeps subtract spacing * spacing * f, where they should add it."},
        {4 * h * h, "The sweeps do not divide spacing * spacing * f by 4."}};
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        if (matches_with_weight(verdict, mistakes[i].weight))
            return mistakes[i].cause;
    return NULL;
}

static bool add_cause(Text *text, const Verdict *verdict) {
    int sweeps = verdict->right.sweeps;
    int done = sweeps_that_match(verdict, sweeps + (int)setting(verdict->settings, "check_every"));
    const char *term = done < 0 ? wrong_source_term(verdict) : NULL;
    if (term)
        text_add(text, "%s\n", term);
    else if (done == 0)
        text_add(text, "It is still the input's u. Is the result copied back from the GPUs, and "
                       "from the buffer that the last sweep wrote?\n");
    else if (done > 0)
        text_add(text, "It would be right after %s. %s\n", counted((size_t)done, "sweep").text,
                 done == sweeps - 1
                     ? "Is it taken from the buffer that the last sweep read, and not the one that "
                       "it wrote?"
                     : "Write the field of the very sweep at which the program stops.");
    return term || done >= 0;
}

static void add_places(Text *text, const Verdict *verdict, WrongCells wrong) {
    size_t nx = (size_t)verdict->problem.nx, ny = (size_t)verdict->problem.ny;
    float found = verdict->field[wrong.first];
    text_add(text,
             "They lie in rows %zu to %zu and columns %zu to %zu. The cell at x = %zu, y = %zu is "
             "%.7g, and should be %.7g.\n",
             wrong.first_y, wrong.last_y, wrong.first_x, wrong.last_x, wrong.first % nx,
             wrong.first_y, isnan(found) ? NAN : found, verdict->right.now[wrong.first]);
    if (wrong.in_boundary > 0)
        text_add(text,
                 "Of these, %zu are in the domain boundary, which must keep the input's values. "
                 "Both of the buffers that you swap need them.\n",
                 wrong.in_boundary);
    else if (wrong.rows < ny - 2 && setting(verdict->settings, "gpus") > 1)
        text_add(text,
                 "Only %zu of the %zu interior rows are affected. An error spreads by one row in "
                 "each sweep, so look at the halos of any slab boundary among them.\n",
                 wrong.rows, ny - 2);
    else if (wrong.columns < nx - 2)
        text_add(text,
                 "Only %zu of the %zu interior columns are affected. Does the launch cover a row "
                 "to its end?\n",
                 wrong.columns, nx - 2);
}

static void explain_field(Text *text, const Verdict *verdict) {
    WrongCells wrong = find_wrong_cells(verdict);
    text_add(text, "The field is wrong for %s, in %zu of its %s.\n",
             counted((size_t)verdict->right.sweeps, "sweep").text, wrong.count,
             counted(poisson_cells(&verdict->problem), "cell").text);
    if (!add_cause(text, verdict))
        add_places(text, verdict, wrong);
}

static void explain_sweeps(Text *text, const Verdict *verdict) {
    InputHeader input = input_header(&verdict->problem, verdict->settings);
    int claimed = verdict->header.sweeps;
    text_add(text, "The output says that the program stopped after sweep %d. ", claimed);
    if (input.max_sweeps == verdict->sweeps)
        text_add(text,
                 "It must stop after sweep %d, which is max_sweeps: no checked sweep has a "
                 "residual below the tolerance, %.4g.\n",
                 verdict->sweeps, input.tolerance);
    else
        text_add(text,
                 "It must stop after sweep %d, the first checked sweep whose residual is below "
                 "the tolerance, %.4g.\n",
                 verdict->sweeps, input.tolerance);
    if (claimed != verdict->right.sweeps)
        return;
    if (claimed > input.max_sweeps)
        text_add(text, "That is past max_sweeps, which need not be a multiple of check_every.\n");
    else if (claimed % input.check_every != 0 && claimed != input.max_sweeps)
        text_add(text, "Sweep %d is not checked: check_every is %d, and sweeps count from 1.\n",
                 claimed, input.check_every);
    else if (residual_is_right(verdict))
        text_add(text, "The residual of sweep %d is right, so look at the test that stops. %s\n",
                 claimed,
                 claimed > verdict->sweeps
                     ? "Is it made after every sweep whose number is a multiple of check_every?"
                     : "The residual must be less than the tolerance, and equal is not enough.");
    else
        text_add(text, "The residual of sweep %d is %.4g, and the output has %.4g. %s\n", claimed,
                 verdict->right.residual, verdict->header.residual,
                 claimed > verdict->sweeps ? "Is it set back to 0 before each checked sweep?"
                                           : "It must cover every interior row of every GPU.");
}

static void explain_residual(Text *text, const Verdict *verdict) {
    const Jacobi *right = &verdict->right;
    size_t nx = (size_t)verdict->problem.nx;
    float found = verdict->header.residual;
    text_add(text,
             "The field is right, but the residual is %.7g, and should be %.7g. In sweep %d the "
             "cell at x = %zu, y = %zu %s by that much.\n",
             isnan(found) ? NAN : found, right->residual, right->sweeps, right->peak % nx,
             right->peak / nx,
             right->now[right->peak] < right->before[right->peak] ? "falls" : "rises");
    text_add(
        text,
        found < right->residual
            ? "Take the absolute value of each change, over every interior cell of every GPU. That "
              "includes the first and the last row of each slab.\n"
            : "It is the largest change of the last sweep alone, and not a sum. Set it back to 0 "
              "before each checked sweep.\n");
}

void verdict_explain(Text *text, const Verdict *verdict) {
    const Poisson *problem = &verdict->problem;
    switch (verdict->fault) {
    case FAULT_NO_FILE:
        return text_add(text, "The program ended without writing its output. The file's path is "
                              "its second argument.\n");
    case FAULT_LENGTH:
        return text_add(text,
                        "The output has %lld bytes, and should have %zu: a header of %zu, and then "
                        "%d rows of %d floats, with the domain boundary.\n",
                        verdict->file_bytes,
                        sizeof(OutputHeader) + poisson_cells(problem) * sizeof(float),
                        sizeof(OutputHeader), problem->ny, problem->nx);
    case FAULT_SHAPE:
        return text_add(text,
                        "The output starts with %d and %d. It should start with nx and ny, which "
                        "are %d and %d.\n",
                        verdict->header.nx, verdict->header.ny, problem->nx, problem->ny);
    case FAULT_FIELD:
        return explain_field(text, verdict);
    case FAULT_SWEEPS:
        return explain_sweeps(text, verdict);
    default:
        return explain_residual(text, verdict);
    }
}
