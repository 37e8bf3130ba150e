#include "timing/inspect.h"

#include "simt/control/paths.h"
#include "timing/waits.h"

static const WarpSlot *slot_at(const Sim *sim, int sm, int number) {
    return warp_slot(sim, &sim->sms[sm], number);
}

static WarpState wait_state(Wait wait) {
    return (WarpState)(STATE_MEMORY + wait - WAIT_MEMORY);
}

int sim_warp_slots(const Sim *sim) {
    return sim->warp_slot_count;
}
int sim_block_slots(const Sim *sim) {
    return sim->block_slot_count;
}

static Status status_of(const Sim *sim, int sm, int number) {
    const WarpSlot *slot = slot_at(sim, sm, number);
    Cycle now = sim_cycle(sim);
    if (!has_bit(sim->sms[sm].resident, number))
        return (Status){STATE_NONE, NEVER};
    if (slot->since > now)
        return (Status){STATE_ISSUING, slot->since};
    for (int wait = 0; wait < WAIT_COUNT; wait++)
        if (slot->until[wait] > now)
            return (Status){wait == WAIT_HELD ? slot->held_by : wait_state((Wait)wait),
                            slot->until[wait]};
    if (is_running(sim, slot))
        return (Status){has_bit(sim->sms[sm].ready, number) ? STATE_READY : STATE_UNIT, NEVER};
    return finish_time(slot) > now ? (Status){STATE_UNIT, finish_time(slot)}
                                   : (Status){STATE_NONE, NEVER};
}

Cycle sim_statuses(const Sim *sim, int sm, Status *statuses) {
    const Gpu *gpu = sim->gpu;
    Cycle visit = calendar_next(&gpu->visits[sm / 64], gpu->now),
          departure = calendar_next(&gpu->departures[sm / 64], gpu->now);
    Cycle change = MIN(MIN(visit, departure), gpu->next_start);
    for (int slot = 0; slot < sim->warp_slot_count; slot++) {
        statuses[slot] = status_of(sim, sm, slot);
        change = MIN(change, statuses[slot].until);
    }
    return MAX(change, gpu->now);
}

WarpInfo sim_warp(const Sim *sim, int sm, int slot) {
    const Warp *warp = &slot_at(sim, sm, slot)->warp;
    if (!has_bit(sim->sms[sm].resident, slot))
        return (WarpInfo){.status = {STATE_NONE, NEVER}};
    return (WarpInfo){.resident = true,
                      .has_instructions = has_instructions(warp),
                      .status = status_of(sim, sm, slot),
                      .block = warp->block->index,
                      .last_issue = slot_at(sim, sm, slot)->since - 1,
                      .index = warp->index,
                      .pc = warp->path.pc,
                      .last_pc = warp->last_pc,
                      .lanes = has_instructions(warp) ? warp->path.lanes : 0,
                      .all_lanes = warp->all_lanes,
                      .live_lanes = live_lanes(warp)};
}

BarrierInfo sim_barrier(const Sim *sim, int sm, int slot) {
    const Warp *warp = &slot_at(sim, sm, slot)->warp;
    const Block *block = warp->block;
    const Barrier *barrier = &block->barriers[warp->arrival.barrier];
    Set absent = (block->running | block->waiting) & ~barrier->waiting;
    return (BarrierInfo){warp->arrival.barrier, barrier->arrived, barrier->expected,
                         absent << (slot - warp->index)};
}

int sim_sides(const Sim *sim, int sm, int slot, Side *sides) {
    const Warp *warp = &slot_at(sim, sm, slot)->warp;
    if (!has_bit(sim->sms[sm].resident, slot) || !has_instructions(warp))
        return 0;
    Set above = 0;
    for (int i = 0; i <= warp->depth; i++) {
        Path path = i == 0 ? warp->path : warp->stack[warp->depth - i];
        sides[i] = (Side){path.pc, path.rejoin, path.lanes & ~above, path.lanes & above,
                          path.lanes & ~above & warp->at_barrier};
        above |= path.lanes;
    }
    return warp->depth + 1;
}

