// Atomics, waits and tests in a kernel.
#ifndef HALOLAB_NVSHMEM_DEVICE_FLAGS_CUH
#define HALOLAB_NVSHMEM_DEVICE_FLAGS_CUH

#include "device.cuh"

HALOLAB_DEVICE uint64_t halolab_fetch_word(const void *word, int size) {
    uint64_t wide;
    uint32_t narrow;
    if (size == 8) {
        asm volatile("ld.relaxed.sys.u64 %0, [%1];" : "=l"(wide) : "l"(word) : "memory");
        return wide;
    }
    asm volatile("ld.relaxed.sys.u32 %0, [%1];" : "=r"(narrow) : "l"(word) : "memory");
    return narrow;
}

template <typename Word> HALOLAB_DEVICE Word halolab_update(Word *word, HalolabAtomic atomic) {
    Word value = (Word)atomic.value;
    switch (atomic.operation) {
    case HALOLAB_and:
        return atomicAnd_system(word, value);
    case HALOLAB_or:
        return atomicOr_system(word, value);
    case HALOLAB_xor:
        return atomicXor_system(word, value);
    case HALOLAB_sum:
        return atomicAdd_system(word, value);
    case HALOLAB_SWAP:
        return atomicExch_system(word, value);
    default:
        return atomicCAS_system(word, (Word)atomic.compared, value);
    }
}

HALOLAB_DEVICE uint64_t halolab_nvshmem_atomic(const char *call, HalolabAtomic atomic) {
    void *word = (void *)__halolab_nvshmem_atomic_address(
        HALOLAB_ADDRESS(call), HALOLAB_ADDRESS(atomic.word), atomic.size, atomic.pe, atomic.fetches,
        atomic.operation);
    if (!word)
        return 0;
    uint64_t old = atomic.operation == HALOLAB_FETCH ? halolab_fetch_word(word, atomic.size)
                   : atomic.size == 8 ? halolab_update((unsigned long long *)word, atomic)
                                      : halolab_update((unsigned *)word, atomic);
    if (!atomic.fetches)
        __halolab_nvshmem_leave_open(HALOLAB_ADDRESS(call), HALOLAB_ADDRESS(word), atomic.size,
                                     atomic.pe, 0, HALOLAB_UPDATE);
    return old;
}

HALOLAB_DEVICE uint64_t halolab_nvshmem_fetch(const char *call, const uint64_t *signal) {
    int me = halolab_nvshmem_ask(call, HALOLAB_TEAM_PE, NVSHMEM_TEAM_WORLD, 0, 0);
    return halolab_nvshmem_atomic(call, {HALOLAB_FETCH, sizeof *signal, me, true, signal, 0, 0});
}

HALOLAB_DEVICE uint64_t halolab_load(const void *array, size_t index, int size) {
    return size == 8   ? ((const uint64_t *)array)[index]
           : size == 4 ? ((const uint32_t *)array)[index]
           : size == 2 ? ((const uint16_t *)array)[index]
                       : ((const uint8_t *)array)[index];
}

HALOLAB_DEVICE bool halolab_is_skipped(HalolabCondition condition, size_t index) {
    return condition.skipped && condition.skipped[index];
}

HALOLAB_DEVICE uint64_t halolab_look(const char *call, bool waits, HalolabCondition condition,
                                     size_t index) {
    int size = condition.type & HALOLAB_SIZE;
    return __halolab_nvshmem_look(
        HALOLAB_ADDRESS(call), HALOLAB_ADDRESS(condition.flags) + index * size, condition.type,
        condition.comparison,
        condition.values ? halolab_load(condition.values, index, size) : condition.value, waits);
}

HALOLAB_DEVICE bool halolab_nvshmem_all(const char *call, bool waits, HalolabCondition condition) {
#pragma unroll 1
    for (size_t i = 0; i < condition.count; i++)
        if (!halolab_is_skipped(condition, i) && !halolab_look(call, waits, condition, i))
            return false;
    return true;
}

// Lists up to `most` flags that satisfy the condition, and returns how many.
HALOLAB_DEVICE size_t halolab_nvshmem_some(const char *call, bool waits, HalolabCondition condition,
                                           size_t *indices, size_t most) {
    size_t found = 0;
    bool any_is_awaited = false;
    do {
#pragma unroll 1
        for (size_t i = 0; i < condition.count && found < most; i++) {
            if (halolab_is_skipped(condition, i))
                continue;
            any_is_awaited = waits;
            if (halolab_look(call, false, condition, i))
                indices[found++] = i;
        }
    } while (found == 0 && any_is_awaited);
    return found;
}

// A program that uses the value may rely on all that the signals so far have brought.
HALOLAB_DEVICE uint64_t halolab_nvshmem_wait_for_value(const char *call,
                                                       HalolabCondition condition) {
    uint64_t looked = halolab_look(call, true, condition, 0);
    return condition.comparison == NVSHMEM_CMP_EQ
               ? condition.value
               : __halolab_nvshmem_latest(HALOLAB_ADDRESS(call), HALOLAB_ADDRESS(condition.flags),
                                          looked);
}

#endif
