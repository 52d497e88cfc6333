#include "sim/runtime/host/timers.h"

#include "sim/runtime/base/call_stack.h"
#include "sim/runtime/host/deadlines.h"
#include "sim/runtime/host/interpose.h"
#include "sim/runtime/queue/polling.h"
#include "sim/runtime/recording/live_clock.h"
#include "sim/runtime/recording/threads.h"

#include <math.h>
#include <sys/time.h>
#include <time.h>

#define READING_SECONDS 25e-9

// A thread that reads the clock this often, while nothing else moves it, is waiting for it to pass.
enum { IDLE_READINGS = 64, NANOSECONDS = 1000000000 };

static struct timespec real_time(clockid_t clock) {
    struct timespec time = {0};
    CALL_REAL(LIBC(clock_gettime), clock, &time, 0, 0);
    return time;
}

static double in_seconds(struct timespec time) {
    return (double)time.tv_sec + (double)time.tv_nsec / NANOSECONDS;
}

// A spin keeps pace with real time, so that it ends, and a time-out does not come early.
double program_time(void) {
    static _Thread_local struct {
        double simulated, real;
        long idle;
    } last;
    if (last.idle < IDLE_READINGS || clock_has_host_code())
        thread_record_pending();
    last.idle = this_thread.now.time == last.simulated ? last.idle + 1 : 0;
    double real = last.idle >= IDLE_READINGS ? in_seconds(real_time(CLOCK_MONOTONIC)) : 0;
    clock_spend(last.idle > IDLE_READINGS ? real - last.real : READING_SECONDS);
    last.real = real;
    return last.simulated = this_thread.now.time;
}

double omp_get_wtime(void) {
    return program_time();
}

static const clockid_t simulated_clocks[] = {
    CLOCK_REALTIME,      CLOCK_REALTIME_COARSE, CLOCK_MONOTONIC, CLOCK_MONOTONIC_COARSE,
    CLOCK_MONOTONIC_RAW, CLOCK_BOOTTIME,        CLOCK_TAI};

// What each read when the program began. Whole seconds round the same way on every run.
static time_t epochs[COUNT_OF(simulated_clocks)];
static bool keeps_real_time;

__attribute__((constructor)) static void on_load(void) {
    for (size_t i = 0; i < COUNT_OF(epochs); i++)
        epochs[i] = real_time(simulated_clocks[i]).tv_sec;
    keeps_real_time = program_has_deadlines();
}

// MPI loads libraries of any name while the thread is blocked in it.
static bool is_own_call(const void *caller) {
    static _Thread_local const void *known;
    if (this_thread.blocked_in || !is_programs_call(caller))
        return false;
    if (caller != known && !in_new_system_code(caller))
        known = caller;
    return caller == known;
}

// Returns false if the call is to have real time.
static bool read_simulated(clockid_t clock, const void *caller, struct timespec *time) {
    for (size_t i = 0; i < COUNT_OF(epochs); i++) {
        if (simulated_clocks[i] != clock || keeps_real_time || !is_own_call(caller))
            continue;
        long long nanoseconds = llround(program_time() * NANOSECONDS);
        *time = (struct timespec){epochs[i] + nanoseconds / NANOSECONDS, nanoseconds % NANOSECONDS};
        return true;
    }
    return false;
}

HOOK(int, clock_gettime, (clockid_t clock, struct timespec *time)) {
    if (time && read_simulated(clock, CALLER, time))
        return 0;
    return (int)CALL_REAL(LIBC(clock_gettime), clock, time, 0, 0);
}

HOOK(int, gettimeofday, (struct timeval * time, void *zone)) {
    int result = (int)CALL_REAL(LIBC(gettimeofday), time, zone, 0, 0);
    struct timespec simulated;
    if (time && read_simulated(CLOCK_REALTIME, CALLER, &simulated))
        *time = (struct timeval){simulated.tv_sec, simulated.tv_nsec / 1000};
    return result;
}

// Sleeps are real as well, since the program may be giving another process time.
static int after_sleep(int result, const void *caller, double seconds) {
    if (result == 0 && is_own_call(caller)) {
        clock_spend(seconds);
        note_poll(POLL_BY_SLEEP);
    }
    return result;
}

HOOK(int, sleep, (unsigned seconds)) {
    return after_sleep((int)CALL_REAL(LIBC(sleep), seconds, 0, 0, 0), CALLER, seconds);
}

HOOK(int, usleep, (unsigned microseconds)) {
    return after_sleep((int)CALL_REAL(LIBC(usleep), microseconds, 0, 0, 0), CALLER,
                       microseconds * 1e-6);
}

HOOK(int, nanosleep, (const struct timespec *length, struct timespec *left)) {
    double seconds = length ? in_seconds(*length) : 0;
    return after_sleep((int)CALL_REAL(LIBC(nanosleep), length, left, 0, 0), CALLER, seconds);
}

HOOK(int, clock_nanosleep,
     (clockid_t clock, int flags, const struct timespec *time, struct timespec *left)) {
    double seconds = time ? in_seconds(*time) : 0;
    struct timespec now, length;
    if (time && flags & TIMER_ABSTIME && read_simulated(clock, CALLER, &now)) {
        seconds = fmax(0, in_seconds((struct timespec){time->tv_sec - now.tv_sec,
                                                       time->tv_nsec - now.tv_nsec}));
        length = (struct timespec){(time_t)seconds, (long)(fmod(seconds, 1) * NANOSECONDS)};
        time = &length, flags = 0, left = NULL;
    }
    return after_sleep((int)CALL_REAL(LIBC(clock_nanosleep), clock, flags, time, left), CALLER,
                       flags & TIMER_ABSTIME ? 0 : seconds);
}
