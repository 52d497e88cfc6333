#include "sim/ptx/check/store_targets.h"

#include "sim/ptx/check/derived_registers.h"
#include "sim/ptx/program/lane_arrays.h"

#include <string.h>

// A set of parameters has a bit for each 8 bytes of them. Its last bit stands for any address.
enum { WORD_BYTES = 8, ANYWHERE = 63 };

static u64 origins_of_result(const Op *op, size_t output, const u64 *origins, const bool *wide) {
    if (op->site && op->pure) {
        size_t word = (op->site->parameter_offset + output * op->size) / WORD_BYTES;
        return 1ULL << (word < ANYWHERE ? word : ANYWHERE);
    }
    if (op->site)
        return (u64)wide[op->out[output]] << ANYWHERE;
    u64 set = 0;
    for (size_t i = 0; i < MOST_INPUTS; i++)
        set |= origins[op->in[i]];
    return set;
}

static bool spread_origins(const Function *kernel, u64 *origins, const bool *wide) {
    bool changed = false;
    FOR_EACH (op, kernel->code) {
        for (size_t i = 0; i < MOST_OUTPUTS; i++) {
            u64 set = op->out[i] ? origins_of_result(op, i, origins, wide) : 0;
            changed |= (set & ~origins[op->out[i]]) != 0;
            origins[op->out[i]] |= set;
        }
    }
    return changed;
}

void find_store_targets(Function *kernel, const bool *wide, size_t register_count) {
    u64 *origins = allocate(register_count, sizeof *origins);
    while (spread_origins(kernel, origins, wide))
        continue;
    FOR_EACH (op, kernel->code) {
        const Call *call = op->role == ROLE_CALL ? op->detail : NULL;
        if (call && (!call->callee || call->callee->body))
            kernel->store_targets |= 1ULL << ANYWHERE;
        if (op->site && op->site->traffic.write && has_wide_addresses((StateSpace)op->space))
            kernel->store_targets |= origins[op->in[0]];
    }
    free(origins);
}

// A variable that comes with so much data, as cuRAND's matrices do, is read a great deal.
static bool seems_a_table(const Symbol *variable) {
    enum { SMALLEST_TABLE_BYTES = 1024 };
    return variable->first_value.count >= SMALLEST_TABLE_BYTES && !variable->may_be_written;
}

static bool is_written_by(const Function *function, size_t register_count, const Symbol *table) {
    bool *points = registers_derived_from(function, register_count, ROLE_SYMBOL, table);
    bool is_written = false;
    FOR_EACH (op, function->code)
        for (size_t i = 0; op->site && op->site->traffic.write && i < MOST_INPUTS; i++)
            is_written |= points[op->in[i]];
    free(points);
    return is_written;
}

void find_written_tables(const Function *function, size_t register_count) {
    FOR_EACH (variable, function->module->variables)
        if (seems_a_table(*variable))
            (*variable)->may_be_written = is_written_by(function, register_count, *variable);
}

static bool is_table(const PtxLaunch *launch, const PtxRegion *region) {
    FOR_EACH (variable, launch->kernel->function->module->variables)
        if (seems_a_table(*variable) &&
            launch->variable_addresses[(*variable)->offset] == region->base)
            return true;
    return false;
}

bool may_store_to(const PtxLaunch *launch, const PtxRegion *region) {
    u64 targets = launch->kernel->function->store_targets;
    size_t words = launch->kernel->parameter_bytes / WORD_BYTES;
    bool named = false, stored = targets >> ANYWHERE;
    for (size_t word = 0; word < words && word < ANYWHERE; word++) {
        u64 pointer;
        memcpy(&pointer, launch->parameters + word * WORD_BYTES, sizeof pointer);
        named |= pointer - region->base < region->size;
        // A pointer may lie outside its buffer, for indices that do not start at 0.
        stored |= (targets >> word & 1) && pointer - region->base + region->size < 3 * region->size;
    }
    return !region->read_only && (named ? stored : !is_table(launch, region));
}
