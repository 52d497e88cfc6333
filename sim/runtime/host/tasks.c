#include "sim/runtime/host/tasks.h"

#include "sim/runtime/base/process.h"
#include "sim/runtime/host/floating_work.h"
#include "sim/runtime/host/held_tasks.h"
#include "sim/runtime/host/interpose.h"
#include "sim/runtime/host/task_events.h"
#include "sim/runtime/host/task_ids.h"
#include "sim/runtime/host/threads_memory.h"
#include "sim/runtime/host/turns.h"
#include "sim/runtime/recording/host_accesses.h"
#include "sim/runtime/recording/threads.h"
#include "support/table.h"

#include <pthread.h>
#include <string.h>

#define REAL(name) REAL_IN("libgomp.so.1", name)

// gcc's flags for a task or a task loop.
enum {
    IS_FINAL = 1 << 1,
    HAS_DEPEND = 1 << 3,
    MAY_BE_DEFERRED = 1 << 10,
    HAS_NO_GROUP = 1 << 11,
    HAS_REDUCTION = 1 << 12,
    HAS_DETACH = 1 << 13,
};

typedef struct {
    void (*body)(void *);
    size_t data_bytes;
    Dependences dependences;
    bool deferrable;
    bool is_movable;  // a copy of its data's bytes will do for them
    TaskEvent *event; // or NULL
} TaskRequest;

typedef struct {
    ThreadPast past;
    TaskClock clock;
} TaskEnd;

typedef LIST(TaskEnd) TaskEnds;

// The earlier siblings that named one address.
typedef struct {
    TaskEnds readers, writers;
} Namers;

typedef struct Task {
    TaskEnds children;
    Table namers;
    bool uses_threads_own; // it has asked which thread runs it
    // What its thread was doing when it began: the task, if any, and its past.
    struct Task *outer;
    ThreadPast host;
} Task;

static _Thread_local struct {
    const TaskRequest *request;
    Task implicit, *running;
    TaskEnds finished;        // since the last barrier
    LIST(OperationId) groups; // where each began
    TaskClock clock;          // of the code that is running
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
    FOR_EACH (value, task->namers.values) {
        forget(&((Namers *)*value)->readers);
        forget(&((Namers *)*value)->writers);
    }
    table_free(&task->namers);
    forget(&task->children);
    task->namers = (Table){0};
}

// Visits the siblings that a task with these dependences follows.
static void visit_named(Task *parent, const Dependences *dependences, Visit *visit) {
    void *all_memory = NULL;
    FOR_EACH (dependence, *dependences) {
        Namers *named = TABLE_AT(&parent->namers, dependence->address, Namers);
        visit(&TABLE_AT(&parent->namers, all_memory, Namers)->writers, 0);
        visit(&named->writers, 0);
        if (dependence->writes)
            visit(dependence->address ? &named->readers : &parent->children, 0);
    }
}

static void add_namer(Task *parent, const Dependences *dependences, ThreadPast end) {
    FOR_EACH (dependence, *dependences) {
        Namers *named = TABLE_AT(&parent->namers, dependence->address, Namers);
        keep(dependence->writes ? &named->writers : &named->readers, end);
    }
}

static void run_body(const TaskRequest *request, void *data, Task *task) {
    Watch *own_watch = watch_start();
    OwnUse outer_use = own_watch->own_use;
    bool knew_gpu = this_thread.knows_gpu;
    FloatingWork outer_work = floating_work;
    own_watch->own_variables = threads_variables();
    own_watch->own_use = (OwnUse){.has_read = outer_use.has_read};
    if (request->deferrable && (int)CALL_REAL(REAL(omp_get_num_threads), 0, 0, 0, 0) > 1) {
        floating_work = (FloatingWork){.in_task = true,
                                       .thread_chose_gpu = knew_gpu || outer_work.thread_chose_gpu,
                                       .calls_before_task = this_thread.calls};
        own_watch->own_use.has_read = this_thread.knows_gpu = false;
    }
    own.running = task;
    request->body(data);
    run_held_tasks(task);
    if (request->event)
        task_event_await(request->event);
    task->uses_threads_own |= own_watch->own_use.is_led;
    own.running = task->outer;
    floating_work = outer_work;
    this_thread.knows_gpu = knew_gpu || (this_thread.knows_gpu && !request->deferrable);
    own_watch->own_use = outer_use;
}

