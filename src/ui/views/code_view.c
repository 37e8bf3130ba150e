/* The code view: the kernel's instructions or its CUDA source, with each line's stalls, the warps
 * that are at each line, and the lanes of the selected warp. */
#include "timing/inspect.h"
#include "ui/state/pane.h"
#include "ui/widgets/annotated_source.h"
#include "ui/widgets/code_lines.h"
#include "ui/widgets/fillers.h"
#include "ui/widgets/lane_row.h"
#include "ui/widgets/line_stats.h"
#include "ui/widgets/menu.h"
#include "ui/widgets/warp_details.h"

enum { NOTE_WIDTH = 11, WIDEST_LANE_ROW = 32, WIDTH_FOR_STATS = 120 };

/* What to show beside a row of code: some lanes, and a long and a short text on them. */
typedef struct {
    Bitmask lanes;
    ThemeRole role;
    Phrase full, brief;
} LaneNote;

static int first_row_of(const Listing *listing, int pc) {
    int row = listing->row_of[pc];
    return row > 0 && listing->rows.items[row - 1].kind == ROW_LABEL ? row - 1 : row;
}

/* The note on the selected warp's lanes that run at the row, wait at it, or diverged at it. */
static LaneNote lane_note_at(const Scene *scene, const SimtEntryInfo *stack, int count, int row) {
    const Listing *listing = &scene->run->listing;
    const WarpNotes *notes = journal_warp(&scene->run->journal, scene->sm, scene->slot);
    Bitmask running = scene_active_lanes(scene);
    if (row == scene_row_of_warp(scene, scene->slot) && running)
        return (LaneNote){.lanes = running,
                          .role = ROLE_LANE_ACTIVE,
                          .full = phrase("%d running", count_bits(running)),
                          .brief = phrase("%d running", count_bits(running))};
    for (int i = 0; i < count; i++) {
        Bitmask lanes = stack[i].lanes & ~running;
        if (first_row_of(listing, MIN(stack[i].pc, scene->kernel->code.count - 1)) != row ||
            (!lanes && !stack[i].awaited))
            continue;
        if (!lanes)
            return (LaneNote){
                .role = ROLE_TEXT, .full = {"both sides meet here"}, .brief = {"meet here"}};
        const char *verb = count_bits(lanes) == 1 ? "waits" : "wait";
        return (LaneNote){.lanes = lanes,
                          .role = ROLE_LANE_WAITING,
                          .full = phrase("%d %s %s", count_bits(lanes), verb,
                                         stack[i].at_barrier      ? "at the barrier"
                                         : stack[i].awaited       ? "for the rest"
                                         : count_bits(lanes) == 1 ? "its turn"
                                                                  : "their turn"),
                          .brief = phrase("%d %s", count_bits(lanes), verb)};
    }
    if (count > 1 && notes && notes->branch_lanes && listing->row_of[notes->branch_pc] == row &&
        scene->kernel->code.items[notes->branch_pc].target > notes->branch_pc)
        return (LaneNote){.lanes = notes->branch_lanes,
                          .role = ROLE_LANE_ACTIVE,
                          .full = phrase("%d came here", count_bits(notes->branch_lanes)),
                          .brief = phrase("%d lanes", count_bits(notes->branch_lanes))};
    return (LaneNote){0};
}

/* If the long text does not fit beside the lanes, it goes into the spare room of the code's pen,
 * `text`. */
static void put_lane_note(Pen *pen, Pen *text, const Scene *scene, const LaneNote *note) {
    WarpInfo warp = sim_warp(scene->sim, scene->sm, scene->slot);
    LaneRoles lanes =
        lane_row_roles(note->lanes, note->role, warp.live_lanes | note->lanes, warp.all_lanes);
    if (note->lanes) {
        Pen cells = pen_split(pen, MIN(lane_row_width(scene, false), pen_room(pen) - NOTE_WIDTH));
        lane_row_put(&cells, scene, &lanes, false);
        pen->x++;
    }
    int width = text_width(note->full.text);
    if (width <= pen_room(pen))
        pen_print(pen, ROLE_STRONG, "%s", note->full.text);
    else if (width + 2 <= pen_room(text))
        pen_print_right(text, ROLE_STRONG, "%s", note->full.text);
    else
        pen_print(pen, ROLE_STRONG, "%s", note->brief.text);
}

static LineCounts *counts_by_row(const Scene *scene, int64_t *most) {
    const Listing *listing = &scene->run->listing;
    LineCounts *lines = NEW(&scene->canvas->arena, LineCounts, scene->kernel->code.count),
               *rows = NEW(&scene->canvas->arena, LineCounts, listing->rows.count);
    sim_line_counts(scene->sim, lines);
    for (int pc = 0; pc < scene->kernel->code.count; pc++) {
        LineCounts *row = &rows[listing->row_of[pc]];
        line_counts_add(row, &lines[pc]);
        *most = MAX(*most, line_stall_cycles(row));
    }
    return rows;
}

