// Reads .loc, which gives the source line of the instructions that follow.
#include "sim/ptx/decode/decode.h"

// The file's path is NULL for a place in the toolchain's headers.
static SourceFile parse_place(Decoder *decoder, PtxLine *line) {
    const Function *function = decoder->function;
    const Unit *unit = &function->module->units.items[function->symbol->unit];
    size_t number = lexer_count(&decoder->lexer);
    SourceFile file = number < unit->files.count ? unit->files.items[number] : (SourceFile){0};
    *line = (PtxLine){file.path, (int)lexer_count(&decoder->lexer)};
    lexer_count(&decoder->lexer); // the column, which nvcc gives only for a line's first statement
    return file;
}

static bool is_users(PtxLine line) {
    return line.file && line.line > 0;
}

static const SourcePlace *keep(Decoder *decoder, SourcePlace place) {
    return arena_copy(&decoder->function->module->arena, &place, sizeof place);
}

// nvcc names a call's own caller just before the first copy of its code, and before no other.
static const SourcePlace *place_of_call(Decoder *decoder, PtxLine line) {
    enum { MOST_SEARCHED = 64 };
    for (size_t age = 1; age <= decoder->inlined.count && age <= MOST_SEARCHED; age++)
        if (same_line(decoder->inlined.items[decoder->inlined.count - age]->line, line))
            return decoder->inlined.items[decoder->inlined.count - age];
    return keep(decoder, (SourcePlace){.line = line});
}

// Code inlined from a toolchain header keeps the line of the user's call.
void parse_location(Decoder *decoder) {
    Lexer *lexer = &decoder->lexer;
    PtxLine line, caller;
    SourceFile file = parse_place(decoder, &line);
    bool is_inlined = false;
    const SourcePlace *call = NULL;
    while (lexer_accept(lexer, ",")) {
        if (lexer_accept(lexer, "function_name")) {
            lexer_take(lexer);
            lexer_addend(lexer);
            continue;
        }
        lexer_expect(lexer, "inlined_at");
        is_inlined = true;
        parse_place(decoder, &caller);
        call = is_users(caller) ? place_of_call(decoder, caller) : NULL;
    }
    decoder->is_in_library = !file.path && (!call || file.has_algorithms);
    if (!is_users(line) && !call)
        return;
    if (!is_inlined)
        decoder->inlined.count = 0;
    decoder->place = is_users(line) ? keep(decoder, (SourcePlace){line, call, !is_inlined}) : call;
    decoder->line = decoder->place->line;
    PUSH(decoder->inlined, decoder->place);
}
