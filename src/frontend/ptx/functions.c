#include "frontend/ptx/functions.h"

#include "frontend/ptx/scopes.h"
#include "frontend/ptx/statements.h"

void ptx_skip_tuning_directive(Lexer *lexer) {
    lexer_take(lexer);
    if (lexer_accept(lexer, TOKEN_STRING))
        lexer_accept(lexer, ';');
    while (lexer_accept(lexer, TOKEN_NUMBER))
        lexer_accept(lexer, ',');
}

/* A compiler ends a declaration with a semicolon at the start of a line, which the lexer takes for
 * a comment. So the next directive may begin another item of the module. */
static bool at_tuning_directive(const Lexer *lexer) {
    static const char *const items[] = {".extern", ".visible", ".weak",    ".common",
                                        ".func",   ".entry",   ".global",  ".const",
                                        ".shared", ".file",    ".section", NULL};
    return lexer->kind == TOKEN_DIRECTIVE && names_word_index(lexer->token, items) < 0;
}

/* function = (".entry" | ".func" ["(" results ")"]) name ["(" parameters ")"] tuning* (body | ";")
 */
void ptx_parse_function(PtxParser *parser, bool is_entry, Linkage linkage) {
    Lexer *lexer = &parser->lexer;
    if (lexer_accept_directive(lexer, ".attribute"))
        lexer_take_group(lexer, '(');
    PtxFunction function = {
        .is_entry = is_entry, .results = lexer_take_group(lexer, '('), .unit = parser->unit};
    function.name = lexer_expect(lexer, TOKEN_WORD, "the function's name");
    function.parameters = lexer_take_group(lexer, '(');
    function.tuning = *lexer;
    while (is_entry ? at_tuning_directive(lexer) : span_is(lexer->token, ".noreturn"))
        ptx_skip_tuning_directive(lexer);
    function.body = lexer_take_group(lexer, '{');
    if (function.body.kind == TOKEN_END) {
        function.is_entry = false;
        linkage = LINKAGE_EXTERN;
    } else {
        function.length = (int)(lexer->taken - function.body.token.at);
    }
    PTX_LINK_NAME(parser, functions, function.name, parser->functions.count, linkage);
    *APPEND(parser->arena, parser->functions) = function;
}

const PtxFunction *ptx_find_function(const PtxParser *parser, Span name) {
    const Name *found = PTX_FIND_IN_SCOPES(parser->scope, functions, name);
    return found ? &parser->functions.items[found->value] : NULL;
}

Operand ptx_function_address(const PtxParser *parser, const PtxFunction *function) {
    int64_t number = function - parser->functions.items;
    return operand_constant(U64, function->length ? FUNCTION_BASE + number * FUNCTION_STEP : 0);
}

bool ptx_next_in_list(Lexer *list) {
    if (list->kind == TOKEN_END)
        return false;
    if (lexer_accept(list, '('))
        return list->kind != ')';
    if (list->kind == ')')
        return false;
    lexer_expect(list, ',', "',' or ')'");
    return true;
}

static ParsedBody *note_body(PtxParser *parser, const PtxFunction *function) {
    if (!parser->kernel.is_debug_build)
        return NULL;
    ParsedBody *body = NEW(parser->arena, ParsedBody, 1);
    *body = (ParsedBody){
        .function = function, .scope = parser->scope, .first = parser->kernel.code.count};
    return *APPEND(parser->arena, parser->bodies) = body;
}

void ptx_parse_body(PtxParser *parser, const PtxFunction *function) {
    Lexer caller = parser->lexer;
    PtxScope *outer_body = parser->body;
    parser->inlining_cost += function->length;
    parser->body = parser->scope;
    const TranslationUnit *outer_text = parser->current_unit;
    parser->current_unit = function->unit;
    parser->lexer = lexer_resume(parser->errors, function->body);
    InlineFrame inline_frame = {.function = function,
                                .caller = parser->inline_frame,
                                .is_called_by_library = parser->location.in_library,
                                .body = note_body(parser, function)};
    parser->inline_frame = &inline_frame;
    lexer_take(&parser->lexer);
    ptx_parse_statements(parser, '}');
    if (inline_frame.body)
        inline_frame.body->end = parser->kernel.code.count;
    parser->inline_frame = inline_frame.caller;
    parser->lexer = caller;
    parser->body = outer_body;
    parser->current_unit = outer_text;
}

void ptx_resolve_returns(PtxParser *parser, int first, int target) {
    for (int pc = first; pc < parser->kernel.code.count; pc++)
        if (parser->kernel.code.items[pc].target == TARGET_RETURN)
            parser->kernel.code.items[pc].target = target;
}
