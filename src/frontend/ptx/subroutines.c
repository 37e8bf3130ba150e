/* The functions that cannot be expanded in place: those that call themselves, and those that are
 * called through a pointer.
 *
 * Each is read once, after the kernel's own code, and ends in a single instruction that returns.
 * Its local variables count from a hidden register, the frame, which a call moves up the thread's
 * stack (simt/control/call_stack.c). A frame starts with the arguments and the results, so a caller
 * can fill it knowing only their sizes. */
#include "frontend/ptx/parser.h"

static const PtxFunction *function_of(const Parser *parser, const Subroutine *subroutine) {
    return &parser->functions.items[(subroutine->address - FUNCTION_BASE) / FUNCTION_STEP];
}

bool is_subroutine(const Parser *parser, const PtxFunction *function) {
    EACH (const Subroutine, known, parser->kernel.subroutines)
        if (function_of(parser, known) == function)
            return true;
    return false;
}

void add_subroutine(Parser *parser, const PtxFunction *function) {
    parser->work += parser->kernel.subroutines.count;
    if (!is_subroutine(parser, function))
        *APPEND(parser->arena, parser->kernel.subroutines) = (Subroutine){
            .name = function->name, .address = function_address(parser, function).value};
}

/* Marks each function that the text names other than in a call. */
static void find_pointers_in(Parser *parser, Lexer lexer, const Scope *scope, const char *end) {
    bool in_call = false;
    for (lexer = lexer_resume(parser->errors, lexer);
         lexer.kind != TOKEN_END && lexer.token.at < end; lexer_take(&lexer)) {
        in_call &= lexer.kind != ';';
        if (lexer.kind != TOKEN_WORD)
            continue;
        in_call |= span_equals(lexer.token, "call") || span_equals(lexer.token, "call.uni");
        const Name *found = in_call ? NULL : FIND_IN_SCOPES(scope, functions, lexer.token);
        if (found)
            parser->has_pointer[found->value] = true;
    }
}

/* In the whole module, since a pointer may come from another kernel. */
static void find_pointers(Parser *parser) {
    parser->has_pointer = NEW(parser->arena, bool, parser->functions.count);
    EACH (const PtxFunction, function, parser->functions)
        if (function->length)
            find_pointers_in(parser, function->body, function->translation->scope,
                             function->body.token.at + function->length);
    EACH (const Variable, variable, parser->variables)
        if (variable->initializer.kind != TOKEN_END)
            find_pointers_in(parser, variable->initializer, variable->home, variable->end);
}

void add_possible_callees(Parser *parser, const Slots *actuals) {
    if (!parser->has_pointer)
        find_pointers(parser);
    for (int i = 0; i < parser->functions.count; i++) {
        const PtxFunction *function = &parser->functions.items[i];
        if (!parser->has_pointer[i] || !function->length || function->is_entry ||
            is_subroutine(parser, function))
            continue;
        Slots formals = parse_formals(parser, function);
        if (slots_match(&formals, actuals))
            add_subroutine(parser, function);
    }
}

Operand frame_register(Parser *parser) {
    return register_operand(hidden_register(parser, "stack frame"), U64);
}

void call_subroutine(Parser *parser, Instruction call, Operand address, const Slots *actuals) {
    if (++parser->subroutine_calls > MAX_SUBROUTINE_CALLS)
        error_raise(parser->errors, call.text,
                    "more calls are recursive or go through a pointer than the limit of %s",
                    phrase_number(MAX_SUBROUTINE_CALLS).text);
    Call *plan = NEW(parser->arena, Call, 1);
    *plan = (Call){.arguments = actuals->arguments,
                   .caller_bytes = round_up(parser->local_top, FRAME_ALIGNMENT)};
    EACH (const Variable, actual, actuals->all) {
        int64_t bytes = variable_bytes(actual);
        if (actual->in_frame != (parser->subroutine >= 0))
            error_raise(parser->errors, actual->name,
                        "a call's variables must be its function's own");
        *APPEND(parser->arena, plan->passed) =
            (PassedValue){(int64_t)actual->offset, plan->callee_bytes, bytes};
        plan->callee_bytes += round_up(bytes, FRAME_ALIGNMENT);
    }
    call.call = plan;
    call.effects |= CALLS;
    call.target = parser->kernel.code.count + 1;
    *APPEND(parser->arena, call.sources) = frame_register(parser);
    *APPEND(parser->arena, call.sources) = address;
    add_instruction(parser, call);
}

/* Stands at the function's closing brace. */
static Instruction closing_instruction(Parser *parser, const PtxFunction *function, Opcode opcode) {
    const char *end = function->body.token.at + function->length;
    Instruction closing = {.array = -1,
                           .target = TARGET_EXIT,
                           .line = function->body.line,
                           .source_line = current_origin(parser),
                           .text = span_between(function->body.token, end - 1, end)};
    for (const char *at = function->body.token.at; at < end; at++)
        closing.line += *at == '\n';
    set_opcode(&closing, opcode);
    return closing;
}

static void parse_subroutine(Parser *parser, int index) {
    Kernel *kernel = &parser->kernel;
    const PtxFunction *function = function_of(parser, &kernel->subroutines.items[index]);
    int first = kernel->subroutines.items[index].first = kernel->code.count;
    parser->subroutine = index;
    parser->local_top = 0;
    open_scope(parser, function->translation->scope);
    Slots formals = parse_formals(parser, function);
    EACH (Variable, formal, formals.all) {
        formal->alignment = FRAME_ALIGNMENT;
        place_local(parser, formal);
    }
    Instruction closing = closing_instruction(parser, function, OP_ret);
    enter_formals(parser, &closing, &formals);
    parse_body(parser, function);

    /* A last ret can be the one that all others lead to. */
    const Instruction *last = &kernel->code.items[kernel->code.count - 1];
    if (kernel->code.count > MAX(first, parser->last_label) && last->target == TARGET_RETURN &&
        !is_predicated(last))
        closing = kernel->code.items[--kernel->code.count];
    resolve_returns(parser, first, kernel->code.count);
    leave_formals(parser, &closing, &formals);
    closing.target = TARGET_EXIT;
    closing.effects |= RETURNS;
    *APPEND(parser->arena, closing.sources) = frame_register(parser);
    add_instruction(parser, closing);
}

void parse_subroutines(Parser *parser, const PtxFunction *entry) {
    if (parser->kernel.subroutines.count == 0)
        return;
    resolve_returns(parser, 0, TARGET_EXIT);
    add_instruction(parser, closing_instruction(parser, entry, OP_exit));
    for (int index = 0; index < parser->kernel.subroutines.count; index++)
        parse_subroutine(parser, index);
}
