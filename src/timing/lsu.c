#include "timing/lsu.h"

#include "simt/memory/bulk_copy.h"
#include "simt/memory/coalescer_inline.h"
#include "timing/async_copy_waits.h"

/* Times one access of shared memory, each pass of which takes `cycles`. */
INLINE MemoryResponse time_shared(const Sim *sim, BankPasses passes, int64_t cycles,
                                  LineCounts *line) {
    MemoryResponse response = {.passes = passes.with_atomics,
                               .conflicts = passes.with_conflicts - passes.ideal,
                               .atomic_passes = passes.with_atomics - passes.with_conflicts,
                               .ready = sim->grid.state.now +
                                        MAX(sim->ports[CLASS_SHARED].latency, cycles) +
                                        (passes.with_atomics - 1) * cycles};
    lsu_count_shared(line, response.passes, response.conflicts);
    line->atomic_passes += response.atomic_passes;
    return response;
}

VECTORIZED static void queue_atomics(const MemoryRequest *request, const Access *access) {
    AtomicTurns sectors[MAX_LANES];
    for (int i = 0, count = coalesce_atomic_turns(request->device, access, sectors); i < count;
         i++) {
        request->response->sharers = MAX(request->response->sharers, sectors[i].turns);
        hierarchy_queue_atomic(request, sectors[i].address, sectors[i].turns);
    }
}

/* The passes of a global request through L1. One pass looks up one aligned span of lines. With
 * `tag_banks` it can look up that many lines wherever they lie, but such lines spread unevenly over
 * the banks, which costs one pass more. L1 has the same bank conflicts as shared memory. */
INLINE int global_passes(const Sim *sim, const LoweredOp *op, const Access *access,
                         const LineRequests *all) {
    int ways = sim->l1.sets && access->space != SPACE_LOCAL
                   ? bank_passes(&sim->gpu, sim->cached_passes, op, access).with_conflicts
                   : 1;
    if (all->count == 1)
        return ways;
    int spans = 0;
    int most = sim->gpu.tag_banks ? 1 + (int)divide_up(all->count, sim->gpu.tag_banks) : all->count;
    int shift = sim->gpu.memory.pass_bytes
                    ? MAX(0, lowest_bit(sim->gpu.memory.pass_bytes) - sim->device->line_shift)
                    : -1;
    for (int i = 0; i < all->count && spans < most && shift >= 0; i++) {
        int earlier = i - 1;
        while (earlier >= 0 && all->items[earlier].line >> shift != all->items[i].line >> shift)
            earlier--;
        spans += earlier < 0;
    }
    return MAX(spans, ways);
}

INLINE void time_global(Sim *sim, Sm *sm, const WarpSlot *slot, const LoweredOp *op,
                        const Access *access, StateSpace space, int64_t interval, LineCounts *line,
                        MemoryResponse *response) {
    const Modifiers *modifiers = &op->instruction->modifiers;
    LineRequests all;
    all.highest = all.count = 0;
    /* For the caches, local memory lies at the generic addresses of shared memory. Those are free,
     * as shared memory is never cached. */
    if (space == SPACE_LOCAL)
        coalesce_local(sim->device, access,
                       space_window(SPACE_SHARED) + warp_slot_id(sim, sm, slot) *
                                                        sim->grid.warp_size * sim->grid.local_bytes,
                       &all);
    else
        coalesce_global(sim->device, access, &all);
    response->passes = global_passes(sim, op, access, &all);
    Cycle start = sim->grid.state.now + (response->passes - 1) * interval;
    MemoryRequest request = {.device = sim->device,
                             .traffic = &sim->timing->counters.traffic,
                             .sm = sm->index,
                             .l1 = sm->l1,
                             .loads = access->loads,
                             .stores = access->stores,
                             .through_l1 = sim->l1.sets && !(access->loads && access->stores) &&
                                           !is_volatile(modifiers) && !modifiers->skips_l1,
                             .allocates_in_l1 = sim->l1.sets && space == SPACE_LOCAL,
                             .start = sim->device_cycle_at_launch + start,
                             .response = response};
    if (sim->gpu.partial_bytes && !access->loads)
        request.partial_sectors = space == SPACE_LOCAL
                                      ? coalesce_partial_local_sectors(sim->device, access)
                                      : coalesce_partial_sectors(sim->device, access, &all);
    hierarchy_serve(&request, all.items, all.count);
    if (access->loads && access->stores && sim->gpu.atomics.cycles && space == SPACE_GLOBAL) {
        queue_atomics(&request, access);
        line->queued += response->queued;
    }
    if (UNLIKELY(is_volatile(modifiers)) && !access->stores && sim->gpu.poll_cycles &&
        space == SPACE_GLOBAL)
        for (int i = 0; i < all.count; i++)
            hierarchy_queue_poll(&request, all.items[i].line);
    response->moved -= sim->device_cycle_at_launch;
    if (access->stores && space == SPACE_GLOBAL)
        sm->stores_done = MAX(sm->stores_done, response->moved + hierarchy_round_trip(sim->device));
    response->ready = MAX(response->ready - sim->device_cycle_at_launch,
                          MAX(start + interval, sim->grid.state.now + response->port_cycles));
    line->global_requests++;
    line->sectors += response->sectors;
    if (space == SPACE_LOCAL) {
        line->local_requests++;
        line->local_sectors += response->sectors;
    }
    line->bytes_asked += MIN((int64_t)count_bits(access->lanes) * access->bytes,
                             (int64_t)response->sectors << sim->device->sector_shift);
}

