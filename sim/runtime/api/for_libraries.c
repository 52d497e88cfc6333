#include "sim/runtime/api/for_libraries.h"

#include "sim/clock/demand.h"
#include "sim/clock/network.h"
#include "sim/ptx/bytes/host_poison.h"
#include "sim/runtime/base/call_stack.h"
#include "sim/runtime/base/finding.h"
#include "sim/runtime/base/process.h"
#include "sim/runtime/base/wait_after_error.h"
#include "sim/runtime/host/floating_work.h"
#include "sim/runtime/host/heap.h"
#include "sim/runtime/host/timers.h"
#include "sim/runtime/host/turns.h"
#include "sim/runtime/memory/address_map.h"
#include "sim/runtime/memory/heap_blocks.h"
#include "sim/runtime/memory/overflow.h"
#include "sim/runtime/memory/stored_reals.h"
#include "sim/runtime/memory/unwritten_values.h"
#include "sim/runtime/recording/host_accesses.h"
#include "sim/runtime/recording/live_clock.h"
#include "sim/runtime/recording/operation.h"
#include "sim/runtime/recording/threads.h"
#include "sim/runtime/work/allocator.h"

#include <stdio.h>
#include <unistd.h>

static LocatedBytes located(const void *pointer) {
    Allocation *allocation = allocation_at(pointer);
    return (LocatedBytes){allocation, allocation
                                          ? allocation->region.bytes +
                                                ((uintptr_t)pointer - allocation->buffer.address)
                                          : (uint8_t *)pointer};
}

static void add_spans(Operation *operation, const HostCall *call, bool write) {
    const HostSpans *spans = write ? &call->written : &call->read;
    size_t before = operation->footprints.count;
    uint64_t passed = 0;
    FOR_EACH (span, *spans) {
        LocatedBytes place = located(span->start);
        const Buffer *buffer = place.allocation ? &place.allocation->buffer : &(Buffer){0};
        if (operation->footprints.count == before ||
            LAST(operation->footprints).buffer != buffer->id)
            PUSH(operation->footprints, {.buffer = buffer->id, .write = write});
        uint64_t offset = (uintptr_t)span->start - buffer->address;
        bool fits = !place.allocation || span->bytes <= buffer->size - offset;
        Stretches unwritten = fits && !write ? follow_send(place, span->bytes) : (Stretches){0};
        if (fits && write && call->kind != OPERATION_RECEIVE) // the message may be shorter
            follow_fill(place, span->bytes);
        if (call->holes)
            holes_add(call->holes, passed, &unwritten);
        if (call->holes && call->kind == OPERATION_COLLECTIVE && !write && !place.allocation)
            call->holes->summary.has_others |= any_poisoned_word(place.bytes, span->bytes);
        LIST_FREE(unwritten);
        passed += span->bytes;
        Footprint *footprint = &LAST(operation->footprints);
        footprint->bytes += span->bytes;
        byte_ranges_add(&footprint->ranges, offset, span->bytes);
    }
}

static void add_use(Operation *operation, const WindowUse *use) {
    Footprint footprint = {buffer_alias(*use->buffer), use->writes, .atomic = use->atomic};
    FOR_EACH (piece, *use->pieces) {
        uint64_t address = (uintptr_t)use->base + (uintptr_t)piece->start;
        footprint.bytes += piece->bytes;
        byte_ranges_add(&footprint.ranges, address - use->buffer->address, piece->bytes);
    }
    PUSH(operation->footprints, footprint);
}

