#include "sim/runtime/memory/unwritten_origins.h"

#include "sim/ptx/program/program.h"
#include "sim/runtime/base/finding.h"
#include "sim/runtime/base/this_thread.h"
#include "sim/runtime/memory/address_map.h"
#include "sim/runtime/memory/host_buffers.h"

#include <inttypes.h>
#include <stdio.h>

// The first load of some never-written bytes: by a kernel's line, or by a copy.
typedef struct {
    Site line, call;
    char actor[96];
    Phrase memory;
    const char *advice;
    Buffer
        buffer; // all zero for memory that CUDA did not allocate, and but a site for another rank's
    uint64_t offset;
} UnwrittenOrigin;

// Marks number these from 1. Further ones share the last.
static UnwrittenOrigin origins[MARK_ORIGIN + 1];
static Mark origin_count;

typedef struct {
    const char *name, *advice;
    const Allocation *allocation; // or else it has a name
    Site site;                    // where another rank allocated it
} Memory;

static const Memory shared_memory = {
    "shared memory",
    .advice = "Shared memory starts with whatever was left there. Fill every slot that is read, "
              "even from threads that have no data, and then wait at __syncthreads()."};
static const Memory local_memory = {
    "its thread's local variables",
    .advice = "A local array starts with whatever was left there. Give it a first value, as in "
              "`float sums[8] = {0}`."};
static const Memory unset_variable = {
    "a local variable",
    .advice = "A variable starts with whatever was left in its register, and each thread has its "
              "own. Give it a first value, as in `float sum = 0`. A value that one thread sets for "
              "its block needs __shared__."};
static const Memory host_heap = {
    "its source, from malloc or new",
    .advice = "malloc and new do not clear memory, though it often holds zeros. Fill all that is "
              "copied, or use calloc."};
static const Memory host_local = {
    "its source, a local variable",
    .advice = "A local variable starts with whatever was left there. Fill all that is copied, or "
              "give it a first value, as in `float sums[8] = {0}`."};

static const Memory absent_lane = {
    "its warp",
    .advice =
        "CUDA leaves that value undefined, though it is often 0. Keep every lane in the "
        "shuffle, with a neutral value if it has no data, or ignore what comes from the others."};

static Memory memory_of(const Allocation *allocation) {
    if (allocation->is_symmetric)
        return (Memory){
            .allocation = allocation,
            .advice = "nvshmem_malloc does not clear memory, as nvshmem_calloc does. Either this "
                      "reads the wrong "
                      "bytes, or the put, copy or kernel that was to write them has missed them."};
    if (allocation->buffer.kind == MEMORY_REGISTERED)
        return (Memory){.allocation = allocation,
                        .advice = "malloc and new do not clear memory, and nor does registering "
                                  "it. Fill all that is read, or use calloc."};
    return (Memory){
        .allocation = allocation,
        .advice = on_device(allocation->buffer.kind)
                      ? "cudaMalloc does not clear memory. Either this reads the wrong bytes, or "
                        "the copy, fill or kernel that was to write them has missed them."
                      : "CUDA does not clear pinned or managed memory, though it often holds "
                        "zeros. Either this reads the wrong bytes, or the code that was to write "
                        "them has missed them."};
}

static Mark origin_at(Site line, Site call, const char *actor, Memory memory, uint64_t offset) {
    const Buffer *buffer =
        memory.allocation ? &memory.allocation->buffer : &(Buffer){.site = memory.site};
    for (Mark mark = origin_count; mark > 0; mark--) {
        const UnwrittenOrigin *known = &origins[mark];
        if (same_site(&known->line, &line) && same_site(&known->call, &call) &&
            same_site(&known->buffer.site, &buffer->site) &&
            known->buffer.device == buffer->device && known->advice == memory.advice)
            return mark;
    }
    if (origin_count < MARK_ORIGIN) {
        UnwrittenOrigin *origin = &origins[++origin_count];
        Phrase name =
            memory.allocation ? describe_allocation(memory.allocation) : phrase("%s", memory.name);
        *origin = (UnwrittenOrigin){line, call, "", name, memory.advice, *buffer, offset};
        snprintf(origin->actor, sizeof origin->actor, "%s", actor);
    }
    return origin_count;
}

static Mark origin_in_kernel(const char *kernel, const PtxThread *where, Memory memory,
                             uint64_t offset) {
    char actor[sizeof origins->actor];
    snprintf(actor, sizeof actor, "kernel %s", kernel);
    return origin_at((Site){.file = where->line.file, .line = where->line.line}, call_site(), actor,
                     memory, offset);
}

Mark note_unwritten_load(const char *kernel, const PtxThread *where, uint64_t address) {
    Allocation *allocation = allocation_at((void *)(uintptr_t)address);
    if (allocation && is_host_buffer(allocation))
        host_buffers_settle(allocation);
    return origin_in_kernel(kernel, where,
                            allocation                         ? memory_of(allocation)
                            : space_of(address) == SPACE_LOCAL ? local_memory
                                                               : shared_memory,
                            allocation ? address - allocation->buffer.address : (uint32_t)address);
}

