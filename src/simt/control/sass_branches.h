/* The branches that only machine code has. */
#pragma once

#include "simt/warp.h"

/* A call, a return or a jump through a table. The stack and the return address are the code's own
 * business, so each lane just goes to the address that it has. */
void sass_branch_indirect(Warp *warp, const Op *op, Set enabled);
/* The lanes that take a branch which has a mode: all of the path, or none. */
Set sass_branch_taken_lanes(const Warp *warp, const Op *op, Set enabled);
