#include "ui/screen/screen.h"

#include "ui/panels/output_panel.h"
#include "ui/screen/bars.h"
#include "ui/screen/panes.h"
#include "ui/screen/run_comparison.h"
#include "ui/screen/sentence.h"
#include "ui/widgets/timeline_chart.h"

enum { LEAST_WIDTH = 40, LEAST_HEIGHT = 16, HEIGHT_FOR_MARGIN = 30, HEIGHT_FOR_TWO_MARGINS = 36 };

static void draw_run(const Scene *scene, Rect area) {
    Canvas *canvas = scene->canvas;
    const ScreenState *state = scene->state;
    bars_draw_title(canvas, state, rect_cut_top(&area, 1));
    bars_draw_tabs(scene, rect_cut_top(&area, 1));
    if (!state->hides_keys)
        bars_draw_key_hints(canvas, state, rect_cut_bottom(&area, 1));
    Rect whole = area;
    int rows = sentence_rows(scene, area);
    rect_cut_bottom(&area, rows + (scene->kernel->prints ? 1 : 0));
    rect_cut_top(&area, state->height >= HEIGHT_FOR_MARGIN && !state->compared);
    rect_cut_bottom(&area, state->height >= HEIGHT_FOR_TWO_MARGINS);
    if (state->compared)
        run_comparison_draw(scene, area);
    else
        PANES[state->view]->draw(scene, area);
    sentence_draw(scene, &whole, rows);
    if (scene->kernel->prints)
        output_panel_draw_last_line(scene, rect_cut_bottom(&whole, 1));
    if (state->panel != PANEL_NONE)
        PANES[state->panel]->draw(scene, area);
}

/* A program's screen needs no open launch. A small panel, such as the knobs, opens one first. */
static void draw_program(const Scene *scene, Rect area) {
    const ScreenState *state = scene->state;
    bars_draw_program_title(scene->canvas, state, rect_cut_top(&area, 1));
    bars_draw_key_hints(scene->canvas, state, rect_cut_bottom(&area, 1));
    Rect whole = area;
    int rows = sentence_rows(scene, area);
    rect_cut_bottom(&area, rows);
    PANES[VIEW_PROGRAM]->draw(scene, rect_inset(area, 0, state->height >= HEIGHT_FOR_MARGIN));
    sentence_draw(scene, &whole, rows);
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
    else if (screen_shows_program(state))
        draw_program(&scene, area);
    else
        draw_run(&scene, area);
}

int64_t screen_scale(const ScreenState *state) {
    TimelineUse use = PANES[state->view]->timeline;
    if (use == NO_TIMELINE || (use == FIXED_TIMELINE && !state->compared))
        return 1;
    if (state->zoom != ZOOM_FIT)
        return state->zoom;
    Cycle last = screen_last_cycle(state);
    return divide_up((last == NEVER || screen_hides_totals(state) ? state->cycle : last) + 1,
                     MAX(1, timeline_chart_cell_count(state->width)));
}
