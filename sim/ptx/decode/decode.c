// Reads a function's body: scopes, declarations, labels, source lines and instructions.
#include "sim/ptx/decode/decode.h"
#include "sim/ptx/check/counter_reads.h"
#include "sim/ptx/check/hint_reads.h"
#include "sim/ptx/check/polls.h"
#include "sim/ptx/check/real_numbers.h"
#include "sim/ptx/check/skipped_barrier.h"
#include "sim/ptx/check/store_targets.h"
#include "sim/ptx/decode/effort.h"
#include "sim/ptx/parse/declaration.h"
#include "sim/ptx/state/state.h"
#include "support/text.h"

#include <stdio.h>

enum { DEEPEST_SCOPE = 200, MOST_LOCAL_BYTES = 512 << 10, MOST_PARAMETER_BYTES = 32 << 10 };

static const char *scratch_name(Decoder *decoder, Token token) {
    return arena_string(&decoder->scratch, token.start, token.length);
}

static const Op *run_unsupported(HANDLER) {
    stop_launch(warp, op, first_lane(warp->active), PTX_UNSUPPORTED, "%s",
                (const char *)op->detail);
}

static void emit_unsupported(Decoder *decoder, Token opcode) {
    char message[2 * PTX_MESSAGE_SIZE];
    bool has_cause = starts_with(decoder->lexer.error, "the name") ||
                     starts_with(decoder->lexer.error, "the device function");
    if (has_cause)
        snprintf(message, sizeof message, "%s", decoder->lexer.error);
    else
        snprintf(message, sizeof message, "the PTX instruction %.*s", (int)opcode.length,
                 opcode.start);
    Op *op = emit(decoder, run_unsupported);
    op->detail = arena_string(&decoder->function->module->arena, message, strlen(message));
    op->ends_block = true;
}

static void decode_known(Decoder *decoder, Reg branch_condition) {
    Instruction instruction;
    parse_instruction(decoder, &instruction);
    take(&instruction, "uni");
    decoder->first_temporary = (Reg)decoder->wide.count;
    size_t first_op = decoder->function->code.count;
    Price price = price_of(&instruction);
    if (!equal(instruction.opcode, "bra"))
        family_of(instruction.opcode)(decoder, &instruction);
    else if (instruction.operand_count == 1 && instruction.operands[0].name)
        emit_jump(decoder, branch_condition, instruction.operands[0].name);
    else
        refuse(decoder);
    if (instruction.modifier_count > 0)
        refuse(decoder);
    charge(decoder->function, first_op, price);
}

static void decode_or_defer_failure(Decoder *decoder, Reg branch_condition) {
    Lexer *lexer = &decoder->lexer;
    const Lexer before = *lexer;
    const size_t op_count = decoder->function->code.count, jump_count = decoder->jumps.count;
    jmp_buf on_error;
    lexer->on_error = &on_error;
    if (setjmp(on_error) == 0) {
        decode_known(decoder, branch_condition);
        lexer->on_error = before.on_error;
        return;
    }
    *lexer = before;
    decoder->function->code.count = op_count;
    decoder->jumps.count = jump_count;
    emit_unsupported(decoder, before.token);
    lexer_skip_past(lexer, ";");
}

// Only jumps carry a condition. Any other guarded instruction is jumped over.
static void decode_guarded(Decoder *decoder) {
    Lexer *lexer = &decoder->lexer;
    Function *function = decoder->function;
    bool negated = lexer_accept(lexer, "!");
    Operand guard = {.kind = OPERAND_NAME, .name = scratch_name(decoder, lexer_name(lexer))};
    bool is_branch = token_is(lexer->token, "bra") || token_is(lexer->token, "bra.uni");
    guard.negated = negated == is_branch;
    Reg condition = source(decoder, &guard, TYPE_pred);
    if (is_branch) {
        decode_or_defer_failure(decoder, condition);
        return;
    }
    emit_jump(decoder, condition, NULL);
    size_t jump = decoder->jumps.items[--decoder->jumps.count].op;
    decode_or_defer_failure(decoder, 0);
    function->code.items[jump].value = (int64_t)function->code.count;
}

