/* ld, st, atom and red: finds each lane's address, checks it, and moves the values. */
#pragma once

#include "simt/warp.h"

/* Generic addresses can send the lanes of one instruction to different memories, and a filtered
 * texture is read in up to eight places. */
enum { MAX_ACCESSES = 8 };

struct Accesses {
    int count;
    Access items[MAX_ACCESSES];
};

/* For an op whose operands have their rows. */
void access_plan(Op *op);

/* After a fault there are none. */
INLINE void access_execute(Warp *warp, const Op *op, Set lanes, Accesses *accesses) {
    accesses->count = 0;
    if (lanes)
        op->access(warp, op, lanes, accesses);
}
