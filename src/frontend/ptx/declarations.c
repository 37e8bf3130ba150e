#include "frontend/ptx/declarations.h"

#include "frontend/ptx/initializers.h"
#include "frontend/ptx/operands.h"
#include "frontend/ptx/scopes.h"
#include "frontend/ptx/subroutines.h"

static const char *const SPACE_DIRECTIVES[] = {".global", ".shared", ".local",
                                               ".const",  ".param",  NULL};

bool ptx_at_variable(const PtxParser *parser) {
    Span token = parser->lexer.token;
    return span_is(token, ".extern") || names_word_index(token, SPACE_DIRECTIVES) >= 0;
}

static void parse_attribute(PtxParser *parser, Lexer *lexer, PtxVariable *variable) {
    Span word = lexer_take(lexer);
    int space = names_word_index(word, SPACE_DIRECTIVES);
    Type type = type_named(span_between(word, word.at + 1, span_end(word)));
    if (space >= 0) {
        /* A second state space, as in ".param .ptr.global", only says where a pointer points. */
        if (!variable->space)
            variable->space = (StateSpace)(SPACE_GLOBAL + space);
    } else if (type) {
        variable->type = type;
    } else if (span_is(word, ".align")) {
        Span bytes = lexer_expect(lexer, TOKEN_NUMBER, "an alignment");
        variable->alignment = expr_in_range(parser->errors, bytes, parser->constants,
                                            "an alignment", 1, MAX_ALIGNMENT);
    } else if (span_is(word, ".v2") || span_is(word, ".v4")) {
        variable->length = word.at[2] - '0';
    } else if (span_is(word, ".extern")) {
        variable->is_extern = true;
    } else if (span_is(word, ".attribute") && lexer->kind == '(') {
        lexer_skip_group(lexer);
    } else if (!span_is(word, ".ptr")) {
        error_raise(parser->errors, word, "a variable of type '%.*s' is not supported",
                    QUOTE(word));
    }
}

static int64_t count_initializers(Lexer lexer) {
    int64_t count = 1;
    for (; lexer.kind != ';' && lexer.kind != TOKEN_END; lexer_take(&lexer))
        count += lexer.kind == ',';
    return count;
}

/* variable = attribute* name ("[" [length] "]")* ["=" initializer] */
PtxVariable ptx_parse_variable(PtxParser *parser, Lexer *lexer) {
    PtxVariable variable = {
        .length = 1, .declaring_scope = parser->scope, .symbol = -1, .parameter = -1};
    variable.is_register = lexer_accept_directive(lexer, ".reg");
    variable.space = variable.is_register ? SPACE_PARAM : SPACE_GENERIC;
    while (lexer->kind == TOKEN_DIRECTIVE)
        parse_attribute(parser, lexer, &variable);
    if (!variable.type || !variable.space)
        lexer_fail(lexer, "a state space and a type");
    variable.name = lexer_expect(lexer, TOKEN_WORD, "a name");
    variable.alignment = MAX(variable.alignment, type_bytes(variable.type));
    while (lexer_accept(lexer, '[')) {
        variable.is_aggregate = true;
        int64_t most = MAX_ARRAY_BYTES / MAX(variable.length, 1);
        variable.length *=
            lexer->kind == ']' ? 0 : ptx_parse_integer(parser, lexer, "a length", 0, most);
        lexer_expect(lexer, ']', "']'");
    }
    if (lexer_accept(lexer, '=')) {
        variable.initializer = *lexer;
        if (variable.length == 0)
            variable.length = count_initializers(*lexer);
        if (lexer->kind == '{')
            lexer_skip_group(lexer);
        else
            lexer_take_operand(lexer);
        variable.initializer_end = lexer->taken;
    }
    return variable;
}

void ptx_declare_variable(PtxParser *parser, PtxVariable variable) {
    ptx_declare_name(parser, &parser->scope->variables, variable.name, parser->variables.count);
    parser->inlining_cost += (int64_t)sizeof variable;
    *APPEND(parser->arena, parser->variables) = variable;
}

void ptx_allocate_local(PtxParser *parser, PtxVariable *variable) {
    Kernel *kernel = &parser->kernel;
    /* A vector access to a parameter may be wider than its declared alignment. */
    variable->offset =
        (uint64_t)round_up(parser->local_top, MAX(variable->alignment, FRAME_ALIGNMENT));
    variable->in_frame = parser->subroutine >= 0;
    parser->local_top = (int64_t)variable->offset + variable_bytes(variable);
    int64_t *most = variable->in_frame ? &kernel->subroutines.items[parser->subroutine].frame_bytes
                                       : &kernel->local_bytes;
    *most = MAX(*most, round_up(parser->local_top, FRAME_ALIGNMENT));
    if (parser->local_top > MAX_LOCAL_BYTES)
        error_raise(parser->errors, variable->name,
                    "a thread's local data is larger than the limit of %s",
                    phrase_bytes(MAX_LOCAL_BYTES).text);
}

void ptx_parse_body_variable(PtxParser *parser) {
    PtxVariable variable = ptx_parse_variable(parser, &parser->lexer);
    if (variable.space == SPACE_LOCAL || variable.space == SPACE_PARAM)
        ptx_allocate_local(parser, &variable);
    ptx_declare_variable(parser, variable);
}

