#include "ui/panels/output_panel.h"

#include "report/summary.h"
#include "ui/state/pane.h"
#include "ui/widgets/menu.h"

static int line_count(Printed printed) {
    int count = 0;
    for (int64_t i = 0; i < printed.bytes; i++)
        count += printed.text[i] == '\n' || i + 1 == printed.bytes;
    return count;
}

/* Draws the printed text without its first `skipped` lines. */
static void draw_lines(Canvas *canvas, Rect area, Printed printed, int skipped) {
    const char *end = (const char *)printed.text + printed.bytes;
    for (const char *line = (const char *)printed.text; line < end && area.height > 0; skipped--) {
        const char *stop = memchr(line, '\n', end - line);
        stop = stop ? stop : end;
        if (skipped <= 0) {
            Pen pen = pen_next(canvas, &area);
            pen_print(&pen, ROLE_TEXT, "%.*s", (int)(stop - line), line);
        }
        line = stop + (stop < end);
    }
}

void output_panel_draw_last_line(const Scene *scene, Rect row) {
    Printed printed = sim_printed(scene->sim);
    int count = line_count(printed);
    canvas_fill(scene->canvas, row, ROLE_TEXT);
    Pen pen = pen_at(scene->canvas, rect_inset(row, 1, 0), 0);
    pen_print(&pen, ROLE_ACCENT, "printf ");
    pen_print_right(&pen, ROLE_MUTED, " %s",
                    count ? phrase("%s%s", phrase_count(count, "line").text,
                                   scene->state->hides_keys ? "" : "; p shows all")
                                .text
                          : "nothing yet");
    draw_lines(scene->canvas,
               (Rect){.x = pen.x, .y = row.y, .width = pen_room(&pen), .height = row.height},
               printed, count - 1);
}

static void draw_output_panel(const Scene *scene, Rect box) {
    Printed printed = sim_printed(scene->sim);
    int count = line_count(printed);
    Rect area = canvas_box(scene->canvas, box, ROLE_ACCENT,
                           phrase("The kernel has printed %s by cycle %s",
                                  phrase_count(count, "line").text, phrase_number(scene->now).text)
                               .text);
    if (printed.lost)
        canvas_paragraph(scene->canvas, rect_cut_bottom(&area, 1), ROLE_WARNING,
                         summary_lost_output(scene->run->launch, printed).text);
    draw_lines(scene->canvas, area, printed,
               CLAMP(scene->state->cursor, 0, MAX(0, count - area.height)));
    menu_put_footnote(scene->canvas, box, "↑ ↓ scroll; Esc closes");
}

/* The panel has no chosen row, so the cursor holds the first line that shows. */
static UiCommand handle_output_panel(const ScreenState *state, int key) {
    enum { FRAME_ROWS = 3 };
    return menu_move(
        state, key,
        MAX(1, line_count(sim_printed(state->run->sim)) - state->height + FRAME_ROWS + 1));
}

const Pane OUTPUT_PANEL = {.key = 'p',
                           .draw = draw_output_panel,
                           .name = "printf",
                           .handle = handle_output_panel,
                           .fills_screen = true};
