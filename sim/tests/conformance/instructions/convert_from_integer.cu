// cvt from every integer type: to the other integers, with and without saturation, and to half,
// float and double in every rounding mode. Bytes live in wider registers, as nvcc keeps them.
#include "forms.h"

#define TO_INTEGERS(from, kind)                                                                    \
    OP1("cvt.s8" from, I32, kind);                                                                 \
    OP1("cvt.u8" from, I16, kind);                                                                 \
    OP1("cvt.s16" from, I16, kind);                                                                \
    OP1("cvt.u16" from, I16, kind);                                                                \
    OP1("cvt.s32" from, I32, kind);                                                                \
    OP1("cvt.u32" from, I32, kind);                                                                \
    OP1("cvt.s64" from, I64, kind);                                                                \
    OP1("cvt.u64" from, I64, kind)

#define TO_FLOATS(from, kind)                                                                      \
    ROUNDINGS(OP1, "cvt", ".f16" from, F16, kind);                                                 \
    ROUNDINGS(OP1, "cvt", ".f32" from, F32, kind);                                                 \
    ROUNDINGS(OP1, "cvt", ".f64" from, F64, kind)

#define SATURATE_TO_NARROW(from, kind)                                                             \
    OP1("cvt.sat.s8" from, I32, kind);                                                             \
    OP1("cvt.sat.u8" from, I32, kind);                                                             \
    OP1("cvt.sat.s16" from, I16, kind);                                                            \
    OP1("cvt.sat.u16" from, I16, kind)

static __host__ __device__ void forms(Cursor *cursor) {
    TO_INTEGERS(".s8", I32);
    TO_INTEGERS(".u8", I16);
    TO_INTEGERS(".s16", I16);
    TO_INTEGERS(".u16", I16);
    TO_INTEGERS(".s32", I32);
    TO_INTEGERS(".u32", I32);
    TO_INTEGERS(".s64", I64);
    TO_INTEGERS(".u64", I64);
    PTX1("cvt.s64.s32 from a wider register", "cvt.s64.s32 %0, %1;", I64, I64);
    PTX1("cvt.s32.s16 from a wider register", "cvt.s32.s16 %0, %1;", I32, I32);
    PTX1("cvt.s16.s32 to a wider register", "cvt.s16.s32 %0, %1;", I32, I32);
    PTX1("cvt.u16.s32 to a wider register", "cvt.u16.s32 %0, %1;", I32, I32);

    SATURATE_TO_NARROW(".s32", I32);
    SATURATE_TO_NARROW(".u32", I32);
    SATURATE_TO_NARROW(".s64", I64);
    SATURATE_TO_NARROW(".u64", I64);
    OP1("cvt.sat.u8.s8", I32, I32);
    OP1("cvt.sat.s8.s16", I32, I16);
    OP1("cvt.sat.s16.u16", I16, I16);
    OP1("cvt.sat.u32.s16", I32, I16);
    OP1("cvt.sat.u32.s32", I32, I32);
    OP1("cvt.sat.s32.u32", I32, I32);
    OP1("cvt.sat.u64.s32", I64, I32);
    OP1("cvt.sat.s32.s64", I32, I64);
    OP1("cvt.sat.u32.s64", I32, I64);
    OP1("cvt.sat.s32.u64", I32, I64);
    OP1("cvt.sat.u32.u64", I32, I64);
    OP1("cvt.sat.u64.s64", I64, I64);
    OP1("cvt.sat.s64.u64", I64, I64);

    OP1("cvt.rn.f32.s8", F32, I16);
    OP1("cvt.rn.f64.u8", F64, I16);
    TO_FLOATS(".s16", I16);
    TO_FLOATS(".u16", I16);
    TO_FLOATS(".s32", I32);
    TO_FLOATS(".u32", I32);
    TO_FLOATS(".s64", I64);
    TO_FLOATS(".u64", I64);
    OP1("cvt.rn.sat.f32.s32", F32, I32);
}

int main(void) {
    run_forms();
}
