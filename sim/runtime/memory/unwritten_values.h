// Findings for values that come from memory which nothing has written, and the marks of such
// values as copies, fills and MPI move them. sim/ptx/check/taint.h follows them through kernels.
//
// A value that was computed from one is a mistake as soon as it reaches the host. One that was only
// moved, such as a buffer's padding, is a mistake once host code reads it (unwritten_on_host.h).
#ifndef HALOLAB_SIM_RUNTIME_MEMORY_UNWRITTEN_VALUES_H
#define HALOLAB_SIM_RUNTIME_MEMORY_UNWRITTEN_VALUES_H

#include "sim/runtime/base/portable_site.h"
#include "sim/runtime/memory/allocation.h"
#include "support/text.h"

bool follows_unwritten_values(void);

// For each allocation, as it is made and as it is freed.
void follow_allocation(Allocation *allocation);
void follow_free(const Allocation *allocation);

// A kernel has loaded such a value, or has used one. The first returns its mark.
Mark note_unwritten_load(const char *kernel, const PtxThread *where, uint64_t address);
Mark note_absent_lane(const char *kernel, const PtxThread *where, int lane);
void report_unwritten_use(Site launch, Mark mark, const PtxThread *where, PtxUse use);

// Some bytes that the call in progress uses. `allocation` is NULL for pageable memory.
typedef struct {
    Allocation *allocation;
    uint8_t *bytes;
} LocatedBytes;

void follow_copy(LocatedBytes to, LocatedBytes from, size_t size);
void follow_fill(LocatedBytes to, size_t size);
// Returns the unwritten bytes among them, with offsets from the first byte.
Stretches follow_send(LocatedBytes from, size_t size);
void leave_unsound(LocatedBytes to, Stretch stretch);
// By host code's memcpy.
void follow_host_move(void *to, LocatedBytes from, size_t size);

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
// Host code at `site` is about to read words of HOST_POISON from the allocation.
void follow_host_read(Allocation *allocation, const void *address, size_t size, Site site);

#endif
