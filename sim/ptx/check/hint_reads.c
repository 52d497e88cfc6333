#include "sim/ptx/check/hint_reads.h"

#include "sim/ptx/check/derived_registers.h"

void find_data_reads(Function *function, size_t register_count) {
    bool *guides = registers_that_guide(function, register_count);
    bool *matter = registers_that_matter(function, register_count);
    FOR_EACH (op, function->code) {
        if (op->site && !op->site->traffic.write && op->space <= SPACE_SHARED &&
            (!op->strong || op->is_volatile) && !gives_any(op, guides))
            op->traits |= TRAIT_DATA;
        op->result_unused = op->role == ROLE_ATOMIC && !gives_any(op, matter);
    }
    free(guides);
    free(matter);
}
