// The functions that the simulator runs in a kernel's place: see the library's built_ins.c.
#ifndef HALOLAB_NVSHMEM_BUILT_INS_CUH
#define HALOLAB_NVSHMEM_BUILT_INS_CUH

#include "library.h"

// The body is never run. It uses all that it is given, so that the compiler passes all of that.
#define HALOLAB_BUILT_IN(name, attributes, effects, ...)                                           \
    extern "C" inline __device__ __noinline__ __attribute__(attributes)                            \
    uint64_t __halolab_nvshmem_##name(uint64_t a = 0, uint64_t b = 0, uint64_t c = 0,              \
                                      uint64_t d = 0, uint64_t e = 0, uint64_t f = 0) {            \
        asm effects("" : "+l"(a) : "l"(b), "l"(c), "l"(d), "l"(e), "l"(f)__VA_ARGS__);             \
        return a;                                                                                  \
    }

#define HALOLAB_ACTS(name) HALOLAB_BUILT_IN(name, (used), volatile, : "memory")
// The compiler drops a call of one whose result is not used.
#define HALOLAB_ONLY_ANSWERS(name) HALOLAB_BUILT_IN(name, (used, const), , )

HALOLAB_ACTS(ask)            // call, question, team, PE, other team
HALOLAB_ACTS(pointer)        // symmetric, PE
HALOLAB_ACTS(global_exit)    // status
HALOLAB_ACTS(address)        // call, symmetric, bytes, PE, near end or 0, how
HALOLAB_ACTS(leave_open)     // call, far end, bytes, PE, near end or a flag's value, how
HALOLAB_ACTS(settle)         // whether it is a quiet
HALOLAB_ACTS(prepare)        // call, symmetric, operation, PE
HALOLAB_ACTS(atomic_address) // call, symmetric, bytes, PE, whether it fetches, operation
HALOLAB_ACTS(publish)
HALOLAB_ACTS(look)           // call, flag, type, comparison, value, whether it waits
HALOLAB_ONLY_ANSWERS(latest) // call, signal, and what `look` returned for it
HALOLAB_ACTS(enter)          // call, team, kind, type, detail, count
HALOLAB_ACTS(arrive)         // call, team
HALOLAB_ACTS(await)          // call, team, whether the collective ends
HALOLAB_ACTS(combine)        // type, operation, and two numbers

#define HALOLAB_ADDRESS(pointer) ((uint64_t)(pointer))

#endif
