// Every call that the toolkit's runtime declares has a weak definition here, so that any program
// links, and stops with the call's name if it reaches one that api/ lacks.
#include "sim/runtime/finding.h"
#include "sim/runtime/process.h"

static _Noreturn void stop_at(const char *name) {
    Finding finding = {0};
    locate(&finding, program_stack(), "called here");
    stop_unsupported(&finding, "%s", name);
}

#define STUB(symbol, name)                                                                         \
    __attribute__((weak)) void symbol(void) {                                                      \
        stop_at(name);                                                                             \
    }

#define RUNTIME_CALL(name)                                                                         \
    STUB(name, #name) STUB(name##_ptsz, #name) STUB(name##_ptds, #name) STUB(name##_v2, #name)

#include "runtime_calls.inc"
