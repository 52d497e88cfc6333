// Finds runs in a register of addresses: neighbouring lanes a fixed stride apart.
#ifndef HALOLAB_SIM_PTX_EXEC_ADDRESS_RUNS_H
#define HALOLAB_SIM_PTX_EXEC_ADDRESS_RUNS_H

#include "sim/ptx/exec/access.h"

#ifdef __AVX2__
#include <immintrin.h>

// The lanes whose address is start + lane * stride.
ALWAYS_INLINE u32 lanes_on_line(const void *addresses, bool wide, u64 start, u64 stride) {
    u32 mask = 0;
    const __m256i *vectors = addresses;
    s64 step = (s64)stride;
    if (wide) {
        __m256i line = _mm256_add_epi64(_mm256_set1_epi64x((s64)start),
                                        _mm256_set_epi64x(3 * step, 2 * step, step, 0));
        for (int i = 0; i < 8; i++, line = _mm256_add_epi64(line, _mm256_set1_epi64x(4 * step)))
            mask |= (u32)_mm256_movemask_pd((__m256d)_mm256_cmpeq_epi64(vectors[i], line)) << 4 * i;
    } else {
        __m256i line =
            _mm256_add_epi32(_mm256_set1_epi32((s32)start),
                             _mm256_mullo_epi32(_mm256_set1_epi32((s32)step),
                                                _mm256_set_epi32(7, 6, 5, 4, 3, 2, 1, 0)));
        for (int i = 0; i < 4; i++, line = _mm256_add_epi32(line, _mm256_set1_epi32((s32)step * 8)))
            mask |= (u32)_mm256_movemask_ps((__m256)_mm256_cmpeq_epi32(vectors[i], line)) << 8 * i;
    }
    return mask;
}
#endif

ALWAYS_INLINE bool is_one_run(const void *addresses, bool wide, u64 stride) {
    u64 start = get_lane(addresses, wide, 0);
    if (get_lane(addresses, wide, LANES - 1) != start + (LANES - 1) * stride)
        return false;
#ifdef __AVX2__
    if (!wide)
        return lanes_on_line(addresses, wide, start, stride) == ALL_LANES;
    const __m256i *vectors = addresses;
    __m256i first = _mm256_set1_epi64x((s64)start), difference = _mm256_setzero_si256();
    for (s64 i = 0, step = (s64)stride; i < 8; i++) {
        __m256i offsets = _mm256_set_epi64x((4 * i + 3) * step, (4 * i + 2) * step,
                                            (4 * i + 1) * step, 4 * i * step);
        difference |= (vectors[i] - offsets) ^ first;
    }
    return _mm256_testz_si256(difference, difference);
#else
    u64 difference = 0;
    FOR_LANES (lane)
        difference |= get_lane(addresses, wide, lane) ^ (start + (u64)lane * stride);
    return difference == 0;
#endif
}

// Whether all the lanes of a wide register but the first and the last are one run.
ALWAYS_INLINE bool is_run_within(const u64 *addresses, u64 stride) {
    typedef u64 Four __attribute__((vector_size(4 * sizeof(u64))));
    const Four *fours = (const Four *)addresses, steps = {0, stride, 2 * stride, 3 * stride};
    u64 start = addresses[1] - stride;
    Four difference = ((fours[0] - steps) ^ start) & (Four){0, ~0ULL, ~0ULL, ~0ULL};
    for (u64 i = 1; i < LANES / 4 - 1; i++)
        difference |= (fours[i] - (steps + 4 * i * stride)) ^ start;
    difference |= ((fours[LANES / 4 - 1] - (steps + (LANES - 4) * stride)) ^ start) &
                  (Four){~0ULL, ~0ULL, ~0ULL, 0};
#ifdef __AVX2__
    return _mm256_testz_si256((__m256i)difference, (__m256i)difference);
#else
    return !(difference[0] | difference[1] | difference[2] | difference[3]);
#endif
}

// The length of the run that starts at the first of `lanes` and keeps within them.
ALWAYS_INLINE int run_length(const void *addresses, bool wide, u32 lanes, u64 stride) {
    int first = first_lane(lanes);
    u64 start = get_lane(addresses, wide, first) - (u64)first * stride;
#ifdef __AVX2__
    return __builtin_ctzll(
        ~((u64)(lanes & lanes_on_line(addresses, wide, start, stride)) >> first));
#else
    int lane = first + 1, end = first + __builtin_ctzll(~((u64)lanes >> first));
    while (lane < end && get_lane(addresses, wide, lane) == start + (u64)lane * stride)
        lane++;
    return lane - first;
#endif
}

#endif
