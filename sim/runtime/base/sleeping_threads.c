#include "sim/runtime/base/sleeping_threads.h"

#include "sim/runtime/base/own_lock.h"
#include "support/text.h"
#include "support/thread_id.h"

#include <dirent.h>
#include <dlfcn.h>
#include <linux/futex.h>
#include <signal.h>
#include <stdio.h>
#include <sys/syscall.h>

enum { MOST_FILE_BYTES = 1 << 16 };

typedef struct {
    pid_t thread;
    const uint64_t *counter;
    uint64_t value;
} IdleThread;

static mtx_t lock;
static LIST(IdleThread) idle_threads;
static ThreadIds library_threads, earlier_threads;

// Empty if Linux does not say.
static ThreadIds threads_of_rank(void) {
    ThreadIds threads = {0};
    DIR *folder = opendir("/proc/self/task");
    for (struct dirent *entry; folder && (entry = readdir(folder));)
        if (entry->d_name[0] != '.')
            PUSH(threads, (pid_t)strtol(entry->d_name, NULL, 10));
    if (folder)
        closedir(folder);
    return threads;
}

static bool is_among(const ThreadIds *threads, pid_t thread) {
    FOR_EACH (each, *threads)
        if (*each == thread)
            return true;
    return false;
}

void library_threads_begin(void) {
    earlier_threads = threads_of_rank();
}

void library_threads_end(void) {
    HOLD(lock);
    ThreadIds now = threads_of_rank();
    FOR_EACH (thread, now)
        if (!is_among(&earlier_threads, *thread))
            PUSH(library_threads, *thread);
    LIST_FREE(now);
    LIST_FREE(earlier_threads);
}

void ignore_this_thread(void) {
    HOLD(lock);
    PUSH(library_threads, kernel_thread_id());
}

bool start_own_thread(int (*body)(void *)) {
    sigset_t programs, before; // the program's own signals go to its own threads
    sigfillset(&programs);
    sigdelset(&programs, SIGPROF);
    sigdelset(&programs, SIGSEGV);
    pthread_sigmask(SIG_BLOCK, &programs, &before);
    thrd_t thread;
    bool has_started = thrd_create(&thread, body, NULL) == thrd_success;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (has_started)
        thrd_detach(thread);
    return has_started;
}

void note_thread_idle(const uint64_t *counter, uint64_t value) {
    HOLD(lock);
    pid_t own = kernel_thread_id();
    FOR_EACH (idle, idle_threads)
        if (idle->thread == own)
            *idle = idle_threads.items[--idle_threads.count];
    if (counter)
        PUSH(idle_threads, {own, counter, value});
}

void add_idle_threads(ThreadIds *threads) {
    HOLD(lock);
    FOR_EACH (idle, idle_threads)
        if (__atomic_load_n(idle->counter, __ATOMIC_SEQ_CST) == idle->value)
            PUSH(*threads, idle->thread);
}

static Text read_about(pid_t thread, const char *file) {
    Text text = {0};
    text_read_file(&text, phrase("/proc/self/task/%d/%s", thread, file).text, MOST_FILE_BYTES);
    return text;
}

// Whoever has one of these lets it go soon, and may be the thread that is looking.
static bool is_simulators_lock(uintptr_t address) {
    Dl_info own, found;
    return dladdr((void *)address, &found) && dladdr(&lock, &own) &&
           found.dli_fbase == own.dli_fbase;
}

// In a wait with no time-out, which only a thread of this process can end.
static bool is_asleep(pid_t thread, const ThreadIds *threads) {
    enum { NUMBER, ADDRESS, OPERATION, VALUE, TIME_OUT, FIELDS };
    unsigned long long call[FIELDS];
    Text text = read_about(thread, "syscall");
    char *at = (char *)text_string(&text);
    for (int i = 0; i < FIELDS; i++)
        call[i] = strtoull(at, &at, 0);
    text_free(&text);
    int command = (int)call[OPERATION] & FUTEX_CMD_MASK;
    bool joins = is_among(threads, (pid_t)call[VALUE]);
    return call[NUMBER] == SYS_futex && (command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET) &&
           call[TIME_OUT] == 0 && (call[OPERATION] & FUTEX_PRIVATE_FLAG || joins) &&
           !is_simulators_lock(call[ADDRESS]);
}

// Adds how often the thread has fallen asleep.
static bool add_naps(Text *naps, pid_t thread) {
    Text status = read_about(thread, "status");
    const char *line = strstr(text_string(&status), "\nvoluntary_ctxt_switches");
    bool sleeping = line && strstr(text_string(&status), "\nState:\tS");
    if (sleeping)
        text_add(naps, "%d%s", thread, line);
    text_free(&status);
    return sleeping;
}

static bool look_at_others(const ThreadIds *waiting, Text *naps) {
    ThreadIds threads = threads_of_rank();
    bool asleep = threads.count > 0;
    FOR_EACH (thread, threads)
        if (asleep && !is_among(waiting, *thread) && !is_among(&library_threads, *thread))
            asleep = is_asleep(*thread, &threads) && add_naps(naps, *thread) &&
                     is_asleep(*thread, &threads);
    text_add(naps, "%zu threads", threads.count);
    LIST_FREE(threads);
    return asleep;
}

bool others_are_asleep(const ThreadIds *waiting) {
    // One thread may wake another that has been looked at, and then fall asleep. If none has run
    // between two looks, there was a moment at which all slept.
    HOLD(lock);
    Text first = {0}, second = {0};
    bool asleep = look_at_others(waiting, &first) && look_at_others(waiting, &second) &&
                  equal(text_string(&first), text_string(&second));
    text_free(&first);
    text_free(&second);
    return asleep;
}
