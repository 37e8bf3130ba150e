/* A row of SIMD lanes. */
#include "ui/widgets/widgets.h"

enum { GROUP = 8 };

LaneRoles lanes_of(Set chosen, Role role, Set live, Set all) {
    LaneRoles lanes;
    for (int lane = 0; lane < MAX_LANES; lane++)
        lanes.of[lane] = has_bit(chosen, lane) ? role
                         : has_bit(live, lane) ? ROLE_LANE_MASKED
                         : has_bit(all, lane)  ? ROLE_LANE_EXITED
                                               : ROLE_LANE_ABSENT;
    return lanes;
}

/* The threads that are in the unit now. Each group of them stays for an equal share of the hold. */
static Set threads_in_pass(const Scene *scene, const Issue *issue, int64_t *group,
                           int64_t *groups) {
    int width = (int)MIN(issue->unit < 0 ? MAX_LANES : scene->machine->units[issue->unit].lanes,
                         scene->machine->warp_size);
    *groups = divide_up(scene->machine->warp_size, width);
    *group = MIN((scene->now - issue->cycle) * *groups / issue->hold, *groups - 1);
    return first_bits(width) << *group * width & first_bits((int)scene->machine->warp_size);
}

LaneRoles lanes_in_pass(const Scene *scene, const IssueRecord *record) {
    const Issue *issue = &record->issue;
    int64_t group = 0, groups = 0;
    Set working = scene->kernel->code.items[issue->pc].op_class == CLASS_BRANCH ? issue->lanes
                                                                                : issue->enabled;
    Set current = threads_in_pass(scene, issue, &group, &groups);
    LaneRoles lanes = lanes_of(working, ROLE_LANE_ACTIVE, record->live_lanes, record->all_lanes);
    EACH_BIT (lane, working & ~current)
        lanes.of[lane] = lane < lowest_bit(current) ? ROLE_LANE_DONE : ROLE_LANE_NEXT;
    return lanes;
}

Phrase pass_text(const Scene *scene, const IssueRecord *record) {
    const Issue *issue = &record->issue;
    int64_t group = 0, groups = 0;
    Set current = threads_in_pass(scene, issue, &group, &groups);
    if (issue->hold == 1)
        return (Phrase){""};
    Phrase text =
        phrase("pass %ld of %ld", (long)(scene->now - issue->cycle + 1), (long)issue->hold);
    if (groups > 1 && count_bits(current) == 1)
        phrase_add(&text, ": thread %d", lowest_bit(current));
    else if (groups > 1)
        phrase_add(&text, ": threads %d-%d", lowest_bit(current), highest_bit(current));
    return text;
}

int lanes_width(const Scene *scene, bool grouped) {
    int lanes = (int)scene->machine->warp_size;
    return lanes + (grouped ? (lanes - 1) / GROUP : 0);
}

void put_lanes(Pen *pen, const Scene *scene, const LaneRoles *lanes, bool grouped) {
    int count = (int)scene->machine->warp_size,
        in_cell = (int)divide_up(count, MAX(1, pen_room(pen)));
    grouped &= lanes_width(scene, true) <= pen_room(pen);
    for (int lane = 0; lane < count; lane += in_cell) {
        /* The roles are in order of activity, and a squeezed cell shows its most active lane. */
        Role role = lanes->of[lane];
        for (int other = lane; other < MIN(lane + in_cell, count); other++)
            role = MIN(role, lanes->of[other]);
        if (grouped && lane > 0 && lane % GROUP == 0)
            pen->x++;
        put_mark(pen, role, 1);
    }
}

Set running_lanes(const Scene *scene) {
    const WarpNotes *notes = journal_warp(&scene->run->journal, scene->sm, scene->slot);
    WarpInfo warp = sim_warp(scene->sim, scene->sm, scene->slot);
    Side sides[MAX_SIDES];
    if (warp.status.state == STATE_ISSUING)
        return journal_dispatched(&scene->run->journal, scene->sm, notes->scheduler, 0)
            ->issue.lanes;
    bool is_at_branch =
        warp.status.state <= STATE_BRANCH && notes && notes->branch_pc == warp.last_pc;
    return is_at_branch && sim_sides(scene->sim, scene->sm, scene->slot, sides) > 1
               ? notes->branch_lanes
               : warp.lanes;
}
