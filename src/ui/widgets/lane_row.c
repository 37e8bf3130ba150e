#include "ui/widgets/lane_row.h"

enum { GROUP = 8, WIDEST_LANE = 4 };

LaneRoles lane_row_roles(Bitmask chosen, ThemeRole role, Bitmask live, Bitmask all) {
    LaneRoles lanes = {.is_small = false};
    for (int lane = 0; lane < MAX_LANES; lane++)
        lanes.of[lane] = has_bit(chosen, lane) ? role
                         : has_bit(live, lane) ? ROLE_LANE_MASKED
                         : has_bit(all, lane)  ? ROLE_LANE_EXITED
                                               : ROLE_LANE_ABSENT;
    return lanes;
}

/* A pipe narrower than the warp takes the threads in groups, and each group gets an equal share of
 * the initiation interval. */
Bitmask lane_row_threads_in_pass(const Scene *scene, const IssueEvent *issue) {
    int width = (int)MIN(issue->pipe < 0 ? MAX_LANES : scene->gpu->pipes[issue->pipe].lanes,
                         scene->gpu->warp_size);
    int64_t groups = divide_up(scene->gpu->warp_size, width),
            group =
                MIN((scene->now - issue->cycle) * groups / issue->initiation_interval, groups - 1);
    return first_bits(width) << group * width & first_bits((int)scene->gpu->warp_size);
}

/* The active lanes whose predicate is true. In a branch, all active lanes work. */
static Bitmask working_lanes(const Scene *scene, const IssueEvent *issue) {
    return scene->kernel->code.items[issue->pc].op_class == CLASS_BRANCH ? issue->lanes
                                                                         : issue->enabled;
}

LaneRoles lane_row_roles_in_pass(const Scene *scene, const IssueRecord *record) {
    const IssueEvent *issue = &record->issue;
    Bitmask working = working_lanes(scene, issue);
    Bitmask current = lane_row_threads_in_pass(scene, issue);
    LaneRoles lanes =
        lane_row_roles(working, ROLE_LANE_ACTIVE, record->live_lanes, record->all_lanes);
    EACH_BIT (lane, working & ~current)
        lanes.of[lane] = lane < lowest_bit(current) ? ROLE_LANE_DONE : ROLE_LANE_NEXT;
    return lanes;
}

Phrase lane_row_pass_text(const Scene *scene, const IssueRecord *record) {
    const IssueEvent *issue = &record->issue;
    Bitmask current = lane_row_threads_in_pass(scene, issue);
    bool is_part = count_bits(current) < scene->gpu->warp_size;
    Phrase text = phrase("pass %lld of %lld", (long long)scene->now - issue->cycle + 1,
                         (long long)issue->initiation_interval);
    if (is_part && count_bits(current) == 1)
        phrase_add(&text, ": thread %d", lowest_bit(current));
    else if (is_part)
        phrase_add(&text, ": threads %d-%d", lowest_bit(current), highest_bit(current));
    return text;
}

/* How a row of lanes uses its room. Either several lanes share a cell, or a lane has one or more
 * cells. */
typedef struct {
    int in_cell, cell_width;
    bool is_grouped; /* there is a gap after every GROUP lanes */
} LaneSpacing;

static LaneSpacing spacing_of(const Scene *scene, int room) {
    int lanes = (int)scene->gpu->warp_size, width = CLAMP(room / lanes, 1, WIDEST_LANE);
    return (LaneSpacing){.in_cell = (int)divide_up(lanes, MAX(room, 1)),
                         .cell_width = width,
                         .is_grouped = lanes * width + (lanes - 1) / GROUP <= room};
}

int lane_row_column(const Scene *scene, int room, int lane) {
    LaneSpacing spacing = spacing_of(scene, room);
    return lane / spacing.in_cell * spacing.cell_width + (spacing.is_grouped ? lane / GROUP : 0);
}

int lane_row_width(const Scene *scene, int room) {
    return lane_row_column(scene, room, (int)scene->gpu->warp_size - 1) +
           spacing_of(scene, room).cell_width;
}

void lane_row_put_lane(Pen *pen, ThemeRole role, int width) {
    Canvas *canvas = pen->canvas;
    wchar_t glyph = canvas->theme->glyphs[role][canvas->unicode];
    /* A full block ends in a narrower one, so that the lanes can be counted. */
    bool is_block = glyph == L'█' && !canvas->is_plain;
    pen_solid(pen, role, glyph, width - 1);
    pen_solid(pen, role, is_block ? (width > 1 ? L'▌' : L'▊') : width > 1 ? ' ' : glyph, 1);
}

void lane_row_put(Pen *pen, const Scene *scene, const LaneRoles *lanes) {
    int count = (int)scene->gpu->warp_size, room = pen_room(pen), start = pen->x;
    LaneSpacing spacing = spacing_of(scene, room);
    for (int lane = 0; lane < count; lane += spacing.in_cell) {
        /* A cell that holds several lanes shows the most active one, which has the lowest role. */
        ThemeRole role = lanes->of[lane];
        for (int other = lane; other < MIN(lane + spacing.in_cell, count); other++)
            role = MIN(role, lanes->of[other]);
        pen->x = start + lane_row_column(scene, room, lane);
        if (lanes->is_small && role == ROLE_LANE_ACTIVE && pen->canvas->unicode)
            pen_solid(pen, role, L'■', 1);
        else
            lane_row_put_lane(pen, role, spacing.cell_width);
    }
}

void lane_row_put_number(Pen *pen, const Scene *scene, int lane, int width) {
    canvas_add_target(pen->canvas, (Rect){.x = pen->x, .y = pen->y, .width = width, .height = 1},
                      CLICK_LANE, lane);
    Pen cell = pen_split(pen, width);
    if (lane == scene->lane)
        pen_print_right(&cell, ROLE_SELECTED, "▶%d", lane);
    else
        pen_print_right(&cell, ROLE_MUTED, "%d", lane);
}
