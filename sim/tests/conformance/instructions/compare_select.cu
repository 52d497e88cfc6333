// Comparisons and selections: setp, set, selp, slct and guard predicates.
#include "forms.h"

#define SETP(tail, kind)                                                                           \
    PTX2("setp" tail, ".reg .pred p; setp" tail " p, %1, %2; selp.u32 %0, 1, 0, p;", I32, kind,    \
         kind)

#define EQUALITY(type, kind)                                                                       \
    SETP(".eq" type, kind);                                                                        \
    SETP(".ne" type, kind)

#define ORDER(type, kind)                                                                          \
    EQUALITY(type, kind);                                                                          \
    SETP(".lt" type, kind);                                                                        \
    SETP(".le" type, kind);                                                                        \
    SETP(".gt" type, kind);                                                                        \
    SETP(".ge" type, kind)

#define FLOAT_ORDER(type, kind)                                                                    \
    ORDER(type, kind);                                                                             \
    SETP(".equ" type, kind);                                                                       \
    SETP(".neu" type, kind);                                                                       \
    SETP(".ltu" type, kind);                                                                       \
    SETP(".leu" type, kind);                                                                       \
    SETP(".gtu" type, kind);                                                                       \
    SETP(".geu" type, kind);                                                                       \
    SETP(".num" type, kind);                                                                       \
    SETP(".nan" type, kind)

// In `text`, predicate c says whether the third operand is negative.
#define WITH_C(label, text, result, kind)                                                          \
    PTX3(label, ".reg .pred c, p, q; setp.lt.s32 c, %3, 0;" text, result, kind, kind, I32)

// The result has p in bit 0 and q in bit 1.
#define SETP_PAIR(tail, c, kind)                                                                   \
    WITH_C("setp" tail " p|q" c,                                                                   \
           "setp" tail " p|q, %1, %2" c "; selp.u32 %0, 1, 0, p; @q or.b32 %0, %0, 2;", I32, kind)

#define SELP(type, kind) WITH_C("selp" type, "selp" type " %0, %1, %2, c;", kind, kind)

static __host__ __device__ void forms(Cursor *cursor) {
    EQUALITY(".b16", I16);
    EQUALITY(".b32", I32);
    EQUALITY(".b64", I64);
    ORDER(".s16", I16);
    ORDER(".u16", I16);
    ORDER(".s32", I32);
    ORDER(".u32", I32);
    ORDER(".s64", I64);
    ORDER(".u64", I64);
    SETP(".lo.u32", I32);
    SETP(".ls.u32", I32);
    SETP(".hi.u64", I64);
    SETP(".hs.u16", I16);
    FLOAT_ORDER(".f32", F32);
    FLOAT_ORDER(".ftz.f32", F32);
    FLOAT_ORDER(".f64", F64);

    SETP_PAIR(".lt.s32", "", I32);
    SETP_PAIR(".lt.f32", "", F32);
    SETP_PAIR(".lt.and.s32", ", c", I32);
    SETP_PAIR(".ge.or.u64", ", c", I64);
    SETP_PAIR(".gtu.xor.f32", ", c", F32);
    SETP_PAIR(".ne.and.f64", ", !c", F64);

    OP2("set.lt.u32.s32", I32, I32, I32);
    OP2("set.hi.s32.u16", I32, I16, I16);
    OP2("set.le.u32.s64", I32, I64, I64);
    OP2("set.eq.f32.b32", F32, I32, I32);
    OP2("set.gtu.f32.f32", F32, F32, F32);
    OP2("set.eq.ftz.u32.f32", I32, F32, F32);
    OP2("set.ne.s32.f64", I32, F64, F64);
    WITH_C("set.lt.and.u32.s32", "set.lt.and.u32.s32 %0, %1, %2, c;", I32, I32);
    WITH_C("set.ge.xor.f32.f32 !c", "set.ge.xor.f32.f32 %0, %1, %2, !c;", F32, F32);

    SELP(".b16", I16);
    SELP(".s32", I32);
    SELP(".u64", I64);
    SELP(".f32", F32);
    SELP(".f64", F64);

    OP3("slct.b16.s32", I16, I16, I16, I32);
    OP3("slct.u32.s32", I32, I32, I32, I32);
    OP3("slct.f64.s32", F64, F64, F64, I32);
    OP3("slct.s64.f32", I64, I64, I64, F32);
    OP3("slct.f32.f32", F32, F32, F32, F32);
    OP3("slct.ftz.u32.f32", I32, I32, I32, F32);

    WITH_C("guards", "mov.b32 %0, 0; @c add.s32 %0, %1, %2; @!c sub.s32 %0, %1, %2;", I32, I32);
    WITH_C("guard that its instruction overwrites",
           "@c setp.lt.s32 c, %1, %2; selp.u32 %0, 1, 0, c;", I32, I32);
}

int main(void) {
    run_forms();
}
