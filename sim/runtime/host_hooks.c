// gcc's -fsanitize=thread makes each load, store and atomic call one of these, which normally come
// from libtsan. The copying functions arrive through the linker's --wrap.
#include "sim/runtime/host_accesses.h"
#include "sim/runtime/threads.h"

#include <string.h>

#define HERE __builtin_return_address(0)

void __tsan_init(void) {}

void __tsan_func_entry(void) {}

void __tsan_func_exit(void) {}

void __tsan_vptr_update(void) {}

#define ACCESS(name, size, write)                                                                  \
    void name(const void *address) {                                                               \
        host_access(HERE, address, size, write);                                                   \
    }
#define ACCESSES(size) ACCESS(__tsan_read##size, size, false) ACCESS(__tsan_write##size, size, true)

ACCESSES(1)
ACCESSES(2)
ACCESSES(4)
ACCESSES(8)
ACCESSES(16)

void __tsan_read_range(const void *address, size_t size) {
    host_access(HERE, address, size, false);
}

void __tsan_write_range(const void *address, size_t size) {
    host_access(HERE, address, size, true);
}

void *__wrap_memmove(void *to, const void *from, size_t size) {
    host_access(HERE, from, size, false);
    host_access(HERE, to, size, true);
    return memmove(to, from, size);
}

__attribute__((alias("__wrap_memmove"))) void *__wrap_memcpy(void *to, const void *from,
                                                             size_t size);

void *__wrap_memset(void *to, int value, size_t size) {
    host_access(HERE, to, size, true);
    return memset(to, value, size);
}

// Relaxed atomics, which is what `omp atomic` and reductions use, order nothing. The others might.
static void note_order(int order) {
    if (order != __ATOMIC_RELAXED)
        order_is_unknown("atomic");
}

void __tsan_atomic_thread_fence(int order) {
    note_order(order);
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

#define UPDATE(bits, name, builtin)                                                                \
    uint##bits##_t __tsan_atomic##bits##_##name(uint##bits##_t *at, uint##bits##_t value,          \
                                                int order) {                                       \
        note_order(order);                                                                         \
        return builtin(at, value, __ATOMIC_SEQ_CST);                                               \
    }
#define COMPARE(bits, name)                                                                        \
    bool __tsan_atomic##bits##_##name(uint##bits##_t *at, uint##bits##_t *expected,                \
                                      uint##bits##_t value, int order) {                           \
        note_order(order);                                                                         \
        return __atomic_compare_exchange_n(at, expected, value, false, __ATOMIC_SEQ_CST,           \
                                           __ATOMIC_SEQ_CST);                                      \
    }
#define ATOMICS(bits)                                                                              \
    uint##bits##_t __tsan_atomic##bits##_load(const uint##bits##_t *at, int order) {               \
        note_order(order);                                                                         \
        return __atomic_load_n(at, __ATOMIC_SEQ_CST);                                              \
    }                                                                                              \
    UPDATE(bits, store, __atomic_exchange_n)                                                       \
    UPDATE(bits, exchange, __atomic_exchange_n)                                                    \
    UPDATE(bits, fetch_add, __atomic_fetch_add)                                                    \
    UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                                    \
    UPDATE(bits, fetch_and, __atomic_fetch_and)                                                    \
    UPDATE(bits, fetch_or, __atomic_fetch_or)                                                      \
    UPDATE(bits, fetch_xor, __atomic_fetch_xor)                                                    \
    COMPARE(bits, compare_exchange_strong) COMPARE(bits, compare_exchange_weak)

ATOMICS(8)
ATOMICS(16)
ATOMICS(32)
ATOMICS(64)
