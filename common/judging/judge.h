// What a problem tells the grader. Its judge.c defines `problem_judge`, which runs in the grader's
// process and is never linked into an answer. docs/problems.md is the manual.
#ifndef HALOLAB_COMMON_JUDGING_JUDGE_H
#define HALOLAB_COMMON_JUDGING_JUDGE_H

#include "common/judging/attempt.h"
#include "common/judging/figure.h"

#include <stdio.h>
#include <stdlib.h>

// One number of a problem's size.
typedef struct {
    const char *name;
    int least, most;
    bool optional; // for some labs only, and not shown when 0
} Dimension;

// If it is left out: the value in its range that is nearest to 0.
static inline int dimension_default(const Dimension *dimension) {
    return dimension->least > 0 ? dimension->least : dimension->most < 0 ? dimension->most : 0;
}

enum { MOST_DIMENSIONS = 24 };

// The right output, as rows of floats. Whoever asks for it frees the values.
typedef struct {
    float *values;
    size_t rows, columns;
    double tolerance; // how far each value of a right answer may be from these
} Expected;

typedef struct {
    const Dimension *dimensions; // end with {0}; one of them is `gpus`
    // Adds the names that lab.yml may use, `data_bytes` among them: the size of the input. With
    // a `unit`, `output_bytes` is what one of them computes.
    void (*add_variables)(Settings *size);
    // Optional: why dimensions that are each in range do not fit together, or NULL.
    const char *(*misfit)(const Settings *size);

    // For a problem that is timed: what is counted, such as "step".
    const char *unit;
    // Optional: how many of them one round of the harness times, if not one.
    double (*timed_units)(const Settings *size);
    // Optional: the dimension that a speed check shrinks to suit its `scale`. An answer that misses
    // is then timed again with more of it.
    const char *scaled_dimension;
    // Optional, if each round carries on from the last: makes the size say what all of them did.
    void (*count_rounds)(Settings *size, int rounds);

    // For an output that is one array of floats, this is enough. The settings include `seed`.
    Expected (*expected)(const Settings *settings);

    // Any other output needs the next two. 1 means that all of it is right.
    double (*right_share)(const Attempt *attempt);
    void (*explain)(Text *text, const Attempt *attempt);
    // Optional: draws it for the page of `check --html`. Returns whether any of it is wrong.
    bool (*draw)(Figure *figure, const Attempt *attempt);
    // Optional: shows what the problem is about, for the page of `run --html`. It may run the
    // answer again, on an input that makes a good picture.
    void (*illustrate)(Figure *figure, const Attempt *attempt);

    // With this, the answer is a whole program, and the problem has no header and no harness. The
    // grader runs `PROGRAM INPUT OUTPUT` on the file that this writes. The settings include `seed`.
    void (*write_input)(FILE *file, const Settings *settings);
} Judge;

static inline bool judges_whole_programs(const Judge *judge) {
    return judge && judge->write_input;
}

extern const Judge problem_judge;

#endif
