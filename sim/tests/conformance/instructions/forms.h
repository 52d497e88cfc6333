// Runs instruction forms over a table of operands: every pair of 32 edge values, then random ones.
//
// A program defines `forms`, a list of statements such as
//
//     OP2("mul.wide.s32", I64, I32, I32);     // opcode, kind of the result, kinds of the operands
//
// and calls run_forms. The list is compiled twice: on the device each statement executes its form
// for one row of the table, and on the host it prints that form's line. A line has a hash of the
// edge rows, a hash of the random rows and three rows in full. NaN results all count as one value,
// since PTX leaves their bits open; machine_specific.cu looks at those.
#ifndef HALOLAB_CONFORMANCE_FORMS_H
#define HALOLAB_CONFORMANCE_FORMS_H

#include "../conformance.h"

// H2 is a pair of halves, SHIFT any shift count, and FIELD a bit position or length up to 255.
typedef enum { I16, I32, I64, F16, H2, F32, F64, SHIFT, FIELD, KINDS } Kind;

enum { EDGES = 32, EDGE_ROWS = EDGES * EDGES, ROWS = EDGE_ROWS + 512, SLOTS = 4, MAX_FORMS = 256 };

typedef struct {
    uint64_t value[KINDS][SLOTS][ROWS];
} Operands;

typedef struct {
    const Operands *operands;
    uint64_t *results; // ROWS for the current form, followed by those of the next
    int row;
} Cursor;

static __host__ __device__ void forms(Cursor *cursor);

// clang-format off
#define I16_TYPE uint16_t
#define I32_TYPE uint32_t
#define I64_TYPE uint64_t
#define F16_TYPE uint16_t
#define H2_TYPE uint32_t
#define F32_TYPE float
#define F64_TYPE double
#define SHIFT_TYPE uint32_t
#define FIELD_TYPE uint32_t

#define I16_REGISTER "h"
#define I32_REGISTER "r"
#define I64_REGISTER "l"
#define F16_REGISTER "h"
#define H2_REGISTER "r"
#define F32_REGISTER "f"
#define F64_REGISTER "d"
#define SHIFT_REGISTER "r"
#define FIELD_REGISTER "r"
// clang-format on

#ifdef __CUDA_ARCH__
#define IN(kind, slot)                                                                             \
    kind##_REGISTER(*(const kind##_TYPE *)&cursor->operands->value[kind][slot][cursor->row])
#define FORM(label, text, kind, ...)                                                               \
    do {                                                                                           \
        kind##_TYPE result;                                                                        \
        asm volatile(text : "=" kind##_REGISTER(result) : __VA_ARGS__);                            \
        *(kind##_TYPE *)&cursor->results[cursor->row] = result;                                    \
        cursor->results += ROWS;                                                                   \
    } while (0)
#else
#define IN(kind, slot) kind
#define FORM(label, text, kind, ...)                                                               \
    do {                                                                                           \
        const Kind inputs[] = {__VA_ARGS__};                                                       \
        print_form(cursor, label, kind, inputs, COUNT_OF(inputs));                                 \
    } while (0)
#endif

// Any PTX text, with the result in %0 and the operands in %1 onwards.
#define PTX1(label, text, d, a) FORM(label, "{" text "}", d, IN(a, 0))
#define PTX2(label, text, d, a, b) FORM(label, "{" text "}", d, IN(a, 0), IN(b, 1))
#define PTX3(label, text, d, a, b, c) FORM(label, "{" text "}", d, IN(a, 0), IN(b, 1), IN(c, 2))
#define PTX4(label, text, d, a, b, c, e)                                                           \
    FORM(label, "{" text "}", d, IN(a, 0), IN(b, 1), IN(c, 2), IN(e, 3))

// One instruction.
#define OP1(opcode, ...) PTX1(opcode, opcode " %0, %1;", __VA_ARGS__)
#define OP2(opcode, ...) PTX2(opcode, opcode " %0, %1, %2;", __VA_ARGS__)
#define OP3(opcode, ...) PTX3(opcode, opcode " %0, %1, %2, %3;", __VA_ARGS__)
#define OP4(opcode, ...) PTX4(opcode, opcode " %0, %1, %2, %3, %4;", __VA_ARGS__)

// One instruction in the four rounding modes.
#define ROUNDINGS(OP, head, tail, ...)                                                             \
    OP(head ".rn" tail, __VA_ARGS__);                                                              \
    OP(head ".rz" tail, __VA_ARGS__);                                                              \
    OP(head ".rm" tail, __VA_ARGS__);                                                              \
    OP(head ".rp" tail, __VA_ARGS__)

#include "operands.h"

static inline uint64_t merge_nans(Kind kind, uint64_t bits) {
    switch (kind) {
    case F16:
        return (bits & 0x7fff) > 0x7c00 ? 0x7fff : bits;
    case H2:
        return merge_nans(F16, bits >> 16) << 16 | merge_nans(F16, bits & 0xffff);
    case F32:
        return (bits & INT32_MAX) > 0x7f800000 ? INT32_MAX : bits;
    case F64:
        return (bits & INT64_MAX) > 0x7ff0000000000000 ? INT64_MAX : bits;
    default:
        return bits;
    }
}

static inline void print_row(const Cursor *cursor, int row, Kind result, const Kind *inputs,
                             int input_count) {
    for (int slot = 0; slot < input_count; slot++)
        printf(" %" PRIx64, cursor->operands->value[inputs[slot]][slot][row]);
    printf(" -> %" PRIx64, merge_nans(result, cursor->results[row]));
}

static inline void print_form(Cursor *cursor, const char *label, Kind result, const Kind *inputs,
                              int input_count) {
    static const int samples[] = {5 * EDGES + 4, 9 * EDGES + 11, EDGE_ROWS};
    uint32_t hashes[2] = {0, 0};
    for (int row = 0; row < ROWS; row++) {
        uint32_t *hash = &hashes[row >= EDGE_ROWS];
        *hash = hash_add(*hash, merge_nans(result, cursor->results[row]));
    }
    printf("%s: edges=%08x random=%08x", label, hashes[0], hashes[1]);
    for (int i = 0; i < COUNT_OF(samples); i++) {
        printf(" |");
        print_row(cursor, samples[i], result, inputs, input_count);
    }
    printf("\n");
    if (dump_wanted(label))
        for (int row = 0; row < ROWS; row++) {
            printf("  %s", label);
            print_row(cursor, row, result, inputs, input_count);
            printf("\n");
        }
    cursor->results += ROWS;
}

static __global__ void execute_forms(const Operands *operands, uint64_t *results) {
    Cursor cursor = {operands, results, (int)(blockIdx.x * blockDim.x + threadIdx.x)};
    forms(&cursor);
}

static inline void run_forms(void) {
    static Operands operands;
    static uint64_t results[MAX_FORMS * ROWS];
    fill_operands(&operands);
    Operands *device_operands = (Operands *)copy_to_device(&operands, sizeof operands);
    uint64_t *device_results = (uint64_t *)copy_to_device(results, sizeof results);
    execute_forms<<<ROWS / 128, 128>>>(device_operands, device_results);
    MUST(cudaGetLastError());
    MUST(cudaMemcpy(results, device_results, sizeof results, cudaMemcpyDeviceToHost));
    Cursor cursor = {&operands, results, 0};
    forms(&cursor);
}

#endif
