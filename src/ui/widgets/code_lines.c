#include "ui/widgets/code_lines.h"

#include "timing/inspect.h"
#include "ui/replay/control_text.h"
#include "ui/widgets/menu.h"

void code_lines_put_pointer(Pen *pen, bool is_current, bool is_hazard) {
    pen_print(pen, is_hazard ? ROLE_ERROR : ROLE_ACCENT, "%s",
              is_current  ? "▶"
              : is_hazard ? "!"
                          : " ");
}

void code_lines_put_warps(Pen *pen, const Scene *scene, Bitmask here) {
    int left = count_bits(here);
    EACH_BIT (slot, here) {
        if (pen_room(pen) < (left > 1 ? 8 : 4))
            break;
        pen->x++;
        pen_print(pen,
                  mark_of_warp(scene->sim, scene->sm, slot,
                               sim_warp(scene->sim, scene->sm, slot).status.state),
                  "W%d", slot);
        left--;
    }
    if (left && pen_room(pen) >= 4)
        pen_print(pen, ROLE_MUTED, " +%d", left);
}

void code_lines_put_row(Pen *pen, const Scene *scene, int row, bool is_current) {
    const ListingRow *at = &scene->run->listing.rows.items[row];
    const Listing *listing = &scene->run->listing;
    Phrase text = listing_text(listing, scene->kernel, row);
    if (at->kind != ROW_INSTRUCTION) {
        pen_print(pen, at->kind == ROW_LABEL ? ROLE_ACCENT : ROLE_MUTED, "%s", text.text);
        return;
    }
    code_lines_put_pointer(pen, is_current, scene_has_hazard(scene, listing->row_of, row));
    int start = ++pen->x;
    const Instruction *instruction = &scene->kernel->code.items[at->pc];
    if (text_width(text.text) > pen_room(pen) && !scene->kernel->sass)
        text = instruction_text(instruction, 0);
    pen_print(pen, is_current ? ROLE_STRONG : ROLE_TEXT, "%s", text.text);
    if (scene->kernel->sass) {
        Phrase stall = control_stall_text(instruction->control);
        pen->x = MAX(pen->x, MIN(start + listing->text_width, pen->right) - STALL_WIDTH);
        if (pen_room(pen) > text_width(stall.text))
            pen_print(pen, ROLE_MUTED, " %s", stall.text);
    }
    if (at->copies > 1 && pen_room(pen) > 6)
        pen_print(pen, ROLE_MUTED, " ×%d", at->copies);
}

int code_lines_height(const Scene *scene) {
    const Listing *listing = &scene->run->listing;
    return scene->shows_source ? listing->last_line - listing->first_line + 1 : listing->rows.count;
}

static void draw_short_source(const Scene *scene, Rect area) {
    enum { WARPS_WIDTH = 14 };
    const Listing *listing = &scene->run->listing;
    int current = scene_line_of_warp(scene, scene->slot),
        first = listing->first_line + menu_page_start(MAX(current - listing->first_line, 0),
                                                      area.height, code_lines_height(scene));
    for (int index = first; index <= listing->last_line && area.height > 0; index++) {
        const SourceLine *line = &listing->lines.items[index];
        Bitmask here = scene_warps_at(scene, scene_line_of_warp, index);
        Pen pen = pen_next(scene->canvas, &area);
        code_lines_put_pointer(&pen, index == current,
                               scene_has_hazard(scene, listing->line_of, index));
        pen_print(&pen, ROLE_MUTED, "%3s ",
                  line->number ? phrase("%d", line->number).text : line->file);
        Pen text = pen_split(&pen, pen_room(&pen) - (here ? WARPS_WIDTH : 0));
        pen_print(&text,
                  index == current ? ROLE_STRONG
                  : line->has_code ? ROLE_TEXT
                                   : ROLE_MUTED,
                  "%*s%.*s", line->indent / 2, "", line->text.length, line->text.at);
        pen.x = MIN(pen.x, text.x + 1);
        code_lines_put_warps(&pen, scene, here);
    }
}

void code_lines_draw(const Scene *scene, Rect area) {
    const Listing *listing = &scene->run->listing;
    if (scene->shows_source) {
        draw_short_source(scene, area);
        return;
    }
    int current = scene_row_of_warp(scene, scene->slot),
        first = menu_page_start(MAX(current, 0), area.height, listing->rows.count);
    for (int row = first; row < listing->rows.count && area.height > 0; row++) {
        Pen pen = pen_next(scene->canvas, &area),
            text = pen_split(&pen, MIN(listing->text_width + 8, area.width - 12));
        code_lines_put_row(&text, scene, row, row == current);
        code_lines_put_warps(&pen, scene, scene_warps_at(scene, scene_row_of_warp, row));
    }
}