static void draw_listing(const Scene *scene, Rect area) {
    const Listing *listing = &scene->run->listing;
    SimtEntryInfo stack[MAX_SIMT_ENTRY_INFOS];
    int stack_depth = sim_simt_stack(scene->sim, scene->sm, scene->slot, stack),
        current = scene_row_of_warp(scene, scene->slot), total = listing->rows.count;
    LineStatColumns columns = line_stats_columns(scene, area.width >= WIDTH_FOR_STATS);
    const LineCounts *counts = counts_by_row(scene, &columns.most_stalls);
    bool numbered = area.width >= 100 && !scene->kernel->sass;
    int shown = area.height - 1 - 2 * columns.in_full,
        first = CLAMP(menu_page_start(MAX(current, 0), shown, total) + scene->state->scroll, 0,
                      MAX(0, total - shown));
    canvas_heading(scene->canvas, &area,
                   phrase("Stalls, code, and the lanes of W%d%s", scene->slot,
                          total > shown
                              ? phrase("; rows %d-%d of %d", first + 1, first + shown, total).text
                              : "")
                       .text);
    for (int row = 0; row < 2 && columns.in_full; row++) {
        Pen pen = pen_next(scene->canvas, &area);
        line_stats_put_headings(&pen, columns, row);
    }
    for (int row = first; row < total && area.height > 0; row++) {
        Pen pen = pen_next(scene->canvas, &area);
        const ListingRow *at = &listing->rows.items[row];
        LaneNote note = lane_note_at(scene, stack, stack_depth, row);
        line_stats_put(&pen, scene, columns, &counts[row]);
        if (numbered)
            pen_print(&pen, ROLE_MUTED, "%4s ",
                      at->kind != ROW_INSTRUCTION
                          ? ""
                          : phrase("%d", scene->kernel->code.items[at->pc].line).text);
        int beside = MIN(lane_row_width(scene, false), WIDEST_LANE_ROW) + NOTE_WIDTH + 1;
        Pen text = pen_split(&pen, MIN(listing->text_width + 8, pen_room(&pen) - beside));
        /* A long instruction may use the room of the lanes, if its row shows none. */
        if (!*note.full.text)
            text.right = MAX(text.right, pen.right - 8);
        code_lines_put_row(&text, scene, row, row == current);
        pen.x = MAX(pen.x, text.x);
        pen.x += *note.full.text != 0;
        if (*note.full.text)
            put_lane_note(&pen, &text, scene, &note);
        code_lines_put_warps(&pen, scene, scene_warps_at(scene, scene_row_of_warp, row));
    }
}

static void draw_compiled(const Scene *scene, Rect area) {
    enum { DIAGNOSIS_ROWS = 4, DETAIL_ROWS = 4, ROWS_FOR_FILLERS = 9 };
    int rows = MIN(annotated_source_height(scene, area.width),
                   MAX(area.height * 2 / 3, area.height - 2 * ROWS_FOR_FILLERS));
    if (area.height - rows > ROWS_FOR_FILLERS) {
        annotated_source_draw(scene, rect_cut_top(&area, rows));
        rect_cut_top(&area, 1);
        fillers_draw(scene, area,
                     (const Filler[]){FILLER_REGISTERS, FILLER_DIAGNOSIS, FILLER_ACCESS,
                                      FILLER_STATES, FILLER_BLOCKS, FILLER_RATE, FILLER_END});
        return;
    }
    if (!scene->shows_source && area.height > 3 * DETAIL_ROWS) {
        warp_details_draw(scene, rect_cut_bottom(&area, DETAIL_ROWS));
    } else if (area.height > 3 * DIAGNOSIS_ROWS && !scene->hides_totals) {
        Rect below = rect_cut_bottom(&area, DIAGNOSIS_ROWS);
        Pen rule = pen_next(scene->canvas, &below);
        pen_glyph(&rule, ROLE_FRAME, L'─', pen_room(&rule));
        line_stats_draw_diagnosis(scene, below);
    }
    annotated_source_draw(scene, area);
}

static void draw_code_view(const Scene *scene, Rect area) {
    enum { DETAIL_ROWS = 5, ROWS_FOR_FILLERS = 14 };
    area = rect_inset(area, 1, 0);
    int rows = scene->run->listing.rows.count + 1 + 2 * (area.width >= WIDTH_FOR_STATS);
    if (scene->run->listing.lines.count && scene->state->detail != DETAIL_IN_ORDER) {
        draw_compiled(scene, area);
    } else if (area.height - rows >= ROWS_FOR_FILLERS) {
        draw_listing(scene, rect_cut_top(&area, rows + 1));
        fillers_draw(scene, area,
                     (const Filler[]){FILLER_REGISTERS, FILLER_STATES, FILLER_ACCESS, FILLER_UNITS,
                                      FILLER_RATE, FILLER_END});
    } else {
        if (area.height >= 2 * DETAIL_ROWS - 1)
            warp_details_draw(scene,
                              rect_cut_bottom(&area, MAX(area.height - rows,
                                                         area.height - rows == DETAIL_ROWS - 1
                                                             ? DETAIL_ROWS - 1
                                                             : MAX(DETAIL_ROWS, area.height / 3))));
        draw_listing(scene, area);
    }
}

const Pane CODE_VIEW = {.key = '3', .draw = draw_code_view, .scroll = CMD_SCROLL_CODE};
