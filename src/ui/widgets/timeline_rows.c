#include "ui/widgets/timeline_rows.h"

#include "timing/inspect.h"
#include "ui/widgets/explain.h"
#include "ui/widgets/run_progress.h"
#include "ui/widgets/warp_groups.h"

enum {
    LABEL_WIDTH = 8,
    STATUS_WIDTH = BRIEF_WIDTH + 1,
    MARKS_WIDTH = 18,
    WIDTH_FOR_STATUS = 120,
    MOST_SCHEDULER_ROWS = 4,
    FEW_WARPS = 16
};

/* The stretch of time that is on the screen. */
typedef struct {
    const Scene *scene;
    TimelineStyle style;
    int64_t scale;
    int width;       /* the screen columns of all cells together */
    TimeCell *cells; /* the earliest cell comes first */
    int count;
} TimeWindow;

bool timeline_rows_are_crowded(const Replay *run) {
    return run && replay_warp_rows(run, 0) > FEW_WARPS;
}

bool timeline_rows_fold_idle(const Replay *compared, int64_t scale) {
    return !compared && scale == 1;
}

int timeline_rows_cell_count(int screen_width, const Replay *run, const Replay *compared) {
    return screen_width - 2 - LABEL_WIDTH -
           (screen_width >= WIDTH_FOR_STATUS                                        ? STATUS_WIDTH
            : timeline_rows_are_crowded(run) || timeline_rows_are_crowded(compared) ? MARKS_WIDTH
                                                                                    : 0);
}

/* The number of rows that show each scheduler's picks, or 0 for one row that sums them up. A
 * scheduler's row names warps, which needs a cell for each cycle and warp numbers of one digit. */
static int scheduler_rows(const Scene *scene) {
    bool names_fit = replay_warp_rows(scene->run, scene->sm) <= 10;
    bool each = scene->scale == 1 && !scene->state->compared && names_fit &&
                scene->gpu->schedulers <= MOST_SCHEDULER_ROWS;
    return each ? (int)scene->gpu->schedulers : 0;
}

int timeline_rows_height(const Scene *scene, TimelineStyle style) {
    return style.with_ruler + replay_warp_rows(scene->run, scene->sm) +
           MAX(1, scheduler_rows(scene));
}

static int width_of(const TimeWindow *window, const TimeCell *cell) {
    return cell->is_fold ? FOLD_WIDTH : window->style.cell_width;
}

static const TimelineColumn *column_of(const TimeWindow *window, const TimeCell *cell) {
    return timeline_at(&window->scene->run->timeline,
                       cell->is_fold ? MIN(cell->end - 1, window->scene->now) : cell->first);
}

static TimeWindow open_window(const Scene *scene, TimelineStyle style, int width) {
    const ScreenState *state = scene->state;
    TimeWindow window = {.scene = scene,
                         .style = style,
                         .scale = scene->scale,
                         .width = width,
                         .cells = NEW(&scene->canvas->arena, TimeCell, width)};
    if (timeline_rows_fold_idle(state->compared, scene->scale)) {
        window.count =
            folds_lay_out(&scene->run->journal, scene->sm, width, style.cell_width, window.cells);
    } else {
        for (int64_t index = state->cycle / scene->scale;
             index >= 0 && window.count < width / style.cell_width; index--)
            window.cells[window.count++] =
                (TimeCell){.first = index * scene->scale, .end = (index + 1) * scene->scale};
    }
    for (int i = 0; i < window.count / 2; i++) {
        TimeCell later = window.cells[i];
        window.cells[i] = window.cells[window.count - 1 - i];
        window.cells[window.count - 1 - i] = later;
    }
    return window;
}

static Pen start_row(const TimeWindow *window, Rect *area, ThemeRole role, const char *label) {
    Pen pen = pen_next(window->scene->canvas, area),
        label_pen = pen_split(&pen, LABEL_WIDTH - (strlen(label) < LABEL_WIDTH));
    pen_print(&label_pen, role, "%-*s", LABEL_WIDTH - 1, label);
    pen_move(&pen, LABEL_WIDTH);
    return pen;
}

static void put_cell(Pen *pen, const TimeWindow *window, ThemeRole style, ThemeRole mark) {
    pen_glyph(pen, style, pen->canvas->theme->glyphs[mark][pen->canvas->unicode], 1);
    pen_glyph(pen, style, ' ', window->style.cell_width - 1);
    *window->style.legend_roles |= bit(style) | bit(mark);
}

