#include "sim/ptx/check/derived_registers.h"

static bool mark_outputs(const Op *op, bool *marked) {
    bool changed = false;
    for (size_t i = 0; i < MOST_OUTPUTS && op->out[i]; i++) {
        changed |= !marked[op->out[i]];
        marked[op->out[i]] = true;
    }
    return changed;
}

static bool *derive(const Function *function, bool *derived) {
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (op, function->code)
            for (size_t i = 0; i < MOST_INPUTS && !op->site; i++)
                changed |= derived[op->in[i]] && mark_outputs(op, derived);
    }
    return derived;
}

bool *registers_derived_from(const Function *function, size_t register_count, OpRole role,
                             const void *detail) {
    bool *derived = allocate(register_count, sizeof *derived);
    FOR_EACH (op, function->code)
        if (op->role == role && (!detail || op->detail == detail))
            mark_outputs(op, derived);
    return derive(function, derived);
}

bool *registers_computed_from(const Function *function, size_t register_count, const Op *source) {
    bool *derived = allocate(register_count, sizeof *derived);
    mark_outputs(source, derived);
    return derive(function, derived);
}

bool gives_any(const Op *op, const bool *registers) {
    for (size_t i = 0; i < MOST_OUTPUTS; i++)
        if (op->out[i] && registers[op->out[i]])
            return true;
    return false;
}

static bool is_store_to(const Op *op, StateSpace space) {
    return op->site && op->site->traffic.write && op->space == space;
}

static bool mark_inputs(const Op *op, size_t first, bool *marked) {
    bool changed = false;
    for (size_t i = first; i < MOST_INPUTS; i++) {
        changed |= !marked[op->in[i]];
        marked[op->in[i]] = true;
    }
    return changed;
}

// Arguments and results pass through the stack, and may steer on the other side.
static bool spread_steering(const Function *function, bool *steers) {
    bool changed = false;
    for (size_t at = function->code.count; at-- > 0;) {
        const Op *op = &function->code.items[at];
        if (op->jumps || is_store_to(op, SPACE_LOCAL) || (!op->site && gives_any(op, steers)))
            changed |= mark_inputs(op, 0, steers);
    }
    return changed;
}

// One thread may read a flag for its block, and leave the value in a shared variable.
static bool spread_through(const Function *function, size_t register_count, const Symbol *variable,
                           bool *steers) {
    bool *points = registers_derived_from(function, register_count, ROLE_SYMBOL, variable);
    bool steers_by_it = false, changed = false;
    FOR_EACH (op, function->code)
        steers_by_it |= op->site && points[op->in[0]] && gives_any(op, steers);
    FOR_EACH (op, function->code)
        if (steers_by_it && is_store_to(op, SPACE_SHARED) && points[op->in[0]])
            changed |= mark_inputs(op, 1, steers);
    free(points);
    return changed;
}

static bool *spread_from(const Function *function, size_t register_count, bool *steers) {
    for (bool changed = true; changed;) {
        while (spread_steering(function, steers))
            continue;
        changed = false;
        FOR_EACH (used, function->uses)
            if ((*used)->space == SPACE_SHARED)
                changed |= spread_through(function, register_count, *used, steers);
    }
    return steers;
}

bool *registers_that_steer(const Function *function, size_t register_count) {
    return spread_from(function, register_count, allocate(register_count, sizeof(bool)));
}

bool *registers_that_guide(const Function *function, size_t register_count) {
    bool *guides = allocate(register_count, sizeof *guides);
    FOR_EACH (op, function->code) {
        if (op->role == ROLE_EXTREME || (op->role == ROLE_ATOMIC && !(op->traits & TRAIT_COUNT)))
            mark_inputs(op, 0, guides);
        else if (op->role == ROLE_SELECT)
            guides[op->in[2]] = true;
        else if (op->site)
            guides[op->in[0]] = true;
    }
    return spread_from(function, register_count, guides);
}

bool *registers_that_matter(const Function *function, size_t register_count) {
    bool *matter = allocate(register_count, sizeof *matter);
    FOR_EACH (op, function->code)
        if (!op->pure && (op->site || !op->out[0]))
            mark_inputs(op, 0, matter);
    return spread_from(function, register_count, matter);
}
