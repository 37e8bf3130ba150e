/* The SM view, which is the first to open: one SM's schedulers, and which warps issue and which
 * wait. */
#include "ui/state/pane.h"
#include "ui/widgets/code_lines.h"
#include "ui/widgets/fillers.h"
#include "ui/widgets/in_flight.h"
#include "ui/widgets/lane_row.h"
#include "ui/widgets/legend.h"
#include "ui/widgets/run_progress.h"
#include "ui/widgets/scheduler_boxes.h"
#include "ui/widgets/timeline_rows.h"

enum { LEAST_CODE_ROWS = 3, ROWS_FOR_FILLERS = 8 };

/* The roles, for the legend, of the inactive lanes (masked, exited or absent) that the schedulers'
 * boxes show in this cycle. */
static Bitmask lane_roles(const Scene *scene) {
    Bitmask roles = 0;
    for (int scheduler = 0; scheduler < scene->gpu->schedulers; scheduler++) {
        const IssueRecord *record =
            journal_dispatched(&scene->run->journal, scene->sm, scheduler, 0);
        if (!record || record->issue.cycle + record->issue.initiation_interval <= scene->now)
            continue;
        LaneRoles lanes = lane_row_roles_in_pass(scene, record);
        for (int lane = 0; lane < scene->gpu->warp_size; lane++)
            roles |= lanes.of[lane] >= ROLE_LANE_MASKED ? bit(lanes.of[lane]) : 0;
    }
    return roles;
}

static void draw_sm_view(const Scene *scene, Rect area) {
    enum { ROWS_FOR_GROUPS = 7, TALL = 24 };
    Canvas *canvas = scene->canvas;
    Bitmask legend_roles = lane_roles(scene);
    bool crowded = timeline_rows_are_crowded(scene->run);
    TimelineStyle style = {.cell_width = crowded ? 1 : 2,
                           .with_status = true,
                           .with_ruler = true,
                           .legend_roles = &legend_roles};
    Totals totals = sim_totals(scene->sim);
    scheduler_boxes_draw(scene, &area, MAX(7, area.height * 2 / 5));
    area = rect_inset(area, 1, 0);
    Pen progress = pen_at(canvas, rect_cut_bottom(&area, 1), 0);
    run_progress_put_line(&progress, scene, &totals);

    int wanted = timeline_rows_height(scene, style),
        for_legend = legend_height_for_kernel(scene, area.width - 2),
        spare = area.height - for_legend;
    bool shows_overview = spare >= TALL;
    /* The row of requests in flight is left out if that lets all the warps and some code fit. */
    bool shows_memory = scene_uses_class(scene, CLASS_GLOBAL) &&
                        spare >= (crowded ? ROWS_FOR_GROUPS + LEAST_CODE_ROWS + 1 : 9) &&
                        spare != wanted + LEAST_CODE_ROWS;
    spare -= shows_memory + shows_overview;
    int code_rows = shows_overview ? spare / 3
                    : crowded      ? CLAMP(spare - ROWS_FOR_GROUPS, 1, LEAST_CODE_ROWS)
                    : spare >= MIN(wanted, 8) + LEAST_CODE_ROWS ? LEAST_CODE_ROWS
                                                                : spare != wanted;
    rect_cut_top(&area, timeline_rows_draw(scene,
                                           (Rect){.x = area.x,
                                                  .y = area.y,
                                                  .width = area.width,
                                                  .height = MAX(0, spare - code_rows)},
                                           style));
    if (shows_overview)
        run_progress_draw_overview(scene, &area);
    if (shows_memory) {
        Pen pen = pen_next(canvas, &area);
        in_flight_put_memory_path(&pen, scene);
    }
    legend_draw(canvas,
                rect_inset(rect_cut_top(&area, legend_height(legend_roles, area.width - 2)), 1, 0),
                legend_roles);
    if (area.height > MIN(code_lines_height(scene), 2 * LEAST_CODE_ROWS))
        rect_cut_top(&area, 1);
    if (area.height < ROWS_FOR_FILLERS)
        code_lines_draw(scene, area);
    else
        fillers_draw(scene, area,
                     (const Filler[]){FILLER_CODE, FILLER_UNITS, FILLER_STATES, FILLER_DIAGNOSIS,
                                      FILLER_ACCESS, FILLER_REGISTERS, FILLER_REQUESTS, FILLER_RATE,
                                      FILLER_END});
}

const Pane SM_VIEW = {.key = '1', .draw = draw_sm_view, .timeline = TIMELINE_FIXED};
