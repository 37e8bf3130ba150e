/* The picks are sorted into queues by their issue paths (issue_paths_inline.h), while the host
 * fetches their slots (prefetch_inline.h). Instructions whose effects other warps can see go in the
 * ordered queue: their warps first compute what they have deferred, and then issue in the order of
 * the picks. Instructions whose values can be deferred need no order and no registers, and issue
 * last.
 *
 * Say the picks are an add, a load, a product and a store. The load issues, then the store, and
 * then the add and the product. If the load faults, the run ends there: the add still issues, as it
 * was picked first, but the product and the store stay ready. */
#include "timing/fast/batch.h"

#include "timing/fast/deferred.h"
#include "timing/fast/issue_paths_inline.h"
#include "timing/fast/prefetch_inline.h"

typedef struct {
    Sm *sm;
    WarpSlot *slot;
} Pick;

typedef enum { ORDERED, CHAINED, STRAIGHT, QUEUES } QueueName;

typedef struct {
    Pick *ends[QUEUES];
    Pick queues[QUEUES][MAX_PICKS];
    bool needs_general_path;
} Batch;

#define EACH_PICK(pick, batch, queue)                                                              \
    for (const Pick *(pick) = (batch)->queues[queue], *end = (batch)->ends[queue]; (pick) < end;   \
         (pick)++)

INLINE bool has_picks(const Batch *batch, QueueName queue) {
    return batch->ends[queue] > batch->queues[queue];
}

/* An observer must hear of each issue, and near the limit on instructions each must be counted. In
 * both cases every pick takes the general path. */
INLINE void sort_picks(const Sim *sim, const PickList *picks, Batch *restrict batch) {
    static const uint8_t ALL_ORDERED[ISSUE_PATH_COUNT] = {ORDERED},
                         BY_PATH[ISSUE_PATH_COUNT] = {
                             [ISSUE_PATH_CHAINED] = CHAINED, [ISSUE_PATH_STRAIGHT] = STRAIGHT};
    batch->needs_general_path =
        sim->grid.observers ||
        sim->max_instructions - sim->timing->counters.instructions < (int64_t)picks->count;
    const uint8_t *queue_of_path = batch->needs_general_path ? ALL_ORDERED : BY_PATH;
    for (int queue = 0; queue < QUEUES; queue++)
        batch->ends[queue] = batch->queues[queue];
    for (size_t i = 0, count = picks->count; i < count; i++) {
        Sm *sm = picks->sms[i];
        int number = lowest_bit(picks->slots[i]);
        size_t tag = sm->fast.issue_tags[number];
        WarpSlot *slot = warp_slot(sim, sm, number);
        prefetch_slot(sim, slot);
        sm->group_waiters[issue_tag_group(tag)] ^= picks->slots[i];
        *batch->ends[queue_of_path[issue_tag_path(tag)]]++ = (Pick){sm, slot};
    }
}

/* The pick's place among all picks of the cycle. The SM's `first_scheduler` has moved on by now. */
static int turn_of(const Pick *pick) {
    return pick->sm->index * FAST_SCHEDULERS +
           (pick->slot->scheduler - (pick->sm->first_scheduler - 1) + FAST_SCHEDULERS) %
               FAST_SCHEDULERS;
}

/* The run has ended, so the picks from that turn on stay ready. */
static void cut_batch(Sim *sim, Batch *batch, int turn) {
    for (QueueName queue = 0; queue < QUEUES; queue++) {
        while (has_picks(batch, queue) && turn_of(batch->ends[queue] - 1) >= turn) {
            const Pick *pick = --batch->ends[queue];
            pick->sm->ready |= bit(pick->slot->number);
            sim->timing->counters.issue_slots--;
        }
    }
}

/* Computes the deferred values that the ordered picks will read or overwrite, and prefetches their
 * data. */
VECTORIZED static void prepare_ordered(Sim *sim, const Batch *batch) {
    if (sim->fast.overflows_host_cache)
        EACH_PICK (pick, batch, ORDERED)
            prefetch_operands(sim, pick->slot);
    EACH_PICK (pick, batch, ORDERED) {
        WarpSlot *slot = pick->slot;
        const DecodedOp *decoded = decoded_op_next(sim, slot);
        deferred_execute_warp(sim, slot);
        if (decoded->writes_shared) {
            Bitmask block = first_bits(sim->grid.block_warps) << (slot->number - slot->warp.index);
            deferred_execute_warps(sim, pick->sm, pick->sm->fast.with_deferred_loads & block);
        }
        prefetch_data(sim, pick->sm, slot, decoded->op);
    }
}

