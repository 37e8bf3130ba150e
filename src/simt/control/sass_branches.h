/* The branches that SASS has and PTX does not. */
#pragma once

#include "simt/warp.h"

/* Runs a call, a return or a jump through a table. SASS manages its own stack and return address,
 * so each lane simply goes to the address in its register. */
void sass_branch_indirect(Warp *warp, const LoweredOp *op, Bitmask enabled);
/* For a branch with a warp-wide condition (if all, if any, if diverged or if converged), returns
 * the lanes that take it. */
Bitmask sass_branch_taken_lanes(const Warp *warp, const LoweredOp *op, Bitmask enabled);
