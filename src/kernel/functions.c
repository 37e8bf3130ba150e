/* A PTX module: its functions, its kernels, and calls, which are expanded in place. */
#include "kernel/parser.h"

static Lexer take_group(Lexer *lexer, char open) {
    Lexer start = *lexer;
    if (lexer->kind != open)
        return (Lexer){0};
    lexer_skip_group(lexer);
    return start;
}

static void parse_tuning(Parser *parser, Function *function) {
    static const char *const known[] = {".maxntid", ".reqntid",  ".minnctapersm", ".maxnctapersm",
                                        ".maxnreg", ".noreturn", ".pragma",       NULL};
    Lexer *lexer = &parser->lexer;
    bool limits_threads = choose_word(parser->loader, lexer_take(lexer), "directive", known) < 2;
    int64_t product = 1;
    if (lexer_accept(lexer, TOKEN_STRING))
        lexer_accept(lexer, ';');
    while (lexer->kind == TOKEN_NUMBER) {
        product *= expr_in_range(parser->loader, lexer_take(lexer), parser->kernel->params,
                                 "this number", 1, INT32_MAX / product);
        lexer_accept(lexer, ',');
    }
    if (limits_threads)
        function->most_threads = product;
}

/* function = (".entry" | ".func" ["(" results ")"]) name ["(" parameters ")"] tuning* (body | ";")
 */
static void parse_function(Parser *parser, bool is_entry) {
    Lexer *lexer = &parser->lexer;
    Function function = {.is_entry = is_entry, .results = take_group(lexer, '(')};
    function.name = lexer_expect(lexer, TOKEN_WORD, "the function's name");
    function.parameters = take_group(lexer, '(');
    while (lexer->kind == TOKEN_DIRECTIVE && (is_entry || span_is(lexer->token, ".noreturn")))
        parse_tuning(parser, &function);
    function.body = take_group(lexer, '{');
    if (function.body.kind == TOKEN_END)
        return;
    function.length = (int)(lexer->taken - function.body.token.at);
    declare_name(parser, &parser->function_names, function.name, parser->functions.count);
    parser->work += (int64_t)sizeof function;
    *APPEND(parser->arena, parser->functions) = function;
}

/* Reads one item at the top of a module, and returns whether there was one. */
bool parse_module_item(Parser *parser) {
    static const char *const linkage[] = {".visible", ".weak", ".common", NULL};
    static const char *const known[] = {".entry",   ".func",         ".file",
                                        ".section", ".address_size", ".version",
                                        ".target",  ".pragma",       NULL};
    Lexer *lexer = &parser->lexer;
    while (lexer->kind == ';' || word_index(lexer->token, linkage) >= 0)
        lexer_take(lexer);
    if (lexer->kind == TOKEN_END)
        return false;
    Lexer ahead = *lexer;
    if (lexer_accept_directive(&ahead, ".extern") && span_is(ahead.token, ".func"))
        *lexer = ahead;
    if (at_variable(parser)) {
        parse_variables(parser);
        return true;
    }
    Span word = lexer_expect(lexer, TOKEN_DIRECTIVE, "a directive, such as .entry");
    switch (choose_word(parser->loader, word, "directive", known)) {
    case 0: parse_function(parser, true); break;
    case 1: parse_function(parser, false); break;
    case 2: parse_file_directive(parser); break;
    case 3:
        lexer_take(lexer);
        take_group(lexer, '{');
        break;
    case 4:
        if (!span_equals(lexer_take(lexer), "64"))
            fail(parser->loader, word, "only 64-bit addresses are supported");
        break;
    default:
        while (!lexer_at_statement_end(lexer) && lexer->kind != TOKEN_DIRECTIVE)
            lexer_take(lexer);
    }
    return true;
}

static bool next_in_list(Lexer *list) {
    if (list->kind == TOKEN_END)
        return false;
    if (lexer_accept(list, '('))
        return list->kind != ')';
    if (list->kind == ')')
        return false;
    lexer_expect(list, ',', "',' or ')'");
    return true;
}

/* The callee's names for the caller's .param variables. */
static void bind_parameters(Parser *parser, Lexer formals, Lexer actuals, const Scope *caller,
                            Span call) {
    for (;;) {
        bool more = next_in_list(&formals);
        if (more != next_in_list(&actuals))
            fail(parser->loader, call, "this call does not match the function's parameters");
        if (!more)
            return;
        Variable formal = parse_variable(parser, &formals);
        Span name = lexer_take(&actuals);
        const Name *found = FIND_IN_SCOPES(caller, variables, name);
        const Variable *actual = found ? &parser->variables.items[found->value] : NULL;
        if (!actual || actual->space != SPACE_PARAM || actual->argument >= 0)
            fail(parser->loader, name, "a call's arguments must be .param variables");
        formal.value = actual->value;
        declare_variable(parser, formal);
    }
}

static void parse_body(Parser *parser, Function *function) {
    Lexer caller = parser->lexer;
    Scope *outer_body = parser->body;
    int first = parser->program.code.count;
    parser->work += function->length;
    parser->body = parser->scope;
    parser->lexer = function->body;
    function->is_running = true;
    lexer_take(&parser->lexer);
    parse_statements(parser, '}');
    function->is_running = false;
    for (int pc = first; pc < parser->program.code.count; pc++)
        if (parser->program.code.items[pc].target == TARGET_RETURN)
            parser->program.code.items[pc].target = parser->program.code.count;
    parser->lexer = caller;
    parser->body = outer_body;
}

