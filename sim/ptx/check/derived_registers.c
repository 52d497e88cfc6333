#include "sim/ptx/check/derived_registers.h"

bool *registers_derived_from(const Function *function, size_t register_count, OpRole role,
                             const void *detail) {
    bool *derived = allocate(register_count, sizeof *derived);
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (op, function->code) {
            bool takes = op->role == role && (!detail || op->detail == detail);
            for (size_t i = 0; i < MOST_INPUTS && !op->site; i++)
                takes |= derived[op->in[i]];
            for (size_t i = 0; takes && i < MOST_OUTPUTS && op->out[i]; i++) {
                changed |= !derived[op->out[i]];
                derived[op->out[i]] = true;
            }
        }
    }
    return derived;
}

bool gives_any(const Op *op, const bool *registers) {
    for (size_t i = 0; i < MOST_OUTPUTS; i++)
        if (op->out[i] && registers[op->out[i]])
            return true;
    return false;
}

// Arguments and results pass through the stack, and may steer on the other side.
static bool spread_steering(const Function *function, bool *steers) {
    bool changed = false;
    for (size_t at = function->code.count; at-- > 0;) {
        const Op *op = &function->code.items[at];
        bool to_stack = op->site && op->site->traffic.write && op->space == SPACE_LOCAL;
        if (!op->jumps && !to_stack && (op->site || !gives_any(op, steers)))
            continue;
        for (size_t i = 0; i < MOST_INPUTS; i++) {
            changed |= !steers[op->in[i]];
            steers[op->in[i]] = true;
        }
    }
    return changed;
}

bool *registers_that_steer(const Function *function, size_t register_count) {
    bool *steers = allocate(register_count, sizeof *steers);
    while (spread_steering(function, steers))
        continue;
    return steers;
}
