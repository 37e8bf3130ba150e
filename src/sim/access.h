/* ld, st, atom and red: finds each lane's address, checks it, and moves the values. */
#pragma once

#include "sim/state.h"

typedef struct {
    Cycle ready;
    int passes; /* through the unit */
    bool only_shared;
} Cost;

/* `hold` is that of one pass. After a fault, `access` has no lanes. */
Cost access_memory(const Seat *seat, const Op *op, Set lanes, int64_t hold, Access *access);
