#include "verdict.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static void read_output(Verdict *verdict, const char *folder) {
    char *path = format_string("%s/" OUTPUT_FILE, folder);
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    free(path);
    verdict->file_bytes = file ? status.st_size : -1;
    if (!file)
        return;
    size_t cells = poisson_cells(&verdict->problem);
    float *field = allocate(cells + 1, sizeof *field);
    if ((size_t)status.st_size == sizeof(OutputHeader) + cells * sizeof *field &&
        fread(&verdict->header, sizeof(OutputHeader), 1, file) == 1 &&
        fread(field, sizeof *field, cells, file) == cells)
        verdict->field = field;
    else
        free(field);
    fclose(file);
}

bool cell_is_wrong(const Verdict *verdict, const Jacobi *jacobi, size_t cell) {
    return !(fabs(verdict->field[cell] - jacobi->now[cell]) <= rounding_bound(jacobi));
}

bool field_matches(const Verdict *verdict, const Jacobi *jacobi) {
    for (size_t i = 0; i < poisson_cells(&verdict->problem); i++)
        if (cell_is_wrong(verdict, jacobi, i))
            return false;
    return true;
}

int sweeps_that_match(const Verdict *verdict, int most) {
    Jacobi jacobi = jacobi_start(&verdict->problem);
    bool matches = field_matches(verdict, &jacobi);
    while (!matches && jacobi.sweeps < most) {
        jacobi_sweep(&jacobi);
        matches = field_matches(verdict, &jacobi);
    }
    jacobi_free(&jacobi);
    return matches ? jacobi.sweeps : -1;
}

bool residual_is_right(const Verdict *verdict) {
    return fabs(verdict->header.residual - verdict->right.residual) <=
           2 * rounding_bound(&verdict->right);
}

static Fault fault_of(const Verdict *verdict) {
    const OutputHeader *header = &verdict->header;
    if (!verdict->field)
        return verdict->file_bytes < 0 ? FAULT_NO_FILE : FAULT_LENGTH;
    if (header->nx != verdict->problem.nx || header->ny != verdict->problem.ny)
        return FAULT_SHAPE;
    if (!field_matches(verdict, &verdict->right))
        return FAULT_FIELD;
    if (header->sweeps != verdict->sweeps)
        return FAULT_SWEEPS;
    return residual_is_right(verdict) ? FAULT_NONE : FAULT_RESIDUAL;
}

void verdict_reach(Verdict *verdict, const Attempt *attempt) {
    const Settings *settings = &attempt->settings;
    *verdict =
        (Verdict){settings, poisson_draw(settings), .sweeps = (int)setting(settings, "sweeps")};
    read_output(verdict, attempt->folder);
    // A wrong sweep also changes when the program stops, and is the thing to fix first.
    int claimed = verdict->header.sweeps;
    int most = verdict->sweeps + 3 * (int)setting(settings, "check_every") + 1;
    verdict->right =
        jacobi_after(&verdict->problem, claimed > 0 && claimed <= most ? claimed : verdict->sweeps);
    verdict->fault = fault_of(verdict);
}

void verdict_free(Verdict *verdict) {
    jacobi_free(&verdict->right);
    poisson_free(&verdict->problem);
    free(verdict->field);
}
