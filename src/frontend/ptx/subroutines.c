#include "frontend/ptx/subroutines.h"

#include "frontend/ptx/call_sites.h"
#include "frontend/ptx/declarations.h"
#include "frontend/ptx/emit.h"
#include "frontend/ptx/functions.h"
#include "frontend/ptx/line_directives.h"
#include "frontend/ptx/operands.h"
#include "frontend/ptx/scopes.h"

static const PtxFunction *function_of(const PtxParser *parser, const Subroutine *subroutine) {
    return &parser->functions.items[(subroutine->address - FUNCTION_BASE) / FUNCTION_STEP];
}

bool ptx_is_subroutine(const PtxParser *parser, const PtxFunction *function) {
    EACH (const Subroutine, known, parser->kernel.subroutines)
        if (function_of(parser, known) == function)
            return true;
    return false;
}

void ptx_add_subroutine(PtxParser *parser, const PtxFunction *function) {
    parser->inlining_cost += parser->kernel.subroutines.count;
    if (!ptx_is_subroutine(parser, function))
        *APPEND(parser->arena, parser->kernel.subroutines) = (Subroutine){
            .name = function->name, .address = ptx_function_address(parser, function).value};
}

/* Marks each function whose address is taken: each function that the text names outside a call. */
static void find_pointers_in(PtxParser *parser, Lexer lexer, const PtxScope *scope,
                             const char *end) {
    bool in_call = false;
    for (lexer = lexer_resume(parser->errors, lexer);
         lexer.kind != TOKEN_END && lexer.token.at < end; lexer_take(&lexer)) {
        in_call &= lexer.kind != ';';
        if (lexer.kind != TOKEN_WORD)
            continue;
        in_call |= span_equals(lexer.token, "call") || span_equals(lexer.token, "call.uni");
        const Name *found = in_call ? NULL : PTX_FIND_IN_SCOPES(scope, functions, lexer.token);
        if (found)
            parser->address_taken[found->value] = true;
    }
}

/* Searches the whole module, since a function pointer may come from another kernel. */
static void find_pointers(PtxParser *parser) {
    parser->address_taken = NEW(parser->arena, bool, parser->functions.count);
    EACH (const PtxFunction, function, parser->functions)
        if (function->length)
            find_pointers_in(parser, function->body, function->unit->scope,
                             function->body.token.at + function->length);
    EACH (const PtxVariable, variable, parser->variables)
        if (variable->initializer.kind != TOKEN_END)
            find_pointers_in(parser, variable->initializer, variable->declaring_scope,
                             variable->initializer_end);
}

void ptx_add_possible_callees(PtxParser *parser, const CallParameters *actuals) {
    if (!parser->address_taken)
        find_pointers(parser);
    EACH (const PtxFunction, function, parser->functions) {
        if (!parser->address_taken[function - parser->functions.items] || !function->length ||
            function->is_entry || ptx_is_subroutine(parser, function))
            continue;
        CallParameters formals = ptx_parse_formals(parser, function);
        if (ptx_call_matches(&formals, actuals))
            ptx_add_subroutine(parser, function);
    }
}

Operand ptx_frame_register(PtxParser *parser) {
    return ptx_register_operand(ptx_hidden_register(parser, "stack frame"), U64);
}

void ptx_call_subroutine(PtxParser *parser, Instruction call, Operand address,
                         const CallParameters *actuals) {
    if (++parser->subroutine_calls > MAX_SUBROUTINE_CALLS)
        error_raise(parser->errors, call.text,
                    "more calls are recursive or go through a pointer than the limit of %s",
                    phrase_number(MAX_SUBROUTINE_CALLS).text);
    Call *plan = NEW(parser->arena, Call, 1);
    *plan = (Call){.arguments = actuals->arguments,
                   .caller_bytes = round_up(parser->local_top, FRAME_ALIGNMENT)};
    EACH (const PtxVariable, actual, actuals->all) {
        int64_t bytes = variable_bytes(actual);
        if (actual->in_frame != (parser->subroutine >= 0))
            error_raise(parser->errors, actual->name,
                        "a call's variables must be its function's own");
        *APPEND(parser->arena, plan->passed) = (PassedValue){
            .in_caller = (int64_t)actual->offset, .in_callee = plan->callee_bytes, .bytes = bytes};
        plan->callee_bytes += round_up(bytes, FRAME_ALIGNMENT);
    }
    call.call = plan;
    call.effects |= CALLS;
    call.target = parser->kernel.code.count + 1;
    *APPEND(parser->arena, call.sources) = ptx_frame_register(parser);
    *APPEND(parser->arena, call.sources) = address;
    ptx_append_instruction(parser, call);
}

/* Returns an instruction whose text is the function's closing brace. */
static Instruction closing_instruction(PtxParser *parser, const PtxFunction *function,
                                       Opcode opcode) {
    const char *end = function->body.token.at + function->length;
    Instruction closing = {.indexed_symbol = -1,
                           .target = TARGET_EXIT,
                           .line = function->body.line,
                           .source_line = ptx_current_source_line(parser),
                           .text = span_between(function->body.token, end - 1, end)};
    for (const char *at = function->body.token.at; at < end; at++)
        closing.line += *at == '\n';
    instruction_set_opcode(&closing, opcode);
    return closing;
}

static void parse_subroutine(PtxParser *parser, int index) {
    Kernel *kernel = &parser->kernel;
    const PtxFunction *function = function_of(parser, &kernel->subroutines.items[index]);
    int first = kernel->subroutines.items[index].first = kernel->code.count;
    parser->subroutine = index;
    parser->local_top = 0;
    ptx_open_scope(parser, function->unit->scope);
    CallParameters formals = ptx_parse_formals(parser, function);
    EACH (PtxVariable, formal, formals.all) {
        formal->alignment = FRAME_ALIGNMENT;
        ptx_allocate_local(parser, formal);
    }
    Instruction closing = closing_instruction(parser, function, OP_ret);
    ptx_bind_formals(parser, &closing, &formals);
    ptx_parse_body(parser, function);

    /* If the body ends in an unpredicated ret, that ret becomes the single ret that all others
     * branch to. */
    const Instruction *last = &kernel->code.items[kernel->code.count - 1];
    if (kernel->code.count > MAX(first, parser->last_label) && last->target == TARGET_RETURN &&
        !is_predicated(last))
        closing = kernel->code.items[--kernel->code.count];
    ptx_resolve_returns(parser, first, kernel->code.count);
    ptx_store_register_results(parser, &closing, &formals);
    closing.target = TARGET_EXIT;
    closing.effects |= RETURNS;
    *APPEND(parser->arena, closing.sources) = ptx_frame_register(parser);
    ptx_append_instruction(parser, closing);
}

void ptx_parse_subroutines(PtxParser *parser, const PtxFunction *entry) {
    if (parser->kernel.subroutines.count == 0)
        return;
    ptx_resolve_returns(parser, 0, TARGET_EXIT);
    ptx_append_instruction(parser, closing_instruction(parser, entry, OP_exit));
    for (int index = 0; index < parser->kernel.subroutines.count; index++)
        parse_subroutine(parser, index);
}
