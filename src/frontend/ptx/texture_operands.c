#include "frontend/ptx/texture_operands.h"

#include "frontend/ptx/operands.h"
#include "frontend/ptx/scopes.h"

/* Parses a list and keeps its first `count` operands, since PTX pads a list to 1, 2 or 4. The
 * first `integers` operands are u32, and the others have `type`. */
static void parse_coordinates(PtxParser *parser, Instruction *fetch, Type type, int integers,
                              int count) {
    Lexer *lexer = &parser->lexer;
    int kept = fetch->sources.count + count, width = ptx_vector_width(parser, lexer->token);
    Span start = lexer->token;
    if (width) {
        ptx_parse_operand_list(parser, fetch, false, type, width);
    } else {
        bool is_list = lexer_accept(lexer, '{');
        do
            ptx_parse_operand(parser, fetch, false, integers-- > 0 ? U32 : type);
        while (is_list && lexer_accept(lexer, ','));
        if (is_list)
            lexer_expect(lexer, '}', "'}'");
    }
    if (fetch->sources.count < kept)
        error_raise(parser->errors, start, "this texture takes %s",
                    phrase_count(count, "coordinate").text);
    fetch->sources.count = kept;
}

/* operands = list ["|" predicate] "," "[" texture "," coordinates "]" ["," detail] ["," offsets] */
void ptx_parse_texture_operands(PtxParser *parser, Instruction *fetch) {
    Lexer *lexer = &parser->lexer;
    Modifiers *modifiers = &fetch->modifiers;
    modifiers->dimensions = MAX(modifiers->dimensions, modifiers->layered_dimensions);
    bool gathers = fetch->opcode == OP_tld4;
    if (!modifiers->dimensions || modifiers->vector != 4 ||
        (modifiers->second_type != S32 && modifiers->second_type != F32) ||
        (gathers && (!modifiers->mode || modifiers->dimensions != TEXTURE_2D ||
                     modifiers->second_type != F32)))
        error_raise(parser->errors, fetch->text, "expected a form such as %s",
                    gathers ? "tld4.r.2d.v4.f32.f32" : "tex.2d.v4.f32.f32");
    ptx_parse_operand_list(parser, fetch, true, modifiers->type, modifiers->vector);
    if (lexer_accept(lexer, '|'))
        ptx_parse_operand(parser, fetch, true, PRED);
    lexer_expect(lexer, ',', "','");
    lexer_expect(lexer, '[', "'[' and a texture");
    ptx_parse_operand(parser, fetch, false, U64);
    lexer_expect(lexer, ',', "','");
    int layers = modifiers->layered_dimensions > 0;
    parse_coordinates(parser, fetch, modifiers->second_type, layers,
                      layers + modifiers->dimensions);
    lexer_expect(lexer, ']', "']'");
    /* Warploom's textures have one level of detail, so the level or the gradients are parsed and
     * dropped. */
    for (int i = 0; i < modifiers->lod; i++) {
        lexer_expect(lexer, ',', "','");
        parse_coordinates(parser, fetch, modifiers->second_type, 0, 0);
    }
    if (lexer_accept(lexer, ','))
        parse_coordinates(parser, fetch, S32, 0, modifiers->dimensions);
}
