#include "sim/runtime/host_calls.h"

#include "sim/runtime/address_map.h"
#include "sim/runtime/allocation.h"
#include "sim/runtime/clock.h"
#include "sim/runtime/finding.h"
#include "sim/runtime/operation.h"
#include "sim/runtime/process.h"

#include <stdio.h>
#include <unistd.h>

static void add_span(Operation *operation, HostBytes span, bool write) {
    if (span.bytes == 0)
        return;
    const Allocation *allocation = allocation_at(span.start);
    const Buffer *buffer = allocation ? &allocation->buffer : &(Buffer){0};
    PUSH(operation->footprints, {.buffer = buffer->id, .write = write, .bytes = span.bytes});
    PUSH(LAST(operation->footprints).ranges,
         {(uintptr_t)span.start - buffer->address, span.bytes, 0, 1});
}

Stamp halolab_sim_record(const HostCall *call) {
    ENTER_ANYWAY(call->name);
    if (entered != cudaSuccess)
        return (Stamp){.rank = this_rank()};
    Operation operation = operation_begin(call->kind, this_thread.device, HOST);
    operation.request = call->request;
    add_span(&operation, call->read, false);
    add_span(&operation, call->written, true);
    for (size_t i = 0; i < call->after_count; i++) {
        PUSH(operation.remote, call->after[i]);
        clock_reach(call->after[i].time);
    }
    clock_spend(call->seconds);
    operation.end = this_thread.now.time;
    this_thread.now = operation_record(&operation);
    return (Stamp){this_rank(), this_thread.now.operation, this_thread.now.time};
}

// Real MPI would crash here, or corrupt memory.
static _Noreturn void stop_at_span(const char *kind, const char *how, const Allocation *near,
                                   const char *advice) {
    Finding finding = {.kind = kind, .severity = SEVERITY_ERROR, .advice = advice};
    locate(&finding, call_site(), "called here");
    locate(&finding, near->buffer.site, "allocated here");
    report(&finding, "%s %s %s", this_thread.call, how, describe_allocation(near).text);
    fflush(stdout);
    _exit(1);
}

void *halolab_sim_bytes(const char *call, HostBytes span) {
    ENTER_ANYWAY(call);
    if (entered != cudaSuccess || span.bytes == 0)
        return (void *)span.start;
    uint64_t address = (uintptr_t)span.start;
    const Allocation *near =
        is_device_address(address) ? allocation_near(address) : allocation_at(span.start);
    if (!near || near->buffer.kind == MEMORY_REGISTERED)
        return (void *)span.start;
    if (on_device(near->buffer.kind) && !machine()->cuda_aware)
        stop_at_span("device-pointer-in-mpi", "is given", near,
                     "This machine's MPI is not CUDA-aware. Copy the data to host memory first.");
    uint64_t offset = address - near->buffer.address;
    if (near->freed)
        stop_at_span("use-after-free", "is given the freed memory of", near, NULL);
    if (offset > near->buffer.size || span.bytes > near->buffer.size - offset)
        stop_at_span("out-of-bounds", "goes outside", near, "MPI counts elements, not bytes.");
    return near->region.bytes + offset;
}

void halolab_sim_blocked_in(const char *call) {
    this_thread.blocked_in = call;
}

const Machine *halolab_sim_machine(void) {
    ENTER_ANYWAY(__func__);
    return machine();
}

void halolab_sim_error(const char *kind, const char *message, const char *advice) {
    ENTER_ANYWAY(__func__);
    Finding finding = {.kind = kind, .severity = SEVERITY_ERROR, .advice = advice};
    locate(&finding, call_site(), "here");
    report(&finding, "%s", message);
}

void halolab_sim_unsupported(const char *what) {
    ENTER_ANYWAY(__func__);
    stop_at_call(NULL, "%s", what);
}