static _Noreturn void fail_missing_function(Parser *parser, Span name) {
    const char *why = span_equals(name, "vprintf") ? "printf is not supported"
                      : span_equals(name, "malloc") || span_equals(name, "free")
                          ? "allocation in a kernel is not supported"
                      : span_find(name, "cudaLaunch") || span_find(name, "cudaGetPar") ||
                              span_find(name, "cudaCDP")
                          ? "dynamic parallelism is not supported"
                          : "its code is not in this module";
    fail(parser->loader, name, "cannot call '%s': %s", plain_name(name).text, why);
}

/* call = "call" ["(" results ")" ","] name ["," "(" arguments ")"] */
void parse_call(Parser *parser, Instruction *call) {
    Lexer *lexer = &parser->lexer;
    Lexer results = take_group(lexer, '(');
    lexer_accept(lexer, ',');
    Span name = lexer_expect(lexer, TOKEN_WORD, "a function's name");
    Lexer arguments = lexer_accept(lexer, ',') ? take_group(lexer, '(') : (Lexer){0};
    const Name *found = names_find(&parser->function_names, name);
    if (!found && span_equals(name, "__assertfail")) {
        call->opcode = OP_trap;
        emit(parser, call);
        return;
    }
    if (!found)
        fail_missing_function(parser, name);
    Function *function = &parser->functions.items[found->value];
    if (function->is_running)
        fail(parser->loader, name, "recursion is not supported: '%s' calls itself",
             plain_name(name).text);

    /* The body follows, so a plain call jumps to the next line, and a guarded one past the body. */
    int pc = parser->program.code.count;
    call->reads[READ_GUARD].negated ^= is_guarded(call);
    emit(parser, call);
    Parser before = *parser;
    enter_nesting(parser, name);
    open_scope(parser, parser->module);
    if (results.kind != TOKEN_END)
        bind_parameters(parser, function->results, results, before.scope, name);
    bind_parameters(parser, function->parameters, arguments, before.scope, name);
    parser->repeating = 0;
    parse_body(parser, function);
    parser->program.code.items[pc].target = is_guarded(call) ? parser->program.code.count : pc + 1;
    parser->scope = before.scope;
    parser->local_top = before.local_top;
    parser->location = before.location;
    parser->repeating = before.repeating;
    parser->nesting--;
}

static bool is_named(const Function *function, Span name) {
    Phrase plain = plain_name(function->name);
    const char *colon = strrchr(plain.text, ':');
    return span_equals(name, plain.text) || (colon && span_equals(name, colon + 1));
}

static Function *choose_entry(Parser *parser) {
    Span wanted = parser->kernel->entry;
    const Name *exact = wanted.length ? names_find(&parser->function_names, wanted) : NULL;
    if (exact && parser->functions.items[exact->value].is_entry)
        return &parser->functions.items[exact->value];
    Function *chosen = NULL;
    int matches = 0;
    Phrase all = {""}, matching = {""};
    Nearest nearest = {.typed = wanted};
    for (int i = 0; i < parser->functions.count; i++) {
        Function *function = &parser->functions.items[i];
        if (!function->is_entry)
            continue;
        phrase_add(&all, "%s%s", *all.text ? ", " : "", plain_name(function->name).text);
        nearest_offer(&nearest, plain_name(function->name).text);
        if (wanted.length && !is_named(function, wanted))
            continue;
        phrase_add(&matching, "%s%.*s", matches++ ? ", " : "", function->name.length,
                   function->name.at);
        chosen = function;
    }
    if (matches == 1)
        return chosen;
    Span place = parser->kernel->place;
    if (!*all.text)
        fail(parser->loader, place, "this module has no kernel (no .entry)");
    if (!wanted.length)
        fail(parser->loader, place, "this module has several kernels; choose one with 'entry': %s",
             all.text);
    if (matches > 1)
        fail(parser->loader, wanted, "'%.*s' names several kernels; choose one of %s",
             QUOTE(wanted), matching.text);
    fail(parser->loader, wanted, "there is no kernel called '%.*s' (the module has %s)%s",
         QUOTE(wanted), all.text, nearest_hint(&nearest).text);
}

void parse_entry(Parser *parser) {
    Function *entry = choose_entry(parser);
    parser->program.entry = entry->name;
    parser->program.most_threads = entry->most_threads;
    open_scope(parser, parser->module);
    int first = parser->variables.count;
    for (Lexer list = entry->parameters; next_in_list(&list);) {
        Variable variable = parse_variable(parser, &list);
        variable.argument = parser->program.parameters.count;
        if (variable.argument == MAX_ARGUMENTS)
            fail(parser->loader, variable.name,
                 "this kernel has more parameters than the limit of %d", MAX_ARGUMENTS);
        declare_variable(parser, variable);
        *APPEND(parser->arena, parser->program.parameters) =
            (Parameter){.name = variable.name,
                        .type = variable.type,
                        .bytes = variable.length * type_bytes(variable.type),
                        .is_aggregate = variable.is_aggregate};
    }
    read_mangled_types(&parser->program);
    if (!parser->kernel->unbound)
        bind_arguments(parser, first);
    parse_body(parser, entry);
    trace_pointers(parser);
    if (!parser->kernel->unbound)
        check_pointers(parser);
}
