// Integer arithmetic in every width and signedness, with saturation and carry chains.
#include "forms.h"

// Division by zero is in machine_specific.cu; here a zero divisor becomes 1.
#define DIVIDE(opcode, type, kind)                                                                 \
    PTX2(opcode type,                                                                              \
         ".reg .pred p; .reg " type " d; setp.eq" type " p, %2, 0; selp" type                      \
         " d, 1, %2, p;" opcode type " %0, %1, d;",                                                \
         kind, kind, kind)

#define COMMON_FORMS(type, kind)                                                                   \
    OP2("add" type, kind, kind, kind);                                                             \
    OP2("sub" type, kind, kind, kind);                                                             \
    OP2("mul.lo" type, kind, kind, kind);                                                          \
    OP2("mul.hi" type, kind, kind, kind);                                                          \
    OP3("mad.lo" type, kind, kind, kind, kind);                                                    \
    OP3("mad.hi" type, kind, kind, kind, kind);                                                    \
    OP3("sad" type, kind, kind, kind, kind);                                                       \
    OP2("min" type, kind, kind, kind);                                                             \
    OP2("max" type, kind, kind, kind);                                                             \
    DIVIDE("div", type, kind);                                                                     \
    DIVIDE("rem", type, kind)

#define WIDE_FORMS(type, wide, kind)                                                               \
    OP2("mul.wide" type, wide, kind, kind);                                                        \
    OP3("mad.wide" type, wide, kind, kind, wide)

#define FORMS_OF_24_BITS(type)                                                                     \
    OP2("mul24.lo" type, I32, I32, I32);                                                           \
    OP2("mul24.hi" type, I32, I32, I32);                                                           \
    OP3("mad24.lo" type, I32, I32, I32, I32);                                                      \
    OP3("mad24.hi" type, I32, I32, I32, I32)

#define DOT_PRODUCTS(types)                                                                        \
    OP3("dp4a" types, I32, I32, I32, I32);                                                         \
    OP3("dp2a.lo" types, I32, I32, I32, I32);                                                      \
    OP3("dp2a.hi" types, I32, I32, I32, I32)

// Each chain ends in an instruction that reads the carry, and that one's result is kept.
#define CHAIN(label, type, kind, text)                                                             \
    PTX4(label type, ".reg " type " t;" text, kind, kind, kind, kind, kind)

#define CARRY_CHAINS(type, kind)                                                                   \
    OP2("add.cc" type, kind, kind, kind);                                                          \
    OP2("sub.cc" type, kind, kind, kind);                                                          \
    CHAIN("add.cc addc", type, kind, "add.cc" type " t, %1, %2; addc" type " %0, %3, %4;");        \
    CHAIN("sub.cc subc", type, kind, "sub.cc" type " t, %1, %2; subc" type " %0, %3, %4;");        \
    CHAIN("add.cc addc.cc addc", type, kind,                                                       \
          "add.cc" type " t, %3, %4; addc.cc" type " t, %1, %2; addc" type " %0, t, t;");          \
    CHAIN("sub.cc subc.cc subc", type, kind,                                                       \
          "sub.cc" type " t, %3, %4; subc.cc" type " t, %1, %2; subc" type " %0, t, %3;");         \
    CHAIN("mad.lo.cc madc.hi", type, kind,                                                         \
          "mad.lo.cc" type " t, %1, %2, %3; madc.hi" type " %0, %1, %2, %4;");                     \
    CHAIN("mad.hi.cc madc.lo", type, kind,                                                         \
          "mad.hi.cc" type " t, %1, %2, %3; madc.lo" type " %0, %1, %2, %4;");                     \
    CHAIN("add.cc madc.lo.cc addc", type, kind,                                                    \
          "add.cc" type " t, %3, %4; madc.lo.cc" type " t, %1, %2, %3; addc" type " %0, t, t;");   \
    CHAIN("add.cc madc.hi.cc addc", type, kind,                                                    \
          "add.cc" type " t, %3, %4; madc.hi.cc" type " t, %1, %2, %3; addc" type " %0, t, t;")

static __host__ __device__ void forms(Cursor *cursor) {
    COMMON_FORMS(".s16", I16);
    COMMON_FORMS(".u16", I16);
    COMMON_FORMS(".s32", I32);
    COMMON_FORMS(".u32", I32);
    COMMON_FORMS(".s64", I64);
    COMMON_FORMS(".u64", I64);

    WIDE_FORMS(".s16", I32, I16);
    WIDE_FORMS(".u16", I32, I16);
    WIDE_FORMS(".s32", I64, I32);
    WIDE_FORMS(".u32", I64, I32);

    OP1("abs.s16", I16, I16);
    OP1("abs.s32", I32, I32);
    OP1("abs.s64", I64, I64);
    OP1("neg.s16", I16, I16);
    OP1("neg.s32", I32, I32);
    OP1("neg.s64", I64, I64);

    OP2("add.sat.s32", I32, I32, I32);
    OP2("sub.sat.s32", I32, I32, I32);
    OP3("mad.hi.sat.s32", I32, I32, I32, I32);
    OP3("mad24.hi.sat.s32", I32, I32, I32, I32);

    FORMS_OF_24_BITS(".s32");
    FORMS_OF_24_BITS(".u32");

    DOT_PRODUCTS(".u32.u32");
    DOT_PRODUCTS(".u32.s32");
    DOT_PRODUCTS(".s32.u32");
    DOT_PRODUCTS(".s32.s32");

    CARRY_CHAINS(".u32", I32);
    CARRY_CHAINS(".s32", I32);
    CARRY_CHAINS(".u64", I64);

    PTX1("add.s32 negative immediate", "add.s32 %0, %1, -5;", I32, I32);
    PTX1("sub.s16 from immediate", "sub.s16 %0, 0x7fff, %1;", I16, I16);
    PTX1("add.s32 octal immediate", "add.s32 %0, %1, 017;", I32, I32);
    PTX1("add.u32 binary immediate", "add.u32 %0, %1, 0b1011U;", I32, I32);
    PTX1("mul.wide.s32 negative immediate", "mul.wide.s32 %0, %1, -12;", I64, I32);
    PTX1("mul.wide.u32 negative immediate", "mul.wide.u32 %0, %1, -1431655765;", I64, I32);
    PTX1("mul.hi.u64 immediate", "mul.hi.u64 %0, %1, 0xcccccccccccccccd;", I64, I64);
    PTX1("div.s32 immediate", "div.s32 %0, %1, -7;", I32, I32);
    PTX1("rem.s64 immediate", "rem.s64 %0, %1, 10;", I64, I64);
}

int main(void) {
    run_forms();
}
