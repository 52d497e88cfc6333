// cvt from half, float and double: to integers, which saturates and gives NaN a value; to whole
// numbers; and to the other floating types.
#include "forms.h"

#define TO_WHOLE(tail, result, kind)                                                               \
    OP1("cvt.rni" tail, result, kind);                                                             \
    OP1("cvt.rzi" tail, result, kind);                                                             \
    OP1("cvt.rmi" tail, result, kind);                                                             \
    OP1("cvt.rpi" tail, result, kind)

#define TO_INTEGERS(from, kind)                                                                    \
    OP1("cvt.rzi.s8" from, I32, kind);                                                             \
    OP1("cvt.rni.u8" from, I32, kind);                                                             \
    TO_WHOLE(".s16" from, I16, kind);                                                              \
    TO_WHOLE(".u16" from, I16, kind);                                                              \
    TO_WHOLE(".s32" from, I32, kind);                                                              \
    TO_WHOLE(".u32" from, I32, kind);                                                              \
    TO_WHOLE(".s64" from, I64, kind);                                                              \
    TO_WHOLE(".u64" from, I64, kind)

static __host__ __device__ void forms(Cursor *cursor) {
    TO_INTEGERS(".f16", F16);
    TO_INTEGERS(".f32", F32);
    TO_INTEGERS(".f64", F64);
    TO_WHOLE(".ftz.s32.f32", I32, F32);
    OP1("cvt.rzi.sat.s32.f32", I32, F32);

    TO_WHOLE(".f16.f16", F16, F16);
    TO_WHOLE(".f32.f32", F32, F32);
    TO_WHOLE(".ftz.f32.f32", F32, F32);
    TO_WHOLE(".f64.f64", F64, F64);

    ROUNDINGS(OP1, "cvt", ".f16.f32", F16, F32);
    ROUNDINGS(OP1, "cvt", ".f16.f64", F16, F64);
    ROUNDINGS(OP1, "cvt", ".f32.f64", F32, F64);
    ROUNDINGS(OP1, "cvt", ".ftz.f32.f64", F32, F64);
    OP1("cvt.f32.f16", F32, F16);
    OP1("cvt.f64.f16", F64, F16);
    OP1("cvt.f64.f32", F64, F32);
    OP1("cvt.ftz.f64.f32", F64, F32);
    OP1("cvt.ftz.f32.f32", F32, F32);

    OP1("cvt.sat.f32.f32", F32, F32);
    OP1("cvt.ftz.sat.f32.f32", F32, F32);
    OP1("cvt.sat.f64.f64", F64, F64);
    OP1("cvt.sat.f32.f16", F32, F16);
    OP1("cvt.rn.sat.f32.f64", F32, F64);
    OP1("cvt.rn.sat.f16.f32", F16, F32);
}

int main(void) {
    run_forms();
}
