#include "sim/analysis/replay.h"

#include "sim/analysis/adoption.h"
#include "sim/analysis/pieces.h"
#include "support/table.h"
#include "support/text.h"

// No process gets far ahead, since what it sends is held until it is received.
enum { LONGEST_TURN = 1024 };
// An operation that is named this often is held to the end.
enum { COUNTLESS = (1 << 12) - 1 };

typedef struct {
    uint16_t named : 12;
    uint16_t ends_thread : 1, ends_stream : 1, is_request : 1, is_freed : 1;
} Foresight;

typedef struct ReplayedFile {
    LIST(Foresight) foresight; // by id
    OperationId count, merged;
    OperationReader *reader;
    Operation next; // its id is 0 at the end
    ReplayedList held;
} File;

static Foresight *foresight_of(File *file, OperationId id) {
    while (file->foresight.count <= id)
        PUSH(file->foresight, {0});
    return &file->foresight.items[id];
}

static void note_named(File *file, OperationId id) {
    // A damaged stamp may name any number. No operation takes fewer bytes than this.
    enum { LEAST_BYTES = 32 };
    if (id > 0 && id <= LONG_TRACE_MOST_BYTES / LEAST_BYTES &&
        foresight_of(file, id)->named < COUNTLESS)
        foresight_of(file, id)->named++;
}

static void look_through(Replay *replay, int process) {
    File *file = &replay->files[process];
    Arena strings = {0};
    Table threads = {0}, streams = {0}; // the last operation of each
    OperationReader *reader =
        operation_reader_open(replay->whole->origins.items[process].path, &strings);
    for (Operation operation; operation_reader_next(reader, &operation);
         operation_free(&operation)) {
        foresight_of(file, file->count = operation.id);
        FOR_EACH (id, operation.met)
            note_named(file, *id);
        note_named(file, operation.request);
        note_named(file, operation.job);
        foresight_of(file, operation.request)->is_request = true;
        foresight_of(file, operation.request)->is_freed = frees_request(&operation);
        FOR_EACH (stamp, operation.remote)
            if (process_of_rank(replay->whole, stamp->rank) != NO_PROCESS)
                note_named(&replay->files[process_of_rank(replay->whole, stamp->rank)],
                           stamp->operation);
        int lane[] = {operation.thread, operation.stream};
        if (!operation.job)
            *TABLE_AT(&threads, operation.thread, OperationId) = operation.id;
        if (!operation.job && operation.stream != HOST)
            *TABLE_AT(&streams, lane, OperationId) = operation.id;
        replay->order_is_unknown |=
            operation.kind == OPERATION_NOTE && equal(operation.name, UNKNOWN_ORDER);
    }
    FOR_EACH (id, threads.values)
        foresight_of(file, *(OperationId *)*id)->ends_thread = true;
    FOR_EACH (id, streams.values)
        foresight_of(file, *(OperationId *)*id)->ends_stream = true;
    operation_reader_close(reader);
    table_free(&threads);
    table_free(&streams);
    arena_free(&strings);
}

static void read_next(File *file) {
    if (file->merged == file->count || !operation_reader_next(file->reader, &file->next))
        file->next = (Operation){0};
}

Replay replay_open(Trace *whole) {
    Replay replay = {whole, .files = allocate((size_t)whole->processes + 1, sizeof(File))};
    for (int process = 0; process < whole->processes; process++)
        look_through(&replay, process);
    return replay;
}

static OperationId id_of(const Replayed *replayed, bool own) {
    return own ? replayed->own_id : replayed->operation.id;
}

static size_t place_in(const ReplayedList *list, OperationId id, bool by_own_id) {
    size_t count = COUNT_WHILE(each, *list, id_of(*each, by_own_id) <= id);
    return count > 0 && id_of(list->items[count - 1], by_own_id) == id ? count : 0;
}

size_t replay_place_of(const Replay *replay, OperationId id) {
    return place_in(&replay->held, id, false);
}

Replayed *replay_find(const Replay *replay, OperationId id) {
    size_t place = id ? replay_place_of(replay, id) : 0;
    return place ? replay->held.items[place - 1] : NULL;
}

static Replayed *own_operation(const Replay *replay, int process, OperationId id) {
    const ReplayedList *held = &replay->files[process].held;
    size_t place = id ? place_in(held, id, true) : 0;
    return place ? held->items[place - 1] : NULL;
}

static OperationId new_id(void *replay, int process, OperationId id) {
    const Replayed *found = own_operation(replay, process, id);
    return found ? found->operation.id : 0;
}

