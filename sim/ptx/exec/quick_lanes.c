// The quick handlers that concern lanes as such: indices, shuffles and blending. Compiled once for
// each level of vector instructions.
#include "sim/ptx/check/synchronisation.h"
#include "sim/ptx/exec/shuffle.h"
#include "sim/ptx/exec/warp_collective.h"
#include "sim/ptx/forms/forms.h"

static const Op *run_thread_index(HANDLER) {
    u32 *restrict results = out;
    const u32 *indices = warp->thread_index[op->value];
    FOR_LANES (lane)
        results[lane] = indices[lane];
    return op + 1;
}
ENTER_HANDLER("%tid", run_thread_index)

static const Op *run_block_index(HANDLER) {
    fill_lanes(out, false, warp->block->index[op->value]);
    return op + 1;
}
ENTER_HANDLER("%ctaid", run_block_index)

static const Op *shuffle(const Op *op, char *registers, const s32 *sources) {
    u32 values[LANES], holds[LANES];
    FOR_LANES (lane) {
        values[lane] = INPUT(u32, 0)[sources[lane] < 0 ? lane : sources[lane]];
        holds[lane] = sources[lane] < 0 ? 0 : UINT32_MAX;
    }
    memcpy(registers + op->out[0], values, sizeof values);
    memcpy(registers + op->out[1], holds, sizeof holds);
    return op + 1;
}

static bool name_both_ends(const u32 *masks, const s32 *sources) {
    u32 common = ALL_LANES, named = 1;
    FOR_LANES (lane)
        common &= masks[lane];
    FOR_LANES_IN (lane, common == ALL_LANES ? 0 : ALL_LANES)
        named &= masks[lane] >> lane & masks[lane] >> (sources[lane] < 0 ? lane : sources[lane]);
    return named;
}

// A whole warp has nobody to wait for. The operands are in the order of warp_collective.h.
#define SHUFFLE(mode)                                                                              \
    static const Op *run_shuffle_##mode(HANDLER) {                                                 \
        s32 sources[LANES];                                                                        \
        FOR_LANES (lane)                                                                           \
            sources[lane] =                                                                        \
                shuffle_source(SHUFFLE_##mode, lane, INPUT(u32, 1)[lane], INPUT(u32, 2)[lane]);    \
        const u32 *masks = INPUT(u32, COLLECTIVE_IN_MEMBERS);                                      \
        if (warp->active != ALL_LANES || warp->tainted || !name_both_ends(masks, sources))         \
            return run_collective(warp, op, registers, out);                                       \
        sync_meetings(warp, ALL_LANES, masks, 0);                                                  \
        return shuffle(op, registers, sources);                                                    \
    }                                                                                              \
    ENTER_HANDLER("%shfl.sync." #mode ".u32", run_shuffle_##mode)
SHUFFLE(up)
SHUFFLE(down)
SHUFFLE(bfly)
SHUFFLE(idx)

#define BLEND(T)                                                                                   \
    do {                                                                                           \
        T *restrict kept = (T *)(registers + op->out[0]); /* NOLINT(bugprone-macro-parentheses) */ \
        const T *fresh = out;                                                                      \
        FOR_LANES (lane) {                                                                         \
            T chosen = -(((T)active >> (T)lane) & 1);                                              \
            kept[lane] = (fresh[lane] & chosen) | (kept[lane] & ~chosen);                          \
        }                                                                                          \
    } while (0)

static const Op *run_blend(HANDLER) {
    u32 active = warp->active;
    if (op->wide_result)
        BLEND(u64);
    else
        BLEND(u32);
    return op + 1;
}
ENTER_HANDLER("%blend", run_blend)