Stamp halolab_sim_record(const HostCall *call) {
    ENTER_ANYWAY(call->name);
    if (entered != cudaSuccess)
        return (Stamp){.rank = this_rank()};
    Operation operation = operation_begin(call->kind, this_thread.device, HOST);
    if (call->place)
        *call->place = portable_site_of(call_site());
    operation.request = call->request;
    operation.peer = call->peer;
    operation.busy = call->busy;
    operation.buffered_bytes = call->buffered_bytes;
    operation.attached_bytes = call->attached_bytes;
    if (call->use)
        add_use(&operation, call->use);
    if (call->real_type && call->read.count > 0)
        stored_reals_check(call->read.items[0].start, call->real_bytes, call->real_type,
                           call->reduces);
    add_spans(&operation, call, false);
    add_spans(&operation, call, true);
    for (size_t i = 0; i < call->after_count; i++)
        PUSH(operation.remote, call->after[i]);
    if (call->aside)
        return (Stamp){this_rank(), operation_record(&operation).operation, this_thread.now.time};
    for (size_t i = 0; i < call->after_count; i++)
        clock_reach(call->after[i].time);
    clock_reach(call->until);
    if (call->kind == OPERATION_HOST)
        clock_spend(operation.busy = host_code_seconds(machine(), bytes_moved(&operation)));
    clock_spend(call_seconds(machine(), &operation, NULL));
    operation.end = this_thread.now.time;
    if (call->kind == OPERATION_SEND) {
        operation.start = this_thread.now.time;
        clock_run(&operation);
    }
    Moment end = operation_record(&operation);
    this_thread.now.operation = end.operation;
    // So that a thread which meets this one next does not wait for the message to leave.
    if (call->kind == OPERATION_SEND)
        this_thread.latest = 0;
    return (Stamp){this_rank(), end.operation, end.time};
}

void halolab_sim_note(const char *name) {
    static _Thread_local const char *last_name;
    static _Thread_local OperationId last;
    if (name == last_name && last == this_thread.latest)
        return;
    last_name = name;
    last = halolab_sim_record(&(HostCall){OPERATION_NOTE, name, .aside = true}).operation;
}

bool halolab_sim_any_thread_may_run(void) {
    return any_thread_may_run();
}

bool halolab_sim_has_several_threads(void) {
    return has_several_threads();
}

enum { MOST_SAMPLED_MESSAGE = 64 << 20 };

// Real MPI would crash here, or corrupt memory.
static void report_memory(const char *kind, const char *how, const char *memory, Site allocated,
                          const char *advice) {
    Finding finding = {.kind = kind, .severity = SEVERITY_ERROR, .advice = advice};
    locate(&finding, call_site(), "called here");
    locate(&finding, allocated, "allocated here");
    report(&finding, "%s %s %s", this_thread.call, how, memory);
}

static _Noreturn void stop_at_memory(const char *kind, const char *how, const char *memory,
                                     Site allocated, const char *advice) {
    report_memory(kind, how, memory, allocated, advice);
    fflush(stdout);
    _exit(1);
}

static _Noreturn void stop_at_span(const char *kind, const char *how, const Allocation *near,
                                   const char *advice) {
    stop_at_memory(kind, how, describe_allocation(near).text, near->buffer.site, advice);
}

static const char *explain_count(HostBytes span, size_t elements, uint64_t offset) {
    return format_string("It names %s of %zu bytes each, which makes %s, from byte %lld. "
                         "MPI counts elements of the call's datatype, not bytes or floats.",
                         counted(elements, "element").text, span.bytes / elements,
                         human_bytes((double)span.bytes).text, (long long)offset);
}

void halolab_sim_follow_heap(void) {
    follow_every_heap_block();
}

HostObject halolab_sim_block_at(const void *address) {
    HeapBlock block = heap_block_at(address);
    return (HostObject){{block.start, block.size}, .site = block.site};
}

// A scalar of too small a type seldom crashes a real run, so this one goes on to its other
// findings.
void halolab_sim_report_overrun(const char *call, HostBytes span, size_t elements,
                                const HostObject *object) {
    ENTER_ANYWAY(call);
    Phrase size = human_bytes((double)object->bytes.bytes);
    bool goes_on = object->name && span.bytes <= sizeof(uint64_t);
    (goes_on ? report_memory : stop_at_memory)(
        "out-of-bounds", "goes past the end of",
        object->name ? format_string("the variable `%s`, of %s", object->name, size.text)
                     : format_string("a host buffer of %s", size.text),
        object->site,
        explain_count(span, elements, (uintptr_t)span.start - (uintptr_t)object->bytes.start));
}

