#include "sim/scheduler.h"

#include "sim/execute.h"

/* One SM in one cycle. */
typedef struct {
    Sim *sim;
    Sm *sm;
    int index;
    Cycle now;
} Visit;

/* The warps for whose next instruction a unit is free. */
INLINE Set with_free_unit(const Visit *visit) {
    typedef int64_t Group __attribute__((vector_size(POOL_GROUP * sizeof(int64_t)), may_alias));
    const Group *pool_free = (const Group *)visit->sm->pool_free,
                *wants = (const Group *)visit->sm->wants;
    Group open = {0};
    for (int group = 0; group < visit->sim->pools / POOL_GROUP; group++)
        open |= wants[group] & (pool_free[group] <= visit->now);
    return (Set)(open[0] | open[1] | open[2] | open[3]);
}

/* The first unit of the class that is free for the scheduler, or null. */
INLINE const Choice *free_choice(const Visit *visit, const Op *op, int scheduler) {
    const Route *route = op->route;
    const Choice *choice = route->choices;
    while (visit->sm->pool_free[pool_of(choice, scheduler)] > visit->now)
        if (++choice == route->choices + route->count)
            return NULL;
    return choice;
}

/* Holds the pool's first free instance, and returns which of the SM's that is, or -1 for no unit.
 */
INLINE int hold_unit(const Visit *visit, const Choice *choice, int scheduler, int64_t hold) {
    Sim *sim = visit->sim;
    if (choice->count == 0)
        return -1;
    int first = choice->first_instance + choice->pool_step * scheduler * choice->count, chosen = 0;
    Cycle earliest = visit->now + hold;
    if (choice->count > 1) {
        Cycle *free_at = sim->instance_free + (size_t)visit->index * sim->instances + first;
        while (free_at[chosen] > visit->now)
            chosen++;
        free_at[chosen] = earliest;
        for (int i = 0; i < choice->count; i++)
            earliest = MIN(earliest, free_at[i]);
    }
    visit->sm->pool_free[pool_of(choice, scheduler)] = earliest;
    sim->gpu->counters.unit_held[choice->unit] += hold;
    return first + chosen;
}

INLINE int oldest(const Visit *visit, Set warps) {
    for (int age = 0;; age++) {
        Set found = warps & place_slots(visit->sim, visit->sm->by_age[age]);
        if (found)
            return lowest_bit(found);
    }
}

INLINE int youngest(const Visit *visit, Set warps) {
    for (int age = visit->sm->block_count - 1;; age--) {
        Set found = warps & place_slots(visit->sim, visit->sm->by_age[age]);
        if (found)
            return highest_bit(found);
    }
}

INLINE int pick(const Visit *visit, const Scheduler *scheduler, Set warps) {
    if ((warps & (warps - 1)) == 0)
        return lowest_bit(warps);
    Set favourite = warps & scheduler->favourite;
    Set after_last = warps & ~first_bits(scheduler->last_slot + 1);
    switch (visit->sim->machine.policy) {
    case POLICY_ROUND_ROBIN: return lowest_bit(after_last ? after_last : warps);
    case POLICY_OLDEST: return oldest(visit, warps);
    case POLICY_GREEDY_OLDEST: return favourite ? lowest_bit(favourite) : oldest(visit, warps);
    default: return favourite ? lowest_bit(favourite) : youngest(visit, warps);
    }
}

__attribute__((cold)) static void report_issue(const Seat *seat, Issue *issue) {
    issue->cycle = seat->now;
    issue->sm = seat->sm_index;
    issue->slot = seat->slot;
    issue->block = place_of(seat)->block;
    issue->warp = seat->warp->index;
    seat->sim->observer.issued(seat->sim->observer.context, issue);
}

