#include "ui/widgets/code_listing.h"

#include "ui/widgets/code_notes.h"
#include "ui/widgets/menu.h"

typedef struct {
    const Scene *scene;
    LIST(CodeRow) rows;
    int first, end; /* the rows that belong to the kernel, and not to the rest of its file */
    int width;      /* of a row and its notes, without the gutter */
    /* The counts of each line and of each row of the listing. A panel has none. */
    LineCounts *of_lines, *of_rows;
    StallScale scale;
    int costliest_pc;
} CodeLayout;

static bool goes_by_lines(const Scene *scene) {
    return scene->run->listing.lines.count && scene->state->detail != DETAIL_IN_ORDER;
}

static void list_by_lines(CodeLayout *layout) {
    const Listing *listing = &layout->scene->run->listing;
    Arena *arena = &layout->scene->canvas->arena;
    /* Link each line's instructions into a list, in program order. A link is a row of the listing
     * plus 1, so that 0 ends the list. */
    int *first = NEW(arena, int, listing->lines.count),
        *next = NEW(arena, int, listing->rows.count);
    for (int row = listing->rows.count - 1; row >= 0 && !layout->scene->shows_source; row--) {
        int line = listing->line_of[listing->rows.items[row].pc];
        next[row] = first[line];
        first[line] = row + 1;
    }
    for (int line = 0; line < listing->lines.count; line++) {
        layout->first = line == listing->first_line ? layout->rows.count : layout->first;
        *APPEND(arena, layout->rows) = (CodeRow){.line = line, .listing_row = -1};
        for (int link = first[line]; link; link = next[link - 1])
            *APPEND(arena, layout->rows) = (CodeRow){.line = line, .listing_row = link - 1};
        layout->end = line == listing->last_line ? layout->rows.count : layout->end;
    }
}

static CodeLayout lay_out(const Scene *scene, int width) {
    CodeLayout layout = {.scene = scene, .width = width};
    if (goes_by_lines(scene)) {
        list_by_lines(&layout);
        return layout;
    }
    for (; layout.end < scene->run->listing.rows.count; layout.end++)
        *APPEND(&scene->canvas->arena, layout.rows) =
            (CodeRow){.line = -1, .listing_row = layout.end};
    return layout;
}

int code_listing_height(const Scene *scene) {
    CodeLayout layout = lay_out(scene, 0);
    return 1 + layout.end - layout.first;
}

static void add_counts(CodeLayout *layout) {
    const Scene *scene = layout->scene;
    const Listing *listing = &scene->run->listing;
    Results results = scene->whole ? *scene->whole : scenario_results(scene->run->scenario);
    const LineCounts *counts = results.lines;
    layout->scale.unit = results.totals.states[STATE_UNIT];
    layout->scale.ready = results.totals.states[STATE_READY];
    layout->of_lines = NEW(&scene->canvas->arena, LineCounts, listing->lines.count);
    layout->of_rows = NEW(&scene->canvas->arena, LineCounts, listing->rows.count);
    for (int pc = 0; pc < scene->kernel->code.count; pc++) {
        LineCounts *sum = &layout->of_rows[listing->row_of[pc]];
        line_counts_merge(sum, &counts[pc]);
        if (goes_by_lines(scene))
            line_counts_merge(sum = &layout->of_lines[listing->line_of[pc]], &counts[pc]);
        layout->scale.all += line_stall_cycles(&counts[pc]);
        layout->costliest_pc =
            line_stall_cycles(sum) > layout->scale.most ? pc : layout->costliest_pc;
        layout->scale.most = MAX(layout->scale.most, line_stall_cycles(sum));
    }
}

static const LineCounts *counts_of(const CodeLayout *layout, CodeRow row) {
    static const LineCounts none;
    return !layout->of_rows      ? &none
           : row.listing_row < 0 ? &layout->of_lines[row.line]
                                 : &layout->of_rows[row.listing_row];
}

/* A figure that shows waste gets a row of its own if it does not fit after the text. */
static int height_of(const CodeLayout *layout, int index) {
    CodeRow row = layout->rows.items[index];
    CodeRowSize size = code_row_measure(layout->scene, row, layout->width);
    return size.height + (size.end + code_notes_waste_width(layout->scene, counts_of(layout, row)) >
                          layout->width + 1);
}

