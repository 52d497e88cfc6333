// Stands between a program and libgomp, to learn how its threads are ordered. gcc turns each pragma
// into calls to these functions, and each passes its call on.
#include "sim/runtime/finding.h"
#include "sim/runtime/real.h"
#include "sim/runtime/threads.h"

#include <stdio.h>
#include <unistd.h>

// A few for each phase would do, and a program may have millions.
enum { MOST_NOTES = 256 };

#define LATER_PARAMETERS                                                                           \
    Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k, Word l
#define LATER_ARGUMENTS c, d, e, f, g, h, i, j, k, l

#define REAL(name) REAL_IN("libgomp.so.1", name)
#define CALL(name, first) CALL_REAL(REAL(name), first, 0, 0, 0)

typedef struct {
    void (*body)(void *);
    void *data;
    bool nested;
    int outer_thread;
    bool first_come; // its threads take work as they become free
    Meeting fork, barrier, join;
    const void *barrier_code;
    int pthread;                  // of the thread that started it
    char cancelled, copied, post; // addresses to release and acquire
} Team;

static _Thread_local Team *team;

static int team_size(void) {
    return (int)CALL(omp_get_num_threads, 0);
}

// Real threads would hang, or pair up wrongly, if some had left a parallel region while others
// waited at a barrier.
static void refuse_split_team(void) {
    if (!are_both_attended(&team->barrier, &team->join))
        return;
    ENTER_ANYWAY(__func__);
    (void)entered;
    Finding finding = {
        .kind = "barrier-not-reached",
        .severity = SEVERITY_ERROR,
        .advice = "Every thread of a team must reach every barrier, the same number of times."};
    uintptr_t address = (uintptr_t)__atomic_load_n(&team->barrier_code, __ATOMIC_RELAXED) - 1;
    locate(&finding, (Site){.frame_count = 1, .frames = {address}}, "a thread waits here");
    report(&finding,
           "an OpenMP thread has left the parallel region while another waits at a barrier");
    fflush(stdout);
    _exit(1);
}

static void run_in_team(void *argument) {
    static _Thread_local int notes;
    Team *outer = team;
    int number = (int)CALL(omp_get_thread_num, 0);
    team = argument;
    meeting_leave(&team->fork);
    if (!this_thread.known && number > 0) {
        thread_begin(number, team->pthread);
        thread_settle();
    }
    if (number > 0)
        this_thread.team_thread = team->nested ? team->outer_thread : number;
    team->body(team->data);
    if (__atomic_load_n(&team->first_come, __ATOMIC_RELAXED) && notes++ < MOST_NOTES)
        thread_note(SHARED_WORK);
    meeting_arrive(&team->join, team_size());
    refuse_split_team();
    team = outer;
}

static Word run_team(Function *start, Word body, Word data, LATER_PARAMETERS) {
    Team started = {.body = (void (*)(void *))body,
                    .data = (void *)data,
                    .nested = team != NULL,
                    .outer_thread = this_thread.team_thread,
                    .pthread = this_thread.pthread};
    threads_multiply();
    meeting_arrive(&started.fork, 1);
    Word result = start((Word)run_in_team, (Word)&started, LATER_ARGUMENTS);
    meeting_leave(&started.join);
    return result;
}

static Word run_barrier(Function *wait, const void *code) {
    if (team) {
        __atomic_store_n(&team->barrier_code, code, __ATOMIC_RELAXED);
        meeting_arrive(&team->barrier, team_size());
        refuse_split_team();
    }
    this_thread.blocked_in = "an OpenMP barrier";
    CALL_REAL(wait, 0, 0, 0, 0);
    this_thread.blocked_in = NULL;
    if (team)
        meeting_leave(&team->barrier);
    return 0;
}

#define FORKS(name)                                                                                \
    Word name(Word body, Word data, LATER_PARAMETERS) {                                            \
        return run_team(REAL(name), body, data, LATER_ARGUMENTS);                                  \
    }

FORKS(GOMP_parallel)
FORKS(GOMP_parallel_reductions)
FORKS(GOMP_parallel_sections)
FORKS(GOMP_parallel_loop_static)
FORKS(GOMP_parallel_loop_dynamic)
FORKS(GOMP_parallel_loop_guided)
FORKS(GOMP_parallel_loop_runtime)
FORKS(GOMP_parallel_loop_nonmonotonic_dynamic)
FORKS(GOMP_parallel_loop_nonmonotonic_guided)
FORKS(GOMP_parallel_loop_nonmonotonic_runtime)
FORKS(GOMP_parallel_loop_maybe_nonmonotonic_runtime)

#define IS_BARRIER(name)                                                                           \
    Word name(void) {                                                                              \
        return run_barrier(REAL(name), CALLER);                                                    \
    }

