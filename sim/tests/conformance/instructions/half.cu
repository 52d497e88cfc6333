// Arithmetic and comparisons on halves and pairs of halves, in PTX and through cuda_fp16.h.
#include "forms.h"

#include <cuda_fp16.h>

#define ARITHMETIC(tail, kind)                                                                     \
    OP2("add" tail, kind, kind, kind);                                                             \
    OP2("sub" tail, kind, kind, kind);                                                             \
    OP2("mul" tail, kind, kind, kind);                                                             \
    OP3("fma.rn" tail, kind, kind, kind, kind)

#define ALL_FORMS(type, kind)                                                                      \
    ARITHMETIC(type, kind);                                                                        \
    ARITHMETIC(".ftz" type, kind);                                                                 \
    ARITHMETIC(".sat" type, kind);                                                                 \
    OP2("add.rn" type, kind, kind, kind);                                                          \
    OP1("neg" type, kind, kind);                                                                   \
    OP1("abs" type, kind, kind)

#define COMPARE(test)                                                                              \
    PTX2("setp" test ".f16", ".reg .pred p; setp" test ".f16 p, %1, %2; selp.u32 %0, 1, 0, p;",    \
         I32, F16, F16);                                                                           \
    PTX2("setp" test ".f16x2",                                                                     \
         ".reg .pred p, q; setp" test ".f16x2 p|q, %1, %2; selp.u32 %0, 1, 0, p;"                  \
         "@q or.b32 %0, %0, 2;",                                                                   \
         I32, H2, H2);                                                                             \
    OP2("set" test ".f16.f16", F16, F16, F16);                                                     \
    OP2("set" test ".f16x2.f16x2", H2, H2, H2);                                                    \
    OP2("set" test ".u32.f16x2", I32, H2, H2)

static __host__ __device__ void forms(Cursor *cursor) {
    ALL_FORMS(".f16", F16);
    ALL_FORMS(".f16x2", H2);
    COMPARE(".eq");
    COMPARE(".ne");
    COMPARE(".lt");
    COMPARE(".ge");
    COMPARE(".leu");
    COMPARE(".nan");
}

static __device__ __half small_half(uint32_t bits) {
    return __float2half((int)(bits % 2001 - 1000) / 64.0f);
}

__global__ void scalar_functions(uint32_t *out, const uint32_t *in) {
    int t = threadIdx.x;
    __half a = small_half(in[t]), b = small_half(in[t + 32]), c = small_half(in[t + 64]);
    out += 8 * t;
    out[0] = __half_as_ushort(__hfma(a, b, c));
    out[1] = __half_as_ushort(__hmax(a, b));
    out[2] = __half_as_ushort(hfloor(a));
    out[3] = __half2int_rn(b);
    out[4] = __hlt(a, b) + 2 * __hisnan(c);
    out[5] = __half_as_ushort(__shfl_xor_sync(FULL_WARP, a, 1));
    out[6] = __half_as_ushort(__double2half(in[t] / 1e6));
    out[7] = __float_as_uint(__half2float(-c));
}

__global__ void pair_functions(uint32_t *out, const uint32_t *in) {
    int t = threadIdx.x;
    __half2 a = __halves2half2(small_half(in[t]), small_half(in[t + 32]));
    __half2 b = __floats2half2_rn(in[t + 64] % 100 / 8.0f, -0.1f);
    __half2 *pairs = (__half2 *)out + 6 * t;
    pairs[0] = __hfma2(a, b, a);
    pairs[1] = __lowhigh2highlow(a);
    pairs[2] = __highs2half2(a, b);
    pairs[3] = __hgt2(a, b);
    pairs[4] = h2rint(a);
    pairs[5] = __half2half2(__low2half(b));
}

int main(void) {
    run_forms();
    RUN(scalar_functions, 1, 32, 8);
    RUN(pair_functions, 1, 32, 6);
}
