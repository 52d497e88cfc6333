// Two forms in one loop, for an index that is scaled and then added to an address. Each is named
// by its first form, and is followed by an addition whose second input is that one's result.
// Compiled once for each level of vector instructions.
#include "sim/ptx/forms/forms.h"

#define THEN_ADD(handler, name, T, scaled)                                                         \
    static const Op *handler(HANDLER) {                                                            \
        const T *a = INPUT(T, 0);                                                                  \
        const u32 *b = INPUT(u32, 1), first_b UNUSED = b[0];                                       \
        const u64 *bases = (const u64 *)(registers + op[1].in[0]);                                 \
        u64 *sums = (u64 *)(registers + op[1].out[0]);                                             \
        _Pragma("GCC ivdep") FOR_LANES (lane) sums[lane] = bases[lane] + (u64)(scaled);            \
        return op + 2;                                                                             \
    }                                                                                              \
    ENTER_HANDLER("%then.add." name, handler)

THEN_ADD(run_shift_add, "shl.fixed.u64", u64, a[lane] << first_b)
THEN_ADD(run_signed_product_add, "mul.wide.s32", s32, (s64)a[lane] * (s32)b[lane])
THEN_ADD(run_product_add, "mul.wide.u32", u32, (u64)a[lane] * b[lane])
