// Where each never-written value was first read, which its mark stands for, and the findings that
// name that place.
#ifndef HALOLAB_SIM_RUNTIME_MEMORY_UNWRITTEN_ORIGINS_H
#define HALOLAB_SIM_RUNTIME_MEMORY_UNWRITTEN_ORIGINS_H

#include "sim/runtime/base/portable_site.h"
#include "sim/runtime/memory/allocation.h"
#include "support/text.h"

// A kernel has loaded such a value, or has used one. The first three return its mark.
Mark note_unwritten_load(const char *kernel, const PtxThread *where, uint64_t address);
Mark note_absent_lane(const char *kernel, const PtxThread *where, int lane);
Mark note_unset_variable(const char *kernel, const PtxThread *where);
void report_unwritten_use(Site launch, Mark mark, const PtxThread *where, PtxUse use);

// The call in progress reads one, from CUDA's memory or from the host's own.
Mark mark_for_call(const Allocation *allocation, uint64_t offset);
Mark mark_for_plain_source(bool is_local, uint64_t offset);
// For those of the stretches that the call must not pass on, since they were computed.
void report_computed(const Stretches *stretches, const char *outcome, const char *note);

// A mark means nothing to another process, which gets a mark of its own from one of these.
typedef struct {
    Phrase memory;
    uint64_t offset;
    PortableSite allocated;
} UnwrittenSource;

UnwrittenSource source_of_mark(Mark mark);
Mark mark_for_other_rank(const char *sender, const PortableSite *call,
                         const UnwrittenSource *source);
void report_unwritten_term(const char *call, const PortableSite *place,
                           const UnwrittenSource *source);

// Host code at `site` has read a value with this mark.
void report_unwritten_read(Mark mark, Site copy, Site site);
// Or one of a pinned or managed buffer.
void report_unwritten_on_host(const Allocation *allocation, uint64_t offset, Site site);
// Or one of a block from malloc, which copies or messages have filled in part.
void report_undelivered(Site allocated, uint64_t offset, Site site);

#endif
