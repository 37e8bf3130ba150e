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

#include "sim/deferred.h"
#include "sim/prefetch.h"
#include "sim/routes.h"

#ifndef VAR
#define VAR 0
#endif
enum { PART = VAR & 1 ? 32 : VAR & 2 ? 16 : 64, BATCH = 48, MOST_PICKS = BATCH + PART * PLAIN_SCHEDULERS };

/* The slots of the first scheduler. */
#define EVERY_FOURTH UINT64_C(0x1111111111111111)

typedef struct {
    Sm *sms[MOST_PICKS];
    Set slots[MOST_PICKS];
    size_t count;
} Choices;

typedef struct {
    Sm *sm;
    WarpSlot *slot;
} Pick;

/* The picks of some SMs, in a queue for each way to issue them. */
typedef enum { ORDERED, CHAINED, STRAIGHT, QUEUES } Queueing;
typedef struct {
    Pick *ends[QUEUES];
    Pick queues[QUEUES][MOST_PICKS];
    bool is_watched;
} Batch;

#define EACH_PICK(pick, batch, queue)                                                              \
    for (const Pick *pick = (batch)->queues[queue], *end = (batch)->ends[queue]; pick < end; pick++)

/* All slots of the schedulers that have picked these. The product adds up the set's sixteen groups
 * of four bits in the highest. */
INLINE Set served_with(Set picked) {
    return (picked * EVERY_FOURTH >> 60) * EVERY_FOURTH;
}

/* Adds the SM's choices, and returns them. `shared_pools` is the machine's, or 1 for fewer. */
INLINE Set choose(const Visit *visit, Set ready, int shared_pools, Choices *restrict choices) {
    Sm *sm = visit->sm;
    const Set *wants = sm->wants;
    Set left = ready, picked = 0, served = EVERY_FOURTH << sm->lead, rivals = wants[0];
    size_t count = choices->count;
#pragma GCC unroll 4
    for (int turn = 0; turn < PLAIN_SCHEDULERS; turn++, served = served << 1 | served >> 63) {
        Set choice = pick(visit, &sm->habit, served, left & served);
        picked |= choice;
        left = choice & rivals ? left & ~rivals : left;
        for (int pool = 1; pool < shared_pools; pool++)
            left = choice & wants[pool] ? left & ~wants[pool] : left;
        choices->sms[count] = sm;
        choices->slots[count] = choice;
        count += choice != 0;
    }
    choices->count = count;
    note_picks(visit, &sm->habit, served_with(picked), picked);
    if (!picked)
        __builtin_unreachable();
    return picked;
}

/* An observer must hear of each issue, and near the limit each must be counted, so then no short
 * route is taken. */
INLINE void queue_choices(const Sim *sim, const Choices *choices, Batch *restrict batch) {
    static const uint8_t QUEUE_OF[2][ROUTE_COUNT] = {
        {[ROUTE_CHAINED] = CHAINED, [ROUTE_STRAIGHT] = STRAIGHT}};
    batch->is_watched =
        sim->grid.observers || sim->max_instructions - sim->gpu->counters.instructions < MOST_PICKS;
    for (int queue = 0; queue < QUEUES; queue++)
        batch->ends[queue] = batch->queues[queue];
    const uint8_t *queue_of = QUEUE_OF[batch->is_watched];
    for (size_t i = 0, count = choices->count; i < count; i++) {
        Sm *sm = choices->sms[i];
        int number = lowest_bit(choices->slots[i]);
        size_t booking = sm->bookings[number];
        WarpSlot *slot = warp_slot(sim, sm, number);
        prefetch_slot(sim, slot);
        sm->wants[booking / ROUTE_COUNT] ^= choices->slots[i];
        *batch->ends[queue_of[booking % ROUTE_COUNT]]++ = (Pick){sm, slot};
    }
}

