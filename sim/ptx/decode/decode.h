// This folder turns a function's text into operations, whose handlers are in forms/ and exec/.
//
// decode.c reads statements, builder.c supplies operands and emits operations, and families.c
// says which file knows each family of instructions. One instruction may become several operations.
// Anything not understood fails through the lexer, and becomes an operation that stops the launch.
#ifndef HALOLAB_SIM_PTX_DECODE_DECODE_H
#define HALOLAB_SIM_PTX_DECODE_DECODE_H

#include "sim/ptx/parse/lexer.h"

enum { MOST_OPERANDS = 8, MOST_MODIFIERS = 12 };

typedef uint32_t Reg; // 0 is no register

typedef struct Operand {
    enum { OPERAND_NAME, OPERAND_LITERAL, OPERAND_ADDRESS, OPERAND_LIST } kind;
    const char *name; // NULL in a literal, and in an address that is a plain number
    Literal literal;
    int64_t addend;
    bool negated;                 // !p
    const struct Operand *second; // the q of p|q
    const struct Operand *items;  // {a, b} or (a, b)
    size_t count;
} Operand;

typedef struct {
    const char *opcode;
    const char *modifiers[MOST_MODIFIERS]; // those not taken yet, types included
    size_t modifier_count;
    Operand operands[MOST_OPERANDS];
    size_t operand_count;
} Instruction;

// A declared name: one register, `count` numbered registers, or a variable.
typedef struct {
    const char *name;
    size_t count;
    Reg first;
    bool predicate;
    Symbol *symbol;
} Binding;

typedef struct {
    const char *name;
    size_t op;
} Label;

typedef struct {
    const char *name;
    LIST(const char *) labels;
} JumpTable;

typedef struct {
    uint64_t bits;
    Reg reg;
} ConstantRegister;

typedef struct {
    Lexer lexer;
    Function *function;
    Arena scratch;
    PtxLine line;
    bool is_in_library;       // in a toolchain header, and not in an intrinsic that the user calls
    const SourcePlace *place; // of that line, or NULL
    LIST(const SourcePlace *) inlined; // the places since the function's own last line or barrier
    LIST(bool) wide;                   // by register
    LIST(Binding) bindings;
    LIST(Label) labels;
    LIST(Label) jumps; // those whose label is not found yet
    LIST(JumpTable) jump_tables;
    LIST(ConstantRegister) constants;
    size_t local_bytes; // in use in the current scope
    Reg carry;
    Reg first_temporary; // of the instruction being decoded
} Decoder;

bool decode_function(Function *function, char *error);
// Moves what is constant for a launch into the prologue, and gives registers their offsets.
void optimise_function(Function *function, const bool *wide, size_t register_count);

// instruction.c
void parse_instruction(Decoder *decoder, Instruction *instruction);
_Noreturn void refuse(Decoder *decoder);
bool take(Instruction *instruction, const char *modifier);
// Takes the first of `choices`, which ends with NULL, that is present. Returns its index or -1.
int take_one_of(Instruction *instruction, const char *const *choices);
// Takes the first type among the modifiers.
Type take_type(Decoder *decoder, Instruction *instruction);
// Takes every remaining modifier, and returns them joined behind `prefix`, with .bN as .uN.
const char *take_rest(Decoder *decoder, Instruction *instruction, const char *prefix);
void expect_operands(Decoder *decoder, const Instruction *instruction, size_t count);

// builder.c
Reg new_register(Decoder *decoder, bool wide);
// Appends an operation. The pointer lasts until the next one is appended.
Op *emit(Decoder *decoder, Handler *run);
// Appends an operation that fills all lanes of a new register, which is its out[0].
Op *emit_value(Decoder *decoder, Handler *run, bool wide);
// Applies the named form from forms/forms.h; `inputs` has four entries.
Reg compute_list(Decoder *decoder, const char *form, const Reg *inputs);
#define compute(decoder, form, ...) compute_list(decoder, form, (const Reg[4]){__VA_ARGS__})
// "PREFIX.TYPE", for naming a form.
const char *typed(Decoder *decoder, const char *prefix, Type type);
Reg constant(Decoder *decoder, uint64_t bits, bool wide);
Reg source(Decoder *decoder, const Operand *operand, Type type);
void assign(Decoder *decoder, const Operand *operand, Type type, Reg value);
bool is_predicate(Decoder *decoder, const char *name);
Symbol *find_symbol(Decoder *decoder, const char *name);
// Emits a jump to a label, taken by the lanes in which `condition` holds; by all if that is 0.
void emit_jump(Decoder *decoder, Reg condition, const char *label);

// location.c: what follows .loc
void parse_location(Decoder *decoder);

// address.c
typedef struct {
    StateSpace space;
    Reg base;
    int64_t offset;
} Address;

StateSpace take_space(Instruction *instruction);

typedef struct {
    bool strong;   // it sees other threads' stores, and they see it
    bool releases; // as if it came after a fence
    bool block_only, system_wide;
} Hints;

// Also drops the operand of a cache hint.
Hints take_hints(Instruction *instruction);
Address decode_address(Decoder *decoder, const Operand *operand, StateSpace space);
// Appends an operation whose first input is the address.
Op *emit_at(Decoder *decoder, Handler *run, const Address *address);
// Likewise, with an AccessSite to count its traffic.
Op *emit_access(Decoder *decoder, Handler *run, const Address *address, size_t size, bool write);

// The families. Each takes the modifiers that it understands; any left over refuse the instruction.
typedef void Family(Decoder *decoder, Instruction *instruction);
Family *family_of(const char *opcode);
Family decode_arithmetic, decode_with_carry, decode_move, decode_compare, decode_convert;
Family decode_load_store, decode_atomic, decode_address_conversion, decode_space_test;
Family decode_fence, decode_cache_policy, decode_indexed_branch, decode_call, decode_return;
Family decode_trap, decode_sleep, decode_barrier, decode_collective, decode_active_mask;
Family decode_async_copy, decode_copy_arrival, decode_mbarrier, decode_stack;

// Has each __activemask() reported whose lanes its shuffles take for granted.
void find_assumed_masks(Function *function);

// Makes the last operation round as .rz, .rm or .rp ask. `mode` is from take_rounding.
int take_rounding(Instruction *instruction);
void round_last_op(Decoder *decoder, int mode);

// 0 if `name` is no special register.
Reg special_register(Decoder *decoder, const char *name);

#endif
