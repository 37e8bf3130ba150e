#include "sim/scheduler.h"

#include "sim/execute.h"

/* One SM in one cycle. */
typedef struct {
    Sim *sim;
    Sm *sm;
    int index;
    Cycle now;
    Cycle *pool_free;
} Visit;

INLINE Set if_free(const Visit *visit, int pool, Set warps) {
    return warps & -(Set)(visit->pool_free[pool] <= visit->now);
}

/* The warps for whose next instruction the scheduler has a free unit. */
INLINE Set open_to(const Visit *visit, int scheduler) {
    Set open = 0;
    for (int unit = 0; unit <= visit->sim->machine.unit_count; unit++)
        open |= if_free(visit, pool_of(visit->sim, unit, scheduler), visit->sm->wants[unit]);
    return open;
}

/* The place of a free unit in the class's list, or -1. */
INLINE int free_choice(const Visit *visit, const Route *route, int scheduler) {
    for (int choice = 0; choice < route->count; choice++)
        if (visit->pool_free[pool_of(visit->sim, route->units[choice], scheduler)] <= visit->now)
            return choice;
    return -1;
}

/* Holds the pool's first free instance, and returns which of the SM's that is. */
INLINE int hold_unit(const Visit *visit, int unit, int scheduler, int64_t hold) {
    Sim *sim = visit->sim;
    const UnitPlan *plan = &sim->plans[unit];
    int first = plan->first_instance + plan->pool_step * scheduler * plan->count, chosen = 0;
    Cycle *free_at = sim->instance_free + (size_t)visit->index * sim->instances + first;
    while (free_at[chosen] > visit->now)
        chosen++;
    Cycle earliest = free_at[chosen] = visit->now + hold;
    for (int i = 0; plan->count > 1 && i < plan->count; i++)
        earliest = MIN(earliest, free_at[i]);
    visit->pool_free[pool_of(sim, unit, scheduler)] = earliest;
    sim->gpu->counters.unit_held[unit] += hold;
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

static void report_issue(const Seat *seat, Issue *issue) {
    issue->cycle = seat->now;
    issue->sm = seat->sm_index;
    issue->slot = seat->slot;
    issue->block = place_of(seat)->block;
    issue->warp = seat->warp->index;
    seat->sim->observer.issued(seat->sim->observer.context, issue);
}

/* Issues the warp's next instruction to a unit, and returns how long that holds the warp. */
INLINE Cycle issue(const Visit *visit, const Seat *seat, int scheduler, int choice, int order) {
    Sim *sim = visit->sim;
    Path path = seat->warp->path;
    const Op *op = &sim->code.ops[path.pc];
    const Route *route = &sim->routes[op->op_class];
    Access access;
    Effect effect = execute(seat, op, route->holds[choice], route->latency, &access);
    int unit = route->units[choice];
    int instance =
        unit < sim->machine.unit_count ? hold_unit(visit, unit, scheduler, effect.hold) : -1;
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
                              .unit = instance < 0 ? -1 : unit,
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
    if (sim->gpu->counters.instructions < sim->launch->max_instructions)
        return true;
    stop_run(seat, OUTCOME_LIMIT, lowest_bit(seat->warp->path.lanes), seat->warp->path.pc,
             "the kernel has issued its limit of %s and is still running; see max_instructions",
             counted(sim->launch->max_instructions, "warp instruction").text);
    return false;
}

/* The unit for one more instruction of the warp in this cycle, or -1. */
static int follow_up(const Visit *visit, const Seat *seat, int scheduler) {
    const Sim *sim = visit->sim;
    Action last = sim->code.ops[seat->warp->last_pc].action;
    if (last == DO_BRANCH || last == DO_BARRIER || !has_instructions(seat) ||
        waits_at_barrier(seat) || sim->gpu->outcome)
        return -1;
    const Op *op = &sim->code.ops[seat->warp->path.pc];
    Cycle ends[WAIT_COUNT] = {0};
    find_waits(seat, op, ends);
    for (int wait = 0; wait < WAIT_COUNT; wait++)
        if (ends[wait] > visit->now)
            return -1;
    int choice = free_choice(visit, &sim->routes[op->op_class], scheduler);
    return choice >= 0 && may_issue_more(seat) ? choice : -1;
}

INLINE void run_warp(const Visit *visit, const Seat *seat, int scheduler, int choice) {
    Sim *sim = visit->sim;
    Warp *warp = seat->warp;
    count_waits(warp, warp->path.pc, visit->now, sim->lines);
    toggle_wants(seat, &sim->code.ops[warp->path.pc]);
    warp->since = visit->now + 1;
    warp->held_by = STATE_BRANCH;
    Cycle held_until = 0;
    for (int order = 0; choice >= 0; order++) {
        held_until = issue(visit, seat, scheduler, choice, order);
        choice = order + 1 < sim->machine.dispatch ? follow_up(visit, seat, scheduler) : -1;
    }
    if (waits_at_barrier(seat)) {
        arrive_at_barrier(seat);
        return;
    }
    prepare_warp(seat, held_until);
    if (!has_instructions(seat))
        stop_running(seat);
}

INLINE void run_scheduler(const Visit *visit, int index, Set warps) {
    Sim *sim = visit->sim;
    Scheduler *scheduler = &sim->schedulers[visit->index * sim->machine.schedulers + index];
    if (scheduler->next_issue > visit->now)
        return;
    for (; warps; warps &= open_to(visit, index)) {
        Seat seat = seat_at(sim, visit->index, pick(visit, scheduler, warps), visit->now);
        int choice =
            free_choice(visit, &sim->routes[sim->code.ops[seat.warp->path.pc].op_class], index);
        /* An earlier scheduler may have taken a unit that the SM shares. */
        if (choice < 0)
            continue;
        if (!may_issue_more(&seat))
            return;
        *scheduler =
            (Scheduler){visit->now + sim->machine.issue_interval, bit(seat.slot), seat.slot};
        visit->sm->issued |= bit(seat.slot);
        run_warp(visit, &seat, index, choice);
        return;
    }
}

/* After a cycle with no issue, the next in which a unit or a scheduler comes free. */
static Cycle next_release(const Visit *visit) {
    const Sim *sim = visit->sim;
    Cycle next = NEVER;
    for (int index = 0; index < sim->machine.schedulers; index++) {
        Set waiting = visit->sm->awake & sim->served[index];
        Cycle next_issue =
            sim->schedulers[visit->index * sim->machine.schedulers + index].next_issue;
        if ((waiting & visit->sm->ready) && next_issue > visit->now)
            next = MIN(next, next_issue);
        for (int unit = 0; waiting && unit < sim->machine.unit_count; unit++) {
            Cycle free_at = visit->pool_free[pool_of(sim, unit, index)];
            if ((waiting & visit->sm->wants[unit]) && free_at > visit->now)
                next = MIN(next, free_at);
        }
    }
    return next;
}

/* Returns the next cycle in which the SM can change. */
INLINE Cycle visit_sm(Sim *sim, int index, Cycle now) {
    Sm *sm = &sim->sms[index];
    const Visit visit = {sim, sm, index, now, sim->pool_free + (size_t)index * sim->pools};
    int schedulers = (int)sim->machine.schedulers;
    sim->gpu->counters.ready += count_bits(sm->ready) * (now - sm->visited);
    sm->visited = now;
    sm->issued = 0;
    sm->awake |= calendar_take(&sm->wakes, now);
    Set eligible = 0, open[MAX_SCHEDULERS];
    for (int scheduler = 0; scheduler < schedulers; scheduler++) {
        open[scheduler] = sm->awake & sim->served[scheduler] & open_to(&visit, scheduler);
        eligible |= open[scheduler];
    }
    for (int turn = 0, scheduler = sm->lead; turn < schedulers && eligible && !sim->gpu->outcome;
         turn++) {
        Set warps = open[scheduler] & ~sm->issued;
        if (warps)
            run_scheduler(&visit, scheduler, warps);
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

VECTORIZED static void visit_due_sms(Sim *sim, Cycle now) {
    for (int group = 0; group < sim->sm_groups; group++) {
        Calendar *visits = &sim->gpu->visits[group];
        EACH_BIT (member, calendar_take(visits, now)) {
            Cycle next = visit_sm(sim, group * 64 + member, now);
            if (next < NEVER)
                calendar_add(visits, member, next, now);
        }
    }
}

void schedule_sms(Sim *sim, Cycle now) {
    visit_due_sms(sim, now);
}
