#include "scenario/breakpoint.h"

#include "base/expr.h"
#include "simt/inspect/condition_lanes.h"

#include <ctype.h>

const char *const BREAKPOINT_NAMES[BREAK_NONE] = {"line", "divergence", "barrier",
                                                  "empty issue slot"};

/* Takes a leading word off the text, if it is there. */
static bool take_word(Span *text, const char *word) {
    int length = (int)strlen(word);
    if (text->length <= length || strncmp(text->at, word, length) != 0 ||
        isalpha((unsigned char)text->at[length]))
        return false;
    *text = span_trim(span_between(*text, text->at + length, span_end(*text)));
    return true;
}

static void read_line(ErrorContext *errors, Span text, const Names *params, Breakpoint *at) {
    const char *word = span_find(text, " if");
    if (word) {
        at->condition = span_trim(span_between(text, word + strlen(" if"), span_end(text)));
        text = span_trim(span_between(text, text.at, word));
    }
    if (span_find(text, ":"))
        at->file = span_cut(&text, ":");
    text = span_trim(text);
    if (!params->count && !(text.length && isdigit((unsigned char)*text.at)))
        error_raise(errors, text,
                    "expected a line and maybe a condition, as in '15 if row == 99', or "
                    "'divergence' or 'barrier'");
    at->line = (int)expr_in_range(errors, text, params, "line", 1, INT32_MAX);
}

Breakpoint breakpoint_parse(ErrorContext *errors, Span text, const Names *params) {
    Span rest = text, place = span_cut(&rest, ","), time = span_trim(rest);
    Breakpoint at = {.kind = span_is(place, "divergence") ? BREAK_DIVERGENCE
                             : span_is(place, "barrier")  ? BREAK_BARRIER
                                                          : BREAK_LINE,
                     .warp = ANY_WARP,
                     .time = 1};
    if (rest.at && !take_word(&time, "time"))
        error_raise(errors, time, "expected 'time N' after the comma");
    if (rest.at)
        at.time = expr_in_range(errors, time, params, "time", 1, INT32_MAX);
    take_word(&place, "line");
    if (at.kind == BREAK_LINE)
        read_line(errors, place, params, &at);
    return at;
}

int breakpoint_line_of(const Kernel *kernel, int pc) {
    const Instruction *instruction = &kernel->code.items[pc];
    if (kernel->source_lines.count == 0)
        return instruction->line;
    return instruction->source_line < 0 ? 0
                                        : kernel->source_lines.items[instruction->source_line].line;
}

/* A CUDA line has many instructions. A warp comes to such a line once: when it arrives from another
 * line, or jumps back within the line. */
static bool comes_to_line(const BreakpointWatch *watch, const IssueEvent *issue) {
    const Kernel *kernel = watch->kernel;
    int line = watch->breakpoint.line, last_pc = watch->next_pcs[issue->slot] - 1;
    bool stays_on_line = kernel->source_lines.count && last_pc >= 0 && last_pc < issue->pc &&
                         breakpoint_line_of(kernel, last_pc) == line;
    return breakpoint_line_of(kernel, issue->pc) == line && !stays_on_line;
}

static bool meets(const BreakpointWatch *watch, const IssueEvent *issue) {
    switch (watch->breakpoint.kind) {
    case BREAK_LINE: return watch->sites ? watch->lanes != 0 : comes_to_line(watch, issue);
    case BREAK_DIVERGENCE: return issue->diverged;
    case BREAK_BARRIER: return watch->kernel->code.items[issue->pc].effects & SYNCS_BLOCK;
    default: return false;
    }
}

/* The condition is tested before the instruction changes anything. */
static void watch_step(void *context, const Warp *warp,
                       __attribute__((unused)) const LoweredOp *op) {
    BreakpointWatch *watch = context;
    const ConditionNode *condition = watch->sites[warp->top.pc];
    watch->lanes = condition ? condition_true_lanes(condition, warp) : 0;
}

static void watch_issue(void *context, const IssueEvent *issue) {
    BreakpointWatch *watch = context;
    int warp = watch->breakpoint.warp;
    if (watch->is_found || (watch->sm != ANY_SM && issue->sm != watch->sm) ||
        (warp != ANY_WARP && warp != issue->slot))
        return;
    watch->times += meets(watch, issue);
    watch->next_pcs[issue->slot] = issue->pc + 1;
    watch->is_found = watch->times == watch->breakpoint.time;
    if (watch->is_found) {
        watch->issue = *issue;
        watch->lane = lowest_bit(watch->sites ? watch->lanes : issue->lanes);
    }
}

Observer breakpoint_observer(BreakpointWatch *watch) {
    return (Observer){
        .context = watch, .issue = watch_issue, .step = watch->sites ? watch_step : NULL};
}

Phrase breakpoint_text(Breakpoint breakpoint) {
    if (breakpoint.kind != BREAK_LINE)
        return phrase("%s", BREAKPOINT_NAMES[breakpoint.kind]);
    Phrase text = phrase("line %d", breakpoint.line);
    if (breakpoint.file.length)
        phrase_add(&text, " of %.*s", QUOTE(breakpoint.file));
    if (breakpoint.condition.length)
        phrase_add(&text, " with %.*s", breakpoint.condition.length, breakpoint.condition.at);
    return text;
}
