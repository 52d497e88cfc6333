// Stands between a program and libgomp, to learn how its threads are ordered. gcc turns each pragma
// into calls to these functions, and each passes its call on.
#include "sim/runtime/base/finding.h"
#include "sim/runtime/base/own_lock.h"
#include "sim/runtime/host/dealing.h"
#include "sim/runtime/host/floating_work.h"
#include "sim/runtime/host/held_tasks.h"
#include "sim/runtime/host/locks_in_hand.h"
#include "sim/runtime/host/task_gpus.h"
#include "sim/runtime/host/tasks.h"
#include "sim/runtime/host/turns.h"
#include "sim/runtime/queue/call.h"
#include "sim/runtime/queue/callback.h"
#include "sim/runtime/recording/threads.h"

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
    Deal deal; // of a `parallel for` or `parallel sections`
    TeamGpus gpus;
    int outer_thread;
    bool first_come; // its threads take work as they become free
    ThreadMeeting fork, barrier, join;
    bool counted;
    int at_barrier, at_join; // for turns.h
    const void *barrier_code;
    int pthread;                  // of the thread that started it
    char cancelled, copied, post; // addresses to release and acquire
} Team;

static _Thread_local Team *team;
static _Thread_local Deal deal;
static _Thread_local unsigned singles; // since the last barrier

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

static void count_team(void) {
    static mtx_t lock;
    HOLD(lock);
    if (!team->counted)
        turns_add_threads(team_size() - 1);
    team->counted = true;
}

static void run_in_team(void *argument) {
    static _Thread_local int notes;
    Team *outer = team;
    int number = (int)CALL(omp_get_thread_num, 0);
    team = argument;
    count_team();
    meeting_leave(&team->fork);
    if (!this_thread.known && number > 0) {
        thread_begin(number, team->pthread);
        thread_record_pending();
    }
    if (number > 0)
        this_thread.team_thread = team->nested ? team->outer_thread : number;
    Deal outer_deal = deal;
    deal = team->deal;
    FloatingWork outer_work = floating_work;
    unsigned outer_singles = singles;
    singles = 0;
    floating_work.region_has_asked = false;
    team->body(team->data);
    tasks_await_all();
    team_gpus_arrive(&team->gpus, team_size());
    floating_work = outer_work;
    singles = outer_singles;
    deal = outer_deal;
    if (__atomic_load_n(&team->first_come, __ATOMIC_RELAXED) && notes++ < MOST_NOTES)
        thread_note(SHARED_WORK);
    meeting_arrive(&team->join, team_size());
    refuse_split_team();
    turns_meet(&team->at_join, team_size(), 1);
    team = outer;
}

static Word run_team(RealFunction *start, Deal work, Word body, Word data, LATER_PARAMETERS) {
    Team started = {.body = (void (*)(void *))body,
                    .data = (void *)data,
                    .deal = work,
                    .nested = team != NULL,
                    .outer_thread = this_thread.team_thread,
                    .pthread = this_thread.pthread};
    run_all_held_tasks();
    expect_several_threads();
    meeting_arrive(&started.fork, 1);
    Word result = start((Word)run_in_team, (Word)&started, LATER_ARGUMENTS);
    meeting_leave(&started.join);
    return result;
}

static Word run_barrier(RealFunction *wait, const void *code) {
    tasks_await_all();
    singles = 0;
    floating_work.in_section = false;
    if (team) {
        team_gpus_arrive(&team->gpus, team_size());
        __atomic_store_n(&team->barrier_code, code, __ATOMIC_RELAXED);
        meeting_arrive(&team->barrier, team_size());
        refuse_split_team();
        turns_meet(&team->at_barrier, team_size(), team_size());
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
        return run_team(REAL(name), (Deal){0}, body, data, LATER_ARGUMENTS);                       \
    }

FORKS(GOMP_parallel)
FORKS(GOMP_parallel_reductions)
FORKS(GOMP_parallel_loop_static)
FORKS(GOMP_parallel_loop_runtime)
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
        note_poll_beside_held_tasks();                                                             \
        callback_note_wait();                                                                      \
        if (is_suspended_codes_lock(lock))                                                         \
            report_task_deadlock();                                                                \
        lock_await_turn(lock);                                                                     \
        CALL(take, argument);                                                                      \
        lock_note_taken(lock);                                                                     \
    }                                                                                              \
    void release(void *argument) {                                                                 \
        lock_note_given(lock);                                                                     \
        CALL(release, argument);                                                                   \
    }

static const char unnamed_critical, atomic, ordered;

LOCK_PAIR(GOMP_critical_start, GOMP_critical_end, &unnamed_critical)
LOCK_PAIR(GOMP_atomic_start, GOMP_atomic_end, &atomic)
LOCK_PAIR(GOMP_critical_name_start, GOMP_critical_name_end, argument)
LOCK_PAIR(omp_set_lock, omp_unset_lock, argument)
LOCK_PAIR(omp_set_nest_lock, omp_unset_nest_lock, argument)

// The iterations decide the order here.
void GOMP_ordered_start(void) {
    turns_set_blocked(true);
    CALL(GOMP_ordered_start, 0);
    turns_set_blocked(false);
    thread_acquire(&ordered);
}

void GOMP_ordered_end(void) {
    thread_release(&ordered);
    CALL(GOMP_ordered_end, 0);
}

#define TRIES(name)                                                                                \
    int name(void *lock) {                                                                         \
        note_poll_beside_held_tasks();                                                             \
        int taken = (int)CALL(name, lock);                                                         \
        if (taken)                                                                                 \
            lock_note_taken(lock);                                                                 \
        return taken;                                                                              \
    }

TRIES(omp_test_lock)
TRIES(omp_test_nest_lock)

