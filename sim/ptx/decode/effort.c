#include "sim/ptx/decode/effort.h"

#include "sim/ptx/check/traffic.h"
#include "sim/ptx/exec/warp.h"
#include "support/text.h"

// In cycles, as measured by sim/accuracy/kernels.cu.
enum { ARITHMETIC = 4, DOUBLE = 8, SPECIAL = 20, NEAREST_MEMORY = 30, LOOP = 12, LONG = 56 };

// The assembler turns a jump over this many operations into predicates.
enum { LONGEST_PREDICATED = 8 };

static bool is_one_of(const char *name, const char *const *names) {
    while (*names && !equal(*names, name))
        names++;
    return *names;
}
#define IS_ONE_OF(name, ...) is_one_of(name, (const char *[]){__VA_ARGS__, NULL})

static bool has(const Instruction *instruction, const char *modifier) {
    for (size_t i = 0; i < instruction->modifier_count; i++)
        if (equal(instruction->modifiers[i], modifier))
            return true;
    return false;
}

Price price_of(const Instruction *instruction) {
    const char *opcode = instruction->opcode;
    bool doubles = has(instruction, "f64"), floats = doubles || has(instruction, "f32");
    bool wide = doubles || has(instruction, "s64") || has(instruction, "u64");
    // These vanish in the allocation of registers.
    if (IS_ONE_OF(opcode, "mov", "cvta") || (equal(opcode, "cvt") && !floats))
        return (Price){0};
    if (has(instruction, "commit_group") || has(instruction, "wait_group") ||
        has(instruction, "wait_all"))
        return (Price){0};
    if (IS_ONE_OF(opcode, "ld", "ldu", "st", "atom", "red", "cp"))
        return (Price){1, NEAREST_MEMORY, .read_only = has(instruction, "nc")};
    if (IS_ONE_OF(opcode, "bar", "barrier", "shfl"))
        return (Price){1, SPECIAL, .on_cache = true};
    if (has(instruction, "approx") || equal(opcode, "cvt"))
        return (Price){2, SPECIAL, .on_doubles = doubles};
    // These stand for whole routines.
    if (IS_ONE_OF(opcode, "div", "rem", "sqrt", "rcp"))
        return (Price){wide                              ? 32
                       : IS_ONE_OF(opcode, "div", "rem") ? 16
                                                         : 11,
                       wide ? 2 * LONG : LONG, .on_doubles = doubles};
    bool predicate = equal(opcode, "setp") || has(instruction, "pred");
    if (doubles && !equal(opcode, "selp"))
        return (Price){1, DOUBLE, .on_doubles = true, .on_predicates = predicate};
    return (Price){wide && IS_ONE_OF(opcode, "mul", "mad") ? 3 : 1, ARITHMETIC,
                   .on_predicates = predicate};
}

void charge(Function *function, size_t first, Price price) {
    Op *charged = NULL;
    for (size_t i = first; i < function->code.count && !(charged && charged->site); i++)
        charged = &function->code.items[i];
    if (charged)
        charged->price = price;
}

static bool is_global(const Op *op) {
    return op->site && op->space <= SPACE_GLOBAL;
}

static bool is_global_load(const Op *op) {
    return is_global(op) && (!op->site->traffic.write || op->role == ROLE_ATOMIC);
}

static bool is_predication(const Op *op, size_t index) {
    return op->run == run_jump && !is_loop(op, index) &&
           (size_t)op->value - index <= LONGEST_PREDICATED;
}

static uint32_t later(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

// Times one warp through the code, either in cycles or in trips to memory.
typedef struct {
    bool in_trips;
    uint32_t *ready; // by register
    uint32_t now, all_ready;
    uint32_t fence, store; // nothing moves up past a fence, nor a load past a store
} Walk;

// The assembler starts each operation as soon as its inputs allow, so loads that do not depend on
// each other make one trip.
static void take_step(Walk *walk, const Op *op, size_t index) {
    uint32_t start = walk->fence;
    for (size_t i = 0; i < MOST_INPUTS; i++)
        start = later(start, op->in[i] ? walk->ready[op->in[i]] : 0);
    if (is_global_load(op) && !op->price.read_only)
        start = later(start, walk->store);
    uint32_t end = start + (walk->in_trips ? is_global_load(op) : op->price.cycles);
    for (size_t i = 0; i < MOST_OUTPUTS; i++)
        walk->ready[op->out[i]] = end;
    if (op->out[0] && op->site)
        walk->all_ready = later(walk->all_ready, end);

    walk->now = later(walk->now + (walk->in_trips ? 0 : op->price.slots), start);
    if (is_global(op) && op->site->traffic.write)
        walk->store = walk->now;
    if (is_loop(op, index))
        walk->now = later(walk->now + (walk->in_trips ? 0 : LOOP), walk->all_ready);
    else if (op->ends_block && !op->jumps && !walk->in_trips)
        walk->now += op->price.cycles;
    if (op->ends_block && !is_predication(op, index))
        walk->fence = walk->now;
}

static void add_up_waits(Function *function, size_t register_count, PtxEffortKind kind) {
    Walk walk = {.in_trips = kind == PTX_TRIPS, allocate(register_count, sizeof(uint32_t))};
    bool *starts_loop = allocate(function->code.count, sizeof *starts_loop);
    for (size_t index = 0; index < function->code.count; index++)
        if (is_loop(&function->code.items[index], index))
            starts_loop[function->code.items[index].value] = true;
    for (size_t index = 0; index < function->code.count; index++) {
        // What was loaded before a loop is waited for once, not at every turn.
        if (starts_loop[index])
            walk.fence = walk.now = later(walk.now, walk.all_ready);
        function->code.items[index].effort_before[kind] = walk.now;
        take_step(&walk, &function->code.items[index], index);
    }
    free(starts_loop);
    free(walk.ready);
}

static uint32_t lines_moved(const Op *op) {
    bool through_cache = op->site && op->space != SPACE_CONST && op->space != SPACE_PARAM;
    return through_cache ? (op->size * op->count * LANES + LINE_BYTES - 1) / LINE_BYTES
                         : op->price.on_cache;
}

void add_up_effort(Function *function, size_t register_count) {
    // It never runs: it holds the total.
    PUSH(function->code, {.run = run_exit, .role = ROLE_LEAVE, .ends_block = true});
    for (Op *op = function->code.items; op < &LAST(function->code); op++) {
        const uint32_t *before = op->effort_before;
        uint32_t *after = op[1].effort_before;
        after[PTX_SLOTS] = before[PTX_SLOTS] + op->price.slots;
        // A routine on doubles is mostly made of other instructions.
        after[PTX_DOUBLES] = before[PTX_DOUBLES] + op->price.on_doubles * (op->price.slots + 3) / 4;
        after[PTX_LINES] = before[PTX_LINES] + lines_moved(op);
    }
    add_up_waits(function, register_count, PTX_CYCLES);
    add_up_waits(function, register_count, PTX_TRIPS);
}
