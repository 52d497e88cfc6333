#include "grader/judge/timed_work.h"

#include "grader/judge/steady_state.h"
#include "grader/lab/limit.h"
#include "sim/clock/schedule.h"

#include <math.h>

// However little a kernel does, it waits for memory a few times.
#define SHORTEST_KERNEL_SECONDS 2e-6
#define SMALLEST_SHARE 1e-3
// In fields: the set-up may fill both buffers, with their halos, and each fetch one.
#define MOST_REARRANGED 5.0

// From the first kernel that starts in the stretch to the last, which closes it.
static TimedWork steady_work(const Trial *trial) {
    const Trace *trace = &trial->trace;
    Stretch stretch = steady_stretch(trial);
    TimedWork work = {0};
    FOR_EACH (kernel, trace->operations) {
        if (kernel->kind != OPERATION_KERNEL || kernel->start < stretch.start ||
            kernel->start > stretch.end)
            continue;
        if (!work.opening || kernel->start < work.opening->start)
            work.opening = kernel;
        if (!work.closing || kernel->start > work.closing->start)
            work.closing = kernel;
    }
    FOR_EACH (operation, trace->operations)
        if (work.opening && work.closing && operation->end > work.opening->start &&
            operation->start < work.closing->start)
            PUSH(work.operations, operation);
    return work;
}

TimedWork timed_work(const Trial *trial) {
    const Trace *trace = &trial->trace;
    if (trial_is_whole_program(trial))
        return steady_work(trial);
    const Operation *opening[MOST_RANKS] = {0}, *closing[MOST_RANKS] = {0};
    FOR_EACH (mark, trace->operations) {
        if (mark->kind != OPERATION_MARK)
            continue;
        if (equal(mark->name, "work")) {
            opening[mark->rank] = mark;
            closing[mark->rank] = NULL;
        } else if (!closing[mark->rank]) {
            closing[mark->rank] = mark;
        }
    }
    TimedWork work = {.opening = opening[0], .closing = closing[0]};
    FOR_EACH (operation, trace->operations) {
        const Operation *first = opening[operation->rank], *last = closing[operation->rank];
        if (first && last && operation > first && operation < last)
            PUSH(work.operations, operation);
    }
    return work;
}

double touched_locally(const Operation *operation, const Footprint *footprint,
                       const Buffer *buffer) {
    bool local = is_own(operation, buffer) || buffer->kind == MEMORY_MANAGED;
    return bytes_if(local && is_programs_kernel(operation), footprint);
}

static double written_locally(const Operation *operation, const Footprint *footprint,
                              const Buffer *buffer) {
    return footprint->write ? touched_locally(operation, footprint, buffer) : 0;
}

double computed_by(const Trial *trial, const Operation *operation) {
    bool on_cpu = setting(&trial->settings, "threads") > 0;
    return count_in(&trial->trace, operation, on_cpu ? written_by_threads : written_locally);
}

static bool is_named_in(const Operations *operations, const char *name) {
    FOR_EACH (operation, *operations)
        if (equal((*operation)->name, name))
            return true;
    return false;
}

// By kernels that no call for steps ever launches, such as one that pads rows.
static double rearranged_bytes(const Trial *trial) {
    Operations working = operations_in(&(Scope){.trial = trial, .phase = "work"});
    double bytes = 0;
    FOR_EACH (operation, trial->trace.operations)
        if (operation->kind == OPERATION_KERNEL && !is_named_in(&working, operation->name))
            bytes += computed_by(trial, operation);
    LIST_FREE(working);
    return bytes;
}

