// The maths library in double, on ordinary and special values.
#include "functions.h"

static inline __device__ double sine_minus_cosine(double x) {
    double sine, cosine;
    sincos(x, &sine, &cosine);
    return sine - cosine;
}

static inline __device__ double fraction_plus_exponent(double x) {
    int exponent;
    double fraction = frexp(x, &exponent);
    return fraction + exponent;
}

static inline __device__ double fractional_part(double x) {
    double whole;
    return modf(x, &whole);
}

static __host__ __device__ void functions(Cursor *cursor) {
    DOUBLE(exp(x));
    DOUBLE(exp2(x));
    DOUBLE(exp10(x));
    DOUBLE(expm1(x));
    DOUBLE(log(x));
    DOUBLE(log2(x));
    DOUBLE(log10(x));
    DOUBLE(log1p(x));
    DOUBLE(rsqrt(x));
    DOUBLE(cbrt(x));
    DOUBLE(sin(x));
    DOUBLE(cos(x));
    DOUBLE(tan(x));
    DOUBLE(sinpi(x));
    DOUBLE(cospi(x));
    DOUBLE(asin(x));
    DOUBLE(acos(x));
    DOUBLE(atan(x));
    DOUBLE(sinh(x));
    DOUBLE(cosh(x));
    DOUBLE(tanh(x));
    DOUBLE(asinh(x));
    DOUBLE(acosh(x));
    DOUBLE(atanh(x));
    DOUBLE(erf(x));
    DOUBLE(erfc(x));
    DOUBLE(erfinv(x));
    DOUBLE(normcdf(x));
    DOUBLE(tgamma(x));
    DOUBLE(lgamma(x));
    DOUBLE(pow(x, y));
    DOUBLE(atan2(x, y));
    DOUBLE(hypot(x, y));
    DOUBLE(sine_minus_cosine(x));
    DOUBLE(sin(x * 0x1p60)); // Large arguments are reduced with a table and a local array.

    EXACT_DOUBLE(sqrt(x));
    EXACT_DOUBLE(fabs(x));
    EXACT_DOUBLE(floor(x));
    EXACT_DOUBLE(ceil(x));
    EXACT_DOUBLE(trunc(x));
    EXACT_DOUBLE(round(x));
    EXACT_DOUBLE(rint(x));
    EXACT_DOUBLE(logb(x));
    EXACT_DOUBLE(ilogb(x));
    EXACT_DOUBLE(fmod(x, y));
    EXACT_DOUBLE(remainder(x, y));
    EXACT_DOUBLE(fmin(x, y));
    EXACT_DOUBLE(fmax(x, y));
    EXACT_DOUBLE(fdim(x, y));
    EXACT_DOUBLE(copysign(x, y));
    EXACT_DOUBLE(nextafter(x, y));
    EXACT_DOUBLE(x / y);
    EXACT_DOUBLE(fma(x, y, x));
    EXACT_DOUBLE(ldexp(x, -5));
    EXACT_DOUBLE(llrint(x));
    EXACT_DOUBLE(fraction_plus_exponent(x));
    EXACT_DOUBLE(fractional_part(x));
    EXACT_DOUBLE(isnan(x) + 2 * isinf(x) + 4 * isfinite(x));
}

int main(void) {
    static const Arguments arguments[] = {{0.3, 1.7}, {2.6, -0.7}, {-1.3, 3},     {21.4, 0.6},
                                          {0, 0},     {-0.0, -1},  {INFINITY, 2}, {NAN, 1}};
    run_functions(arguments, COUNT_OF(arguments));
}
