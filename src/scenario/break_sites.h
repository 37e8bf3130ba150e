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
enum { NO_NEXT_LINE = INT32_MAX };
/* The first line after the breakpoint's on which the kernel has code. */
int break_sites_next_line(const Kernel *kernel, Breakpoint breakpoint);