// Real MPI would move all of it. So a sampled run ends at its first large message, once the other
// ranks have had theirs looked at.
static void check_sampled_message(HostBytes span, const Allocation *near) {
    uint64_t offset = near ? (uintptr_t)span.start - near->buffer.address : 0;
    if (near && (offset > near->buffer.size || span.bytes > near->buffer.size - offset))
        report_wild_range();
    else if ((near || check_host_range(span.start, span.bytes)) &&
             span.bytes < MOST_SAMPLED_MESSAGE)
        return;
    linger_for_ranks();
    _exit(0);
}

void *halolab_sim_bytes(const char *call, HostBytes span, size_t elements) {
    ENTER_ANYWAY(call);
    if (entered != cudaSuccess || span.bytes == 0)
        return (void *)span.start;
    uint64_t address = (uintptr_t)span.start;
    const Allocation *near =
        is_device_address(address) ? allocation_near(address) : allocation_at(span.start);
    if (is_sampled_run())
        check_sampled_message(span, near);
    if (!near || near->buffer.kind == MEMORY_REGISTERED)
        return (void *)span.start;
    if (on_device(near->buffer.kind) && !machine()->cuda_aware)
        stop_at_span("device-pointer-in-mpi", "is given", near,
                     "This machine's MPI is not CUDA-aware. Copy the data to host memory first.");
    uint64_t offset = address - near->buffer.address;
    if (near->freed)
        stop_at_span("use-after-free", "is given the freed memory of", near, NULL);
    if (offset > near->buffer.size || span.bytes > near->buffer.size - offset)
        stop_at_span("out-of-bounds", "goes outside", near, explain_count(span, elements, offset));
    return near->region.bytes + offset;
}

BufferName halolab_sim_buffer_at(const void *pointer) {
    ENTER_ANYWAY(__func__);
    return name_of_buffer(allocation_at(pointer));
}

void *halolab_sim_lend(const BufferName *buffer, const void *base, const HostSpans *pieces,
                       bool to_overwrite, Holes *holes) {
    ENTER_ANYWAY("a one-sided call");
    LocatedBytes start = located(base);
    bool is_cudas = buffer->kind != MEMORY_PAGEABLE && buffer->kind != MEMORY_REGISTERED;
    if (is_cudas &&
        (!start.allocation || name_of_buffer(start.allocation).buffer != buffer->buffer))
        return NULL;
    uint64_t passed = 0;
    FOR_EACH (piece, *pieces) {
        LocatedBytes place = {start.allocation, start.bytes + (uintptr_t)piece->start};
        Stretches unwritten = holes ? follow_send(place, piece->bytes) : (Stretches){0};
        holes_add(holes, passed, &unwritten);
        LIST_FREE(unwritten);
        if (to_overwrite)
            follow_fill(place, piece->bytes);
        passed += piece->bytes;
    }
    return start.bytes;
}

void halolab_sim_leave_holes(const Delivered *delivered, const void *base,
                             const HostSpans *pieces) {
    ENTER_ANYWAY(__func__);
    if (delivered->are_put)
        this_thread.site = site_of(delivered->place);
    uint64_t passed = 0;
    FOR_EACH (piece, *pieces) {
        holes_leave(delivered, passed, located((void *)((uintptr_t)base + (uintptr_t)piece->start)),
                    piece->bytes);
        passed += piece->bytes;
    }
}

void halolab_sim_report_holes(const char *call, const PortableSite *place,
                              const HoleSummary *holes) {
    ENTER_ANYWAY(call);
    report_unwritten_term(call, place, &holes->source);
}

void halolab_sim_takes(HostBytes memory) {
    ENTER_ANYWAY(__func__);
    if (watch != &no_watch)
        host_takes(call_site(), 0, memory.start, memory.bytes);
}

