// For tests that make files: each runs in an empty folder of its own.
#ifndef HALOLAB_TESTS_SCRATCH_H
#define HALOLAB_TESTS_SCRATCH_H

#include "support/tests/suite.h"

#include <stdio.h>

// The folders are removed when the last test has run, whether or not the tests passed.
TCase *scratch_case(void);
Suite *suite_of(const char *name, TCase *tests);

void write_file(const char *path, const void *bytes, size_t size);

#endif
