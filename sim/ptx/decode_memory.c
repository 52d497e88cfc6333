// Loads, stores, atomics and address conversions.
//
// One warp runs at a time, so every store is seen at once: fences, scopes and cache hints change
// nothing, except that they show when a loop may be waiting for another thread.
#include "sim/ptx/access.h"
#include "sim/ptx/decode.h"
#include "sim/ptx/forms.h"
#include "support/text.h"

static Space take_space(Instruction *instruction) {
    static const char *const names[] = {"global",       "const",       "shared",
                                        "shared::cta",  "local",       "param",
                                        "param::entry", "param::func", NULL};
    static const Space spaces[] = {SPACE_GLOBAL, SPACE_CONST, SPACE_SHARED, SPACE_SHARED,
                                   SPACE_LOCAL,  SPACE_PARAM, SPACE_PARAM,  SPACE_PARAM};
    int choice = take_one_of(instruction, names);
    return choice < 0 ? SPACE_GENERIC : spaces[choice];
}

// Returns true if the access is one that sees other threads' stores.
static bool take_hints(Instruction *instruction) {
    static const char *const ordering[] = {"volatile", "relaxed", "acquire", "release", "acq_rel",
                                           "sc",       "mmio",    "cv",      "cg",      NULL};
    static const char *const hints[] = {"weak",
                                        "cta",
                                        "gpu",
                                        "sys",
                                        "gl",
                                        "nc",
                                        "ca",
                                        "cs",
                                        "lu",
                                        "wb",
                                        "wt",
                                        "L1",
                                        "L2",
                                        "L2::64B",
                                        "L2::128B",
                                        "L2::256B",
                                        "L1::evict_normal",
                                        "L1::evict_unchanged",
                                        "L1::evict_first",
                                        "L1::evict_last",
                                        "L1::no_allocate",
                                        "noftz",
                                        NULL};
    bool ordered = false;
    while (take_one_of(instruction, ordering) >= 0)
        ordered = true;
    while (take_one_of(instruction, hints) >= 0)
        continue;
    return ordered;
}

typedef struct {
    Space space;
    Reg base;
    int64_t offset;
} Address;

static Address decode_address(Decoder *decoder, const Operand *operand, Space space) {
    if (operand->kind != OPERAND_ADDRESS)
        refuse(decoder);
    const Symbol *symbol = find_symbol(decoder, operand->name);
    if (symbol)
        space = symbol->space;
    else if (space == SPACE_PARAM && !decoder->function->is_kernel)
        space = SPACE_LOCAL;
    if (space == SPACE_CODE)
        refuse(decoder);
    Operand base = {.kind = operand->name ? OPERAND_NAME : OPERAND_LITERAL, .name = operand->name};
    Reg reg = source(decoder, &base, has_wide_addresses(space) ? TYPE_u64 : TYPE_u32);
    return (Address){space, reg, operand->addend};
}

static void emit_poll(Decoder *decoder, const Address *address) {
    Op *op = emit(decoder, run_note_poll);
    op->in[0] = address->base;
    op->size = has_wide_addresses(address->space) ? sizeof(u64) : sizeof(u32);
    op->count = 1;
}

static Op *emit_access(Decoder *decoder, Handler *run, const Address *address, Type type,
                       bool write) {
    Op *op = emit(decoder, run);
    op->in[0] = address->base;
    op->value = address->offset;
    op->space = (uint8_t)address->space;
    op->size = (uint8_t)TYPES[type].size;
    op->count = 1;
    op->site = arena_allocate(&decoder->function->module->arena, 1, sizeof *op->site);
    op->site->traffic = (PtxTraffic){.line = decoder->line, .write = write};
    return op;
}

// Reading a kernel's parameter by name cannot fail, and gives the same for the whole launch.
static bool reads_fixed_parameter(Decoder *decoder, const Operand *operand, size_t bytes) {
    const Symbol *symbol = find_symbol(decoder, operand->name);
    return symbol && symbol->space == SPACE_PARAM && operand->addend >= 0 &&
           (size_t)operand->addend + bytes <= symbol->size &&
           (symbol->offset + (size_t)operand->addend) % bytes == 0;
}

void decode_load_store(Decoder *decoder, Instruction *instruction) {
    expect_operands(decoder, instruction, 2);
    bool store = equal(instruction->opcode, "st"), ordered = take_hints(instruction);
    size_t count = take(instruction, "v4") ? 4 : take(instruction, "v2") ? 2 : 1;
    const Operand *place = &instruction->operands[!store], *values = &instruction->operands[store];
    if ((values->kind == OPERAND_LIST ? values->count : 1) != count)
        refuse(decoder);
    if (values->kind == OPERAND_LIST)
        values = values->items;
    Type type = take_type(decoder, instruction);
    Address address = decode_address(decoder, place, take_space(instruction));
    if (ordered && !store)
        emit_poll(decoder, &address);

    Reg regs[4] = {0};
    for (size_t i = 0; i < count; i++)
        regs[i] = store ? source(decoder, &values[i], type) : new_register(decoder, is_wide(type));
    Handler *run = access_handler(store, address.space, TYPES[type].size, count);
    Op *op = emit_access(decoder, run, &address, type, store);
    op->count = (uint8_t)count;
    op->pure = !store && reads_fixed_parameter(decoder, place, count * TYPES[type].size);
    memcpy(store ? op->in + 1 : op->out, regs, sizeof regs);
    for (size_t i = 0; i < count && !store; i++) {
        if (type == TYPE_s8 || type == TYPE_s16)
            regs[i] = compute(decoder, typed(decoder, "cvt.s32", type), regs[i]);
        assign(decoder, &values[i], type, regs[i]);
    }
}

// atom d, [a], b[, c] and red [a], b.
void decode_atomic(Decoder *decoder, Instruction *instruction) {
    bool has_result = equal(instruction->opcode, "atom");
    const Operand *operands = instruction->operands + has_result;
    take_hints(instruction);
    Space space = take_space(instruction);
    const Atomic *atomic = atomic_named(take_rest(decoder, instruction, ""));
    if (!atomic)
        refuse(decoder);
    size_t value_count = starts_with(atomic->name, ".cas") ? 2 : 1;
    expect_operands(decoder, instruction, has_result + 1 + value_count);

    Address address = decode_address(decoder, &operands[0], space);
    Reg values[2] = {0}, old = new_register(decoder, is_wide(atomic->type));
    for (size_t i = 0; i < value_count; i++)
        values[i] = source(decoder, &operands[i + 1], atomic->type);
    emit_poll(decoder, &address);
    Op *op = emit_access(decoder, run_atomic, &address, atomic->type, true);
    memcpy(op->in + 1, values, sizeof values);
    op->out[0] = old;
    op->detail = atomic;
    if (has_result)
        assign(decoder, &instruction->operands[0], atomic->type, old);
}

void decode_address_conversion(Decoder *decoder, Instruction *instruction) {
    expect_operands(decoder, instruction, 2);
    bool from_generic = take(instruction, "to");
    Space space = take_space(instruction);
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
        Space space = space_of(address);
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
    take_hints(instruction);
    emit(decoder, run_note_poll);
}

// A prefetch has no effect that a program can see, even on a bad address.
void decode_prefetch(UNUSED Decoder *decoder, Instruction *instruction) {
    take_hints(instruction);
    take_space(instruction);
}
