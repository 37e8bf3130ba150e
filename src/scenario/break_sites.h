/* Finds the instructions at which a thread comes to a breakpoint's line, and gives each the
 * breakpoint's condition in terms of the variables there. */
#pragma once

#include "debug/condition.h"
#include "scenario/breakpoint.h"

/* Returns a condition or null for each instruction. A breakpoint with no condition has one that
 * always holds. Returns null if the kernel has no code on the line, and raises an error if the
 * condition can be tested nowhere. */
const ConditionNode *const *break_sites_find(ErrorContext *errors, const Kernel *kernel,
                                             Breakpoint breakpoint);
/* Says that the kernel has no code on the line, and names a later line that has some. */
Phrase break_sites_missing_text(const Kernel *kernel, Breakpoint breakpoint);
