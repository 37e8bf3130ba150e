#include "sim/paths.h"

/* A warp's paths in one array, the running one last. */
typedef struct {
    Path *paths;
    int count;
} Stack;

static Stack open_stack(const Seat *seat) {
    Stack stack = {stack_of(seat), seat->warp->depth + 1};
    stack.paths[stack.count - 1] = seat->warp->path;
    return stack;
}

static Path *top(const Stack *stack) {
    return &stack->paths[stack->count - 1];
}

static void close_stack(const Seat *seat, const Stack *stack) {
    seat->warp->path = *top(stack);
    seat->warp->depth = (uint8_t)(stack->count - 1);
}

void diverge(const Seat *seat, const Op *op, Set taken) {
    Path whole = seat->warp->path;
    int target = op->instruction->target, rejoin = op->instruction->rejoin;
    seat->sim->gpu->counters.divergent_branches++;
    if (target == whole.pc + 1) {
        seat->warp->path.pc = target;
        return;
    }
    Stack stack = open_stack(seat);
    if (rejoin == whole.rejoin)
        stack.count--;
    else
        top(&stack)->pc = rejoin;
    if (target != rejoin)
        stack.paths[stack.count++] = (Path){target, rejoin, taken};
    if (whole.pc + 1 != rejoin)
        stack.paths[stack.count++] = (Path){whole.pc + 1, rejoin, whole.lanes & ~taken};
    close_stack(seat, &stack);
}

Set live_lanes(const Seat *seat) {
    Set lanes = has_instructions(seat) ? seat->warp->path.lanes : 0;
    for (int i = 0; i < seat->warp->depth; i++)
        lanes |= stack_of(seat)[i].lanes;
    return lanes;
}

Set member_lanes(const Seat *seat, const Op *op, int lane) {
    if (!op->has_members)
        return ~(Set)0;
    return (Set)(uint32_t)lane_value(seat, op->reads[READ_MEMBERS], lane)
           << lane / ROW_LANES * ROW_LANES;
}

/* The lanes that stand at this path's place, and are not away on a path above it. */
static Set present_lanes(const Stack *stack, int index) {
    Set lanes = stack->paths[index].lanes;
    for (int above = index + 1; above < stack->count; above++)
        lanes &= ~stack->paths[above].lanes;
    return lanes;
}

/* Drops empty paths, and joins that only one path is left to reach. */
static void tidy(Stack *stack) {
    int kept = 0;
    for (int i = 0; i < stack->count; i++) {
        Path path = stack->paths[i];
        int twin = i + 1;
        while (twin < stack->count && stack->paths[twin].lanes != path.lanes)
            twin++;
        if (twin < stack->count)
            stack->paths[twin].rejoin = path.rejoin;
        else if (path.lanes)
            stack->paths[kept++] = path;
    }
    stack->count = kept;
}

/* Puts some of the `allowed` lanes on top: a waiting side if there is one, else lanes at a join. */
static bool take_turn(Stack *stack, Set allowed) {
    int chosen = -1;
    for (int i = 0; i < stack->count; i++) {
        Set present = present_lanes(stack, i);
        if (present & allowed)
            chosen = i;
        if ((present & allowed) && present == stack->paths[i].lanes)
            break;
    }
    if (chosen < 0)
        return false;
    Path turn = stack->paths[chosen];
    turn.lanes = present_lanes(stack, chosen) & allowed;
    stack->paths[chosen].lanes &= ~turn.lanes;
    stack->paths[stack->count++] = turn;
    tidy(stack);
    return true;
}

/* Lanes that stand at the same instruction as the top path join it. */
static void gather(Stack *stack, Set allowed) {
    Path leader = *top(stack);
    Set gathered = 0;
    for (int i = 0; i + 1 < stack->count; i++)
        if (stack->paths[i].pc == leader.pc && !(stack->paths[i].lanes & leader.lanes))
            gathered |= present_lanes(stack, i) & allowed;
    for (Path *path = stack->paths; gathered && path < stack->paths + stack->count; path++)
        path->lanes = path->lanes & leader.lanes ? path->lanes | gathered : path->lanes & ~gathered;
    if (gathered)
        tidy(stack);
}

/* Before a .sync, the members that are elsewhere run until they arrive, or can go no further. */
static bool await_members(const Seat *seat, Stack *stack) {
    Warp *warp = seat->warp;
    const Op *op = &seat->sim->code.ops[top(stack)->pc];
    if (!op->has_members || (warp->excused & top(stack)->lanes))
        return false;
    gather(stack, ~warp->at_barrier);
    Set lanes = top(stack)->lanes, members = 0;
    EACH_BIT (lane, lanes)
        members |= member_lanes(seat, op, lane);
    warp->parked |= lanes;
    if (take_turn(stack, members & ~warp->parked & ~warp->at_barrier))
        return true;
    warp->excused |= warp->parked & members & ~lanes;
    warp->parked &= ~(members | lanes);
    return false;
}

static void settle(const Seat *seat, Stack *stack) {
    const Warp *warp = seat->warp;
    for (bool moved = true; moved;) {
        while (stack->count > 1 && top(stack)->pc == top(stack)->rejoin)
            stack->count--;
        if (seat->sim->machine.divergence == DIVERGENCE_STACK)
            break;
        moved = top(stack)->lanes & warp->at_barrier ? take_turn(stack, ~warp->at_barrier)
                                                     : await_members(seat, stack);
    }
    close_stack(seat, stack);
}

void settle_paths(const Seat *seat) {
    Stack stack = open_stack(seat);
    seat->warp->excused &= ~seat->warp->path.lanes;
    settle(seat, &stack);
}

void yield_path(const Seat *seat) {
    Loop *loop = loop_of(seat);
    Stack stack = open_stack(seat);
    Set others = ~(seat->warp->path.lanes | seat->warp->at_barrier | seat->warp->parked);
    loop->yielded |= seat->warp->path.lanes;
    /* Every side has a turn, and every join is opened, before any side has a second one. */
    if (!take_turn(&stack, others & ~loop->yielded)) {
        loop->yielded = 0;
        take_turn(&stack, others);
    }
    settle(seat, &stack);
}

void leave_barrier(const Seat *seat) {
    seat->warp->at_barrier = 0;
    seat->warp->has_arrivals = false;
    if (seat->warp->depth == 0 || seat->sim->machine.divergence == DIVERGENCE_STACK)
        return;
    Stack stack = open_stack(seat);
    gather(&stack, ~(Set)0);
    settle(seat, &stack);
}
