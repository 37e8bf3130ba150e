#include "ui/widgets/annotated_source.h"

#include "timing/inspect.h"
#include "ui/widgets/code_lines.h"
#include "ui/widgets/lane_row.h"
#include "ui/widgets/line_stats.h"
#include "ui/widgets/menu.h"

enum {
    NUMBER_WIDTH = 5,
    NOW_WIDTH = 4,
    WARPS_WIDTH = 6,
    WIDTH_FOR_LANES = 130,
    MOST_WRAPS = 4,
    USUAL_TEXT_WIDTH = 50
};

typedef struct {
    int line;
    int listing_row; /* the row of an instruction under the line, or -1 for the line itself */
    Span text;
    bool continues; /* the row is a later part of a wrapped line */
} SourceRow;

typedef struct {
    LIST(SourceRow) rows;
    int first, end; /* the rows that belong to the kernel */
    LineStatColumns columns;
    int now_width, text_width, spare_width;
} SourceLayout;

static void add_line(Arena *arena, SourceLayout *layout, const SourceLine *line, int index,
                     bool wraps) {
    const char *text = wraps ? span_string(arena, line->text) : NULL;
    int part = 0;
    for (; wraps && *text && part < MOST_WRAPS; part++) {
        int room = MAX(8, layout->text_width - line->indent / 2 - (part ? 2 : 0)),
            length = (int)(part + 1 < MOST_WRAPS ? text_line_length(text, room) : strlen(text));
        *APPEND(arena, layout->rows) = (SourceRow){
            .line = index, .listing_row = -1, .text = {NULL, text, length}, .continues = part > 0};
        text += length;
        text += strspn(text, " ");
    }
    if (part == 0)
        *APPEND(arena, layout->rows) =
            (SourceRow){.line = index, .listing_row = -1, .text = line->text};
}

static SourceLayout lay_out(const Scene *scene, int width) {
    const Listing *listing = &scene->run->listing;
    Arena *arena = &scene->canvas->arena;
    SourceLayout layout = {.columns = line_stats_columns(scene, true)};
    layout.now_width =
        NOW_WIDTH +
        (width >= WIDTH_FOR_LANES ? MIN(lane_row_width(scene, false), 32) + 1 + WARPS_WIDTH : 0);
    layout.text_width = width - line_stats_width(layout.columns) - NUMBER_WIDTH - layout.now_width;
    int longest = scene->shows_source ? 0 : listing->text_width + 2 * NUMBER_WIDTH;
    for (int line = listing->first_line; line <= listing->last_line; line++)
        longest = MAX(longest, listing->lines.items[line].indent / 2 +
                                   listing->lines.items[line].text.length);
    layout.spare_width = MAX(0, layout.text_width - MAX(longest, USUAL_TEXT_WIDTH));
    layout.text_width -= layout.spare_width;
    /* Link each line's instructions into a list, in program order. A link is a row of the listing
     * plus 1, so that 0 ends the list. */
    int *first = NEW(arena, int, listing->lines.count),
        *next = NEW(arena, int, listing->rows.count);
    for (int row = listing->rows.count - 1; row >= 0 && !scene->shows_source; row--) {
        int line = listing->line_of[listing->rows.items[row].pc];
        next[row] = first[line];
        first[line] = row + 1;
    }
    for (int line = 0; line < listing->lines.count; line++) {
        layout.first = line == listing->first_line ? layout.rows.count : layout.first;
        add_line(arena, &layout, &listing->lines.items[line], line,
                 line >= listing->first_line && line <= listing->last_line);
        for (int link = first[line]; link; link = next[link - 1])
            *APPEND(arena, layout.rows) = (SourceRow){.line = line, .listing_row = link - 1};
        layout.end = line == listing->last_line ? layout.rows.count : layout.end;
    }
    return layout;
}

int annotated_source_height(const Scene *scene, int width) {
    SourceLayout layout = lay_out(scene, width);
    return layout.end - layout.first + 2;
}

/* Draws the selected warp's lanes that run or wait at the row, and how many warps are at the
 * row. */
static void put_now(Pen *pen, const Scene *scene, const SourceRow *row) {
    const Listing *listing = &scene->run->listing;
    bool is_line = row->listing_row < 0;
    const int *place_of = is_line ? listing->line_of : listing->row_of;
    int place = is_line ? row->line : row->listing_row;
    WarpInfo warp = sim_warp(scene->sim, scene->sm, scene->slot);
    SimtEntryInfo stack[MAX_SIMT_ENTRY_INFOS];
    Bitmask running = scene_active_lanes(scene), waiting = 0;
    for (int i = sim_simt_stack(scene->sim, scene->sm, scene->slot, stack) - 1; i >= 0; i--)
        waiting |= place_of[MIN(stack[i].pc, scene->kernel->code.count - 1)] == place
                       ? stack[i].lanes & ~running
                       : 0;
    Bitmask warps = scene_warps_at(scene, is_line ? scene_line_of_warp : scene_row_of_warp, place);
    running = has_bit(warps, scene->slot) ? running : 0;
    if (pen_room(pen) > NOW_WIDTH)
        pen_print_right(pen, ROLE_MUTED, "%*s", WARPS_WIDTH,
                        warps ? phrase_number(count_bits(warps)).text : "");
    if (!(running | waiting))
        return;
    ThemeRole role = running ? ROLE_LANE_ACTIVE : ROLE_LANE_WAITING;
    pen_print_right(pen, role, " %2d", count_bits(running ? running : waiting));
    LaneRoles lanes =
        lane_row_roles(running, ROLE_LANE_ACTIVE, warp.live_lanes | running, warp.all_lanes);
    EACH_BIT (lane, waiting)
        lanes.of[lane] = ROLE_LANE_WAITING;
    pen->x++;
    if (pen_room(pen) > 0)
        lane_row_put(pen, scene, &lanes, false);
}