void halolab_sim_gives_back(HostBytes memory) {
    ENTER_ANYWAY(__func__);
    if (watch != &no_watch)
        host_gives_back(NULL, memory.start, memory.bytes);
    thread_record_pending();
}

FrameId halolab_sim_borrows(HostBytes memory) {
    return frame_lend(memory.start, memory.bytes);
}

bool halolab_sim_has_returned(FrameId frame) {
    return frame_has_returned(frame);
}

void halolab_sim_stores(void *place, size_t size) {
    if (watch != &no_watch)
        host_access_by_call(program_stack(), place, size);
}

static void warn_of_pieces(size_t pieces) {
    const Overheads *costs = &machine()->overheads;
    char *advice = format_string(
        "MPI may move each piece with a copy of its own, which would take about %s here. The "
        "simulated time is that of an MPI which packs with a kernel. Pack them with your own.",
        human_seconds((double)pieces * (costs->copy_call + costs->copy_latency + costs->wake))
            .text);
    Finding finding = {.kind = "strided-message", .severity = SEVERITY_WARNING, .advice = advice};
    locate(&finding, call_site(), "called here");
    report(&finding, "%s is given a datatype that cuts device memory into %zu pieces",
           this_thread.call, pieces);
    free(advice);
}

// The best that an MPI does: it describes the pieces to the GPU, and waits for one kernel.
void halolab_sim_pack(const char *call, const HostSpans *pieces, bool unpacks) {
    enum { SECTOR_BYTES = 32, MANY_PIECES = 1024 };
    ENTER_ANYWAY(call);
    const Allocation *allocation = entered ? NULL : allocation_at(pieces->items[0].start);
    if (!allocation || !on_device(allocation->buffer.kind))
        return;
    if (pieces->count >= MANY_PIECES)
        warn_of_pieces(pieces->count);
    size_t traffic = 0;
    FOR_EACH (piece, *pieces)
        traffic += round_up(piece->bytes, SECTOR_BYTES) + piece->bytes;
    const Overheads *costs = &machine()->overheads;
    Operation note = operation_begin(OPERATION_NOTE, this_thread.device, HOST);
    note.name = unpacks ? "unpacking" : "packing";
    note.busy = costs->copy_call + costs->launch + costs->kernel_latency + costs->wake +
                fill_cost(machine(), allocation->buffer.device, (double)traffic).seconds;
    clock_spend(note.busy);
    note.end = this_thread.now.time;
    operation_record(&note);
}

void halolab_sim_look_away(void) {
    host_accesses_pause(true);
}

void halolab_sim_blocked_in(const char *call) {
    this_thread.blocked_in = call;
    turns_set_blocked(call != NULL);
}

const char *halolab_sim_tested_function(void) {
    return this_thread.returned_from;
}

const Machine *halolab_sim_machine(void) {
    ENTER_ANYWAY(__func__);
    return machine();
}

double halolab_sim_time(void) {
    return program_time();
}

PortableSite halolab_sim_site(void) {
    ENTER_ANYWAY(__func__);
    return portable_site_of(call_site());
}

void halolab_sim_report(const char *kind, const char *message, const char *advice,
                        const Remark *remarks, int count) {
    ENTER_ANYWAY(__func__);
    Finding finding = {.kind = kind, .severity = SEVERITY_ERROR, .advice = advice};
    for (int i = 0; i < count; i++)
        locate(&finding, site_of(&remarks[i].place), remarks[i].note);
    report(&finding, "%s", message);
}

void halolab_sim_error(const char *kind, const char *message, const char *advice) {
    ENTER_ANYWAY(__func__);
    Finding finding = {.kind = kind, .severity = SEVERITY_ERROR, .advice = advice};
    locate(&finding, call_site(), "here");
    report(&finding, "%s", message);
}

void halolab_sim_unchecked(const char *what, const char *advice) {
    ENTER_ANYWAY(__func__);
    report_unchecked(what, advice);
}

void halolab_sim_unsupported(const char *what) {
    ENTER_ANYWAY(__func__);
    stop_at_call(NULL, "%s", what);
}
