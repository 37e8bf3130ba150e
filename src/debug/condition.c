/* A parser by recursive descent, with precedence climbing for the binary operators. */
#include "debug/condition.h"

#include "base/limits.h"
#include "debug/condition_terms.h"
#include "debug/types.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    TermBuilder builder;
    const Kernel *kernel;
    SourceFrame frame;
    const ScopedVariable *variables[MAX_FRAME_VARIABLES];
    int variable_count;
    Span token; /* empty at the end */
    int nesting;
    Span unset;
    const ConditionNode *result;
} ConditionParser;

static const struct {
    const char *text;
    NodeKind kind;
    int precedence;
} OPERATORS[] = {{"||", NODE_OR, 1},          {"&&", NODE_AND, 2},      {"|", NODE_BIT_OR, 3},
                 {"^", NODE_BIT_XOR, 4},      {"&", NODE_BIT_AND, 5},   {"==", NODE_EQUAL, 6},
                 {"!=", NODE_UNEQUAL, 6},     {"<", NODE_LESS, 7},      {">", NODE_GREATER, 7},
                 {"<=", NODE_AT_MOST, 7},     {">=", NODE_AT_LEAST, 7}, {"<<", NODE_SHIFT_LEFT, 8},
                 {">>", NODE_SHIFT_RIGHT, 8}, {"+", NODE_ADD, 9},       {"-", NODE_SUBTRACT, 9},
                 {"*", NODE_MULTIPLY, 10},    {"/", NODE_DIVIDE, 10},   {"%", NODE_REMAINDER, 10}};

/* Each of these has the members x, y and z, whose special registers follow each other. */
static const struct {
    const char *name;
    SpecialRegister x;
} INDICES[] = {{"threadIdx", SPECIAL_TID_X},
               {"blockIdx", SPECIAL_CTAID_X},
               {"blockDim", SPECIAL_NTID_X},
               {"gridDim", SPECIAL_NCTAID_X}};

