#include "sim/runtime/nvshmem/startup.h"

#include "sim/runtime/nvshmem/host_collectives.h"
#include "sim/runtime/nvshmem/side_streams.h"
#include "sim/runtime/nvshmem/symmetric.h"
#include "sim/runtime/queue/polling.h"
#include "sim/runtime/ranks/commons.h"

#include <dlfcn.h>
#include <stdio.h>

typedef struct {
    Phrase name;
    int me, size;
} Invitation;

// Each is one more than the PE's, and 0 until it is known.
typedef struct {
    _Atomic int ranks[MOST_RANKS], gpus[MOST_RANKS];
} Roll;

static Roll *roll;
static int names_made;

static int first_absent(const _Atomic int *entries) {
    int pe = 0;
    while (pe < world.size && entries[pe])
        pe++;
    return pe;
}

static bool all_present(void *entries) {
    return first_absent(entries) == world.size;
}

static void explain_absence(const void *entries, Blockage *blockage) {
    snprintf(blockage->what, sizeof blockage->what, "waits for PE %d to %s", first_absent(entries),
             entries == roll->ranks ? "start NVSHMEM"
                                    : "take a GPU, in nvshmem_malloc or nvshmem_barrier_all");
}

static void call_roll(_Atomic int *entries, int own) {
    entries[world.me] = own + 1;
    note_change();
    wait_until(&(Condition){all_present, explain_absence}, (void *)entries);
}

void finish_starting(void) {
    Origin origin = origin_on_host();
    require_pes(&origin);
    if (world.status == NVSHMEM_STATUS_IS_INITIALIZED)
        return;
    if (device_open(current_device()) != cudaSuccess)
        end_this_pe();
    world.device = this_thread.device;
    call_roll(roll->gpus, physical_gpu(world.device));
    for (int pe = 0; pe < world.size; pe++)
        world.pes[pe].gpu = roll->gpus[pe] - 1;
    world.status = NVSHMEM_STATUS_IS_INITIALIZED;
    teams_create_for_gpus();
    meet_on_host(NVSHMEM_TEAM_WORLD, (Purpose){.kind = MEET_TO_START}, (Card){0}, NULL);
}

static void start(const char *call, Invitation invitation) {
    ENTER_NVSHMEM(call);
    if (world.users++ > 0)
        return;
    world = (World){NVSHMEM_STATUS_IS_BOOTSTRAPPED, 1, invitation.name, invitation.me,
                    .size = invitation.size};
    roll = commons_open(world.name.text, sizeof *roll);
    call_roll(roll->ranks, this_rank());
    for (int pe = 0; pe < world.size; pe++) {
        int rank = roll->ranks[pe] - 1;
        world.pes[pe] = (Pe){rank, .node = node_of_rank(machine(), rank, rank_count())};
    }
    polling_must_yield(rank_count() > 1);
    teams_create_for_pes();
    if (current_device()->context.open)
        finish_starting();
}

static Invitation of_all_ranks(void) {
    static int jobs;
    return (Invitation){phrase("nvshmem-%d", jobs += world.users == 0), this_rank(), rank_count()};
}

static Phrase new_name(void) {
    return phrase("nvshmem-%d-%d", this_rank(), ++names_made);
}

static _Noreturn void refuse_to_start(const char *call, const char *cause) {
    ENTER_NVSHMEM(call);
    Origin origin = origin_on_host();
    complain(&origin, MISUSE, NULL, "%s", cause);
    end_this_pe();
}

// The simulator is not linked with MPI, but a program that has a communicator is.
static Invitation of_communicator(const char *call, void *const *communicator) {
    int (*initialized)(int *), (*rank)(void *, int *), (*size)(void *, int *);
    int (*broadcast)(void *, int, void *, int, void *);
    *(void **)&initialized = dlsym(RTLD_DEFAULT, "MPI_Initialized");
    *(void **)&rank = dlsym(RTLD_DEFAULT, "MPI_Comm_rank");
    *(void **)&size = dlsym(RTLD_DEFAULT, "MPI_Comm_size");
    *(void **)&broadcast = dlsym(RTLD_DEFAULT, "MPI_Bcast");
    int ready = 0;
    if (!initialized || initialized(&ready) != 0 || !ready)
        refuse_to_start(call, "is told to start through MPI, but MPI_Init has not been called");
    void *handle = communicator ? *communicator : dlsym(RTLD_DEFAULT, "ompi_mpi_comm_world");
    Invitation invitation = {.name = new_name()};
    rank(handle, &invitation.me);
    size(handle, &invitation.size);
    broadcast(&invitation.name, sizeof invitation.name, dlsym(RTLD_DEFAULT, "ompi_mpi_char"), 0,
              handle);
    return invitation;
}

