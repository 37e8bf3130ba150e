/* The body of a kernel: labels, blocks, .rept and directives. */
#include "frontend/ptx/parser.h"

void enter_nesting(Parser *parser, Span where) {
    if (++parser->nesting > MAX_NESTING)
        error_raise(parser->errors, where, "this nests deeper than the limit of %d", MAX_NESTING);
}

static void parse_label(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    Span name = lexer_take(lexer);
    lexer_take(lexer);
    if (lexer_accept_directive(lexer, ".branchtargets")) {
        declare_name(parser, &parser->scope->tables, name, parser->tables.count);
        *APPEND(parser->arena, parser->tables) = *lexer;
        do
            lexer_expect(lexer, TOKEN_WORD, "a label");
        while (lexer_accept(lexer, ','));
        return;
    }
    if (lexer_accept_directive(lexer, ".callprototype") ||
        lexer_accept_directive(lexer, ".calltargets")) {
        while (lexer->kind != ';' && lexer->kind != TOKEN_END)
            lexer_take(lexer);
        return;
    }
    if (parser->repeating)
        error_raise(parser->errors, name,
                    "label '%.*s' stands inside .rept, so it would be defined more than once",
                    QUOTE(name));
    if (!parser->is_module && !names_find(&parser->scope->labels, name)) {
        refuse_taken_name(parser, name, "a label");
        if (find_register(parser, name) >= 0)
            error_raise(parser->errors, name, "'%.*s' is a register, so it cannot also be a label",
                        QUOTE(name));
    }
    declare_name(parser, &parser->scope->labels, name, parser->kernel.code.count);
    parser->last_label = parser->kernel.code.count;
    if (!parser->is_module)
        parser->label = name;
}

static void copy_code(Parser *parser, int first, int length, int first_jump, int jump_count) {
    int shift = parser->kernel.code.count - first;
    for (int i = first_jump; i < first_jump + jump_count; i++) {
        Jump jump = parser->jumps.items[i];
        jump.pc += shift;
        *APPEND(parser->arena, parser->jumps) = jump;
    }
    for (int pc = first; pc < first + length; pc++) {
        Instruction copy = parser->kernel.code.items[pc];
        copy.label = (Span){0};
        if (is_branch(&copy) && copy.target >= 0)
            copy.target += shift;
        *APPEND(parser->arena, parser->kernel.code) = copy;
    }
}

/* repeat = ".rept" count statement* ".endr" */
static void parse_repeat(Parser *parser, Span directive) {
    if (lexer_at_statement_end(&parser->lexer))
        error_raise(parser->errors, directive, ".rept needs a count");
    int64_t count =
        parse_integer(parser, &parser->lexer, "the count of .rept", 0, MAX_INSTRUCTIONS);
    int first = parser->kernel.code.count, first_jump = parser->jumps.count;
    Span label = parser->label;
    enter_nesting(parser, directive);
    parser->repeating += count != 1;
    parse_statements(parser, TOKEN_DIRECTIVE);
    parser->repeating -= count != 1;
    parser->nesting--;
    if (!lexer_accept_directive(&parser->lexer, ".endr"))
        error_raise(parser->errors, directive, "this .rept has no .endr");
    int length = parser->kernel.code.count - first, jump_count = parser->jumps.count - first_jump;
    if (first + count * length > MAX_INSTRUCTIONS)
        error_raise(parser->errors, directive,
                    "this .rept expands to more instructions than the limit of %s",
                    phrase_number(MAX_INSTRUCTIONS).text);
    if (count == 0) {
        parser->work += (int64_t)length * (int64_t)sizeof(Instruction) / 8;
        parser->kernel.code.count = first;
        parser->jumps.count = first_jump;
        parser->label = label;
    }
    for (int64_t i = 1; i < count && length > 0; i++)
        copy_code(parser, first, length, first_jump, jump_count);
}

static void parse_block(Parser *parser) {
    Scope *outer = parser->scope;
    int64_t local_top = parser->local_top;
    enter_nesting(parser, lexer_take(&parser->lexer));
    open_scope(parser, outer);
    parse_statements(parser, '}');
    lexer_expect(&parser->lexer, '}', "'}'");
    parser->scope = outer;
    parser->local_top = local_top;
    parser->nesting--;
}

static void parse_directive(Parser *parser) {
    enum { REPEAT, REGISTERS, LOCATION, PRAGMA };
    static const char *const known[] = {".rept", ".reg", ".loc", ".pragma", ".endr", NULL};
    Lexer *lexer = &parser->lexer;
    if (at_variable(parser)) {
        parse_variables(parser);
        return;
    }
    Span word = lexer_take(lexer);
    switch (names_choose_word(parser->errors, word, "directive", known)) {
    case REPEAT: parse_repeat(parser, word); break;
    case REGISTERS: declare_registers(parser); break;
    case LOCATION: parse_location(parser); break;
    case PRAGMA: lexer_take_operand(lexer); break;
    default: error_raise(parser->errors, word, "this .endr has no .rept");
    }
}

/* statement = label ":" | "{" statement* "}" | directive | instruction | ";"
 * Stops at the token kind `until`, of which a directive means ".endr". */
void parse_statements(Parser *parser, char until) {
    Lexer *lexer = &parser->lexer;
    while (lexer->kind != TOKEN_END) {
        if (lexer->kind == until && (until != TOKEN_DIRECTIVE || span_is(lexer->token, ".endr")))
            return;
        if (lexer_accept(lexer, ';'))
            continue;
        if (lexer->kind == '{')
            parse_block(parser);
        else if (lexer->kind == TOKEN_DIRECTIVE)
            parse_directive(parser);
        else if (lexer->kind == TOKEN_WORD && lexer_peek(lexer) == ':')
            parse_label(parser);
        else
            parse_instruction(parser);
    }
}

void resolve_jumps(Parser *parser) {
    Instruction *code = parser->kernel.code.items;
    int end = parser->kernel.code.count;
    EACH (const Jump, jump, parser->jumps) {
        const Name *label = FIND_IN_SCOPES(jump->scope, labels, jump->label);
        if (!label) {
            Nearest nearest = {.typed = jump->label};
            for (const Scope *scope = jump->scope; scope; scope = scope->parent)
                nearest_offer_all(&nearest, &scope->labels);
            error_raise(parser->errors, jump->label, "there is no label '%.*s'%s",
                        QUOTE(jump->label), nearest_hint(&nearest).text);
        }
        code[jump->pc].target = (int)label->value;
        if (label->value < end)
            code[label->value].label = label->name;
    }
    for (int pc = 0; pc < end; pc++)
        if (code[pc].target < 0)
            code[pc].target = end;
}
