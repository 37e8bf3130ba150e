/* Tells whether a block can run without the others. */
#pragma once

#include "simt/lower/lower.h"

INLINE bool op_reaches_other_blocks(const LoweredOp *op) {
    return (op->effects & ORDERED_ACROSS_BLOCKS) ||
           (op->polls && !(op->effects & MBARRIER) &&
            op->instruction->modifiers.space != SPACE_SHARED);
}

/* Whether a block may wait for another, or depend on the order in which they run. An atomic whose
 * result nobody reads does neither. */
INLINE bool blocks_communicate(const LoweredCode *code) {
    for (const LoweredOp *op = code->ops; op < code->ops + code->length; op++)
        if (op_reaches_other_blocks(op) && !op->is_reduction)
            return true;
    return false;
}
