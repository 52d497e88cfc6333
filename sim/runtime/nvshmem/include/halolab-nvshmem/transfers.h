// Puts, gets and signals, and the calls that order them.
#ifndef HALOLAB_NVSHMEM_TRANSFERS_H
#define HALOLAB_NVSHMEM_TRANSFERS_H

#include "families.h"

HALOLAB_ANYWHERE void halolab_transfer(HalolabCaller caller, HalolabTransfer transfer) {
    HALOLAB_DO(transfer, caller, transfer);
}

#define HALOLAB_TRANSFER(suffix, ...)                                                              \
    halolab_transfer(HALOLAB_BY##suffix, HALOLAB_MAKE(HalolabTransfer, __VA_ARGS__))

#define HALOLAB_PLAIN(name, suffix, Type, size, how)                                               \
    HALOLAB_CALL##suffix void name##suffix(Type *dest, const Type *source, size_t count,           \
                                           int pe HALOLAB_LAST##suffix) {                          \
        HALOLAB_TRANSFER(suffix, how, size, pe, dest, source, count, 1, 1, NULL, 0, 0);            \
    }

#define HALOLAB_STRIDED(name, suffix, Type, size, how)                                             \
    HALOLAB_CALL##suffix void name##suffix(Type *dest, const Type *source, ptrdiff_t dest_stride,  \
                                           ptrdiff_t source_stride, size_t count,                  \
                                           int pe HALOLAB_LAST##suffix) {                          \
        HALOLAB_TRANSFER(suffix, how, size, pe, dest, source, count, dest_stride, source_stride,   \
                         NULL, 0, 0);                                                              \
    }

#define HALOLAB_SIGNALLED(name, suffix, Type, size, how)                                           \
    HALOLAB_GPU_CALL##suffix void name##suffix(Type *dest, const Type *source, size_t count,       \
                                               uint64_t *signal, uint64_t value, int operation,    \
                                               int pe HALOLAB_LAST##suffix) {                      \
        HALOLAB_TRANSFER(suffix, (how) + HALOLAB_SIGNALS, size, pe, dest, source, count, 1, 1,     \
                         signal, value, operation);                                                \
    }

// A name has its type before the verb, as in nvshmem_int_put, or its size after it.
#define HALOLAB_CONTIGUOUS_CALLS(prefix, suffix, before, after, Type, size)                        \
    HALOLAB_PLAIN(prefix##before##put##after, suffix, Type, size, HALOLAB_PUT)                     \
    HALOLAB_PLAIN(prefix##before##get##after, suffix, Type, size, HALOLAB_GET)                     \
    HALOLAB_PLAIN(prefix##before##put##after##_nbi, suffix, Type, size, HALOLAB_PUT + HALOLAB_NBI) \
    HALOLAB_PLAIN(prefix##before##get##after##_nbi, suffix, Type, size, HALOLAB_GET + HALOLAB_NBI) \
    HALOLAB_SIGNALLED(prefix##before##put##after##_signal, suffix, Type, size, HALOLAB_PUT)        \
    HALOLAB_SIGNALLED(prefix##before##put##after##_signal_nbi, suffix, Type, size, HALOLAB_NBI)

#define HALOLAB_ARRAY_CALLS(prefix, suffix, before, after, Type, size)                             \
    HALOLAB_CONTIGUOUS_CALLS(prefix, suffix, before, after, Type, size)                            \
    HALOLAB_STRIDED(prefix##before##iput##after, suffix, Type, size, HALOLAB_PUT)                  \
    HALOLAB_STRIDED(prefix##before##iget##after, suffix, Type, size, HALOLAB_GET)

#define HALOLAB_VALUE_CALLS(name, suffix, Type, size, how)                                         \
    HALOLAB_CALL##suffix void name##_p##suffix(Type *dest, Type value,                             \
                                               int pe HALOLAB_LAST##suffix) {                      \
        HALOLAB_TRANSFER(suffix, how, size, pe, dest, &value, 1, 1, 1, NULL, 0, 0);                \
    }                                                                                              \
    HALOLAB_CALL##suffix Type name##_g##suffix(const Type *source, int pe HALOLAB_LAST##suffix) {  \
        Type value;                                                                                \
        HALOLAB_TRANSFER(suffix, HALOLAB_GET + (how), size, pe, &value, source, 1, 1, 1, NULL, 0,  \
                         0);                                                                       \
        return value;                                                                              \
    }

#define HALOLAB_HOW(code)                                                                          \
    (HALOLAB_VALUE + ((code) < HALOLAB_FLOATING && ((code)&HALOLAB_SIZE) > 1 ? HALOLAB_FLAG : 0))

#define HALOLAB_TYPED_TRANSFERS(name, Type, code, ...)                                             \
    HALOLAB_CALLERS(HALOLAB_ARRAY_CALLS, name##_, , Type, (int)sizeof(Type))                       \
    HALOLAB_VALUE_CALLS(nvshmem_##name, , Type, (int)sizeof(Type), HALOLAB_HOW(code))              \
    HALOLAB_VALUE_CALLS(nvshmemx_##name, _on_stream, Type, (int)sizeof(Type), HALOLAB_HOW(code))

HALOLAB_TYPES(HALOLAB_TYPED_TRANSFERS, )
HALOLAB_CALLERS(HALOLAB_ARRAY_CALLS, , 8, void, 1)
HALOLAB_CALLERS(HALOLAB_ARRAY_CALLS, , 16, void, 2)
HALOLAB_CALLERS(HALOLAB_ARRAY_CALLS, , 32, void, 4)
HALOLAB_CALLERS(HALOLAB_ARRAY_CALLS, , 64, void, 8)
HALOLAB_CALLERS(HALOLAB_ARRAY_CALLS, , 128, void, 16)
HALOLAB_CALLERS(HALOLAB_CONTIGUOUS_CALLS, , mem, void, 1)

HALOLAB_GPU_CALL void nvshmemx_signal_op(uint64_t *signal, uint64_t value, int operation, int pe) {
    HALOLAB_TRANSFER(, HALOLAB_SIGNALS, 0, pe, NULL, NULL, 0, 1, 1, signal, value, operation);
}

static inline void nvshmemx_signal_op_on_stream(uint64_t *signal, uint64_t value, int operation,
                                                int pe, cudaStream_t stream) {
    HALOLAB_TRANSFER(_on_stream, HALOLAB_SIGNALS, 0, pe, NULL, NULL, 0, 1, 1, signal, value,
                     operation);
}

HALOLAB_CALL void nvshmem_fence(void) {
    HALOLAB_DO(settle, HALOLAB_BY, false);
}

HALOLAB_CALL void nvshmem_quiet(void) {
    HALOLAB_DO(settle, HALOLAB_BY, true);
}

static inline void nvshmemx_quiet_on_stream(cudaStream_t stream) {
    halolab_sim_nvshmem_settle(HALOLAB_BY_on_stream, true);
}

#endif
