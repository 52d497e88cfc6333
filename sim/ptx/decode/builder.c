// Resolves operands to registers and emits operations.
#include "sim/ptx/check/taint.h"
#include "sim/ptx/decode/decode.h"
#include "sim/ptx/exec/atomic.h"
#include "sim/ptx/exec/barrier.h"
#include "sim/ptx/exec/frame.h"
#include "sim/ptx/exec/warp.h"
#include "sim/ptx/forms/forms.h"
#include "support/text.h"

#include <ctype.h>

enum { MOST_REGISTERS = 1 << 22 };

Reg new_register(Decoder *decoder, bool wide) {
    if (decoder->wide.count >= MOST_REGISTERS)
        lexer_fail(&decoder->lexer, "a function with over %d registers", MOST_REGISTERS);
    PUSH(decoder->wide, wide);
    return (Reg)decoder->wide.count - 1;
}

static OpRole role_of(Handler *run) {
    return run == run_atomic                      ? ROLE_ATOMIC
           : run == run_barrier                   ? ROLE_BARRIER
           : run == run_call                      ? ROLE_CALL
           : run == run_return || run == run_exit ? ROLE_LEAVE
                                                  : ROLE_OTHER;
}

Op *emit(Decoder *decoder, Handler *run) {
    PUSH(decoder->function->code, {.run = run,
                                   .role = role_of(run),
                                   .is_librarys = decoder->is_in_library,
                                   .line = decoder->line});
    return &LAST(decoder->function->code);
}

Op *emit_value(Decoder *decoder, Handler *run, bool wide) {
    Reg result = new_register(decoder, wide);
    Op *op = emit(decoder, run);
    op->out[0] = result;
    op->fills_lanes = true;
    op->wide_result = wide;
    return op;
}

Reg compute_list(Decoder *decoder, const char *name, const Reg *inputs) {
    const Form *form = form_named(name);
    if (!form)
        refuse(decoder);
    Op *op = emit_value(decoder, form->run, is_wide(form->result));
    op->pure = true;
    op->flow = (uint8_t)flow_of_form(name);
    op->role = starts_with(name, "selp.")                               ? ROLE_SELECT
               : starts_with(name, "min.") || starts_with(name, "max.") ? ROLE_EXTREME
               : starts_with(name, "mov.")                              ? ROLE_COPY
                                                                        : ROLE_OTHER;
    bool computes = op->role != ROLE_SELECT && op->role != ROLE_COPY;
    op->takes_reals = computes && is_real(form->inputs[0]);
    op->gives_real = computes && is_real(form->result);
    memcpy(op->in, inputs, COUNT_OF(form->inputs) * sizeof *inputs);
    return op->out[0];
}

const char *typed(Decoder *decoder, const char *prefix, Type type) {
    Phrase name = phrase("%s.%s", prefix, TYPES[type].name);
    return arena_string(&decoder->scratch, name.text, strlen(name.text));
}

static const Op *run_constant(HANDLER) {
    fill_lanes(out, op->wide_result, (uint64_t)op->value);
    return op + 1;
}

// Constants go straight to the prologue, so that any later instruction can share one.
Reg constant(Decoder *decoder, uint64_t bits, bool wide) {
    FOR_EACH (known, decoder->constants)
        if (known->bits == bits && decoder->wide.items[known->reg] == wide)
            return known->reg;
    Reg reg = new_register(decoder, wide);
    PUSH(decoder->function->prologue,
         {.run = run_constant, .out = {reg}, .wide_result = wide, .value = (int64_t)bits});
    PUSH(decoder->constants, {bits, reg});
    return reg;
}

// Innermost first. "%r12" is number 12 of the binding "%r<N>".
static const Binding *find_binding(Decoder *decoder, const char *name, size_t *number) {
    for (size_t i = decoder->bindings.count; i-- > 0;) {
        const Binding *binding = &decoder->bindings.items[i];
        if (!starts_with(name, binding->name))
            continue;
        const char *digits = name + strlen(binding->name);
        char *end;
        *number = strtoul(digits, &end, 10);
        if (binding->count == 0
                ? !*digits
                : isdigit((unsigned char)*digits) && !*end && *number < binding->count)
            return binding;
    }
    return NULL;
}

static Reg find_register(Decoder *decoder, const char *name) {
    size_t number;
    const Binding *binding = name ? find_binding(decoder, name, &number) : NULL;
    return binding && !binding->symbol ? binding->first + (Reg)number : 0;
}

