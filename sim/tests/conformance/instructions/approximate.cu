// The .approx instructions and the intrinsics built on them, on ordinary and special values.
#include "functions.h"

#include <cuda_fp16.h>

#define DEFINE(name, text, type, constraint)                                                       \
    static inline __device__ type name(type x, type y = 0) {                                       \
        type result;                                                                               \
        asm volatile(text : "=" constraint(result) : constraint(x), constraint(y));                \
        return result;                                                                             \
    }

// clang-format off
DEFINE(rcp, "rcp.approx.f32 %0, %1;", float, "f")
DEFINE(rcp_ftz, "rcp.approx.ftz.f32 %0, %1;", float, "f")
DEFINE(root, "sqrt.approx.f32 %0, %1;", float, "f")
DEFINE(root_ftz, "sqrt.approx.ftz.f32 %0, %1;", float, "f")
DEFINE(rroot, "rsqrt.approx.f32 %0, %1;", float, "f")
DEFINE(rroot_ftz, "rsqrt.approx.ftz.f32 %0, %1;", float, "f")
DEFINE(ex2, "ex2.approx.f32 %0, %1;", float, "f")
DEFINE(ex2_ftz, "ex2.approx.ftz.f32 %0, %1;", float, "f")
DEFINE(lg2, "lg2.approx.f32 %0, %1;", float, "f")
DEFINE(lg2_ftz, "lg2.approx.ftz.f32 %0, %1;", float, "f")
DEFINE(sine, "sin.approx.f32 %0, %1;", float, "f")
DEFINE(sine_ftz, "sin.approx.ftz.f32 %0, %1;", float, "f")
DEFINE(cosine, "cos.approx.f32 %0, %1;", float, "f")
DEFINE(tangent_h, "tanh.approx.f32 %0, %1;", float, "f")
DEFINE(div_approx, "div.approx.f32 %0, %1, %2;", float, "f")
DEFINE(div_approx_ftz, "div.approx.ftz.f32 %0, %1, %2;", float, "f")
DEFINE(div_full, "div.full.f32 %0, %1, %2;", float, "f")
DEFINE(div_full_ftz, "div.full.ftz.f32 %0, %1, %2;", float, "f")
DEFINE(rcp_f64_ftz, "rcp.approx.ftz.f64 %0, %1;", double, "d")
DEFINE(rroot_f64, "rsqrt.approx.f64 %0, %1;", double, "d")
DEFINE(rroot_f64_ftz, "rsqrt.approx.ftz.f64 %0, %1;", double, "d")
// clang-format on

// Scaled by this, the ordinary arguments are subnormal.
#define TINY 0x1p-130f

static __host__ __device__ void functions(Cursor *cursor) {
    FLOAT(rcp(x));
    FLOAT(rcp_ftz(x));
    FLOAT(rcp_ftz(x * TINY));
    FLOAT(root(x));
    FLOAT(root(x * TINY));
    FLOAT(root_ftz(x * TINY));
    FLOAT(rroot(x));
    FLOAT(rroot(x * TINY));
    FLOAT(rroot_ftz(x * TINY));
    FLOAT(ex2(x));
    FLOAT(ex2(x - 130));
    FLOAT(ex2_ftz(x - 130));
    FLOAT(lg2(x));
    FLOAT(lg2(x * TINY));
    FLOAT(lg2_ftz(x * TINY));
    COARSE(float, sine(x));
    COARSE(float, sine_ftz(x));
    COARSE(float, cosine(x));
    COARSE(float, tangent_h(x));
    FLOAT(div_approx(x, y));
    FLOAT(div_approx_ftz(x * TINY, y));
    FLOAT(div_full(x, y));
    FLOAT(div_full(x * TINY, y));
    FLOAT(div_full_ftz(x * TINY, y));
    COARSE(double, rcp_f64_ftz(x));
    COARSE(double, rroot_f64(x));
    COARSE(double, rroot_f64_ftz(x));

    FLOAT(__expf(x));
    FLOAT(__exp10f(x));
    FLOAT(__logf(x));
    FLOAT(__log10f(x));
    FLOAT(__powf(x, y));
    FLOAT(__fdividef(x, y));
    COARSE(float, __tanf(x));
    EXACT_FLOAT(__frsqrt_rn(x));
    EXACT_FLOAT(__half2float(__hdiv(__float2half(x), __float2half(y))));
    EXACT_FLOAT(__half2float(hsqrt(__float2half(x))));
    EXACT_FLOAT(__half2float(hexp(__float2half(x))));
}

int main(void) {
    static const Arguments arguments[] = {{0.3, 1.7},    {2.7, -0.7},    {-1.4, 3},
                                          {0, 2},        {-0.0, 2},      {1.7, 0},
                                          {INFINITY, 2}, {-INFINITY, 2}, {NAN, 2}};
    run_functions(arguments, COUNT_OF(arguments));
}
