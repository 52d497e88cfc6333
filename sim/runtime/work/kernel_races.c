#include "sim/runtime/work/kernel_races.h"

#include "sim/runtime/base/finding.h"
#include "sim/runtime/work/kernel_faults.h"
#include "sim/trace/nvshmem_notes.h"

#include <inttypes.h>

static const char *advice_for(const PtxRace *race) {
    if (race->cause == PTX_COPY_PENDING)
        return "The thread that starts an asynchronous copy must commit it and wait for it, as "
               "with "
               "__pipeline_wait_prior. Other threads then need __syncthreads() as well.";
    if (race->cause == PTX_NARROW_SCOPE)
        return "An atomic of block scope, such as atomicAdd_block, holds only among the threads of "
               "one block. Use the plain form.";
    if (race->after_barging)
        return "A wait followed by a store is no lock: two threads can both find it free before "
               "either stores. Take it in one step, as with `while (atomicCAS(lock, 0, 1) != 0)`.";
    if (race->cause == PTX_NOT_ACQUIRED)
        return "The reader learns of the write by a relaxed atomic, which orders nothing else, so "
               "its load may get an old value from a cache. Read the flag with "
               "cuda::memory_order_acquire, or put __threadfence() after it.";
    if (race->cause == PTX_DATA_READ)
        return race->same_block
                   ? "The read may get the old value or the new: `volatile` orders no threads, and "
                     "those of a warp need not run in step. Put __syncthreads() between the two, "
                     "or "
                     "__syncwarp() within a warp."
                   : "The read may get the old value or the new: `volatile` orders no threads. "
                     "Read "
                     "in a later kernel, or put __threadfence() between the write and the flag or "
                     "counter that announces it. If either value will do, read it through "
                     "cuda::atomic_ref.";
    if (race->cause == PTX_COUNT_READ)
        return race->same_block
                   ? "The read gets whatever has been added by then. Put "
                     "__syncthreads() between the atomics and the read."
                   : "The read gets whatever has been added by then, and blocks run in "
                     "any order. Read the sum in a later kernel.";
    if (race->other.atomic)
        return race->same_block
                   ? "Put __syncthreads() between the plain write and the atomics, or make both "
                     "atomic."
                   : "Blocks run in any order. Make the plain write before the launch, as with "
                     "cudaMemset, or make it atomic too.";
    if (race->other.write)
        return "Give each thread a place of its own, or use an atomic such as atomicAdd. Within a "
               "block, __syncthreads() between the two would order them.";
    if (race->space == PTX_SHARED)
        return race->same_warp
                   ? "Put __syncthreads() between the two. The threads of a warp need not run in "
                     "step, with or without `volatile`; if only they share the data, __syncwarp() "
                     "is enough. A loop needs one after its reads too, before the next turn's "
                     "writes."
                   : "Put __syncthreads() between the two. A loop that reuses shared memory needs "
                     "one after the writes, and another after the reads.";
    if (race->after_idle_release)
        return "A flag orders the two only if __threadfence() comes before it is set, and setting "
               "it changes it. Clear it before each launch, or let it count the launches.";
    return "Read from one buffer and write to another, or use an atomic to update one place. "
           "__syncthreads() orders only the threads of a block: between blocks it takes a second "
           "kernel, or __threadfence() and then an atomic.";
}

static const char *verb_for(const PtxRacer *racer) {
    return racer->atomic ? "atomically updates" : racer->write ? "writes" : "reads";
}

static void report_stale_load(const Launch *launch, const Allocation *allocation,
                              const PtxRace *race) {
    Finding finding = {.kind = "kernel-race",
                       .severity = SEVERITY_ERROR,
                       .advice = "A load brings 32 bytes into its SM's cache, and a `volatile` or "
                                 "atomic read of a flag does not empty that. Put __threadfence() "
                                 "after the wait, or read the data through a `volatile` pointer."};
    Phrase first = phrase("%s loads", name_thread(&race->writer.where).text);
    Phrase later = phrase("%s reads", name_thread(&race->other.where).text);
    locate(&finding, site_in_kernel(&race->other.where), later.text);
    locate(&finding, site_in_kernel(&race->writer.where), first.text);
    locate(&finding, launch->site, "launched here");
    locate(&finding, allocation->buffer.site, "allocated here");
    report(&finding,
           "in kernel %s on GPU %d, a thread may get an old value of byte %" PRIu64 " of %s: its "
           "block loaded that byte or a neighbour before it waited for the new one",
           launch->kernel->name, launch->device->index, race->address - allocation->buffer.address,
           describe_allocation(allocation).text);
}

