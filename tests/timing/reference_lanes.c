/* The reference simulator's SIMT stack, which says which lanes of a warp run next. */
#include "timing/reference.h"

static ModelSimtEntry *top(ModelLanes *warp) {
    return &warp->stack[warp->depth - 1];
}

static void remove_entry(ModelLanes *warp, int index) {
    memmove(warp->stack + index, warp->stack + index + 1,
            (--warp->depth - index) * sizeof(ModelSimtEntry));
}

/* A lane stands at the highest entry that has it. */
static Bitmask standing_at(const ModelLanes *warp, int index) {
    Bitmask lanes = 0;
    for (int lane = 0; lane < MAX_LANES; lane++) {
        int highest = warp->depth - 1;
        while (highest >= 0 && !has_bit(warp->stack[highest].lanes, lane))
            highest--;
        lanes |= highest == index ? bit(lane) : 0;
    }
    return lanes;
}

/* A reconvergence entry is needless once all its lanes are together, wherever that is. */
static void drop_needless_entries(ModelLanes *warp) {
    for (int i = 0; i < warp->depth; i++) {
        bool is_needless = warp->stack[i].lanes == 0;
        for (int above = i + 1; above < warp->depth && !is_needless; above++) {
            is_needless = warp->stack[above].lanes == warp->stack[i].lanes;
            if (is_needless)
                warp->stack[above].reconvergence_pc = warp->stack[i].reconvergence_pc;
        }
        if (is_needless)
            remove_entry(warp, i--);
    }
}

/* The entry that has waited longest, or else the lanes at the innermost reconvergence point; -1 for
 * none. */
static int next_to_run(const ModelLanes *warp) {
    for (int i = 0; i < warp->depth; i++)
        if (standing_at(warp, i) == warp->stack[i].lanes && (warp->stack[i].lanes & ~warp->waiting))
            return i;
    for (int i = warp->depth - 1; i >= 0; i--)
        if (standing_at(warp, i) & ~warp->waiting)
            return i;
    return -1;
}

static void settle(ModelLanes *warp) {
    for (;;) {
        while (warp->depth && top(warp)->pc == top(warp)->reconvergence_pc)
            warp->depth--;
        if (!warp->is_independent || !warp->depth || !(top(warp)->lanes & warp->waiting))
            return;
        int next = next_to_run(warp);
        if (next < 0)
            return;
        ModelSimtEntry turn = warp->stack[next];
        turn.lanes = standing_at(warp, next) & ~warp->waiting;
        warp->stack[next].lanes &= ~turn.lanes;
        warp->stack[warp->depth++] = turn;
        drop_needless_entries(warp);
    }
}

void lanes_go_to(ModelLanes *warp, int pc) {
    top(warp)->pc = pc;
    settle(warp);
}

void lanes_diverge(ModelLanes *warp, Bitmask taken, int target, int reconvergence_pc) {
    ModelSimtEntry whole = *top(warp);
    if (target == whole.pc + 1) {
        lanes_go_to(warp, target);
        return;
    }
    top(warp)->pc = reconvergence_pc;
    warp->depth -= reconvergence_pc == whole.reconvergence_pc && warp->depth > 1;
    if (target != reconvergence_pc)
        warp->stack[warp->depth++] = (ModelSimtEntry){target, reconvergence_pc, taken};
    if (whole.pc + 1 != reconvergence_pc)
        warp->stack[warp->depth++] =
            (ModelSimtEntry){whole.pc + 1, reconvergence_pc, whole.lanes & ~taken};
    settle(warp);
}

bool lanes_have_arrived(const ModelLanes *warp) {
    return warp->waiting && (!warp->is_independent || !warp->depth ||
                             (warp->stack[warp->depth - 1].lanes & warp->waiting));
}

void lanes_leave_barrier(ModelLanes *warp) {
    warp->waiting = 0;
    if (!warp->is_independent || !warp->depth)
        return;
    ModelSimtEntry running = *top(warp);
    Bitmask joining = 0;
    for (int i = 0; i < warp->depth; i++)
        if (warp->stack[i].pc == running.pc && !(warp->stack[i].lanes & running.lanes))
            joining |= standing_at(warp, i);
    for (ModelSimtEntry *entry = warp->stack; joining && entry < warp->stack + warp->depth; entry++)
        entry->lanes =
            entry->lanes & running.lanes ? entry->lanes | joining : entry->lanes & ~joining;
    if (joining)
        drop_needless_entries(warp);
    settle(warp);
}