static void draw_headings(const Scene *scene, Rect *area, const SourceLayout *layout,
                          const char *file) {
    for (int row = 0; row < 2; row++) {
        Pen pen = pen_next(scene->canvas, area);
        if (layout->now_width > NOW_WIDTH) {
            pen_print_right(&pen, ROLE_MUTED, "%*s", WARPS_WIDTH, row ? "here" : "warps");
            pen_print_right(&pen, ROLE_MUTED, " %-*s", layout->now_width - WARPS_WIDTH - 1,
                            row ? phrase("lanes of W%d now", scene->slot).text : "");
        } else if (scene_line_of_warp(scene, scene->slot) >= 0) {
            pen_print_right(&pen, ROLE_MUTED, " %s",
                            row ? "now" : phrase("lanes of W%d", scene->slot).text);
        }
        line_stats_put_headings(&pen, layout->columns, row);
        pen_print(&pen, ROLE_STRONG, " %s", row ? file : "");
    }
}

void annotated_source_draw(const Scene *scene, Rect area) {
    const Listing *listing = &scene->run->listing;
    SourceLayout layout = lay_out(scene, area.width);
    rect_cut_right(&area, layout.spare_width);
    const LineCounts *counts = scenario_results(scene->run->scenario).lines;
    LineCounts *of_lines = NEW(&scene->canvas->arena, LineCounts, listing->lines.count),
               *of_rows = NEW(&scene->canvas->arena, LineCounts, listing->rows.count);
    int current = scene_line_of_warp(scene, scene->slot), costliest = listing->first_line,
        current_row = scene->shows_source ? -1 : scene_row_of_warp(scene, scene->slot),
        focus = layout.first;
    for (int pc = 0; pc < scene->kernel->code.count; pc++) {
        int line = listing->line_of[pc];
        line_counts_add(&of_lines[line], &counts[pc]);
        line_counts_add(&of_rows[listing->row_of[pc]], &counts[pc]);
        costliest = line_stall_cycles(&of_lines[line]) > line_stall_cycles(&of_lines[costliest])
                        ? line
                        : costliest;
    }
    layout.columns.most_stalls = line_stall_cycles(&of_lines[costliest]);
    for (int i = layout.rows.count - 1; i >= 0; i--)
        if (layout.rows.items[i].line == (current < 0 ? costliest : current) &&
            layout.rows.items[i].listing_row == current_row)
            focus = i;
    int shown = area.height - 2, own = layout.end - layout.first,
        first =
            layout.first + (own > shown ? menu_page_start(focus - layout.first, shown, own) : 0);
    first = CLAMP(first + scene->state->scroll, 0, MAX(first, layout.rows.count - shown));
    draw_headings(scene, &area, &layout, listing->lines.items[layout.rows.items[first].line].file);
    for (int i = first; i < layout.rows.count && area.height > 0; i++) {
        const SourceRow *row = &layout.rows.items[i];
        const SourceLine *line = &listing->lines.items[row->line];
        bool is_line = row->listing_row < 0,
             is_label = !is_line && listing->rows.items[row->listing_row].kind != ROW_INSTRUCTION;
        Pen pen = pen_next(scene->canvas, &area);
        line_stats_put(&pen, scene, layout.columns,
                       row->continues ? &(LineCounts){0}
                       : is_line      ? &of_lines[row->line]
                                      : &of_rows[row->listing_row]);
        bool is_numbered = is_line && !row->continues && line->number;
        code_lines_put_pointer(&pen, is_numbered && row->line == current,
                               is_numbered && scene_has_hazard(scene, listing->line_of, row->line));
        pen_print(&pen, ROLE_MUTED, "%*s ", NUMBER_WIDTH - 2,
                  is_numbered ? phrase("%d", line->number).text : "");
        Pen text = pen_split(&pen, pen_room(&pen) - (is_label ? 0 : layout.now_width));
        if (!is_line) {
            text.x += 2;
            code_lines_put_row(&text, scene, row->listing_row, row->listing_row == current_row);
        } else if (line->number) {
            pen_print(&text,
                      row->line == current || (line->has_code && !scene->shows_source) ? ROLE_STRONG
                      : line->has_code                                                 ? ROLE_TEXT
                                                                                       : ROLE_MUTED,
                      "%*s%.*s", line->indent / 2 + 2 * row->continues, "", row->text.length,
                      row->text.at);
        } else {
            pen_print(&text, ROLE_ACCENT, "%s", line->file);
        }
        if (!row->continues && !is_label)
            put_now(&pen, scene, row);
    }
}