/* The rows that must be in sight. `last` wins if not all of them fit. */
static NumberRange focus_of(const CodeLayout *layout) {
    const Scene *scene = layout->scene;
    int pc = scene->pcs[scene->slot] < 0 ? layout->costliest_pc : scene->pcs[scene->slot],
        current = layout->first, chosen = layout->of_rows ? 0 : scene->state->line;
    NumberRange lit = {.first = -1};
    for (int i = 0; i < layout->rows.count; i++) {
        CodeRow row = layout->rows.items[i];
        int number = code_row_number(scene, row);
        current = code_row_holds(scene, row, pc) ? i : current;
        if (i < layout->end &&
            (number_ranges_hold(scene->lit_lines, number) || (chosen && number == chosen)))
            lit = (NumberRange){.first = lit.first < 0 ? i : lit.first, .last = i};
    }
    return lit.first < 0 ? (NumberRange){.first = current, .last = current} : lit;
}

/* The code scrolls by pages, so that it seldom moves while a warp runs through it. */
static int first_shown(const CodeLayout *layout, int height) {
    NumberRange focus = focus_of(layout);
    int own = layout->end - layout->first,
        first = layout->first + menu_page_start(MAX(focus.last - layout->first, 0), height, own);
    first = MAX(MIN(first, focus.first), focus.last - height + 1);
    int used = 0;
    for (int i = first; i <= focus.last; i++)
        used += height_of(layout, i);
    for (; used > height && first < focus.last; first++)
        used -= height_of(layout, first);
    return first;
}

static bool shows_lanes(const CodeLayout *layout) {
    return layout->of_rows && !layout->scene->whole;
}

/* The column at which the notes start, so that they line up where the text leaves room. */
static int notes_column(const CodeLayout *layout, int first, int height) {
    enum { FIGURE_WIDTH = 12 };
    int column = 0, lanes = shows_lanes(layout) ? code_notes_lanes_width(layout->scene) : 0;
    for (int i = first; i < MIN(first + height, layout->end); i++) {
        CodeRow row = layout->rows.items[i];
        if (row.listing_row >= 0 || layout->scene->run->listing.lines.items[row.line].has_code)
            column = MAX(column, code_row_measure(layout->scene, row, layout->width).end + 1);
    }
    return MIN(column, layout->width -
                           MAX(lanes + (layout->width > 3 * lanes) * FIGURE_WIDTH, FIGURE_WIDTH));
}

static void draw_row(const CodeLayout *layout, Rect *area, int index, int column) {
    const Scene *scene = layout->scene;
    CodeRow row = layout->rows.items[index];
    const LineCounts *counts = counts_of(layout, row);
    Rect text = rect_cut_top(area, height_of(layout, index));
    if (!layout->of_rows && code_row_number(scene, row))
        canvas_add_target(scene->canvas, text, CLICK_LINE, code_row_number(scene, row));
    code_notes_put_gutter(
        pen_at(scene->canvas, rect_cut_left(&text, text.width - layout->width), 0), counts,
        layout->scale);
    Pen pen = code_row_draw(scene, &text, row);
    pen = text.height ? pen_at(scene->canvas, text, 0) : pen;
    int waste = code_notes_waste_width(scene, counts);
    pen.x = MAX(pen.x, pen.left + MIN(column, layout->width - waste));
    /* The lanes as they are now stand in for their mean. They line up in one column, so they come
     * first, if the figures still fit after them. */
    LineCounts without_lanes = *counts;
    without_lanes.issued = without_lanes.threads = 0;
    Pen lanes = pen;
    lanes.right -= code_notes_waste_width(scene, &without_lanes);
    if (shows_lanes(layout) && code_notes_put_lanes(&lanes, scene, row))
        counts = &without_lanes;
    pen.x = lanes.x;
    code_notes_put_figures(&pen, scene, counts, true);
    code_notes_put_figures(&pen, scene, counts, false);
    code_notes_put_warps(&pen, scene, code_row_warps(scene, row));
}

