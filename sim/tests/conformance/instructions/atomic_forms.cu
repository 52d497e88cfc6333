// What each atom and red form returns and leaves in global, shared and generic memory. Every
// thread has a cell of its own; atomics.cu has them contend.
#include "forms.h"

__device__ uint64_t global_cells[ROWS];

#ifdef __CUDA_ARCH__
static __device__ uint64_t *shared_cell(void) {
    __shared__ uint64_t cells[128];
    return &cells[threadIdx.x];
}
#define GLOBAL_CELL "l"(__cvta_generic_to_global(&global_cells[cursor->row]))
#define SHARED_CELL "l"(__cvta_generic_to_shared(shared_cell()))
#define GENERIC_CELL "l"(cursor->row % 2 ? shared_cell() : &global_cells[cursor->row])
#define CELL_FORM(label, text, kind, cell)                                                         \
    FORM(label, "{" text "}", kind, IN(kind, 0), IN(kind, 1), IN(kind, 2), cell)
#else
#define CELL_FORM(label, text, kind, cell) FORM(label, text, kind, kind, kind, kind)
#endif

// The cell starts as the first operand. The result is what it ends as, or the first operand's
// complement if atom did not return the old value.
#define ATOM(space, cell, tail, operands, bits, kind)                                              \
    CELL_FORM("atom" space tail,                                                                   \
              ".reg " bits " old; .reg .pred p; st" space bits " [%4], %1; atom" space tail        \
              " old, [%4], " operands "; ld" space bits " %0, [%4]; setp.ne" bits " p, old, %1;"   \
              "@p not" bits " %0, %1;",                                                            \
              kind, cell)

#define RED(space, cell, tail, bits, kind)                                                         \
    CELL_FORM("red" space tail,                                                                    \
              "st" space bits " [%4], %1; red" space tail " [%4], %2; ld" space bits " %0, [%4];", \
              kind, cell)

#define BOTH(space, cell, tail, bits, kind)                                                        \
    ATOM(space, cell, tail, "%2", bits, kind);                                                     \
    RED(space, cell, tail, bits, kind)

#define FORMS_OF_WIDTH(space, cell, width, kind)                                                   \
    BOTH(space, cell, ".add.u" width, ".b" width, kind);                                           \
    BOTH(space, cell, ".min.s" width, ".b" width, kind);                                           \
    BOTH(space, cell, ".min.u" width, ".b" width, kind);                                           \
    BOTH(space, cell, ".max.s" width, ".b" width, kind);                                           \
    BOTH(space, cell, ".max.u" width, ".b" width, kind);                                           \
    BOTH(space, cell, ".and.b" width, ".b" width, kind);                                           \
    BOTH(space, cell, ".or.b" width, ".b" width, kind);                                            \
    BOTH(space, cell, ".xor.b" width, ".b" width, kind);                                           \
    ATOM(space, cell, ".exch.b" width, "%2", ".b" width, kind);                                    \
    ATOM(space, cell, ".cas.b" width, "%2, %3", ".b" width, kind)

#define ALL_FORMS(space, cell)                                                                     \
    FORMS_OF_WIDTH(space, cell, "32", I32);                                                        \
    FORMS_OF_WIDTH(space, cell, "64", I64);                                                        \
    BOTH(space, cell, ".add.s32", ".b32", I32);                                                    \
    BOTH(space, cell, ".inc.u32", ".b32", I32);                                                    \
    BOTH(space, cell, ".dec.u32", ".b32", I32);                                                    \
    BOTH(space, cell, ".add.f32", ".b32", F32);                                                    \
    BOTH(space, cell, ".add.f64", ".b64", F64);                                                    \
    BOTH(space, cell, ".add.noftz.f16", ".b16", F16);                                              \
    BOTH(space, cell, ".add.noftz.f16x2", ".b32", H2);                                             \
    ATOM(space, cell, ".cas.b16", "%2, %3", ".b16", I16)

static __host__ __device__ void forms(Cursor *cursor) {
    ALL_FORMS(".global", GLOBAL_CELL);
    ALL_FORMS(".shared", SHARED_CELL);
    BOTH("", GENERIC_CELL, ".add.u32", ".b32", I32);
    BOTH("", GENERIC_CELL, ".max.s64", ".b64", I64);
    BOTH("", GENERIC_CELL, ".add.f64", ".b64", F64);
    ATOM("", GENERIC_CELL, ".cas.b32", "%2, %3", ".b32", I32);
    ATOM("", GENERIC_CELL, ".acq_rel.gpu.exch.b32", "%2", ".b32", I32);
    BOTH("", GENERIC_CELL, ".relaxed.cta.or.b32", ".b32", I32);
}

int main(void) {
    run_forms();
}
