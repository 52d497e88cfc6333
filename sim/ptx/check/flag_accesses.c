#include "sim/ptx/check/flag_accesses.h"

#include "sim/ptx/check/derived_registers.h"

// Nothing outside the launch can see it.
static void leave_out_grid_barrier(Function *function, size_t register_count) {
    bool *of_barrier = registers_derived_from(function, register_count, ROLE_WORKSPACE, NULL);
    FOR_EACH (op, function->code)
        op->on_flag &= !of_barrier[op->in[0]];
    free(of_barrier);
}

void find_flag_accesses(Function *function, size_t register_count) {
    bool has_fence = false, has_candidate = false;
    FOR_EACH (op, function->code) {
        has_fence |= op->is_fence;
        function->orders_in_part |= op->is_fence;
        has_candidate |= op->on_flag;
    }
    function->uses_flags = has_fence;
    if (!has_candidate)
        return;
    leave_out_grid_barrier(function, register_count);
    bool *steers = registers_that_steer(function, register_count);
    FOR_EACH (op, function->code) {
        bool has_named_order = op->acquires || op->glimpses;
        if (!op->on_flag) {
            op->acquires = op->signals = false;
        } else if (op->role == ROLE_ATOMIC) {
            // A device function's fence may be its caller's.
            op->acquires |= (has_fence || !function->is_kernel) && gives_any(op, steers);
            function->uses_flags |=
                (op->acquires && function->is_kernel) || (op->signals && op->system_wide);
        } else {
            op->on_flag = op->signals || !op->is_volatile || gives_any(op, steers);
            op->acquires = op->on_flag && !op->signals;
            function->uses_flags |= op->on_flag;
        }
        function->has_flag_access |= op->on_flag;
        function->polls_without_acquiring |= op->acquires && !has_named_order;
    }
    free(steers);
}
