#include "scenario/break_sites.h"

#include "isa/flow.h"

typedef struct {
    const Kernel *kernel;
    Span condition, unset;
    int pc;
    const ConditionNode *parsed;
} SiteParse;

static bool is_in_file(const Kernel *kernel, int pc, Span file) {
    int source_line = kernel->code.items[pc].source_line;
    return !file.length ||
           (source_line >= 0 && span_equals(file, kernel->source_lines.items[source_line].file));
}

/* The line of `from` in the function of `pc`. If `from` is in a function that this one calls, that
 * is the line of the call. */
static int line_in_function_of(const Kernel *kernel, int from, int pc) {
    const Scope *function = source_frame_function(source_frame_at(kernel, pc));
    for (SourceFrame frame = source_frame_at(kernel, from); function && frame.scope;
         frame = source_frame_caller(frame))
        if (source_frame_function(frame) == function)
            return frame.line;
    return function ? 0 : breakpoint_line_of(kernel, from);
}

/* A thread comes to a line from another line, or by jumping back. A return from a call continues
 * the line. */
static bool starts_visit(const Kernel *kernel, const IntLists *predecessors, int pc) {
    bool starts =
        !kernel->source_lines.count || predecessors->starts[pc] == predecessors->starts[pc + 1];
    for (int i = predecessors->starts[pc]; i < predecessors->starts[pc + 1]; i++) {
        int from = predecessors->items[i];
        starts |=
            from >= pc || line_in_function_of(kernel, from, pc) != breakpoint_line_of(kernel, pc);
    }
    return starts;
}

static void parse_at_site(ErrorContext *errors, void *context) {
    SiteParse *site = context;
    site->parsed = condition_parse(errors, site->condition, site->kernel, site->pc, &site->unset);
}

/* A line may itself set a variable of the condition, as a function's first line sets its
 * parameters. The site then moves on to where that is done, if no branch lies before. */
static void wait_until_set(Arena *arena, SiteParse *site) {
    const Kernel *kernel = site->kernel;
    SiteParse later = *site;
    Error ignored;
    while ((!site->parsed || site->unset.length) && later.pc + 1 < kernel->code.count &&
           !is_branch(&kernel->code.items[later.pc]) &&
           (breakpoint_line_of(kernel, later.pc) == breakpoint_line_of(kernel, site->pc) ||
            !breakpoint_line_of(kernel, later.pc))) {
        later = (SiteParse){.kernel = kernel, .condition = site->condition, .pc = later.pc + 1};
        if (error_try(arena, &ignored, parse_at_site, &later) && !later.unset.length)
            *site = later;
    }
}

/* A name may be in scope at only some of the sites, as `k` is on the line `for (int k = 0; ...)`.
 * If it is in scope at none, the error is that of the site with the most names. */
const ConditionNode *const *break_sites_find(ErrorContext *errors, const Kernel *kernel,
                                             Breakpoint breakpoint) {
    const ConditionNode **sites = NEW(errors->arena, const ConditionNode *, kernel->code.count);
    IntLists predecessors = flow_predecessors(errors->arena, kernel);
    Error worst = {.line = 0}, error;
    Span unset = {0};
    bool is_usable = false;
    for (int pc = 0; pc < kernel->code.count; pc++) {
        if (breakpoint_line_of(kernel, pc) != breakpoint.line ||
            !is_in_file(kernel, pc, breakpoint.file) || !starts_visit(kernel, &predecessors, pc))
            continue;
        SiteParse site = {.kernel = kernel,
                          .condition =
                              breakpoint.condition.at ? breakpoint.condition : span_literal("1"),
                          .pc = pc};
        if (!error_try(errors->arena, &error, parse_at_site, &site) &&
            strlen(error.message) > strlen(worst.message))
            worst = error;
        wait_until_set(errors->arena, &site);
        sites[site.pc] = site.parsed;
        unset = site.unset.length ? site.unset : unset;
        is_usable |= site.parsed && !site.unset.length;
    }
    if (!is_usable && unset.length)
        error_raise(errors, unset,
                    "'%.*s' has no value on line %d: it is not yet set, or nothing reads it again",
                    QUOTE(unset), breakpoint.line);
    if (!is_usable && *worst.message) {
        *errors->error = worst;
        error_propagate(errors);
    }
    return is_usable ? sites : NULL;
}

int break_sites_next_line(const Kernel *kernel, Breakpoint breakpoint) {
    int next = NO_NEXT_LINE;
    for (int pc = 0; pc < kernel->code.count; pc++)
        if (breakpoint_line_of(kernel, pc) > breakpoint.line &&
            is_in_file(kernel, pc, breakpoint.file))
            next = MIN(next, breakpoint_line_of(kernel, pc));
    return next;
}
