#include "timing/block_scheduler.h"

#include "timing/scoreboard.h"
#include "timing/slot_prefetch.h"

#include <assert.h>

static void note_room(Sim *sim, const Sm *sm) {
    Bitmask *sm_group = &sim->timing->sms_with_room[sm->index / 64], member = bit(sm->index % 64);
    *sm_group = sm->free_block_slots ? *sm_group | member : *sm_group & ~member;
}

static void schedule_next_end(Sim *sim, const Sm *sm, Cycle now) {
    Cycle first = NEVER;
    for (int index = 0; index < sim->block_slot_count; index++)
        first = MIN(first, sm->block_ends[index]);
    if (first < NEVER)
        wheel_add(&sim->timing->departures[sm->index / 64], sm->index % 64, first, now);
}

void block_scheduler_note_finish(Sim *sim, Sm *sm, const BlockSlot *block_slot, Cycle now) {
    assert(block_slot->finish > now && block_slot->finish < NEVER);
    sm->block_ends[block_slot - sm->block_slots] = block_slot->finish;
    schedule_next_end(sim, sm, now);
}

static void retire_block(Sim *sim, Sm *sm, int index, Cycle now) {
    assert(!(sm->awake & block_slot_warps(sim, index)));
    sm->resident &= ~block_slot_warps(sim, index);
    uint8_t *age = memchr(sm->blocks_by_age, index, sm->block_count);
    memmove(age, age + 1, sm->blocks_by_age + --sm->block_count - age);
    if (sm->block_count == 0)
        sim->timing->counters.sm_cycles += now - sm->busy_since;
    sim->timing->blocks_done++;
    NOTIFY(sim->grid.observers, block,
           &(BlockEvent){.kind = BLOCK_LEAVES,
                         .cycle = now,
                         .block = sm->block_slots[index].block.index,
                         .sm = sm->index});
}

static void retire_from(Sim *sim, Sm *sm, Cycle now) {
    for (int index = 0; index < sim->block_slot_count; index++) {
        BlockSlot *slot = &sm->block_slots[index];
        if (sm->block_ends[index] <= now && slot->state == BLOCK_SLOT_RUNNING) {
            retire_block(sim, sm, index, now);
            slot->state = BLOCK_SLOT_TURNING_OVER;
            sm->block_ends[index] = now + sim->gpu.block_turnover;
        }
        if (sm->block_ends[index] <= now) {
            slot->state = BLOCK_SLOT_FREE;
            sm->block_ends[index] = NEVER;
            sm->free_block_slots |= bit(index);
            sim->timing->next_start = now;
        }
    }
    note_room(sim, sm);
    schedule_next_end(sim, sm, now);
}

void block_scheduler_retire(Sim *sim, Cycle now) {
    for (int sm_group = 0; sm_group < sim->sm_groups; sm_group++)
        EACH_BIT (member, wheel_take(&sim->timing->departures[sm_group], now))
            retire_from(sim, &sim->sms[sm_group * 64 + member], now);
}

/* Connects a block slot and its warp slots to their memory. This waits for the first block of the
 * slot, so that a small grid touches little of a large GPU. */
static void attach_slots(Sim *sim, Sm *sm, int index) {
    Block *block = &sm->block_slots[index].block;
    int first = index * sim->grid.block_warps;
    block_attach(block, &sim->grid, &warp_slot(sim, sm, first)->warp,
                 sim->block_data + (sm->block_slots + index - sim->block_slots) * sim->block_bytes);
    EACH_BIT (number, block_slot_warps(sim, index)) {
        WarpSlot *slot = warp_slot(sim, sm, number);
        slot->number = (uint8_t)number;
        slot->scheduler = (uint8_t)(number % sim->gpu.schedulers);
        warp_attach(&slot->warp, block, number - first, (uint8_t *)slot + sim->registers_offset,
                    sim->warp_data + warp_slot_id(sim, sm, slot) * warp_data_bytes(&sim->grid));
    }
}

/* A scoreboard needs no clearing: the last warp in the slot saw all its results arrive. */
static void start_block(Sim *sim, Sm *sm, Cycle now) {
    int index = lowest_bit(sm->free_block_slots);
    BlockSlot *block_slot = &sm->block_slots[index];
    Bitmask slots = block_slot_warps(sim, index);
    prefetch_block(sim, sm, index);
    assert(block_slot->state == BLOCK_SLOT_FREE && !(sm->resident & slots));
    if (!block_slot->block.grid)
        attach_slots(sim, sm, index);
    block_slot->state = BLOCK_SLOT_RUNNING;
    int64_t turn = sim->timing->blocks_started++;
    block_start(&block_slot->block, sim->experiment ? sim->experiment->blocks[turn] : turn,
                sm->index);
    EACH_BIT (number, slots) {
        WarpSlot *slot = warp_slot(sim, sm, number);
        assert(scoreboard_finish_time(slot) <= now);
        slot->waiting_since = now;
        slot->control_state = STATE_BRANCH;
        scoreboard_await_next_op(sim, sm, slot, now, now, sim->fast.is_enabled);
    }
    sm->fast.policy_state.greedy_warp &= ~slots;
    for (int i = 0; !sim->fast.is_enabled && i < sim->gpu.schedulers; i++)
        sm->schedulers[i].policy_state.greedy_warp &= ~slots;
    if (sm->block_count == 0)
        sm->busy_since = now;
    sm->blocks_by_age[sm->block_count++] = (uint8_t)index;
    sm->resident |= slots;
    sm->free_block_slots &= ~bit(index);
    sm->next_start = now + sim->gpu.block_interval;
    note_room(sim, sm);
    wheel_add(&sim->timing->ticks[sm->index / 64], sm->index % 64, now, now);
}

/* The SM for the next block: the one with the fewest blocks of those that can take it. If there is
 * none, it returns null, and `next_start` says when to look again. */
static Sm *choose_sm(Sim *sim, Cycle now) {
    const LaunchTiming *timing = sim->timing;
    int64_t end = timing->blocks_done < timing->solo_end ? timing->solo_end : sim->blocks;
    Sm *chosen = NULL;
    sim->timing->next_start = NEVER;
    for (int sm_group = 0; sm_group < sim->sm_groups && timing->blocks_started < end; sm_group++) {
        EACH_BIT (member, sim->timing->sms_with_room[sm_group]) {
            Sm *sm = &sim->sms[sm_group * 64 + member];
            if (sm->next_start > now)
                sim->timing->next_start = MIN(sim->timing->next_start, sm->next_start);
            else if (!chosen || sm->block_count < chosen->block_count)
                chosen = sm;
        }
    }
    return chosen;
}

void block_scheduler_start(Sim *sim, Cycle now) {
    if (sim->timing->next_start > now)
        return;
    LaunchTiming *timing = sim->timing;
    int64_t rate = sim->gpu.start_rate, period = sim->experiment && sim->experiment->start_period
                                                     ? sim->experiment->start_period
                                                     : START_PERIOD;
    for (Sm *sm = choose_sm(sim, now); sm; sm = choose_sm(sim, now)) {
        /* Turn k for starting a block comes in cycle k * period / rate. A turn that is missed is
         * lost. */
        timing->next_start_turn = MAX(timing->next_start_turn, divide_up(now * rate, period));
        if (rate && timing->next_start_turn * period / rate > now) {
            timing->next_start = timing->next_start_turn * period / rate;
            return;
        }
        timing->next_start_turn++;
        start_block(sim, sm, now);
    }
}
