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
    WarpSlot *slots[MOST_PICKS];
    int count;
    Set deferred; /* which of them */
} Picks;

INLINE Routes booked_routes(const WarpSlot *slot) {
    return slot->sm->bookings[slot->number].routes;
}

/* Returns whether the SM is sure to be due in the next cycle. */
INLINE bool pick_warps(const Visit *visit, Picks *restrict picks) {
    const Sim *sim = visit->sim;
    Sm *sm = visit->sm;
    Set ready = sm->ready, picked = 0;
    for (Set left = ready, served = EVERY_FOURTH << sm->lead; left;
         served = served << 1 | served >> 63) {
        Set own = left & served;
        if (!own)
            continue;
        int number = pick(visit, &sm->schedulers[lowest_bit(own) & (PLAIN_SCHEDULERS - 1)], own);
        Booking booking = sm->bookings[number];
        Set *rivals = &sm->wants[booking.pool];
        picked |= bit(number);
        *rivals ^= bit(number);
        left ^= own;
        if (booking.pool < sim->shared_pools)
            left &= ~*rivals;
        WarpSlot *slot = warp_slot(sim, sm, number);
        prefetch_slot(sim, slot);
        picks->deferred |= (Set)((booking.routes & ROUTES_THAT_DEFER) != 0) << picks->count;
        picks->slots[picks->count++] = slot;
    }
    return end_picks(visit, ready, picked);
}

VECTORIZED static void catch_up_all(Sim *sim, Sm *sm, Set slots) {
    EACH_BIT (number, slots)
        catch_up(sim, warp_slot(sim, sm, number));
    sm->with_deferred_loads &= ~slots;
}

VECTORIZED static void prepare_in_order(Sim *sim, WarpSlot *const *slots, Set picks) {
    EACH_BIT (index, sim->overflows_cache ? picks : 0)
        prefetch_operands(sim, slots[index]);
    EACH_BIT (index, picks) {
        WarpSlot *slot = slots[index];
        const PlainOp *plain = next_plain_op(sim, slot);
        catch_up(sim, slot);
        if (plain->writes_shared) {
            Set block = first_bits(sim->grid.block_warps) << (slot->number - slot->warp.index);
            catch_up_all(sim, slot->sm, slot->sm->with_deferred_loads & block);
        }
        prefetch_data(sim, slot, plain->op);
    }
}

VECTORIZED static void issue_generally(Sim *sim, WarpSlot *slot, const PlainOp *plain, Cycle now) {
    const Visit visit = {sim, slot->sm, now, true};
    begin_turn(&visit, slot, &visit.sm->schedulers[slot->home], plain->line);
    end_turn(&visit, slot,
             issue(&visit, slot, slot->home, sim->ports[plain->op->op_class].items, 0));
}

/* Returns the picks that issue before the run ends, which mostly are all. */
VECTORIZED static Set issue_in_order(Sim *sim, WarpSlot *const *slots, Set picks, bool is_watched,
                                     Cycle now) {
    EACH_BIT (index, picks) {
        WarpSlot *slot = slots[index];
        const PlainOp *plain = next_plain_op(sim, slot);
        if (!is_watched && (booked_routes(slot) & ROUTE_ACCESS))
            issue_access(&(Visit){sim, slot->sm, now, true}, slot, plain);
        else if (may_issue_more(sim, &slot->warp))
            issue_generally(sim, slot, plain, now);
        else
            return first_bits(index);
        if (UNLIKELY(sim->grid.state.outcome))
            return first_bits(index + 1);
    }
    return ~(Set)0;
}

VECTORIZED static void issue_all_deferred(Sim *sim, WarpSlot *const *slots, Set picks, Cycle now) {
    if (sim->grid.code.ops->has_control)
        EACH_BIT (index, picks)
            issue_deferred(&(Visit){sim, slots[index]->sm, now, true}, slots[index], true);
    else
        EACH_BIT (index, picks)
            issue_deferred(&(Visit){sim, slots[index]->sm, now, true}, slots[index], false);
    /* A warp that must catch up next mostly does so a few cycles on, which is time for a fetch. */
    EACH_BIT (index, sim->overflows_cache ? picks : 0)
        if (!(booked_routes(slots[index]) & ROUTES_THAT_DEFER))
            prefetch_operands(sim, slots[index]);
    sim->gpu->counters.instructions += count_bits(picks);
    sim->has_deferred = true;
}

/* An observer must hear of each issue, and near the limit each must be counted, so then no short
 * route is taken. */
INLINE void issue_batch(Sim *sim, const Picks *picks, Cycle now) {
    bool is_watched =
        sim->grid.observers || sim->max_instructions - sim->gpu->counters.instructions < MOST_PICKS;
    Set issued = sim->grid.state.outcome ? 0 : first_bits(picks->count),
        in_order = issued & ~(is_watched ? 0 : picks->deferred), deferred = issued ^ in_order;
    if (in_order) {
        prepare_in_order(sim, picks->slots, in_order);
        issued &= issue_in_order(sim, picks->slots, in_order, is_watched, now);
    }
    if (issued & deferred)
        issue_all_deferred(sim, picks->slots, issued & deferred, now);
    sim->gpu->counters.issue_slots += count_bits(issued);
    /* The run has ended before these had their turn. */
    EACH_BIT (index, first_bits(picks->count) ^ issued)
        picks->slots[index]->sm->ready |= bit(picks->slots[index]->number);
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
        Picks picks;
        picks.count = 0;
        picks.deferred = 0;
        for (int member = 0; picks.count < BATCH && take_lowest_bit(&left, &member);)
            busy |= (Set)pick_warps(&(Visit){sim, &sms[member], now, true}, &picks) << member;
        issue_batch(sim, &picks, now);
    }
    EACH_BIT (member, due ^ busy) {
        Cycle next = next_visit(&(Visit){sim, &sms[member], now, true});
        if (next != NEVER)
            calendar_add(visits, member, next, now);
    }
    if (busy)
        calendar_add_soon(visits, busy, now + 1);
}

void visit_plain_sms(Sim *sim, Sm *sms, Set due, Cycle now) {
    visit_all(sim, sms, due, now);
}

void compute_deferred(Sim *sim) {
    for (Sm *sm = sim->sms; sim->has_deferred && sm < sim->sms + sim->machine.sms; sm++)
        catch_up_all(sim, sm, sm->resident);
    sim->has_deferred = false;
}
