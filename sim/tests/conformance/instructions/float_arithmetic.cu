// The float and double instructions that PTX defines exactly, in every rounding mode, with and
// without flushing subnormals and saturating.
#include "forms.h"

#define SATURABLE(tail, kind)                                                                      \
    ROUNDINGS(OP2, "add", tail, kind, kind, kind);                                                 \
    ROUNDINGS(OP2, "sub", tail, kind, kind, kind);                                                 \
    ROUNDINGS(OP2, "mul", tail, kind, kind, kind);                                                 \
    ROUNDINGS(OP3, "fma", tail, kind, kind, kind, kind)

#define ARITHMETIC(tail, kind)                                                                     \
    SATURABLE(tail, kind);                                                                         \
    ROUNDINGS(OP2, "div", tail, kind, kind, kind);                                                 \
    ROUNDINGS(OP1, "sqrt", tail, kind, kind);                                                      \
    ROUNDINGS(OP1, "rcp", tail, kind, kind);                                                       \
    OP2("add" tail, kind, kind, kind);                                                             \
    OP2("sub" tail, kind, kind, kind);                                                             \
    OP2("mul" tail, kind, kind, kind);                                                             \
    OP3("mad.rn" tail, kind, kind, kind, kind);                                                    \
    OP1("abs" tail, kind, kind);                                                                   \
    OP1("neg" tail, kind, kind);                                                                   \
    OP2("min" tail, kind, kind, kind);                                                             \
    OP2("max" tail, kind, kind, kind)

#define TESTP(test, kind)                                                                          \
    PTX1("testp" test, ".reg .pred p; testp" test " p, %1; selp.u32 %0, 1, 0, p;", I32, kind)

#define CLASSES(type, kind)                                                                        \
    TESTP(".finite" type, kind);                                                                   \
    TESTP(".infinite" type, kind);                                                                 \
    TESTP(".number" type, kind);                                                                   \
    TESTP(".notanumber" type, kind);                                                               \
    TESTP(".normal" type, kind);                                                                   \
    TESTP(".subnormal" type, kind)

static __host__ __device__ void forms(Cursor *cursor) {
    ARITHMETIC(".f32", F32);
    ARITHMETIC(".ftz.f32", F32);
    ARITHMETIC(".f64", F64);
    SATURABLE(".sat.f32", F32);
    OP2("add.ftz.sat.f32", F32, F32, F32);
    OP3("fma.rn.ftz.sat.f32", F32, F32, F32, F32);

    OP2("copysign.f32", F32, F32, F32);
    OP2("copysign.f64", F64, F64, F64);
    CLASSES(".f32", F32);
    CLASSES(".f64", F64);

    PTX2("fma.rn.f32 of a product's rounding error",
         ".reg .f32 t; mul.rn.f32 t, %1, %2; neg.f32 t, t; fma.rn.f32 %0, %1, %2, t;", F32, F32,
         F32);
    PTX2("fma.rn.f64 of a product's rounding error",
         ".reg .f64 t; mul.rn.f64 t, %1, %2; neg.f64 t, t; fma.rn.f64 %0, %1, %2, t;", F64, F64,
         F64);
    PTX3("mul.rn.f32 add.rn.f32 stay apart",
         ".reg .f32 t; mul.rn.f32 t, %1, %2; add.rn.f32 %0, t, %3;", F32, F32, F32, F32);

    PTX1("add.f32 hexadecimal immediate", "add.f32 %0, %1, 0fBF8CCCCD;", F32, F32);
    PTX1("add.f32 decimal immediate", "add.f32 %0, %1, -1.25;", F32, F32);
    PTX1("mul.f64 hexadecimal immediate", "mul.f64 %0, %1, 0d3FB999999999999A;", F64, F64);
    PTX1("mul.f64 decimal immediate", "mul.f64 %0, %1, 1.5e-3;", F64, F64);
}

int main(void) {
    run_forms();
}
