// This folder is NVSHMEM. include/ has what programs compile: inline calls that end in this
// library, on the host through library.h and in a kernel through built-in functions.
//
// The PEs of the job, and how far this one has started. As in the real library that takes two
// steps, so that a program can ask which PE it is before it chooses a GPU.
#ifndef HALOLAB_SIM_RUNTIME_NVSHMEM_WORLD_H
#define HALOLAB_SIM_RUNTIME_NVSHMEM_WORLD_H

#include "sim/runtime/nvshmem/complaints.h"
#include "sim/runtime/nvshmem/include/halolab-nvshmem/library.h"
#include "sim/runtime/queue/stream.h"
#include "support/text.h"

typedef struct {
    int rank, node, gpu; // by its number in the whole node
} Pe;

typedef struct {
    nvshmemx_init_status_t status;
    int users;   // the calls that have started it, less those that have ended it
    Phrase name; // the same on all of its PEs, and unlike any other job's
    int me, size;
    int device;         // this PE's, as the process numbers it
    Pe pes[MOST_RANKS]; // their GPUs are known after the second step
} World;

extern World world;

// The first line of a host call.
#define ENTER_NVSHMEM(name)                                                                        \
    ENTER_ANYWAY(name);                                                                            \
    check_entered(entered, name)

void check_entered(cudaError_t entered, const char *name);

// Each ends the PE unless that step has been taken.
void require_pes(const Origin *origin);
void require_gpu(const Origin *origin);

static inline Device *own_device(void) {
    return device_at(world.device);
}

// nvshmem_global_exit.
_Noreturn void end_all_pes(const Origin *origin, int status);

// A run that only samples its kernels, or skips them, sets no flags. So nothing in it waits for
// any.
bool waits_are_skipped(void);

static inline OpenKind open_kind_of(int how) {
    return how & HALOLAB_GET       ? OPEN_GET
           : how & HALOLAB_SIGNALS ? OPEN_SIGNALLED
           : how & HALOLAB_UPDATE  ? OPEN_UPDATE
           : how & HALOLAB_FLAG    ? OPEN_WORD
                                   : OPEN_PUT;
}

// Whether the two can load and store each other's memory.
bool are_linked_pes(int one, int other);
// What a transfer takes besides a kernel's start and its bytes. 0 for a linked PE.
double network_latency_to(int pe);
bool check_pe(const Origin *origin, int pe);

#endif
