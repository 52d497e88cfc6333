// Runs a kernel in the interpreter: at once if it can, and otherwise as a job, in slices.
#include "sim/ptx/exec/grid.h"
#include "sim/runtime/base/finding.h"
#include "sim/runtime/memory/unwritten_values.h"
#include "sim/runtime/queue/kernel_output.h"
#include "sim/runtime/ranks/commons.h"
#include "sim/runtime/recording/live_clock.h"
#include "sim/runtime/work/admission.h"
#include "sim/runtime/work/allocator.h"
#include "sim/runtime/work/flags.h"
#include "sim/runtime/work/kernel_faults.h"
#include "sim/runtime/work/kernel_pieces.h"
#include "sim/runtime/work/kernel_races.h"
#include "sim/runtime/work/kernel_record.h"
#include "sim/runtime/work/library_functions.h"
#include "sim/runtime/work/sharing.h"

#include <stdio.h>
#include <time.h>

enum { GRID_WORKSPACE_BYTES = 64 };
// Another rank takes far longer here than on hardware, which must not use up a kernel's time-out.
enum { PATIENCE_SECONDS = 3 };

typedef struct {
    Launch launch;
    uint8_t *parameters;
    Allocation *workspace;
    PtxLaunch request;
    PtxOutcome outcome;
    LIST(PtxRegion) notes; // while it is parked, its own on each region that it has used
    uint32_t changes_seen;
    time_t changed_at;
    int looks;      // since then
    uint32_t round; // in which it last ran, if it wanted the next
} Run;

static const Launch *volatile in_progress;

const Launch *launch_in_progress(void) {
    return in_progress;
}

PtxRegion *find_region(void *context, uint64_t address) {
    Launch *launch = context;
    Allocation *allocation = allocation_at((void *)(uintptr_t)address);
    if (!allocation || !can_reach(launch->device, allocation))
        return NULL;
    PtxRegion *region = &allocation->region;
    if (!region->read.words) {
        region->read = byte_set_create(region->size);
        region->written = byte_set_create(region->size);
        region->updated = byte_set_create(region->size);
    }
    if (!allocation->in_launch) {
        PUSH(launch->used, allocation);
        check_not_freed_by_owner(allocation, launch->kernel->name);
    }
    if (allocation->shared && !launch->holds_commons) {
        commons_lock();
        launch->holds_commons = true;
    }
    allocation->in_launch = true;
    return region;
}

static void print(void *context, const char *text, size_t length) {
    kernel_output_add(((Launch *)context)->device, text, length);
}

static uint64_t heap_allocate(void *context, uint64_t size) {
    Device *device = ((Launch *)context)->device;
    device->context.heap_used = true;
    const Allocation *allocation = allocation_create(MEMORY_HEAP, device, size ? size : 1);
    return allocation ? allocation->buffer.address : 0;
}

static bool heap_free(void *context, uint64_t address) {
    (void)context;
    Allocation *allocation = allocation_at((void *)(uintptr_t)address);
    if (!allocation || allocation->buffer.kind != MEMORY_HEAP ||
        allocation->buffer.address != address)
        return false;
    allocation_free(allocation);
    return true;
}

static Mark unwritten_loaded(void *context, const PtxThread *where, uint64_t address) {
    return note_unwritten_load(((Launch *)context)->kernel->name, where, address);
}

static Mark absent_lane_read(void *context, const PtxThread *where, int lane) {
    return note_absent_lane(((Launch *)context)->kernel->name, where, lane);
}

static Mark unset_variable_read(void *context, const PtxThread *where) {
    return note_unset_variable(((Launch *)context)->kernel->name, where);
}

static void unwritten_used(void *context, Mark mark, const PtxThread *where, PtxUse use) {
    report_unwritten_use(((Launch *)context)->site, mark, where, use);
}

static uint8_t *pack_arguments(const PtxKernel *kernel, void **arguments) {
    uint8_t *bytes = memset(allocate_aligned(kernel->parameter_bytes), 0, kernel->parameter_bytes);
    for (size_t i = 0; i < kernel->parameter_count; i++)
        memcpy(bytes + kernel->parameters[i].offset, arguments[i], kernel->parameters[i].size);
    return bytes;
}

static bool is_cut_at_flags(const Launch *launch) {
    return launch->kernel->ptx->uses_flags && !is_sampled_run();
}

bool looks_for_races(void) {
    return !checks_are_off() && !is_sampled_run() && !getenv(TIMING_VARIABLE);
}

