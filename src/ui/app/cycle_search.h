/* Finds the cycle in which something happens, and goes there. A negative `direction` looks back,
 * and a positive one looks forward. */
#pragma once

#include "ui/app/app.h"

/* Goes to the next or the previous cycle in which the selected warp changes its state. */
void app_go_to_state_change(App *app, int direction);
/* Goes to the next or the previous cycle in which the selected SM issues. */
void app_go_to_issue(App *app, int direction);
/* Goes back to the issue of the instruction that the selected warp waits for. */
void app_go_to_cause(App *app);
/* Runs forward until the selected SM meets the app's breakpoint, which is no line. Returns whether
 * it does. */
bool app_run_sm_to_breakpoint(App *app);
