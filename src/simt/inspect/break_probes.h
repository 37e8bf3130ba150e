/* Finds the first block in which a breakpoint's condition holds, at nearly the functional engine's
 * full speed. An observer would keep that engine on one thread and off its fast path. So, as a
 * debugger patches a program, we make a copy of the code in which the instructions at the
 * breakpoint have a micro-op that tests the condition. */
#pragma once

#include "simt/inspect/condition_lanes.h"

#include <stdatomic.h>

typedef struct {
    LoweredCode code; /* to run in place of the original */
    bool is_met;      /* read this and `block` only between runs */
    _Atomic int64_t block;
} BreakProbes;

/* `conditions` has a condition or null for each instruction. The code must be PTX. */
BreakProbes *break_probes_insert(Arena *arena, const LoweredCode *code,
                                 const ConditionNode *const *conditions);
/* Forgets the block that was found. */
void break_probes_reset(BreakProbes *probes);
