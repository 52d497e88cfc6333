// The epochs in which the target takes no part: locks, and the flushes within them.
#include "sim/mpi/access.h"
#include "sim/mpi/lifetime.h"
#include "sim/mpi/placement.h"
#include "sim/mpi/rank_turns.h"
#include "sim/mpi/thread_level.h"
#include "sim/mpi/waiting.h"

typedef LIST(Stamp) Stamps;

static Window *enter(const char *call, MPI_Win handle) {
    thread_level_note(call);
    Window *window = window_of(call, handle);
    if (window->flavour == MPI_WIN_FLAVOR_SHARED)
        halolab_sim_record(&(HostCall){OPERATION_NOTE, WINDOW_SYNCED, .aside = true});
    return window;
}

static Envelope release_of(const Window *window, int position) {
    return (Envelope){PACKET_UNLOCK, position, window->members.context};
}

// Returns the rank that is in the way, and will say when it has left; or else MPI_PROC_NULL.
static int try_to_take(PartLock *lock, bool exclusive, Stamps *releases) {
    int holder = MPI_PROC_NULL;
    polling_lock_take(&lock->guard);
    if (lock->holders && (exclusive || lock->exclusive)) {
        holder = lowest(lock->holders);
        lock->waiting_for[holder] |= only(world_rank);
    } else {
        lock->holders |= only(world_rank);
        lock->exclusive = exclusive;
        PUSH(*releases, lock->exclusive_release);
        for (int rank = 0; exclusive && rank < world_size; rank++)
            PUSH(*releases, lock->releases[rank]);
    }
    polling_lock_release(&lock->guard);
    return holder;
}

// MPI allows it to wait for the lock, so a program that then deadlocks is wrong.
static void take(const char *call, Window *window, RankSet parts, bool exclusive, double now) {
    Stamps releases = {0};
    for (turn_take(call, now); parts;) {
        int position = lowest(parts);
        int holder = try_to_take(&window->locks[position], exclusive, &releases);
        if (holder == MPI_PROC_NULL) {
            parts &= parts - 1;
            continue;
        }
        Expected release = {
            release_of(window, position), only(holder),
            .purpose = phrase("to unlock rank %d's window", window->members.ranks[position])};
        mailbox_expect(&release);
        wait_for(call, &release);
        free(release.packet);
        turn_take(call, now);
    }
    FOR_EACH (release, releases)
        if (release->operation && release->rank != world_rank)
            turn_follow_release(call, *release);
    LIST_FREE(releases);
}

static void give_back(const Window *window, int position, Stamp release) {
    PartLock *lock = &window->locks[position];
    polling_lock_take(&lock->guard);
    if (lock->exclusive)
        memset(lock->releases, 0, sizeof lock->releases);
    *(lock->exclusive ? &lock->exclusive_release : &lock->releases[world_rank]) = release;
    lock->holders &= ~only(world_rank);
    RankSet waiting = lock->waiting_for[world_rank];
    lock->waiting_for[world_rank] = 0;
    polling_lock_release(&lock->guard);
    Packet packet = {.envelope = release_of(window, position), .origin.stamp = release};
    for (; waiting; waiting &= waiting - 1)
        mailbox_send(packet_like(&packet), lowest(waiting));
}

static void lock(const char *call, Window *window, RankSet parts, bool exclusive, int assertions) {
    if (window->locked & parts)
        stop_rank(WINDOW_EPOCH, "Unlock it first.",
                  "%s comes while the rank has rank %d's window locked", call,
                  window->members.ranks[lowest(window->locked & parts)]);
    if (window->has_started)
        require_no_epoch(call, window);
    if (window->fenced)
        require_no_open_access(call, window);
    window->fenced = false;
    if (assertions & MPI_MODE_NOCHECK) {
        __atomic_or_fetch(&window->unchecked, parts, __ATOMIC_SEQ_CST);
        mailbox_collect();
    } else {
        // Asking takes a round trip, to all of them at once.
        HostCall asking = {OPERATION_NOTE, .name = "asking for a lock"};
        for (RankSet left = parts & ~only(window->rank); left; left &= left - 1) {
            double seconds = round_trip_to(window->members.ranks[lowest(left)]);
            asking.busy = seconds > asking.busy ? seconds : asking.busy;
        }
        take(call, window, parts, exclusive, halolab_sim_record(&asking).time);
    }
    __atomic_or_fetch(&window->locked, parts, __ATOMIC_SEQ_CST);
}

