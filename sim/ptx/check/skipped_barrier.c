#include "sim/ptx/check/skipped_barrier.h"

#include "sim/ptx/check/control_flow.h"

static const Op *run_late_store(HANDLER) {
    Block *block = warp->block;
    if (!block->late_store) {
        block->late_store = op;
        block->late_thread = warp->index * LANES + (unsigned)first_lane(warp->active);
    }
    return ((Handler *)op->detail)(warp, op, registers, out);
}

// One that the compiler has merged from two lines, such as that before an early return, has none.
static bool is_plain_store(const Op *op) {
    return op->site && op->site->traffic.write && !op->detail && op->space != SPACE_LOCAL &&
           op->line.file && op->line.line > 0;
}

void watch_late_stores(Function *kernel) {
    Op *code = kernel->code.items;
    for (size_t index = 0; code && index < kernel->code.count; index++) {
        const Op *barrier = &code[index];
        if (barrier->role != ROLE_BARRIER || !barrier->count)
            continue;
        bool *round = reachable_from(kernel, code, barrier),
             *after = reachable_from(kernel, barrier, NULL);
        for (Op *op = code; op < code + kernel->code.count; op++) {
            if (round[op - code] && after[op - code] && is_plain_store(op) &&
                op->line.line > barrier->line.line) {
                op->detail = (const void *)op->run;
                op->run = op->run_whole = run_late_store;
            }
        }
        free(round);
        free(after);
    }
}

static bool leads_to(const Function *kernel, const Op *from, const Op *to) {
    bool *reachable = reachable_from(kernel, from, NULL),
         leads = reachable[to - kernel->code.items];
    free(reachable);
    return leads;
}

bool has_skipped(const Grid *grid, const Block *block, const Op *barrier) {
    const Function *kernel = grid->launch->kernel->function;
    const Op *store = block->late_store;
    return store && store->line.line > barrier->line.line && !leads_to(kernel, store, barrier) &&
           leads_to(kernel, barrier, store);
}