BlockInfo sim_block(const Sim *sim, int sm, int block_slot) {
    const BlockSlot *at = &sim->sms[sm].block_slots[block_slot];
    Set slots = warp_slots_of(sim, block_slot);
    BlockInfo info = {BLOCK_NONE, at->block.index, slots, at->block.waiting << lowest_bit(slots),
                      sim->sms[sm].block_ends[block_slot]};
    if (at->state != BLOCK_SLOT_FREE)
        info.state = at->state == BLOCK_SLOT_RUNNING ? BLOCK_RUNNING : BLOCK_TURNOVER;
    return info;
}

const uint8_t *sim_shared(const Sim *sim, int sm, int block_slot) {
    return sim->sms[sm].block_slots[block_slot].block.shared;
}

Status sim_pending(const Sim *sim, int sm, int slot, int reg) {
    const RegisterPlan *plan = &sim->grid.code.registers[reg];
    int position = 2 * slot_at(sim, sm, slot)->warp.path.pc;
    bool is_own =
        !plan->shares_entry || (position > plan->lifetime.first && position <= plan->lifetime.last);
    Pending pending = is_own ? slot_at(sim, sm, slot)->scoreboard[plan->entry] : 0;
    Cycle ready = (Cycle)(pending / WAIT_COUNT);
    return (Status){ready > sim_cycle(sim) ? wait_state((Wait)(pending % WAIT_COUNT)) : STATE_NONE,
                    ready};
}

uint64_t sim_register(const Sim *sim, int sm, int slot, int reg, int lane) {
    return lane_value(&slot_at(sim, sm, slot)->warp, sim->grid.code.registers[reg].storage, lane);
}

bool sim_shares_storage(const Sim *sim, int reg) {
    return sim->grid.code.registers[reg].shares_storage;
}

Cycle sim_next_issue(const Sim *sim, int sm, int scheduler) {
    if (!sim->is_plain)
        return sim->sms[sm].schedulers[scheduler].next_issue;
    /* A plain machine's schedulers may issue in every cycle, so only its warps keep that time. */
    Cycle next = 0;
    EACH_BIT (slot, sim->sms[sm].resident & sim->served[scheduler])
        next = MAX(next, slot_at(sim, sm, slot)->since);
    return next;
}

Cycle sim_unit_free(const Sim *sim, int sm, int slot, int *unit) {
    const Ports *ports = &sim->ports[next_op(sim, slot_at(sim, sm, slot))->op_class];
    Cycle first = NEVER;
    for (int scheduler = 0; scheduler < sim->machine.schedulers; scheduler++) {
        for (int i = 0; i < ports->count && has_bit(sim->served[scheduler], slot); i++) {
            Cycle free_at = sim->sms[sm].pool_free[pool_of(&ports->items[i], scheduler)];
            if (free_at < first)
                *unit = ports->items[i].unit;
            first = MIN(first, free_at);
        }
    }
    return first;
}

int64_t sim_queued_bytes(const Sim *sim, Level level) {
    const Queue *queue = queue_of(sim->device, level);
    Cycle ahead = queue->cycle - sim->epoch - sim->gpu->now;
    return ahead < 0 ? 0 : ahead * bandwidth_of(&sim->machine, level) + queue->used;
}

int64_t sim_drain_cycles(const Sim *sim) {
    return sim->gpu->blocks_done == sim->blocks ? MAX(0, memory_idle(sim) - sim_cycle(sim)) : 0;
}

Set sim_live_lanes(const Sim *sim, int sm, int slot) {
    return live_lanes(&slot_at(sim, sm, slot)->warp);
}

Set sim_all_lanes(const Sim *sim, int sm, int slot) {
    return slot_at(sim, sm, slot)->warp.all_lanes;
}
