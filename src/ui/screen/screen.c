#include "ui/screen/screen.h"

#include "ui/panels/output_panel.h"
#include "ui/screen/bars.h"
#include "ui/screen/panes.h"
#include "ui/screen/run_comparison.h"
#include "ui/widgets/timeline_rows.h"

enum { LEAST_WIDTH = 60, LEAST_HEIGHT = 16, WIDTH_FOR_ONE_LINE = 170 };

static void draw_run(const Scene *scene, Rect area) {
    Canvas *canvas = scene->canvas;
    const ScreenState *state = scene->state;
    bars_draw_title(canvas, state, rect_cut_top(&area, 1));
    if (!state->hides_keys)
        bars_draw_key_hints(canvas, state, rect_cut_bottom(&area, 1));
    if (!state->hides_narration)
        bars_draw_narration(canvas, state, &area);
    bool has_failed = sim_outcome(scene->sim) > OUTCOME_FINISHED || state->notice_is_error;
    int rows = area.width < WIDTH_FOR_ONE_LINE ? 2 : 1,
        needed = canvas_paragraph_rows(
            *state->notice.text ? state->notice.text : sim_message(scene->sim), area.width - 12);
    bars_draw_status(
        scene,
        rect_inset(rect_cut_bottom(&area, has_failed ? CLAMP(needed, rows, 3) : rows), 1, 0));
    if (scene->kernel->prints)
        output_panel_draw_last_line(scene, rect_inset(rect_cut_bottom(&area, 1), 1, 0));
    if (state->compared) {
        run_comparison_draw(scene, area);
    } else {
        bars_draw_gpu_summary(scene, &area);
        PANES[state->view]->draw(scene, area);
    }
    if (state->panel != PANEL_NONE)
        PANES[state->panel]->draw(scene, area);
}

void screen_draw(Canvas *canvas, const ScreenState *state) {
    Scene scene = scene_of(canvas, state, state->run, state->run ? screen_scale(state) : 1);
    Rect area = {.width = state->width, .height = state->height};
    if (state->width < LEAST_WIDTH || state->height < LEAST_HEIGHT)
        canvas_paragraph(canvas, area, ROLE_STRONG,
                         phrase("Terminal too small: %dx%d; Warploom needs %dx%d.", state->width,
                                state->height, LEAST_WIDTH, LEAST_HEIGHT)
                             .text);
    else if (state->panel != PANEL_NONE && PANES[state->panel]->fills_screen)
        PANES[state->panel]->draw(&scene, area);
    else
        draw_run(&scene, area);
}

int64_t screen_scale(const ScreenState *state) {
    TimelineUse use = PANES[state->view]->timeline;
    if (use == TIMELINE_NONE || (use == TIMELINE_FIXED && !state->compared))
        return 1;
    if (state->zoom != ZOOM_FIT)
        return state->zoom;
    Cycle last = screen_last_cycle(state);
    return divide_up((last == NEVER || screen_hides_totals(state) ? state->cycle : last) + 1,
                     MAX(1, timeline_rows_cell_count(state->width, state->run, state->compared)));
}
