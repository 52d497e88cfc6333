// Loads, stores, atomics and address conversions.
#include "sim/ptx/decode/decode.h"
#include "sim/ptx/exec/access.h"
#include "sim/ptx/exec/atomic.h"
#include "sim/ptx/exec/warp.h"
#include "sim/ptx/forms/forms.h"
#include "support/text.h"

static void emit_poll(Decoder *decoder, const Address *address) {
    Op *op = emit(decoder, run_note_poll);
    op->in[0] = address->base;
    op->size = has_wide_addresses(address->space) ? sizeof(u64) : sizeof(u32);
    op->count = 1;
}

static Scope scope_of(Hints hints) {
    return hints.block_only ? SCOPE_BLOCK : hints.system_wide ? SCOPE_SYSTEM : SCOPE_GRID;
}

static void emit_fence(Decoder *decoder, Hints hints) {
    Op *op = emit(decoder, run_fence);
    op->value = scope_of(hints);
    op->is_fence = !hints.block_only;
}

static void emit_acquire(Decoder *decoder, Hints hints) {
    emit(decoder, run_acquire)->value = scope_of(hints);
}

static bool has_modifier(const Instruction *instruction, const char *name) {
    for (size_t i = 0; i < instruction->modifier_count; i++)
        if (equal(instruction->modifiers[i], name))
            return true;
    return false;
}

// Reading a kernel's parameter by name cannot fail, and gives the same for the whole launch.
static bool reads_fixed_parameter(Decoder *decoder, const Operand *operand, size_t bytes) {
    const Symbol *symbol = find_symbol(decoder, operand->name);
    return symbol && symbol->space == SPACE_PARAM && operand->addend >= 0 &&
           (size_t)operand->addend + bytes <= symbol->size &&
           (symbol->offset + (size_t)operand->addend) % bytes == 0;
}

static size_t take_vector(Instruction *instruction) {
    return take(instruction, "v4") ? 4 : take(instruction, "v2") ? 2 : 1;
}

static const Operand *elements(Decoder *decoder, const Operand *operand, size_t count) {
    if ((operand->kind == OPERAND_LIST ? operand->count : 1) != count)
        refuse(decoder);
    return operand->kind == OPERAND_LIST ? operand->items : operand;
}

// The loop for loads or stores of `count` elements of `size` bytes.
static Handler *access_handler(bool store, StateSpace space, size_t size, size_t count) {
    const char *direction = store ? "store" : "load";
    const char *place = has_wide_addresses(space) ? "global"
                        : space == SPACE_SHARED   ? "shared"
                        : space == SPACE_LOCAL    ? "local"
                                                  : "";
    const Form *quick = form_named(phrase("%%%s.%s.%zu.%zu", direction, place, size, count).text);
    return (quick ? quick : form_named(phrase("%%%s", direction).text))->run;
}

void decode_load_store(Decoder *decoder, Instruction *instruction) {
    bool store = equal(instruction->opcode, "st"), is_volatile = take(instruction, "volatile");
    bool acquires = has_modifier(instruction, "acquire");
    bool glimpses = !store && has_modifier(instruction, "relaxed");
    bool only_a_hint = has_modifier(instruction, "cg") || has_modifier(instruction, "cv");
    Hints hints = take_hints(instruction);
    hints.strong |= is_volatile;
    expect_operands(decoder, instruction, 2);
    size_t count = take_vector(instruction);
    const Operand *place = &instruction->operands[!store];
    const Operand *values = elements(decoder, &instruction->operands[store], count);
    Type type = take_type(decoder, instruction);
    Address address = decode_address(decoder, place, take_space(instruction));
    if (hints.strong && !store)
        emit_poll(decoder, &address);
    if (hints.releases)
        emit_fence(decoder, hints);

    Reg regs[4] = {0};
    for (size_t i = 0; i < count; i++)
        regs[i] = store ? source(decoder, &values[i], type) : new_register(decoder, is_wide(type));
    Handler *run = access_handler(store, address.space, TYPES[type].size, count);
    Op *op = emit_access(decoder, run, &address, TYPES[type].size, store);
    op->count = (uint8_t)count;
    op->pure = !store && reads_fixed_parameter(decoder, place, count * TYPES[type].size);
    if (op->pure)
        op->site->parameter_offset = find_symbol(decoder, place->name)->offset + (size_t)op->value;
    op->strong = hints.strong;
    op->is_volatile = is_volatile || only_a_hint;
    op->glimpses = glimpses;
    op->traits = !hints.strong
                     ? 0
                     : (hints.block_only ? TRAIT_NARROW : 0) | (store ? TRAIT_DATA : TRAIT_FRESH);
    op->on_flag =
        hints.strong && !only_a_hint && !hints.block_only && has_wide_addresses(address.space);
    op->system_wide = hints.system_wide || is_volatile;
    op->acquires = acquires;
    op->signals = store;
    memcpy(store ? op->in + 1 : op->out, regs, sizeof regs);
    for (size_t i = 0; i < count && !store; i++) {
        if (type == TYPE_s8 || type == TYPE_s16)
            regs[i] = compute(decoder, typed(decoder, "cvt.s32", type), regs[i]);
        assign(decoder, &values[i], type, regs[i]);
    }
    if (acquires)
        emit_acquire(decoder, hints);
}

