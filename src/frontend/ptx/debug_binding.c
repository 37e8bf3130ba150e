#include "frontend/ptx/debug_binding.h"

#include "debug/location_flow.h"
#include "debug/text_form.h"
#include "debug/types.h"
#include "frontend/ptx/debug_sections.h"
#include "frontend/ptx/declarations.h"
#include "frontend/ptx/scopes.h"
#include "frontend/ptx/subroutines.h"

/* Binding stops when it has visited so many instructions, and the rest has no variables. */
enum { MAX_BINDING_WORK = 1 << 25 };

typedef struct {
    PtxParser *parser;
    Kernel *kernel;
    KernelScopes *scopes;
    const ParsedBody *body; /* that is being bound */
    IntLists predecessors;
    int *first_writes; /* for each register, one past the first instruction that writes it */
    int64_t work;
} Binder;

static void read_own_dwarf(ErrorContext *errors, void *context) {
    PtxModule *module = context;
    Arena *scratch = arena_scratch(errors->arena);
    const char *text = ptx_debug_text(errors, module->text.text, DEBUG_WHOLE);
    for (int i = 0; i < module->text.linked_count; i++)
        text = arena_format(scratch, "%s%s", text,
                            ptx_debug_text(errors, module->text.linked[i], DEBUG_WHOLE));
    Span kept = span_literal(arena_string(errors->arena, text, strlen(text)));
    arena_free(scratch);
    if (kept.length)
        module->text.debug.info = debug_text_read(errors, kept);
}

void ptx_read_debug_info(ErrorContext *errors, PtxModule *module) {
    Error error;
    if (!module->top.kernel.is_debug_build || module->text.debug.info)
        return;
    module->text.debug.load = NULL;
    if (!error_try(errors->arena, &error, read_own_dwarf, module))
        module->debug_problem = arena_format(errors->arena, "%s", error.message);
}

static void name_parameters(Kernel *kernel, const DebugScope *function) {
    if (!debug_parameter(function, kernel->parameters.count - 1) ||
        debug_parameter(function, kernel->parameters.count))
        return;
    for (int i = 0; i < kernel->parameters.count; i++) {
        const DebugVariable *declared = debug_parameter(function, i);
        Parameter *parameter = &kernel->parameters.items[i];
        if (span_is_name(span_literal(declared->name)))
            parameter->label = span_literal(declared->name);
        if (declared->type->kind != DEBUG_POINTER || parameter->bytes != declared->type->bytes)
            continue;
        Type element = debug_type_smallest_number(declared->type->target);
        parameter->element = element ? element : parameter->element;
    }
}

/* Gives the instructions that a range of labels stands for. False if a label is not there. */
static bool find_range(const Binder *binder, LabelRange range, int *first, int *end) {
    const ParsedBody *body = binder->body;
    const Name *from = range.begin.length ? names_find(&body->labels, range.begin) : NULL,
               *to = range.end.length ? names_find(&body->labels, range.end) : NULL;
    *first = from ? MIN((int)from->value, body->end) : body->first;
    *end = to ? MIN((int)to->value, body->end) : body->end;
    return !range.begin.length || (from && to);
}

/* Nothing here may give the kernel a symbol or a register that its code does not use. */
static VariableLocation locate_memory(const Binder *binder, const DebugPlace *place) {
    const Kernel *kernel = binder->kernel;
    PtxVariable *variable = ptx_find_variable(binder->parser, place->name);
    VariableLocation location = {.kind = LOCATION_ADDRESS, .number = (uint64_t)place->number};
    if (variable && (variable->space == SPACE_LOCAL || variable->space == SPACE_PARAM)) {
        Operand address = ptx_variable_address(binder->parser, variable);
        location.number +=
            address.value | (variable->space == SPACE_LOCAL ? space_window(SPACE_LOCAL) : 0);
        location.kind = variable->in_frame ? LOCATION_AT_REGISTER : LOCATION_ADDRESS;
        location.index = address.index;
    } else if (variable && variable->space == SPACE_SHARED && variable->is_extern &&
               kernel->dynamic.declared.at == variable->name.at) {
        location.number += space_window(SPACE_SHARED) + kernel->dynamic_shared;
    } else if (!variable || variable->symbol < 0) {
        location.kind = LOCATION_NONE;
    } else if (variable->space == SPACE_SHARED) {
        location.number +=
            space_window(SPACE_SHARED) + kernel->symbols.list.items[variable->symbol].offset;
    } else {
        location.kind = LOCATION_AT_SYMBOL;
        location.index = variable->symbol;
    }
    return location;
}

static VariableLocation locate(const Binder *binder, const DebugPlace *place) {
    if (place->kind == DEBUG_PLACE_CONSTANT)
        return (VariableLocation){.kind = LOCATION_CONSTANT, .number = (uint64_t)place->number};
    if (place->kind == DEBUG_PLACE_MEMORY)
        return locate_memory(binder, place);
    const Name *reg = PTX_FIND_IN_SCOPES(binder->parser->scope, registers, place->name);
    if (!reg || reg->value < 0 || !binder->first_writes[reg->value])
        return (VariableLocation){.kind = LOCATION_NONE};
    binder->kernel->registers.items[reg->value].holds_variable = true;
    return (VariableLocation){.kind = place->kind == DEBUG_PLACE_REGISTER ? LOCATION_REGISTER
                                                                          : LOCATION_AT_REGISTER,
                              .index = (int)reg->value,
                              .number = (uint64_t)place->number};
}

