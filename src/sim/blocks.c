#include "sim/blocks.h"

#include "sim/paths.h"
#include "sim/waits.h"

static void set_room(Sim *sim, int sm) {
    Set *roomy = &sim->gpu->roomy[sm / 64];
    *roomy = sim->sms[sm].free_places ? *roomy | bit(sm % 64) : *roomy & ~bit(sm % 64);
}

static void book_departure(Sim *sim, int sm, Cycle now) {
    Cycle first = NEVER;
    for (int index = 0; index < sim->places; index++)
        first = MIN(first, sim->block_places[sm * sim->places + index].ends);
    if (first < NEVER)
        calendar_add(&sim->gpu->departures[sm / 64], sm % 64, first, now);
}

static void leave(Sim *sim, int sm_index, int index, Cycle now) {
    Sm *sm = &sim->sms[sm_index];
    EACH_BIT (slot, place_slots(sim, index)) {
        Seat seat = seat_at(sim, sm_index, slot, now);
        count_open_waits(&seat, now, sim->lines);
    }
    sm->resident &= ~place_slots(sim, index);
    uint8_t *age = memchr(sm->by_age, index, sm->block_count);
    memmove(age, age + 1, sm->by_age + --sm->block_count - age);
    if (sm->block_count == 0)
        sim->gpu->counters.sm_cycles += now - sm->busy_since;
    sim->gpu->blocks_done++;
}

static void retire_from(Sim *sim, int sm, Cycle now) {
    for (int index = 0; index < sim->places; index++) {
        Place *place = &sim->block_places[sm * sim->places + index];
        if (place->ends <= now && place->state == PLACE_RUNNING) {
            leave(sim, sm, index, now);
            place->state = PLACE_TURNING_OVER;
            place->ends = now + sim->machine.block_turnover;
        }
        if (place->ends <= now) {
            place->state = PLACE_FREE;
            place->ends = NEVER;
            sim->sms[sm].free_places |= bit(index);
            sim->gpu->next_start = now;
        }
    }
    set_room(sim, sm);
    book_departure(sim, sm, now);
}

void retire_blocks(Sim *sim, Cycle now) {
    for (int group = 0; group < sim->sm_groups; group++)
        EACH_BIT (member, calendar_take(&sim->gpu->departures[group], now))
            retire_from(sim, group * 64 + member, now);
}

static void fill_block_rows(const Seat *seat) {
    Whereabouts where = {.block = place_of(seat)->block, .sm = seat->sm_index, .now = seat->now};
    fill_specials(seat->sim->launch, &seat->sim->code, BANK_BLOCK, where,
                  seat->warp->frames[0].banks[BANK_BLOCK]);
}

/* A loop that reads the clock is not stuck, so this counts as a change. */
void refresh_clock(const Seat *seat) {
    fill_block_rows(seat);
    seat->sim->gpu->changes++;
}

/* What stays the same for every warp that has this slot. */
static void furnish_slot(const Seat *seat) {
    const Sim *sim = seat->sim;
    const Code *code = &sim->code;
    Warp *warp = seat->warp;
    warp->place = (uint8_t)(seat->slot / sim->block_warps);
    warp->index = (uint8_t)(seat->slot % sim->block_warps);
    warp->home = (uint8_t)(seat->slot % sim->machine.schedulers);
    warp->all_lanes = first_bits(
        (int)MIN(sim->machine.warp_size, volume(sim->launch->threads) - thread_of(seat, 0)));
    for (int half = 0; half < sim->halves; half++) {
        Row **banks = warp->frames[half].banks;
        banks[BANK_REGISTERS] =
            (Row *)((uint8_t *)warp + sim->rows_offset) + (size_t)half * code->rows;
        banks[BANK_CONSTANTS] = sim->constants;
        banks[BANK_THREAD] = sim->thread_rows + ((size_t)warp->index * sim->halves + half) * 2 *
                                                    code->specials[BANK_THREAD].count;
        banks[BANK_BLOCK] = (Row *)(sim->block_data + place_id(seat) * sim->block_bytes);
    }
}

/* The scoreboard needs no clearing: the last warp in the slot saw all its results arrive. */
static void start_warp(const Seat *seat) {
    Sim *sim = seat->sim;
    Warp *warp = seat->warp;
    if (!warp->all_lanes)
        furnish_slot(seat);
    warp->path = (Path){0, sim->code.length, warp->all_lanes};
    warp->since = seat->now;
    warp->last_pc = 0;
    warp->held_by = STATE_BRANCH;
    warp->parked = warp->excused = 0;
    if (sim->code.has_loop)
        *loop_of(seat) = (Loop){0};
    for (int half = 0; half < sim->halves && sim->code.zeroed_rows; half++)
        memset(warp->frames[half].banks[BANK_REGISTERS], 0, sizeof(Row) * sim->code.zeroed_rows);
    size_t local_bytes = sim->machine.warp_size * sim->local_bytes;
    if (local_bytes)
        memset(sim->local + warp_id(seat) * local_bytes, 0, local_bytes);
    prepare_warp(seat, seat->now);
}