static void prepare(Run *run) {
    Launch *launch = &run->launch;
    LaunchShape shape = launch->shape;
    if (shape.cooperative)
        run->workspace = allocation_create(MEMORY_VARIABLE, launch->device, GRID_WORKSPACE_BYTES);
    if (run->workspace)
        memset(run->workspace->region.bytes, 0, GRID_WORKSPACE_BYTES);
    run->request = (PtxLaunch){
        .kernel = launch->kernel->ptx,
        .grid = {shape.grid.x, shape.grid.y, shape.grid.z},
        .block = {shape.block.x, shape.block.y, shape.block.z},
        .dynamic_shared_bytes = shape.shared_bytes,
        .parameters = run->parameters,
        .variable_addresses = variable_addresses(launch->kernel->module, launch->device),
        .grid_workspace = run->workspace ? run->workspace->buffer.address : 0,
        .multiprocessors = (unsigned)launch->device->gpu->multiprocessors,
        .resident_blocks = launch->resident,
        .ends_only = is_sampled_run(),
        .may_park = true,
        .is_patient = rank_count() > 1,
        .host = {launch, find_region, report_bad_access, print, heap_allocate, heap_free, NULL,
                 NULL, unwritten_loaded, unwritten_used, launch->pieces ? &kernel_flag_host : NULL,
                 call_library_function, absent_lane_read,
                 .unset_variable_read = unset_variable_read}};
    if (looks_for_races()) {
        run->request.host.race = report_kernel_race;
        run->request.host.divergent_barrier = report_divergent_barrier;
        run->request.host.assumed_mask = report_assumed_mask;
    }
}

static void copy_notes(PtxRegion *to, const PtxRegion *from) {
    to->watched = from->watched;
    to->rewritten = from->rewritten;
    to->read = from->read;
    to->written = from->written;
    to->updated = from->updated;
    to->system_updated = from->system_updated;
    to->reaches = from->reaches;
}

// Other kernels will use the same regions while this one is parked.
static void swap_notes(Run *run, bool parks) {
    for (size_t i = 0; i < run->launch.used.count; i++) {
        Allocation *allocation = run->launch.used.items[i];
        if (i == run->notes.count)
            PUSH(run->notes, {0});
        PtxRegion held = allocation->region;
        copy_notes(&allocation->region, &run->notes.items[i]);
        copy_notes(&run->notes.items[i], &held);
        allocation->in_launch = !parks;
        allocation->parked_users += parks ? 1 : -1;
    }
}

// Returns whether the kernel has ended.
static bool run_slice(Run *run) {
    Launch *launch = &run->launch;
    flags_lock();
    in_progress = launch;
    static uint64_t slices;
    launch->slice = ++slices;
    launch->wants = 0;
    launch->waits_at_once = false;
    *launch->waits_for = '\0';
    if (run->outcome.parked) {
        swap_notes(run, false);
        ptx_resume(&run->outcome);
    } else {
        prepare(run);
        ptx_run(&run->request, &run->outcome);
    }
    in_progress = NULL;
    if (run->outcome.parked)
        swap_notes(run, true);
    note_waiting_blocks(launch, run->outcome.parked ? run->outcome.waiting_blocks : 0);
    if (launch->wants & WANTS_ROUND)
        run->round = rounds_so_far();
    if (launch->holds_commons)
        commons_unlock();
    launch->holds_commons = false;
    flags_unlock();
    return !run->outcome.parked;
}

static void finish(Run *run, Operation *operation) {
    Launch *launch = &run->launch;
    report_outcome(launch, &run->outcome);
    if (run->outcome.forgot_accesses && looks_for_races())
        report_unchecked("a kernel touched too much memory for all of its accesses to be compared",
                         "Check the program on a smaller problem.");
    if (run->outcome.missed_reads)
        report_unchecked("a kernel wrote to a buffer that it seemed only to read, so its earlier "
                         "reads there were not checked for races",
                         "Give the kernel a pointer into that buffer, and store through it.");
    if (launch->fault)
        launch->device->context.fault = launch->fault;
    (is_sampled_run() ? describe_sample : describe_run)(operation, launch, &run->outcome);
    if (run->workspace)
        allocation_free(run->workspace);
}

static void free_run(Run *run) {
    FOR_EACH (region, run->notes)
        ptx_region_free_sets(region);
    LIST_FREE(run->notes);
    LIST_FREE(run->outcome.traffic);
    LIST_FREE(run->launch.used);
    free(run->parameters);
    free(run);
}

static bool is_skipped(const Run *run) {
    return !run->outcome.parked &&
           (run->launch.device->context.fault || getenv(SKIP_KERNELS_VARIABLE));
}

