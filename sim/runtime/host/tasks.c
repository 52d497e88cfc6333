#include "sim/runtime/host/tasks.h"

#include "sim/runtime/host/floating_work.h"
#include "sim/runtime/host/interpose.h"
#include "sim/runtime/host/task_ids.h"
#include "sim/runtime/recording/host_accesses.h"
#include "sim/runtime/recording/threads.h"
#include "support/table.h"

#include <link.h>
#include <pthread.h>

#define REAL(name) REAL_IN("libgomp.so.1", name)

enum { DEPEND_IN = 1 }; // in an omp_depend_t

// gcc's flags for a task or a task loop.
enum { HAS_DEPEND = 1 << 3, MAY_BE_DEFERRED = 1 << 10, HAS_NO_GROUP = 1 << 11 };

typedef struct {
    void (*body)(void *);
    size_t data_bytes;
    void **depend; // or NULL
    bool deferrable;
} TaskRequest;

typedef struct {
    ThreadPast past;
    TaskClock clock;
} TaskEnd;

typedef LIST(TaskEnd) TaskEnds;

// The earlier siblings that named one address.
typedef struct {
    TaskEnds readers, writers;
} Dependence;

typedef struct {
    TaskEnds children;
    Table dependences;
    bool uses_threads_own; // it has asked which thread runs it
} Task;

static _Thread_local struct {
    const TaskRequest *request;
    Task implicit, *running;
    TaskEnds finished;        // since the last barrier
    LIST(OperationId) groups; // where each began
    TaskClock clock;          // of the code that is running
    ByteRange stack, variables;
} own;

static Task *current_task(void) {
    return own.running ? own.running : &own.implicit;
}

// For the task that is ending.
static void keep(TaskEnds *ends, ThreadPast past) {
    size_t at = 0;
    while (at < ends->count && ends->items[at].past.thread != past.thread)
        at++;
    if (at == ends->count)
        PUSH(*ends, {0});
    ends->items[at].past = past;
    task_clock_join(&ends->items[at].clock, &own.clock);
}

static void forget(TaskEnds *ends) {
    FOR_EACH (end, *ends)
        LIST_FREE(end->clock);
    LIST_FREE(*ends);
}

typedef void Visit(const TaskEnds *ends, OperationId since);

static void learn_of(const TaskEnds *ends, OperationId since) {
    FOR_EACH (end, *ends)
        if (end->past.moment.operation > since)
            task_clock_join(&own.clock, &end->clock);
}

static void follow(const TaskEnds *ends, OperationId since) {
    learn_of(ends, since);
    FOR_EACH (end, *ends)
        if (end->past.moment.operation > since)
            thread_follow(end->past);
}

static void forget_children(Task *task) {
    FOR_EACH (value, task->dependences.values) {
        forget(&((Dependence *)*value)->readers);
        forget(&((Dependence *)*value)->writers);
    }
    table_free(&task->dependences);
    forget(&task->children);
    *task = (Task){.uses_threads_own = task->uses_threads_own};
}

// Without `end` it visits the siblings that `depend` names; with it, later ones will name the task.
//
// The list has its counts and then its addresses, the written ones first. In the longer form those
// of `mutexinoutset` come next, and pointers to omp_depend_t last. NULL is omp_all_memory.
static void visit_or_add(Task *parent, void **depend, Visit *visit, const ThreadPast *end) {
    const Word *counts = (const Word *)depend;
    bool longer = counts[0] == 0;
    size_t count = counts[longer], written = longer && count ? counts[2] + counts[3] : counts[1];
    size_t plain = longer && count ? written + counts[4] : count;
    for (size_t i = 0; i < count; i++) {
        void *entry = depend[(longer ? 5 : 2) + i], *all_memory = NULL;
        void *address = i < plain ? entry : *(void **)entry;
        bool writes = i < plain ? i < written : ((const Word *)entry)[1] != DEPEND_IN;
        Dependence *named = TABLE_AT(&parent->dependences, address, Dependence);
        if (end) {
            keep(writes ? &named->writers : &named->readers, *end);
            continue;
        }
        visit(&TABLE_AT(&parent->dependences, all_memory, Dependence)->writers, 0);
        visit(&named->writers, 0);
        if (writes)
            visit(address ? &named->readers : &parent->children, 0);
    }
}

static int find_variables(struct dl_phdr_info *program, size_t size, void *unused) {
    (void)size, (void)unused;
    for (int i = 0; i < program->dlpi_phnum && program->dlpi_tls_data; i++)
        if (program->dlpi_phdr[i].p_type == PT_TLS)
            own.variables =
                (ByteRange){(uintptr_t)program->dlpi_tls_data, program->dlpi_phdr[i].p_memsz, 0, 1};
    return 1;
}

// Tasks that ran on different threads would have different stacks and threadprivate variables.
static void give_back_threads_memory(const void *frame) {
    pthread_attr_t attributes;
    if (own.stack.count == 0 && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        void *start = NULL;
        size_t size = 0;
        pthread_attr_getstack(&attributes, &start, &size);
        pthread_attr_destroy(&attributes);
        own.stack = (ByteRange){(uintptr_t)start, size, 0, 1};
        dl_iterate_phdr(find_variables, NULL);
    }
    uint64_t unused = (uintptr_t)frame - own.stack.offset;
    if (unused < own.stack.length)
        host_gives_back(NULL, (void *)(uintptr_t)own.stack.offset, unused);
    if (own.variables.length > 0)
        host_gives_back(NULL, (void *)(uintptr_t)own.variables.offset, own.variables.length);
}

