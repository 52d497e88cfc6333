#include "sim/ptx/check/hint_reads.h"

#include "sim/ptx/check/derived_registers.h"

// Each use of a variable's name has a register of its own.
static const void *variable_in(const Function *function, uint32_t reg) {
    FOR_EACH (op, function->code)
        if (op->out[0] == reg)
            return op->role == ROLE_SYMBOL && op->value == 0 ? op->detail : NULL;
    return NULL;
}

static bool have_one_address(const Function *function, const Op *a, const Op *b) {
    const void *variable = a->value == b->value ? variable_in(function, a->in[0]) : NULL;
    return a->value == b->value &&
           (a->in[0] == b->in[0] || (variable && variable == variable_in(function, b->in[0])));
}

// As in `place = *count; *count = place + 1`, where an old value loses another thread's update.
static bool is_stored_back(const Function *function, size_t register_count, const Op *load) {
    bool *derived = NULL, stored = false;
    FOR_EACH (op, function->code) {
        if (!op->site || !op->site->traffic.write || op->role == ROLE_ATOMIC || !op->strong ||
            !have_one_address(function, op, load))
            continue;
        derived = derived ? derived : registers_computed_from(function, register_count, load);
        stored |= derived[op->in[1]];
    }
    free(derived);
    return stored;
}

void find_data_reads(Function *function, size_t register_count) {
    bool *guides = registers_that_guide(function, register_count);
    bool *steers = registers_that_steer(function, register_count);
    bool *matter = registers_that_matter(function, register_count);
    FOR_EACH (op, function->code) {
        if (op->site && !op->site->traffic.write && op->space <= SPACE_SHARED &&
            (!op->strong || op->is_volatile) &&
            (!gives_any(op, guides) || (op->strong && !gives_any(op, steers) &&
                                        is_stored_back(function, register_count, op))))
            op->traits |= TRAIT_DATA;
        op->result_unused = op->role == ROLE_ATOMIC && !gives_any(op, matter);
    }
    free(guides);
    free(steers);
    free(matter);
}
