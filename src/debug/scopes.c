#include "debug/scopes.h"

SourceFrame source_frame_at(const Kernel *kernel, int pc) {
    if (pc < 0 || pc >= kernel->code.count)
        return (SourceFrame){0};
    int source_line = kernel->code.items[pc].source_line;
    return (SourceFrame){.scope = kernel->scopes ? kernel->scopes->of_pc[pc] : NULL,
                         .pc = pc,
                         .line =
                             source_line < 0 ? 0 : kernel->source_lines.items[source_line].line};
}

const Scope *source_frame_function(SourceFrame frame) {
    const Scope *scope = frame.scope;
    while (scope && !scope->function)
        scope = scope->parent;
    return scope;
}

SourceFrame source_frame_caller(SourceFrame frame) {
    const Scope *function = source_frame_function(frame);
    return function ? (SourceFrame){.scope = function->parent,
                                    .pc = frame.pc,
                                    .line = function->call_line}
                    : (SourceFrame){0};
}

VariableLocation variable_location(const ScopedVariable *variable, int pc) {
    EACH (const VariableLocation, location, variable->locations)
        if (pc >= location->first && pc < location->end)
            return *location;
    return (VariableLocation){.kind = LOCATION_NONE};
}

/* A compiler's scope starts at its brace, but a name starts at its declaration. On the line of the
 * declaration, a variable in memory is there but is not yet set. */
static bool is_declared(const ScopedVariable *variable, SourceFrame frame) {
    const DebugVariable *declared = variable->declared;
    if (!*declared->name)
        return false;
    if (declared->is_parameter || declared->line < frame.line)
        return true;
    return declared->line == frame.line &&
           variable_location(variable, frame.pc).kind != LOCATION_NONE;
}

static bool is_listed(const ScopedVariable *const *list, int count, const char *name) {
    while (count > 0 && strcmp(list[count - 1]->declared->name, name) != 0)
        count--;
    return count > 0;
}

static int order_of(const ScopedVariable *variable) {
    return variable->declared->is_parameter ? 0 : variable->declared->line;
}

/* The scopes are visited from the inside out, so that an inner name hides an outer one. */
int source_frame_variables(SourceFrame frame, const ScopedVariable *list[MAX_FRAME_VARIABLES]) {
    int count = 0;
    for (const Scope *scope = frame.scope; scope; scope = scope->function ? NULL : scope->parent) {
        for (int i = scope->variables.count; i-- > 0 && count < MAX_FRAME_VARIABLES;) {
            const ScopedVariable *variable = &scope->variables.items[i];
            if (!is_declared(variable, frame) || is_listed(list, count, variable->declared->name))
                continue;
            int place = count++;
            for (; place > 0 && order_of(list[place - 1]) >= order_of(variable); place--)
                list[place] = list[place - 1];
            list[place] = variable;
        }
    }
    return count;
}
