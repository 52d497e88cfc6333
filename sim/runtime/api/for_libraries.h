// What the simulator offers its MPI layer, which is a library of its own so that other programs
// need no MPI. Any thread may call these.
#ifndef HALOLAB_SIM_RUNTIME_API_FOR_LIBRARIES_H
#define HALOLAB_SIM_RUNTIME_API_FOR_LIBRARIES_H

#include "sim/machine/machine.h"
#include "sim/runtime/base/portable_site.h"
#include "sim/runtime/memory/holes.h"
#include "sim/runtime/queue/lent_frames.h"
#include "sim/runtime/work/sharing.h"
#include "sim/trace/trace.h"

// The program's own pointer, of any kind of memory.
typedef struct {
    const void *start;
    size_t bytes;
} HostBytes;

typedef LIST(HostBytes) HostSpans; // in order, and apart

typedef struct {
    PortableSite place;
    const char *note;
} Remark;

// Pieces of a window, whose starts count from `base`. The memory may be another rank's.
typedef struct {
    const BufferName *buffer;
    const void *base;
    const HostSpans *pieces;
    bool writes, atomic;
} WindowUse;

typedef struct {
    OperationKind kind;
    const char *name;
    HostSpans read, written; // either may be empty
    const WindowUse *use;    // or NULL
    const Stamp *after;      // their times hold the thread back
    size_t after_count;
    OperationId request;
    int peer;     // the rank that a send goes to
    double until; // the thread is held until then too
    double busy;  // what a note takes
    bool aside;   // a note for analysis/buffering.h, which nothing follows and which takes no time
    Holes *holes; // of what it reads: filled in, if given
    PortableSite *place;                     // filled in, if given
    uint32_t buffered_bytes, attached_bytes; // as in an Operation
    const char *real_type;                   // that it takes what it reads for, or NULL
    unsigned real_bytes;
    bool reduces;
} HostCall;

// Adds an operation, which the calling thread's later ones follow. A send's stamp has the time at
// which its last byte leaves.
Stamp halolab_sim_record(const HostCall *call);

// Adds a note at the caller's line, unless the thread has recorded nothing since the same note. So
// a loop that polls adds one.
void halolab_sim_note(const char *name);
// Whether OpenMP could have given the code in hand to another thread.
bool halolab_sim_any_thread_may_run(void);
bool halolab_sim_has_several_threads(void);

// Where host code finds a span's bytes. For device memory on a machine whose MPI is not CUDA-aware,
// or for a span that leaves its buffer, it reports a finding and ends the process. The span holds
// `elements` of a datatype.
void *halolab_sim_bytes(const char *call, HostBytes span, size_t elements);

// For pieces that the rank has received, whose starts count from `base`.
void halolab_sim_leave_holes(const Delivered *delivered, const void *base, const HostSpans *pieces);
// The rank's own call has given them to a reduction, and they are no padding.
void halolab_sim_report_holes(const char *call, const PortableSite *place,
                              const HoleSummary *holes);

// The memory that a pointer of this rank's leads to.
BufferName halolab_sim_buffer_at(const void *pointer);
// Lends another rank pieces of this one's window, without recording anything. Returns where host
// code finds `base`, or NULL if the buffer has been freed. Fills in any `holes` first.
void *halolab_sim_lend(const BufferName *buffer, const void *base, const HostSpans *pieces,
                       bool to_overwrite, Holes *holes);

// The call in progress allocates host memory for the program, or frees it.
void halolab_sim_takes(HostBytes memory);
void halolab_sim_gives_back(HostBytes memory);

// The memory stays in use after the call in progress. See lent_frames.h.
FrameId halolab_sim_borrows(HostBytes memory);
bool halolab_sim_has_returned(FrameId frame);

// The call in progress stores a result for the program, as its own code might.
void halolab_sim_stores(void *place, size_t size);

// A block from malloc, or a variable.
typedef struct {
    HostBytes bytes;
    Site site;        // where a block was allocated, if that is known
    const char *name; // of a variable
} HostObject;

// Before the program has a second thread, so that the next knows every block.
void halolab_sim_follow_heap(void);
// All zero if the address is in none.
HostObject halolab_sim_block_at(const void *address);
// Ends the process, unless the span is a single small value.
void halolab_sim_report_overrun(const char *call, HostBytes span, size_t elements,
                                const HostObject *object);

// The call gathers these pieces into one message, or scatters one. In device memory that takes
// time.
void halolab_sim_pack(const char *call, const HostSpans *pieces, bool unpacks);

// Until its next call here, the thread runs only the program's operation for a reduction, whose
// loads and stores are MPI's.
void halolab_sim_look_away(void);

// Names the call that the thread is waiting in, for the finding at a time limit. NULL ends that.
void halolab_sim_blocked_in(const char *call);

// What the calling thread last gave to halolab_sim_returned_from.
const char *halolab_sim_tested_function(void);

const Machine *halolab_sim_machine(void);

// Reads the calling thread's clock for the program, in simulated seconds.
double halolab_sim_time(void);

// Where the program made the call in progress.
PortableSite halolab_sim_site(void);

// An error finding at places of any rank.
void halolab_sim_report(const char *kind, const char *message, const char *advice,
                        const Remark *remarks, int count);

// An error finding at the caller's line.
void halolab_sim_error(const char *kind, const char *message, const char *advice);
// The run was checked only in part.
void halolab_sim_unchecked(const char *what, const char *advice);
_Noreturn void halolab_sim_unsupported(const char *what);

#endif
