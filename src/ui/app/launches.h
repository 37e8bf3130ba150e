/* What the user does with the launches of a CUDA program: choosing, opening, marking and comparing
 * them, and running the program again. */
#pragma once

#include "ui/app/app.h"

/* Goes back from a launch to the screen of the program. */
void app_show_launches(App *app);
/* `row` is numbered as in program_rows.h. */
void app_choose_row(App *app, int row);
/* Opens the chosen launch, unless it is open already. If that fails, a notice says why. */
bool app_open_launch(App *app);
/* Opens the launch of the chosen row: at the moment of the row's problem, if it is one. */
void app_open_row(App *app);
void app_mark_launch(App *app);
/* Compares the chosen launch with the marked one, or else with itself in the program's earlier run.
 * With neither, it marks the launch. */
void app_compare_launches(App *app);
/* Says what has changed, after the program has been run again. */
void app_tell_rerun(App *app);
/* Shows the data at the end of the program's last launch. */
bool app_open_results(App *app);
