// Poisson's equation in two dimensions, solved by a whole program that reads and writes files.
#include "common/judging/judge.h"

#include "figure.h"

#include <math.h>

#define MOST_UPDATES 2e10 // since the CPU checks them all

static void add_variables(Settings *size) {
    double nx = setting(size, "nx"), ny = setting(size, "ny");
    settings_set(size, "data_bytes", 2 * nx * ny * sizeof(float));
    settings_set(size, "output_bytes", nx * ny * sizeof(float));
    settings_set(size, "row_bytes", nx * sizeof(float));
}

static const char *misfit(const Settings *size) {
    if (setting(size, "ny") - 2 < setting(size, "gpus"))
        return "ny must be at least gpus + 2, so that each GPU can have an interior row";
    if (setting(size, "nx") * setting(size, "ny") * setting(size, "sweeps") > MOST_UPDATES)
        return "nx * ny * sweeps must be at most 2e10";
    double x = setting(size, "hot_x"), y = setting(size, "hot_y");
    if ((x > 0) != (y > 0) || x > setting(size, "nx") - 2 || y > setting(size, "ny") - 2)
        return "hot_x and hot_y must name an interior cell, or both be 0";
    return NULL;
}

static double sweeps_of(const Settings *size) {
    return setting(size, "sweeps");
}

static void write_input(FILE *file, const Settings *settings) {
    Poisson problem = poisson_draw(settings);
    InputHeader header = input_header(&problem, settings);
    fwrite(&header, sizeof header, 1, file);
    fwrite(problem.guess, sizeof(float), poisson_cells(&problem), file);
    fwrite(problem.source, sizeof(float), poisson_cells(&problem), file);
    poisson_free(&problem);
}

// A field that is right for fewer sweeps has that share of the work, and a right residual counts as
// one more. So right_without_kernels shows a program whose host computes either.
static double right_share(const Attempt *attempt) {
    Verdict verdict;
    verdict_reach(&verdict, attempt);
    double share = 1;
    if (verdict.fault != FAULT_NONE) {
        int done = verdict.field ? sweeps_that_match(&verdict, verdict.sweeps) : 0;
        bool has_residual =
            verdict.field && verdict.header.residual > 0 && residual_is_right(&verdict);
        share = (fmax(done, 0) + has_residual) / (verdict.sweeps + 2);
    }
    verdict_free(&verdict);
    return share;
}

static void explain(Text *text, const Attempt *attempt) {
    Verdict verdict;
    verdict_reach(&verdict, attempt);
    verdict_explain(text, &verdict);
    verdict_free(&verdict);
}

static bool draw(Figure *figure, const Attempt *attempt) {
    Verdict verdict;
    verdict_reach(&verdict, attempt);
    if (verdict.field)
        draw_fields(figure, &verdict);
    bool is_wrong = verdict.fault == FAULT_FIELD;
    verdict_free(&verdict);
    return is_wrong;
}

const Judge problem_judge = {
    .dimensions = (const Dimension[]){{"gpus", 1, MOST_GPUS, false},
                                      {"nx", 3, 1 << 20, false},
                                      {"ny", 3, 1 << 20, false},
                                      {"sweeps", 1, 100000, false},
                                      {"check_every", 1, 100000, false},
                                      {"capped", 0, 1, true},
                                      {"hot_x", 0, 1 << 20, true},
                                      {"hot_y", 0, 1 << 20, true},
                                      {"exponent", -40, 40, true},
                                      {0}},
    .add_variables = add_variables,
    .misfit = misfit,
    .unit = "sweep",
    .timed_units = sweeps_of,
    .scaled_dimension = "nx",
    .right_share = right_share,
    .explain = explain,
    .draw = draw,
    .write_input = write_input,
};
