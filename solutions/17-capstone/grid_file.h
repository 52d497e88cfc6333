// Lab 17's two files. Each function returns NULL, or else what is wrong with the file.
#ifndef GRID_FILE_H
#define GRID_FILE_H

struct Problem {
    int nx, ny; // with the domain boundary
    int max_sweeps, check_every;
    float tolerance, spacing;
};

struct Outcome {
    int sweeps;
    float residual;
};

// Also checks that the file is as long as its header says.
const char *read_problem(const char *path, Problem *problem);
// Reads the same rows of u and of f.
const char *read_rows(const char *path, const Problem &problem, int first_row, int rows, float *u,
                      float *f);
const char *write_result(const char *path, const Problem &problem, Outcome outcome, const float *u);

#endif