// Whether a kernel that may give up should wait for the other ranks, and not look again yet. Two
// looks tell whether it is one.
static bool bides_its_time(Run *run) {
    if (rank_count() == 1 || !run->outcome.parked || run->outcome.prospect != PTX_COUNTING)
        return false;
    if (run->changes_seen != changes_so_far() || !run->changed_at) {
        run->changes_seen = changes_so_far();
        run->changed_at = time(NULL);
        run->looks = 0;
    }
    run->request.is_patient = time(NULL) - run->changed_at <= PATIENCE_SECONDS;
    return run->request.is_patient && run->looks++ >= 2;
}

static bool sleeps_until_next_round(const Run *run) {
    bool sleeps = run->outcome.parked && run->outcome.prospect == PTX_STUCK &&
                  !run->outcome.polls && run->launch.wants & WANTS_ROUND &&
                  !run->launch.waits_at_once && run->round == rounds_so_far();
    if (sleeps)
        hurry_standstill();
    return sleeps;
}

static bool advance(Job *job, void *state) {
    Run *run = state;
    Launch *launch = &run->launch;
    bool runs = !is_skipped(run);
    if (runs && !run->outcome.parked && !may_start(launch))
        return false;
    if (runs && !launch->pieces && is_cut_at_flags(launch))
        kernel_pieces_start(launch, job);
    if (runs && (sleeps_until_next_round(run) || bides_its_time(run) || !run_slice(run))) {
        job->is_hopeful = run->outcome.prospect <= PTX_COUNTING;
        return false;
    }
    Operation piece = piece_begin(job);
    if (runs)
        finish(run, &piece);
    if (launch->pieces)
        kernel_pieces_finish(launch, &piece);
    else
        piece_record_whole(job, &piece);
    free_run(run);
    return true;
}

static void explain(const void *state, Blockage *blockage) {
    const Run *run = state;
    const Launch *launch = &run->launch;
    const PtxThread *where = &run->outcome.where;
    snprintf(blockage->who, sizeof blockage->who, "kernel %s on GPU %d", launch->kernel->name,
             launch->device->index);
    if (!run->outcome.parked)
        return explain_delay(launch, blockage);
    snprintf(blockage->file, sizeof blockage->file, "%s", where->line.file ? where->line.file : "");
    blockage->may_give_up = run->outcome.prospect == PTX_TIRELESS;
    blockage->line = where->line.line;
    blockage->wants = launch->wants;
    const char *what = *launch->waits_for ? launch->waits_for : "polls a flag";
    const char *advice = *launch->waits_for && launch->advice
                             ? launch->advice
                             : "Whatever sets the flag must be able to run meanwhile: in another "
                               "stream, and enqueued before the host waits.";
    if (run->outcome.blocks_wait) {
        snprintf(blockage->what, sizeof blockage->what,
                 "%s, while only %u of its %.0f blocks fit on the GPU and the rest cannot start",
                 what, launch->resident, volume(launch->shape.grid));
        advice = "Blocks can wait for each other only if all are resident. Size the grid with "
                 "cudaOccupancyMaxActiveBlocksPerMultiprocessor and launch it with "
                 "cudaLaunchCooperativeKernel, or end the kernel at the barrier.";
    } else {
        snprintf(blockage->what, sizeof blockage->what, "%s", what);
    }
    snprintf(blockage->advice, sizeof blockage->advice, "%s", advice);
}

void launch_kernel(Stream *stream, const KernelCall *call) {
    static const JobKind kind = {advance, explain};
    Run *run = NEW(Run);
    run->launch = (Launch){.kernel = call->kernel,
                           .device = stream->device,
                           .site = call_site(),
                           .shape = call->shape,
                           .resident = (unsigned)blocks_at_once(stream->device, call)};
    run->parameters = pack_arguments(call->kernel->ptx, call->arguments);
    Operation operation = stream_begin(stream, OPERATION_KERNEL);
    operation.name = call->kernel->name;
    bool runs = !is_skipped(run);
    if (is_cut_at_flags(&run->launch))
        flags_are_in_use = true;
    if (follows_held(&operation) ||
        (runs && (is_cut_at_flags(&run->launch) || !may_start(&run->launch) || !run_slice(run)))) {
        job_start(stream, &operation, &kind, run);
        return;
    }
    if (runs)
        finish(run, &operation);
    if (runs && !is_sampled_run())
        clock_run(&operation);
    stream_finish(stream, &operation);
    free_run(run);
}
