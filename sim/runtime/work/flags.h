// Remembers who has released each flag, so that whoever acquires it can follow them: kernels,
// libraries' jobs and host threads alike. A flag is a word of any memory that GPUs can use.
//
// Hold the flags' lock, and for memory that ranks share the commons' lock too.
#ifndef HALOLAB_SIM_RUNTIME_WORK_FLAGS_H
#define HALOLAB_SIM_RUNTIME_WORK_FLAGS_H

#include "sim/runtime/memory/allocation.h"

void flags_lock(void);
void flags_unlock(void);

// Whether any kernel or library has used flags, so that host code must look out for them.
extern _Atomic bool flags_are_in_use;

typedef struct FlagTable FlagTable;

typedef struct {
    FlagTable *table;
    uint64_t offset;
    const void *bytes;
    uint32_t size; // up to 8
} Flag;

Flag flag_in(Allocation *allocation, uint64_t offset, uint32_t size);
// In the host memory that ranks share, at SHARED_HOST_START.
Flag flag_in_shared_host_memory(const void *address, uint32_t size);

// Who uses a flag: a GPU's physical number and a stream, or HOST and a thread's id. One party's
// releases must each follow its last.
typedef struct {
    int device, line;
} Party;

// Call it after the flag is written, or with `is_written` false just before. An acquirer on the
// same GPU follows `for_gpu`, and any other `for_all`, which may be zeros.
void flag_release(Flag flag, Party party, Stamp for_gpu, Stamp for_all, bool is_written);

// A release covers more than it should, so a run in which anybody acquires it is checked in part.
void flag_note_coarse(Flag flag);
bool flag_is_coarse(Flag flag);

typedef enum {
    FLAG_CHANGES, // in a way that every waiter sees at once
    FLAG_IS_SET,
    FLAG_GATHERS, // from any number of parties, so a waiter sees it only in the next round
} FlagChange;

// A library calls it before it writes a flag. That may have been reset by other means, and a waiter
// must not take a release from before the reset for the one that it waits for.
void flag_prepare(Flag flag, FlagChange change);

// What a waiter waits for. With it, the waiter follows the releases up to the one since which the
// test has held, and not those that happened to come after.
typedef struct {
    bool (*holds)(uint64_t value, const void *state);
    const void *state;
    bool goes_by_rounds;  // for a flag that is set, too
    uint64_t first, span; // the values for which it holds, as in a SignalUse
} FlagTest;

// These tell the trace what a library has written since flag_prepare, if anything, and what it
// waits for. Call the first before flag_release.
void flag_record_change(Operation *piece, const Allocation *allocation, Flag flag, bool is_repeat);
void flag_record_wait(Operation *piece, const Allocation *allocation, Flag flag,
                      const FlagTest *test);

// See rounds_so_far.
typedef enum { FLAG_FAILS, FLAG_NEEDS_ROUND, FLAG_HOLDS } FlagVerdict;

FlagVerdict flag_look(Flag flag, const FlagTest *test);

typedef LIST(Stamp) Stamps;

// Adds the stamps to follow, apart from the party's own. `test` may be NULL.
void flag_acquire(Flag flag, Party party, const FlagTest *test, Stamps *stamps);

// How long a signal takes from the furthest rank among them.
double signal_latency(const Stamps *stamps);

// The same between one process's GPUs and its host: as long as a copy takes to start.
double link_latency(Flag flag, Party party);

// For allocator.c. A Flag is good only for as long as the count stays the same.
extern long flags_forgotten;
void flags_forget(Allocation *allocation);

#endif
