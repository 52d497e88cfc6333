// Results at the edge of the subnormals, with and without .ftz, and sums that rounding twice would
// get wrong.
#include "forms.h"

// x is just above the least normal, and y on either side of 1.
#define NEAR_LEAST(bits, type, opcode, operands, least, one)                                       \
    ".reg .b" bits " x, y, z; and.b" bits " x, %1, 7; add.u" bits " x, x, " least ";"              \
    "and.b" bits " y, %2, 31; add.u" bits " y, y, " one "; sub.u" bits " y, y, 20;"                \
    "mov.b" bits " z, 0;" opcode type " %0, " operands ";"
#define FLOAT_EDGE(opcode, operands)                                                               \
    PTX2(opcode ".f32", NEAR_LEAST("32", ".f32", opcode, operands, "0x800000", "0x3f800000"), F32, \
         I32, I32)
#define HALF_EDGE(opcode, operands)                                                                \
    PTX2(opcode ".f16", NEAR_LEAST("16", ".f16", opcode, operands, "0x400", "0x3c00"), F16, I16,   \
         I16)

#define RECIPROCAL(opcode, ...)                                                                    \
    PTX1(opcode, ".reg .b32 x; and.b32 x, %1, 7; add.u32 x, x, 0x7e7ffffe;" opcode " %0, x;", F32, \
         I32)
#define NARROWING(opcode, ...)                                                                     \
    PTX1(opcode,                                                                                   \
         ".reg .b64 x; and.b64 x, %1, 31; shl.b64 x, x, 26;"                                       \
         "sub.u64 x, 0x3810000000000000, x;" opcode " %0, x;",                                     \
         F32, I64)

static __host__ __device__ void forms(Cursor *cursor) {
    ROUNDINGS(FLOAT_EDGE, "mul", "", "x, y");
    ROUNDINGS(FLOAT_EDGE, "mul", ".ftz", "x, y");
    ROUNDINGS(FLOAT_EDGE, "div", ".ftz", "x, y");
    ROUNDINGS(FLOAT_EDGE, "fma", "", "x, y, z");
    ROUNDINGS(FLOAT_EDGE, "fma", ".ftz", "x, y, z");
    ROUNDINGS(RECIPROCAL, "rcp", ".ftz.f32", 0);
    ROUNDINGS(NARROWING, "cvt", ".ftz.f32.f64", 0);
    HALF_EDGE("mul", "x, y");
    HALF_EDGE("mul.ftz", "x, y");
    HALF_EDGE("fma.rn.ftz", "x, y, z");

    // 4097 times a small odd number often lies halfway between two floats, and 2^-60 tips it.
    PTX2("fma.rn.f32 beside a tie",
         ".reg .b32 n; .reg .f32 x, z; and.b32 n, %1, 4095; or.b32 n, n, 4097;"
         "cvt.rn.f32.u32 x, n; copysign.f32 z, %2, 0f21800000; fma.rn.f32 %0, x, 0f45800800, z;",
         F32, I32, F32);
}

int main(void) {
    run_forms();
}
