#include "simt/semantics/perform.h"

#include "isa/features.h"
#include "isa/matrices.h"
#include "simt/control/exchange.h"
#include "simt/memory/asynchronous.h"
#include "simt/memory/sampling.h"
#include "simt/semantics/builtins.h"
#include "simt/semantics/printing.h"
#include "simt/semantics/tensor.h"

/* Values are copied at once, so only a clock has anything to wait for. */
static void pass(Warp *warp, const Op *op, Set enabled, Accesses *accesses) {
    (void)warp, (void)op, (void)enabled, (void)accesses;
}

/* The caches here follow no policy, so all policies are the same. */
static void create_policy(Warp *warp, const Op *op, Set enabled, Accesses *accesses) {
    (void)accesses;
    EACH_BIT (lane, enabled)
        set_lane_value(warp, op->results[0], lane, 0);
}

static void stop_at_unmodelled(Warp *warp, const Op *op, Set enabled, Accesses *accesses) {
    (void)accesses;
    Span word = op->instruction->text;
    stop_at_fault(warp, FAULT_INSTRUCTION, lowest_bit(enabled),
                  "'%.*s' is not supported: Warploom does not model %s", QUOTE(word),
                  unmodelled_feature(word));
}

Perform *const PERFORM[OPCODE_COUNT] = {
    [OP_isspacep] = test_space,
    [OP_break] = leave_members,
    [OP_r2ur] = broadcast_uniform,
    [OP_createpolicy_fractional] = create_policy,
    [OP_createpolicy_range] = create_policy,
    [OP_createpolicy_cvt] = create_policy,
    [OP_unmodelled] = stop_at_unmodelled,
    [OP_trap] = trap,
    [OP_brkpt] = trap,
    [OP_call_assertfail] = fail_assertion,
    [OP_call_vprintf] = print,
    [OP_call_malloc] = take_from_heap,
    [OP_call_free] = give_back_to_heap,
    [OP_cp_async] = copy_to_shared,
    [OP_cp_async_bulk] = copy_in_bulk,
    [OP_cp_async_commit__group] = pass,
    [OP_cp_async_wait__group] = pass,
    [OP_cp_async_wait__all] = pass,
    [OP_cp_async_mbarrier_arrive] = use_mbarrier,
    [OP_mbarrier_init] = use_mbarrier,
    [OP_mbarrier_inval] = use_mbarrier,
    [OP_mbarrier_arrive] = use_mbarrier,
    [OP_mbarrier_arrive__drop] = use_mbarrier,
    [OP_mbarrier_expect__tx] = use_mbarrier,
    [OP_mbarrier_complete__tx] = use_mbarrier,
    [OP_mbarrier_test__wait] = use_mbarrier,
    [OP_mbarrier_try__wait] = use_mbarrier,
    [OP_mbarrier_pending__count] = count_pending,
    [OP_mma] = multiply_matrices,
    [OP_wmma_mma] = multiply_matrices,
    [OP_wmma_load_a] = move_fragment,
    [OP_wmma_load_b] = move_fragment,
    [OP_wmma_load_c] = move_fragment,
    [OP_wmma_store_d] = move_fragment,
    [OP_ldmatrix] = move_tiles,
    [OP_stmatrix] = move_tiles,
    [OP_movmatrix] = transpose_tile,
    [OP_tex] = sample_texture,
    [OP_tld4] = sample_texture,
};

void perform(Warp *warp, const Op *op, Set enabled, Accesses *accesses) {
    accesses->count = 0;
    warp->served &= ~warp->path.lanes;
    if (!enabled)
        return;
    if ((op->effects & WHOLE_WARP) && enabled != first_bits(MATRIX_LANES))
        stop_at_fault(warp, FAULT_INSTRUCTION, lowest_bit(enabled),
                      "all %d lanes of a warp must run %s together, and here %d do", MATRIX_LANES,
                      opcode_name(op->instruction->opcode).text, count_bits(enabled));
    else
        PERFORM[op->instruction->opcode](warp, op, enabled, accesses);
    if (warp->grid->state.outcome)
        accesses->count = 0;
}
