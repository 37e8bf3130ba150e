/* Runs ld, st, atom and red: finds each lane's address, checks it, and moves the values. */
#pragma once

#include "simt/warp.h"

/* One instruction can make several accesses: generic addresses can send its lanes to different
 * state spaces, and a filtered texture is read in up to eight places. */
enum { MAX_ACCESSES = 8 };

struct Accesses {
    int count;
    Access items[MAX_ACCESSES];
};

/* Picks the function that runs the op. The op's operands must have their vector registers
 * already. */
void access_plan(LoweredOp *op);

/* Gives each memory instruction its address pattern. The straight lines must have been found. */
void access_assign_patterns(LoweredCode *code);

/* Runs the op in `lanes`, and lists its accesses. After a fault the list is empty. */
INLINE void access_execute(Warp *warp, const LoweredOp *op, Bitmask lanes, Accesses *accesses) {
    accesses->count = 0;
    if (lanes)
        op->access(warp, op, lanes, accesses);
}