// A pass that takes two steps at once writes less than they would, and a set-up may write the
// field. Neither counts on its own.
double units_done_elsewhere(const ProblemKind *problem, const Trial *trial) {
    if (trial_is_whole_program(trial))
        return 0;
    double inside = 0, everywhere = 0;
    TimedWork work = timed_work(trial);
    FOR_EACH (operation, work.operations)
        inside += computed_by(trial, *operation);
    LIST_FREE(work.operations);
    FOR_EACH (operation, trial->trace.operations)
        everywhere += computed_by(trial, operation);
    Settings variables = size_variables(problem, &trial->settings);
    double unit = setting(&variables, "output_bytes");
    double untimed_units = 1 + fmin(rearranged_bytes(trial) / unit, MOST_REARRANGED);
    return fmin(problem->judge.timed_units(&trial->settings) - inside / unit,
                (everywhere - inside) / unit - untimed_units);
}

double timed_seconds(const Trial *trial, double thread_rate) {
    if (trial_is_whole_program(trial))
        return steady_seconds_of(trial);
    bool shares[MOST_RANKS] = {false};
    double written = 0, sharers = 0;
    TimedWork work = timed_work(trial);
    FOR_EACH (operation, work.operations) {
        int thread = (*operation)->team_thread;
        written += computed_by(trial, *operation);
        if (equal((*operation)->name, SHARED_WORK) && thread >= 0 && thread < MOST_RANKS) {
            sharers += !shares[thread];
            shares[thread] = true;
        }
    }
    LIST_FREE(work.operations);
    return sharers > 0 && setting(&trial->settings, "threads") > 0
               ? 2 * written / sharers / thread_rate
               : phase_seconds(&trial->trace, "work");
}

void time_by_cells_written(Trial *trial, double thread_rate) {
    FOR_EACH (operation, trial->trace.operations)
        if (operation->kind == OPERATION_HOST)
            operation->busy = 2 * computed_by(trial, operation) / thread_rate;
    schedule_trace(&trial->trace, &trial->machine);
}

// A standard kernel that waits for a link leaves the rest of its GPU to others.
static double link_seconds(const Trial *trial, const Operation *kernel) {
    const Machine *machine = &trial->machine;
    double seconds = 0;
    FOR_EACH (footprint, kernel->footprints) {
        const Buffer *buffer = &trial->trace.buffers.items[footprint->buffer];
        int gpu = kernel->device, peer = on_device(buffer->kind) ? buffer->device : HOST;
        if (footprint->afar || gpu < 0 || peer < 0 || gpu >= MOST_GPUS || peer >= MOST_GPUS)
            continue;
        double rate = machine->link_rate[gpu][peer];
        if (rate > 0 && peer != gpu)
            seconds = fmax(seconds, (double)footprint->bytes * machine->scale / rate);
    }
    return seconds;
}

static KernelCost standard_cost(const Trial *trial, const Operation *kernel) {
    const Machine *machine = &trial->machine;
    double rate = memory_rate_of(machine, kernel->node, kernel->device) / machine->scale;
    double busy = count_in(&trial->trace, kernel, touched_locally) / (STANDARD_PACE * rate);
    double seconds = fmax(fmax(busy, link_seconds(trial, kernel)), SHORTEST_KERNEL_SECONDS);
    return (KernelCost){seconds, fmax(busy / seconds, SMALLEST_SHARE)};
}

// The pieces of a kernel with flags keep their shares of its time.
void time_with_standard_kernels(Trial *trial) {
    Operation *all = trial->trace.operations.items;
    double *factors = allocate(trial->trace.operations.count + 1, sizeof *factors);
    FOR_EACH (operation, trial->trace.operations) {
        if (factors[operation->job] > 0 && operation->cost.seconds > 0)
            operation->cost = (KernelCost){operation->cost.seconds * factors[operation->job],
                                           all[operation->job - 1].cost.share};
        if (!is_programs_kernel(operation) || operation->device < 0 ||
            operation->device >= trial->machine.gpu_count)
            continue;
        KernelCost standard = standard_cost(trial, operation);
        if (operation->cost.seconds > 0)
            factors[operation->id] = standard.seconds / operation->cost.seconds;
        operation->cost = standard;
    }
    free(factors);
    schedule_trace(&trial->trace, &trial->machine);
}
