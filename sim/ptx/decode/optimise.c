// Makes decoded code quick to interpret, without changing what any thread computes.
//
// nvcc assigns most registers once. That allows two things. A value that follows from the launch
// alone is computed once, in the prologue. And a value that never leaves its basic block needs no
// blending under divergence, and shares its storage with others, which keeps a frame in cache.
#include "sim/ptx/check/flag_accesses.h"
#include "sim/ptx/check/unset_registers.h"
#include "sim/ptx/decode/effort.h"
#include "sim/ptx/exec/warp.h"
#include "sim/ptx/forms/forms.h"
#include "support/text.h"

typedef struct {
    unsigned definitions;
    bool invariant, escapes, placed, set_by_library;
    size_t block, last_use; // blocks count from 1
    uint32_t offset;
} Usage;

typedef struct {
    Function *function;
    Usage *usage;
    const bool *wide;
    LIST(uint32_t) free_slots[2]; // narrow, wide
} Optimiser;

static void count_definitions(Optimiser *optimiser) {
    optimiser->usage[0].invariant = true;
    FOR_EACH (op, optimiser->function->prologue)
        optimiser->usage[op->out[0]].invariant = true;
    FOR_EACH (op, optimiser->function->code) {
        for (size_t i = 0; i < MOST_OUTPUTS; i++) {
            optimiser->usage[op->out[i]].definitions++;
            optimiser->usage[op->out[i]].set_by_library |= op->is_librarys;
        }
    }
}

static bool is_invariant(const Usage *usage, const Op *op) {
    bool invariant = op->pure;
    for (size_t i = 0; i < MOST_INPUTS; i++)
        invariant &= usage[op->in[i]].invariant;
    for (size_t i = 0; i < MOST_OUTPUTS; i++)
        invariant &= !op->out[i] || usage[op->out[i]].definitions == 1;
    return invariant;
}

static void hoist_invariants(Optimiser *optimiser) {
    Function *function = optimiser->function;
    size_t *new_index = allocate(function->code.count, sizeof *new_index), kept = 0;
    for (size_t index = 0; index < function->code.count; index++) {
        Op op = function->code.items[index];
        new_index[index] = kept;
        if (is_invariant(optimiser->usage, &op)) {
            for (size_t i = 0; i < MOST_OUTPUTS; i++)
                optimiser->usage[op.out[i]].invariant = true;
            PUSH(function->prologue, op);
        } else {
            function->code.items[kept++] = op;
        }
    }
    function->code.count = kept;
    FOR_EACH (op, function->code)
        if (op->jumps)
            op->value = (int64_t)new_index[op->value];
    free(new_index);
}

// Lanes that jump to a kernel's end leave at once, so the others run on as a whole warp.
static void shorten_exits(Function *function) {
    FOR_EACH (op, function->code)
        if (op->run == run_jump && function->code.items[op->value].run == run_exit)
            op->run = run_jump_to_exit;
}

static void find_escaping(Optimiser *optimiser) {
    Function *function = optimiser->function;
    bool *starts_block = allocate(function->code.count + 1, sizeof *starts_block);
    for (size_t index = 0; index < function->code.count; index++) {
        const Op *op = &function->code.items[index];
        if (op->jumps)
            starts_block[op->value] = true;
        // An operation that waits reads its inputs after other lanes have run.
        starts_block[index] |= op->ends_block && !op->jumps;
        starts_block[index + 1] |= op->ends_block;
    }
    for (size_t index = 0, block = 1; index < function->code.count; index++) {
        const Op *op = &function->code.items[index];
        block += starts_block[index];
        for (size_t i = 0; i < MOST_INPUTS; i++) {
            Usage *usage = &optimiser->usage[op->in[i]];
            usage->escapes |= usage->block != block;
            usage->last_use = index;
        }
        for (size_t i = 0; i < MOST_OUTPUTS; i++) {
            Usage *usage = &optimiser->usage[op->out[i]];
            usage->escapes |= usage->definitions != 1 || op->ends_block;
            usage->block = block;
            usage->last_use = index;
        }
    }
    free(starts_block);
}

static bool is_temporary(const Usage *usage) {
    return !usage->escapes && !usage->invariant;
}

