#include "sim/machine/architecture.h"

enum { KIB = 1024 };

const Architecture architectures[ARCHITECTURE_COUNT] = {
    {7, 0, 2048, 32, 96 * KIB, 0, 2},     {7, 5, 1024, 16, 64 * KIB, 0, 32},
    {8, 0, 2048, 32, 164 * KIB, KIB, 2},  {8, 6, 1536, 16, 100 * KIB, KIB, 64},
    {8, 9, 1536, 24, 100 * KIB, KIB, 64}, {9, 0, 2048, 32, 228 * KIB, KIB, 2},
    {10, 0, 2048, 32, 228 * KIB, KIB, 2}, {12, 0, 1536, 24, 100 * KIB, KIB, 64},
};
