/* The playlist of a CUDA program: its launches, with a few words on the chosen one. */
#include "report/summary.h"
#include "ui/panels/menu.h"
#include "ui/views/panes.h"

enum {
    NUMBER_WIDTH = 7,
    SHAPE_WIDTH = 24,
    TIME_WIDTH = 10,
    SHARE_WIDTH = 6,
    LIMIT_WIDTH = 21,
    WIDE = 100
};

typedef struct {
    Phrase number, kernel, shape, time, share, limit;
} Columns;

static void put_columns(Pen *pen, Role role, Role of_limit, const Columns *row) {
    bool is_wide = pen_room(pen) >= WIDE;
    if (is_wide)
        put_right(pen, of_limit, "  %-*.*s", LIMIT_WIDTH - 2, LIMIT_WIDTH - 2, row->limit.text);
    put_right(pen, of_limit, "%*s%*s", TIME_WIDTH, row->time.text, SHARE_WIDTH, row->share.text);
    put_right(pen, role, " %-*s", SHAPE_WIDTH, row->shape.text);
    put(pen, role, "%*s  ", is_wide ? NUMBER_WIDTH : 3, row->number.text);
    put(pen, role, "%s", short_name(row->kernel.text, pen_room(pen)).text);
}

static void draw_launch(const Scene *scene, Rect *area, int index) {
    const Program *program = scene->state->program;
    const LaunchRecord *launch = &program->launches.items[index];
    bool has_finished = launch->outcome == OUTCOME_FINISHED;
    Pen pen = menu_row(scene->canvas, scene->state, area, index);
    put_columns(
        &pen, menu_role(scene->state, index, ROLE_TEXT),
        menu_role(scene->state, index, has_finished ? ROLE_TEXT : ROLE_ERROR),
        &(Columns){
            grouped(launch->number), phrase("%s", launch->kernel), phrase("%s", launch->shape),
            phrase("%s%s", launch->is_estimated ? "~" : "", time_text(launch->microseconds).text),
            phrase("%d%%", percent(ratio(launch->microseconds, program->microseconds))),
            has_finished ? bottleneck_name(launch->bottleneck)
                         : phrase("%s", OUTCOME_NAMES[launch->outcome])});
}

static Phrase words_on(const LaunchRecord *launch) {
    Phrase words = launch->outcome == OUTCOME_FINISHED
                       ? phrase("%s The costliest line is %s: %s", launch->bottleneck, launch->line,
                                launch->line_text)
                       : phrase("Stopped at %s.", launch->message);
    if (!launch->is_saved)
        phrase_add(&words, " Its data was not kept, so an earlier launch of this shape opens.");
    return words;
}

void draw_launches_panel(const Scene *scene, Rect box) {
    Canvas *canvas = scene->canvas;
    const ScreenState *state = scene->state;
    const Program *program = state->program;
    int count = program->launches.count;
    Rect area = draw_box(canvas, box, ROLE_ACCENT,
                         phrase("%s: %s on the %s, %s", program->execution.command[0],
                                counted(count, "launch").text, program->execution.gpu,
                                time_text(program->microseconds).text)
                             .text);
    Rect about = cut_bottom(&area, area.width < WIDE ? 5 : 4);
    Pen heading = pen_next(canvas, &area);
    heading.x += 2;
    put_columns(&heading, ROLE_MUTED, ROLE_MUTED,
                &(Columns){{""}, {"kernel"}, {"blocks, threads"}, {"time"}, {"share"}, {"limit"}});
    for (int i = page_start(state->cursor, area.height, count); i < count && area.height > 0; i++)
        draw_launch(scene, &area, i);
    Pen rule = pen_next(canvas, &about);
    put_glyph(&rule, ROLE_FRAME, L'─', pen_room(&rule));
    draw_paragraph(canvas, about, state->notice_is_error && *state->notice ? ROLE_ERROR : ROLE_TEXT,
                   *state->notice ? state->notice
                                  : words_on(&program->launches.items[state->cursor]).text);
    put_footnote(canvas, box, "↑ ↓ choose   Enter opens   L comes back   r reruns   q quits");
}
