#include "sim/runtime/lifetime/signals.h"

#include "sim/ptx/exec/grid.h"
#include "sim/runtime/base/call_stack.h"
#include "sim/runtime/base/finding.h"
#include "sim/runtime/base/process.h"
#include "sim/runtime/work/allocator.h"
#include "sim/runtime/work/launch.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum { SECONDS_TO_REPORT = 2, NULL_PAGE = 4096, NANOSECONDS_TO_SAMPLE = 250000000 };

// The interrupted instruction's own address is no return address, and needs no stepping back.
static Site faulting_stack(const ucontext_t *context) {
#if defined(__x86_64__)
    uint64_t instruction = (uint64_t)context->uc_mcontext.gregs[REG_RIP];
#else
    uint64_t instruction = context->uc_mcontext.pc;
#endif
    Site site = program_stack();
    if (site.frames[0] == instruction - 1)
        site.frames[0] = instruction;
    return site;
}

static void report_overrun(Finding *finding, Site stack) {
    finding->kind = "time-limit";
    const Launch *launch = launch_in_progress();
    if (launch) {
        PtxLine line = ptx_current_line();
        finding->advice = "If the loop waits for another thread, read its flag through `volatile` "
                          "or an atomic. Or else the compiler may read it only once.";
        locate(finding, (Site){.file = line.file, .line = line.line}, "it was here");
        locate(finding, launch->site, "launched here");
        report(finding, "kernel %s was still running on GPU %d at the time limit",
               launch->kernel->name, launch->device->index);
    } else if (this_thread.blocked_in) {
        finding->kind = "still-waiting";
        finding->advice =
            "If nothing else was still running, this is a deadlock. Every thread must reach every "
            "barrier, and every receive needs a send with its rank and tag.";
        locate(finding, stack, "it was here");
        report(finding, "%s was still waiting at the time limit", this_thread.blocked_in);
    } else {
        locate(finding, stack, "it was here");
        report(finding, "host code was still running at the time limit");
    }
}

static void report_bad_address(Finding *finding, uint64_t address) {
    const Allocation *near = allocation_near(address);
    if (near && on_device(near->buffer.kind)) {
        finding->kind = "device-pointer-on-host";
        finding->advice = "Only kernels and CUDA calls can use a device pointer. Copy the data to "
                          "the host with cudaMemcpy first.";
        locate(finding, near->buffer.site, "allocated here");
        report(finding, "host code uses memory that is on GPU %d", near->buffer.device);
    } else if (near) {
        finding->kind = near->freed ? "use-after-free" : "out-of-bounds";
        locate(finding, near->buffer.site, "allocated here");
        locate(finding, near->freed_at, "freed here");
        report(finding, "the program crashed on an address %s",
               near->freed ? "in a buffer that was freed" : "just outside a buffer");
    } else if (address < NULL_PAGE) {
        report(finding, "the program crashed by using a null pointer");
    } else {
        report(finding, "the program crashed on a bad address (segmentation fault)");
    }
}

static void on_signal(int number, siginfo_t *info, void *context);

static void handle(int number) {
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigemptyset(&action.sa_mask);
    sigaddset(&action.sa_mask, SIGPROF);
    sigaddset(&action.sa_mask, SIGXCPU);
    sigaction(number, &action, NULL);
}

// The time limit's signal goes to the main thread, which may only be waiting for the one that
// loops. A profiling timer's signal goes to a thread that is busy.
static void let_a_busy_thread_report(void) {
    handle(SIGPROF);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_usec = 1}, NULL);
    nanosleep(&(struct timespec){.tv_nsec = NANOSECONDS_TO_SAMPLE}, NULL);
}

static void on_signal(int number, siginfo_t *info, void *context) {
    if (number == SIGPROF && program_stack().frame_count == 0)
        return; // a library's own thread, such as MPI's
    if (number == SIGXCPU)
        let_a_busy_thread_report();
    // Threads often crash together. The others must not end the process before the first has
    // spoken.
    static bool reporting;
    while (__atomic_test_and_set(&reporting, __ATOMIC_SEQ_CST))
        pause();
    signal(SIGALRM, SIG_DFL);
    alarm(SECONDS_TO_REPORT); // in case the program has left a lock held, or memory in ruins
    Site stack = faulting_stack(context);
    Finding finding = {.kind = "crash", .severity = SEVERITY_ERROR};
    number = number == SIGPROF ? SIGXCPU : number;
    if (number == SIGXCPU) {
        report_overrun(&finding, stack);
    } else {
        locate(&finding, stack, "here");
        if (number == SIGSEGV || number == SIGBUS)
            report_bad_address(&finding, (uintptr_t)info->si_addr);
        else
            report(&finding, "the program %s",
                   number == SIGABRT  ? "aborted"
                   : number == SIGFPE ? "divided an integer by zero"
                                      : "reached code that the compiler took to be unreachable");
    }
    // When one rank ends, mpirun ends the others, which may not have spoken yet.
    if (number == SIGXCPU && is_rank())
        sleep(1);
    signal(number, SIG_DFL);
    raise(number); // takes effect when the handler returns
}

void signals_install(void) {
    // A stack of its own lets the handler run after the main thread's has overflowed.
    static char stack[1 << 17];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    static const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGXCPU};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        handle(numbers[i]);
}
