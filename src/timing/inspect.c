#include "timing/inspect.h"

#include "simt/control/simt_stack.h"
#include "timing/fast/fast_scheduler.h"
#include "timing/scoreboard.h"

static const WarpSlot *slot_at(const Sim *sim, int sm, int number) {
    return warp_slot(sim, &sim->sms[sm], number);
}

static WarpState state_of_reason(StallReason reason) {
    return (WarpState)(STATE_MEMORY + reason - STALL_MEMORY);
}

int sim_warp_slots(const Sim *sim) {
    return sim->warp_slot_count;
}
int sim_block_slots(const Sim *sim) {
    return sim->block_slot_count;
}
int64_t sim_blocks_started(const Sim *sim) {
    return sim->timing->blocks_started;
}

static WarpStatus status_of(const Sim *sim, int sm, int number) {
    const WarpSlot *slot = slot_at(sim, sm, number);
    Cycle now = sim_cycle(sim);
    if (!has_bit(sim->sms[sm].resident, number))
        return (WarpStatus){STATE_NONE, NEVER};
    if (slot->waiting_since > now)
        return (WarpStatus){STATE_ISSUING, slot->waiting_since};
    for (int reason = 0; reason < STALL_REASONS; reason++)
        if (slot->until[reason] > now)
            return (WarpStatus){reason == STALL_CONTROL ? slot->control_state
                                                        : state_of_reason((StallReason)reason),
                                slot->until[reason]};
    if (warp_slot_has_instructions(sim, slot))
        return (WarpStatus){has_bit(sim->sms[sm].ready, number) ? STATE_READY : STATE_UNIT, NEVER};
    return scoreboard_finish_time(slot) > now
               ? (WarpStatus){STATE_UNIT, scoreboard_finish_time(slot)}
               : (WarpStatus){STATE_NONE, NEVER};
}

Cycle sim_statuses(const Sim *sim, int sm, WarpStatus *statuses) {
    const LaunchTiming *chip = sim->timing;
    Cycle tick = wheel_next(&chip->ticks[sm / 64], chip->now),
          departure = wheel_next(&chip->departures[sm / 64], chip->now);
    Cycle change = MIN(MIN(tick, departure), chip->next_start);
    for (int slot = 0; slot < sim->warp_slot_count; slot++) {
        statuses[slot] = status_of(sim, sm, slot);
        change = MIN(change, statuses[slot].until);
    }
    return MAX(change, chip->now);
}

WarpInfo sim_warp(const Sim *sim, int sm, int slot) {
    const Warp *warp = &slot_at(sim, sm, slot)->warp;
    if (!has_bit(sim->sms[sm].resident, slot))
        return (WarpInfo){.status = {STATE_NONE, NEVER}};
    return (WarpInfo){.resident = true,
                      .has_instructions = warp_has_instructions(warp),
                      .status = status_of(sim, sm, slot),
                      .block = warp->block->index,
                      .last_issue = slot_at(sim, sm, slot)->waiting_since - 1,
                      .index = warp->index,
                      .pc = warp->top.pc,
                      .last_pc = warp->last_pc,
                      .lanes = warp_has_instructions(warp) ? warp->top.lanes : 0,
                      .all_lanes = warp->all_lanes,
                      .live_lanes = simt_stack_live_lanes(warp)};
}

BarrierInfo sim_barrier(const Sim *sim, int sm, int slot) {
    const Warp *warp = &slot_at(sim, sm, slot)->warp;
    const Block *block = warp->block;
    const Barrier *barrier = &block->barriers[warp->arrival.barrier];
    Bitmask absent = (block->running | block->waiting) & ~barrier->waiting;
    return (BarrierInfo){.number = warp->arrival.barrier,
                         .arrived = barrier->arrived,
                         .expected = barrier->expected,
                         .absent = absent << (slot - warp->index)};
}

const Warp *sim_warp_state(const Sim *sim, int sm, int slot) {
    return has_bit(sim->sms[sm].resident, slot) ? &slot_at(sim, sm, slot)->warp : NULL;
}

int sim_simt_stack(const Sim *sim, int sm, int slot, SimtEntryInfo *entries) {
    const Warp *warp = &slot_at(sim, sm, slot)->warp;
    if (!has_bit(sim->sms[sm].resident, slot) || !warp_has_instructions(warp))
        return 0;
    Bitmask above = 0;
    for (int i = 0; i <= warp->depth; i++) {
        SimtEntry entry = i == 0 ? warp->top : warp->stack[warp->depth - i];
        entries[i] = (SimtEntryInfo){.pc = entry.pc,
                                     .reconvergence_pc = entry.reconvergence_pc,
                                     .lanes = entry.lanes & ~above,
                                     .awaited = entry.lanes & above,
                                     .at_barrier = entry.lanes & ~above & warp->at_barrier};
        above |= entry.lanes;
    }
    return warp->depth + 1;
}