static void unlock(const char *call, Window *window, RankSet parts) {
    accesses_complete(call, window, parts, AT_TARGET);
    Stamp release = halolab_sim_record(&(HostCall){OPERATION_WAIT, .name = call});
    RankSet unchecked = __atomic_fetch_and(&window->unchecked, ~parts, __ATOMIC_SEQ_CST);
    for (RankSet left = parts & ~unchecked; left; left &= left - 1)
        give_back(window, lowest(left), release);
    __atomic_and_fetch(&window->locked, ~parts, __ATOMIC_SEQ_CST);
}

int MPI_Win_lock(int type, int position, int assertions, MPI_Win handle) {
    Window *window = enter(__func__, handle);
    if (type != MPI_LOCK_EXCLUSIVE && type != MPI_LOCK_SHARED)
        stop_rank("mpi-error", "The type comes first, and then the rank.",
                  "%s is given neither MPI_LOCK_EXCLUSIVE nor MPI_LOCK_SHARED", __func__);
    if (position == MPI_PROC_NULL)
        return MPI_SUCCESS;
    require_member(__func__, window, position);
    lock(__func__, window, only(position), type == MPI_LOCK_EXCLUSIVE, assertions);
    return MPI_SUCCESS;
}

int MPI_Win_lock_all(int assertions, MPI_Win handle) {
    Window *window = enter(__func__, handle);
    lock(__func__, window, all_parts(window), false, assertions);
    window->has_locked_all = true;
    return MPI_SUCCESS;
}

static RankSet locked_part(const char *call, const Window *window, int position) {
    if (position == MPI_PROC_NULL)
        return 0;
    require_member(call, window, position);
    if (!(window->locked & only(position)))
        stop_rank(
            WINDOW_EPOCH, "It belongs in an epoch that MPI_Win_lock opens, for the same rank.",
            "%s comes without a lock on rank %d's window", call, window->members.ranks[position]);
    return only(position);
}

int MPI_Win_unlock(int position, MPI_Win handle) {
    Window *window = enter(__func__, handle);
    if (window->has_locked_all)
        stop_rank(WINDOW_EPOCH, "Only MPI_Win_unlock_all ends that epoch.",
                  "%s comes after MPI_Win_lock_all", __func__);
    unlock(__func__, window, locked_part(__func__, window, position));
    return MPI_SUCCESS;
}

int MPI_Win_unlock_all(MPI_Win handle) {
    Window *window = enter(__func__, handle);
    if (!window->has_locked_all)
        stop_rank(WINDOW_EPOCH, NULL, "%s comes without an MPI_Win_lock_all", __func__);
    unlock(__func__, window, all_parts(window));
    window->has_locked_all = false;
    return MPI_SUCCESS;
}

// The program may be in a loop that waits for others' accesses, which this lets in.
static int let_others_in(const char *call) {
    mailbox_collect();
    polled(call, false);
    return MPI_SUCCESS;
}

static int flush(const char *call, MPI_Win handle, const int *position, Completion completion) {
    Window *window = enter(call, handle);
    if (!position && !window->locked)
        stop_rank(WINDOW_EPOCH,
                  "It belongs in an epoch that MPI_Win_lock or MPI_Win_lock_all opens.",
                  "%s comes without a lock on the window", call);
    RankSet parts = position ? locked_part(call, window, *position) : window->locked;
    return accesses_complete(call, window, parts, completion) ? MPI_SUCCESS : let_others_in(call);
}

int MPI_Win_flush(int position, MPI_Win handle) {
    return flush(__func__, handle, &position, AT_TARGET);
}

int MPI_Win_flush_all(MPI_Win handle) {
    return flush(__func__, handle, NULL, AT_TARGET);
}

int MPI_Win_flush_local(int position, MPI_Win handle) {
    return flush(__func__, handle, &position, AT_ORIGIN);
}

int MPI_Win_flush_local_all(MPI_Win handle) {
    return flush(__func__, handle, NULL, AT_ORIGIN);
}

int MPI_Win_sync(MPI_Win handle) {
    enter(__func__, handle);
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    return let_others_in(__func__);
}