static void declare_registers(Decoder *decoder) {
    Lexer *lexer = &decoder->lexer;
    Token type = lexer_take(lexer);
    bool wide = is_wide(type_named(type.start + 1, type.length - 1));
    if (type_named(type.start + 1, type.length - 1) == TYPE_none) {
        // Left undeclared, a vector or 128-bit register refuses the instructions that use it.
        lexer_skip_past(lexer, ";");
        return;
    }
    do {
        Binding binding = {.name = scratch_name(decoder, lexer_name(lexer)),
                           .first = new_register(decoder, wide),
                           .predicate = token_is(type, ".pred")};
        if (lexer_accept(lexer, "<")) {
            binding.count = lexer_count(lexer);
            lexer_expect(lexer, ">");
        }
        for (size_t i = 1; i < binding.count; i++)
            new_register(decoder, wide);
        PUSH(decoder->bindings, binding);
    } while (lexer_accept(lexer, ","));
    lexer_expect(lexer, ";");
}

static void declare_variable(Decoder *decoder, StateSpace space) {
    Function *function = decoder->function;
    Symbol *symbol = arena_allocate(&function->module->arena, 1, sizeof *symbol);
    symbol->space = space;
    parse_declaration(&decoder->lexer, &function->module->arena, symbol);
    lexer_expect(&decoder->lexer, ";");
    if (space == SPACE_LOCAL)
        place_symbol(symbol, &decoder->local_bytes);
    if (decoder->local_bytes > MOST_LOCAL_BYTES)
        lexer_fail(&decoder->lexer, "over 512 KiB of local memory in %s", function->symbol->name);
    if (decoder->local_bytes > function->local_bytes)
        function->local_bytes = decoder->local_bytes;
    PUSH(decoder->bindings, {.name = symbol->name, .symbol = symbol});
}

static void declare_local(Decoder *decoder) {
    Function *function = decoder->function;
    declare_variable(decoder, SPACE_LOCAL);
    if (function->locals_end == 0)
        function->locals_start = LAST(decoder->bindings).symbol->offset;
    if (decoder->local_bytes > function->locals_end)
        function->locals_end = decoder->local_bytes;
}

static void declare_label(Decoder *decoder, const char *name) {
    Lexer *lexer = &decoder->lexer;
    if (lexer_accept(lexer, ".callprototype") || lexer_accept(lexer, ".calltargets")) {
        lexer_skip_past(lexer, ";");
    } else if (lexer_accept(lexer, ".branchtargets")) {
        PUSH(decoder->jump_tables, {.name = name});
        do
            PUSH(LAST(decoder->jump_tables).labels, scratch_name(decoder, lexer_name(lexer)));
        while (lexer_accept(lexer, ","));
        lexer_expect(lexer, ";");
    } else {
        PUSH(decoder->labels, {name, decoder->function->code.count});
    }
}

// Points the scope's jumps at its labels. The others stay, for the enclosing scope.
static void resolve_jumps(Decoder *decoder, size_t first_jump, size_t first_label) {
    size_t kept = first_jump;
    for (size_t j = first_jump; j < decoder->jumps.count; j++) {
        Label jump = decoder->jumps.items[j];
        Op *op = &decoder->function->code.items[jump.op];
        for (size_t l = first_label; l < decoder->labels.count && op->value < 0; l++)
            if (equal(decoder->labels.items[l].name, jump.name))
                op->value = (int64_t)decoder->labels.items[l].op;
        if (op->value < 0)
            decoder->jumps.items[kept++] = jump;
    }
    decoder->jumps.count = kept;
    decoder->labels.count = first_label;
}

