/* The schedulers of a plain machine, which is what every recent GPU is. The result is that of
 * scheduler.c, only sooner.
 *
 * A whole GPU's warps overflow the host's cache, so an engine that picks a warp and at once issues
 * from it mostly waits for memory. But here each warp has one scheduler and needs one unit, so no
 * pick depends on what another instruction of that cycle does, only on which unit it takes.
 *
 * So a cycle goes in rounds, which as short loops also suit the host. First every SM finds its
 * ready warps. Then a few at a time pick, from their own few words. The picked warps catch up,
 * while the host fetches what they need (prefetch.h), and issue in the order of the picks. Those
 * whose values can be put off (routes.h) need no order and no registers, and issue last. At the end
 * each SM books its next visit. */
#include "sim/plain.h"

#include "sim/prefetch.h"
#include "sim/routes.h"

enum { BATCH = 32, MOST_PICKS = BATCH + PLAIN_SCHEDULERS };

/* The slots of the first scheduler. */
#define EVERY_FOURTH UINT64_C(0x1111111111111111)

typedef struct {
    Sm *sm;
    WarpSlot *slot;
} Pick;

/* The picks of some SMs, in a queue for each way to issue them. */
typedef enum { ORDERED, STRAIGHT, CHAINED, QUEUES } Queueing;
typedef struct {
    Pick *ends[QUEUES];
    Pick queues[QUEUES][MOST_PICKS];
    int count;
    bool is_watched;
} Batch;

#define EACH_PICK(pick, batch, queue)                                                              \
    for (const Pick *pick = (batch)->queues[queue], *end = (batch)->ends[queue]; pick < end; pick++)

/* An observer must hear of each issue, and near the limit each must be counted, so then no short
 * route is taken. */
INLINE void start_batch(const Sim *sim, Batch *batch) {
    batch->is_watched =
        sim->grid.observers || sim->max_instructions - sim->gpu->counters.instructions < MOST_PICKS;
    batch->count = 0;
    for (int queue = 0; queue < QUEUES; queue++)
        batch->ends[queue] = batch->queues[queue];
}

/* Returns whether the SM is sure to be due in the next cycle. */
INLINE bool pick_warps(const Visit *visit, Batch *restrict batch) {
    const Sim *sim = visit->sim;
    Sm *sm = visit->sm;
    Set ready = sm->ready, picked = 0, last = sm->habit.last;
    for (Set left = ready, served = EVERY_FOURTH << sm->lead; left;
         served = served << 1 | served >> 63) {
        Set own = left & served;
        if (!own)
            continue;
        Set choice = pick(visit, &sm->habit, last & served, own);
        picked |= choice;
        last = (last & ~served) | choice;
        size_t number = (size_t)lowest_bit(choice), booking = sm->bookings[number],
               pool = booking / ROUTE_COUNT;
        Set rivals = sm->wants[pool] ^= choice;
        left ^= own;
        if (pool < (size_t)sim->shared_pools)
            left &= ~rivals;
        WarpSlot *slot = warp_slot(sim, sm, (int)number);
        prefetch_slot(sim, slot);
        Route route = batch->is_watched ? ROUTE_GENERAL : booking % ROUTE_COUNT;
        if (route == ROUTE_STRAIGHT)
            *batch->ends[STRAIGHT]++ = (Pick){sm, slot};
        else if (route == ROUTE_CHAINED)
            *batch->ends[CHAINED]++ = (Pick){sm, slot};
        else
            *batch->ends[ORDERED]++ = (Pick){sm, slot};
    }
    note_picks(visit, &sm->habit, last, picked);
    batch->count += count_bits(picked);
    return end_picks(visit, ready, picked);
}

VECTORIZED static void catch_up_all(Sim *sim, Sm *sm, Set slots) {
    EACH_BIT (number, slots)
        catch_up(sim, warp_slot(sim, sm, number));
    sm->with_deferred_loads &= ~slots;
}

VECTORIZED static void prepare_in_order(Sim *sim, const Batch *batch) {
    if (sim->overflows_cache)
        EACH_PICK(pick, batch, ORDERED)
    prefetch_operands(sim, pick->slot);
    EACH_PICK(pick, batch, ORDERED) {
        WarpSlot *slot = pick->slot;
        const PlainOp *plain = next_plain_op(sim, slot);
        catch_up(sim, slot);
        if (plain->writes_shared) {
            Set block = first_bits(sim->grid.block_warps) << (slot->number - slot->warp.index);
            catch_up_all(sim, pick->sm, pick->sm->with_deferred_loads & block);
        }
        prefetch_data(sim, pick->sm, slot, plain->op);
    }
}

VECTORIZED static void issue_generally(Sim *sim, Pick pick, const PlainOp *plain, Cycle now) {
    const Visit visit = {sim, pick.sm, now, true};
    WarpSlot *slot = pick.slot;
    begin_turn(&visit, slot, plain->line);
    end_turn(&visit, slot,
             issue(&visit, slot, slot->home, sim->ports[plain->op->op_class].items, 0));
}

