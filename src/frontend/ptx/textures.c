/* The operands of tex and tld4. The sources are the texture, a layer if it has any, the
 * coordinates, and then any offsets in texels. */
#include "frontend/ptx/parser.h"

/* A list has 1, 2 or 4 places, so some may be spare. The first `integers` are of that kind. */
static void parse_coordinates(Parser *parser, Instruction *fetch, Type type, int integers,
                              int count) {
    Lexer *lexer = &parser->lexer;
    int kept = fetch->sources.count + count, width = vector_width(parser, lexer->token);
    Span start = lexer->token;
    if (width) {
        parse_list(parser, fetch, false, type, width);
    } else {
        bool is_list = lexer_accept(lexer, '{');
        do
            add_operand(parser, fetch, false, integers-- > 0 ? U32 : type);
        while (is_list && lexer_accept(lexer, ','));
        if (is_list)
            lexer_expect(lexer, '}', "'}'");
    }
    if (fetch->sources.count < kept)
        fail(parser->loader, start, "this texture takes %s", counted(count, "coordinate").text);
    fetch->sources.count = kept;
}

/* operands = list ["|" predicate] "," "[" texture "," coordinates "]" ["," detail] ["," offsets] */
void parse_texture_operands(Parser *parser, Instruction *fetch) {
    Lexer *lexer = &parser->lexer;
    Form *form = &fetch->form;
    form->dimensions = MAX(form->dimensions, form->layered_dimensions);
    bool gathers = fetch->opcode == OP_tld4;
    if (!form->dimensions || form->vector != 4 ||
        (form->second_type != S32 && form->second_type != F32) ||
        (gathers && (!form->mode || form->dimensions != TEXTURE_2D || form->second_type != F32)))
        fail(parser->loader, fetch->text, "expected a form such as %s",
             gathers ? "tld4.r.2d.v4.f32.f32" : "tex.2d.v4.f32.f32");
    parse_list(parser, fetch, true, form->type, form->vector);
    if (lexer_accept(lexer, '|'))
        add_operand(parser, fetch, true, PRED);
    lexer_expect(lexer, ',', "','");
    lexer_expect(lexer, '[', "'[' and a texture");
    add_operand(parser, fetch, false, U64);
    lexer_expect(lexer, ',', "','");
    int layers = form->layered_dimensions > 0;
    parse_coordinates(parser, fetch, form->second_type, layers, layers + form->dimensions);
    lexer_expect(lexer, ']', "']'");
    /* A texture here has one level of detail. */
    for (int i = 0; i < form->lod; i++) {
        lexer_expect(lexer, ',', "','");
        parse_coordinates(parser, fetch, form->second_type, 0, 0);
    }
    if (lexer_accept(lexer, ','))
        parse_coordinates(parser, fetch, S32, 0, form->dimensions);
}
