// The maths library in float, on ordinary and special values.
#include "functions.h"

static inline __device__ float sine_minus_cosine(float x) {
    float sine, cosine;
    sincosf(x, &sine, &cosine);
    return sine - cosine;
}

static inline __device__ float fraction_plus_exponent(float x) {
    int exponent;
    float fraction = frexpf(x, &exponent);
    return fraction + exponent;
}

static inline __device__ float fractional_part(float x) {
    float whole;
    return modff(x, &whole);
}

static __host__ __device__ void functions(Cursor *cursor) {
    FLOAT(expf(x));
    FLOAT(exp2f(x));
    FLOAT(exp10f(x));
    FLOAT(expm1f(x));
    FLOAT(logf(x));
    FLOAT(log2f(x));
    FLOAT(log10f(x));
    FLOAT(log1pf(x));
    FLOAT(rsqrtf(x));
    FLOAT(cbrtf(x));
    FLOAT(sinf(x));
    FLOAT(cosf(x));
    FLOAT(tanf(x));
    FLOAT(sinpif(x));
    FLOAT(cospif(x));
    FLOAT(asinf(x));
    FLOAT(acosf(x));
    FLOAT(atanf(x));
    FLOAT(sinhf(x));
    FLOAT(coshf(x));
    FLOAT(tanhf(x));
    FLOAT(asinhf(x));
    FLOAT(acoshf(x));
    FLOAT(atanhf(x));
    FLOAT(erff(x));
    FLOAT(erfcf(x));
    FLOAT(erfinvf(x));
    FLOAT(normcdff(x));
    FLOAT(tgammaf(x));
    FLOAT(lgammaf(x));
    FLOAT(powf(x, y));
    FLOAT(atan2f(x, y));
    FLOAT(hypotf(x, y));
    FLOAT(sine_minus_cosine(x));
    FLOAT(sinf(x * 0x1p60f)); // Large arguments are reduced with a table and a local array.

    EXACT_FLOAT(sqrtf(x));
    EXACT_FLOAT(fabsf(x));
    EXACT_FLOAT(floorf(x));
    EXACT_FLOAT(ceilf(x));
    EXACT_FLOAT(truncf(x));
    EXACT_FLOAT(roundf(x));
    EXACT_FLOAT(rintf(x));
    EXACT_FLOAT(logbf(x));
    EXACT_FLOAT(ilogbf(x));
    EXACT_FLOAT(fmodf(x, y));
    EXACT_FLOAT(remainderf(x, y));
    EXACT_FLOAT(fminf(x, y));
    EXACT_FLOAT(fmaxf(x, y));
    EXACT_FLOAT(fdimf(x, y));
    EXACT_FLOAT(copysignf(x, y));
    EXACT_FLOAT(nextafterf(x, y));
    EXACT_FLOAT(x / y);
    EXACT_FLOAT(fmaf(x, y, x));
    EXACT_FLOAT(ldexpf(x, -5));
    EXACT_FLOAT(llrintf(x));
    EXACT_FLOAT(fraction_plus_exponent(x));
    EXACT_FLOAT(fractional_part(x));
    EXACT_FLOAT(isnan(x) + 2 * isinf(x) + 4 * isfinite(x));
}

int main(void) {
    static const Arguments arguments[] = {{0.3, 1.7}, {2.6, -0.7}, {-1.3, 3},     {21.4, 0.6},
                                          {0, 0},     {-0.0, -1},  {INFINITY, 2}, {NAN, 1}};
    run_functions(arguments, COUNT_OF(arguments));
}
