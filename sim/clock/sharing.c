#include "sim/clock/sharing.h"

#include <math.h>

// Less of a GPU than this is what rounding has left.
#define SLIVER 1e-9

typedef struct {
    Operation *operation;
    Demand demand;
    double speed;       // 1 is as fast as it is alone
    double left, since; // seconds of work at that time
    double end;         // at this speed
    bool begun, stalled;
    double limit; // while settling: the most that its speed can be
    double pace;  // while settling: the speed for which it needs its GPU
    bool settled;
} Work;

typedef struct {
    bool used;
    int process;          // whose turn it is
    OperationId freed_by; // the latest to end
    bool claimed;         // while settling
    double left;
} GpuState;

struct Sharing {
    LIST(Work) works; // in the order in which they came
    FinishedList finished;
    bool changed;
    double next_end;
    GpuState gpus[ALL_GPUS];
    struct {
        double left, wanted;
    } channels[CHANNELS];
};

typedef struct {
    const Load *items;
    size_t count;
} Loads;

static Loads loads_of(const Work *work) {
    return (Loads){work->demand.loads, (size_t)work->demand.load_count};
}

Sharing *sharing_create(void) {
    Sharing *sharing = NEW(Sharing);
    sharing->next_end = INFINITY;
    return sharing;
}

void sharing_free(Sharing *sharing) {
    LIST_FREE(sharing->works);
    LIST_FREE(sharing->finished);
    free(sharing);
}

void sharing_add(Sharing *sharing, Operation *operation, const Demand *demand) {
    PUSH(sharing->works, {operation, *demand, .left = demand->seconds, .end = INFINITY});
    sharing->changed = true;
}

// Each GPU goes to the process whose kernel has been there longest.
static void take_turns(Sharing *sharing, double turn_seconds) {
    FOR_EACH (work, sharing->works)
        sharing->gpus[work->demand.gpu].claimed = false;
    FOR_EACH (work, sharing->works) {
        GpuState *gpu = &sharing->gpus[work->demand.gpu];
        if (!work->demand.gpu || gpu->claimed)
            continue;
        if (gpu->used && gpu->process != work->operation->site.process)
            work->left += turn_seconds;
        *gpu = (GpuState){true, work->operation->site.process, gpu->freed_by, true, 1};
    }
}

static void share_gpus(Sharing *sharing) {
    int highest = 0;
    FOR_EACH (work, sharing->works) {
        work->limit = work->demand.gpu ? 0 : 1;
        highest = work->operation->priority < highest ? work->operation->priority : highest;
    }
    for (int priority = highest; priority <= 0; priority++) {
        FOR_EACH (work, sharing->works) {
            GpuState *gpu = &sharing->gpus[work->demand.gpu];
            if (!work->demand.gpu || work->operation->priority != priority ||
                work->operation->site.process != gpu->process || gpu->left < SLIVER)
                continue;
            work->limit = fmin(work->pace, gpu->left / work->demand.gpu_share);
            gpu->left -= work->pace * work->demand.gpu_share;
        }
    }
}

static double fair_speed(const Sharing *sharing, const Work *work) {
    double speed = work->limit;
    FOR_EACH (load, loads_of(work))
        speed = fmin(speed, fmax(sharing->channels[load->channel].left, 0) /
                                sharing->channels[load->channel].wanted);
    return speed;
}

// Settles those that must go slowest. Returns false if none was left.
static bool settle_slowest(Sharing *sharing) {
    FOR_EACH (work, sharing->works)
        FOR_EACH (load, loads_of(work))
            sharing->channels[load->channel].wanted = 0;
    FOR_EACH (work, sharing->works)
        FOR_EACH (load, loads_of(work))
            sharing->channels[load->channel].wanted += work->settled ? 0 : load->share;
    double slowest = INFINITY;
    FOR_EACH (work, sharing->works)
        if (!work->settled)
            slowest = fmin(slowest, fair_speed(sharing, work));
    FOR_EACH (work, sharing->works)
        if (!work->settled && fair_speed(sharing, work) == slowest)
            work->limit = slowest;
    FOR_EACH (work, sharing->works) {
        if (work->settled || work->limit != slowest)
            continue;
        work->settled = true;
        FOR_EACH (load, loads_of(work))
            sharing->channels[load->channel].left -= slowest * load->share;
    }
    return slowest < INFINITY;
}

static void share_channels(Sharing *sharing) {
    FOR_EACH (work, sharing->works) {
        work->settled = work->demand.load_count == 0;
        FOR_EACH (load, loads_of(work))
            sharing->channels[load->channel].left = 1;
    }
    while (settle_slowest(sharing)) {
    }
}

// How fast the links would let each go, if GPUs held none of them back.
static void find_paces(Sharing *sharing) {
    bool any_yields = false;
    FOR_EACH (work, sharing->works) {
        work->limit = 1;
        any_yields |= work->demand.yields_gpu;
    }
    if (any_yields)
        share_channels(sharing);
    FOR_EACH (work, sharing->works)
        work->pace = work->demand.yields_gpu ? work->limit : 1;
}

static void change_speed(const Sharing *sharing, Work *work, double now) {
    work->left = fmax(work->left - work->speed * (now - work->since), 0);
    work->since = now;
    work->speed = work->limit;
    work->end = work->speed > 0 ? now + work->left / work->speed : INFINITY;
    if (work->stalled && !work->begun) {
        work->operation->start = now;
        if (sharing->gpus[work->demand.gpu].freed_by)
            work->operation->held_by = sharing->gpus[work->demand.gpu].freed_by;
    }
    work->begun = true;
}

double sharing_settle(Sharing *sharing, double now, double turn_seconds) {
    if (!sharing->changed)
        return sharing->next_end;
    take_turns(sharing, turn_seconds);
    find_paces(sharing);
    share_gpus(sharing);
    share_channels(sharing);
    sharing->changed = false;
    sharing->next_end = INFINITY;
    FOR_EACH (work, sharing->works) {
        if (work->limit != work->speed)
            change_speed(sharing, work, now);
        work->stalled = work->speed == 0;
        sharing->next_end = fmin(sharing->next_end, work->end);
    }
    return sharing->next_end;
}

const FinishedList *sharing_finish(Sharing *sharing, double now) {
    size_t kept = 0;
    sharing->finished.count = 0;
    FOR_EACH (work, sharing->works) {
        if (work->end > now) {
            sharing->works.items[kept++] = *work;
            continue;
        }
        PUSH(sharing->finished, {work->operation, work->demand.engine});
        if (work->demand.gpu)
            sharing->gpus[work->demand.gpu].freed_by = work->operation->id;
    }
    sharing->works.count = kept;
    sharing->changed = true;
    return &sharing->finished;
}
