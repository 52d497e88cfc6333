// This folder follows the program's host code. It stands in for libtsan's hooks, and before
// libgomp, pthreads, the heap and the timers.
//
// For the functions that stand between a program and a library, and pass each call on.
#ifndef HALOLAB_SIM_RUNTIME_HOST_INTERPOSE_H
#define HALOLAB_SIM_RUNTIME_HOST_INTERPOSE_H

#include <stdint.h>

// All the arguments are integers or pointers, so passing on more than were given does no harm.
typedef uintptr_t Word;
typedef Word RealFunction(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);

// The linker may have dropped `library`, if everything that the program calls in it is here.
RealFunction *find_real(RealFunction **cache, const char *name, const char *library);

#define REAL_IN(library, name)                                                                     \
    ({                                                                                             \
        static RealFunction *cache;                                                                \
        find_real(&cache, #name, library);                                                         \
    })

#define LIBC(name) REAL_IN("libc.so.6", name)
#define LIBSTDCXX(name) REAL_IN("libstdc++.so.6", name)

// Defines the symbol under another name in C, so that a header's declaration does not matter. The
// linker's --wrap would also take a program's variable that is called `poll`.
#define HOOK(type, name, parameters)                                                               \
    type hook_##name parameters __asm__(#name);                                                    \
    type hook_##name parameters

// The C library's function behind a HOOK, with that one's type.
#define UNHOOKED(name) ((__typeof__(hook_##name) *)(void (*)(void))LIBC(name))

#define CALL_REAL(function, a, b, c, d)                                                            \
    (function)((Word)(a), (Word)(b), (Word)(c), (Word)(d), 0, 0, 0, 0, 0, 0, 0, 0)

#define CALLER __builtin_return_address(0)

#endif
