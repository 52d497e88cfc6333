#include "grader/judge/lost_time.h"

#include "grader/judge/delays.h"
#include "grader/judge/timed_work.h"
#include "grader/system/files.h"

#include <math.h>

// Shares of the timed work.
#define WORTH_TELLING 0.04
#define MOSTLY_IDLE 0.5

#define NEARLY_ALL 0.85
#define WELL_COALESCED 0.6
#define SURPLUS 1.25

enum { SHOWN_HOLDUPS = 4, SECTOR_BYTES = 32 };

static bool on_cpu(const Trial *trial) {
    return setting(&trial->settings, "threads") > 0;
}

// The GPU or thread that the operation keeps computing, or -1.
static int worker_of(const Trial *trial, const Operation *operation) {
    if (on_cpu(trial))
        return operation->kind == OPERATION_HOST && computed_by(trial, operation) > 0
                   ? operation->team_thread
                   : -1;
    return is_programs_kernel(operation) ? gpu_of(operation) : -1;
}

static int by_start(const void *a, const void *b) {
    const Operation *one = *(const Operation *const *)a, *other = *(const Operation *const *)b;
    if (one->start != other->start)
        return one->start < other->start ? -1 : 1;
    return (one > other) - (one < other);
}

// Adds what it waited for too, unless `delays` is NULL.
static double idle_seconds(const Trial *trial, const TimedWork *work, int worker, Delays *delays) {
    double idle = 0, busy_until = work->opening->start;
    for (size_t i = 0; i <= work->operations.count; i++) {
        const Operation *next =
            i < work->operations.count ? work->operations.items[i] : work->closing;
        if (next != work->closing && worker_of(trial, next) != worker)
            continue;
        if (next->start > busy_until && delays)
            add_delays(delays, &trial->trace, next, busy_until);
        idle += fmax(next->start - busy_until, 0);
        busy_until = fmax(busy_until, next->end);
    }
    return idle;
}

static int idlest_worker(const Trial *trial, const TimedWork *work) {
    int idlest = -1;
    double longest = -1;
    for (int worker = 0; worker < MOST_NODES * MOST_GPUS; worker++) {
        bool works = false;
        FOR_EACH (operation, work->operations)
            works = works || worker_of(trial, *operation) == worker;
        double idle = works ? idle_seconds(trial, work, worker, NULL) : -1;
        if (idle > longest) {
            longest = idle;
            idlest = worker;
        }
    }
    return idlest;
}

static Phrase worker_named(const Trial *trial, int worker) {
    return on_cpu(trial) ? phrase("Thread %d", worker)
           : trial->machine.nodes > 1
               ? phrase("GPU %d of node %d", worker % MOST_GPUS, worker / MOST_GPUS)
               : phrase("GPU %d", worker);
}

static void add_waiting(Text *text, const Delays *delays, double whole, const char *unit) {
    const Delay *longest = delays->items;
    if (longest)
        text_add(text, ", waiting longest for %s", longest->what.text);
    if (longest && longest->line.file)
        text_add(text, " at line %d", longest->line.line);
    text_add(text, ".\n");
    FOR_EACH (delay, *delays) {
        char *note = format_string("%2.0f%% of a %s: %s", 100 * delay->seconds / whole, unit,
                                   delay->what.text);
        if (delay < longest + SHOWN_HOLDUPS && delay->seconds >= WORTH_TELLING * whole)
            add_place(text, delay->line, note);
        free(note);
    }
}

static bool has_atomics(const Operation *kernel) {
    FOR_EACH (footprint, kernel->footprints)
        if (footprint->atomic)
            return true;
    return false;
}