static void decode_statement(Decoder *decoder) {
    Lexer *lexer = &decoder->lexer;
    if (lexer_accept(lexer, ".loc")) {
        parse_location(decoder);
    } else if (lexer_accept(lexer, ".reg")) {
        declare_registers(decoder);
    } else if (lexer_accept(lexer, ".local")) {
        declare_local(decoder);
    } else if (lexer_accept(lexer, ".param")) {
        declare_variable(decoder, SPACE_LOCAL);
    } else if (lexer_accept(lexer, ".shared")) {
        declare_variable(decoder, SPACE_SHARED);
    } else if (lexer_accept(lexer, ".pragma")) {
        lexer_skip_past(lexer, ";");
    } else if (lexer_accept(lexer, "@")) {
        decode_guarded(decoder);
    } else if (!lexer_accept(lexer, ";")) {
        Lexer ahead = *lexer;
        Token name = lexer_name(&ahead);
        if (lexer_accept(&ahead, ":")) {
            *lexer = ahead;
            declare_label(decoder, scratch_name(decoder, name));
        } else {
            decode_or_defer_failure(decoder, 0);
        }
    }
}

static void decode_scope(Decoder *decoder, int depth) {
    size_t bindings = decoder->bindings.count, local_bytes = decoder->local_bytes;
    size_t jumps = decoder->jumps.count, labels = decoder->labels.count;
    if (depth > DEEPEST_SCOPE)
        lexer_fail(&decoder->lexer, "PTX with scopes over %d deep", DEEPEST_SCOPE);
    lexer_expect(&decoder->lexer, "{");
    while (!lexer_accept(&decoder->lexer, "}")) {
        if (token_is(decoder->lexer.token, "{"))
            decode_scope(decoder, depth + 1);
        else
            decode_statement(decoder);
    }
    resolve_jumps(decoder, jumps, labels);
    decoder->bindings.count = bindings;
    decoder->local_bytes = local_bytes;
}

static void decode_body(Decoder *decoder) {
    Function *function = decoder->function;
    if (function->is_kernel && function->parameter_bytes > MOST_PARAMETER_BYTES)
        lexer_fail(&decoder->lexer, "over 32 KiB of parameters in %s", function->symbol->name);
    new_register(decoder, false); // register 0, which stands for none
    decoder->carry = new_register(decoder, false);
    FOR_EACH (parameter, function->parameters)
        PUSH(decoder->bindings, {.name = parameter->name, .symbol = parameter});
    if (function->result.name)
        PUSH(decoder->bindings, {.name = function->result.name, .symbol = &function->result});
    if (!function->is_kernel)
        function->local_bytes = decoder->local_bytes = function->parameter_bytes;

    lexer_start(&decoder->lexer, function->body);
    decode_scope(decoder, 0);
    if (decoder->jumps.count > 0)
        lexer_fail(&decoder->lexer, "a jump to the unknown label %s", decoder->jumps.items->name);
    decode_return(decoder, &(Instruction){.opcode = "ret"});
    if (function->is_kernel)
        find_store_targets(function, decoder->wide.items, decoder->wide.count);
    find_written_tables(function, decoder->wide.count);
    find_counter_reads(function, decoder->wide.count);
    find_data_reads(function, decoder->wide.count);
    find_volatile_data(function, decoder->wide.count);
    find_real_accesses(function, decoder->wide.count);
    find_assumed_masks(function);
    optimise_function(function, decoder->wide.items, decoder->wide.count);
    if (function->is_kernel)
        watch_late_stores(function);
    function->decoded = true;
}

bool decode_function(Function *function, char *error) {
    jmp_buf on_error;
    Decoder *decoder = NEW(Decoder); // on the heap, so that it survives a longjmp
    decoder->function = function;
    decoder->lexer.on_error = &on_error;
    decoder->lexer.error = error;
    function->code.count = function->prologue.count = 0;
    if (setjmp(on_error) == 0)
        decode_body(decoder);

    FOR_EACH (table, decoder->jump_tables)
        LIST_FREE(table->labels);
    LIST_FREE(decoder->jump_tables);
    LIST_FREE(decoder->wide);
    LIST_FREE(decoder->bindings);
    LIST_FREE(decoder->labels);
    LIST_FREE(decoder->inlined);
    LIST_FREE(decoder->jumps);
    LIST_FREE(decoder->constants);
    arena_free(&decoder->scratch);
    free(decoder);
    return function->decoded;
}
