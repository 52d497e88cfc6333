// How the layer stands between a program and the CUDA runtime.
//
// Under ld's --wrap=f, a call to f reaches __wrap_f and a call to __real_f reaches the runtime.
// The build finds every WRAP in the library and lists it in slices.wrap. Inside the layer, too,
// a plain call to a wrapped function reaches the wrapper; REAL bypasses it.
#ifndef HALOLAB_SLICES_WRAP_H
#define HALOLAB_SLICES_WRAP_H

#include <cuda_runtime_api.h>

// The toolkit renames some functions by macro (_v2, _ptsz), so expand a name before pasting it.
#define PASTE(prefix, name) prefix##name

// Begins a wrapper's definition. The declaration checks it against the toolkit's signature.
#define WRAP_RETURNING(type, name, ...)                                                            \
    __typeof__(name) PASTE(__wrap_, name);                                                         \
    type PASTE(__wrap_, name)(__VA_ARGS__)
#define WRAP(name, ...) WRAP_RETURNING(cudaError_t, name, __VA_ARGS__)

#define REAL(name)                                                                                 \
    ({                                                                                             \
        extern __typeof__(name) PASTE(__real_, name);                                              \
        PASTE(__real_, name);                                                                      \
    })

// Returns early from a function whose step failed.
#define TRY(call)                                                                                  \
    do {                                                                                           \
        cudaError_t try_error = (call);                                                            \
        if (try_error != cudaSuccess)                                                              \
            return try_error;                                                                      \
    } while (0)

#endif
