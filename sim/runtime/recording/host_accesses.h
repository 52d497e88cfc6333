// Collects the loads and stores of a thread's own code (host/hooks.c), until threads.c records
// them.
#ifndef HALOLAB_SIM_RUNTIME_RECORDING_HOST_ACCESSES_H
#define HALOLAB_SIM_RUNTIME_RECORDING_HOST_ACCESSES_H

#include "sim/trace/trace.h"

// A move is a read by memcpy, which makes no use of the value.
typedef enum { USE_READ, USE_MOVE, USE_WRITE, USE_ATOMIC_READ, USE_ATOMIC_WRITE, USES } Use;

enum { CURSORS = 1024, KEPT_CALLERS = 256 };

// The bytes that one instruction is working through. In a loop it mostly just moves the end.
typedef struct {
    uintptr_t key, start, end;
    struct Trail *trail;
} Cursor;

// What code has done with its thread's variables. It is led by one that it had not written, or that
// has a pointer's size, since that may lead to anything that is the thread's.
typedef struct {
    bool has_read, has_written, is_led;
} OwnUse;

typedef struct {
    Cursor cursors[CURSORS];
    const void *callers[KEPT_CALLERS]; // a ring
    unsigned depth;
    unsigned lender_depth; // of the deepest function whose variable is lent: see lent_frames.h
    bool paused;
    ByteRange own_variables; // the thread-local ones, if set
    OwnUse own_use;
} Watch;

// Never NULL. Until a thread's first access, it is one whose cursors match nothing.
extern _Thread_local Watch *watch __attribute__((tls_model("initial-exec")));
extern Watch no_watch;

Watch *watch_start(void);
void host_access_elsewhere(Cursor *cursor, uintptr_t key, uintptr_t start, size_t size);

// `code` is where the hook will return to.
static inline void host_access(const void *code, const void *address, size_t size, Use use) {
    uintptr_t key = (uintptr_t)code * USES + use, start = (uintptr_t)address;
    Cursor *cursor = &watch->cursors[((uintptr_t)code / 4 + use) % CURSORS];
    if (cursor->key != key || start < cursor->start || start > cursor->end)
        host_access_elsewhere(cursor, key, start, size);
    else if (start + size > cursor->end)
        cursor->end = start + size;
}

// A CUDA call stores a result for a thread that is watched.
void host_access_by_call(Site site, const void *address, size_t size);

// `buffer` is 0 for a block from malloc.
void host_takes(Site site, uint32_t buffer, const void *address, size_t size);
// The memory is about to be given back, so its next use has nothing to do with its last. Without
// `code`, nothing that is still using it is reported.
void host_gives_back(const void *code, const void *address, size_t size);
// The same for local variables, when their function returns.
void host_leaves_frame(const void *code, const void *address, size_t size);

// nvcc's launch stubs share statics between threads, in ways that are no business of the program.
// Each stores its kernel's address, and the rest can be skipped by a pause until the next CUDA
// call.
void host_accesses_forget_stub(const void *kernel);
void host_accesses_pause(bool paused);

bool host_accesses_pending(void);
// Moves the thread's accesses so far into the operation.
void host_accesses_drain(Operation *operation);
void watch_end(void);

// Whether the program was compiled to report its loads and stores. Known before its kernels
// are registered.
extern bool host_code_is_watched;

#endif
