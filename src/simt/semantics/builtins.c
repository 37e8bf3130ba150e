#include "simt/semantics/builtins.h"

#include "gpu/heap.h"
#include "simt/memory/addresses.h"
#include "simt/memory/lane_access.h"

#include <inttypes.h>

enum { LONGEST_QUOTE = 200 };

OP_HANDLER(builtin_isspacep) {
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

OP_HANDLER(builtin_trap) {
    const Launch *launch = warp->grid->launch;
    bool may_be_sync = launch->kernel->workspace >= 0 && !launch->may_sync_grid;
    warp_fault(warp, FAULT_TRAP, lowest_bit(enabled),
               "an assertion failed, or the kernel reached a trap%s",
               may_be_sync ? "; grid.sync() traps unless the kernel is launched by "
                             "cudaLaunchCooperativeKernel"
                           : "");
}

OP_HANDLER(builtin_assert_fail) {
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

OP_HANDLER(builtin_malloc) {
    Grid *grid = warp->grid;
    EACH_BIT (lane, enabled) {
        uint64_t address =
            heap_malloc(grid->memory, heap_of(grid), warp_read_lane(warp, op->sources[0], lane));
        grid->state.progress_events += address != 0;
        warp_write_lane(warp, op->results[0], lane, address);
    }
}

OP_HANDLER(builtin_free) {
    Grid *grid = warp->grid;
    EACH_BIT (lane, enabled) {
        uint64_t address = warp_read_lane(warp, op->sources[0], lane);
        grid->state.progress_events += address != 0;
        if (address && heap_free(grid->memory, heap_of(grid), address) < 0)
            warp_fault(warp, FAULT_ADDRESS, lane,
                       "it frees address 0x%" PRIx64 ", which malloc did not give, or which is "
                       "already free",
                       address);
    }
}
