#include "sim/mpi/window.h"

#include "sim/mpi/access.h"
#include "sim/mpi/collective.h"
#include "sim/mpi/host_objects.h"
#include "sim/mpi/lifetime.h"
#include "sim/mpi/placement.h"
#include "sim/mpi/shared_memory.h"
#include "sim/mpi/target.h"
#include "sim/mpi/wait_board.h"

#include <sys/mman.h>

enum { LARGEST_PAGE = 64 << 10 };

static LIST(Window *) windows;
static PollingLock lock;

Window *window_of(const char *call, MPI_Win handle) {
    Window *found = NULL;
    polling_lock_take(&lock);
    FOR_EACH (window, windows)
        found = (MPI_Win)*window == handle ? *window : found;
    polling_lock_release(&lock);
    if (!found)
        stop_rank("mpi-error", NULL, "%s is given a window that was never made, or is freed", call);
    return found;
}

void require_member(const char *call, const Window *window, int position) {
    if (position < 0 || position >= window->members.size)
        stop_rank("mpi-error", NO_SUCH_RANK_ADVICE, "%s names rank %d, but its window has %s", call,
                  position, counted((size_t)window->members.size, "rank").text);
}

void require_no_epoch(const char *call, const Window *window) {
    if (window->locked)
        stop_rank(WINDOW_EPOCH, "Unlock the window first. Epochs of two kinds must not overlap.",
                  "%s comes while the rank holds a lock on the window", call);
    if (window->has_started)
        stop_rank(WINDOW_EPOCH, "End that epoch first. Epochs of two kinds must not overlap.",
                  "%s comes between MPI_Win_start and its MPI_Win_complete", call);
}

static void *share_or_stop(MPI_Comm comm, size_t bytes, void *address) {
    void *memory = share_memory(comm, bytes, address);
    if (!memory)
        halolab_sim_unsupported(format_string("%s of shared memory, which this computer refuses",
                                              human_bytes((double)bytes).text));
    return memory;
}

// A rank's pointers mean nothing to the others, as on a real node, and none is ever used again.
static void *shared_address(const Window *window, size_t bytes) {
    uint64_t offset = 0;
    if (!board)
        return NULL;
    if (window->rank == 0)
        offset = __atomic_fetch_add(&board->shared_bytes, bytes + LARGEST_PAGE, __ATOMIC_SEQ_CST);
    PMPI_Bcast(&offset, 1, MPI_UINT64_T, 0, window->comm);
    if (offset + bytes > SHARED_HOST_BYTES)
        halolab_sim_unsupported("shared windows of more than 256 GiB in all");
    return (void *)(uintptr_t)(SHARED_HOST_START + (uint64_t)world_rank * SHARED_HOST_BYTES +
                               offset);
}

// The parts lie end to end.
static void share_parts(Window *window) {
    size_t total = 0;
    for (int i = 0; i < window->members.size; i++)
        total += (size_t)window->parts[i].size;
    size_t bytes = round_up(total + 1, LARGEST_PAGE);
    char *next = share_or_stop(window->comm, bytes, shared_address(window, bytes));
    window->allocated = (HostBytes){next, bytes};
    if (total > 0)
        halolab_sim_takes((HostBytes){next, total});
    if (total > 0 && board && world_rank > 0) // a race is reported at the first rank's address
        halolab_sim_takes((HostBytes){next - (size_t)world_rank * SHARED_HOST_BYTES, total});
    for (int i = 0; i < window->members.size; next += window->parts[i++].size) {
        window->parts[i].base = next;
        window->parts[i].buffer = halolab_sim_buffer_at(next);
    }
}

static void require_one_node(const char *call, const Members *members) {
    for (int i = 1; i < members->size && members->ranks[0] == world_rank; i++)
        if (node_of(members->ranks[i]) != this_node())
            stop_rank("mpi-error",
                      "Only the ranks of one node can share memory. Give it a communicator from "
                      "MPI_Comm_split_type with MPI_COMM_TYPE_SHARED.",
                      "%s is given ranks on two nodes: rank %d is on node%d, and rank %d on node%d",
                      call, world_rank, this_node(), members->ranks[i], node_of(members->ranks[i]));
}

static void require_memory(const char *call, HostBytes memory) {
    if (halolab_sim_bytes(call, memory, memory.bytes) != memory.start || memory.bytes == 0)
        return;
    HostObject object = object_holding(memory).overrun;
    if (object.bytes.start)
        halolab_sim_report_overrun(call, memory, memory.bytes, &object);
}

