// The hooks for host atomics, `omp atomic` among them. A load follows the stores and updates that
// came before it on this run. A relaxed update follows nothing unless a fence comes next: sums and
// counters would otherwise put threads in an order that is only luck.
#include "sim/runtime/base/own_lock.h"
#include "sim/runtime/host/gpu_flags.h"
#include "sim/runtime/host/held_tasks.h"
#include "sim/runtime/host/interpose.h"
#include "sim/runtime/recording/host_accesses.h"
#include "sim/runtime/recording/threads.h"

static _Thread_local const void *last_loaded, *last_updated;
static _Thread_local size_t last_size; // of that update

static bool acquires(int order) {
    order &= 7; // gcc adds flags of its own
    return order != __ATOMIC_RELAXED && order != __ATOMIC_RELEASE;
}

static void after_load(const void *code, const void *at, size_t size, int order) {
    host_acquires_flag(at, size);
    thread_acquire(at);
    last_loaded = acquires(order) ? NULL : at;
    host_access(code, at, size, USE_ATOMIC_READ);
    note_poll_beside_held_tasks();
}

static void before_store(const void *code, const void *at, size_t size) {
    last_loaded = NULL;
    host_access(code, at, size, USE_ATOMIC_WRITE);
    thread_release(at);
    host_releases_flag(at, size);
}

static void before_update(const void *code, const void *at, size_t size, int order) {
    if (at != last_loaded)
        note_poll_beside_held_tasks();
    if (at == last_loaded) // an update of a float is a load, and then a compare-and-swap
        thread_undo_acquire();
    last_loaded = NULL;
    last_updated = at;
    last_size = size;
    host_access(code, at, size, USE_ATOMIC_WRITE);
    (order == __ATOMIC_RELAXED ? thread_release_if_rare : thread_release)(at);
    if (order != __ATOMIC_RELAXED)
        host_releases_flag(at, size);
}

static void after_update(const void *at, size_t size, int order) {
    if (acquires(order)) {
        host_acquires_flag(at, size);
        thread_acquire(at);
    }
}

void __tsan_atomic_signal_fence(void) {}

void __tsan_atomic_thread_fence(int order) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    last_loaded = NULL;
    if (last_updated)
        after_update(last_updated, last_size, order);
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define UPDATE(T, name, action)                                                                    \
    T name(T *at, T value, int order) {                                                            \
        before_update(CALLER, at, sizeof(T), order);                                               \
        T old = action(at, value, __ATOMIC_SEQ_CST);                                               \
        after_update(at, sizeof(T), order);                                                        \
        return old;                                                                                \
    }
#define COMPARE(T, name, action)                                                                   \
    bool name(T *at, T *expected, T value, int order) {                                            \
        before_update(CALLER, at, sizeof(T), order);                                               \
        bool swapped = action(at, expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);     \
        after_update(at, sizeof(T), order);                                                        \
        return swapped;                                                                            \
    }
#define BASICS(T, bits, load, exchange, compare)                                                   \
    T __tsan_atomic##bits##_load(const T *at, int order) {                                         \
        T value = load(at, __ATOMIC_SEQ_CST);                                                      \
        after_load(CALLER, at, sizeof(T), order);                                                  \
        return value;                                                                              \
    }                                                                                              \
    void __tsan_atomic##bits##_store(T *at, T value) {                                             \
        before_store(CALLER, at, sizeof(T));                                                       \
        exchange(at, value, __ATOMIC_SEQ_CST);                                                     \
    }                                                                                              \
    UPDATE(T, __tsan_atomic##bits##_exchange, exchange)                                            \
    COMPARE(T, __tsan_atomic##bits##_compare_exchange_strong, compare)                             \
    COMPARE(T, __tsan_atomic##bits##_compare_exchange_weak, compare)
// NOLINTEND(bugprone-macro-parentheses)
#define FETCH(bits, name)                                                                          \
    UPDATE(uint##bits##_t, __tsan_atomic##bits##_fetch_##name, __atomic_fetch_##name)
#define ATOMICS(bits)                                                                              \
    BASICS(uint##bits##_t, bits, __atomic_load_n, __atomic_exchange_n,                             \
           __atomic_compare_exchange_n)                                                            \
    FETCH(bits, add)                                                                               \
    FETCH(bits, sub) FETCH(bits, and) FETCH(bits, or) FETCH(bits, xor) FETCH(bits, nand)

ATOMICS(8)
ATOMICS(16)
ATOMICS(32)
ATOMICS(64)

// gcc has no hook for the compare-and-swap of `omp atomic` on a float. But told not to inline
// atomics, it calls these, which are normally libatomic's.
#define LIBRARY_COMPARE(bytes, bits)                                                               \
    __typeof__(__tsan_atomic##bits##_compare_exchange_strong) compare_##bytes __asm__(             \
        "__atomic_compare_exchange_" #bytes)                                                       \
        __attribute__((alias("__tsan_atomic" #bits "_compare_exchange_strong")));

LIBRARY_COMPARE(1, 8)
LIBRARY_COMPARE(2, 16)
LIBRARY_COMPARE(4, 32)
LIBRARY_COMPARE(8, 64)

// Not every processor has atomics this wide.
typedef unsigned __int128 Wide;
static mtx_t wide_lock;

static Wide load_wide(const Wide *at, ...) {
    HOLD(wide_lock);
    return *at;
}

static Wide exchange_wide(Wide *at, Wide value, ...) {
    HOLD(wide_lock);
    Wide old = *at;
    *at = value;
    return old;
}

static bool compare_wide(Wide *at, Wide *expected, Wide value, ...) {
    HOLD(wide_lock);
    bool same = *at == *expected;
    *(same ? at : expected) = same ? value : *at;
    return same;
}

BASICS(Wide, 128, load_wide, exchange_wide, compare_wide)