/* Issues the warp's next instruction to a unit, and returns how long that holds the warp. */
INLINE Cycle issue(const Visit *visit, const Seat *seat, int scheduler, const Choice *choice,
                   int order) {
    Sim *sim = visit->sim;
    Path path = seat->warp->path;
    const Op *op = &sim->code.ops[path.pc];
    Access access;
    Effect effect = execute(seat, op, choice->hold, op->route->latency, &access);
    int instance = hold_unit(visit, choice, scheduler, effect.hold);
    seat->warp->latest[WAIT_HELD] = MAX(seat->warp->latest[WAIT_HELD], visit->now + effect.hold);
    await_results(seat, op, effect.wait, effect.ready);
    sim->gpu->counters.instructions++;
    sim->lines[path.pc].issued++;
    sim->lines[path.pc].threads +=
        count_bits(op->action == DO_BRANCH ? path.lanes : effect.enabled);
    if (sim->observer.issued)
        report_issue(seat,
                     &(Issue){.ready = effect.ready,
                              .hold = effect.hold,
                              .scheduler = scheduler,
                              .pc = path.pc,
                              .order = order,
                              .unit = instance < 0 ? -1 : choice->unit,
                              .instance = instance,
                              .lanes = path.lanes,
                              .enabled = effect.enabled,
                              .diverged = op->action == DO_BRANCH && effect.enabled &&
                                          effect.enabled != path.lanes,
                              .access = op->action == DO_ACCESS && effect.enabled && access.lanes
                                            ? &access
                                            : NULL});
    return op->action == DO_BRANCH ? effect.ready : visit->now + 1;
}

INLINE bool may_issue_more(const Seat *seat) {
    const Sim *sim = seat->sim;
    if (sim->gpu->counters.instructions < sim->max_instructions)
        return true;
    stop_run(seat, OUTCOME_LIMIT, lowest_bit(seat->warp->path.lanes), seat->warp->path.pc,
             "the kernel has issued its limit of %s and is still running; see max_instructions",
             counted(sim->launch->max_instructions, "warp instruction").text);
    return false;
}

/* The unit for one more instruction of the warp in this cycle, or null. */
static const Choice *follow_up(const Visit *visit, const Seat *seat, int scheduler) {
    const Sim *sim = visit->sim;
    Action last = sim->code.ops[seat->warp->last_pc].action;
    if (last == DO_BRANCH || last == DO_BARRIER || !has_instructions(seat) ||
        waits_at_barrier(seat) || sim->gpu->outcome)
        return NULL;
    const Op *op = &sim->code.ops[seat->warp->path.pc];
    Cycle ends[WAIT_COUNT] = {0};
    find_waits(seat, op, ends);
    for (int wait = 0; wait < WAIT_COUNT; wait++)
        if (ends[wait] > visit->now)
            return NULL;
    const Choice *choice = free_choice(visit, op, scheduler);
    return choice && may_issue_more(seat) ? choice : NULL;
}

INLINE void run_warp(const Visit *visit, const Seat *seat, int scheduler, const Choice *choice) {
    Sim *sim = visit->sim;
    Warp *warp = seat->warp;
    count_waits(warp, warp->path.pc, visit->now, true, sim->lines);
    toggle_wants(seat, &sim->code.ops[warp->path.pc]);
    warp->since = visit->now + 1;
    warp->held_by = STATE_BRANCH;
    Cycle held_until = 0;
    for (int order = 0; choice; order++) {
        held_until = issue(visit, seat, scheduler, choice, order);
        choice = order + 1 < sim->machine.dispatch ? follow_up(visit, seat, scheduler) : NULL;
    }
    if (waits_at_barrier(seat)) {
        arrive_at_barrier(seat);
        return;
    }
    prepare_warp(seat, held_until);
    if (!has_instructions(seat))
        stop_running(seat);
}

/* Returns whether it may have taken a unit that other schedulers could have used. */
INLINE bool run_scheduler(const Visit *visit, int index, Set warps) {
    Sim *sim = visit->sim;
    Scheduler *scheduler = &visit->sm->schedulers[index];
    while (warps && scheduler->next_issue <= visit->now) {
        int slot = pick(visit, scheduler, warps);
        const Seat seat = {sim,          visit->sm, warp_at(sim, visit->sm, slot),
                           visit->index, slot,      visit->now};
        const Choice *choice = free_choice(visit, &sim->code.ops[seat.warp->path.pc], index);
        /* With a common pool, the unit that is free may be another scheduler's. */
        warps &= ~bit(slot);
        if (!choice)
            continue;
        if (!may_issue_more(&seat))
            break;
        *scheduler = (Scheduler){visit->now + sim->machine.issue_interval, bit(slot), slot};
        visit->sm->issued |= bit(slot);
        run_warp(visit, &seat, index, choice);
        return choice->pool_step == 0;
    }
    return false;
}

