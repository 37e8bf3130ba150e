/* Evaluates the condition of a breakpoint in all lanes of a warp at once. */
#pragma once

#include "debug/condition.h"
#include "simt/warp.h"

/* The warp's active lanes in which the condition holds. It does not hold in a lane that would
 * divide by zero, read where nothing lies, or use a variable that has no value. */
Bitmask condition_true_lanes(const ConditionNode *condition, const Warp *warp);