static uint32_t place(Optimiser *optimiser, Reg reg) {
    Usage *usage = &optimiser->usage[reg];
    bool wide = optimiser->wide[reg];
    if (usage->placed)
        return usage->offset;
    usage->placed = true;
    if (is_temporary(usage) && optimiser->free_slots[wide].count > 0) {
        usage->offset = optimiser->free_slots[wide].items[--optimiser->free_slots[wide].count];
    } else {
        usage->offset = (uint32_t)optimiser->function->register_bytes;
        optimiser->function->register_bytes += LANES * (wide ? sizeof(u64) : sizeof(u32));
    }
    return usage->offset;
}

static void release_if_dead(Optimiser *optimiser, Reg reg, size_t index) {
    Usage *usage = &optimiser->usage[reg];
    if (is_temporary(usage) && usage->last_use == index) {
        usage->last_use = SIZE_MAX;
        PUSH(optimiser->free_slots[optimiser->wide[reg]], usage->offset);
    }
}

static void place_registers(Optimiser *optimiser, Op *op, size_t index) {
    Op numbered = *op;
    if (is_temporary(&optimiser->usage[op->out[0]]))
        op->fills_lanes = false;
    for (size_t i = 0; i < MOST_INPUTS; i++)
        op->in[i] = place(optimiser, numbered.in[i]);
    for (size_t i = 0; i < MOST_OUTPUTS; i++)
        op->out[i] = place(optimiser, numbered.out[i]);
    for (size_t i = 0; i < MOST_INPUTS; i++)
        release_if_dead(optimiser, numbered.in[i], index);
    for (size_t i = 0; i < MOST_OUTPUTS; i++)
        release_if_dead(optimiser, numbered.out[i], index);
}

// See forms/pairs.c. A pair never stores the first one's result, so nothing else may need that.
static Handler *whole_warp_handler(const Optimiser *optimiser, size_t index) {
    static const char *const firsts[] = {"shl.fixed.u64", "mul.wide.s32", "mul.wide.u32"};
    const Op *op = &optimiser->function->code.items[index];
    const Usage *result = &optimiser->usage[op->out[0]];
    if (!op->out[0] || !is_temporary(result) || result->last_use != index + 1 ||
        op[1].in[1] != op->out[0] || op[1].in[0] == op->out[0] ||
        op[1].run != form_named("add.u64")->run)
        return op->run;
    for (size_t i = 0; i < COUNT_OF(firsts); i++)
        if (op->run == form_named(firsts[i])->run)
            return form_named(phrase("%%then.add.%s", firsts[i]).text)->run;
    return op->run;
}

static bool begins_in_users_code(const Function *function) {
    FOR_EACH (op, function->code)
        if (op->is_librarys || op->line.file)
            return !op->is_librarys;
    return false;
}

// A register that nothing sets is the compiler's own filling, as for a struct's padding.
static void watch_variables(const Optimiser *optimiser, size_t register_count) {
    PlacedRegisters variables = {0};
    for (Reg reg = 1; reg < register_count; reg++) {
        const Usage *usage = &optimiser->usage[reg];
        if (usage->placed && usage->escapes && !usage->invariant && usage->definitions > 0)
            PUSH(variables, {usage->offset, optimiser->wide[reg], usage->set_by_library});
    }
    watch_unset_registers(optimiser->function, &variables);
    LIST_FREE(variables);
}

void optimise_function(Function *function, const bool *wide, size_t register_count) {
    Optimiser optimiser = {
        .function = function, .usage = allocate(register_count, sizeof(Usage)), .wide = wide};
    bool is_users = begins_in_users_code(function);
    find_flag_accesses(function, register_count);
    count_definitions(&optimiser);
    hoist_invariants(&optimiser);
    shorten_exits(function);
    add_up_effort(function, register_count);
    function->gpu_registers = estimate_registers(function, wide, register_count);
    find_escaping(&optimiser);

    // Register 0 takes offset 0, with room for whatever an unused operand reads or writes.
    optimiser.usage[0].placed = true;
    function->register_bytes = LANES * sizeof(u64);
    FOR_EACH (op, function->prologue)
        place_registers(&optimiser, op, 0);
    for (size_t index = 0; index < function->code.count; index++) {
        Op *op = &function->code.items[index];
        op->run_whole = whole_warp_handler(&optimiser, index);
        place_registers(&optimiser, op, index);
    }
    if (is_users)
        watch_variables(&optimiser, register_count);
    FOR_EACH (op, function->code)
        if (op->jumps)
            op->detail = &function->code.items[op->value];
    LIST_FREE(optimiser.free_slots[0]);
    LIST_FREE(optimiser.free_slots[1]);
    free(optimiser.usage);
}
