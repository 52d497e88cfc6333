// Stands between a program and its threads, locks and barriers, to learn how they order it. C++'s
// threads, mutexes, futures and local statics come through here too.
#include "sim/runtime/base/call_stack.h"
#include "sim/runtime/base/own_lock.h"
#include "sim/runtime/host/held_tasks.h"
#include "sim/runtime/host/interpose.h"
#include "sim/runtime/host/locks_in_hand.h"
#include "sim/runtime/host/turns.h"
#include "sim/runtime/queue/callback.h"
#include "sim/runtime/queue/polling.h"
#include "sim/runtime/recording/threads.h"
#include "support/table.h"

#include <errno.h>
#include <pthread.h>

#define DEFINE(name) HOOK(int, name, (Word a, Word b, Word c, Word d))
#define PASS_ON(function) (int)CALL_REAL(function, a, b, c, d)

typedef struct {
    void *(*body)(void *);
    void *argument;
    ThreadPast creation;
    int number;
} Start;

static void count_out(void *unused) {
    (void)unused;
    turns_set_blocked(false); // it may have been cancelled in a wait
    turns_add_threads(-1);
}

static void *run_thread(void *argument) {
    Start start = *(Start *)argument;
    free(argument);
    thread_follow(start.creation);
    thread_begin(NO_TEAM, start.number);
    thread_record_pending();
    void *result;
    pthread_cleanup_push(count_out, NULL);
    result = start.body(start.argument);
    pthread_cleanup_pop(true);
    return result;
}

DEFINE(pthread_create) {
    static int started;
    if (!is_programs_call(CALLER) || in_new_system_code(CALLER))
        return PASS_ON(LIBC(pthread_create));
    expect_several_threads();
    Start *start = NEW(Start);
    *start = (Start){(void *(*)(void *))c, (void *)d, thread_past(),
                     __atomic_add_fetch(&started, 1, __ATOMIC_RELAXED)};
    turns_add_threads(1);
    int error = (int)CALL_REAL(LIBC(pthread_create), a, b, run_thread, start);
    if (error) {
        turns_add_threads(-1);
        free(start);
    }
    return error;
}

// A wait with a time-out never counts as being asleep.
static int after_try(int result) {
    int error = errno;
    if (result != 0)
        note_poll((result == -1 ? error : result) == ETIMEDOUT ? POLL_BY_SLEEP : POLL_BY_CALL);
    errno = error;
    return result;
}

// A wait for a condition may end with no signal.
static int wake_after_held_tasks(Word mutex) {
    CALL_REAL(LIBC(pthread_mutex_unlock), mutex, 0, 0, 0);
    run_all_held_tasks();
    int result = (int)CALL_REAL(LIBC(pthread_mutex_lock), mutex, 0, 0, 0);
    lock_note_taken((const void *)mutex);
    return result;
}

// A thread that is cancelled in the wait gets the mutex back too.
static void take_back(void *mutex) {
    turns_set_blocked(false);
    lock_note_taken(mutex);
}

static int wait_on_condition(RealFunction *wait, Word a, Word b, Word c, Word d) {
    int result;
    turns_set_blocked(true);
    pthread_cleanup_push(take_back, (void *)b);
    result = after_try(PASS_ON(wait));
    pthread_cleanup_pop(true);
    return result;
}

#define TAKES(name)                                                                                \
    DEFINE(name) {                                                                                 \
        bool programs = is_programs_call(CALLER);                                                  \
        if (!programs)                                                                             \
            return PASS_ON(LIBC(name));                                                            \
        run_all_held_tasks();                                                                      \
        turns_set_blocked(true);                                                                   \
        int result = after_try(PASS_ON(LIBC(name)));                                               \
        turns_set_blocked(false);                                                                  \
        if (result == 0)                                                                           \
            thread_acquire((const void *)a);                                                       \
        return result;                                                                             \
    }
#define GIVES(name, note)                                                                          \
    DEFINE(name) {                                                                                 \
        if (is_programs_call(CALLER))                                                              \
            note((const void *)a);                                                                 \
        return PASS_ON(LIBC(name));                                                                \
    }
// A host function lets the program go on only if the lock is taken. And a recursive lock may be
// taken again by a task.
#define LOCKS(name, attempt, waits)                                                                \
    DEFINE(name) {                                                                                 \
        if (!is_programs_call(CALLER))                                                             \
            return PASS_ON(LIBC(name));                                                            \
        note_poll(POLL_BY_LOAD);                                                                   \
        note_poll_beside_held_tasks();                                                             \
        bool is_own = (waits) && is_suspended_codes_lock((const void *)a);                         \
        if ((waits) && !is_own)                                                                    \
            lock_await_turn((const void *)a);                                                      \
        int result = is_own || this_thread.is_inside_a_call ? PASS_ON(LIBC(attempt)) : EBUSY;      \
        if (result == EBUSY && is_own)                                                             \
            report_task_deadlock();                                                                \
        if (result == EBUSY) {                                                                     \
            callback_note_wait();                                                                  \
            result = PASS_ON(LIBC(name));                                                          \
        }                                                                                          \
        if (result == 0 || result == EOWNERDEAD)                                                   \
            lock_note_taken((const void *)a);                                                      \
        return result;                                                                             \
    }
