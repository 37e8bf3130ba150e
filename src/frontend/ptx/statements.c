#include "frontend/ptx/statements.h"

#include "frontend/ptx/declarations.h"
#include "frontend/ptx/instruction.h"
#include "frontend/ptx/line_directives.h"
#include "frontend/ptx/operands.h"
#include "frontend/ptx/scopes.h"

void ptx_enter_nesting(PtxParser *parser, Span where) {
    if (++parser->nesting > MAX_NESTING)
        error_raise(parser->errors, where, "this nests deeper than the limit of %d", MAX_NESTING);
}

static void parse_label(PtxParser *parser) {
    Lexer *lexer = &parser->lexer;
    Span name = lexer_take(lexer);
    lexer_take(lexer);
    if (lexer_accept_directive(lexer, ".branchtargets")) {
        ptx_declare_name(parser, &parser->scope->branch_tables, name, parser->branch_tables.count);
        *APPEND(parser->arena, parser->branch_tables) = *lexer;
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
    if (parser->repeat_depth)
        error_raise(parser->errors, name,
                    "label '%.*s' stands inside .rept, so it would be defined more than once",
                    QUOTE(name));
    if (!parser->is_module && !names_find(&parser->scope->labels, name)) {
        ptx_reject_name_in_use(parser, name, "a label");
        if (ptx_find_register(parser, name) >= 0)
            error_raise(parser->errors, name, "'%.*s' is a register, so it cannot also be a label",
                        QUOTE(name));
    }
    ptx_declare_name(parser, &parser->scope->labels, name, parser->kernel.code.count);
    if (parser->inline_frame && parser->inline_frame->body)
        names_set(&parser->inline_frame->body->labels, parser->arena, name,
                  parser->kernel.code.count);
    parser->last_label = parser->kernel.code.count;
    if (!parser->is_module)
        parser->label = name;
}

/* Appends one more copy of the instructions of a .rept, with their pending branches. */
static void copy_code(PtxParser *parser, int first, int length, int first_branch,
                      int branch_count) {
    int shift = parser->kernel.code.count - first;
    for (int i = first_branch; i < first_branch + branch_count; i++) {
        PendingBranch jump = parser->branches.items[i];
        jump.pc += shift;
        *APPEND(parser->arena, parser->branches) = jump;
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
static void parse_repeat(PtxParser *parser, Span directive) {
    if (lexer_at_statement_end(&parser->lexer))
        error_raise(parser->errors, directive, ".rept needs a count");
    int64_t count =
        ptx_parse_integer(parser, &parser->lexer, "the count of .rept", 0, MAX_INSTRUCTIONS);
    int first = parser->kernel.code.count, first_branch = parser->branches.count;
    Span label = parser->label;
    ptx_enter_nesting(parser, directive);
    parser->repeat_depth += count != 1;
    ptx_parse_statements(parser, TOKEN_DIRECTIVE);
    parser->repeat_depth -= count != 1;
    parser->nesting--;
    if (!lexer_accept_directive(&parser->lexer, ".endr"))
        error_raise(parser->errors, directive, "this .rept has no .endr");
    int length = parser->kernel.code.count - first,
        branch_count = parser->branches.count - first_branch;
    if (first + count * length > MAX_INSTRUCTIONS)
        error_raise(parser->errors, directive,
                    "this .rept expands to more instructions than the limit of %s",
                    phrase_number(MAX_INSTRUCTIONS).text);
    if (count == 0) {
        parser->inlining_cost += (int64_t)length * (int64_t)sizeof(Instruction) / 8;
        parser->kernel.code.count = first;
        parser->branches.count = first_branch;
        parser->label = label;
    }
    for (int64_t i = 1; i < count && length > 0; i++)
        copy_code(parser, first, length, first_branch, branch_count);
}

static void parse_block(PtxParser *parser) {
    PtxScope *outer = parser->scope;
    int64_t local_top = parser->local_top;
    ptx_enter_nesting(parser, lexer_take(&parser->lexer));
    ptx_open_scope(parser, outer);
    ptx_parse_statements(parser, '}');
    lexer_expect(&parser->lexer, '}', "'}'");
    parser->scope = outer;
    parser->local_top = local_top;
    parser->nesting--;
}

static void parse_directive(PtxParser *parser) {
    enum { REPEAT, REGISTERS, LOCATION, PRAGMA };
    static const char *const known[] = {".rept", ".reg", ".loc", ".pragma", ".endr", NULL};
    Lexer *lexer = &parser->lexer;
    if (ptx_at_variable(parser)) {
        ptx_parse_body_variable(parser);
        return;
    }
    Span word = lexer_take(lexer);
    switch (names_choose_word(parser->errors, word, "directive", known)) {
    case REPEAT: parse_repeat(parser, word); break;
    case REGISTERS: ptx_declare_registers(parser); break;
    case LOCATION: ptx_parse_loc_directive(parser); break;
    case PRAGMA: lexer_take_operand(lexer); break;
    default: error_raise(parser->errors, word, "this .endr has no .rept");
    }
}

/* statement = label ":" | "{" statement* "}" | directive | instruction | ";" */
void ptx_parse_statements(PtxParser *parser, char until) {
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
            ptx_parse_instruction(parser);
    }
}

void ptx_resolve_branches(PtxParser *parser) {
    Instruction *code = parser->kernel.code.items;
    int end = parser->kernel.code.count;
    EACH (const PendingBranch, jump, parser->branches) {
        const Name *label = PTX_FIND_IN_SCOPES(jump->scope, labels, jump->label);
        if (!label) {
            Nearest nearest = {.typed = jump->label};
            for (const PtxScope *scope = jump->scope; scope; scope = scope->parent)
                nearest_offer_all(&nearest, &scope->labels);
            error_raise(parser->errors, jump->label, "there is no label '%.*s'%s",
                        QUOTE(jump->label), nearest_hint(&nearest).text);
        }
        code[jump->pc].target = (int)label->value;
        if (label->value < end)
            code[label->value].label = label->name;
    }
    EACH (Instruction, instruction, parser->kernel.code)
        if (instruction->target < 0)
            instruction->target = end;
}
