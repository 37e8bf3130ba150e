/* The first view: one SM, with who issues and who waits. */
#include "ui/views/panes.h"
#include "ui/widgets/widgets.h"

enum { LEAST_CODE_ROWS = 3, ROWS_FOR_PANELS = 8 };

/* The kinds of lane that this kernel can show, other than plain active ones. */
static Set lane_roles(const Scene *scene) {
    Set roles = 0;
    for (int scheduler = 0; scheduler < scene->machine->schedulers; scheduler++) {
        const IssueRecord *record =
            journal_dispatched(&scene->run->journal, scene->sm, scheduler, 0);
        if (!record || record->issue.cycle + record->issue.hold <= scene->now)
            continue;
        LaneRoles lanes = lanes_in_pass(scene, record);
        for (int lane = 0; lane < scene->machine->warp_size; lane++)
            roles |= lanes.of[lane] >= ROLE_LANE_MASKED ? bit(lanes.of[lane]) : 0;
    }
    return roles;
}

void draw_sm_view(const Scene *scene, Rect area) {
    enum { ROWS_FOR_GROUPS = 7, TALL = 24 };
    Canvas *canvas = scene->canvas;
    Set seen = lane_roles(scene);
    bool crowded = is_crowded(scene->run);
    StripStyle strips = {
        .cell_width = crowded ? 1 : 2, .with_status = true, .with_ruler = true, .seen = &seen};
    Totals totals = sim_totals(scene->sim);
    draw_schedulers(scene, &area, MAX(7, area.height * 2 / 5));
    area = inset(area, 1, 0);
    Pen progress = pen_at(canvas, cut_bottom(&area, 1), 0);
    put_progress_line(&progress, scene, &totals);

    int wanted = strips_rows(scene, strips), for_legend = legend_rows(scene, area.width - 2),
        spare = area.height - for_legend;
    bool shows_overview = spare >= TALL;
    /* The way to memory gives up its row if that lets all the warps and some code fit. */
    bool shows_memory = uses_class(scene, CLASS_GLOBAL) &&
                        spare >= (crowded ? ROWS_FOR_GROUPS + LEAST_CODE_ROWS + 1 : 9) &&
                        spare != wanted + LEAST_CODE_ROWS;
    spare -= shows_memory + shows_overview;
    int code_rows = shows_overview ? spare / 3
                    : crowded      ? CLAMP(spare - ROWS_FOR_GROUPS, 1, LEAST_CODE_ROWS)
                    : spare >= MIN(wanted, 8) + LEAST_CODE_ROWS ? LEAST_CODE_ROWS
                                                                : spare != wanted;
    cut_top(&area, draw_strips(scene, (Rect){area.x, area.y, area.width, MAX(0, spare - code_rows)},
                               strips));
    if (shows_overview)
        draw_run_overview(scene, &area);
    if (shows_memory) {
        Pen pen = pen_next(canvas, &area);
        put_memory_path(&pen, scene);
    }
    draw_legend(canvas, inset(cut_top(&area, legend_height(seen, area.width - 2)), 1, 0), seen);
    if (area.height > MIN(short_listing_rows(scene), 2 * LEAST_CODE_ROWS))
        cut_top(&area, 1);
    if (area.height < ROWS_FOR_PANELS)
        draw_short_listing(scene, area);
    else
        draw_extras(scene, area,
                    (const Extra[]){EXTRA_CODE, EXTRA_UNITS, EXTRA_STATES, EXTRA_FINDINGS,
                                    EXTRA_ACCESS, EXTRA_REGISTERS, EXTRA_REQUESTS, EXTRA_RATE,
                                    EXTRA_END});
}