static bool in_name(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

static const char *token_end(const char *at, const char *end) {
    const char *start = at++;
    bool is_number = isdigit((unsigned char)*start) ||
                     (*start == '.' && at < end && isdigit((unsigned char)*at));
    bool is_hex = end - start > 1 && tolower((unsigned char)start[1]) == 'x';
    while (at < end && (is_number || in_name(*start)) &&
           (in_name(*at) ||
            (is_number && (*at == '.' || (strchr("+-", *at) && !is_hex && strchr("eE", at[-1]))))))
        at++;
    int closing = end - start > 1 && start[1] == '\\' ? 3 : 2;
    if (*start == '\'' && end - start > closing && start[closing] == '\'')
        return start + closing + 1;
    Span pair = {.at = start, .length = end - start >= 2 ? 2 : 0};
    for (size_t i = 0; pair.length && i < COUNT(OPERATORS); i++)
        at = span_equals(pair, OPERATORS[i].text) || span_equals(pair, "->") ? start + 2 : at;
    while (at < end && (*at & 0xc0) == 0x80)
        at++;
    return at;
}

static Span take(ConditionParser *parser) {
    Span taken = parser->token, text = parser->builder.text;
    Span rest = span_trim(span_between(text, span_end(taken), span_end(text)));
    parser->token = rest.length ? span_between(rest, rest.at, token_end(rest.at, span_end(rest)))
                                : span_between(text, span_end(text), span_end(text));
    return taken;
}

static bool accept(ConditionParser *parser, const char *text) {
    bool is_there = span_equals(parser->token, text);
    if (is_there)
        take(parser);
    return is_there;
}

static _Noreturn void fail_expecting(const ConditionParser *parser, const char *what) {
    ErrorContext *errors = parser->builder.errors;
    if (span_equals(parser->token, "="))
        error_raise(errors, parser->token, "a condition compares with '==', not with '='");
    if (!parser->token.length)
        error_raise(errors, parser->token, "expected %s before the end of the condition", what);
    error_raise(errors, parser->token, "expected %s, not '%.*s'", what, QUOTE(parser->token));
}

static void expect(ConditionParser *parser, const char *text) {
    if (!accept(parser, text))
        fail_expecting(parser, phrase("'%s'", text).text);
}

static Span expect_name(ConditionParser *parser, const char *what) {
    if (!span_is_name(parser->token))
        fail_expecting(parser, what);
    return take(parser);
}

static ConditionTerm parse_choice(ConditionParser *parser);

static ConditionTerm parse_number(ConditionParser *parser) {
    Span token = take(parser);
    char *text = span_string(parser->builder.errors->arena, token), *end = NULL;
    errno = 0;
    uint64_t integer = strtoull(text, &end, 0);
    if (!errno && !end[strspn(end, "uUlL")]) {
        bool is_unsigned = strpbrk(end, "uU"), may_be_unsigned = is_unsigned || *text == '0';
        bool is_long = strpbrk(end, "lL") || integer > (may_be_unsigned ? UINT32_MAX : INT32_MAX);
        is_unsigned |= integer > (is_long ? INT64_MAX : INT32_MAX);
        return term_constant(&parser->builder,
                             is_long       ? is_unsigned ? U64 : S64
                             : is_unsigned ? U32
                                           : S32,
                             integer);
    }
    double real = strtod(text, &end);
    bool is_single = *end == 'f' || *end == 'F';
    if (end[is_single] || !strpbrk(text, ".eE"))
        error_raise(parser->builder.errors, token, "'%.*s' is no number", QUOTE(token));
    return term_constant(&parser->builder, is_single ? F32 : F64,
                         f64_bits(is_single ? strtof(text, NULL) : real));
}

static ConditionTerm parse_character(ConditionParser *parser) {
    static const char escapes[] = "0nrt\\'\"", meanings[] = "\0\n\r\t\\'\"";
    Span token = take(parser);
    if (token.at[1] != '\\')
        return term_constant(&parser->builder, S32, (unsigned char)token.at[1]);
    const char *escape = strchr(escapes, token.at[2]);
    if (!escape)
        error_raise(parser->builder.errors, token, "write %.*s as a number", QUOTE(token));
    return term_constant(&parser->builder, S32, (unsigned char)meanings[escape - escapes]);
}

static const ScopedVariable *variable_at(const ConditionParser *parser, int index) {
    const KernelScopes *scopes = parser->kernel->scopes;
    if (index < parser->variable_count)
        return parser->variables[index];
    index -= parser->variable_count;
    return scopes && index < scopes->globals.variables.count
               ? &scopes->globals.variables.items[index]
               : NULL;
}

/* The value of an enumerator of a type that some variable in scope has or holds. */
static const Enumerator *find_enumerator(const DebugType *type, Span name) {
    type = debug_type_innermost(type);
    EACH (const Enumerator, enumerator, type->enumerators)
        if (span_equals(name, enumerator->name))
            return enumerator;
    const Enumerator *found = NULL;
    for (int i = 0; !found && i < type->members.count; i++)
        found = find_enumerator(type->members.items[i].type, name);
    return found;
}

static bool is_declared_here(const ConditionParser *parser, Span name) {
    for (const Scope *scope = parser->frame.scope; scope; scope = scope->parent)
        EACH (const ScopedVariable, variable, scope->variables)
            if (variable->declared->line == parser->frame.line &&
                span_equals(name, variable->declared->name))
                return true;
    return false;
}

/* isnan(x) is x != x, isinf(x) is |x| == infinity, and |x| is x < 0 ? -x : x. */
static ConditionTerm parse_call(ConditionParser *parser, Span name) {
    enum { IS_NAN, IS_INFINITE };
    static const char *const names[] = {"isnan", "isinf", "abs", "fabs", "fabsf", NULL};
    TermBuilder *builder = &parser->builder;
    int function = names_choose_word(builder->errors, name, "function", names),
        nodes_before = builder->nodes;
    ConditionTerm x = term_value(builder, parse_choice(parser)),
                  zero = term_constant(builder, S32, 0);
    expect(parser, ")");
    builder->nodes += 2 * (builder->nodes - nodes_before); /* x is evaluated three times */
    if (function == IS_NAN)
        return term_binary(builder, NODE_UNEQUAL, x, x);
    ConditionTerm is_negative = term_binary(builder, NODE_LESS, x, zero),
                  size = term_choice(builder, is_negative,
                                     term_binary(builder, NODE_SUBTRACT, zero, x), x);
    return function == IS_INFINITE ? term_binary(builder, NODE_EQUAL, size,
                                                 term_constant(builder, F64, f64_bits(INFINITY)))
                                   : size;
}

static ConditionTerm parse_name(ConditionParser *parser) {
    static const char *const axes[] = {"x", "y", "z", NULL};
    TermBuilder *builder = &parser->builder;
    Span name = take(parser);
    Nearest nearest = {.typed = name};
    const ScopedVariable *variable = NULL;
    const Enumerator *enumerator = NULL;
    if (accept(parser, "("))
        return parse_call(parser, name);
    for (int i = 0; (variable = variable_at(parser, i)); i++) {
        const DebugType *type = variable->declared->type;
        if (span_equals(name, variable->declared->name)) {
            VariableLocation location = variable_location(variable, parser->frame.pc);
            parser->unset = location.kind ? parser->unset : name;
            return term_variable(builder, type, location);
        }
        nearest_offer(&nearest, variable->declared->name);
        enumerator =
            enumerator ? enumerator : find_enumerator(type->target ? type->target : type, name);
    }
    for (size_t i = 0; i < COUNT(INDICES); i++) {
        nearest_offer(&nearest, INDICES[i].name);
        if (!span_equals(name, INDICES[i].name))
            continue;
        expect(parser, ".");
        return term_builtin(builder,
                            INDICES[i].x + names_choose_word(builder->errors,
                                                             expect_name(parser, "x, y or z"),
                                                             "member", axes));
    }
    if (span_equals(name, "warpSize"))
        return term_builtin(builder, SPECIAL_WARP_SZ);
    if (enumerator)
        return term_constant(builder, S64, (uint64_t)enumerator->value);
    if (span_equals(name, "true") || span_equals(name, "false") || span_equals(name, "NULL") ||
        span_equals(name, "nullptr"))
        return term_constant(builder, S32, *name.at == 't');
    error_raise(builder->errors, name, "'%.*s' is not in scope%s", QUOTE(name),
                is_declared_here(parser, name) ? " until its line has run, so stop on a later line"
                                               : nearest_hint(&nearest).text);
}

/* primary = number | character | name | "(" choice ")" */
static ConditionTerm parse_primary(ConditionParser *parser) {
    Span token = parser->token;
    if (accept(parser, "(")) {
        ConditionTerm inner = parse_choice(parser);
        expect(parser, ")");
        return inner;
    }
    if (span_is_name(token))
        return parse_name(parser);
    if (token.length >= 3 && *token.at == '\'')
        return parse_character(parser);
    if (!token.length || !isdigit((unsigned char)token.at[*token.at == '.' && token.length > 1]))
        fail_expecting(parser, "a name or a number");
    return parse_number(parser);
}

/* postfix = primary ("[" choice "]" | "." name | "->" name)* */
static ConditionTerm parse_postfix(ConditionParser *parser) {
    TermBuilder *builder = &parser->builder;
    for (ConditionTerm term = parse_primary(parser);;) {
        if (accept(parser, "[")) {
            term = term_dereference(builder,
                                    term_binary(builder, NODE_ADD, term, parse_choice(parser)));
            expect(parser, "]");
        } else if (accept(parser, ".")) {
            term = term_member(builder, term, expect_name(parser, "a member"));
        } else if (accept(parser, "->")) {
            term = term_dereference(builder, term);
            term = term_member(builder, term, expect_name(parser, "a member"));
        } else {
            return term;
        }
    }
}

/* Takes a cast such as "(unsigned char)", and returns its type. NO_TYPE if none is there. */
static Type accept_cast(ConditionParser *parser) {
    static const char *const words[] = {"int",    "signed", "unsigned", "char", "short", "long",
                                        "size_t", "float",  "double",   "bool", NULL};
    static const Type types[] = {NO_TYPE, NO_TYPE, NO_TYPE, S8, S16, S64, U64, F32, F64, PRED};
    Span start = parser->token;
    if (!accept(parser, "(") || names_word_index(parser->token, words) < 0 ||
        !islower((unsigned char)*parser->token.at)) {
        parser->token = start;
        return NO_TYPE;
    }
    Type type = S32;
    bool is_unsigned = false;
    for (int word = 0; (word = names_word_index(parser->token, words)) >= 0;) {
        is_unsigned |= span_equals(take(parser), "unsigned");
        type = types[word] ? types[word] : type;
    }
    expect(parser, ")");
    return is_unsigned && is_signed(type) ? (Type)(type - S8 + U8) : type;
}

/* unary = ("!" | "-" | "+" | "~" | "*" | "&" | cast) unary | postfix */
static ConditionTerm parse_unary(ConditionParser *parser) {
    TermBuilder *builder = &parser->builder;
    if (++parser->nesting > MAX_NESTING)
        error_raise(builder->errors, parser->token, "this nests deeper than the limit of %d",
                    MAX_NESTING);
    Type cast = accept_cast(parser);
    bool has_operator = !cast && parser->token.length == 1 && strchr("!-+~*&", *parser->token.at);
    int sign = has_operator ? *take(parser).at : 0;
    ConditionTerm term = cast || has_operator ? parse_unary(parser) : parse_postfix(parser);
    parser->nesting--;
    switch (sign) {
    case '!': return term_binary(builder, NODE_EQUAL, term, term_constant(builder, S32, 0));
    case '-':
        return term_binary(builder, NODE_MULTIPLY, term, term_constant(builder, S32, UINT64_MAX));
    case '~':
        return term_binary(builder, NODE_BIT_XOR, term, term_constant(builder, S32, UINT64_MAX));
    case '*': return term_dereference(builder, term);
    case '&': return term_address(builder, term);
    default: return cast ? term_cast(builder, cast, term) : term;
    }
}

static ConditionTerm parse_binary(ConditionParser *parser, int least_precedence) {
    ConditionTerm left = parse_unary(parser);
    for (;;) {
        size_t row = 0;
        while (row < COUNT(OPERATORS) && !span_equals(parser->token, OPERATORS[row].text))
            row++;
        if (row == COUNT(OPERATORS) || OPERATORS[row].precedence < least_precedence)
            return left;
        take(parser);
        left = term_binary(&parser->builder, OPERATORS[row].kind, left,
                           parse_binary(parser, OPERATORS[row].precedence + 1));
    }
}

/* choice = binary ["?" choice ":" choice] */
static ConditionTerm parse_choice(ConditionParser *parser) {
    ConditionTerm test = parse_binary(parser, 1);
    if (!accept(parser, "?"))
        return test;
    parser->nesting++;
    ConditionTerm if_true = parse_choice(parser);
    expect(parser, ":");
    ConditionTerm if_false = parse_choice(parser);
    parser->nesting--;
    return term_choice(&parser->builder, test, if_true, if_false);
}

static void parse_whole(ErrorContext *errors, void *context) {
    ConditionParser *parser = context;
    parser->builder.errors = errors;
    take(parser);
    ConditionTerm whole = parse_choice(parser);
    if (parser->token.length)
        fail_expecting(parser, "an operator");
    parser->result = term_value(&parser->builder, whole).node;
}

static void add_names_in_scope(const ConditionParser *parser, Error *error) {
    const KernelScopes *scopes = parser->kernel->scopes;
    const ScopedVariable *variable = NULL;
    Phrase names = {""};
    for (int i = 0; (variable = variable_at(parser, i)); i++)
        phrase_add(&names, "%s, ", variable->declared->name);
    size_t used = strlen(error->message);
    snprintf(error->message + used, sizeof error->message - used,
             "%s In scope%s: %.300sthreadIdx, blockIdx, blockDim, gridDim and warpSize.%s",
             text_ends_with(error->message, "?") ? "" : ".",
             parser->frame.line ? phrase(" on line %d", parser->frame.line).text : "", names.text,
             !scopes           ? " Variables need a build with -G: use --debug, or the key d."
             : scopes->problem ? phrase(" There are no variables: %s.", scopes->problem).text
                               : "");
}

const ConditionNode *condition_parse(ErrorContext *errors, Span text, const Kernel *kernel, int pc,
                                     Span *unset) {
    ConditionParser parser = {.builder.text = text,
                              .kernel = kernel,
                              .frame = source_frame_at(kernel, pc),
                              .token = span_between(text, text.at, text.at)};
    parser.variable_count = source_frame_variables(parser.frame, parser.variables);
    if (!error_try(errors->arena, errors->error, parse_whole, &parser)) {
        add_names_in_scope(&parser, errors->error);
        error_propagate(errors);
    }
    *unset = parser.unset;
    return parser.result;
}