// Sums of floats, extremes, and the compare-and-swap that stands in for those, gather a result.
static bool may_signal(const Atomic *atomic) {
    return !TYPES[atomic->type].is_float && !starts_with(atomic->name, ".cas") &&
           !starts_with(atomic->name, ".min") && !starts_with(atomic->name, ".max");
}

// Adding 0 is a way to read.
static bool counts(const Atomic *atomic, const Operand *value) {
    if (starts_with(atomic->name, ".add") && value->kind == OPERAND_LITERAL && !value->literal.bits)
        return false;
    return starts_with(atomic->name, ".add") || starts_with(atomic->name, ".inc") ||
           starts_with(atomic->name, ".dec");
}

// cuda::atomic names the operation first, and then the order that the program asked for. The
// compiler may call an atomicCAS relaxed too, but the other way round.
static bool declines_to_acquire(const Instruction *instruction) {
    return has_modifier(instruction, "release") ||
           (has_modifier(instruction, "relaxed") && !equal(instruction->modifiers[0], "relaxed"));
}

// atom d, [a], b[, c] and red [a], b. Each element of a vector is an atomic of its own.
void decode_atomic(Decoder *decoder, Instruction *instruction) {
    bool has_result = equal(instruction->opcode, "atom");
    const Operand *operands = instruction->operands + has_result;
    bool acquires = has_modifier(instruction, "acquire") || has_modifier(instruction, "acq_rel");
    bool glimpses = declines_to_acquire(instruction);
    Hints hints = take_hints(instruction);
    StateSpace space = take_space(instruction);
    size_t count = take_vector(instruction);
    const Atomic *atomic = atomic_named(take_rest(decoder, instruction, ""));
    if (!atomic)
        refuse(decoder);
    size_t value_count = starts_with(atomic->name, ".cas") ? 2 : 1;
    expect_operands(decoder, instruction, has_result + 1 + value_count);

    Address address = decode_address(decoder, &operands[0], space);
    emit_poll(decoder, &address);
    if (hints.releases)
        emit_fence(decoder, hints);
    Reg old[4];
    for (size_t element = 0; element < count; element++) {
        Reg values[2] = {0};
        for (size_t i = 0; i < value_count; i++)
            values[i] =
                source(decoder, elements(decoder, &operands[i + 1], count) + element, atomic->type);
        old[element] = new_register(decoder, is_wide(atomic->type));
        Op *op = emit_access(decoder, run_atomic, &address, TYPES[atomic->type].size, true);
        memcpy(op->in + 1, values, sizeof values);
        op->out[0] = old[element];
        op->detail = atomic;
        op->site->stores_reals = is_real(atomic->type);
        op->system_wide = hints.system_wide;
        op->on_flag = !hints.block_only && has_wide_addresses(address.space);
        op->acquires = acquires;
        op->glimpses = glimpses;
        op->signals = may_signal(atomic);
        op->traits = (counts(atomic, &operands[1]) ? TRAIT_COUNT : 0) |
                     (hints.block_only ? TRAIT_NARROW : 0);
        op->value = (s64)((u64)address.offset + element * op->size);
    }
    for (size_t element = 0; has_result && element < count; element++)
        assign(decoder, elements(decoder, instruction->operands, count) + element, atomic->type,
               old[element]);
    if (acquires)
        emit_acquire(decoder, hints);
}

void decode_address_conversion(Decoder *decoder, Instruction *instruction) {
    expect_operands(decoder, instruction, 2);
    bool from_generic = take(instruction, "to");
    StateSpace space = take_space(instruction);
    if (space == SPACE_GENERIC || take_type(decoder, instruction) != TYPE_u64)
        refuse(decoder);
    Reg address = source(decoder, &instruction->operands[1], TYPE_u64);
    if (window_of(space))
        address = compute(decoder, from_generic ? "sub.u64" : "add.u64", address,
                          constant(decoder, window_of(space), true));
    assign(decoder, &instruction->operands[0], TYPE_u64, address);
}

static const Op *run_space_test(HANDLER) {
    FOR_LANES_IN (lane, warp->active) {
        u64 address = INPUT(u64, 0)[lane];
        StateSpace space = space_of(address);
        const PtxHost *host = &warp->grid->launch->host;
        const PtxRegion *region =
            space == SPACE_GLOBAL ? host->find_region(host->context, address) : NULL;
        if (region && region->read_only)
            space = SPACE_CONST;
        set_lane(out, false, lane, space == op->space ? UINT32_MAX : 0);
    }
    return op + 1;
}

void decode_space_test(Decoder *decoder, Instruction *instruction) {
    expect_operands(decoder, instruction, 2);
    Reg address = source(decoder, &instruction->operands[1], TYPE_u64);
    Op *op = emit_value(decoder, run_space_test, false);
    op->in[0] = address;
    op->space = (uint8_t)take_space(instruction);
    assign(decoder, &instruction->operands[0], TYPE_pred, op->out[0]);
}

void decode_fence(Decoder *decoder, Instruction *instruction) {
    bool acquires = !has_modifier(instruction, "release");
    Hints hints = take_hints(instruction);
    if (acquires)
        emit_acquire(decoder, hints);
    emit_fence(decoder, hints);
    instruction->modifier_count = 0;
    emit(decoder, run_note_poll);
}

// A cache policy means nothing here, so any value will do.
void decode_cache_policy(Decoder *decoder, Instruction *instruction) {
    if (instruction->operand_count == 0)
        refuse(decoder);
    instruction->modifier_count = 0;
    assign(decoder, &instruction->operands[0], TYPE_u64, constant(decoder, 0, true));
}