void ptx_parse_module_variable(PtxParser *parser, Linkage linkage) {
    if (span_is(parser->lexer.token, ".local") || span_is(parser->lexer.token, ".param")) {
        ptx_parse_body_variable(parser);
        return;
    }
    PtxVariable variable = ptx_parse_variable(parser, &parser->lexer);
    variable.is_extern |= linkage == LINKAGE_EXTERN;
    /* Each translation unit declares dynamic shared memory for itself, so the name is not
     * linked. */
    bool is_dynamic = variable.is_extern && variable.space == SPACE_SHARED && variable.length == 0;
    PTX_LINK_NAME(parser, variables, variable.name, parser->variables.count,
                  is_dynamic ? LINKAGE_NONE : linkage);
    *APPEND(parser->arena, parser->variables) = variable;
}

PtxVariable *ptx_find_variable(PtxParser *parser, Span name) {
    const Name *found = PTX_FIND_IN_SCOPES(parser->scope, variables, name);
    return found ? &parser->variables.items[found->value] : NULL;
}

/* If a symbol of the variable's name was declared before the PTX was read, as an array in the
 * user's scenario (an INI file that describes a launch) is, that symbol stands in for the variable.
 * The effect is that of the host's cudaMemcpyToSymbol. */
static bool adopt_symbol(PtxParser *parser, PtxVariable *variable, StateSpace space) {
    Symbols *symbols = &parser->kernel.symbols;
    int index = symbols_find(symbols, variable->name);
    if (index < 0 && !demangle_is_function_local(variable->name))
        index = symbols_find(symbols, span_literal(demangle_plain(variable->name).text));
    if (index < 0 || index >= parser->predeclared)
        return false;
    Symbol *array = &symbols->list.items[index];
    if (space == SPACE_SHARED || array->space != space)
        return false;
    int64_t bytes = variable_bytes(variable);
    if (symbol_bytes(array) < bytes)
        error_raise(parser->errors, array->declared,
                    "array '%s' stands for the module's variable of that name, so it needs %s",
                    array->name, phrase_count(bytes, "byte").text);
    variable->symbol = index;
    array->is_constant = variable->space == SPACE_CONST;
    return true;
}

static void add_symbol(PtxParser *parser, PtxVariable *variable) {
    StateSpace space = variable->space == SPACE_SHARED ? SPACE_SHARED : SPACE_GLOBAL;
    if (adopt_symbol(parser, variable, space))
        return;
    if (variable->is_extern || variable->length == 0)
        error_raise(parser->errors, variable->name,
                    "'%.*s' is defined in another module; give the scenario an array of that name",
                    QUOTE(variable->name));
    /* A function that is inlined again declares its variables again, but they keep their
     * symbols. */
    EACH (const Symbol, known, parser->kernel.symbols.list)
        if (known->declared.at == variable->name.at)
            variable->symbol = (int)(known - parser->kernel.symbols.list.items);
    if (variable->symbol >= 0)
        return;
    Symbol symbol = {.declared = variable->name,
                     .space = space,
                     .is_constant = variable->space == SPACE_CONST,
                     .type = variable->type,
                     .length = variable->length};
    variable->symbol =
        symbols_add(parser->errors, &parser->kernel.symbols, symbol, variable->alignment);
    if (variable->initializer.kind == TOKEN_END)
        return;
    PtxScope *user = parser->scope;
    parser->scope = variable->declaring_scope;
    ptx_initialize_variable(parser, variable);
    parser->scope = user;
}

int ptx_hidden_symbol(PtxParser *parser, const char *name, StateSpace space, int64_t bytes) {
    Symbols *symbols = &parser->kernel.symbols;
    int known = symbols_find(symbols, span_literal(name));
    Symbol symbol = {.declared = span_literal(name),
                     .space = space,
                     .is_hidden = true,
                     .type = U8,
                     .length = bytes};
    return known >= 0 ? known : symbols_add(parser->errors, symbols, symbol, FRAME_ALIGNMENT);
}

Operand ptx_variable_address(PtxParser *parser, PtxVariable *variable) {
    Kernel *kernel = &parser->kernel;
    /* Parameters are reached by generic addresses. A function's parameters lie in local memory. */
    if (variable->parameter >= 0)
        return operand_constant(U64, variable->offset | (uint64_t)WINDOW_PARAMETERS << 32);
    if (variable->space == SPACE_LOCAL || variable->space == SPACE_PARAM) {
        Operand address =
            variable->in_frame ? ptx_frame_register(parser) : operand_constant(U64, 0);
        address.value =
            variable->offset | (variable->space == SPACE_PARAM ? space_window(SPACE_LOCAL) : 0);
        return address;
    }
    if (variable->space == SPACE_SHARED && variable->is_extern) {
        kernel->dynamic.declared = variable->name;
        kernel->dynamic.type = variable->type;
        kernel->dynamic_alignment = MAX(kernel->dynamic_alignment, MAX(variable->alignment, 16));
        return ptx_symbol_address(DYNAMIC_SHARED);
    }
    if (variable->symbol < 0)
        add_symbol(parser, variable);
    return ptx_symbol_address(variable->symbol);
}
