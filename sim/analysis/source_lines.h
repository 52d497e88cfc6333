// Turns a call stack in a trace into a line of the user's source, by asking addr2line.
#ifndef HALOLAB_SIM_ANALYSIS_SOURCE_LINES_H
#define HALOLAB_SIM_ANALYSIS_SOURCE_LINES_H

#include "sim/trace/reader.h"

typedef struct {
    const char *file; // NULL if unknown; valid as long as the trace and the process
    int line;
    bool by_thrust; // or by CUB: the line has only called that
} SourceLine;

// The innermost frame that is not the toolchain's. The program's file must still exist.
SourceLine source_line(const Trace *trace, const Site *site);

#endif