static void set_clock(const TaskClock *clock) {
    own.clock.count = 0;
    task_clock_join(&own.clock, clock);
}

// A task, and what it follows. One that runs as it is made has no `made`.
typedef struct {
    TaskRequest request;
    void *data;
    Task *parent;
    ThreadPast made;
    TaskClock clock;
} MadeTask;

// What a thread-local variable leads to is in order only between tasks that run as they are made.
// And a rank may wait for one of its tasks by way of any message.
static bool can_be_held(const TaskRequest *request) {
    return request->deferrable && request->is_movable && threads_variables().length == 0 &&
           !is_rank();
}

static void note_use_of_thread(const TaskRequest *request) {
    static bool has_noted_use, has_asked_for_run;
    if (!__atomic_exchange_n(&has_noted_use, true, __ATOMIC_RELAXED))
        thread_note(TASK_USES_THREAD);
    if (can_be_held(request) && !__atomic_exchange_n(&has_asked_for_run, true, __ATOMIC_RELAXED))
        note_for_second_run(TASKS_HAVE_OTHER_ORDER);
}

static void run_task(const MadeTask *made) {
    const TaskRequest *request = &made->request;
    Task task = {.outer = own.running}, *parent = made->parent, *host = current_task();
    TaskClock hosts_clock = {0};
    task_clock_join(&hosts_clock, &own.clock);
    if (made->made.thread)
        set_clock(&made->clock);
    visit_named(parent, &request->dependences, learn_of);
    int slot = request->deferrable ? task_slot_take(&own.clock) : NO_SLOT;
    if (slot != NO_SLOT) {
        int *id = task_slot_id(slot);
        give_back_threads_memory(__builtin_frame_address(0));
        task.host = thread_past();
        thread_change_id(*id, made->made.thread ? made->made : task.host);
        *id = this_thread.id;
    } else {
        task_clock_join(&own.clock, &hosts_clock);
    }
    visit_named(parent, &request->dependences, follow);
    run_body(request, made->data, &task);
    forget_children(&task);
    if (slot == NO_SLOT)
        return (void)LIST_FREE(hosts_clock);
    task_slot_end(slot, &own.clock);
    give_back_threads_memory(__builtin_frame_address(0));
    if (request->data_bytes > 0) // libgomp would have given it a copy
        host_gives_back(NULL, made->data, request->data_bytes);
    if (task.uses_threads_own)
        note_use_of_thread(request);
    ThreadPast end = thread_past();
    keep(&parent->children, end);
    keep(&own.finished, end);
    add_namer(parent, &request->dependences, end);
    host->uses_threads_own |= task.uses_threads_own;
    thread_change_id(task.host.thread, task.uses_threads_own ? end : task.host);
    if (task.uses_threads_own)
        task_clock_join(&own.clock, &hosts_clock);
    else
        set_clock(&hosts_clock);
    LIST_FREE(hosts_clock);
}

static void run_held_task(void *state) {
    MadeTask *held = state;
    run_task(held);
    LIST_FREE(held->request.dependences);
    LIST_FREE(held->clock);
    free(held->data);
    free(held);
}

static void hold_copy(const MadeTask *made) {
    MadeTask *held = NEW(MadeTask);
    size_t bytes = made->request.data_bytes;
    *held = *made;
    held->data = allocate_aligned(bytes + 1);
    if (bytes > 0)
        memcpy(held->data, made->data, bytes);
    held->request.dependences = (Dependences){0};
    FOR_EACH (dependence, made->request.dependences)
        PUSH(held->request.dependences, *dependence);
    held->made = thread_past();
    task_clock_join(&held->clock, &own.clock);
    hold_task((HeldTask){held->parent, &held->request.dependences, run_held_task, held});
}

// libgomp calls this in place of the body.
static void take_task(void *data) {
    const TaskRequest *request = own.request;
    MadeTask made = {*request, data, .parent = current_task()};
    run_held_tasks_before(made.parent, &request->dependences);
    if (locks_are_contrary() && can_be_held(request))
        hold_copy(&made);
    else
        run_task(&made);
}

