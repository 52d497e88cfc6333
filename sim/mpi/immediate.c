#include "sim/mpi/immediate.h"

#include "sim/mpi/agreement.h"
#include "sim/mpi/held_handles.h"
#include "sim/mpi/lifetime.h"
#include "sim/mpi/loan.h"

typedef struct Immediate {
    Task task;
    Collective collective;
    RankSet also_follows; // besides those that give it bytes
    Task *rest;
    Loan given, taken;
    int counts[MOST_RANKS], offsets[MOST_RANKS];
    TAILQ_ENTRY(Immediate) link;
} Immediate;

static TAILQ_HEAD(, Immediate) posted = TAILQ_HEAD_INITIALIZER(posted);
static PollingLock lock;

static const Expected *missing_arrival(const Collective *collective) {
    for (int i = 0; i < collective->size; i++)
        if (!has_come(&collective->arrivals[i]))
            return &collective->arrivals[i];
    return NULL;
}

static const Expected *lacks(const Task *task) {
    const Immediate *immediate = (const Immediate *)task;
    const Expected *missing = missing_arrival(&immediate->collective);
    if (missing || !immediate->rest)
        return missing;
    require_agreement(&immediate->collective); // or the rest might never come
    return immediate->rest->lacks(immediate->rest);
}

static const void *given_by(const Collective *collective, int position) {
    return collective->arrivals[position].packet->data + sizeof(Terms);
}

static void combine(const Collective *collective, const Data *result, RankSet sources) {
    const Blocks *blocks = &result->blocks;
    Scratch next = scratch_for(blocks->count, blocks->type);
    bool first = true;
    halolab_sim_look_away();
    for (int i = collective->size - 1; i >= 0; i--) {
        if (!(sources & only(i)))
            continue;
        block_unpack(first ? result : &next.data, 0, given_by(collective, i));
        if (!first)
            PMPI_Reduce_local(next.data.host, result->host, blocks->count, blocks->type,
                              collective->op);
        first = false;
    }
    free(next.memory);
}

static void take_data(const char *call, const Collective *collective, RankSet sources) {
    const Share *takes = &collective->takes;
    Data room = data_of_blocks(call, &takes->data.blocks, takes->data.chosen); // it may be freed
    if (collective->op)
        return combine(collective, &room, sources);
    for (int i = 0; i < collective->size; i++)
        if (sources & only(i))
            block_unpack(&room, block_for(takes, i), given_by(collective, i));
}

static void finish(const char *call, Task *task) {
    Immediate *immediate = (Immediate *)task;
    Collective *collective = &immediate->collective;
    polling_lock_take(&lock);
    TAILQ_REMOVE(&posted, immediate, link);
    polling_lock_release(&lock);
    require_agreement(collective);
    RankSet sources = collective_sources(collective);
    give_back(&immediate->given, &task->origin);
    if (!give_back(&immediate->taken, &task->origin))
        collective->reduces_numbers = false; // or its padding would be stored
    else if (sources)
        take_data(call, collective, sources);
    collective_leave_after(collective, call, sources | immediate->also_follows);
    if (immediate->rest)
        immediate->rest->finish(call, immediate->rest);
    handle_let_go(collective->takes.data.blocks.type);
    handle_let_go(collective->op);
    free(immediate);
}

static void keep(const int **array, int *copy, int count) {
    if (*array)
        *array = memcpy(copy, *array, (size_t)count * sizeof *copy);
}

static int post(const Collective *model, RankSet also_follows, Task *rest, MPI_Request *handle) {
    if (!handle)
        return refuse(model->comm, MPI_ERR_REQUEST);
    if (model->op) // Open MPI judges whether it suits the type
        TRY(PMPI_Reduce_local(&(char){0}, &(char){0}, 0, model->gives.data.blocks.type, model->op));
    Immediate *immediate = NEW(Immediate);
    Collective *collective = memcpy(&immediate->collective, model, sizeof *model);
    Blocks *blocks = &collective->takes.data.blocks;
    keep(&blocks->counts, immediate->counts, collective->size);
    keep(&blocks->offsets, immediate->offsets, collective->size);
    int error = collective_announce(collective, true);
    if (error) {
        free(immediate);
        return error;
    }
    handle_hold(blocks->type);
    handle_hold(collective->op);
    immediate->task = (Task){collective->arrivals[0].origin, lacks, finish};
    immediate->also_follows = also_follows;
    immediate->rest = rest;
    immediate->given = borrow(&collective->gives.data);
    immediate->taken = borrow(&collective->takes.data);
    polling_lock_take(&lock);
    TAILQ_INSERT_TAIL(&posted, immediate, link);
    polling_lock_release(&lock);
    return request_for_task(&immediate->task, handle);
}

int immediate_post(const Collective *collective, Task *rest, MPI_Request *handle) {
    return post(collective, 0, rest, handle);
}

void immediate_report_disagreements(void) {
    polling_lock_take(&lock);
    for (const Immediate *each = TAILQ_FIRST(&posted); each; each = TAILQ_NEXT(each, link))
        if (!missing_arrival(&each->collective))
            report_any_disagreement(&each->collective);
    polling_lock_release(&lock);
}

int MPI_Ibarrier(MPI_Comm comm, MPI_Request *handle) {
    Collective collective;
    TRY(collective_open(&collective, __func__, comm));
    return post(&collective, everyone(&collective), NULL, handle);
}
