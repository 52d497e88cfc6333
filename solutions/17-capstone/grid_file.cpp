#include "grid_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

// Where a row starts in the input. The rows of f follow those of u.
static size_t offset_of(const Problem &problem, size_t row) {
    return sizeof(Problem) + row * problem.nx * sizeof(float);
}

static const char *check_problem(FILE *file, Problem *problem) {
    if (fread(problem, sizeof *problem, 1, file) != 1)
        return "it is shorter than a header";
    if (problem->nx < 3 || problem->ny < 3 || problem->max_sweeps < 1 || problem->check_every < 1)
        return "nx and ny must be at least 3, and max_sweeps and check_every at least 1";
    fseek(file, 0, SEEK_END);
    if ((size_t)ftell(file) != offset_of(*problem, 2 * (size_t)problem->ny))
        return "its length does not fit its nx and ny";
    return NULL;
}

const char *read_problem(const char *path, Problem *problem) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return strerror(errno);
    const char *error = check_problem(file, problem);
    fclose(file);
    return error;
}

static bool read_at(FILE *file, size_t offset, float *values, size_t count) {
    return fseek(file, offset, SEEK_SET) == 0 && fread(values, sizeof(float), count, file) == count;
}

const char *read_rows(const char *path, const Problem &problem, int first_row, int rows, float *u,
                      float *f) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return strerror(errno);
    size_t count = (size_t)rows * problem.nx;
    bool whole = read_at(file, offset_of(problem, first_row), u, count) &&
                 read_at(file, offset_of(problem, (size_t)problem.ny + first_row), f, count);
    fclose(file);
    return whole ? NULL : "it cannot be read to its end";
}

const char *write_result(const char *path, const Problem &problem, Outcome outcome,
                         const float *u) {
    FILE *file = fopen(path, "wb");
    if (!file)
        return strerror(errno);
    int shape[] = {problem.nx, problem.ny};
    fwrite(shape, sizeof shape, 1, file);
    fwrite(&outcome, sizeof outcome, 1, file);
    fwrite(u, sizeof(float), (size_t)problem.nx * problem.ny, file);
    bool failed = ferror(file);
    return fclose(file) != 0 || failed ? strerror(errno) : NULL;
}