// A task that asks will use what belongs to its thread, and one thread runs tasks one at a time.
static void note_question(void) {
    for (Task *task = own.running; task && !task->uses_threads_own; task = task->outer) {
        if (task->host.thread)
            thread_follow(task->host);
        task->uses_threads_own = true;
    }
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

void *__wrap_pthread_getspecific(pthread_key_t key) {
    note_question();
    return pthread_getspecific(key);
}

void task_note_gpu_asked(void) {
    if (floating_work.in_task && floating_work.thread_chose_gpu && !this_thread.knows_gpu)
        note_question();
}

void GOMP_task_reduction_remap(Word count, Word originals, Word pointers) {
    note_question();
    CALL_REAL(REAL(GOMP_task_reduction_remap), count, originals, pointers, 0);
}

void GOMP_taskwait(void) {
    CALL_REAL(REAL(GOMP_taskwait), 0, 0, 0, 0);
    run_held_tasks(current_task());
    follow(&current_task()->children, 0);
}

void GOMP_taskwait_depend(void **depend) {
    CALL_REAL(REAL(GOMP_taskwait_depend), depend, 0, 0, 0);
    Dependences dependences = dependences_read(depend);
    run_held_tasks_before(current_task(), &dependences);
    visit_named(current_task(), &dependences, follow);
    LIST_FREE(dependences);
}

static void group_start(void) {
    run_held_tasks(current_task());
    PUSH(own.groups, this_thread.latest);
}

static void group_end(void) {
    run_held_tasks(current_task());
    follow(&own.finished, own.groups.items[--own.groups.count]);
    if (own.groups.count == 0)
        LIST_FREE(own.groups);
}

void GOMP_taskgroup_start(void) {
    group_start();
    CALL_REAL(REAL(GOMP_taskgroup_start), 0, 0, 0, 0);
}

void GOMP_taskgroup_end(void) {
    group_end();
    CALL_REAL(REAL(GOMP_taskgroup_end), 0, 0, 0, 0);
}

void GOMP_task(Word body, Word data, Word copy, Word bytes, Word alignment, bool deferrable,
               unsigned flags, void **depend, Word priority, Word detach) {
    const TaskRequest *outer = own.request;
    TaskRequest request = {(void (*)(void *))body,
                           bytes,
                           dependences_read(flags & HAS_DEPEND ? depend : NULL),
                           team_takes_task() && deferrable,
                           !copy && !(flags & (IS_FINAL | HAS_DETACH)),
                           flags & HAS_DETACH ? task_event_create() : NULL};
    if (request.event) {
        *(TaskEvent **)detach = request.event;
        if (data) // gcc keeps the task's copy of the handle first in its data
            *(TaskEvent **)data = request.event;
    }
    own.request = &request;
    REAL(GOMP_task)
    ((Word)take_task, data, copy, bytes, alignment, false, flags & ~HAS_DETACH, (Word)depend,
     priority, detach, 0, 0);
    own.request = outer;
    LIST_FREE(request.dependences);
}

#define MAKES_TASKS(name)                                                                          \
    void name(Word body, Word data, Word copy, Word bytes, Word alignment, unsigned flags,         \
              Word tasks, Word priority, Word start, Word end, Word step) {                        \
        const TaskRequest *outer = own.request;                                                    \
        own.request = &(TaskRequest){(void (*)(void *))body,                                       \
                                     bytes,                                                        \
                                     {0},                                                          \
                                     team_takes_task() && flags & MAY_BE_DEFERRED,                 \
                                     !copy && !(flags & (IS_FINAL | HAS_REDUCTION)),               \
                                     NULL};                                                        \
        if (!(flags & HAS_NO_GROUP))                                                               \
            group_start();                                                                         \
        REAL(name)                                                                                 \
        ((Word)take_task, data, copy, bytes, alignment, flags & ~MAY_BE_DEFERRED, tasks, priority, \
         start, end, step, 0);                                                                     \
        if (!(flags & HAS_NO_GROUP))                                                               \
            group_end();                                                                           \
        own.request = outer;                                                                       \
    }

MAKES_TASKS(GOMP_taskloop)
MAKES_TASKS(GOMP_taskloop_ull)

void tasks_await_all(void) {
    run_held_tasks(current_task());
    follow(&own.finished, 0);
    if (own.running && own.running != &own.implicit)
        return; // this region is inside a task, whose siblings are still to be waited for
    forget(&own.finished);
    forget_children(&own.implicit);
}