static ScopedVariable bind_variable(Binder *binder, const DebugVariable *declared) {
    ScopedVariable variable = {.declared = declared};
    int length = binder->body->end - binder->body->first;
    bool is_list = false;
    EACH (const DebugPlace, place, declared->places) {
        VariableLocation location = locate(binder, place);
        if (!location.kind || !find_range(binder, place->range, &location.first, &location.end))
            continue;
        if (place->kind == DEBUG_PLACE_REGISTER && !place->range.begin.length)
            location.first = binder->first_writes[location.index];
        is_list |= place->range.begin.length > 0;
        binder->work += 1 + (is_list ? MAX(location.end - location.first, 0) : 0);
        *APPEND(binder->parser->arena, variable.locations) = location;
    }
    binder->work += 1 + (is_list ? length : 0);
    if (binder->work > MAX_BINDING_WORK)
        variable.locations.count = 0;
    else if (is_list)
        location_flow_correct(binder->parser->arena, binder->kernel, &binder->predecessors,
                              &variable, binder->body->first, binder->body->end);
    return variable;
}

static bool is_users_file(const Binder *binder, int number) {
    EACH (const FileNumber, known, binder->body->function->unit->file_numbers)
        if (known->number == number)
            return known->file >= 0;
    return false;
}

/* A library's function gets no scope, but a lambda of the user's may be inlined into it. */
static void bind_scope(Binder *binder, const DebugScope *declared, const Scope *parent,
                       bool is_users) {
    Arena *arena = binder->parser->arena;
    int first = 0, end = 0;
    if (binder->work > MAX_BINDING_WORK || !find_range(binder, declared->range, &first, &end))
        return;
    binder->work += 1 + MAX(end - first, 0);
    is_users = declared->function ? is_users_file(binder, declared->file) : is_users;
    if (is_users) {
        Scope *scope = NEW(arena, Scope, 1);
        *scope = (Scope){.parent = parent,
                         .function = declared->function,
                         .call_line = declared->call_line
                                          ? declared->call_line
                                          : source_frame_at(binder->kernel, first - 1).line};
        for (int i = 0; i < declared->variables.count && binder->work <= MAX_BINDING_WORK; i++) {
            ScopedVariable variable = bind_variable(binder, &declared->variables.items[i]);
            *APPEND(arena, scope->variables) = variable;
        }
        for (int pc = first; pc < end; pc++)
            binder->scopes->of_pc[pc] = scope;
        parent = scope;
    }
    EACH (DebugScope *const, child, declared->children)
        bind_scope(binder, *child, parent, is_users);
}

static void bind_globals(Binder *binder, const DebugInfo *info) {
    binder->body = binder->parser->bodies.items[0];
    binder->parser->scope = binder->body->function->unit->scope;
    EACH (const DebugVariable, declared, info->globals) {
        ScopedVariable variable = bind_variable(binder, declared);
        EACH (VariableLocation, location, variable.locations)
            location->end = binder->kernel->code.count;
        if (variable.locations.count)
            *APPEND(binder->parser->arena, binder->scopes->globals.variables) = variable;
    }
}

/* The bodies are in the order in which they start, so a caller is bound before what it calls. */
static void bind_scopes(PtxParser *parser, const DebugInfo *info, KernelScopes *scopes) {
    Kernel *kernel = &parser->kernel;
    Arena *scratch = arena_scratch(parser->arena);
    if (kernel->subroutines.count)
        scopes->frame_register = ptx_frame_register(parser).index;
    Binder binder = {.parser = parser,
                     .kernel = kernel,
                     .scopes = scopes,
                     .predecessors = flow_predecessors(scratch, kernel),
                     .first_writes = NEW(scratch, int, kernel->registers.count)};
    for (int pc = kernel->code.count; pc-- > 0;)
        EACH (const Operand, result, kernel->code.items[pc].results)
            if (result->kind == OPERAND_REGISTER)
                binder.first_writes[result->index] = pc + 1;
    EACH (ParsedBody *const, each, parser->bodies) {
        ParsedBody *body = *each;
        const DebugScope *function = debug_function_named(info, body->function->name);
        body->end = MIN(body->end, kernel->code.count);
        binder.body = body;
        parser->scope = body->scope;
        if (function && body->first < body->end)
            bind_scope(&binder, function, scopes->of_pc[body->first], false);
    }
    bind_globals(&binder, info);
    arena_free(scratch);
}

void ptx_bind_debug_info(PtxParser *parser, const PtxModule *module) {
    Kernel *kernel = &parser->kernel;
    const DebugInfo *info = module->text.debug.info;
    kernel->debug = &module->text.debug;
    name_parameters(kernel, debug_function_named(info, kernel->entry));
    if (!kernel->is_debug_build || !parser->bodies.count)
        return;
    KernelScopes *scopes = NEW(parser->arena, KernelScopes, 1);
    *scopes = (KernelScopes){.of_pc = NEW(parser->arena, const Scope *, kernel->code.count),
                             .frame_register = -1,
                             .problem = module->debug_problem};
    kernel->scopes = scopes;
    if (info)
        bind_scopes(parser, info, scopes);
    else if (!scopes->problem)
        scopes->problem = "the PTX has no debug information";
}
