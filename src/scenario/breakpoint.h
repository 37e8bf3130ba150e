/* A breakpoint names a moment of a run by what happens in it, and not by its cycle. The steps of a
 * lecture stop at breakpoints, and so does the visualizer's key `b`. */
#pragma once

#include "timing/sim.h"

typedef enum {
    BREAK_LINE,
    BREAK_DIVERGENCE,
    BREAK_BARRIER,
    BREAK_EMPTY_SLOT,
    BREAK_NONE
} BreakKind;

extern const char *const BREAKPOINT_NAMES[BREAK_NONE];

enum { ANY_WARP = -1 };

typedef struct {
    BreakKind kind;
    int line;       /* for BREAK_LINE, as breakpoint_line_of numbers it */
    int warp;       /* the warp slot that must meet the breakpoint, or ANY_WARP */
    int64_t time;   /* 1 for the first time that a warp meets it, 2 for the second, and so on */
    Span file;      /* of the line, or empty for any */
    Span condition; /* that a lane must meet on the line, or empty */
} Breakpoint;

/* The search for a breakpoint among the issues of one SM. */
typedef struct {
    Breakpoint breakpoint;
    const Kernel *kernel;
    int sm;
    int64_t times;           /* how often the breakpoint has been met so far */
    int next_pcs[MAX_WARPS]; /* one past the pc that each warp last issued, or 0 */
    bool is_found;
    Cycle cycle; /* of the issue that was found */
    int slot;    /* of the warp that was found */
} BreakpointWatch;

/* The number that the screen shows for an instruction: its CUDA line if the kernel has such lines,
 * and otherwise its line in the kernel's file. 0 if it has none. */
int breakpoint_line_of(const Kernel *kernel, int pc);
/* The `issue` function of an Observer whose context is a BreakpointWatch. It never finds
 * BREAK_EMPTY_SLOT, which is no issue. */
void breakpoint_watch_issue(void *context, const IssueEvent *issue);
/* As in "line 12" or "barrier". */
Phrase breakpoint_text(Breakpoint breakpoint);
