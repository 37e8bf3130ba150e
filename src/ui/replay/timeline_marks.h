/* A mark is the letter that shows what a warp does in one cycle, such as L for issuing a load or m
 * for waiting on memory. Each mark is a role of the theme, and ROLE_TEXT stands for no mark. */
#pragma once

#include "timing/sim.h"
#include "ui/canvas/theme.h"

/* The mark for issuing the instruction. */
ThemeRole mark_of_instruction(const Instruction *instruction);
/* The mark of a warp in that state: that of the instruction which it issues, or of its stall. */
ThemeRole mark_of_warp(const Sim *sim, int sm, int slot, WarpState state);
bool mark_is_issue(ThemeRole role);
/* Of two marks, the issue that says more. For example, a memory access says more than
 * arithmetic. */
ThemeRole mark_more_notable(ThemeRole first, ThemeRole second);
