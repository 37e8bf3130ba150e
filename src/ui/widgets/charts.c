#include "ui/widgets/charts.h"

#include "report/roofline.h"
#include "report/summary.h"
#include "ui/widgets/issue_slots.h"

enum { NAME_WIDTH = 11, WIDTH_FOR_DESCRIPTIONS = 70 };

void charts_put_share(Pen pen, const char *name, ThemeRole role, double share) {
    Pen label = pen_split(&pen, NAME_WIDTH);
    pen_print(&label, ROLE_TEXT, "%s", name);
    pen_print_right(&pen, ROLE_STRONG, share > 0 && share < 0.005 ? "  <%d%%" : " %3d%%",
                    percent(share));
    pen_bar(&pen, role, share, pen_room(&pen));
}

void charts_draw_states(const Scene *scene, Rect *area, const Totals *totals) {
    canvas_heading(
        scene->canvas, area,
        phrase("Where %s went", phrase_count(totals->warp_cycles, "warp-cycle").text).text);
    bool all_fit = area->height >= STATE_COUNT;
    int room = area->height;
    for (int state = 0; state < STATE_COUNT; state++) {
        int larger = 0;
        for (int other = 0; other < STATE_COUNT; other++)
            larger += totals->states[other] > totals->states[state];
        if (!all_fit && (totals->states[state] == 0 || larger >= room))
            continue;
        Pen pen = pen_next(scene->canvas, area);
        if (area->width >= WIDTH_FOR_DESCRIPTIONS)
            pen_print_right(&pen, ROLE_MUTED, "  %-23s", STATE_DESCRIPTIONS[state]);
        charts_put_share(pen, STATE_NAMES[state], (ThemeRole)state,
                         ratio((double)totals->states[state], (double)totals->warp_cycles));
    }
}

void charts_draw_issue_rate(const Scene *scene, Rect area, Cycle cycles) {
    enum { AXIS_WIDTH = 5 };
    canvas_heading(scene->canvas, &area,
                   phrase("Issue slots used, from cycle 0 to %s", phrase_number(cycles).text).text);
    double step = (double)cycles / MAX(1, area.width - AXIS_WIDTH);
    for (int row = 0; row < area.height; row++) {
        Pen pen = pen_at(scene->canvas, area, row);
        pen_print(&pen, ROLE_MUTED, "%4s ", row == 0 ? "100%" : row + 1 == area.height ? "0" : "");
        for (int x = 0; x < area.width - AXIS_WIDTH; x++)
            pen_level(&pen, ROLE_LANE_ACTIVE,
                      issue_slots_rate(scene, scene->run->journal.histogram, (Cycle)(x * step),
                                       (Cycle)((x + 1) * step)) *
                              area.height -
                          (area.height - 1 - row));
    }
}

bool charts_draw_roofline(const Scene *scene, Rect area, const Totals *totals) {
    enum { AXIS_WIDTH = 8, WIDEST = 100 };
    static const struct {
        wchar_t glyph;
        ThemeRole role;
    } marks[ROOF_MARKS] = {{L' ', ROLE_TEXT},
                           {L'░', ROLE_FRAME},
                           {L'▒', ROLE_LOAD},
                           {L'▒', ROLE_ARITHMETIC},
                           {L'●', ROLE_WARNING}};
    int for_words = area.width < WIDEST ? 2 : 1;
    Roofline roofline =
        roofline_of(scene->run->launch, totals, MIN(area.width, WIDEST) - AXIS_WIDTH - 1,
                    area.height - 2 - for_words);
    if (roofline.gflops == 0)
        return false;
    canvas_heading(scene->canvas, &area, "Roofline: GFLOP/s against flops a byte");
    for (int row = 0; row < roofline.rows; row++) {
        Pen pen = pen_next(scene->canvas, &area);
        pen_print(&pen, ROLE_MUTED, "%*s│", AXIS_WIDTH, roofline_row_label(&roofline, row).text);
        for (int column = 0; column < roofline.columns; column++) {
            RoofMark mark = roofline_mark(&roofline, column, row);
            (mark == ROOF_KERNEL ? pen_glyph : pen_solid)(&pen, marks[mark].role, marks[mark].glyph,
                                                          1);
        }
    }
    Pen pen = pen_next(scene->canvas, &area);
    pen_print(&pen, ROLE_MUTED, "%*s %s", AXIS_WIDTH, "", roofline_axis(&roofline).text);
    canvas_paragraph(scene->canvas, area, ROLE_TEXT, roofline_words(&roofline).text);
    return true;
}
