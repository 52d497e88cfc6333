// A signal may interrupt the heap or the simulator, so a handler's loads and stores are not
// watched: recording them would use both.
#include "sim/runtime/host/interpose.h"
#include "sim/runtime/recording/host_accesses.h"
#include "sim/runtime/recording/threads.h"

#include <signal.h>

typedef void Handler(int number, siginfo_t *info, void *context);

static Handler *_Atomic handlers[NSIG];

// One that jumps out leaves the thread unwatched until its next CUDA call.
static void run_handler(int number, siginfo_t *info, void *context) {
    Watch *own = watch_start();
    bool was_paused = own->paused;
    own->paused = true;
    handlers[number](number, info, context);
    own->paused = was_paused;
}

static bool is_function(const struct sigaction *action) {
    return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

// Whichever kind of handler it is, more arguments do it no harm.
static int install(const void *caller, int number, const struct sigaction *action,
                   struct sigaction *old) {
    Handler *before = number > 0 && number < NSIG ? handlers[number] : NULL;
    struct sigaction wrapped;
    if (action && is_function(action) && is_programs_call(caller) && number > 0 && number < NSIG &&
        action->sa_sigaction != run_handler) {
        handlers[number] = action->sa_sigaction;
        wrapped = *action;
        wrapped.sa_sigaction = run_handler;
        action = &wrapped;
    }
    int result = (int)CALL_REAL(LIBC(sigaction), number, action, old, 0);
    if (result == 0 && old && old->sa_sigaction == run_handler)
        old->sa_sigaction = before;
    return result;
}

HOOK(int, sigaction, (int number, const struct sigaction *action, struct sigaction *old)) {
    return install(CALLER, number, action, old);
}

#define INSTALLS(name, flags)                                                                      \
    HOOK(sighandler_t, name, (int number, sighandler_t handler)) {                                 \
        struct sigaction action = {.sa_handler = handler, .sa_flags = (flags)}, old;               \
        return install(CALLER, number, &action, &old) == 0 ? old.sa_handler : SIG_ERR;             \
    }

INSTALLS(signal, SA_RESTART)
INSTALLS(__sysv_signal, (int)(SA_RESETHAND | SA_NODEFER)) // `signal` in strict C