static const char *title_of(const CodeLayout *layout, int first) {
    int line = layout->rows.items[first].line;
    return line < 0 ? "Code" : layout->scene->run->listing.lines.items[line].file;
}

static void draw_heading(const CodeLayout *layout, Rect *area, int first) {
    const Scene *scene = layout->scene;
    Bitmask causes = 0;
    for (int i = first; i < MIN(first + area->height, layout->rows.count); i++) {
        const LineCounts *counts = counts_of(layout, layout->rows.items[i]);
        causes |= line_stall_cycles(counts) ? bit(line_main_stall(counts)) : 0;
    }
    Pen pen = pen_next(scene->canvas, area), gutter = pen_split(&pen, area->width - layout->width);
    pen_heading(&gutter, "Stalls");
    Phrase title = phrase(" %s", title_of(layout, first));
    if (scene->pcs[scene->slot] >= 0)
        phrase_add(&title, ", and the lanes of W%d", scene->slot);
    if (scene->pcs[scene->slot] >= 0 && scene->state->follows_thread)
        phrase_add(&title, "; lane %d is %s", scene->lane,
                   screen_thread_text(scene->state, scene->run).text);
    Pen key = pen;
    key.x += text_width(title.text);
    code_notes_put_key(&key, causes, layout->scale);
    pen.right = key.right;
    pen_heading(&pen, title.text);
}

/* Short code is spread out to fill a large screen: each row that does something gets empty rows
 * above it, or above its label. */
static bool starts_paragraph(const CodeLayout *layout, int index) {
    const Listing *listing = &layout->scene->run->listing;
    CodeRow row = layout->rows.items[index];
    if (row.listing_row < 0)
        return listing->lines.items[row.line].has_code;
    const ListingRow *at = &listing->rows.items[row.listing_row];
    return row.line < 0 && at->kind != ROW_SCOREBOARD &&
           (row.listing_row == 0 || at[-1].kind != ROW_LABEL);
}

int code_listing_draw(const Scene *scene, Rect area) {
    enum { WIDEST_GAP = 2 };
    CodeLayout layout = lay_out(scene, area.width - code_notes_gutter_width(area.width));
    add_counts(&layout);
    int top = area.y, height = area.height - 1, first = first_shown(&layout, height), own = 0,
        paragraphs = 0;
    for (int i = layout.first; i < layout.end && own <= height; i++) {
        own += height_of(&layout, i);
        paragraphs += starts_paragraph(&layout, i);
    }
    /* The first paragraph needs no gap under the heading. */
    int gap =
        scene->state->scroll ? 0 : CLAMP((height - own) / MAX(paragraphs - 1, 1), 0, WIDEST_GAP);
    first = CLAMP(first + scene->state->scroll, 0, MAX(first, layout.rows.count - height / 2));
    draw_heading(&layout, &area, first);
    rect_cut_top(&area, gap && own + gap * (paragraphs - 1) < height);
    int column = notes_column(&layout, first, height);
    for (int i = first; i < (gap ? layout.end : layout.rows.count) && area.height > 0; i++) {
        rect_cut_top(&area, (i > first && starts_paragraph(&layout, i)) * gap);
        draw_row(&layout, &area, i, column);
    }
    return area.y - top;
}

bool code_listing_add_panel(const Scene *scene, Rect *area, int most) {
    enum { LEAST_ROWS = 3 };
    if (!scene->shows_panels || most < LEAST_ROWS)
        return false;
    CodeLayout layout = lay_out(scene, area->width);
    int wanted = 1;
    for (int i = layout.first; i < layout.end && wanted < most; i++)
        wanted += height_of(&layout, i);
    int gap = wanted < most || most > 2 * LEAST_ROWS;
    Rect panel = rect_cut_bottom(area, MIN(wanted, most - gap));
    rect_cut_bottom(area, gap);
    int first = first_shown(&layout, panel.height - 1);
    canvas_heading(scene->canvas, &panel, title_of(&layout, first));
    int column = notes_column(&layout, first, panel.height);
    for (int i = first; i < layout.rows.count && panel.height > 0; i++)
        draw_row(&layout, &panel, i, column);
    return true;
}
