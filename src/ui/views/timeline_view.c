/* The timeline view: every warp of an SM against time, at any zoom. */
#include "ui/state/pane.h"
#include "ui/widgets/fillers.h"
#include "ui/widgets/legend.h"
#include "ui/widgets/run_progress.h"
#include "ui/widgets/timeline_rows.h"

static void draw_timeline_view(const Scene *scene, Rect area) {
    const ScreenState *state = scene->state;
    Bitmask legend_roles = 0;
    area = rect_inset(area, 1, 0);
    int columns = timeline_rows_cell_count(state->width, state->run, state->compared),
        for_legend = legend_height_for_kernel(scene, area.width - 2);
    TimelineStyle style = {
        .cell_width = scene->scale == 1 && scene->last_cycle < (columns + 1) / 2 ? 2 : 1,
        .with_ruler = !scene->shared_legend || scene->run == state->run,
        .legend_roles = scene->shared_legend ? scene->shared_legend : &legend_roles};
    if (scene->shared_legend) {
        timeline_rows_draw(scene, area, style);
        return;
    }
    Totals totals = sim_totals(scene->sim);
    Rect room = area;
    bool is_all_shown = scene->last_cycle / scene->scale < columns && !scene->hides_totals;
    rect_cut_bottom(&room, 1 + !is_all_shown + for_legend);
    rect_cut_top(&area, timeline_rows_draw(scene, room, style));
    if (!is_all_shown)
        run_progress_draw_overview(scene, &area);
    legend_draw(scene->canvas, rect_inset(rect_cut_top(&area, for_legend), 1, 0), legend_roles);
    Pen pen = pen_next(scene->canvas, &area);
    pen_print_right(&pen, ROLE_MUTED, " %s a cell", phrase_count(scene->scale, "cycle").text);
    pen.x++;
    run_progress_put_line(&pen, scene, &totals);
    if (pen_room(&pen) > 14 && !state->hides_keys)
        pen_print_right(&pen, ROLE_MUTED, "z Z f zoom;");
    rect_cut_top(&area, 1);
    fillers_draw(scene, area,
                 (const Filler[]){FILLER_STATES, FILLER_CODE, FILLER_DIAGNOSIS, FILLER_BLOCKS,
                                  FILLER_RATE, FILLER_END});
}

const Pane TIMELINE_VIEW = {.key = '2', .draw = draw_timeline_view, .timeline = TIMELINE_ZOOMED};