static void draw_ruler(const TimeWindow *window, Rect *area) {
    Pen pen = start_row(window, area, ROLE_MUTED, " cycle");
    int width = window->style.cell_width, end = pen.x + window->width, every = 5, free = pen.x;
    pen.right = MIN(pen.right, end);
    Cycle next = window->count ? window->cells[0].first : 0;
    int longest = text_width(
        phrase_number(window->scene->state->cycle + window->width / width * window->scale).text);
    while (every * width < longest + 2 || every * width < 10)
        every *= 2;
    for (int i = 0, x = pen.x; x + width <= end; i++) {
        TimeCell cell = i < window->count ? window->cells[i]
                                          : (TimeCell){.first = next, .end = next + window->scale};
        if (cell.end == NEVER)
            break;
        Phrase label = phrase_number(cell.first);
        bool follows_fold = i > 0 && i <= window->count && window->cells[i - 1].is_fold;
        pen.x = x;
        if (x >= free &&
            (cell.is_fold || follows_fold || cell.first / window->scale % every == 0) &&
            pen_room(&pen) >= text_width(label.text)) {
            pen_print(&pen, ROLE_MUTED, "%s", label.text);
            free = pen.x + 1;
        }
        x += width_of(window, &cell);
        next = cell.end;
    }
}

/* Draws the cells of one warp or group of warps. A cell shows an issue, if it holds one, in
 * preference to a stall. But a cell that is longer than a load's latency nearly always holds an
 * issue, so such a cell shows the issue's letter in the colour of the commonest stall. */
static void put_cells(Pen *pen, const TimeWindow *window, Bitmask slots) {
    int end = pen->x + window->width;
    for (const TimeCell *cell = window->cells; cell < window->cells + window->count; cell++) {
        const TimelineColumn *column = column_of(window, cell);
        int counts[ROLE_COUNT] = {0};
        ThemeRole issue = ROLE_TEXT, usual = ROLE_TEXT;
        EACH_BIT (slot, column ? slots : 0) {
            ThemeRole mark = column->marks[slot];
            issue = mark_more_notable(issue, column->issues[slot]);
            counts[mark] += mark != ROLE_TEXT;
            usual = counts[mark] > counts[usual] ? mark : usual;
        }
        bool is_long =
            window->scale > MAX(window->scene->gpu->memory.latency / count_bits(slots), 1) &&
            usual != ROLE_TEXT;
        if (cell->is_fold)
            pen->x += FOLD_WIDTH;
        else
            put_cell(pen, window, mark_is_issue(issue) && !is_long ? issue : usual,
                     mark_is_issue(issue) ? issue : usual);
    }
    pen->x = end + 1;
}

static void draw_warp(const TimeWindow *window, Rect *area, int slot) {
    const Scene *scene = window->scene;
    bool selected = slot == scene->state->warp;
    canvas_add_target(scene->canvas, (ClickTarget){.rect = {.x = area->x,
                                                            .y = area->y,
                                                            .width = area->width,
                                                            .height = MIN(area->height, 1)},
                                                   .kind = CLICK_WARP,
                                                   .value = slot});
    Pen pen = start_row(window, area, selected ? ROLE_SELECTED : ROLE_TEXT,
                        phrase("%sW%d", selected ? "▶" : " ", slot).text);
    put_cells(&pen, window, bit(slot));
    WarpState state = sim_warp(scene->sim, scene->sm, slot).status.state;
    Phrase status = explain_briefly(scene->run, scene->sm, slot);
    if (text_width(status.text) > pen_room(&pen))
        status.text[strcspn(status.text, ",")] = '\0';
    if (pen_room(&pen) >= MARKS_WIDTH - 1)
        pen_print(&pen, state == STATE_ISSUING || selected ? ROLE_STRONG : ROLE_TEXT, "%s",
                  status.text);
}

/* Draws a row for each group of warps. Under the selected warp's group, each warp of the group gets
 * a row if there is room, and otherwise only the selected warp does. */
static void draw_groups(const TimeWindow *window, Rect *area, int rows) {
    const Scene *scene = window->scene;
    int count = 0;
    const WarpGroup *groups = warp_groups_make(scene, rows - 1, &count);
    int spare = rows - count;
    for (const WarpGroup *group = groups; group < groups + count; group++) {
        Pen pen = start_row(window, area, ROLE_ACCENT, group->name.text);
        put_cells(&pen, window, group->slots);
        warp_groups_put_marks(&pen, scene, group->slots, window->style.legend_roles);
        Bitmask open = count_bits(group->slots) <= spare ? group->slots : bit(scene->slot);
        EACH_BIT (slot, has_bit(group->slots, scene->slot) ? open : 0)
            draw_warp(window, area, slot);
    }
}

/* Draws the warps that one scheduler picked or, if `scheduler` is -1, the share of all issue slots
 * that were used. */
