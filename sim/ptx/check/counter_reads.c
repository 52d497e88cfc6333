#include "sim/ptx/check/counter_reads.h"

#include "sim/ptx/check/derived_registers.h"

// Of the operations that may be an atomic in some space, the last. A call may be one anywhere.
static const Op *last_atomic(const Function *function, StateSpace space) {
    const Op *last = NULL;
    FOR_EACH (op, function->code)
        if (op->role == ROLE_CALL ||
            (op->role == ROLE_ATOMIC &&
             (op->space == space || op->space == SPACE_GENERIC || space == SPACE_GENERIC)))
            last = op;
    return last;
}

void find_counter_reads(Function *function, size_t register_count) {
    bool *steers = registers_that_steer(function, register_count);
    const Op *last[SPACE_SHARED + 1];
    for (int space = 0; space <= SPACE_SHARED; space++)
        last[space] = last_atomic(function, (StateSpace)space);
    // The earliest operation that a loop can bring a thread back to, from here or further on.
    size_t back = function->code.count;
    for (size_t at = function->code.count; at-- > 0;) {
        Op *op = &function->code.items[at];
        back = op->jumps && (size_t)op->value < back ? (size_t)op->value : back;
        back = at < back ? at : back;
        if (!op->site || op->site->traffic.write || op->strong || op->space > SPACE_SHARED)
            continue;
        bool atomic_may_follow =
            !function->is_kernel ||
            (last[op->space] && last[op->space] >= &function->code.items[back]);
        if (!atomic_may_follow || !gives_any(op, steers))
            op->traits |= TRAIT_COUNT;
    }
    free(steers);
}
