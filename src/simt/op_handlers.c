#include "simt/op_handlers.h"

#include "isa/features.h"
#include "isa/matrices.h"
#include "simt/control/collectives.h"
#include "simt/memory/async_copy.h"
#include "simt/memory/bulk_copy.h"
#include "simt/memory/mbarrier.h"
#include "simt/memory/surface_access.h"
#include "simt/memory/texture_fetch.h"
#include "simt/semantics/builtins.h"
#include "simt/semantics/device_printf.h"
#include "simt/semantics/matrix_products.h"
#include "simt/semantics/tensor_cores.h"

/* Asynchronous copies move their values at once, so only the timed engine has anything to wait
 * for. */
static OP_HANDLER(do_nothing) {
}

/* The simulated caches ignore eviction policies, so every policy has the value 0. */
static OP_HANDLER(create_policy) {
    EACH_BIT (lane, enabled)
        warp_write_lane(warp, op->results[0], lane, 0);
}

static OP_HANDLER(stop_at_unmodelled) {
    Span word = op->instruction->text;
    warp_fault(warp, FAULT_INSTRUCTION, lowest_bit(enabled),
               "'%.*s' is not supported: Warploom does not model %s", QUOTE(word),
               feature_unmodelled(word));
}

OpHandler *const OP_HANDLERS[OPCODE_COUNT] = {
    [OP_isspacep] = builtin_isspacep,
    [OP_break] = collective_break,
    [OP_r2ur] = collective_r2ur,
    [OP_createpolicy_fractional] = create_policy,
    [OP_createpolicy_range] = create_policy,
    [OP_createpolicy_cvt] = create_policy,
    [OP_unmodelled] = stop_at_unmodelled,
    [OP_trap] = builtin_trap,
    [OP_brkpt] = builtin_trap,
    [OP_call_assertfail] = builtin_assert_fail,
    [OP_call_vprintf] = device_printf,
    [OP_call_malloc] = builtin_malloc,
    [OP_call_free] = builtin_free,
    [OP_cp_async] = async_copy_to_shared,
    [OP_cp_async_bulk] = bulk_copy_execute,
    [OP_cp_async_commit__group] = do_nothing,
    [OP_cp_async_wait__group] = do_nothing,
    [OP_cp_async_wait__all] = do_nothing,
    [OP_cp_async_mbarrier_arrive] = mbarrier_execute,
    [OP_mbarrier_init] = mbarrier_execute,
    [OP_mbarrier_inval] = mbarrier_execute,
    [OP_mbarrier_arrive] = mbarrier_execute,
    [OP_mbarrier_arrive__drop] = mbarrier_execute,
    [OP_mbarrier_expect__tx] = mbarrier_execute,
    [OP_mbarrier_complete__tx] = mbarrier_execute,
    [OP_mbarrier_test__wait] = mbarrier_execute,
    [OP_mbarrier_try__wait] = mbarrier_execute,
    [OP_mbarrier_pending__count] = mbarrier_read_pending_count,
    [OP_mma] = matrix_product,
    [OP_wmma_mma] = matrix_product,
    [OP_wmma_load_a] = tensor_load_store_fragment,
    [OP_wmma_load_b] = tensor_load_store_fragment,
    [OP_wmma_load_c] = tensor_load_store_fragment,
    [OP_wmma_store_d] = tensor_load_store_fragment,
    [OP_ldmatrix] = tensor_load_store_tiles,
    [OP_stmatrix] = tensor_load_store_tiles,
    [OP_movmatrix] = tensor_movmatrix,
    [OP_tex] = texture_fetch,
    [OP_tld4] = texture_fetch,
    [OP_suld_b] = surface_access,
    [OP_sust_b] = surface_access,
};

void op_handler_run(Warp *warp, const LoweredOp *op, Bitmask enabled, Accesses *accesses) {
    accesses->count = 0;
    warp->sync_done &= ~warp->top.lanes;
    if (!enabled)
        return;
    if ((op->effects & WARP_MATRIX) && enabled != first_bits(MATRIX_LANES))
        warp_fault(warp, FAULT_INSTRUCTION, lowest_bit(enabled),
                   "all %d lanes of a warp must run %s together, and here %d do", MATRIX_LANES,
                   opcode_name(op->instruction->opcode).text, count_bits(enabled));
    else
        OP_HANDLERS[op->instruction->opcode](warp, op, enabled, accesses);
    if (warp->grid->state.outcome)
        accesses->count = 0;
}