// No rank gets a window until all have made theirs, so this orders them as a barrier does.
static int make(const char *call, int flavour, WindowPart own, MPI_Comm comm, MPI_Win *handle) {
    Collective collective;
    TRY(collective_open(&collective, call, comm));
    if (own.size < 0 || own.unit <= 0)
        return refuse(comm, own.size < 0 ? MPI_ERR_SIZE : MPI_ERR_DISP);
    if (flavour == MPI_WIN_FLAVOR_CREATE)
        require_memory(call, (HostBytes){own.base, (size_t)own.size});
    if (flavour == MPI_WIN_FLAVOR_SHARED)
        require_one_node(call, &collective.members);
    collective_barrier(&collective);
    MPI_Comm own_comm;
    TRY(PMPI_Comm_dup(comm, &own_comm));
    TRY(members_note(own_comm, collective.context));
    Window *window = own.window = NEW(Window);
    window->comm = own_comm;
    window->members = collective.members;
    window->members.context = collective.context;
    window->rank = collective.rank;
    window->flavour = flavour;
    if (flavour == MPI_WIN_FLAVOR_ALLOCATE) {
        own.base = allocate((size_t)own.size + 1, 1);
        window->allocated = (HostBytes){own.base, (size_t)own.size};
    }
    own.buffer = halolab_sim_buffer_at(own.base);
    own.place = halolab_sim_site();
    PMPI_Allgather(&own, sizeof own, MPI_BYTE, window->parts, sizeof own, MPI_BYTE, own_comm);
    if (flavour == MPI_WIN_FLAVOR_SHARED)
        share_parts(window);
    if (flavour == MPI_WIN_FLAVOR_ALLOCATE && own.size > 0)
        halolab_sim_takes(window->allocated);
    // This comes last, since an access may arrive as soon as it has returned.
    window->locks = share_or_stop(own_comm, (size_t)collective.size * sizeof(PartLock), NULL);
    polling_lock_take(&lock);
    PUSH(windows, window);
    polling_lock_release(&lock);
    *handle = (MPI_Win)window;
    return MPI_SUCCESS;
}

int MPI_Win_create(void *base, MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm,
                   MPI_Win *handle) {
    (void)info;
    return make(__func__, MPI_WIN_FLAVOR_CREATE, (WindowPart){base, size, .unit = unit}, comm,
                handle);
}

static int make_with_memory(const char *call, int flavour, MPI_Aint size, int unit, MPI_Comm comm,
                            void **base, MPI_Win *handle) {
    TRY(make(call, flavour, (WindowPart){.size = size, .unit = unit}, comm, handle));
    const Window *window = window_of(call, *handle);
    *base = window->parts[window->rank].base;
    return MPI_SUCCESS;
}

int MPI_Win_allocate(MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void *base,
                     MPI_Win *handle) {
    (void)info;
    return make_with_memory(__func__, MPI_WIN_FLAVOR_ALLOCATE, size, unit, comm, base, handle);
}

int MPI_Win_allocate_shared(MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void *base,
                            MPI_Win *handle) {
    (void)info;
    return make_with_memory(__func__, MPI_WIN_FLAVOR_SHARED, size, unit, comm, base, handle);
}

int MPI_Win_shared_query(MPI_Win handle, int position, MPI_Aint *size, int *unit, void *base) {
    const Window *window = window_of(__func__, handle);
    if (window->flavour != MPI_WIN_FLAVOR_SHARED)
        stop_rank("mpi-error", NULL,
                  "%s is given a window that is not from MPI_Win_allocate_shared", __func__);
    if (position == MPI_PROC_NULL) // which stands for the first that has any memory
        for (position = 0; position < window->members.size - 1 && !window->parts[position].size;)
            position++;
    require_member(__func__, window, position);
    *size = window->parts[position].size;
    *unit = window->parts[position].unit;
    *(void **)base = window->parts[position].base;
    return MPI_SUCCESS;
}

static void free_memory(const Window *window) {
    void *start = (void *)window->allocated.start;
    if (window->allocated.bytes > 0 && window->flavour == MPI_WIN_FLAVOR_ALLOCATE)
        halolab_sim_gives_back(window->allocated);
    if (window->flavour == MPI_WIN_FLAVOR_SHARED)
        munmap(start, window->allocated.bytes);
    else
        free(start);
    munmap(window->locks, (size_t)window->members.size * sizeof(PartLock));
}

int MPI_Win_free(MPI_Win *handle) {
    Window *window = window_of(__func__, *handle);
    require_no_epoch(__func__, window);
    require_no_open_access(__func__, window);
    if (window->has_posted)
        stop_rank(WINDOW_EPOCH, "End that epoch first.",
                  "%s comes between MPI_Win_post and its MPI_Win_wait", __func__);
    window_delete_attributes(window);
    Collective collective;
    TRY(collective_open(&collective, __func__, window->comm));
    collective_barrier(&collective);
    polling_lock_take(&lock);
    size_t kept = 0;
    FOR_EACH (each, windows)
        if (*each != window)
            windows.items[kept++] = *each;
    windows.count = kept;
    polling_lock_release(&lock);
    free_memory(window);
    target_forget(window);
    LIST_FREE(window->accesses);
    LIST_FREE(window->completions);
    PMPI_Comm_free(&window->comm);
    free(window);
    *handle = MPI_WIN_NULL;
    return MPI_SUCCESS;
}

void report_unfinished_accesses(void) {
    FOR_EACH (window, windows)
        report_open_accesses(*window);
}
