/* Runs to a breakpoint. A line is looked for on any SM, and in a program's later launches too. */
#pragma once

#include "ui/app/app.h"

typedef enum {
    BREAK_REACHED,
    BREAK_MISSED,  /* the rest of the run does not meet it */
    BREAK_STOPPED, /* by the user */
    BREAK_REFUSED  /* the breakpoint is wrong, or a launch does not open; there is an error */
} BreakResult;

/* Makes the text, as in "15 if k > 0" or "barrier", the app's breakpoint. */
bool app_set_breakpoint(App *app, Span text, Error *error);
/* Searches from the current cycle on, or with `from_start` from before the first cycle. Unless the
 * breakpoint is refused, a notice tells the result. */
BreakResult app_search_breakpoint(App *app, bool from_start, Error *error);
/* As app_search_breakpoint, with an error on the status line. */
void app_run_to_breakpoint(App *app, bool from_start);
