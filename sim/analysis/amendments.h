// How another run of the same program could differ from this one in what its waits follow. A search
// for races that sees the operations so amended finds those that this run escaped by luck.
#ifndef HALOLAB_SIM_ANALYSIS_AMENDMENTS_H
#define HALOLAB_SIM_ANALYSIS_AMENDMENTS_H

#include "sim/trace/trace.h"

typedef enum {
    AMEND_MISSES,    // it does not meet the other
    AMEND_MEETS,     // it does
    AMEND_CONTESTED, // its wait for an event orders nothing
    AMEND_OVERTAKEN, // its signals bring no puts of their own
} AmendmentKind;

typedef struct {
    OperationId id, other;
    AmendmentKind kind;
} Amendment;

typedef LIST(Amendment) AmendmentList;

// Starts as {0}. Push to `all`, and then sort them.
typedef struct {
    AmendmentList all;
    AmendmentList meetings; // with `id` and `other` swapped
} Amendments;

void amendments_sort(Amendments *amendments);
void amendments_free(Amendments *amendments);

// The second takes what the first returns.
OperationIds amend(const Amendments *amendments, Operation *operation);
void undo_amendments(Operation *operation, OperationIds met);

// For Future.meetings.
uint32_t amended_meetings(const Amendments *amendments, OperationId id, uint32_t meetings);
// The last operation that meets this one by an amendment, or 0.
OperationId last_added_meeting(const Amendments *amendments, OperationId id);

#endif