// The mutex is let go for the length of the wait.
#define WAITS(name)                                                                                \
    DEFINE(name) {                                                                                 \
        if (!is_programs_call(CALLER))                                                             \
            return PASS_ON(LIBC(name));                                                            \
        lock_note_given((const void *)b);                                                          \
        if (has_held_tasks() && !thread_has_a_lock())                                              \
            return wake_after_held_tasks(b);                                                       \
        return wait_on_condition(LIBC(name), a, b, c, d);                                          \
    }

TAKES(pthread_join)
TAKES(pthread_tryjoin_np)
TAKES(pthread_timedjoin_np)
LOCKS(pthread_mutex_lock, pthread_mutex_trylock, true)
LOCKS(pthread_mutex_trylock, pthread_mutex_trylock, false)
LOCKS(pthread_mutex_timedlock, pthread_mutex_trylock, false)
LOCKS(pthread_mutex_clocklock, pthread_mutex_trylock, false)
GIVES(pthread_mutex_unlock, lock_note_given)
TAKES(pthread_rwlock_rdlock)
TAKES(pthread_rwlock_tryrdlock)
TAKES(pthread_rwlock_timedrdlock)
TAKES(pthread_rwlock_clockrdlock)
TAKES(pthread_rwlock_wrlock)
TAKES(pthread_rwlock_trywrlock)
TAKES(pthread_rwlock_timedwrlock)
TAKES(pthread_rwlock_clockwrlock)
GIVES(pthread_rwlock_unlock, thread_release)
LOCKS(pthread_spin_lock, pthread_spin_trylock, true)
LOCKS(pthread_spin_trylock, pthread_spin_trylock, false)
GIVES(pthread_spin_unlock, lock_note_given)
TAKES(sem_wait)
TAKES(sem_trywait)
TAKES(sem_timedwait)
TAKES(sem_clockwait)
GIVES(sem_post, thread_release)
WAITS(pthread_cond_wait)
WAITS(pthread_cond_timedwait)
WAITS(pthread_cond_clockwait)

GIVES(funlockfile, thread_release)

DEFINE(flockfile) {
    (void)PASS_ON(LIBC(flockfile));
    if (is_programs_call(CALLER))
        thread_acquire((const void *)a);
    return 0;
}

typedef struct {
    ThreadMeeting meeting;
    int threads, arrived;
} PthreadBarrier;

static PthreadBarrier *barrier_at(Word address) {
    static mtx_t lock;
    static Table barriers;
    HOLD(lock);
    return TABLE_AT(&barriers, address, PthreadBarrier);
}

DEFINE(pthread_barrier_init) {
    barrier_at(a)->threads = (int)c;
    return PASS_ON(LIBC(pthread_barrier_init));
}

DEFINE(pthread_barrier_wait) {
    if (!is_programs_call(CALLER))
        return PASS_ON(LIBC(pthread_barrier_wait));
    run_all_held_tasks();
    callback_note_wait();
    PthreadBarrier *barrier = barrier_at(a);
    meeting_arrive(&barrier->meeting, barrier->threads);
    if (barrier->threads > 0)
        turns_meet(&barrier->arrived, barrier->threads, barrier->threads);
    this_thread.blocked_in = "pthread_barrier_wait";
    int result = PASS_ON(LIBC(pthread_barrier_wait));
    this_thread.blocked_in = NULL;
    meeting_leave(&barrier->meeting);
    return result;
}

typedef struct {
    const void *control;
    void (*function)(void);
} Once;

static _Thread_local Once once;

static void run_once(void) {
    Once running = once;
    running.function();
    thread_release(running.control);
}

DEFINE(pthread_once) {
    if (!is_programs_call(CALLER))
        return PASS_ON(LIBC(pthread_once));
    once = (Once){(const void *)a, (void (*)(void))b};
    int result = (int)CALL_REAL(LIBC(pthread_once), a, run_once, 0, 0);
    thread_acquire((const void *)a);
    return result;
}

// Returns 0 if another thread has given the static its first value.
DEFINE(__cxa_guard_acquire) {
    int result = PASS_ON(LIBSTDCXX(__cxa_guard_acquire));
    if (result == 0 && is_programs_call(CALLER))
        thread_acquire((const void *)a);
    return result;
}

DEFINE(__cxa_guard_release) {
    if (is_programs_call(CALLER))
        thread_release((const void *)a);
    return PASS_ON(LIBSTDCXX(__cxa_guard_release));
}
