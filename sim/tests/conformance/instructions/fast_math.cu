// Ordinary C under --use_fast_math, which turns it into .approx and .ftz instructions.
// nvcc: --use_fast_math
#include "functions.h"

static __host__ __device__ void functions(Cursor *cursor) {
    FLOAT(x / y);
    FLOAT(1 / x);
    FLOAT(sqrtf(x));
    FLOAT(rsqrtf(x));
    FLOAT(expf(x));
    FLOAT(logf(x));
    FLOAT(log2f(x));
    FLOAT(powf(x, y));
    FLOAT(cbrtf(x));
    FLOAT(atan2f(x, y));
    COARSE(float, sinf(x));
    COARSE(float, cosf(x));
    COARSE(float, tanf(x));
    COARSE(float, tanhf(x));

    EXACT_FLOAT(x * y);
    EXACT_FLOAT(x + y);
    EXACT_FLOAT(fmaf(x, y, x));
    EXACT_FLOAT(fmaxf(x, y));
    EXACT_FLOAT(ceilf(x));
    EXACT_FLOAT(x > 0);
    EXACT_FLOAT(__saturatef(x));
    EXACT_DOUBLE(x / y);
    EXACT_DOUBLE(sqrt(x));
}

int main(void) {
    static const Arguments arguments[] = {{0.3, 1.7}, {2.7, -0.7}, {-1.4, 3},
                                          {0, 2},     {1e-40, 2},  {INFINITY, 2}};
    run_functions(arguments, COUNT_OF(arguments));
}
