// The simulator's findings, as people and scripts read them.
#ifndef HALOLAB_GRADER_FINDINGS_H
#define HALOLAB_GRADER_FINDINGS_H

#include "sim/trace/source_lines.h"
#include "support/text.h"

#include <jansson.h>

typedef struct {
    const Finding *finding;
    SourceLine lines[FINDING_LOCATIONS];
} PlacedFinding;

typedef LIST(PlacedFinding) Findings;

// The gravest first. A mistake that several ranks or callers make on the same lines appears once.
Findings findings_of(const Trace *trace);

// The message, the places and the advice, on lines of their own.
void finding_describe(Text *text, const PlacedFinding *placed);
json_t *finding_json(const PlacedFinding *placed);

// "labs/04-host-halo/host_halo.cu:71  note", as a line of a message.
void add_place(Text *text, SourceLine line, const char *note);

#endif