/* Its place among all picks of the cycle. The lead has moved on by now. */
static int turn_of(const Pick *pick) {
    return pick->sm->index * PLAIN_SCHEDULERS +
           (pick->slot->home - pick->sm->lead + 1 + PLAIN_SCHEDULERS) % PLAIN_SCHEDULERS;
}

/* The run has ended, so the picks from that turn on stay ready. */
static void cut_batch(Batch *batch, int turn) {
    for (int queue = 0; queue < QUEUES; queue++) {
        while (batch->ends[queue] > batch->queues[queue] &&
               turn_of(batch->ends[queue] - 1) >= turn) {
            const Pick *pick = --batch->ends[queue];
            pick->sm->ready |= bit(pick->slot->number);
            batch->count--;
        }
    }
}

VECTORIZED static void issue_in_order(Sim *sim, Batch *batch, Cycle now) {
    EACH_PICK(pick, batch, ORDERED) {
        WarpSlot *slot = pick->slot;
        const PlainOp *plain = next_plain_op(sim, slot);
        bool issues = true;
        if (!batch->is_watched && pick->sm->bookings[slot->number] % ROUTE_COUNT == ROUTE_ACCESS)
            issue_access(&(Visit){sim, pick->sm, now, true}, slot, plain);
        else if ((issues = may_issue_more(sim, &slot->warp)))
            issue_generally(sim, *pick, plain, now);
        if (UNLIKELY(sim->grid.state.outcome)) {
            cut_batch(batch, turn_of(pick) + issues);
            return;
        }
    }
}

INLINE void issue_queue(Sim *sim, const Batch *batch, Queueing queue, bool has_control, Cycle now) {
    const WarpSlot *to_catch_up[MOST_PICKS], **last = to_catch_up;
    EACH_PICK(pick, batch, queue) {
        Route next = issue_deferred(&(Visit){sim, pick->sm, now, true}, pick->slot,
                                    queue == CHAINED ? ROUTE_CHAINED : ROUTE_STRAIGHT, has_control);
        *last = pick->slot;
        last += next < ROUTE_CHAINED;
    }
    /* A warp that must catch up next mostly does so a few cycles on, which is time for a fetch. */
    for (const WarpSlot **slot = to_catch_up; sim->overflows_cache && slot < last; slot++)
        prefetch_operands(sim, *slot);
    sim->gpu->counters.instructions += batch->ends[queue] - batch->queues[queue];
    sim->has_deferred = true;
}

#define ISSUER(name, queue, has_control)                                                           \
    VECTORIZED static void name(Sim *sim, const Batch *batch, Cycle now) {                         \
        issue_queue(sim, batch, queue, has_control, now);                                          \
    }
ISSUER(issue_straight, STRAIGHT, false)
ISSUER(issue_chained, CHAINED, false)
ISSUER(issue_straight_code, STRAIGHT, true)
ISSUER(issue_chained_code, CHAINED, true)

INLINE bool has_picks(const Batch *batch, Queueing queue) {
    return batch->ends[queue] > batch->queues[queue];
}

INLINE void issue_batch(Sim *sim, Batch *batch, Cycle now) {
    bool has_control = sim->grid.code.ops->has_control;
    if (UNLIKELY(sim->grid.state.outcome))
        cut_batch(batch, 0);
    if (has_picks(batch, ORDERED)) {
        prepare_in_order(sim, batch);
        issue_in_order(sim, batch, now);
    }
    if (has_picks(batch, STRAIGHT))
        (has_control ? issue_straight_code : issue_straight)(sim, batch, now);
    if (has_picks(batch, CHAINED))
        (has_control ? issue_chained_code : issue_chained)(sim, batch, now);
    sim->gpu->counters.issue_slots += batch->count;
}

VECTORIZED static void visit_all(Sim *sim, Sm *sms, Set due, Cycle now) {
    Calendar *visits = &sim->gpu->visits[sms->index / 64];
    Set busy = 0, picking = 0;
    EACH_BIT (member, due) {
        Sm *sm = &sms[member];
        sm->ready = begin_visit(&(Visit){sim, sm, now, true});
        picking |= (Set)(sm->ready != 0) << member;
    }
    for (Set left = picking; left;) {
        Batch batch;
        start_batch(sim, &batch);
        for (int member = 0; batch.count < BATCH && take_lowest_bit(&left, &member);)
            busy |= (Set)pick_warps(&(Visit){sim, &sms[member], now, true}, &batch) << member;
        issue_batch(sim, &batch, now);
    }
    EACH_BIT (member, due ^ busy) {
        Cycle next = next_visit(&(Visit){sim, &sms[member], now, true});
        if (next != NEVER)
            calendar_add(visits, member, next, now);
    }
    if (busy)
        calendar_add_soon(visits, busy, now + 1);
}

void visit_plain_sms(Sim *sim, Cycle now) {
    for (int group = 0; group < sim->sm_groups; group++) {
        Set due = calendar_take(&sim->gpu->visits[group], now);
        if (due)
            visit_all(sim, sim->sms + (size_t)group * 64, due, now);
    }
}

void compute_deferred(Sim *sim) {
    for (Sm *sm = sim->sms; sim->has_deferred && sm < sim->sms + sim->machine.sms; sm++)
        catch_up_all(sim, sm, sm->resident);
    sim->has_deferred = false;
}
