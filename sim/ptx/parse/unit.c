#include "sim/ptx/parse/unit.h"

#include "sim/ptx/parse/declaration.h"
#include "sim/trace/toolchain_path.h"

#include <string.h>

enum { MOST_FILES = 1 << 16 };

typedef struct {
    Lexer lexer;
    PtxModule *module;
    bool visible, external; // of the declaration being read
} Parser;

static Symbol *add_symbol(Parser *parser, StateSpace space) {
    Symbol *symbol = arena_allocate(&parser->module->arena, 1, sizeof *symbol);
    *symbol = (Symbol){.name = "",
                       .unit = parser->module->units.count - 1,
                       .space = space,
                       .visible = parser->visible,
                       .external = parser->external};
    PUSH(parser->module->symbols, symbol);
    return symbol;
}

static void parse_variable(Parser *parser, StateSpace space) {
    Symbol *symbol = add_symbol(parser, space);
    parse_declaration(&parser->lexer, &parser->module->arena, symbol);
    lexer_expect(&parser->lexer, ";");
    if (space != SPACE_SHARED && !symbol->external) {
        symbol->offset = parser->module->variables.count;
        PUSH(parser->module->variables, symbol);
    }
}

static Symbol parse_parameter(Parser *parser, Function *function) {
    Symbol parameter = {.space = function->is_kernel ? SPACE_PARAM : SPACE_LOCAL};
    lexer_expect(&parser->lexer, ".param");
    parse_declaration(&parser->lexer, &parser->module->arena, &parameter);
    place_symbol(&parameter, &function->parameter_bytes);
    return parameter;
}

// Of the tuning directives, only the bound on a block's size changes what a launch may do.
static void parse_tuning(Lexer *lexer, Function *function) {
    while (!token_is(lexer->token, "{") && !token_is(lexer->token, ";")) {
        if (lexer_accept(lexer, ".maxntid") || lexer_accept(lexer, ".reqntid")) {
            function->max_threads = 1;
            do
                function->max_threads *= (unsigned)lexer_count(lexer);
            while (lexer_accept(lexer, ","));
        } else if (lexer_accept(lexer, ".pragma")) {
            lexer_skip_past(lexer, ";");
        } else {
            lexer_take(lexer);
        }
    }
}

static void parse_function(Parser *parser, bool is_kernel) {
    Lexer *lexer = &parser->lexer;
    PtxModule *module = parser->module;
    Symbol *symbol = add_symbol(parser, SPACE_CODE);
    Function *function = arena_allocate(&module->arena, 1, sizeof *function);
    *function = (Function){.symbol = symbol, .module = module, .is_kernel = is_kernel};
    symbol->function = function;
    symbol->offset = module->functions.count;
    PUSH(module->functions, function);

    if (lexer_accept(lexer, "(")) {
        function->result = parse_parameter(parser, function);
        lexer_expect(lexer, ")");
    }
    Token name = lexer_name(lexer);
    symbol->name = arena_string(&module->arena, name.start, name.length);
    if (lexer_accept(lexer, "(") && !lexer_accept(lexer, ")")) {
        do
            PUSH(function->parameters, parse_parameter(parser, function));
        while (lexer_accept(lexer, ","));
        lexer_expect(lexer, ")");
    }
    parse_tuning(lexer, function);
    symbol->external = lexer_accept(lexer, ";");
    if (!symbol->external) {
        function->body = lexer->token.start;
        lexer_skip_braces(lexer);
    }
}

// Undoes the escapes in a quoted path: \\, \" and three octal digits.
static char *unquote(Arena *arena, Token token) {
    char *path = arena_allocate(arena, token.length, 1), *end = path;
    for (const char *at = token.start + 1; at < token.start + token.length - 1; at++) {
        if (*at == '\\' && strspn(at + 1, "01234567") >= 3) {
            *end++ = (char)((at[1] - '0') << 6 | (at[2] - '0') << 3 | (at[3] - '0'));
            at += 3;
        } else {
            at += *at == '\\';
            *end++ = *at;
        }
    }
    return path;
}

static void parse_file(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    Unit *unit = &LAST(parser->module->units);
    size_t number = lexer_count(lexer);
    if (number >= MOST_FILES || lexer->token.kind != TOKEN_STRING)
        lexer_unexpected(lexer);
    const char *path = unquote(&parser->module->arena, lexer_take(lexer));
    while (unit->files.count <= number)
        PUSH(unit->files, {0});
    unit->files.items[number] =
        is_toolchain_path(path)
            ? (SourceFile){NULL, strstr(path, "/cub/") || strstr(path, "/thrust/")}
            : (SourceFile){path, false};
    while (lexer_accept(lexer, ",")) // time stamp and size
        lexer_take(lexer);
}

static void parse_target(Parser *parser) {
    do {
        Token name = lexer_name(&parser->lexer);
        if (strncmp(name.start, "sm_", 3) == 0)
            LAST(parser->module->units).target = (int)strtol(name.start + 3, NULL, 10);
    } while (lexer_accept(&parser->lexer, ","));
}

static void parse_statement(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    parser->external = lexer_accept(lexer, ".extern");
    parser->visible = lexer_accept(lexer, ".visible") || lexer_accept(lexer, ".weak") ||
                      lexer_accept(lexer, ".common");
    if (lexer_accept(lexer, ".version")) {
        lexer_take(lexer);
    } else if (lexer_accept(lexer, ".target")) {
        parse_target(parser);
    } else if (lexer_accept(lexer, ".address_size")) {
        lexer_expect(lexer, "64");
    } else if (lexer_accept(lexer, ".file")) {
        parse_file(parser);
    } else if (lexer_accept(lexer, ".section")) {
        lexer_take(lexer);
        lexer_skip_braces(lexer);
    } else if (lexer_accept(lexer, ".pragma")) {
        lexer_skip_past(lexer, ";");
    } else if (token_is(lexer->token, ".entry") || token_is(lexer->token, ".func")) {
        parse_function(parser, token_is(lexer_take(lexer), ".entry"));
    } else if (lexer_accept(lexer, ".global")) {
        parse_variable(parser, SPACE_GLOBAL);
    } else if (lexer_accept(lexer, ".const")) {
        parse_variable(parser, SPACE_CONST);
    } else if (lexer_accept(lexer, ".shared")) {
        parse_variable(parser, SPACE_SHARED);
    } else {
        lexer_unexpected(lexer);
    }
}

// From sm_80 on, cooperative groups keep their scratch space here.
static void declare_reserved_shared(Parser *parser) {
    Symbol *symbol = add_symbol(parser, SPACE_SHARED);
    symbol->name = "%reserved_smem_offset_1";
    symbol->size = 1024;
    symbol->alignment = 8;
    symbol->reserved = symbol->visible = true;
}

bool ptx_module_add(PtxModule *module, const char *text, char error[PTX_MESSAGE_SIZE]) {
    jmp_buf on_error;
    Parser parser = {.module = module, .lexer = {.on_error = &on_error}};
    parser.lexer.error = error;
    PUSH(module->units, {0});
    declare_reserved_shared(&parser);
    if (setjmp(on_error))
        return false;
    lexer_start(&parser.lexer, text);
    while (parser.lexer.token.kind != TOKEN_END)
        parse_statement(&parser);
    return true;
}