/* Times the first `count` accesses. `space` is the state space of all of them, or SPACE_GENERIC if
 * they may differ. */
INLINE IssueCost time_first_accesses(Sim *sim, Sm *sm, const WarpSlot *slot, const LoweredOp *op,
                                     const Accesses *accesses, int count, StateSpace space,
                                     int64_t interval, MemoryResponse *responses) {
    /* A load with no active lane asks nothing of memory. */
    if (count == 0)
        return (IssueCost){.interval = interval,
                           .ready = sim->grid.state.now + interval,
                           .reason = op->op_class == CLASS_SHARED ? STALL_SHARED : STALL_MEMORY};
    IssueCost cost = {
        .interval = 0, .ready = sim->grid.state.now + interval, .reason = STALL_SHARED};
    int64_t shortest = interval;
    interval = sim->gpu.pass_cycles ? sim->gpu.pass_cycles : interval;
    LineCounts *line = &sim->lines[slot->warp.last_pc];
    for (int i = 0; i < count; i++) {
        const Access *access = &accesses->items[i];
        StateSpace its_space = space == SPACE_GENERIC ? access->space : space;
        if (its_space == SPACE_SHARED) {
            responses[i] = time_shared(sim, bank_passes(&sim->gpu, sim->cached_passes, op, access),
                                       interval, line);
        } else {
            time_global(sim, sm, slot, op, access, its_space, interval, line, &responses[i]);
            cost.reason = STALL_MEMORY;
        }
        cost.interval +=
            MAX(responses[i].passes * interval, MAX(responses[i].port_cycles, shortest));
        cost.ready = MAX(cost.ready, responses[i].ready);
    }
    return cost;
}

/* A single access of global or shared memory is worth a specialized function with no loop. */
#define DEFINE_TIMING(name, count, space)                                                          \
    VECTORIZED static IssueCost name(Sim *sim, Sm *sm, const WarpSlot *slot, const LoweredOp *op,  \
                                     const Accesses *accesses, int64_t interval,                   \
                                     MemoryResponse *responses) {                                  \
        return time_first_accesses(sim, sm, slot, op, accesses, count, space, interval,            \
                                   responses);                                                     \
    }
DEFINE_TIMING(time_one_global, 1, SPACE_GLOBAL)
DEFINE_TIMING(time_one_shared, 1, SPACE_SHARED)
DEFINE_TIMING(time_each, accesses->count, SPACE_GENERIC)

/* The texture unit filters at its own rate. The latency of its class includes a hit in L1, so only
 * the rest of that latency comes on top of the memory's. */