BlockInfo sim_block(const Sim *sim, int sm, int block_slot) {
    const BlockSlot *at = &sim->sms[sm].block_slots[block_slot];
    Bitmask slots = block_slot_warps(sim, block_slot);
    BlockInfo info = {.state = BLOCK_NONE,
                      .block = at->block.index,
                      .slots = slots,
                      .at_barrier = at->block.waiting << lowest_bit(slots),
                      .until = sim->sms[sm].block_ends[block_slot]};
    if (at->state != BLOCK_SLOT_FREE)
        info.state = at->state == BLOCK_SLOT_RUNNING ? BLOCK_RUNNING : BLOCK_TURNOVER;
    return info;
}

int64_t sim_block_by_age(const Sim *sim, int sm, int age) {
    const Sm *at = &sim->sms[sm];
    return age < at->block_count ? at->block_slots[at->blocks_by_age[age]].block.index : -1;
}

const uint8_t *sim_shared(const Sim *sim, int sm, int block_slot) {
    return sim->sms[sm].block_slots[block_slot].block.shared;
}

WarpStatus sim_register_status(const Sim *sim, int sm, int slot, int reg) {
    const RegisterPlan *plan = &sim->grid.code.registers[reg];
    int position = 2 * slot_at(sim, sm, slot)->warp.top.pc;
    bool is_own =
        !plan->shares_entry || (position > plan->lifetime.first && position <= plan->lifetime.last);
    ScoreboardEntry pending = is_own ? slot_at(sim, sm, slot)->scoreboard[plan->entry] : 0;
    Cycle ready = scoreboard_entry_cycle(pending);
    return (WarpStatus){ready > sim_cycle(sim)
                            ? state_of_reason((StallReason)(pending % STALL_REASONS))
                            : STATE_NONE,
                        ready};
}

uint64_t sim_register(const Sim *sim, int sm, int slot, int reg, int lane) {
    return warp_read_lane(&slot_at(sim, sm, slot)->warp, sim->grid.code.registers[reg].storage,
                          lane);
}

bool sim_shares_storage(const Sim *sim, int reg) {
    return sim->grid.code.registers[reg].shares_storage;
}

Cycle sim_next_issue(const Sim *sim, int sm, int scheduler) {
    return sim->fast.is_enabled ? fast_scheduler_next_issue(sim, &sim->sms[sm], scheduler)
                                : sim->sms[sm].schedulers[scheduler].next_issue;
}

Cycle sim_pipe_free_at(const Sim *sim, int sm, int slot, int *pipe) {
    const ClassPorts *ports = &sim->ports[warp_slot_next_op(sim, slot_at(sim, sm, slot))->op_class];
    Cycle first = NEVER;
    for (int scheduler = 0; scheduler < sim->gpu.schedulers; scheduler++) {
        for (int i = 0; i < ports->count && has_bit(sim->served_slots[scheduler], slot); i++) {
            Cycle free_at = sim->sms[sm].group_free_at[pipe_group_of(&ports->items[i], scheduler)];
            if (free_at < first)
                *pipe = ports->items[i].pipe;
            first = MIN(first, free_at);
        }
    }
    return first;
}

int64_t sim_queued_bytes(const Sim *sim, MemoryLevel level) {
    const BandwidthQueue *queue = hierarchy_queue(sim->device, level);
    Cycle ahead = queue->cycle - sim->device_cycle_at_launch - sim->timing->now;
    return ahead < 0 ? 0 : ahead * hierarchy_bandwidth(&sim->gpu, level) + queue->used;
}

int64_t sim_drain_cycles(const Sim *sim) {
    return sim->timing->blocks_done == sim->blocks ? MAX(0, sim_memory_idle(sim) - sim_cycle(sim))
                                                   : 0;
}

Cycle sim_drained_at(const Sim *sim) {
    return MAX(sim_memory_idle(sim), sim->timing->now);
}

Bitmask sim_live_lanes(const Sim *sim, int sm, int slot) {
    return simt_stack_live_lanes(&slot_at(sim, sm, slot)->warp);
}

Bitmask sim_all_lanes(const Sim *sim, int sm, int slot) {
    return slot_at(sim, sm, slot)->warp.all_lanes;
}
