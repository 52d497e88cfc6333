// Stands between a program and libgomp, to learn how its threads are ordered. gcc turns each pragma
// into calls to these functions, and each passes its call on.
#include "sim/runtime/threads.h"

#include "sim/runtime/unsupported.h"

#include <dlfcn.h>

// All the arguments are integers or pointers, so passing on more than were given does no harm.
typedef uintptr_t Word;
typedef Word Function(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);

#define LATER_PARAMETERS                                                                           \
    Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k, Word l
#define LATER_ARGUMENTS c, d, e, f, g, h, i, j, k, l

static Function *find_real(Function **cache, const char *name) {
    Function *function = __atomic_load_n(cache, __ATOMIC_RELAXED);
    if (!function)
        function = (Function *)dlsym(RTLD_NEXT, name);
    if (!function) // the linker dropped libgomp, since everything that the program calls is here
        function = (Function *)dlsym(dlopen("libgomp.so.1", RTLD_NOW | RTLD_GLOBAL), name);
    if (!function)
        stop_at_missing_call(name);
    __atomic_store_n(cache, function, __ATOMIC_RELAXED);
    return function;
}

#define REAL(name)                                                                                 \
    ({                                                                                             \
        static Function *cache;                                                                    \
        find_real(&cache, #name);                                                                  \
    })
#define CALL(name, first) REAL(name)((Word)(first), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)

typedef struct {
    void (*body)(void *);
    void *data;
    int outer_thread; // -1 unless the team is nested
    bool first_come;  // its threads take work as they become free
    Meeting fork, barrier, join;
    const void *barrier_code;
} Team;

static _Thread_local Team *team;

static int team_size(void) {
    return (int)CALL(omp_get_num_threads, 0);
}

static void run_in_team(void *argument) {
    Team *outer = team;
    int number = (int)CALL(omp_get_thread_num, 0);
    team = argument;
    if (number > 0) {
        this_thread.known = true;
        this_thread.team_thread = team->outer_thread < 0 ? number : team->outer_thread;
    }
    meeting_leave(&team->fork);
    team->body(team->data);
    if (__atomic_load_n(&team->first_come, __ATOMIC_RELAXED))
        note_shared_work();
    meeting_arrive(&team->join, team_size(), "omp join");
    refuse_split_team(&team->barrier, &team->join, &team->barrier_code);
    team = outer;
}

static Word run_team(Function *start, Word body, Word data, LATER_PARAMETERS) {
    Team started = {.body = (void (*)(void *))body,
                    .data = (void *)data,
                    .outer_thread = team ? this_thread.team_thread : -1};
    meeting_arrive(&started.fork, 1, "omp parallel");
    start((Word)run_in_team, (Word)&started, LATER_ARGUMENTS);
    meeting_leave(&started.join);
    return 0;
}

static Word run_barrier(Function *wait, const void *code) {
    if (team) {
        __atomic_store_n(&team->barrier_code, code, __ATOMIC_RELAXED);
        meeting_arrive(&team->barrier, team_size(), "omp barrier");
        refuse_split_team(&team->barrier, &team->join, &team->barrier_code);
    }
    this_thread.blocked_in = "an OpenMP barrier";
    wait(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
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
        return run_barrier(REAL(name), __builtin_return_address(0));                               \
    }

IS_BARRIER(GOMP_barrier)
IS_BARRIER(GOMP_loop_end)
IS_BARRIER(GOMP_sections_end)

// `lock` is the argument, or for a construct without one any address of its own.
#define LOCK_PAIR(take, release, lock)                                                             \
    void take(void *argument) {                                                                    \
        CALL(take, argument);                                                                      \
        lock_taken(lock);                                                                          \
    }                                                                                              \
    void release(void *argument) {                                                                 \
        lock_released(lock);                                                                       \
        CALL(release, argument);                                                                   \
    }

static const char unnamed_critical, atomic, ordered;

LOCK_PAIR(GOMP_critical_start, GOMP_critical_end, &unnamed_critical)
LOCK_PAIR(GOMP_atomic_start, GOMP_atomic_end, &atomic)
LOCK_PAIR(GOMP_ordered_start, GOMP_ordered_end, &ordered)
LOCK_PAIR(GOMP_critical_name_start, GOMP_critical_name_end, argument)
LOCK_PAIR(omp_set_lock, omp_unset_lock, argument)
LOCK_PAIR(omp_set_nest_lock, omp_unset_nest_lock, argument)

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

#define MAKES_TASKS(name)                                                                          \
    Word name(Word a, Word b, LATER_PARAMETERS) {                                                  \
        share_out();                                                                               \
        order_is_unknown(#name);                                                                   \
        return REAL(name)(a, b, LATER_ARGUMENTS);                                                  \
    }

MAKES_TASKS(GOMP_task)
MAKES_TASKS(GOMP_taskloop)
MAKES_TASKS(GOMP_taskloop_ull)

#define UNFOLLOWED(name)                                                                           \
    Word name(Word a, Word b, LATER_PARAMETERS) {                                                  \
        order_is_unknown(#name);                                                                   \
        return REAL(name)(a, b, LATER_ARGUMENTS);                                                  \
    }

UNFOLLOWED(GOMP_single_copy_start)
UNFOLLOWED(GOMP_doacross_post)
UNFOLLOWED(GOMP_doacross_ull_post)
UNFOLLOWED(GOMP_barrier_cancel)
UNFOLLOWED(GOMP_loop_end_cancel)
UNFOLLOWED(GOMP_sections_end_cancel)
UNFOLLOWED(omp_test_lock)
UNFOLLOWED(omp_test_nest_lock)