static void start_block(Sim *sim, int sm_index, Cycle now) {
    Sm *sm = &sim->sms[sm_index];
    int index = lowest_bit(sm->free_places);
    Set slots = place_slots(sim, index);
    Seat first = seat_at(sim, sm_index, lowest_bit(slots), now);
    for (int warp = 0; warp < sim->block_warps; warp++) {
        Seat seat = seat_at(sim, sm_index, first.slot + warp, now);
        start_warp(&seat);
    }
    *place_of(&first) = (Place){.state = PLACE_RUNNING,
                                .running = sim->block_warps,
                                .block = sim->gpu->blocks_started++,
                                .ends = NEVER,
                                .released = -1};
    fill_block_rows(&first);
    memcpy(shared_of(&first), sim->first_shared, sim->shared_bytes);
    for (int scheduler = 0; scheduler < sim->machine.schedulers; scheduler++)
        sm->schedulers[scheduler].favourite &= ~slots;
    if (sm->block_count == 0)
        sm->busy_since = now;
    sm->by_age[sm->block_count++] = (uint8_t)index;
    sm->resident |= slots;
    sm->free_places &= ~bit(index);
    sm->next_start = now + sim->machine.block_interval;
    set_room(sim, sm_index);
    calendar_add(&sim->gpu->visits[sm_index / 64], sm_index % 64, now, now);
}

/* The SM for the next block, or -1; then `next_start` says when to look again. */
static int choose_sm(Sim *sim, Cycle now) {
    int chosen = -1;
    sim->gpu->next_start = NEVER;
    for (int group = 0; group < sim->sm_groups && sim->gpu->blocks_started < sim->blocks; group++) {
        EACH_BIT (member, sim->gpu->roomy[group]) {
            const Sm *sm = &sim->sms[group * 64 + member];
            if (sm->next_start > now)
                sim->gpu->next_start = MIN(sim->gpu->next_start, sm->next_start);
            else if (chosen < 0 || sm->block_count < sim->sms[chosen].block_count)
                chosen = group * 64 + member;
        }
    }
    return chosen;
}

void start_blocks(Sim *sim, Cycle now) {
    if (sim->gpu->next_start > now)
        return;
    for (int sm = choose_sm(sim, now); sm >= 0; sm = choose_sm(sim, now))
        start_block(sim, sm, now);
}

void reach_barrier(const Seat *seat, const Op *op) {
    Warp *warp = seat->warp;
    warp->at_barrier |= warp->path.lanes;
    warp->has_arrivals = true;
    if (op->instruction->opcode == OP_bar_red) {
        place_of(seat)->votes += count_bits(warp->path.lanes & true_lanes(seat, op, 1));
        place_of(seat)->voters += count_bits(warp->path.lanes);
    }
}

void arrive_at_barrier(const Seat *seat) {
    seat->warp->held_by = STATE_BARRIER;
    set_waits(seat->warp, NEVER, seat->warp->latest);
    place_of(seat)->waiting |= bit(seat->slot);
    stop_running(seat);
}

static void announce_vote(const Seat *seat, const Place *place) {
    const Op *op = &seat->sim->code.ops[seat->warp->last_pc];
    if (op->instruction->opcode != OP_bar_red)
        return;
    int mode = op->instruction->form.mode;
    int result = mode == REDUCE_POPC  ? place->votes
                 : mode == REDUCE_AND ? place->votes == place->voters
                                      : place->votes > 0;
    EACH_BIT (lane, seat->warp->at_barrier)
        set_lane_value(seat, op->results[0], lane, result);
}

static void release_barrier(const Seat *last, Place *place) {
    Sim *sim = last->sim;
    EACH_BIT (slot, place->waiting) {
        Seat seat = seat_at(sim, last->sm_index, slot, last->now);
        if (place->voters)
            announce_vote(&seat, place);
        leave_barrier(&seat);
        prepare_warp(&seat, last->now + sim->routes[CLASS_BARRIER].latency);
        place->running += has_instructions(&seat);
    }
    place->waiting = 0;
    place->votes = place->voters = 0;
    place->released = last->now;
}

void stop_running(const Seat *seat) {
    Place *place = place_of(seat);
    if (--place->running == 0 && place->waiting)
        release_barrier(seat, place);
    if (place->running > 0)
        return;
    place->ends = 0;
    EACH_BIT (slot, place_slots(seat->sim, seat->warp->place)) {
        Cycle finish = finish_time(warp_at(seat->sim, seat->sm, slot));
        place->ends = MAX(place->ends, finish);
    }
    book_departure(seat->sim, seat->sm_index, seat->now);
}