static void add_bound(Text *text, const Trial *trial, const Operation *kernel) {
    double rate =
        memory_rate_of(&trial->machine, kernel->node, kernel->device) / trial->machine.scale;
    double distinct = count_in(&trial->trace, kernel, touched_locally), asked = 0, sectors = 0;
    FOR_EACH (line, kernel->traffic) {
        asked += (double)line->bytes;
        sectors += (double)line->sectors * SECTOR_BYTES;
    }
    double bandwidth = fmin(1, distinct / rate / kernel->cost.seconds);
    text_add(text, "The slowest kernel uses %.0f%% of the memory's bandwidth. ", 100 * bandwidth);
    if (bandwidth >= NEARLY_ALL)
        text_add(text, "So only touching fewer bytes can help.\n");
    else if (asked < WELL_COALESCED * sectors)
        text_add(
            text,
            "Scattered accesses bound it: its threads use %.0f%% of the sectors that they touch.\n",
            100 * asked / sectors);
    else if (kernel->cost.share < NEARLY_ALL)
        text_add(text, "Too few threads bound it: they keep %.0f%% of the GPU busy.\n",
                 100 * kernel->cost.share);
    else if (has_atomics(kernel))
        text_add(text, "It makes atomics, and those on the same address run one after another. If "
                       "each block makes only one, it is bound by its instructions, or by waiting "
                       "for memory.\n");
    else
        text_add(
            text,
            "It fills the GPU, and its accesses are coalesced. So it is bound by its instructions, "
            "or by threads that wait for memory with too few bytes on the way.\n");
    add_place(text, source_line(&trial->trace, &kernel->site), "its launch");
}

static void add_slowest_kernel(Text *text, const Trial *trial, const TimedWork *work) {
    const Operation *slowest = NULL;
    FOR_EACH (operation, work->operations)
        if ((*operation)->kind == OPERATION_KERNEL &&
            (*operation)->cost.seconds > (slowest ? slowest->cost.seconds : 0))
            slowest = *operation;
    if (slowest && slowest->device >= 0 && slowest->device < trial->machine.gpu_count)
        add_bound(text, trial, slowest);
}

static void add_surplus(Text *text, const ProblemKind *problem, const Trial *trial,
                        const TimedWork *work) {
    Settings variables = size_variables(problem, &trial->settings);
    double bytes = 0, needed = 2 * setting(&variables, "output_bytes") *
                               problem->judge.timed_units(&trial->settings);
    FOR_EACH (operation, work->operations)
        bytes += on_cpu(trial) ? 2 * computed_by(trial, *operation)
                               : count_in(&trial->trace, *operation, touched_locally);
    if (bytes > SURPLUS * needed)
        text_add(text, "The %s touch %.1f times as much memory as a %s needs.\n",
                 on_cpu(trial) ? "threads" : "kernels", bytes / needed, problem->judge.unit);
}

void add_lost_time(Text *text, const ProblemKind *problem, const Trial *trial, bool own_kernels) {
    TimedWork work = timed_work(trial);
    if (work.operations.count > 0)
        qsort((void *)work.operations.items, work.operations.count, sizeof *work.operations.items,
              by_start);
    int worker = work.opening && work.closing ? idlest_worker(trial, &work) : -1;
    if (worker >= 0) {
        Delays delays = {0};
        double whole = work.closing->start - work.opening->start;
        double idle = idle_seconds(trial, &work, worker, &delays) / whole;
        if (idle >= WORTH_TELLING) {
            text_add(text, "%s idles %.0f%% of each %s", worker_named(trial, worker).text,
                     100 * idle, problem->judge.unit);
            add_waiting(text, &delays, whole, problem->judge.unit);
            if (trial_is_whole_program(trial))
                text_add(text,
                         "That is an average. The few %ss in the timeline may differ from it.\n",
                         problem->judge.unit);
        }
        if (!trial_is_whole_program(trial)) // its stretch has no known number of steps
            add_surplus(text, problem, trial, &work);
        if (own_kernels && idle < MOSTLY_IDLE)
            add_slowest_kernel(text, trial, &work);
        LIST_FREE(delays);
    }
    LIST_FREE(work.operations);
}