bool is_predicate(Decoder *decoder, const char *name) {
    size_t number;
    const Binding *binding = name ? find_binding(decoder, name, &number) : NULL;
    return binding && binding->predicate;
}

Symbol *find_symbol(Decoder *decoder, const char *name) {
    if (!name)
        return NULL;
    size_t number;
    Function *function = decoder->function;
    const Binding *binding = find_binding(decoder, name, &number);
    Symbol *symbol =
        binding ? binding->symbol : module_find(function->module, function->symbol->unit, name);
    if (symbol && (symbol->space == SPACE_SHARED || symbol->space == SPACE_CODE))
        PUSH(function->uses, symbol);
    return symbol;
}

static const Op *run_symbol_address(HANDLER) {
    const Symbol *symbol = op->detail;
    uint64_t address = symbol->offset;
    if (symbol->space == SPACE_LOCAL)
        address += warp->frame->stack_base;
    else if (symbol->space == SPACE_CODE)
        address += window_of(SPACE_CODE);
    else if (symbol->space == SPACE_GLOBAL || symbol->space == SPACE_CONST)
        address = warp->grid->launch->variable_addresses[symbol->offset];
    fill_lanes(out, op->wide_result, address + (uint64_t)op->value);
    return op + 1;
}

static Reg symbol_address(Decoder *decoder, const Operand *operand, bool wide) {
    const Symbol *symbol = find_symbol(decoder, operand->name);
    if (!symbol || (symbol->external && symbol->space <= SPACE_CONST))
        lexer_fail(&decoder->lexer, "the name %s", operand->name);
    Op *op = emit_value(decoder, run_symbol_address, wide);
    op->detail = symbol;
    op->role = ROLE_SYMBOL;
    op->value = operand->addend;
    // A device function's place on the stack depends on who calls it.
    op->pure = symbol->space != SPACE_LOCAL || decoder->function->is_kernel;
    return op->out[0];
}

Reg source(Decoder *decoder, const Operand *operand, Type type) {
    bool wide = is_wide(type);
    if (operand->kind == OPERAND_LITERAL)
        return constant(decoder, literal_as(operand->literal, type), wide);
    if (operand->kind != OPERAND_NAME)
        refuse(decoder);
    Reg reg = find_register(decoder, operand->name);
    if (!reg)
        reg = special_register(decoder, operand->name);
    if (!reg)
        return symbol_address(decoder, operand, wide);
    if (decoder->wide.items[reg] != wide)
        reg = compute(decoder, wide ? "cvt.u64.u32" : "cvt.u32.u64", reg);
    if (operand->addend)
        reg = compute(decoder, wide ? "add.u64" : "add.u32", reg,
                      constant(decoder, (uint64_t)operand->addend, wide));
    return operand->negated ? compute(decoder, "not.pred", reg) : reg;
}

// If the last operation has just made `value` for this instruction, it can write `target` itself.
static bool retarget(Decoder *decoder, Reg value, Reg target) {
    if (value < decoder->first_temporary || decoder->function->code.count == 0)
        return false;
    Op *last = &LAST(decoder->function->code);
    for (size_t i = 0; i < MOST_OUTPUTS; i++) {
        if (last->out[i] == value) {
            last->out[i] = target;
            return true;
        }
    }
    return false;
}

void assign(Decoder *decoder, const Operand *operand, Type type, Reg value) {
    if (operand->kind == OPERAND_NAME && equal(operand->name, "_"))
        return;
    Reg target = operand->kind == OPERAND_NAME ? find_register(decoder, operand->name) : 0;
    if (!target || (is_wide(type) && !decoder->wide.items[target]))
        refuse(decoder);
    bool wide = decoder->wide.items[target];
    if (wide && !is_wide(type))
        value = compute(decoder, TYPES[type].is_signed ? "cvt.s64.s32" : "cvt.u64.u32", value);
    if (!retarget(decoder, value, target))
        retarget(decoder, compute(decoder, wide ? "mov.u64" : "mov.u32", value), target);
}

void emit_jump(Decoder *decoder, Reg condition, const char *label) {
    PUSH(decoder->jumps, {label, decoder->function->code.count});
    Op *op = emit(decoder, run_jump);
    op->in[0] = condition;
    op->count = condition != 0;
    op->jumps = op->ends_block = true;
    op->value = -1;
}