static void stop_awaiting(const Replay *replay, int process, OperationId id) {
    Replayed *named = process == NO_PROCESS ? NULL : own_operation(replay, process, id);
    if (named && named->awaited > 0 && named->awaited < COUNTLESS)
        named->awaited--;
}

static bool is_ready(const Replay *replay, const Operation *operation) {
    FOR_EACH (stamp, operation->remote) {
        int process = process_of_rank(replay->whole, stamp->rank);
        const File *file = process == NO_PROCESS ? NULL : &replay->files[process];
        if (file && file->next.id && stamp->operation > file->merged &&
            stamp->operation <= file->count)
            return false;
    }
    return operation->id != 0;
}

// NO_PROCESS at the end. Only a damaged trace has a cycle, which the first that is left breaks.
static int next_process(Replay *replay) {
    int processes = replay->whole->processes, unfinished = NO_PROCESS;
    for (int tries = 0; processes > 0 && tries <= processes; tries++) {
        const Operation *next = &replay->files[replay->turn].next;
        if (replay->turn_length++ < LONGEST_TURN && is_ready(replay, next))
            return replay->turn;
        unfinished = next->id ? replay->turn : unfinished;
        replay->turn = (replay->turn + 1) % processes;
        replay->turn_length = 0;
    }
    return unfinished;
}

Replayed *replay_next(Replay *replay) {
    int process = next_process(replay);
    if (process == NO_PROCESS)
        return NULL;
    File *file = &replay->files[process];
    Foresight seen = *foresight_of(file, file->next.id);
    Replayed *next = NEW(Replayed);
    *next =
        (Replayed){.operation = file->next,
                   .future = {seen.named == COUNTLESS ? UINT32_MAX : seen.named, seen.ends_thread,
                              seen.ends_stream, seen.is_request, seen.is_freed},
                   .own_id = file->next.id,
                   .awaited = seen.named};
    Operation *operation = &next->operation;
    FOR_EACH (id, operation->met)
        stop_awaiting(replay, process, *id);
    FOR_EACH (stamp, operation->remote)
        stop_awaiting(replay, process_of_rank(replay->whole, stamp->rank), stamp->operation);
    stop_awaiting(replay, process, operation->request);
    stop_awaiting(replay, process, operation->job);
    adopt_operation(replay->whole, operation, process, new_id, replay);
    operation->id = ++replay->last_id;
    Replayed *job = replay_find(replay, operation->job);
    if (!job || !job->operation.is_job || job->operation.job || operation->request)
        operation->job = 0;
    else if (job->operation.kind == OPERATION_KERNEL)
        add_work(&job->operation, operation);
    PUSH(replay->held, next);
    PUSH(file->held, next);
    file->merged++;
    read_next(file);
    return next;
}

static void keep_wanted(ReplayedList *list, OperationId last_id, bool frees_the_rest) {
    size_t count = 0;
    FOR_EACH (each, *list) {
        if ((*each)->awaited > 0 || (*each)->is_wanted || (*each)->held_until > last_id) {
            list->items[count++] = *each;
        } else if (frees_the_rest) {
            operation_free(&(*each)->operation);
            free(*each);
        }
    }
    list->count = count;
}

void replay_drop(Replay *replay) {
    for (int process = 0; process < replay->whole->processes; process++)
        keep_wanted(&replay->files[process].held, replay->last_id, false);
    keep_wanted(&replay->held, replay->last_id, true);
    FOR_EACH (each, replay->held) {
        (*each)->is_old = true;
        (*each)->is_wanted = false;
    }
}

static void stop(Replay *replay) {
    FOR_EACH (each, replay->held)
        (*each)->awaited = (*each)->held_until = (*each)->is_wanted = false;
    replay_drop(replay);
    for (File *file = replay->files; file < replay->files + replay->whole->processes; file++) {
        operation_free(&file->next);
        if (file->reader)
            operation_reader_close(file->reader);
    }
}

void replay_start(Replay *replay) {
    stop(replay);
    replay->last_id = replay->turn = replay->turn_length = 0;
    for (int process = 0; process < replay->whole->processes; process++) {
        File *file = &replay->files[process];
        file->merged = 0;
        file->reader = operation_reader_open(replay->whole->origins.items[process].path,
                                             &replay->whole->strings);
        read_next(file);
    }
}

void replay_close(Replay *replay) {
    stop(replay);
    for (File *file = replay->files; file < replay->files + replay->whole->processes; file++) {
        LIST_FREE(file->foresight);
        LIST_FREE(file->held);
    }
    LIST_FREE(replay->held);
    free(replay->files);
}
