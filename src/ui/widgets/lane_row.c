#include "ui/widgets/lane_row.h"

enum { GROUP = 8 };

LaneRoles lane_row_roles(Bitmask chosen, ThemeRole role, Bitmask live, Bitmask all) {
    LaneRoles lanes;
    for (int lane = 0; lane < MAX_LANES; lane++)
        lanes.of[lane] = has_bit(chosen, lane) ? role
                         : has_bit(live, lane) ? ROLE_LANE_MASKED
                         : has_bit(all, lane)  ? ROLE_LANE_EXITED
                                               : ROLE_LANE_ABSENT;
    return lanes;
}

/* The threads that are in the execution pipe now. A pipe narrower than the warp takes the threads
 * in groups, and each group gets an equal share of the initiation interval. */
static Bitmask threads_in_pass(const Scene *scene, const IssueEvent *issue, int64_t *group,
                               int64_t *groups) {
    int width = (int)MIN(issue->pipe < 0 ? MAX_LANES : scene->gpu->pipes[issue->pipe].lanes,
                         scene->gpu->warp_size);
    *groups = divide_up(scene->gpu->warp_size, width);
    *group = MIN((scene->now - issue->cycle) * *groups / issue->initiation_interval, *groups - 1);
    return first_bits(width) << *group * width & first_bits((int)scene->gpu->warp_size);
}

Bitmask lane_row_working(const Scene *scene, const IssueEvent *issue) {
    return scene->kernel->code.items[issue->pc].op_class == CLASS_BRANCH ? issue->lanes
                                                                         : issue->enabled;
}

LaneRoles lane_row_roles_in_pass(const Scene *scene, const IssueRecord *record) {
    const IssueEvent *issue = &record->issue;
    int64_t group = 0, groups = 0;
    Bitmask working = lane_row_working(scene, issue);
    Bitmask current = threads_in_pass(scene, issue, &group, &groups);
    LaneRoles lanes =
        lane_row_roles(working, ROLE_LANE_ACTIVE, record->live_lanes, record->all_lanes);
    EACH_BIT (lane, working & ~current)
        lanes.of[lane] = lane < lowest_bit(current) ? ROLE_LANE_DONE : ROLE_LANE_NEXT;
    return lanes;
}

Phrase lane_row_pass_text(const Scene *scene, const IssueRecord *record) {
    const IssueEvent *issue = &record->issue;
    int64_t group = 0, groups = 0;
    Bitmask current = threads_in_pass(scene, issue, &group, &groups);
    if (issue->initiation_interval == 1)
        return (Phrase){""};
    Phrase text = phrase("pass %ld of %ld", (long)(scene->now - issue->cycle + 1),
                         (long)issue->initiation_interval);
    if (groups > 1 && count_bits(current) == 1)
        phrase_add(&text, ": thread %d", lowest_bit(current));
    else if (groups > 1)
        phrase_add(&text, ": threads %d-%d", lowest_bit(current), highest_bit(current));
    return text;
}

int lane_row_width(const Scene *scene, bool grouped) {
    int lanes = (int)scene->gpu->warp_size;
    return lanes + (grouped ? (lanes - 1) / GROUP : 0);
}

void lane_row_put(Pen *pen, const Scene *scene, const LaneRoles *lanes, bool grouped) {
    int count = (int)scene->gpu->warp_size, in_cell = (int)divide_up(count, MAX(1, pen_room(pen)));
    grouped &= lane_row_width(scene, true) <= pen_room(pen);
    for (int lane = 0; lane < count; lane += in_cell) {
        /* A cell that holds several lanes shows the most active one, which has the lowest role. */
        ThemeRole role = lanes->of[lane];
        for (int other = lane; other < MIN(lane + in_cell, count); other++)
            role = MIN(role, lanes->of[other]);
        if (grouped && lane > 0 && lane % GROUP == 0)
            pen->x++;
        pen_mark(pen, role, 1);
    }
}