IS_BARRIER(GOMP_barrier)
IS_BARRIER(GOMP_loop_end)
IS_BARRIER(GOMP_sections_end)

// `lock` is the argument, or for a construct without one any address of its own.
#define LOCK_PAIR(take, release, lock)                                                             \
    void take(void *argument) {                                                                    \
        CALL(take, argument);                                                                      \
        order_acquire(lock);                                                                       \
    }                                                                                              \
    void release(void *argument) {                                                                 \
        order_release(lock);                                                                       \
        CALL(release, argument);                                                                   \
    }

static const char unnamed_critical, atomic, ordered;

LOCK_PAIR(GOMP_critical_start, GOMP_critical_end, &unnamed_critical)
LOCK_PAIR(GOMP_atomic_start, GOMP_atomic_end, &atomic)
LOCK_PAIR(GOMP_ordered_start, GOMP_ordered_end, &ordered)
LOCK_PAIR(GOMP_critical_name_start, GOMP_critical_name_end, argument)
LOCK_PAIR(omp_set_lock, omp_unset_lock, argument)
LOCK_PAIR(omp_set_nest_lock, omp_unset_nest_lock, argument)

#define TRIES(name)                                                                                \
    int name(void *lock) {                                                                         \
        int taken = (int)CALL(name, lock);                                                         \
        if (taken)                                                                                 \
            order_acquire(lock);                                                                   \
        return taken;                                                                              \
    }

TRIES(omp_test_lock)
TRIES(omp_test_nest_lock)

// Any thread may take a `single`. Always choosing the last makes runs alike, and shows up code that
// takes it to be thread 0.
bool GOMP_single_start(void) {
    return (int)CALL(omp_get_thread_num, 0) == team_size() - 1;
}

static void share_out(void) {
    if (team)
        __atomic_store_n(&team->first_come, true, __ATOMIC_RELAXED);
}

#define SHARES_OUT(name)                                                                           \
    Word name(Word a, Word b, LATER_PARAMETERS) {                                                  \
        share_out();                                                                               \
        return REAL(name)(a, b, LATER_ARGUMENTS);                                                  \
    }
#define SCHEDULE(name) SHARES_OUT(GOMP_loop_##name##_next) SHARES_OUT(GOMP_loop_ull_##name##_next)

SCHEDULE(dynamic)
SCHEDULE(guided)
SCHEDULE(runtime)
SCHEDULE(nonmonotonic_dynamic)
SCHEDULE(nonmonotonic_guided)
SCHEDULE(nonmonotonic_runtime)
SCHEDULE(maybe_nonmonotonic_runtime)

// A task is run at once by the thread that makes it, as OpenMP allows. No other order then arises.
Word GOMP_task(Word a, Word b, LATER_PARAMETERS) {
    share_out();
    f = false; // its `if` clause
    return REAL(GOMP_task)(a, b, LATER_ARGUMENTS);
}

enum { TASKS_MAY_BE_DEFERRED = 1 << 10 };

#define MAKES_TASKS(name)                                                                          \
    Word name(Word a, Word b, LATER_PARAMETERS) {                                                  \
        share_out();                                                                               \
        f &= ~(Word)TASKS_MAY_BE_DEFERRED;                                                         \
        return REAL(name)(a, b, LATER_ARGUMENTS);                                                  \
    }

MAKES_TASKS(GOMP_taskloop)
MAKES_TASKS(GOMP_taskloop_ull)

// The rarer ways to wait. Each follows all of its kind that the team has released so far.
#define ORDERS(name, address, releases, acquires)                                                  \
    Word name(Word a, Word b, LATER_PARAMETERS) {                                                  \
        if (team && (releases))                                                                    \
            order_release(&team->address);                                                         \
        Word result = REAL(name)(a, b, LATER_ARGUMENTS);                                           \
        if (team && (acquires))                                                                    \
            order_acquire(&team->address);                                                         \
        return result;                                                                             \
    }

ORDERS(GOMP_single_copy_start, copied, false, true)
ORDERS(GOMP_single_copy_end, copied, true, false)
ORDERS(GOMP_doacross_post, post, true, false)
ORDERS(GOMP_doacross_ull_post, post, true, false)
ORDERS(GOMP_doacross_wait, post, false, true)
ORDERS(GOMP_doacross_ull_wait, post, false, true)
ORDERS(GOMP_barrier_cancel, cancelled, true, true)
ORDERS(GOMP_loop_end_cancel, cancelled, true, true)
ORDERS(GOMP_sections_end_cancel, cancelled, true, true)
ORDERS(GOMP_workshare_task_reduction_unregister, cancelled, true, true)
