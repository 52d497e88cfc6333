#include "sim/ptx/check/unset_registers.h"

#include "sim/ptx/check/taint.h"

// A bit for each register of a batch.
typedef uint64_t RegisterSet;
enum { BATCH = 64 };

typedef struct {
    size_t before; // the index of an operation
    Op op;
} Addition;

typedef struct {
    Function *function;
    RegisterSet *bits;  // by REGISTER_UNIT
    RegisterSet *unset; // on some path to each operation
    LIST(Addition) additions;
    size_t watched; // each has a word behind the frame's registers, of the lanes that have set it
} Search;

static const Op *run_forget_settings(HANDLER) {
    memset(registers + op->value, 0, warp->frame->function->register_bytes - (size_t)op->value);
    return op + 1;
}

static const Op *run_note_setting(HANDLER) {
    *(u32 *)(registers + op->value) |= warp->active;
    return op + 1;
}

// All bits set is a NaN, as new device memory is, and true in a predicate.
static const Op *run_check_setting(HANDLER) {
    FOR_LANES_IN (lane, warp->active & ~*(u32 *)(registers + op->value)) {
        Mark mark = taint_unset_variable(warp, op, lane);
        set_lane_mark(warp->frame, op->in[0], lane, mark);
        if (op->is_librarys)
            warp->grid->origins_of_spares[mark & MARK_ORIGIN] = true;
        else
            set_lane(registers + op->in[0], op->wide_result, lane, UINT64_MAX);
    }
    return run_note_setting(warp, op, registers, out);
}

static RegisterSet set_of(const Search *search, const uint32_t *places, size_t count) {
    RegisterSet set = 0;
    for (size_t i = 0; i < count; i++)
        set |= search->bits[places[i] / REGISTER_UNIT];
    return set;
}

static RegisterSet read_by(const Search *search, const Op *op) {
    return set_of(search, op->in, MOST_INPUTS);
}

static RegisterSet touched_by(const Search *search, const Op *op) {
    return read_by(search, op) | set_of(search, op->out, MOST_OUTPUTS);
}

static void spread_unset(Search *search) {
    const Function *function = search->function;
    memset(search->unset, 0, function->code.count * sizeof *search->unset);
    search->unset[0] = ~(RegisterSet)0;
    for (bool goes_back = true; goes_back;) {
        goes_back = false;
        for (size_t at = 0; at + 1 < function->code.count; at++) {
            const Op *op = &function->code.items[at];
            RegisterSet left = search->unset[at] ? search->unset[at] & ~touched_by(search, op) : 0;
            if (op->jumps) {
                goes_back |= (size_t)op->value <= at && left & ~search->unset[op->value];
                search->unset[op->value] |= left;
            }
            if (op->role != ROLE_LEAVE && (!op->jumps || op->count))
                search->unset[at + 1] |= left;
        }
    }
}

static void add_watch(Search *search, PlacedRegister reg) {
    const Function *function = search->function;
    RegisterSet bit = search->bits[reg.offset / REGISTER_UNIT];
    size_t word = function->register_bytes + search->watched++ * sizeof(u32);
    for (size_t at = 0; at < function->code.count; at++) {
        const Op *op = &function->code.items[at];
        if (!(search->unset[at] & bit) || !(touched_by(search, op) & bit))
            continue;
        Handler *run = read_by(search, op) & bit ? run_check_setting : run_note_setting;
        Op added = {run,
                    run,
                    {reg.offset},
                    .wide_result = reg.wide,
                    .is_librarys = reg.may_be_spare,
                    .value = (int64_t)word,
                    .line = op->line};
        memcpy(added.effort_before, op->effort_before, sizeof added.effort_before);
        PUSH(search->additions, {at, added});
    }
}

static void search_batch(Search *search, const PlacedRegister *batch, size_t count) {
    const Function *function = search->function;
    for (size_t i = 0; i < count; i++)
        search->bits[batch[i].offset / REGISTER_UNIT] = (RegisterSet)1 << i;
    spread_unset(search);
    RegisterSet read_first = 0;
    for (size_t at = 0; at < function->code.count; at++)
        read_first |= search->unset[at] & read_by(search, &function->code.items[at]);
    for (size_t i = 0; i < count; i++) {
        if (read_first >> i & 1)
            add_watch(search, batch[i]);
        search->bits[batch[i].offset / REGISTER_UNIT] = 0;
    }
}

static int compare_places(const void *first, const void *second) {
    const Addition *a = first, *b = second;
    return (a->before > b->before) - (a->before < b->before);
}

static void insert_additions(Search *search) {
    Function *function = search->function;
    __typeof__(function->code) code = {0};
    size_t *new_index = allocate(function->code.count, sizeof *new_index), next = 0;
    qsort(search->additions.items, search->additions.count, sizeof(Addition), compare_places);
    PUSH(code,
         {run_forget_settings, run_forget_settings, .value = (int64_t)function->register_bytes});
    for (size_t at = 0; at < function->code.count; at++) {
        new_index[at] = code.count;
        for (; next < search->additions.count && search->additions.items[next].before == at;
             next++) {
            LAST(code).run_whole = LAST(code).run; // it may no longer do the next one's work too
            PUSH(code, search->additions.items[next].op);
        }
        PUSH(code, function->code.items[at]);
    }
    FOR_EACH (op, code)
        if (op->jumps)
            op->value = (int64_t)new_index[op->value];
    free(new_index);
    LIST_FREE(function->code);
    function->code = code;
    function->register_bytes += round_up(search->watched * sizeof(u32), REGISTER_UNIT);
}

void watch_unset_registers(Function *function, const PlacedRegisters *registers) {
    Search search = {.function = function,
                     .bits =
                         allocate(function->register_bytes / REGISTER_UNIT, sizeof(RegisterSet)),
                     .unset = allocate(function->code.count, sizeof(RegisterSet))};
    for (size_t first = 0; first < registers->count; first += BATCH)
        search_batch(&search, registers->items + first,
                     registers->count - first < BATCH ? registers->count - first : BATCH);
    if (search.additions.count > 0)
        insert_additions(&search);
    LIST_FREE(search.additions);
    free(search.unset);
    free(search.bits);
}
