#include "sim/mpi/thread_level.h"

#include "sim/mpi/results.h"
#include "sim/runtime/api/for_libraries.h"
#include "sim/trace/trace.h"
#include "support/text.h"

#include <inttypes.h>
#include <mpi.h>

static int level = MPI_THREAD_MULTIPLE;
static _Thread_local bool started_mpi, has_asked_whether;

int thread_level_start(int required, int possible) {
    static const char *const names[] = {[MPI_THREAD_SINGLE] = LEVEL_SINGLE,
                                        [MPI_THREAD_FUNNELED] = LEVEL_FUNNELED,
                                        [MPI_THREAD_SERIALIZED] = LEVEL_SERIALIZED};
    level = required < MPI_THREAD_SINGLE ? MPI_THREAD_SINGLE
            : required < possible        ? required
                                         : possible;
    started_mpi = true;
    if (level < MPI_THREAD_MULTIPLE)
        halolab_sim_note(names[level]);
    return level;
}

static bool is_surely_main(void) {
    return started_mpi && (has_asked_whether || !halolab_sim_any_thread_may_run());
}

void thread_level_note(const char *call) {
    if (level == MPI_THREAD_SERIALIZED || (level < MPI_THREAD_SERIALIZED && !is_surely_main()))
        halolab_sim_note(call);
}

void thread_level_note_collective(const char *call, uint64_t communicator) {
    if (level != MPI_THREAD_MULTIPLE || !halolab_sim_has_several_threads() ||
        equal(call, "MPI_Comm_create_group")) // which has tags
        return;
    char *note = format_string("%s" ON_COMMUNICATOR "%" PRIx64, call, communicator);
    halolab_sim_note(note);
    free(note);
}

static _Thread_local struct {
    bool is_open;
    uint64_t communicator;
    int source, tag;
} probed;

void thread_level_note_probed(uint64_t communicator, int source, int tag) {
    probed = (__typeof__(probed)){level == MPI_THREAD_MULTIPLE && halolab_sim_has_several_threads(),
                                  communicator, source, tag};
}

void thread_level_note_receive(const char *call, uint64_t communicator, int source, int tag) {
    if (!probed.is_open || communicator != probed.communicator ||
        (source != probed.source && source != MPI_ANY_SOURCE) ||
        (tag != probed.tag && tag != MPI_ANY_TAG))
        return;
    probed.is_open = false;
    char *note = format_string("%s" ON_COMMUNICATOR "%" PRIx64 AS_PROBED "%d %d", call,
                               communicator, probed.source, probed.tag);
    halolab_sim_note(note);
    free(note);
}

int MPI_Query_thread(int *provided) {
    store_result(provided, level);
    return MPI_SUCCESS;
}

int MPI_Is_thread_main(int *is_main) {
    has_asked_whether = true;
    store_result(is_main, started_mpi);
    return MPI_SUCCESS;
}
