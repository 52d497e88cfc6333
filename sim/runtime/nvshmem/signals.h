// Flags in symmetric memory: what kernels and jobs have in common in setting them and waiting.
#ifndef HALOLAB_SIM_RUNTIME_NVSHMEM_SIGNALS_H
#define HALOLAB_SIM_RUNTIME_NVSHMEM_SIGNALS_H

#include "sim/runtime/nvshmem/numbers.h"
#include "sim/runtime/nvshmem/world.h"
#include "sim/runtime/queue/job.h"
#include "sim/runtime/work/flags.h"
#include "sim/runtime/work/launch.h"

void release_both_locks(const bool *held);
bool take_both_locks(void);

// Holds the flags' lock and the commons' to the end of the block. A kernel that has used symmetric
// memory has them already.
#define HOLD_FLAGS()                                                                               \
    __attribute__((cleanup(release_both_locks))) const bool flags_held = take_both_locks()

typedef struct {
    int type, how; // NVSHMEM_CMP_EQ or the like
    uint64_t value;
} Comparison;

// It points at the comparison. Which of a kernel's warps goes on first must not be luck, so one
// with several goes by rounds. The launch is NULL for a job.
FlagTest test_of(const Comparison *comparison, const Launch *launch);

// Where a PE has the word. NULL, with a finding, if it is not symmetric or not aligned.
uint8_t *flag_address(const Origin *origin, const void *symmetric, size_t size, int pe);
uint8_t *signal_address(const Origin *origin, const void *symmetric, int operation, int pe);
bool check_comparison(const Origin *origin, Comparison comparison);

// The rest take such an address, and need the locks.
Flag flag_at(const void *address, size_t size);
uint64_t flag_value(Flag flag);
// Before a signal changes it.
void prepare_signal(const void *address, int operation);
FlagVerdict look_at(const Origin *origin, const void *address, const FlagTest *test);

// For a deadlock.
extern const char wait_advice[];
void explain_wait(const void *address, Comparison comparison, char *text, size_t size);

// For jobs.
Party party_of_job(const Job *job);
void touch_flag(Operation *piece, const void *address, size_t size, bool write);
void meet_stamps(Operation *piece, Stamps *stamps); // and frees them

#endif
