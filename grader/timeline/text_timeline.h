// A compact timeline for the terminal.
#ifndef HALOLAB_GRADER_TIMELINE_TEXT_TIMELINE_H
#define HALOLAB_GRADER_TIMELINE_TEXT_TIMELINE_H

#include "sim/trace/reader.h"
#include "support/text.h"

// A few steps of the phase with this name, or with NULL of the whole run. Its lines are indented.
void add_timeline(Text *text, const Trace *trace, const char *phase, const bool *spare);

#endif
