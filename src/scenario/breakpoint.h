/* A breakpoint names a moment of a run by what happens in it, and not by its cycle. The steps of a
 * lecture stop at breakpoints, and so do `--break` and the visualizer's key `b`. */
#pragma once

#include "base/names.h"
#include "debug/condition.h"
#include "timing/sim.h"

typedef enum {
    BREAK_LINE,
    BREAK_DIVERGENCE,
    BREAK_BARRIER,
    BREAK_EMPTY_SLOT,
    BREAK_NONE
} BreakKind;

extern const char *const BREAKPOINT_NAMES[BREAK_NONE];

enum { ANY_WARP = -1, ANY_SM = -1 };

typedef struct {
    BreakKind kind;
    int line;       /* for BREAK_LINE, as breakpoint_line_of numbers it */
    int warp;       /* the warp slot that must meet the breakpoint, or ANY_WARP */
    int64_t time;   /* 1 for the first time that a warp meets it, 2 for the second, and so on */
    Span file;      /* of the line, or empty for any */
    Span condition; /* that a lane must meet on the line; its `at` is null if there is none */
} Breakpoint;

/* The search for a breakpoint among the issues of a timed run. */
typedef struct {
    Breakpoint breakpoint;
    const Kernel *kernel;
    /* From break_sites_find. If this is null, a line has no condition, and one SM is searched. */
    const ConditionNode *const *sites;
    int sm;                  /* to search on, or ANY_SM */
    int64_t times;           /* how often the breakpoint has been met so far */
    int next_pcs[MAX_WARPS]; /* one past the pc that each warp last issued, or 0 */
    Bitmask lanes;           /* in which the condition has held for the instruction that issues */
    bool is_found;
    IssueEvent issue; /* that was found */
    int lane;         /* the first of it that meets the breakpoint */
} BreakpointWatch;

/* Reads ["line"] [FILE ":"] NUMBER ["if" CONDITION], "divergence" or "barrier", and then maybe
 * ", time" NUMBER. The result points into the text. */
Breakpoint breakpoint_parse(ErrorContext *errors, Span text, const Names *params);
/* The number that the screen shows for an instruction: its CUDA line if the kernel has such lines,
 * and otherwise its line in the kernel's file. 0 if it has none. */
int breakpoint_line_of(const Kernel *kernel, int pc);
/* The observer never finds BREAK_EMPTY_SLOT, which is no issue. */
Observer breakpoint_observer(BreakpointWatch *watch);
/* As in "line 12 with k > 0" or "barrier". */
Phrase breakpoint_text(Breakpoint breakpoint);
