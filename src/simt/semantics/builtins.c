#include "simt/semantics/builtins.h"

#include "gpu/heap.h"
#include "simt/memory/addresses.h"
#include "simt/memory/lane_access.h"

#include <inttypes.h>

enum { LONGEST_QUOTE = 200 };

void builtin_isspacep(Warp *warp, const Op *op, Set enabled, Accesses *accesses) {
    (void)accesses;
    StateSpace wanted = op->instruction->modifiers.space;
    EACH_BIT (lane, enabled) {
        uint64_t address = warp_read_lane(warp, op->sources[0], lane);
        MemoryRegion region = address_resolve(warp, SPACE_GENERIC, address).region;
        bool is_constant =
            allocation_holds(region.allocation, address) && region.allocation->is_constant;
        StateSpace space = is_constant ? SPACE_CONST : region.space;
        /* The PTX ISA puts a kernel's parameters within the window of global memory. */
        warp_write_lane(warp, op->results[0], lane,
                        space == wanted || (space == SPACE_PARAM && wanted == SPACE_GLOBAL));
    }
}

void builtin_trap(Warp *warp, const Op *op, Set enabled, Accesses *accesses) {
    (void)op, (void)accesses;
    const Launch *launch = warp->grid->launch;
    bool may_be_sync = launch->kernel->workspace >= 0 && !launch->may_sync_grid;
    warp_fault(warp, FAULT_TRAP, lowest_bit(enabled),
               "an assertion failed, or the kernel reached a trap%s",
               may_be_sync ? "; grid.sync() traps unless the kernel is launched by "
                             "cudaLaunchCooperativeKernel"
                           : "");
}

void builtin_assert_fail(Warp *warp, const Op *op, Set enabled, Accesses *accesses) {
    (void)accesses;
    int lane = lowest_bit(enabled);
    Span claim = lane_access_peek_text(warp, lane, warp_read_lane(warp, op->sources[0], lane),
                                       LONGEST_QUOTE),
         file = lane_access_peek_text(warp, lane, warp_read_lane(warp, op->sources[1], lane),
                                      LONGEST_QUOTE);
    warp_fault(warp, FAULT_ASSERT, lane, "the assertion `%.*s` failed, at %.*s:%" PRIu32,
               claim.length, claim.at, file.length, file.at,
               (uint32_t)warp_read_lane(warp, op->sources[2], lane));
}

static Allocation *heap_of(const Grid *grid) {
    return memory_nearest(grid->memory, grid->launch->addresses[grid->launch->kernel->heap]);
}

void builtin_malloc(Warp *warp, const Op *op, Set enabled, Accesses *accesses) {
    (void)accesses;
    Grid *grid = warp->grid;
    EACH_BIT (lane, enabled) {
        uint64_t address =
            heap_malloc(grid->memory, heap_of(grid), warp_read_lane(warp, op->sources[0], lane));
        grid->state.changes += address != 0;
        warp_write_lane(warp, op->results[0], lane, address);
    }
}

void builtin_free(Warp *warp, const Op *op, Set enabled, Accesses *accesses) {
    (void)accesses;
    Grid *grid = warp->grid;
    EACH_BIT (lane, enabled) {
        uint64_t address = warp_read_lane(warp, op->sources[0], lane);
        grid->state.changes += address != 0;
        if (address && heap_free(grid->memory, heap_of(grid), address) < 0)
            warp_fault(warp, FAULT_ADDRESS, lane,
                       "it frees address 0x%" PRIx64 ", which malloc did not give, or which is "
                       "already free",
                       address);
    }
}
