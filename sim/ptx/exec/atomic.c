#include "sim/ptx/exec/atomic.h"

#include "sim/ptx/check/handoff.h"
#include "sim/ptx/check/race_check.h"
#include "sim/ptx/check/taint.h"
#include "sim/ptx/exec/access.h"
#include "sim/ptx/forms/forms.h"
#include "sim/ptx/forms/half.h"
#include "support/text.h"

// In global memory the GPU adds floats without subnormals.
static u64 add_f32(u64 old, u64 b, UNUSED u64 c, bool global) {
    f32 x = f32_from((u32)old), y = f32_from((u32)b);
    return f32_bits(canonical(global ? flushed(flushed(x) + flushed(y)) : x + y));
}

static u64 add_halves(u64 a, u64 b, int fraction_bits) {
    u64 sums = 0;
    for (int shift = 0; shift < 32; shift += 16) {
        f64 sum = half_value((u16)(a >> shift), fraction_bits) +
                  half_value((u16)(b >> shift), fraction_bits);
        sums |= (u64)half_bits(sum, fraction_bits) << shift;
    }
    return sums;
}

#define COMBINE(name, expression)                                                                  \
    static u64 name(UNUSED u64 old, u64 b, UNUSED u64 c, UNUSED bool global) {                     \
        return (expression);                                                                       \
    }
COMBINE(add, old + b)
COMBINE(add_f64, f64_bits(f64_from(old) + f64_from(b)))
COMBINE(add_f16, add_halves(old, b, FRACTION_f16))
COMBINE(add_bf16, add_halves(old, b, FRACTION_bf16))
COMBINE(bits_and, (old & b))
COMBINE(bits_or, old | b)
COMBINE(bits_xor, old ^ b)
COMBINE(exchange, b)
COMBINE(compare_and_swap, old == b ? c : old)
COMBINE(compare_and_swap_16, old == (u16)b ? c : old)
COMBINE(increment, old >= b ? 0 : old + 1)
COMBINE(decrement, old == 0 || old > b ? b : old - 1)
COMBINE(min_unsigned, b < old ? b : old)
COMBINE(max_unsigned, b > old ? b : old)
COMBINE(min_s32, (s32)b < (s32)old ? b : old)
COMBINE(max_s32, (s32)b > (s32)old ? b : old)
COMBINE(min_s64, (s64)b < (s64)old ? b : old)
COMBINE(max_s64, (s64)b > (s64)old ? b : old)

// clang-format off
#define ATOMIC(operation, T, combine) {"." operation "." #T, TYPE_##T, combine}
static const Atomic ATOMICS[] = {
    ATOMIC("add", u32, add),              ATOMIC("add", s32, add),
    ATOMIC("add", u64, add),              ATOMIC("add", s64, add),
    ATOMIC("add", f32, add_f32),          ATOMIC("add", f64, add_f64),
    ATOMIC("add", f16, add_f16),          ATOMIC("add", f16x2, add_f16),
    ATOMIC("add", bf16, add_bf16),        ATOMIC("add", bf16x2, add_bf16),
    ATOMIC("and", u32, bits_and),         ATOMIC("and", u64, bits_and),
    ATOMIC("or", u32, bits_or),           ATOMIC("or", u64, bits_or),
    ATOMIC("xor", u32, bits_xor),         ATOMIC("xor", u64, bits_xor),
    ATOMIC("exch", u32, exchange),        ATOMIC("exch", u64, exchange),
    ATOMIC("cas", u32, compare_and_swap), ATOMIC("cas", u64, compare_and_swap),
    ATOMIC("cas", u16, compare_and_swap_16),
    ATOMIC("inc", u32, increment),        ATOMIC("dec", u32, decrement),
    ATOMIC("min", u32, min_unsigned),     ATOMIC("min", u64, min_unsigned),
    ATOMIC("max", u32, max_unsigned),     ATOMIC("max", u64, max_unsigned),
    ATOMIC("min", s32, min_s32),          ATOMIC("min", s64, min_s64),
    ATOMIC("max", s32, max_s32),          ATOMIC("max", s64, max_s64),
};
// clang-format on

const Atomic *atomic_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(ATOMICS); i++)
        if (equal(ATOMICS[i].name, name))
            return &ATOMICS[i];
    return NULL;
}

static AtomicEffect effect_of(const Atomic *atomic) {
    bool on_parts = atomic->combine == bits_and || atomic->combine == bits_or ||
                    atomic->combine == bits_xor || atomic->combine == compare_and_swap ||
                    atomic->combine == add_f16 || atomic->combine == add_bf16;
    return atomic->combine == exchange ? ATOMIC_REPLACES
           : on_parts                  ? ATOMIC_CHANGES_BITS
                                       : ATOMIC_CALCULATES;
}

// A word may be filled in a bit or a byte at a time. In shared memory, cooperative groups set up a
// barrier by clearing whichever bits they use.
static bool clears_part(u64 mask, int size) {
    int kept = __builtin_popcountll(mask);
    bool by_bytes = (mask & 0x0101010101010101U) * 0xff == mask;
    return kept == 8 * size - 1 || (by_bytes && kept < 8 * size);
}

const Op *run_atomic(HANDLER) {
    const Atomic *atomic = op->detail;
    bool wide = op->size == sizeof(u64), wide_address = has_wide_addresses((StateSpace)op->space);
    AtomicEffect effect = effect_of(atomic);
    SectorTally tally;
    tally_start(&tally);
    warp->may_hold_lock = atomic->combine == compare_and_swap;
    FOR_LANES_IN (lane, warp->active) {
        u64 address = operand_address(op, warp, lane);
        bool global = wide_address && space_of(address) == SPACE_GLOBAL;
        uint8_t *bytes = access_counted(warp, op, lane, address, op->size, &tally);
        check_atomic(warp, op, lane, bytes);
        bool clears_bits = atomic->combine == bits_and &&
                           (!global || clears_part(get_lane(INPUT(u64, 1), wide, lane), op->size));
        taint_atomic(warp, op, lane, bytes, clears_bits ? ATOMIC_REPLACES : effect);
        u64 old = 0;
        memcpy(&old, bytes, op->size);
        u64 new = atomic->combine(old, get_lane(INPUT(u64, 1), wide, lane),
                                  get_lane(INPUT(u64, 2), wide, lane), global);
        memcpy(bytes, &new, op->size);
        warp->grid->progress += new != old;
        warp->may_hold_lock |= atomic->combine == exchange && old == 0;
        if (new != old && warp->grid->handoff)
            handoff_update(warp, op, lane, bytes);
        set_lane(out, wide, lane, old);
    }
    warp->sees_signal &= atomic->combine != compare_and_swap && atomic->combine != exchange;
    bool combined = !TYPES[atomic->type].is_float && tally.count > 0;
    if (!warp->repeats)
        warp->grid->outcome->counts.atomics += combined ? 1 : tally.count;
    tally_finish(warp, &tally, &op->site->traffic);
    return op + 1;
}
