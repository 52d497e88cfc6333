#include "sim/runtime/queue/call.h"

#include "sim/runtime/base/call_stack.h"
#include "sim/runtime/base/own_lock.h"
#include "sim/runtime/base/process.h"
#include "sim/runtime/base/wait_after_error.h"
#include "sim/runtime/queue/device.h"
#include "sim/runtime/queue/missing_call.h"
#include "sim/runtime/recording/host_accesses.h"
#include "sim/runtime/recording/threads.h"
#include "support/text.h"

#include <stdio.h>

static mtx_t lock;
static long calls;
static _Thread_local HeldLock for_call;

void calls_lock(void) {
    mtx_lock(&lock);
}

void calls_unlock(void) {
    mtx_unlock(&lock);
}

void calls_await(cnd_t *signal) {
    cnd_wait(signal, &lock); // NOLINT(bugprone-spuriously-wake-up-functions): its caller loops
}

long calls_so_far(void) {
    return calls;
}

// The name as the program wrote it, without the toolkit's suffix (_v2, _ptsz).
static void note_call(const char *name) {
    size_t length = starts_with(name, "cuda") ? strcspn(name, "_") : strlen(name);
    snprintf(this_thread.call, sizeof this_thread.call, "%.*s", (int)length, name);
}

// MPI's calls come here too, and go on.
static cudaError_t refuse_host_function(const char *name) {
    note_call(name);
    this_thread.site = program_stack();
    if (!starts_with(name, "cuda"))
        return fail_quietly(cudaErrorNotPermitted);
    return refuse(cudaErrorNotPermitted, "call-in-host-function",
                  "Let the function only note what is to be done, and make the call from one of "
                  "the program's threads.",
                  "is called by a stream's host function, which may make no CUDA call");
}

cudaError_t call_enter(const char *name, ContextUse needs) {
    host_accesses_pause(false);
    if (this_thread.in_callback)
        return refuse_host_function(name);
    if (forked_after_start())
        return fail_quietly(cudaErrorInitializationError);
    if (this_thread.before_call_with_context && needs == USES_CONTEXT && this_thread.depth == 0)
        this_thread.before_call_with_context();
    if (this_thread.depth++ == 0) {
        for_call = own_lock_take(&lock);
        calls++;
        process_start();
        thread_identify();
        note_call(name);
        // By now the stack of a <<<>>> shows the kernel's definition, not its launch.
        this_thread.site = this_thread.chevrons;
        this_thread.chevrons.frame_count = 0;
        record_new_objects();
    }
    if (!find_visible_gpus(name, needs == USES_CONTEXT))
        return fail_quietly(cudaErrorNoDevice);
    return needs == USES_CONTEXT ? device_open(current_device()) : cudaSuccess;
}

void call_leave(const cudaError_t *entered) {
    (void)entered;
    if (this_thread.depth == 0) // the call was turned away before it took the lock
        return;
    if (--this_thread.depth > 0)
        return;
    own_lock_leave(&for_call);
    linger_for_threads();
}

void note_result(void *place, size_t size) {
    if (watch != &no_watch)
        host_access_by_call(call_site(), place, size);
}

void stop_at_missing_call(const char *name) {
    call_enter(name, NO_CONTEXT); // so that no other thread ends the process before this is said
    stop_at_call(NULL, "%s", name);
}
