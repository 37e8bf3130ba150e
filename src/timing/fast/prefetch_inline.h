/* Has the host's cache fetch what a warp is about to touch. No result depends on it.
 *
 * Each step needs what the step before it fetched: the slot says which op is next, the op says
 * which registers it uses, and the registers hold the addresses of its data. So batch.c takes one
 * step for many warps, and then the next step. */
#pragma once

#include "timing/fast/decode.h"
#include "timing/slot_prefetch.h"

INLINE void prefetch_operands(const Sim *sim, const WarpSlot *slot) {
    const LoweredOp *op = decoded_op_next(sim, slot)->op;
    const char *registers = (const char *)slot + sim->registers_offset;
#pragma GCC unroll 8
    for (size_t i = 0; i < COUNT(op->prefetched); i++) {
        __builtin_prefetch(registers + op->prefetched[i]);
        __builtin_prefetch(registers + op->prefetched[i] + CACHE_LINE);
    }
    __builtin_prefetch(slot->warp.files);
}

INLINE void prefetch_global(const Sim *sim, const Sm *sm, const WarpSlot *slot, uint64_t address) {
    const Allocation *last_allocation = sim->grid.last_allocation[slot->warp.top.pc];
    hierarchy_prefetch_tags(sim->device, sm->index, sm->l1, address);
    if (allocation_holds(last_allocation, address)) {
        __builtin_prefetch(last_allocation->bytes + (address - last_allocation->address));
        __builtin_prefetch(last_allocation->bytes + (address - last_allocation->address) +
                           CACHE_LINE);
    }
}

/* Prefetches what the op needs besides its registers. For an access, the addresses are guessed from
 * its first and last lanes. */
INLINE void prefetch_data(const Sim *sim, const Sm *sm, const WarpSlot *slot, const LoweredOp *op) {
    const Warp *warp = &slot->warp;
    if (!op->is_straight_line) {
        __builtin_prefetch(warp->block);
        __builtin_prefetch(warp->block->barriers);
        __builtin_prefetch(&warp_slot_block(slot)->finish);
        __builtin_prefetch(&warp->at_barrier);
        __builtin_prefetch(&warp->spin);
        __builtin_prefetch(&warp->spin.barriers_reached);
    } else if ((op->effects & MEMORY_REQUEST) && !op->micro_op_count) {
        uint64_t first = warp_read_lane(warp, op->sources[0], 0) + op->instruction->offset,
                 last =
                     warp_read_lane(warp, op->sources[0], VREG_LANES - 1) + op->instruction->offset;
        if (op->op_class == CLASS_GLOBAL) {
            prefetch_global(sim, sm, slot, first);
            if ((first ^ last) >> sim->device->line_shift)
                prefetch_global(sim, sm, slot, last);
        } else if (MAX(first, last) < (uint64_t)sim->grid.shared_bytes) {
            __builtin_prefetch(warp->block->shared + first);
            __builtin_prefetch(warp->block->shared + last);
        }
    }
}
