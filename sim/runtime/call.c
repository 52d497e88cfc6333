#include "sim/runtime/call.h"

#include "sim/runtime/clock.h"
#include "sim/runtime/device.h"
#include "sim/runtime/finding.h"
#include "sim/runtime/host_accesses.h"
#include "sim/runtime/linger.h"
#include "sim/runtime/own_lock.h"
#include "sim/runtime/process.h"
#include "sim/runtime/unsupported.h"
#include "support/text.h"

#include <stdio.h>

_Thread_local HostThread this_thread;

static mtx_t lock;

void thread_identify(void) {
    static int threads;
    if (this_thread.id != 0)
        return;
    this_thread.id = __atomic_add_fetch(&threads, 1, __ATOMIC_RELAXED);
    if (!this_thread.known)
        this_thread.now.time = clock_latest_call();
}

cudaError_t call_enter(const char *name, Needs needs) {
    host_accesses_pause(false);
    if (this_thread.in_callback)
        return fail_quietly(cudaErrorNotPermitted);
    if (forked_after_start())
        return fail_quietly(cudaErrorInitializationError);
    if (this_thread.depth++ == 0) {
        mtx_lock(&lock);
        process_start();
        thread_identify();
        // The name as the program wrote it, without the toolkit's suffix (_v2, _ptsz).
        size_t length = starts_with(name, "cuda") ? strcspn(name, "_") : strlen(name);
        snprintf(this_thread.call, sizeof this_thread.call, "%.*s", (int)length, name);
        // By now the stack of a <<<>>> shows the kernel's definition, not its launch.
        this_thread.site = this_thread.chevrons;
        this_thread.chevrons.frame_count = 0;
        record_new_objects();
    }
    return needs == USES_CONTEXT ? device_open(current_device()) : cudaSuccess;
}

void call_leave(const cudaError_t *entered) {
    (void)entered;
    if (this_thread.depth == 0) // the call was turned away before it took the lock
        return;
    if (--this_thread.depth > 0)
        return;
    mtx_unlock(&lock);
    linger_for_threads();
}

Site call_site(void) {
    if (this_thread.site.frame_count == 0)
        this_thread.site = program_stack();
    return this_thread.site;
}

void note_result(void *place, size_t size) {
    if (watch != &no_watch)
        host_access_by_call(call_site(), place, size);
}

void warn_of_failure(cudaError_t error) {
    Finding finding = {.kind = "failed-call", .severity = SEVERITY_WARNING};
    locate(&finding, call_site(), "called here");
    report(&finding, "%s failed with %s", this_thread.call, cudaGetErrorName(error));
}

void report_refusal(const char *kind, const char *advice, const char *format, ...) {
    char cause[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    Finding finding = {.kind = kind, .severity = SEVERITY_ERROR, .advice = advice};
    Phrase note = phrase("called with GPU %d current", this_thread.device);
    locate(&finding, call_site(), note.text);
    report(&finding, "%s %s", this_thread.call, cause);
}

void stop_at_call(const char *advice, const char *format, ...) {
    Text what = {0};
    va_list arguments;
    va_start(arguments, format);
    text_add_list(&what, format, arguments);
    va_end(arguments);
    Finding finding = {.advice = advice};
    locate(&finding, call_site(), "needed here");
    stop_unsupported(&finding, "%s", text_string(&what));
}

void stop_at_missing_call(const char *name) {
    call_enter(name, NO_CONTEXT); // so that no other thread ends the process before this is said
    stop_at_call(NULL, "%s", name);
}