static Invitation of_unique_id(const char *call, const nvshmemx_init_attr_t *attributes) {
    if (!attributes || !attributes->halolab_id ||
        !starts_with(attributes->halolab_id->internal, "nvshmem-"))
        refuse_to_start(call, "is not given the id that one PE had from nvshmemx_get_uniqueid");
    int me = attributes->halolab_pe, size = attributes->halolab_pes;
    if (me < 0 || me >= size || size > rank_count())
        refuse_to_start(call, "is given a PE or a number of PEs that this run does not have");
    return (Invitation){phrase("%.40s", attributes->halolab_id->internal), me, size};
}

static int start_with(const char *call, unsigned flags, const nvshmemx_init_attr_t *attributes) {
    if (flags & NVSHMEMX_INIT_WITH_SHMEM) {
        ENTER_NVSHMEM(call);
        stop_at_call(NULL, "starting NVSHMEM from OpenSHMEM");
    }
    start(call, flags & NVSHMEMX_INIT_WITH_MPI_COMM
                    ? of_communicator(call, attributes ? attributes->mpi_comm : NULL)
                : flags & NVSHMEMX_INIT_WITH_UNIQUEID ? of_unique_id(call, attributes)
                                                      : of_all_ranks());
    return 0;
}

void nvshmem_init(void) {
    start_with(__func__, 0, NULL);
}

int nvshmem_init_thread(int requested, int *provided) {
    (void)requested;
    *provided = NVSHMEM_THREAD_SERIALIZED;
    return start_with(__func__, 0, NULL);
}

int nvshmemx_init_attr(unsigned flags, nvshmemx_init_attr_t *attributes) {
    return start_with(__func__, flags, attributes);
}

int nvshmemx_hostlib_init_attr(unsigned flags, nvshmemx_init_attr_t *attributes) {
    return start_with(__func__, flags, attributes);
}

int nvshmemx_set_attr_mpi_comm_args(void *mpi_comm, nvshmemx_init_attr_t *attributes) {
    attributes->mpi_comm = mpi_comm;
    return 0;
}

int nvshmemx_get_uniqueid(nvshmemx_uniqueid_t *id) {
    *id = (nvshmemx_uniqueid_t)NVSHMEMX_UNIQUEID_INITIALIZER;
    snprintf(id->internal, sizeof id->internal, "%s", new_name().text);
    return 0;
}

int nvshmemx_set_attr_uniqueid_args(int pe, int pes, const nvshmemx_uniqueid_t *id,
                                    nvshmemx_init_attr_t *attributes) {
    attributes->halolab_id = id;
    attributes->halolab_pe = pe;
    attributes->halolab_pes = pes;
    return 0;
}

int nvshmemx_init_status(void) {
    return world.status;
}

void nvshmem_query_thread(int *provided) {
    *provided = NVSHMEM_THREAD_SERIALIZED;
}

// The real library waits for the GPU here too, but only after its barrier.
static void finalize(const char *call) {
    ENTER_NVSHMEM(call);
    Origin origin = origin_on_host();
    require_pes(&origin);
    if (world.users == 1 && world.status == NVSHMEM_STATUS_IS_INITIALIZED) {
        wait_for_device(own_device(), true);
        meet_on_host(NVSHMEM_TEAM_WORLD, (Purpose){.kind = MEET_TO_END}, (Card){0}, NULL);
    }
    if (--world.users > 0)
        return;
    symmetric_remove_all();
    unregister_all_memory();
    side_streams_destroy();
    polling_must_yield(false);
    teams_destroy_all();
    commons_close(roll);
    world.status = NVSHMEM_STATUS_IS_BOOTSTRAPPED;
}

void halolab_sim_nvshmem_exit(int status) {
    ENTER_NVSHMEM("nvshmem_global_exit");
    Origin origin = origin_on_host();
    end_all_pes(&origin, status);
}

void nvshmem_finalize(void) {
    finalize(__func__);
}

void nvshmemx_hostlib_finalize(void) {
    finalize(__func__);
}
