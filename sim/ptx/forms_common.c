// The forms that kernels spend their time in. Compiled once for each level of vector instructions.
#include "sim/ptx/forms.h"

#include <math.h>

// clang-format off
#define INTEGER_FORMS(bits, U, S)                                                                  \
    TWO_FORMS("add." #U, "add." #S, U, U, U, none, a + b)                                          \
    TWO_FORMS("sub." #U, "sub." #S, U, U, U, none, a - b)                                          \
    TWO_FORMS("mul.lo." #U, "mul.lo." #S, U, U, U, none, a * b)                                    \
    TWO_FORMS("mad.lo." #U, "mad.lo." #S, U, U, U, U, a * b + c)                                   \
    TWO_FORMS("selp." #U, "selp." #S, U, U, U, pred, c ? a : b)                                    \
    UNARY("mov", U, a)                                                                             \
    UNARY("not", U, ~a)                                                                            \
    UNARY("neg", S, -(U)a)                                                                         \
    UNARY("abs", S, a < 0 ? -(U)a : (U)a)                                                          \
    BINARY("and", U, a & b)                                                                        \
    BINARY("or", U, a | b)                                                                         \
    BINARY("xor", U, a ^ b)                                                                        \
    BINARY("min", U, a < b ? a : b)                                                                \
    BINARY("min", S, a < b ? a : b)                                                                \
    BINARY("max", U, a > b ? a : b)                                                                \
    BINARY("max", S, a > b ? a : b)                                                                \
    FORM("shl." #U, U, U, u32, none, none, (U)b < (bits) ? a << ((U)b % (bits)) : 0)               \
    FORM("shr." #U, U, U, u32, none, none, (U)b < (bits) ? a >> ((U)b % (bits)) : 0)               \
    FORM("shr." #S, S, S, u32, none, none, a >> (b < (bits) ? b : (bits) - 1))                     \
    TWO_FORMS("setp.eq." #U, "setp.eq." #S, pred, U, U, none, a == b)                              \
    TWO_FORMS("setp.ne." #U, "setp.ne." #S, pred, U, U, none, a != b)                              \
    TWO_FORMS("setp.lt." #U, "setp.lo." #U, pred, U, U, none, a < b)                               \
    TWO_FORMS("setp.le." #U, "setp.ls." #U, pred, U, U, none, a <= b)                              \
    TWO_FORMS("setp.gt." #U, "setp.hi." #U, pred, U, U, none, a > b)                               \
    TWO_FORMS("setp.ge." #U, "setp.hs." #U, pred, U, U, none, a >= b)                              \
    FORM("setp.lt." #S, pred, S, S, none, none, a < b)                                             \
    FORM("setp.le." #S, pred, S, S, none, none, a <= b)                                            \
    FORM("setp.gt." #S, pred, S, S, none, none, a > b)                                             \
    FORM("setp.ge." #S, pred, S, S, none, none, a >= b)

INTEGER_FORMS(32, u32, s32)
INTEGER_FORMS(64, u64, s64)

FORM("mul.wide.u32", u64, u32, u32, none, none, (u64)a * b)
FORM("mul.wide.s32", s64, s32, s32, none, none, (s64)a * b)
FORM("mad.wide.u32", u64, u32, u32, u64, none, (u64)a * b + c)
FORM("mad.wide.s32", u64, s32, s32, u64, none, (u64)((s64)a * b) + c)
BINARY("mul.hi", u32, (u64)a * b >> 32)
BINARY("mul.hi", s32, (s64)a * b >> 32)

TWO_FORMS("cvt.u64.u32", "cvt.s64.u32", u64, u32, none, none, a)
TWO_FORMS("cvt.u64.s32", "cvt.s64.s32", s64, s32, none, none, a)
TWO_FORMS("cvt.u32.u64", "cvt.s32.u64", u32, u64, none, none, a)
TWO_FORMS("cvt.u32.s64", "cvt.s32.s64", u32, u64, none, none, a)
CONVERSION("cvt", f32, s32, a)
CONVERSION("cvt", f64, s32, a)
CONVERSION("cvt", f64, f32, a)
CONVERSION("cvt", f32, f64, a)

// A predicate's lane is 0 or all ones, so its logic is that of bits.
#define PREDICATE_FORM(name, B, expression)                                                        \
    DEFINE_LOOP(run_##name##_pred, u32, u32, u32, none, none, expression)                          \
    ENTER_FORM(#name ".pred", run_##name##_pred, FORM_TYPES(pred, pred, B, none, none))
PREDICATE_FORM(and, pred, a & b)
PREDICATE_FORM(or, pred, a | b)
PREDICATE_FORM(xor, pred, a ^ b)
PREDICATE_FORM(not, none, ~a)

#define FLOAT_FORMS(T, tidy, fused)                                                                \
    BINARY("add", T, tidy(a + b))                                                                  \
    BINARY("sub", T, tidy(a - b))                                                                  \
    BINARY("mul", T, tidy(a * b))                                                                  \
    BINARY("div", T, tidy(a / b))                                                                  \
    TWO_FORMS("fma." #T, "mad." #T, T, T, T, T, tidy(fused(a, b, c)))                              \
    FORM("selp." #T, T, T, T, pred, none, c ? a : b)

FLOAT_FORMS(f32, canonical, fmaf)
FLOAT_FORMS(f64, , fma)
// clang-format on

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
