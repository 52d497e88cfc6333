#include "sim/ptx/check/real_numbers.h"

enum { USED_AS_REAL = 1, USED_AS_BITS = 2, MADE_AS_REAL = 4 };

// How many of its first inputs it may pass on as they are.
static size_t copied_inputs(const Op *op) {
    return op->role == ROLE_SELECT ? 2 : op->role == ROLE_COPY;
}

static uint8_t use_of_input(const Op *op, size_t input) {
    if (op->site && input > 0)
        return op->site->stores_reals ? USED_AS_REAL : op->role == ROLE_ATOMIC ? USED_AS_BITS : 0;
    return op->takes_reals ? USED_AS_REAL : USED_AS_BITS;
}

static bool add_to(uint8_t *traits, int more) {
    bool grows = more & ~*traits;
    *traits |= (uint8_t)more;
    return grows;
}

static uint8_t *traits_of_registers(const Function *function, size_t register_count) {
    uint8_t *traits = allocate(register_count, sizeof *traits);
    FOR_EACH (op, function->code) {
        for (size_t i = copied_inputs(op); i < MOST_INPUTS; i++)
            traits[op->in[i]] |= use_of_input(op, i);
        traits[op->out[0]] |= op->gives_real ? MADE_AS_REAL : 0;
    }
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (op, function->code) {
            for (size_t i = 0; i < copied_inputs(op); i++) {
                changed |= add_to(&traits[op->in[i]], traits[op->out[0]] & ~MADE_AS_REAL);
                changed |= add_to(&traits[op->out[0]], traits[op->in[i]] & MADE_AS_REAL);
            }
        }
    }
    return traits;
}

void find_real_accesses(Function *function, size_t register_count) {
    uint8_t *traits = traits_of_registers(function, register_count);
    FOR_EACH (op, function->code) {
        if (!op->site || op->role == ROLE_ATOMIC)
            continue;
        op->site->stores_reals = op->site->traffic.write && op->size >= sizeof(float);
        for (size_t i = 0; i < op->count && i < MOST_OUTPUTS; i++) {
            op->site->stores_reals &= op->in[1 + i] && traits[op->in[1 + i]] & MADE_AS_REAL;
            if (op->out[i] && (traits[op->out[i]] & ~MADE_AS_REAL) == USED_AS_REAL)
                op->site->loads_reals |= 1 << i;
        }
    }
    free(traits);
}
