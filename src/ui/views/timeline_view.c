/* Every warp of an SM against time. */
#include "ui/views/panes.h"
#include "ui/widgets/widgets.h"

void draw_timeline_view(const Scene *scene, Rect area) {
    const ScreenState *state = scene->state;
    Set seen = 0;
    area = inset(area, 1, 0);
    int columns = strip_columns(state->width, state->run, state->other),
        for_legend = legend_rows(scene, area.width - 2);
    StripStyle strips = {.cell_width =
                             state->scale == 1 && state->last_cycle < (columns + 1) / 2 ? 2 : 1,
                         .with_ruler = !scene->seen || scene->run == state->run,
                         .seen = scene->seen ? scene->seen : &seen};
    if (scene->seen) {
        draw_strips(scene, area, strips);
        return;
    }
    Totals totals = sim_totals(scene->sim);
    Rect room = area;
    bool is_all_shown = state->last_cycle / state->scale < columns && !state->hides_totals;
    cut_bottom(&room, 1 + !is_all_shown + for_legend);
    cut_top(&area, draw_strips(scene, room, strips));
    if (!is_all_shown)
        draw_run_overview(scene, &area);
    draw_legend(scene->canvas, inset(cut_top(&area, for_legend), 1, 0), seen);
    Pen pen = pen_next(scene->canvas, &area);
    put_right(&pen, ROLE_MUTED, " %s a cell", counted(state->scale, "cycle").text);
    pen.x++;
    put_progress_line(&pen, scene, &totals);
    if (pen_room(&pen) > 14 && !state->hides_keys)
        put_right(&pen, ROLE_MUTED, "z Z f zoom;");
    cut_top(&area, 1);
    draw_extras(scene, area,
                (const Extra[]){EXTRA_STATES, EXTRA_CODE, EXTRA_FINDINGS, EXTRA_BLOCKS, EXTRA_RATE,
                                EXTRA_END});
}
