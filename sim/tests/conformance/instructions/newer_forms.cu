// Forms that need sm_80 or sm_90, and the odd ones that CUDA's own headers write.
// nvcc: -arch=compute_90
#include "forms.h"

#define SMALL_FLOATS(type, kind)                                                                   \
    OP3("fma.rn" type, kind, kind, kind, kind);                                                    \
    OP3("fma.rn.relu" type, kind, kind, kind, kind);                                               \
    OP2("add" type, kind, kind, kind);                                                             \
    OP2("mul" type, kind, kind, kind);                                                             \
    OP2("min" type, kind, kind, kind);                                                             \
    OP2("max" type, kind, kind, kind);                                                             \
    OP2("min.NaN" type, kind, kind, kind);                                                         \
    OP2("max.NaN" type, kind, kind, kind)

#define PAIRS(type)                                                                                \
    OP2("add" type, I32, I32, I32);                                                                \
    OP2("min" type, I32, I32, I32);                                                                \
    OP2("max" type, I32, I32, I32)

static __host__ __device__ void forms(Cursor *cursor) {
    SMALL_FLOATS(".f16", F16);
    SMALL_FLOATS(".f16x2", H2);
    SMALL_FLOATS(".bf16", I16);
    SMALL_FLOATS(".bf16x2", I32);
    OP1("cvt.rn.relu.f16.f32", F16, F32);
    OP2("cvt.rn.relu.bf16x2.f32", I32, F32, F32);
    OP1("cvt.rz.bf16.f32", I16, F32);

    PAIRS(".u16x2");
    PAIRS(".s16x2");
    OP2("min.relu.s32", I32, I32, I32);
    OP2("max.s32.relu", I32, I32, I32);
    OP2("max.s16x2.relu", I32, I32, I32);

    OP3("vabsdiff2.u32.u32.u32", I32, I32, I32, I32);
    OP3("vabsdiff4.u32.u32.u32", I32, I32, I32, I32);
    OP3("vabsdiff2.u32.u32.u32.add", I32, I32, I32, I32);
    OP3("vabsdiff4.u32.u32.u32.add", I32, I32, I32, I32);
    OP3("vshl.u32.u32.u32.clamp.add", I32, I32, SHIFT, I32);
    OP3("vshr.u32.u32.u32.clamp.add", I32, I32, SHIFT, I32);

    OP2("add.f32.ftz", F32, F32, F32);
    PTX1("mov.b16 of two bytes", ".reg .b8 low; cvt.u8.u32 low, %1; mov.b16 %0, {low, 5};", I16,
         I32);
}

int main(void) {
    run_forms();
}
