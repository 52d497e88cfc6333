#include "sim/runtime/host/task_gpus.h"

#include "sim/runtime/base/finding.h"
#include "sim/runtime/base/own_lock.h"
#include "sim/runtime/host/floating_work.h"
#include "sim/runtime/memory/address_map.h"
#include "sim/runtime/queue/call.h"
#include "sim/runtime/recording/host_accesses.h"
#include "sim/runtime/work/allocator.h"

#include <string.h>

enum { MOST_RELIANCES = 16 };

static _Thread_local LIST(Reliance) own;

// One that has asked for its thread's number, or read a variable of its thread's, may have found
// the data that go with that thread's GPU.
static bool has_gpu_by_luck(void) {
    return floating_work.in_task && any_thread_may_run() && !this_thread.knows_gpu &&
           !watch->own_use.has_read && own.count < MOST_RELIANCES;
}

static void rely(unsigned wrong_gpus) {
    Reliance reliance = {call_site(), phrase("%.40s", this_thread.call), this_thread.device,
                         .wrong_gpus = wrong_gpus & ~(1U << this_thread.device)};
    FOR_EACH (known, own)
        if (known->gpu == reliance.gpu && same_site(&known->site, &reliance.site))
            return;
    if (reliance.wrong_gpus)
        PUSH(own, reliance);
}

static unsigned gpus_that_cannot_reach(const char *argument, size_t size) {
    unsigned gpus = 0;
    for (size_t at = 0; at + sizeof(void *) <= size; at += sizeof(void *)) {
        void *pointer;
        memcpy((void *)&pointer, argument + at, sizeof pointer);
        const Allocation *allocation = allocation_at(pointer);
        for (int gpu = 0; allocation && gpu < machine()->gpu_count; gpu++)
            gpus |= (unsigned)!can_reach(device_at(gpu), allocation) << gpu;
    }
    return gpus;
}

void note_launch_on_current_gpu(const Stream *stream, const Kernel *kernel, void **arguments) {
    if (!has_gpu_by_luck())
        return;
    unsigned wrong_gpus = stream->is_default ? 0 : ~0U;
    for (size_t i = 0; i < kernel->ptx->parameter_count; i++)
        wrong_gpus |= gpus_that_cannot_reach(arguments[i], kernel->ptx->parameters[i].size);
    rely(wrong_gpus);
}

// After work of its own, the task may be waiting for just that, wherever it went.
void note_wait_for_current_gpu(void) {
    if (has_gpu_by_luck() && this_thread.calls == floating_work.calls_before_task + 1)
        rely(~0U);
}

static void report_reliance(const Reliance *reliance, int other_gpu) {
    ENTER_ANYWAY("an OpenMP barrier");
    (void)entered;
    Finding finding = {.kind = "wrong-device",
                       .severity = SEVERITY_ERROR,
                       .advice =
                           "Each thread has its own current GPU, and a task does not get "
                           "that of the code which made it. Call cudaSetDevice inside the task."};
    locate(&finding, reliance->site, "called here");
    report(&finding,
           "%s in an OpenMP task needs GPU %d to be current, but another thread of the team may "
           "run the task, with GPU %d",
           reliance->call.text, reliance->gpu, other_gpu);
}

static void review(const TeamGpus *gpus) {
    FOR_EACH (reliance, gpus->reliances) {
        int gpu = 0;
        while (gpu < MOST_GPUS && !(reliance->wrong_gpus >> gpu & 1 &&
                                    gpus->threads_on[gpu] > (gpu == reliance->makers_gpu)))
            gpu++;
        if (gpu < MOST_GPUS)
            report_reliance(reliance, gpu);
    }
}

// Returns whether the thread is the last, and then leaves the whole team's in `all`.
static bool arrive(TeamGpus *gpus, int threads, TeamGpus *all) {
    static mtx_t lock;
    HOLD(lock);
    gpus->threads_on[this_thread.device]++;
    FOR_EACH (reliance, own) {
        reliance->makers_gpu = this_thread.device;
        PUSH(gpus->reliances, *reliance);
    }
    LIST_FREE(own);
    if (++gpus->arrived < threads)
        return false;
    *all = *gpus;
    *gpus = (TeamGpus){0};
    return true;
}

void team_gpus_arrive(TeamGpus *gpus, int threads) {
    TeamGpus all;
    if (threads > 1 && arrive(gpus, threads, &all)) {
        review(&all);
        LIST_FREE(all.reliances);
    }
}
