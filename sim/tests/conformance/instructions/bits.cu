// Logic, shifts, bit counts, bit fields, byte permutes, and packing with mov.
#include "forms.h"

#define LOGIC(width, kind)                                                                         \
    OP2("and.b" width, kind, kind, kind);                                                          \
    OP2("or.b" width, kind, kind, kind);                                                           \
    OP2("xor.b" width, kind, kind, kind);                                                          \
    OP1("not.b" width, kind, kind);                                                                \
    OP1("cnot.b" width, kind, kind);                                                               \
    OP2("shl.b" width, kind, kind, SHIFT);                                                         \
    OP2("shr.b" width, kind, kind, SHIFT);                                                         \
    OP2("shr.u" width, kind, kind, SHIFT);                                                         \
    OP2("shr.s" width, kind, kind, SHIFT)

#define FIELDS(width, kind)                                                                        \
    OP1("clz.b" width, I32, kind);                                                                 \
    OP1("popc.b" width, I32, kind);                                                                \
    OP1("brev.b" width, kind, kind);                                                               \
    OP1("bfind.u" width, I32, kind);                                                               \
    OP1("bfind.s" width, I32, kind);                                                               \
    OP1("bfind.shiftamt.u" width, I32, kind);                                                      \
    OP1("bfind.shiftamt.s" width, I32, kind);                                                      \
    OP3("bfe.u" width, kind, kind, FIELD, FIELD);                                                  \
    OP3("bfe.s" width, kind, kind, FIELD, FIELD);                                                  \
    OP4("bfi.b" width, kind, kind, kind, FIELD, FIELD)

#define LOP3(table)                                                                                \
    PTX3("lop3.b32 " table, "lop3.b32 %0, %1, %2, %3, " table ";", I32, I32, I32, I32)

#define PREDICATES(label, text)                                                                    \
    PTX2(label,                                                                                    \
         ".reg .pred a, b, d; setp.lt.s32 a, %1, 0; setp.lt.s32 b, %2, 0;" text                    \
         "selp.u32 %0, 1, 0, d;",                                                                  \
         I32, I32, I32)

static __host__ __device__ void forms(Cursor *cursor) {
    LOGIC("16", I16);
    LOGIC("32", I32);
    LOGIC("64", I64);
    FIELDS("32", I32);
    FIELDS("64", I64);

    PREDICATES("and.pred", "and.pred d, a, b;");
    PREDICATES("or.pred", "or.pred d, a, b;");
    PREDICATES("xor.pred", "xor.pred d, a, b;");
    PREDICATES("not.pred", "not.pred d, a;");
    PREDICATES("mov.pred", "mov.pred d, b;");
    PREDICATES("mov.pred immediates", "mov.pred d, 0; @a mov.pred d, -1; @!b mov.pred d, 1;");

    LOP3("0x00");
    LOP3("0x1e");
    LOP3("0x80");
    LOP3("0x96");
    LOP3("0xca");
    LOP3("0xe8");
    LOP3("0xff");

    OP3("shf.l.wrap.b32", I32, I32, I32, SHIFT);
    OP3("shf.r.wrap.b32", I32, I32, I32, SHIFT);
    OP3("shf.l.clamp.b32", I32, I32, I32, SHIFT);
    OP3("shf.r.clamp.b32", I32, I32, I32, SHIFT);

    PTX3("fns.b32, base & 31, offset % 16 - 8",
         ".reg .b32 base, offset; and.b32 base, %2, 31; and.b32 offset, %3, 15;"
         "sub.s32 offset, offset, 8; fns.b32 %0, %1, base, offset;",
         I32, I32, FIELD, FIELD);

    OP3("prmt.b32", I32, I32, I32, I32);
    OP3("prmt.b32.f4e", I32, I32, I32, I32);
    OP3("prmt.b32.b4e", I32, I32, I32, I32);
    OP3("prmt.b32.rc8", I32, I32, I32, I32);
    OP3("prmt.b32.ecl", I32, I32, I32, I32);
    OP3("prmt.b32.ecr", I32, I32, I32, I32);
    OP3("prmt.b32.rc16", I32, I32, I32, I32);

    PTX2("mov.b32 pack 2", "mov.b32 %0, {%1, %2};", I32, I16, I16);
    PTX2("mov.b64 pack 2", "mov.b64 %0, {%1, %2};", I64, I32, I32);
    PTX4("mov.b64 pack 4", "mov.b64 %0, {%1, %2, %3, %4};", I64, I16, I16, I16, I16);
    PTX1("mov.b32 unpack low", ".reg .b16 t; mov.b32 {%0, t}, %1;", I16, I32);
    PTX1("mov.b32 unpack high", "mov.b32 {_, %0}, %1;", I16, I32);
    PTX1("mov.b64 unpack low", "mov.b64 {%0, _}, %1;", I32, I64);
    PTX1("mov.b64 unpack high of a double", ".reg .b32 t; mov.b64 {t, %0}, %1;", I32, F64);
    PTX1("mov.b64 reverse 4",
         ".reg .b16 t<4>; mov.b64 {t0, t1, t2, t3}, %1; mov.b64 %0, {t3, t2, t1, t0};", I64, I64);
    PTX1("mov.b32 reverse 4",
         ".reg .b8 t<4>; mov.b32 {t0, t1, t2, t3}, %1; mov.b32 %0, {t3, t2, t1, t0};", I32, I32);
    OP1("mov.b32", I32, F32);
    OP1("mov.b64", F64, I64);
}

int main(void) {
    run_forms();
}
