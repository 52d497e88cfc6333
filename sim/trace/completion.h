// A transfer of NVSHMEM's is open from its call until something completes it: a quiet of the PE
// that made it, or the arrival of a signal that is ordered behind it.
#ifndef HALOLAB_SIM_TRACE_COMPLETION_H
#define HALOLAB_SIM_TRACE_COMPLETION_H

#include <stdbool.h>

// A quiet or a fence covers only the calls of its own side. A set of them is a sum.
typedef enum { NO_SIDE, SIDE_HOST, SIDE_GPU, BOTH_SIDES } Sides;

typedef enum {
    OPEN_PUT,       // a signal to its target comes after it, if a fence lies between them
    OPEN_WORD,      // the same, of one integer, which a wait may see arrive
    OPEN_UPDATE,    // the same, by an atomic that fetches nothing
    OPEN_SIGNALLED, // a put that brings its own signal
    OPEN_GET,       // only a quiet completes it
    // No transfer: a kernel uses the bytes of one that it made, and has not completed itself.
    OPEN_REUSED,
    OPEN_KINDS
} OpenKind;

static inline bool is_on_a_flag(OpenKind kind) {
    return kind == OPEN_WORD || kind == OPEN_UPDATE;
}

#endif
