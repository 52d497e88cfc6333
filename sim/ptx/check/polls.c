#include "sim/ptx/check/polls.h"

// An address that takes more steps to compute is taken to change from turn to turn.
enum { DEEPEST_ADDRESS = 8 };

typedef struct {
    const Op *code;
    size_t count, register_count;
    const Op *load;
} Question;

static bool is_store(const Op *op) {
    return op->site && op->site->traffic.write;
}

// For each register, whether the loaded value goes into it.
static bool *follow_value(const Question *question) {
    bool *holds = allocate(question->register_count, sizeof *holds);
    for (size_t i = 0; i < MOST_OUTPUTS; i++)
        holds[question->load->out[i]] = question->load->out[i] != 0;
    for (bool changed = true; changed;) {
        changed = false;
        for (const Op *op = question->code; op < question->code + question->count; op++) {
            bool takes = false;
            for (size_t i = 0; i < MOST_INPUTS; i++)
                takes |= holds[op->in[i]];
            for (size_t i = 0; takes && !op->site && i < MOST_OUTPUTS && op->out[i]; i++) {
                changed |= !holds[op->out[i]];
                holds[op->out[i]] = true;
            }
        }
    }
    return holds;
}

// The operations that can run from `start` on, as far as the load, a barrier, or with `idle` a
// store.
static bool *explore(const Question *question, size_t start, bool idle) {
    bool *seen = allocate(question->count, sizeof *seen);
    LIST(size_t) starts = {0};
    PUSH(starts, start);
    while (starts.count > 0) {
        for (size_t at = starts.items[--starts.count]; at < question->count && !seen[at]; at++) {
            const Op *op = &question->code[at];
            seen[at] = true;
            if (op->jumps)
                PUSH(starts, (size_t)op->value);
            if (op == question->load || op->role == ROLE_BARRIER || op->role == ROLE_LEAVE ||
                (op->jumps && !op->count) || (idle && is_store(op) && op->space != SPACE_LOCAL))
                break;
        }
    }
    LIST_FREE(starts);
    return seen;
}

static bool stays_the_same(const Question *question, const bool *loop, uint32_t reg, int depth) {
    for (size_t at = 0; reg && at < question->count; at++) {
        const Op *op = &question->code[at];
        if (!loop[at] || op->out[0] != reg)
            continue;
        if (depth == DEEPEST_ADDRESS)
            return false;
        for (size_t i = 0; i < MOST_INPUTS; i++)
            if (!stays_the_same(question, loop, op->in[i], depth + 1))
                return false;
    }
    return true;
}

// With `idle`: at the same address, and with nothing stored on the way.
static bool loads_again(const Question *question, size_t start, bool idle) {
    bool *seen = explore(question, start, idle);
    bool again = seen[question->load - question->code] &&
                 (!idle || stays_the_same(question, seen, question->load->in[0], 0));
    free(seen);
    return again;
}

static bool decides_on_another_turn(const Question *question, const Op *jump) {
    size_t taken = (size_t)jump->value, not_taken = (size_t)(jump + 1 - question->code);
    return loads_again(question, taken, false) != loads_again(question, not_taken, false) ||
           loads_again(question, taken, true) || loads_again(question, not_taken, true);
}

// Arguments and results pass through the stack, and may be polled on the other side.
static bool is_poll(const Question *question) {
    bool *holds = follow_value(question), polls = false;
    for (const Op *op = question->code; !polls && op < question->code + question->count; op++)
        polls = op->jumps ? holds[op->in[0]] && decides_on_another_turn(question, op)
                          : is_store(op) && op->space == SPACE_LOCAL && holds[op->in[1]];
    free(holds);
    return polls;
}

// The first operation that sets the register, or NULL.
static const Op *setter_of(const Function *function, uint32_t reg) {
    FOR_EACH (op, function->code)
        if (op->out[0] == reg)
            return op;
    return NULL;
}

static bool are_computed_alike(const Function *function, uint32_t a, uint32_t b, int depth) {
    if (a == b || !a || !b || depth == DEEPEST_ADDRESS)
        return a == b;
    const Op *x = setter_of(function, a), *y = setter_of(function, b);
    bool alike = x && y && x->run == y->run && x->value == y->value && x->detail == y->detail;
    for (size_t i = 0; alike && i < MOST_INPUTS; i++)
        alike = are_computed_alike(function, x->in[i], y->in[i], depth + 1);
    return alike;
}

// The compiler takes a loop's first turn out of it, and a program may look before it waits. An
// array's element may be data that a search reads, so only a variable's stores are a flag's.
static bool uses_that_flag(const Function *function, const Op *op, const Op *poll) {
    if (is_store(op)) {
        const Op *address = setter_of(function, op->in[0]);
        if (!address || address->role != ROLE_SYMBOL)
            return false;
    } else if (op->line.file && same_line(op->line, poll->line)) {
        return true;
    }
    return op->value == poll->value && are_computed_alike(function, op->in[0], poll->in[0], 0);
}

void find_volatile_data(Function *function, size_t register_count) {
    Question question = {function->code.items, function->code.count, register_count, NULL};
    LIST(const Op *) polls = {0};
    FOR_EACH (op, function->code) {
        op->as_data = op->is_volatile && op->space != SPACE_GLOBAL;
        question.load = op;
        if (op->as_data && !is_store(op) && is_poll(&question))
            PUSH(polls, op);
    }
    FOR_EACH (poll, polls)
        FOR_EACH (op, function->code)
            if (op->as_data && uses_that_flag(function, op, *poll))
                op->as_data = false;
    LIST_FREE(polls);
}
