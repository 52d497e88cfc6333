// The operand table of forms.h: the edge values and the random values of each kind.
#ifndef HALOLAB_CONFORMANCE_OPERANDS_H
#define HALOLAB_CONFORMANCE_OPERANDS_H

static inline uint64_t low_bits(uint64_t value, int width) {
    return width == 64 ? value : value & ((UINT64_C(1) << width) - 1);
}

static inline uint64_t integer_edge(int index, int width) {
    const int64_t max = (int64_t)low_bits(UINT64_MAX, width - 1);
    // clang-format off
    const int64_t edges[EDGES] = {
        0, 1, 2, 7, 3, -7, -1, -2, -3, max, max - 1, -max - 1, -max,
        0x5555555555555555, ~0x5555555555555555,
        0x7f, 0x80, 0xff, 0x100, -0x80, -0x81, 0x7fff, 0x8000, 0xffff, 0x10000,
        0x7fffff, 0x800000, 0xffffff, 0x1000001, 0x7fffffff, 0x80000000, 0xffffffff};
    // clang-format on
    return low_bits((uint64_t)edges[index], width);
}

static inline uint64_t half_edge(int index) {
    // clang-format off
    static const uint16_t edges[EDGES] = {
        0x0000, 0x8000, 0x3c00, 0xbc00, 0x4200, 0xc100, 0x3800, 0xb800, // 0, 1, 3, -2.5, 0.5
        0x3e00, 0x7bff, 0xfbff, 0x0001, 0x8001, 0x03ff, 0x0400, 0x8400, // 1.5, largest, tiny
        0x7c00, 0xfc00, 0x7e00, 0xfd01, 0x3c01, 0x3bff, 0x1000, 0x3555, // inf, NaN, near 1, 1/3
        0x57f8, 0xd808, 0x5bfc, 0x7800, 0xf800, 0x6800, 0x2e66, 0x4000}; // near 2^7, 2^8, 2^15
    // clang-format on
    return edges[index];
}

static inline uint64_t float_edge(int index) {
    // clang-format off
    static const float edges[EDGES] = {
        0.0f, -0.0f, 1, -1, 3, -2.5f, 0.5f, -0.5f, 1.5f,
        0x1.fffffep127f, -0x1.fffffep127f, 0x1p-149f, -0x1p-149f, 0x1.fffffcp-127f, 0x1p-126f,
        INFINITY, -INFINITY, NAN, 0x1.000002p0f, 0x1.fffffep-1f, 0x1p-24f, 0x1p-25f, 1.0f / 3,
        255.5f, -32768.5f, 65520, 0x1p31f, -0x1p31f, 0x1p32f, 0x1p63f, -0x1p63f, 0x1p64f};
    // clang-format on
    uint32_t bits;
    memcpy(&bits, &edges[index], sizeof bits);
    return bits;
}

static inline uint64_t double_edge(int index) {
    // clang-format off
    static const double edges[EDGES] = {
        0.0, -0.0, 1, -1, 3, -2.5, 0.5, -0.5, 1.5,
        0x1.fffffffffffffp1023, -0x1.fffffffffffffp1023, 0x1p-1074, -0x1p-1074, 0x1p-1022,
        INFINITY, -INFINITY, NAN, 0x1.0000000000001p0, 0x1.fffffffffffffp-1, 0x1p-53, 1.0 / 3,
        0x1.000001p0, 0x1.8p-149, 0x1.ffffffp127, 0x1.0020000001p0, // hard to narrow
        65519.5, 2147483647.5, -2147483648.5, 4294967295.5, 0x1p63, -0x1p63, 0x1p64};
    // clang-format on
    uint64_t bits;
    memcpy(&bits, &edges[index], sizeof bits);
    return bits;
}

static inline uint64_t edge_operand(Kind kind, int index) {
    static const uint32_t counts[EDGES] = {
        0,  1,  2,  3,  4,  5,  7,  8,  9,  12, 15,  16,  17,  23,  24,         30,
        31, 32, 33, 40, 47, 48, 62, 63, 64, 65, 127, 255, 256, 257, 0x80000000, 0xffffffff};
    switch (kind) {
    case I16:
        return integer_edge(index, 16);
    case I32:
        return integer_edge(index, 32);
    case I64:
        return integer_edge(index, 64);
    case F16:
        return half_edge(index);
    case H2:
        return half_edge((index + 11) % EDGES) << 16 | half_edge(index);
    case F32:
        return float_edge(index);
    case F64:
        return double_edge(index);
    case SHIFT:
        return counts[index];
    default:
        return counts[index] & 0xff;
    }
}

// Half of them use the full width; the rest have any magnitude and either sign.
static inline uint64_t random_integer(uint64_t *state, int width) {
    uint64_t value = low_bits(next_random(state), width), choice = next_random(state);
    if (choice & 1)
        value >>= (choice >> 8) % width;
    return low_bits(choice & 2 ? -value : value, width);
}

// Most are near 1, so that sums round and cancel; some span the integer types; some are any bits.
static inline uint64_t random_float(uint64_t *state, int exponent_bits, int fraction_bits) {
    uint64_t bits = low_bits(next_random(state), 1 + exponent_bits + fraction_bits);
    uint64_t choice = next_random(state), all_ones = low_bits(UINT64_MAX, exponent_bits);
    uint64_t bias = all_ones / 2, spread = choice >> 8;
    if (choice % 4 == 0)
        return bits;
    uint64_t exponent = choice % 4 == 1 ? bias + spread % (bias < 66 ? bias : 66) //
                                        : bias - 4 + spread % 8;
    return (bits & ~(all_ones << fraction_bits)) | exponent << fraction_bits;
}

static inline uint64_t random_operand(Kind kind, uint64_t *state) {
    switch (kind) {
    case I16:
        return random_integer(state, 16);
    case I32:
        return random_integer(state, 32);
    case I64:
        return random_integer(state, 64);
    case F16:
        return random_float(state, 5, 10);
    case H2: {
        uint64_t high = random_float(state, 5, 10);
        return high << 16 | random_float(state, 5, 10);
    }
    case F32:
        return random_float(state, 8, 23);
    case F64:
        return random_float(state, 11, 52);
    default:
        return next_random(state) % 70;
    }
}

static inline void fill_operands(Operands *operands) {
    uint64_t state = 2;
    for (int kind = 0; kind < KINDS; kind++)
        for (int row = 0; row < ROWS; row++) {
            int a = row / EDGES, b = row % EDGES;
            const int edge[SLOTS] = {a, b, (3 * a + 5 * b) % EDGES, (7 * a + b + 2) % EDGES};
            for (int slot = 0; slot < SLOTS; slot++)
                operands->value[kind][slot][row] = row < EDGE_ROWS
                                                       ? edge_operand((Kind)kind, edge[slot])
                                                       : random_operand((Kind)kind, &state);
        }
}

#endif