VECTORIZED static void issue_by_general_path(Sim *sim, Pick pick, const DecodedOp *decoded,
                                             Cycle now) {
    const SmTick tick = FAST_TICK(sim, pick.sm, now);
    WarpSlot *slot = pick.slot;
    issue_begin_turn(&tick, slot, decoded->line);
    issue_end_turn(&tick, slot,
                   issue_instruction(&tick, slot, slot->scheduler,
                                     sim->ports[decoded->op->op_class].items, 0));
}

VECTORIZED static void issue_ordered(Sim *sim, Batch *batch, Cycle now) {
    EACH_PICK (pick, batch, ORDERED) {
        WarpSlot *slot = pick->slot;
        const DecodedOp *decoded = decoded_op_next(sim, slot);
        if (!batch->needs_general_path &&
            issue_tag_path(pick->sm->fast.issue_tags[slot->number]) == ISSUE_PATH_ACCESS) {
            fast_issue_access(&FAST_TICK(sim, pick->sm, now), slot, decoded);
        } else if (issue_within_limit(sim, &slot->warp)) {
            issue_by_general_path(sim, *pick, decoded, now);
        } else {
            cut_batch(sim, batch, turn_of(pick));
            return;
        }
        if (UNLIKELY(sim->grid.state.outcome)) {
            cut_batch(sim, batch, turn_of(pick) + 1);
            return;
        }
    }
}

INLINE void defer_queue(Sim *sim, const Batch *batch, QueueName queue, bool is_sass, Cycle now) {
    const WarpSlot *to_execute[MAX_PICKS], **last = to_execute;
    const DecodedOp *ops = sim->fast.ops;
    EACH_PICK (pick, batch, queue) {
        WarpSlot *slot = pick->slot;
        const DecodedOp *decoded = &ops[slot->warp.top.pc];
        *last = slot;
        last += decoded->ends_deferred_run;
        fast_issue_deferred(&FAST_TICK(sim, pick->sm, now), slot, decoded, queue == CHAINED,
                            is_sass);
    }
    /* A warp whose next instruction cannot be deferred mostly needs its registers a few cycles on,
     * which leaves time to fetch them. */
    for (const WarpSlot **slot = to_execute; sim->fast.overflows_host_cache && slot < last; slot++)
        prefetch_operands(sim, *slot);
    sim->timing->counters.instructions += batch->ends[queue] - batch->queues[queue];
    sim->fast.has_deferred = true;
}

/* Each loop has a function to itself, so that the compiler can keep all its variables in the host's
 * registers. */
#define DEFER(name, queue, is_sass)                                                                \
    VECTORIZED static void name(Sim *sim, const Batch *batch, Cycle now) {                         \
        defer_queue(sim, batch, queue, is_sass, now);                                              \
    }
DEFER(defer_straight, STRAIGHT, false)
DEFER(defer_chained, CHAINED, false)
DEFER(defer_straight_sass, STRAIGHT, true)
DEFER(defer_chained_sass, CHAINED, true)

VECTORIZED static void issue_batch(Sim *sim, const PickList *picks, Cycle now) {
    Batch batch;
    sort_picks(sim, picks, &batch);
    sim->timing->counters.issue_slots += (int64_t)picks->count;
    if (UNLIKELY(sim->grid.state.outcome))
        cut_batch(sim, &batch, 0);
    if (has_picks(&batch, ORDERED)) {
        prepare_ordered(sim, &batch);
        issue_ordered(sim, &batch, now);
    }
    bool is_sass = sim->grid.code.ops->is_sass;
    if (has_picks(&batch, STRAIGHT))
        (is_sass ? defer_straight_sass : defer_straight)(sim, &batch, now);
    if (has_picks(&batch, CHAINED))
        (is_sass ? defer_chained_sass : defer_chained)(sim, &batch, now);
}

void batch_issue(Sim *sim, PickList *picks, Cycle now) {
    issue_batch(sim, picks, now);
    picks->count = 0;
}
