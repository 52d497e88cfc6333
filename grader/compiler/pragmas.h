// Finds OpenMP pragmas in preprocessed text.
#ifndef HALOLAB_GRADER_PRAGMAS_H
#define HALOLAB_GRADER_PRAGMAS_H

#include <stdbool.h>

typedef struct {
    char *file; // the caller frees it; NULL if there is no such pragma
    long line;
} Pragma;

// The first that a compiler without -fopenmp ignores, outside the system's headers.
// `simd` says that it has -fopenmp-simd.
Pragma first_ignored_pragma(const char *text, bool simd);

#endif