/* After a cycle with no issue, the next in which a unit or a scheduler comes free. */
static Cycle next_release(const Visit *visit) {
    const Sim *sim = visit->sim;
    const Sm *sm = visit->sm;
    Cycle next = NEVER;
    for (int i = 0; sm->ready && i < sim->machine.schedulers; i++)
        if ((sm->ready & sim->served[i]) && sm->schedulers[i].next_issue > visit->now)
            next = MIN(next, sm->schedulers[i].next_issue);
    for (int pool = 0; pool < sim->pools; pool++)
        if ((sm->awake & sm->wants[pool]) && sm->pool_free[pool] > visit->now)
            next = MIN(next, sm->pool_free[pool]);
    return next;
}

/* Returns the next cycle in which the SM can change. */
INLINE Cycle visit_sm(Sim *sim, int index, Cycle now) {
    Sm *sm = &sim->sms[index];
    const Visit visit = {sim, sm, index, now};
    int schedulers = (int)sim->machine.schedulers;
    sim->gpu->counters.ready += count_bits(sm->ready) * (now - sm->visited);
    sm->visited = now;
    sm->issued = 0;
    sm->awake |= calendar_take(&sm->wakes, now);
    const Set eligible = sm->awake & with_free_unit(&visit);
    Set left = eligible;
    for (int turn = 0, scheduler = sm->lead; turn < schedulers && left && !sim->gpu->outcome;
         turn++) {
        bool took_shared_unit = run_scheduler(&visit, scheduler, left & sim->served[scheduler]);
        left &= ~(sim->machine.warp_pool == POOL_COMMON ? sm->issued : sim->served[scheduler]);
        if (took_shared_unit && left)
            left &= with_free_unit(&visit);
        scheduler = scheduler + 1 < schedulers ? scheduler + 1 : 0;
    }
    sm->ready = eligible & ~sm->issued;
    sm->awake &= ~sm->issued;
    sim->gpu->counters.issue_slots += count_bits(sm->issued);
    if (sm->issued)
        sm->lead = sm->lead + 1 < schedulers ? sm->lead + 1 : 0;
    if (sm->issued && sm->awake)
        return now + 1;
    Cycle wake = calendar_next(&sm->wakes, now + 1),
          release = sm->awake ? next_release(&visit) : NEVER;
    return MIN(wake, release);
}

/* A whole GPU's warps overflow the processor's cache, and the other SMs run between two visits to
 * this one. That is time enough to fetch what the warps that wake next will touch. */
INLINE void prefetch_wakers(const Sim *sim, const Sm *sm, Cycle next) {
    EACH_BIT (slot, calendar_peek(&sm->wakes, next + 1)) {
        __builtin_prefetch(warp_at(sim, sm, slot));
        __builtin_prefetch(warp_at(sim, sm, slot)->latest);
    }
    EACH_BIT (slot, calendar_peek(&sm->wakes, next)) {
        const Warp *warp = warp_at(sim, sm, slot);
        const Op *op = &sim->code.ops[warp->path.pc];
        const char *rows = (const char *)warp + sim->rows_offset;
        for (int i = 0; i < op->touched_count; i++) {
            __builtin_prefetch(rows + op->touched[i]);
            __builtin_prefetch(rows + op->touched[i] + sizeof(Row) / 2);
        }
        __builtin_prefetch(&warp->scoreboard[op->needs[0]]);
        __builtin_prefetch(&warp->scoreboard[op[1].needs[1]]);
    }
}

VECTORIZED static void visit_due_sms(Sim *sim, Cycle now) {
    for (int group = 0; group < sim->sm_groups; group++) {
        Calendar *visits = &sim->gpu->visits[group];
        EACH_BIT (member, calendar_take(visits, now)) {
            Cycle next = visit_sm(sim, group * 64 + member, now);
            if (next == NEVER)
                continue;
            calendar_add(visits, member, next, now);
            if (sim->overflows_cache)
                prefetch_wakers(sim, &sim->sms[group * 64 + member], next);
        }
    }
}

void schedule_sms(Sim *sim, Cycle now) {
    visit_due_sms(sim, now);
}
