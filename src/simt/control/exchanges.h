/* The values of warp collectives, in two steps: all the lanes that take part offer their values,
 * and then they take their results. collectives.c decides which lanes meet. */
#pragma once

#include "simt/warp.h"

typedef struct {
    Bitmask lanes;      /* the lanes that have offered a value */
    Bitmask true_lanes; /* those that vote true */
    /* The lower and the upper 32 bits of each lane's value. */
    _Alignas(VectorRegister) uint32_t lows[MAX_LANES], highs[MAX_LANES];
} Exchange;

/* Adds lanes that stand at `op`. Before the first offer, only the two masks need to be empty. */
void exchange_offer(Exchange *exchange, const Warp *warp, const LoweredOp *op, Bitmask lanes);
/* Writes the results of lanes that stand at `op`. */
void exchange_take(const Exchange *exchange, const Warp *warp, const LoweredOp *op, Bitmask lanes);

/* Returns the member mask that the op has in one lane, or all lanes if the op has no mask. */
Bitmask collective_member_mask(const Warp *warp, const LoweredOp *op, int lane);
/* Returns the lanes whose member mask leaves themselves out. */
Bitmask collective_excluded_lanes(const Warp *warp, const LoweredOp *op);
/* Finds the lane that each lane of a shuffle reads, which is itself if the lane that it asks for
 * lies outside its segment. Returns the lanes that read another lane which is not both among
 * `present` and in their member mask. */
Bitmask collective_shuffle_sources(const Warp *warp, const LoweredOp *op, Bitmask present,
                                   VectorRegister sources[MAX_LANES / VREG_LANES]);