// A thread-local pointer leads to what belongs to the thread, just as its number does.
static void run_body(const TaskRequest *request, void *data, Task *task) {
    Watch *own_watch = watch_start();
    bool outer = own_watch->has_read_own_pointer;
    own_watch->own_variables = own.variables;
    own_watch->has_read_own_pointer = false;
    request->body(data);
    task->uses_threads_own |= own_watch->has_read_own_pointer;
    own_watch->has_read_own_pointer = outer;
}

// libgomp calls this in place of the body.
static void run_task(void *data) {
    const TaskRequest *request = own.request;
    Task task = {0}, *parent = current_task();
    TaskClock makers_clock = {0};
    task_clock_join(&makers_clock, &own.clock);
    if (request->depend)
        visit_or_add(parent, request->depend, learn_of, NULL);
    int slot = request->deferrable ? task_slot_take(&own.clock) : NO_SLOT;
    ThreadPast maker = {0};
    if (slot != NO_SLOT) {
        int *id = task_slot_id(slot);
        give_back_threads_memory(__builtin_frame_address(0));
        maker = thread_past();
        thread_change_id(*id, maker);
        *id = this_thread.id;
    }
    if (request->depend)
        visit_or_add(parent, request->depend, follow, NULL);
    own.running = &task;
    FloatingWork outer = floating_work;
    if (request->deferrable && (int)CALL_REAL(REAL(omp_get_num_threads), 0, 0, 0, 0) > 1)
        floating_work = (FloatingWork){.in_task = true};
    run_body(request, data, &task);
    floating_work = outer;
    own.running = parent;
    forget_children(&task);
    if (slot == NO_SLOT)
        return (void)LIST_FREE(makers_clock);
    task_slot_end(slot, &own.clock);
    give_back_threads_memory(__builtin_frame_address(0));
    if (request->data_bytes > 0) // libgomp would have given it a copy
        host_gives_back(NULL, data, request->data_bytes);
    ThreadPast end = thread_past();
    keep(&parent->children, end);
    keep(&own.finished, end);
    if (request->depend)
        visit_or_add(parent, request->depend, NULL, &end);
    parent->uses_threads_own |= task.uses_threads_own;
    thread_change_id(maker.thread, task.uses_threads_own ? end : maker);
    if (!task.uses_threads_own) {
        own.clock.count = 0;
        task_clock_join(&own.clock, &makers_clock);
    }
    LIST_FREE(makers_clock);
}

// A task that asks will use what belongs to its thread, and one thread runs tasks one at a time.
static void note_question(void) {
    Task *task = own.running;
    if (task)
        task->uses_threads_own = true;
}

int __wrap_omp_get_thread_num(void) {
    note_question();
    note_thread_number_asked();
    return (int)CALL_REAL(REAL(omp_get_thread_num), 0, 0, 0, 0);
}

pthread_t __wrap_pthread_self(void) {
    note_question();
    note_thread_number_asked();
    return pthread_self();
}

void GOMP_task_reduction_remap(Word count, Word originals, Word pointers) {
    note_question();
    CALL_REAL(REAL(GOMP_task_reduction_remap), count, originals, pointers, 0);
}

void GOMP_taskwait(void) {
    CALL_REAL(REAL(GOMP_taskwait), 0, 0, 0, 0);
    follow(&current_task()->children, 0);
}

void GOMP_taskwait_depend(void **depend) {
    CALL_REAL(REAL(GOMP_taskwait_depend), depend, 0, 0, 0);
    visit_or_add(current_task(), depend, follow, NULL);
}

static void group_start(void) {
    PUSH(own.groups, this_thread.latest);
}

static void group_end(void) {
    follow(&own.finished, own.groups.items[--own.groups.count]);
    if (own.groups.count == 0)
        LIST_FREE(own.groups);
}

void GOMP_taskgroup_start(void) {
    CALL_REAL(REAL(GOMP_taskgroup_start), 0, 0, 0, 0);
    group_start();
}

void GOMP_taskgroup_end(void) {
    group_end();
    CALL_REAL(REAL(GOMP_taskgroup_end), 0, 0, 0, 0);
}

void GOMP_task(Word body, Word data, Word copy, Word bytes, Word alignment, bool deferrable,
               unsigned flags, void **depend, Word priority, Word detach) {
    const TaskRequest *outer = own.request;
    own.request = &(TaskRequest){(void (*)(void *))body, bytes, flags & HAS_DEPEND ? depend : NULL,
                                 team_takes_task() && deferrable};
    REAL(GOMP_task)
    ((Word)run_task, data, copy, bytes, alignment, false, flags, (Word)depend, priority, detach, 0,
     0);
    own.request = outer;
}

#define MAKES_TASKS(name)                                                                          \
    void name(Word body, Word data, Word copy, Word bytes, Word alignment, unsigned flags,         \
              Word tasks, Word priority, Word start, Word end, Word step) {                        \
        const TaskRequest *outer = own.request;                                                    \
        own.request = &(TaskRequest){(void (*)(void *))body, bytes, NULL,                          \
                                     team_takes_task() && flags & MAY_BE_DEFERRED};                \
        if (!(flags & HAS_NO_GROUP))                                                               \
            group_start();                                                                         \
        REAL(name)                                                                                 \
        ((Word)run_task, data, copy, bytes, alignment, flags & ~MAY_BE_DEFERRED, tasks, priority,  \
         start, end, step, 0);                                                                     \
        if (!(flags & HAS_NO_GROUP))                                                               \
            group_end();                                                                           \
        own.request = outer;                                                                       \
    }

MAKES_TASKS(GOMP_taskloop)
MAKES_TASKS(GOMP_taskloop_ull)

void tasks_await_all(void) {
    follow(&own.finished, 0);
    if (own.running && own.running != &own.implicit)
        return; // this region is inside a task, whose siblings are still to be waited for
    forget(&own.finished);
    forget_children(&own.implicit);
}