VECTORIZED static void prepare_in_order(Sim *sim, const Batch *batch) {
    if (sim->overflows_cache && !(VAR & 4))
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
static void cut_batch(Sim *sim, Batch *batch, int turn) {
    for (int queue = 0; queue < QUEUES; queue++) {
        while (batch->ends[queue] > batch->queues[queue] &&
               turn_of(batch->ends[queue] - 1) >= turn) {
            const Pick *pick = --batch->ends[queue];
            pick->sm->ready |= bit(pick->slot->number);
            sim->gpu->counters.issue_slots--;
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
            cut_batch(sim, batch, turn_of(pick) + issues);
            return;
        }
    }
}

INLINE void issue_queue(Sim *sim, const Batch *batch, Queueing queue, bool has_control, Cycle now) {
    const WarpSlot *to_catch_up[MOST_PICKS], **last = to_catch_up;
    const PlainOp *ops = sim->plain_ops;
    EACH_PICK(pick, batch, queue) {
        WarpSlot *slot = pick->slot;
        const PlainOp *plain = &ops[slot->warp.path.pc];
        *last = slot;
        last += plain->is_last;
        issue_deferred(&(Visit){sim, pick->sm, now, true}, slot, plain, queue == CHAINED ? ROUTE_CHAINED : ROUTE_STRAIGHT, has_control);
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

VECTORIZED static void issue_choices(Sim *sim, Choices *choices, Cycle now) {
    Batch whole, *batch = &whole;
    queue_choices(sim, choices, batch);
    sim->gpu->counters.issue_slots += (int64_t)choices->count;
    choices->count = 0;
    bool has_control = sim->grid.code.ops->has_control;
    if (UNLIKELY(sim->grid.state.outcome))
        cut_batch(sim, batch, 0);
    if (has_picks(batch, ORDERED)) {
        prepare_in_order(sim, batch);
        issue_in_order(sim, batch, now);
    }
    if (has_picks(batch, STRAIGHT))
        (has_control ? issue_straight_code : issue_straight)(sim, batch, now);
    if (has_picks(batch, CHAINED))
        (has_control ? issue_chained_code : issue_chained)(sim, batch, now);
}

/* Returns those of them that have a ready warp. */
VECTORIZED static Set find_ready(Sim *sim, Sm *sms, Set due, Cycle now) {
    Set picking = 0;
    EACH_BIT (member, due) {
        Sm *sm = &sms[member];
        sm->ready = begin_visit(&(Visit){sim, sm, now, true});
        picking |= (Set)(sm->ready != 0) << member;
    }
    return picking;
}

/* Returns the SMs that have a warp left awake. */
INLINE Set choose_each(Sim *sim, Sm *sms, Set picking, int shared_pools, Choices *restrict choices, Cycle now) {
    Set busy = 0;
    EACH_BIT (member, picking) {
        const Visit visit = {sim, &sms[member], now, true};
        Set ready = visit.sm->ready;
        busy |= (Set)end_picks(&visit, ready, choose(&visit, ready, shared_pools, choices)) << member;
    }
    return busy;
}

VECTORIZED static Set choose_usual(Sim *sim, Sm *sms, Set picking, Choices *choices, Cycle now) {
    return choose_each(sim, sms, picking, 1, choices, now);
}
VECTORIZED static Set choose_any(Sim *sim, Sm *sms, Set picking, Choices *choices, Cycle now) {
    return choose_each(sim, sms, picking, sim->shared_pools, choices, now);
}

VECTORIZED static void visit_all(Sim *sim, Cycle now) {
    Choices choices;
    Set resting[SM_GROUPS];
    choices.count = 0;
    for (int group = 0; group < sim->sm_groups; group++) {
        Calendar *visits = &sim->gpu->visits[group];
        Sm *sms = &sim->sms[group * 64];
        Set due = calendar_take(visits, now), busy = 0, picking = 0;
        for (Set part = first_bits(PART), left = due; left; left &= ~part, part <<= PART % 64) {
            Set some = find_ready(sim, sms, left & part, now);
            picking |= some;
            busy |= (sim->shared_pools > 1 ? choose_any : choose_usual)(sim, sms, some, &choices, now);
            if (choices.count >= BATCH)
                issue_choices(sim, &choices, now);
        }
        if (busy)
            calendar_add_soon(visits, busy, now + 1);
        resting[group] = picking ^ busy;
        EACH_BIT (member, due ^ picking) {
            Cycle next = next_visit(&(Visit){sim, &sms[member], now, true});
            if (next != NEVER)
                calendar_add(visits, member, next, now);
        }
    }
    if (choices.count)
        issue_choices(sim, &choices, now);
    for (int group = 0; group < sim->sm_groups; group++) {
        Calendar *visits = &sim->gpu->visits[group];
        const Sm *sms = &sim->sms[group * 64];
        EACH_BIT (member, resting[group]) {
            Cycle next = calendar_next(&sms[member].wakes, now + 1);
            if (next != NEVER)
                calendar_add(visits, member, next, now);
        }
    }
}

void visit_plain_sms(Sim *sim, Cycle now) {
    visit_all(sim, now);
}
