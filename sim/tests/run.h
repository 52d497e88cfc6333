// Runs `halolab` as a user would, from a Check test.
#ifndef HALOLAB_SIM_TESTS_RUN_H
#define HALOLAB_SIM_TESTS_RUN_H

#include "sim/trace/reader.h"
#include "support/list.h"
#include "support/tests/scratch.h"
#include "support/text.h"

typedef struct {
    int status;
    Text output, errors;
} Run;

// Runs a bash command in the test's scratch folder. In it, `halolab` is the built program, and
// $built and $sources are the folders of the test programs.
PRINTF_LIKE(1) Run run(const char *format, ...);

// Runs one of the test programs with that argument, and reads what it did.
Trace trace_of_program(const char *program, const char *word);
Trace trace_of_seed(const char *program, int seed);

// The same for a command of several ranks, with a path.
Trace trace_of_ranks(const char *command, int ranks);

typedef LIST(char *) Lines;

Lines read_lines(const char *path);

// The findings in report.json, as " error KIND @mark @mark; warning KIND @mark". Each location
// must be a line of `source` with such a mark, and one for which `may_be` holds, if that is given.
// Test programs seldom free their memory, so a leak is left out unless its mark is @leak.
char *reported_findings(const char *source, bool (*may_be)(size_t line));

#endif
