// A lock orders its threads as they took it, which can hide a race that another run would have. So
// a program whose lock has changed hands is run again, with the opposite preference. The same goes
// for tasks that their thread has put in order.
#ifndef HALOLAB_GRADER_CLI_SECOND_RUN_H
#define HALOLAB_GRADER_CLI_SECOND_RUN_H

#include "grader/process/job.h"
#include "sim/trace/reader.h"

// Where standard input stands, before the first run. Negative if it cannot go back there.
off_t input_position(void);

// Whether this run calls for another. It says so, or why there can be none.
bool wants_second_run(const Trace *first, off_t input);

// As run_attended, with the same input and no output.
Ending run_second(Command *command, const char *folder, off_t input, bool *interrupted);

#endif