static IssueCost time_texture_fetch(Sim *sim, Sm *sm, const WarpSlot *slot, const LoweredOp *op,
                                    const Accesses *accesses, int64_t interval,
                                    MemoryResponse *responses) {
    IssueCost cost = time_each(sim, sm, slot, op, accesses, 1, responses);
    int64_t filtering = sim->l1.sets ? sim->ports[CLASS_TEXTURE].latency - sim->gpu.l1.latency : 0;
    interval = MAX(interval, cost.interval);
    return (IssueCost){.interval = interval,
                       .ready = MAX(cost.ready + MAX(filtering, 0), sim->grid.state.now + interval),
                       .reason = STALL_MEMORY};
}

INLINE bool rewrites_accesses(const Sim *sim) {
    return UNLIKELY(sim->experiment) && sim->experiment->rewrite;
}

/* An experiment changes only a copy, since the fast path goes by the real addresses. */
static const Accesses *rewritten(const Sim *sim, const WarpSlot *slot, const Accesses *accesses,
                                 Accesses *copy) {
    copy->count = accesses->count;
    for (int i = 0; i < accesses->count; i++) {
        copy->items[i] = accesses->items[i];
        sim->experiment->rewrite(sim->experiment->context, &slot->warp, &copy->items[i]);
    }
    return copy;
}

__attribute__((noinline)) static IssueCost
time_rewritten(Sim *sim, Sm *sm, const WarpSlot *slot, const LoweredOp *op,
               const Accesses *accesses, int64_t interval, MemoryResponse *responses) {
    Accesses copy;
    return time_each(sim, sm, slot, op, rewritten(sim, slot, accesses, &copy), interval, responses);
}

IssueCost lsu_time_accesses(Sim *sim, Sm *sm, const WarpSlot *slot, const LoweredOp *op,
                            const Accesses *accesses, int64_t interval, MemoryResponse *responses) {
    StateSpace space = accesses->count == 1 ? accesses->items->space : SPACE_GENERIC;
    return (rewrites_accesses(sim)  ? time_rewritten
            : space == SPACE_GLOBAL ? time_one_global
            : space == SPACE_SHARED ? time_one_shared
                                    : time_each)(sim, sm, slot, op, accesses, interval, responses);
}

Cycle lsu_time_fence(const Sim *sim, const Sm *sm, const WarpSlot *slot) {
    memset(sm->l1.lines, 0, (size_t)(sim->l1.sets * sim->l1.ways) * sizeof(CacheLine));
    return MAX(sim->grid.state.now, MAX(sm->stores_done, slot->latest[STALL_MEMORY])) +
           sim->gpu.fence_cycles;
}

/* Returns the cycle in which the last byte has been moved. */
static Cycle time_bulk_copy(Sim *sim, Sm *sm, const WarpSlot *slot, const LoweredOp *op,
                            BulkCopy copy) {
    bool stores = op->instruction->modifiers.space == SPACE_GLOBAL;
    Accesses piece = {.count = 1};
    Cycle ready = 0;
    for (uint32_t at = 0; at < copy.bytes; at += BULK_PIECE_BYTES) {
        *piece.items = bulk_copy_piece(copy, stores, at);
        MemoryResponse response;
        IssueCost cost = time_one_global(sim, sm, slot, op, &piece, 1, &response);
        ready = MAX(ready, cost.ready);
    }
    return ready;
}

IssueCost lsu_time_other_accesses(Sim *sim, Sm *sm, WarpSlot *slot, const LoweredOp *op,
                                  Bitmask enabled, const Accesses *accesses, int64_t interval,
                                  MemoryResponse *responses) {
    Accesses copy;
    if (rewrites_accesses(sim))
        accesses = rewritten(sim, slot, accesses, &copy);
    if (op->op_class == CLASS_TEXTURE)
        return time_texture_fetch(sim, sm, slot, op, accesses, interval, responses);
    IssueCost cost = time_each(sim, sm, slot, op, accesses, interval, responses);
    if (op->instruction->opcode == OP_cp_async_bulk && !sim->grid.state.outcome)
        EACH_BIT (lane, bulk_copy_lanes(op, enabled)) {
            Cycle ready = time_bulk_copy(sim, sm, slot, op, bulk_copy_of(&slot->warp, op, lane));
            cost.ready = MAX(cost.ready, ready);
        }
    return op->effects & (ASYNC_COPY | MBARRIER) ? async_copy_track(sim, slot, op, accesses, cost)
                                                 : cost;
}