void report_kernel_race(void *context, const PtxRace *race) {
    const Launch *launch = context;
    const Allocation *allocation =
        race->space == PTX_GLOBAL ? allocation_at((void *)(uintptr_t)race->address) : NULL;
    if (allocation && race->cause == PTX_STALE_LOAD)
        return report_stale_load(launch, allocation, race);
    Finding finding = {.kind = allocation ? "kernel-race" : "shared-race",
                       .severity = SEVERITY_ERROR,
                       .advice = advice_for(race)};
    Phrase writer = phrase("%s writes", name_thread(&race->writer.where).text);
    Phrase other = phrase("%s %s", name_thread(&race->other.where).text, verb_for(&race->other));
    locate(&finding, site_in_kernel(&race->writer.where), writer.text);
    locate(&finding, site_in_kernel(&race->other.where), other.text);
    locate(&finding, launch->site, "launched here");
    if (allocation)
        locate(&finding, allocation->buffer.site, "allocated here");
    report(&finding,
           "in kernel %s on GPU %d, one thread writes byte %" PRIu64 " of %s and %s %s it, with "
           "nothing to order them",
           launch->kernel->name, launch->device->index,
           race->address - (allocation ? allocation->buffer.address : 0),
           allocation ? describe_allocation(allocation).text : "shared memory",
           race->cause == PTX_COPY_PENDING ? "a thread"
           : race->same_warp               ? "another of its warp"
           : race->same_block              ? "another of its block"
                                           : "a thread of another block",
           verb_for(&race->other));
}

void report_early_use(void *context, const PtxEarlyUse *use) {
    const Launch *launch = context;
    const PtxTransfer *transfer = use->transfer;
    const Allocation *allocation = allocation_of(transfer->region);
    const char *verb = use->write ? "writes" : "reads";
    Finding finding = {
        .kind = "race",
        .severity = SEVERITY_ERROR,
        .advice = transfer->kind == OPEN_GET || !transfer->write ? NBI_ADVICE
                  : use->write ? "Two puts to one place may arrive in either order, unless a fence "
                                 "or a quiet follows the first and comes before the second."
                               : "A put may still be on its way when its call returns. Complete it "
                                 "with nvshmem_quiet first."};
    Phrase caller = phrase("%s calls it", name_thread(&use->caller).text);
    Phrase user = phrase("%s %s", name_thread(&use->user).text, verb);
    locate(&finding, site_in_kernel(&use->caller), caller.text);
    locate(&finding, site_in_kernel(&use->user), user.text);
    locate(&finding, launch->site, "launched here");
    locate(&finding, allocation->buffer.site, "allocated here");
    report(&finding, "in kernel %s on GPU %d, a thread %s %s that %s may still be %s",
           launch->kernel->name, launch->device->index, verb, describe_allocation(allocation).text,
           transfer->call, transfer->write ? "writing" : "reading");
}

void report_divergent_barrier(void *context, const PtxThread *one, const PtxThread *other,
                              bool skips) {
    const Launch *launch = context;
    Finding finding = {.kind = "divergent-barrier",
                       .severity = SEVERITY_ERROR,
                       .advice =
                           "All threads of a block that have not returned must reach the same "
                           "__syncthreads(). Move it out of the branch, or give every thread "
                           "the same number of turns in the loop."};
    Phrase first = phrase("%s waits here", name_thread(one).text);
    Phrase second = phrase("%s %s here", name_thread(other).text, skips ? "is" : "waits");
    locate(&finding, site_in_kernel(one), first.text);
    locate(&finding, site_in_kernel(other), second.text);
    locate(&finding, launch->site, "launched here");
    report(&finding, "in kernel %s on GPU %d, %s", launch->kernel->name, launch->device->index,
           skips ? "some threads of a block skip a barrier, and carry on after it"
                 : "the threads of a block wait at different barriers");
}

void report_assumed_mask(void *context, const PtxThread *where) {
    const Launch *launch = context;
    Finding finding = {.kind = "assumed-mask",
                       .severity = SEVERITY_WARNING,
                       .advice =
                           "__activemask() gives the lanes that happen to run together, which "
                           "may be fewer than took the branch. Make the mask before the "
                           "branch, with __ballot_sync(0xffffffff, condition)."};
    locate(&finding, site_in_kernel(where), "the mask is taken here");
    locate(&finding, launch->site, "launched here");
    report(&finding,
           "kernel %s shuffles by __activemask(), and never looks at which lanes are in it",
           launch->kernel->name);
}