// Any thread may take a `single`. Choosing the last makes runs alike, and shows up code that takes
// it to be thread 0. After a `nowait`, the next goes to the thread before.
bool GOMP_single_start(void) {
    int size = team_size();
    bool takes = (int)CALL(omp_get_thread_num, 0) == size - 1 - (int)(singles++ % (unsigned)size);
    floating_work.in_section |= takes && size > 1;
    return takes;
}

static void share_out(void) {
    if (team)
        __atomic_store_n(&team->first_come, true, __ATOMIC_RELAXED);
}

static bool deal_to_this_thread(Word *start, Word *end) {
    share_out();
    return deal_next(&deal, (unsigned)CALL(omp_get_thread_num, 0), (Word)team_size(), start, end);
}

// A loop with a task reduction or a doacross begins by another call, and is left to libgomp.
static bool next_chunk(RealFunction *real, Word *start, Word *end) {
    share_out();
    bool has_one =
        deal.chunk ? deal_to_this_thread(start, end) : (uint8_t)CALL_REAL(real, start, end, 0, 0);
    floating_work.in_loop = has_one && team_size() > 1;
    return has_one;
}

static Deal signed_loop(long start, long end, long step, long chunk) {
    return deal_of_loop(step > 0, step > 0 ? start >= end : start <= end, (Word)start, (Word)end,
                        (Word)step, (Word)chunk);
}

// libgomp is told of a static loop, since it will be told of the end.
#define DEALS(name)                                                                                \
    bool GOMP_loop_##name##_next(Word *from, Word *to) {                                           \
        return next_chunk(REAL(GOMP_loop_runtime_next), from, to);                                 \
    }                                                                                              \
    bool GOMP_loop_ull_##name##_next(Word *from, Word *to) {                                       \
        return next_chunk(REAL(GOMP_loop_ull_runtime_next), from, to);                             \
    }                                                                                              \
    bool GOMP_loop_##name##_start(long start, long end, long step, long chunk, Word *from,         \
                                  Word *to) {                                                      \
        REAL(GOMP_loop_static_start)(0, 0, 1, 0, (Word)from, (Word)to, 0, 0, 0, 0, 0, 0);          \
        deal = signed_loop(start, end, step, chunk);                                               \
        return GOMP_loop_##name##_next(from, to);                                                  \
    }                                                                                              \
    bool GOMP_loop_ull_##name##_start(bool rises, Word start, Word end, Word step, Word chunk,     \
                                      Word *from, Word *to) {                                      \
        REAL(GOMP_loop_static_start)(0, 0, 1, 0, (Word)from, (Word)to, 0, 0, 0, 0, 0, 0);          \
        deal = deal_of_loop(rises, rises ? start >= end : start <= end, start, end, step, chunk);  \
        return GOMP_loop_ull_##name##_next(from, to);                                              \
    }                                                                                              \
    Word GOMP_parallel_loop_##name(Word body, Word data, LATER_PARAMETERS) {                       \
        return run_team(REAL(GOMP_parallel_loop_static),                                           \
                        signed_loop((long)d, (long)e, (long)f, (long)g), body, data,               \
                        LATER_ARGUMENTS);                                                          \
    }

DEALS(dynamic)
DEALS(guided)
DEALS(nonmonotonic_dynamic)
DEALS(nonmonotonic_guided)

#define NEXT(name, real)                                                                           \
    Word name(Word from, Word to) {                                                                \
        share_out();                                                                               \
        return CALL_REAL(REAL(real), from, to, 0, 0);                                              \
    }
#define LEAVES_TO_LIBGOMP(name)                                                                    \
    NEXT(GOMP_loop_##name##_next, GOMP_loop_runtime_next)                                          \
    NEXT(GOMP_loop_ull_##name##_next, GOMP_loop_ull_runtime_next)

LEAVES_TO_LIBGOMP(runtime)
LEAVES_TO_LIBGOMP(nonmonotonic_runtime)
LEAVES_TO_LIBGOMP(maybe_nonmonotonic_runtime)

// They are numbered from 1.
static Deal sections_of(unsigned count) {
    return signed_loop(1, 1L + count, 1, 1);
}

unsigned GOMP_sections_next(void) {
    Word section = 0, end = 0;
    floating_work.in_section = deal_to_this_thread(&section, &end) && team_size() > 1;
    return (unsigned)section;
}

#define STARTS_SECTIONS(name)                                                                      \
    unsigned name(unsigned count, Word b, Word c) {                                                \
        CALL_REAL(REAL(name), count, b, c, 0);                                                     \
        deal = sections_of(count);                                                                 \
        return GOMP_sections_next();                                                               \
    }

STARTS_SECTIONS(GOMP_sections_start)
STARTS_SECTIONS(GOMP_sections2_start)

Word GOMP_parallel_sections(Word body, Word data, LATER_PARAMETERS) {
    return run_team(REAL(GOMP_parallel_sections), sections_of((unsigned)d), body, data,
                    LATER_ARGUMENTS);
}

bool team_takes_task(void) {
    share_out();
    return team && !CALL(omp_in_final, 0);
}

// The rarer ways to wait. Each follows all of its kind that the team has released so far.
#define ORDERS(name, address, releases, acquires)                                                  \
    Word name(Word a, Word b, LATER_PARAMETERS) {                                                  \
        if ((releases) && (acquires)) {                                                            \
            tasks_await_all();                                                                     \
            deal = (Deal){0};                                                                      \
        }                                                                                          \
        if (team && (releases))                                                                    \
            thread_release(&team->address);                                                        \
        turns_set_blocked(acquires);                                                               \
        Word result = REAL(name)(a, b, LATER_ARGUMENTS);                                           \
        turns_set_blocked(false);                                                                  \
        if (team && (acquires))                                                                    \
            thread_acquire(&team->address);                                                        \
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
