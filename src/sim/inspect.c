#include "sim/inspect.h"

#include "sim/paths.h"
#include "sim/waits.h"

static WarpState wait_state(Wait wait) {
    return (WarpState)(STATE_MEMORY + wait - WAIT_MEMORY);
}

int sim_slots(const Sim *sim) {
    return sim->slots;
}
int sim_places(const Sim *sim) {
    return sim->places;
}

static Status status_of(const Seat *seat) {
    const Warp *warp = seat->warp;
    if (!has_bit(seat->sm->resident, seat->slot))
        return (Status){STATE_NONE, NEVER};
    if (warp->since > seat->now)
        return (Status){STATE_ISSUING, warp->since};
    for (int wait = 0; wait < WAIT_COUNT; wait++)
        if (warp->until[wait] > seat->now)
            return (Status){wait == WAIT_HELD ? warp->held_by : wait_state((Wait)wait),
                            warp->until[wait]};
    if (has_instructions(seat))
        return (Status){has_bit(seat->sm->ready, seat->slot) ? STATE_READY : STATE_UNIT, NEVER};
    return finish_time(warp) > seat->now ? (Status){STATE_UNIT, finish_time(warp)}
                                         : (Status){STATE_NONE, NEVER};
}

Cycle sim_statuses(const Sim *sim, int sm, Status *statuses) {
    const Gpu *gpu = sim->gpu;
    Cycle visit = calendar_next(&gpu->visits[sm / 64], gpu->now),
          departure = calendar_next(&gpu->departures[sm / 64], gpu->now);
    Cycle change = MIN(MIN(visit, departure), gpu->next_start);
    for (int slot = 0; slot < sim->slots; slot++) {
        Seat seat = seat_at(sim, sm, slot, sim_cycle(sim));
        statuses[slot] = status_of(&seat);
        change = MIN(change, statuses[slot].until);
    }
    return MAX(change, gpu->now);
}

WarpInfo sim_warp(const Sim *sim, int sm, int slot) {
    Seat seat = seat_at(sim, sm, slot, sim_cycle(sim));
    const Warp *warp = seat.warp;
    if (!has_bit(seat.sm->resident, slot))
        return (WarpInfo){.status = {STATE_NONE, NEVER}};
    return (WarpInfo){.resident = true,
                      .has_instructions = has_instructions(&seat),
                      .status = status_of(&seat),
                      .block = place_of(&seat)->block,
                      .last_issue = warp->since - 1,
                      .index = warp->index,
                      .pc = warp->path.pc,
                      .last_pc = warp->last_pc,
                      .lanes = has_instructions(&seat) ? warp->path.lanes : 0,
                      .all_lanes = warp->all_lanes,
                      .live_lanes = live_lanes(&seat)};
}

int sim_sides(const Sim *sim, int sm, int slot, Side *sides) {
    Seat seat = seat_at(sim, sm, slot, sim_cycle(sim));
    if (!has_bit(seat.sm->resident, slot) || !has_instructions(&seat))
        return 0;
    Set above = 0;
    for (int i = 0; i <= seat.warp->depth; i++) {
        Path path = i == 0 ? seat.warp->path : stack_of(&seat)[seat.warp->depth - i];
        sides[i] = (Side){path.pc, path.rejoin, path.lanes & ~above, path.lanes & above,
                          path.lanes & ~above & seat.warp->at_barrier};
        above |= path.lanes;
    }
    return seat.warp->depth + 1;
}

BlockInfo sim_block(const Sim *sim, int sm, int place) {
    const Place *at = &sim->block_places[sm * sim->places + place];
    BlockInfo info = {BLOCK_NONE, at->block, place_slots(sim, place), at->waiting, at->ends};
    if (at->state != PLACE_FREE)
        info.state = at->state == PLACE_RUNNING ? BLOCK_RUNNING : BLOCK_TURNOVER;
    return info;
}

Status sim_pending(const Sim *sim, int sm, int slot, int reg) {
    Seat seat = seat_at(sim, sm, slot, sim_cycle(sim));
    const RegisterPlan *plan = &sim->code.registers[reg];
    int position = 2 * seat.warp->path.pc;
    bool is_own =
        !plan->shares_entry || (position > plan->lifetime.first && position <= plan->lifetime.last);
    Pending pending = is_own ? seat.warp->scoreboard[plan->entry] : 0;
    Cycle ready = (Cycle)(pending / WAIT_COUNT);
    return (Status){ready > seat.now ? wait_state((Wait)(pending % WAIT_COUNT)) : STATE_NONE,
                    ready};
}

uint64_t sim_register(const Sim *sim, int sm, int slot, int reg, int lane) {
    Seat seat = seat_at(sim, sm, slot, sim_cycle(sim));
    return lane_value(&seat, sim->code.registers[reg].storage, lane);
}

bool sim_shares_storage(const Sim *sim, int reg) {
    return sim->code.registers[reg].shares_storage;
}

Cycle sim_next_issue(const Sim *sim, int sm, int scheduler) {
    return sim->sms[sm].schedulers[scheduler].next_issue;
}

Cycle sim_unit_free(const Sim *sim, int sm, int slot, int *unit) {
    const Route *route =
        &sim->routes[sim->code.ops[seat_at(sim, sm, slot, 0).warp->path.pc].op_class];
    Cycle first = NEVER;
    for (int scheduler = 0; scheduler < sim->machine.schedulers; scheduler++) {
        for (int i = 0; i < route->count && has_bit(sim->served[scheduler], slot); i++) {
            Cycle free_at = sim->sms[sm].pool_free[pool_of(&route->choices[i], scheduler)];
            if (free_at < first)
                *unit = route->choices[i].unit;
            first = MIN(first, free_at);
        }
    }
    return first;
}

int64_t sim_queued_bytes(const Sim *sim) {
    const Queue *queue = &sim->gpu->dram_queue;
    return queue->cycle < sim->gpu->now
               ? 0
               : (queue->cycle - sim->gpu->now) * sim->machine.memory.bandwidth + queue->used;
}

Set sim_live_lanes(const Sim *sim, int sm, int slot) {
    Seat seat = seat_at(sim, sm, slot, 0);
    return live_lanes(&seat);
}

Set sim_all_lanes(const Sim *sim, int sm, int slot) {
    return seat_at(sim, sm, slot, 0).warp->all_lanes;
}