Mark note_absent_lane(const char *kernel, const PtxThread *where, int lane) {
    return origin_in_kernel(kernel, where, absent_lane, (uint64_t)lane);
}

Mark note_unset_variable(const char *kernel, const PtxThread *where) {
    return origin_in_kernel(kernel, where, unset_variable, 0);
}

UnwrittenSource source_of_mark(Mark mark) {
    const UnwrittenOrigin *origin = &origins[mark & MARK_ORIGIN];
    return (UnwrittenSource){origin->memory, origin->offset, portable_site_of(origin->buffer.site)};
}

Mark mark_for_other_rank(const char *sender, const PortableSite *call,
                         const UnwrittenSource *source) {
    Memory memory = {source->memory.text,
                     "New memory is not cleared. Either this sends the wrong bytes, or the code "
                     "that was to write them has missed them.",
                     .site = site_of(&source->allocated)};
    return origin_at((Site){0}, site_of(call), sender, memory, source->offset);
}

Mark mark_for_call(const Allocation *allocation, uint64_t offset) {
    return origin_at((Site){0}, call_site(), this_thread.call, memory_of(allocation), offset);
}

Mark mark_for_plain_source(bool is_local, uint64_t offset) {
    return origin_at((Site){0}, call_site(), this_thread.call, is_local ? host_local : host_heap,
                     offset);
}

// After an error, work that should have written the bytes may not have run.
static void report_use(Mark mark, const char *outcome, const Location *uses, size_t count) {
    if (has_reported_error_besides(UNWRITTEN_VALUE))
        return;
    const UnwrittenOrigin *origin = &origins[mark & MARK_ORIGIN];
    bool is_shuffled = origin->advice == absent_lane.advice,
         is_variable = origin->advice == unset_variable.advice;
    Finding finding = {.kind = is_shuffled ? "undefined-shuffle" : UNWRITTEN_VALUE,
                       .severity = is_shuffled ? SEVERITY_WARNING : SEVERITY_ERROR,
                       .advice = origin->advice};
    locate(&finding, origin->line,
           is_shuffled   ? "the shuffle"
           : is_variable ? "the first use"
                         : "the first load");
    locate(&finding, origin->call, origin->line.file ? "launched here" : "first read here");
    for (size_t i = 0; i < count; i++)
        if (!same_site(&uses[i].site, &origin->call))
            locate(&finding, uses[i].site, uses[i].note);
    locate(&finding, origin->buffer.site, "allocated here");
    if (is_variable)
        return report(&finding, "%s uses a variable that its thread has not set, and the value %s",
                      origin->actor, outcome);
    report(&finding, "%s reads %s %" PRIu64 " of %s, which %s, and the value %s", origin->actor,
           is_shuffled ? "lane" : "byte", origin->offset, origin->memory.text,
           is_shuffled ? "takes no part in the shuffle" : "nothing has written", outcome);
}

void report_unwritten_use(Site launch, Mark mark, const PtxThread *where, PtxUse use) {
    static const char *const outcomes[] = {[PTX_USE_BRANCH] = "decides a branch",
                                           [PTX_USE_ADDRESS] = "goes into an address",
                                           [PTX_USE_HOST] = "reaches the host"};
    const Location uses[] = {{{.file = where->line.file, .line = where->line.line}, "used here"},
                             {launch, "launched here"}};
    report_use(mark, outcomes[use], uses, COUNT_OF(uses));
}

void report_unwritten_read(Mark mark, Site copy, Site site) {
    const Location uses[] = {{copy, "copied to the host here"}, {site, "read by the host here"}};
    report_use(mark, "reaches the host", uses, COUNT_OF(uses));
}

void report_unwritten_term(const char *call, const PortableSite *place,
                           const UnwrittenSource *source) {
    report_use(mark_for_other_rank(call, place, source), "goes into a reduction", NULL, 0);
}

void report_unwritten_on_host(const Allocation *allocation, uint64_t offset, Site site) {
    report_use(origin_at((Site){0}, site, "host code", memory_of(allocation), offset),
               "may be anything", NULL, 0);
}

// Only a warning, since the read may be a loop that copies the whole block.
void report_undelivered(Site allocated, uint64_t offset, Site site) {
    if (has_reported_error_besides(""))
        return;
    Finding finding = {.kind = "partly-filled",
                       .severity = SEVERITY_WARNING,
                       .advice = "Unless the value is only being moved, check the size and offset "
                                 "of that call: CUDA counts bytes, and MPI elements."};
    locate(&finding, site, "read here");
    locate(&finding, allocated, "allocated here");
    report(&finding,
           "host code reads byte %" PRIu64 " of a block from malloc or new, which nothing "
           "has written; a copy or a message has filled only another part of it",
           offset);
}

void report_computed(const Stretches *stretches, const char *outcome, const char *note) {
    Mark reported = 0;
    FOR_EACH (stretch, *stretches) {
        if (stretch->mark & MARK_COMPUTED && stretch->mark != reported)
            report_use(reported = stretch->mark, outcome, &(Location){call_site(), note}, 1);
    }
}