static void draw_slots(const TimeWindow *window, Rect *area, int scheduler) {
    Pen pen = start_row(window, area, ROLE_MUTED,
                        scheduler < 0 ? " slot" : phrase(" unit %d", scheduler).text);
    int width = window->style.cell_width;
    for (const TimeCell *cell = window->cells; cell < window->cells + window->count; cell++) {
        const TimelineColumn *column = column_of(window, cell);
        int pick = column ? column->picks[MAX(scheduler, 0)] : PICK_BETWEEN_ISSUES;
        if (cell->is_fold) {
            pen.x += FOLD_WIDTH;
        } else if (column && scheduler < 0 && column->used > 0) {
            for (int i = 0; i < width; i++)
                pen_level(&pen, ROLE_LANE_ACTIVE, column->used);
        } else if (pick >= 0) {
            pen_print(&pen, ROLE_STRONG, "%-*d", width, pick);
        } else {
            ThemeRole role =
                pick == PICK_NONE || (column && window->scale > 1) ? ROLE_EMPTY_SLOT : ROLE_TEXT;
            put_cell(&pen, window, role, role);
        }
    }
}

/* Draws every warp's state in the current cycle on one row, for when some warps have no row. */
static void draw_all_warps(const TimeWindow *window, Rect *area, int total, int shown) {
    Pen pen = start_row(window, area, ROLE_MUTED, phrase(" all %d", total).text);
    pen_print_right(&pen, ROLE_MUTED,
                    pen_room(&pen) - total >= 20 ? " %d warps off screen" : " %d off screen",
                    total - shown);
    warp_groups_put_marks(&pen, window->scene, first_bits(total), window->style.legend_roles);
}

/* Makes each cell clickable, and writes into each fold how long it is and what the warps wait for.
 * `rows` is the area under the ruler. */
static void draw_folds(const TimeWindow *window, Rect rows) {
    const Scene *scene = window->scene;
    rect_cut_left(&rows, LABEL_WIDTH);
    for (const TimeCell *cell = window->cells; cell < window->cells + window->count; cell++) {
        Rect place = rect_cut_left(&rows, width_of(window, cell));
        canvas_add_target(scene->canvas,
                          (ClickTarget){.rect = place, .kind = CLICK_CYCLE, .value = cell->first});
        if (!cell->is_fold)
            continue;
        ThemeRole role = ROLE_TEXT;
        Phrase words = run_progress_idle_text(scene, column_of(window, cell), &role);
        canvas_fill(scene->canvas, place, role);
        place = rect_inset(place, 1, 0);
        rect_cut_top(&place,
                     (place.height - canvas_paragraph_rows(words.text, place.width) - 1) / 2);
        Cycle cycles = (cell->end < NEVER ? cell->end : scene->now + 1) - cell->first;
        canvas_paragraph(scene->canvas, rect_cut_top(&place, 1), role,
                         (cycles < 10000 ? phrase_count(cycles, "cycle")
                                         : phrase("%s cy.", phrase_number(cycles).text))
                             .text);
        canvas_paragraph(scene->canvas, place, role, words.text);
    }
}

int timeline_rows_draw(const Scene *scene, Rect area, TimelineStyle style) {
    int top = area.y;
    int total = replay_warp_rows(scene->run, scene->sm), pick_rows = scheduler_rows(scene);
    bool has_groups = timeline_rows_are_crowded(scene->run) ||
                      total > block_warps(scene->run->launch) ||
                      (scene->gpu->schedulers > 1 && total > scene->gpu->schedulers),
         is_grouped = has_groups && style.with_ruler + total + 1 > area.height;
    int width =
        style.with_status && !timeline_rows_are_crowded(scene->run)
            ? area.width - LABEL_WIDTH - STATUS_WIDTH
            : timeline_rows_cell_count(area.width + 2, scene->state->run, scene->state->compared);
    TimeWindow window = open_window(scene, style, MAX(width, 1));
    if (style.with_ruler) {
        Pen pen = pen_at(scene->canvas, area, 0);
        pen_move(&pen, LABEL_WIDTH + window.width + 1);
        draw_ruler(&window, &area);
        pen_print(&pen, ROLE_MUTED, "%s",
                  is_grouped && pen_room(&pen) >= MARKS_WIDTH - 1 ? "each warp now" : "");
    }
    if (total + pick_rows > area.height && (has_groups || area.height < 3 * pick_rows + 1))
        pick_rows = 0;
    Rect all = area;
    int shown = area.height - MAX(pick_rows, 1);
    if (is_grouped) {
        draw_groups(&window, &area, shown);
    } else {
        shown = shown >= total ? total : MAX(1, shown - 1);
        int first = MIN(scene->slot / shown * shown, total - shown);
        for (int slot = first; slot < first + shown; slot++)
            draw_warp(&window, &area, slot);
    }
    int warp_rows = area.y - all.y;
    if (!is_grouped && shown < total)
        draw_all_warps(&window, &area, total, shown);
    bool is_whole = area.y - all.y == warp_rows;
    for (int scheduler = 0; scheduler < MAX(pick_rows, 1); scheduler++)
        draw_slots(&window, &area, pick_rows ? scheduler : -1);
    all.height = is_whole ? area.y - all.y : warp_rows;
    draw_folds(&window, all);
    return area.y - top;
}
