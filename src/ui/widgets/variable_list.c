/*     Variables of thread 35 of block 2, before line 9 ──────────── * changed
 *     n = 100   x = &x[0]
 *     thread      32     33     34     35
 *     i           96     97     98     99
 *     sum       *1.5     *3   *4.5     *6
 *
 * The kernel's parameters share a line for as long as all lanes agree on them. */
#include "ui/widgets/variable_list.h"

#include "debug/types.h"
#include "simt/thread_names.h"
#include "timing/inspect.h"

enum { WIDEST_NAME = 20, WIDEST_FLOAT = 9, WIDEST_COLUMN = 22, WIDTH_FOR_TYPES = 90, GAP = 3 };

typedef struct {
    const Scene *scene;
    const VariableTable *table;
    WarpInfo warp;
    int lane;
    bool is_hidden[MAX_TABLE_ROWS];
    int name_width, type_width, column_width;
    int first_lane, lanes; /* that have a column */
} VariableList;

static Phrase value_text(const VariableList *list, const VariableRow *row, int lane) {
    const Scene *scene = list->scene;
    return variable_value_text(scene->run->launch, &sim_device(scene->sim)->memory,
                               &list->table->own, row->part.type, row->values[lane], WIDEST_FLOAT);
}

static bool is_uniform(const VariableRow *row) {
    EACH_BIT (lane, row->known)
        if (row->values[lane] != row->values[lowest_bit(row->known)])
            return false;
    return row->known;
}

/* Whether the row goes on the common line: a parameter of the kernel, or what has no number. */
static bool is_common(const VariableList *list, const VariableRow *row) {
    return !debug_type_is_number(row->part.type) ||
           (row->frame == list->table->depth - 1 && row->variable->declared->is_parameter &&
            is_uniform(row));
}

static Phrase common_text(const VariableList *list, const VariableRow *row) {
    if (debug_type_is_number(row->part.type))
        return phrase(" = %s", value_text(list, row, lowest_bit(row->known)).text);
    return phrase(": %s%s", row->is_shared ? "shared " : "", debug_type_text(row->part.type).text);
}

/* Lays out the common lines of a frame, and draws them unless `area` is null. Returns their number.
 */
static int put_common(const VariableList *list, int frame, int width, Rect *area) {
    int lines = 0, used = width;
    Pen pen = {0};
    for (int i = 0; i < list->table->row_count; i++) {
        const VariableRow *row = &list->table->rows[i];
        if (row->frame != frame || list->is_hidden[i] || !is_common(list, row))
            continue;
        Phrase text = common_text(list, row);
        int needed = text_width(row->name) + text_width(text.text) + GAP;
        if (used + needed - GAP > width) {
            lines++;
            used = 0;
            pen = area ? pen_next(list->scene->canvas, area) : pen;
        }
        if (area) {
            pen_move(&pen, used);
            pen_print(&pen, ROLE_STRONG, "%s", row->name);
            pen_print(&pen, debug_type_is_number(row->part.type) ? ROLE_TEXT : ROLE_MUTED, "%s",
                      text.text);
        }
        used += needed;
    }
    return lines;
}

static bool has_rows(const VariableList *list, int frame) {
    for (int i = 0; i < list->table->row_count; i++)
        if (list->table->rows[i].frame == frame && !list->is_hidden[i])
            return true;
    return false;
}

/* The heading and the row of threads, and for each caller that shows a heading of its own. */
static int height_of(const VariableList *list, int width) {
    int height = 2;
    for (int frame = 0; frame < list->table->frame_count; frame++)
        height += (frame > 0 && has_rows(list, frame)) + put_common(list, frame, width, NULL);
    for (int i = 0; i < list->table->row_count; i++)
        height += !list->is_hidden[i] && !is_common(list, &list->table->rows[i]);
    return height;
}

static int urgency_of(const VariableList *list, const VariableRow *row) {
    const Kernel *kernel = list->scene->kernel;
    if (row->frame > 0)
        return -row->frame;
    return 2 * variable_is_named_at(kernel, list->table->frames[0].pc, row->variable) +
           2 * (row->changed != 0) + is_common(list, row);
}

/* Hides the least urgent rows, of which the oldest go first. Returns how many it has hidden. */
static int hide_rows(VariableList *list, Rect area) {
    int hidden = 0;
    for (; hidden < list->table->row_count && height_of(list, area.width) > area.height; hidden++) {
        int least = -1;
        for (int i = 0; i < list->table->row_count; i++)
            if (!list->is_hidden[i] &&
                (least < 0 || urgency_of(list, &list->table->rows[i]) <
                                  urgency_of(list, &list->table->rows[least])))
                least = i;
        list->is_hidden[least] = true;
    }
    return hidden;
}

static Phrase thread_heading(const VariableList *list, int lane) {
    const Launch *launch = list->scene->run->launch;
    Phrase name = thread_name(launch, thread_in_lane(launch, list->warp.index, lane));
    text_shorten(name.text, " ", "");
    return name;
}

/* The lanes scroll by whole pages, so the selected lane moves and the values stay. */
static void choose_columns(VariableList *list, int width) {
    int all = highest_bit(list->warp.all_lanes) + 1, widest = 1;
    list->name_width = text_width("thread");
    for (int lane = 0; lane < all; lane++)
        widest = MAX(widest, text_width(thread_heading(list, lane).text) - 1);
    for (int i = 0; i < list->table->row_count; i++) {
        const VariableRow *row = &list->table->rows[i];
        if (list->is_hidden[i] || is_common(list, row))
            continue;
        list->name_width = CLAMP(text_width(row->name), list->name_width, WIDEST_NAME);
        if (width >= WIDTH_FOR_TYPES)
            list->type_width = CLAMP(text_width(debug_type_text(row->part.type).text) + 1,
                                     list->type_width, WIDEST_NAME);
        EACH_BIT (lane, row->part.type->kind == DEBUG_SCALAR || !is_uniform(row) ? row->known : 0)
            widest = MAX(widest, text_width(value_text(list, row, lane).text));
    }
    list->column_width = MIN(widest + 2, WIDEST_COLUMN);
    list->lanes =
        CLAMP((width - list->name_width - list->type_width - 1) / list->column_width, 1, all);
    list->first_lane = MIN(list->lane / list->lanes * list->lanes, all - list->lanes);
}

static void put_cell(const VariableList *list, Pen *pen, ThemeRole role, const char *text) {
    Pen cell = pen_split(pen, list->column_width);
    cell.left = ++cell.x;
    pen_print_right(&cell, role, "%s", text);
}

static void draw_threads(const VariableList *list, Pen pen) {
    pen_print(&pen, ROLE_MUTED, "%-*s", list->name_width + list->type_width + 1, "thread");
    for (int lane = list->first_lane; lane < list->first_lane + list->lanes; lane++)
        put_cell(list, &pen, lane == list->lane ? ROLE_SELECTED : ROLE_MUTED,
                 thread_heading(list, lane).text);
}

static ThemeRole role_of(const VariableList *list, const VariableRow *row, int lane) {
    return has_bit(row->changed, lane)                       ? ROLE_ACCENT
           : !has_bit(row->known & list->table->lanes, lane) ? ROLE_MUTED
           : lane == list->lane                              ? ROLE_STRONG
                                                             : ROLE_TEXT;
}

static void draw_row(const VariableList *list, const VariableRow *row, Pen pen) {
    Pen name = pen_split(&pen, list->name_width + 1), type = pen_split(&pen, list->type_width);
    pen_print(&name, row->changed ? ROLE_ACCENT : ROLE_STRONG, "%s", row->name);
    if (list->type_width)
        pen_print(&type, ROLE_MUTED, "%s", debug_type_text(row->part.type).text);
    if (!row->known) {
        pen_print(&pen, ROLE_MUTED, "  no value here");
        return;
    }
    if (row->part.type->kind != DEBUG_SCALAR && is_uniform(row)) {
        pen_print(&pen, row->changed ? ROLE_ACCENT : ROLE_TEXT, " %c%s", row->changed ? '*' : ' ',
                  value_text(list, row, lowest_bit(row->known)).text);
        pen_print(&pen, ROLE_MUTED, " in each lane");
        return;
    }
    for (int lane = list->first_lane; lane < list->first_lane + list->lanes; lane++)
        put_cell(list, &pen, role_of(list, row, lane),
                 has_bit(row->known, lane) ? phrase("%s%s", has_bit(row->changed, lane) ? "*" : "",
                                                    value_text(list, row, lane).text)
                                                 .text
                                           : "-");
}

static void draw_heading(const VariableList *list, Pen pen, int hidden) {
    const VariableTable *table = list->table;
    const Launch *launch = list->scene->run->launch;
    Phrase title = phrase("Block %s, before line %d", block_name(launch, list->warp.block).text,
                          table->frames[0].line);
    if (table->depth > 1)
        phrase_add(&title, " in %s", source_frame_function(table->frames[0])->function);
    if (table->depth > table->frame_count)
        phrase_add(&title, ", %d calls deep", table->depth - 1);
    bool has_keys = !list->scene->state->hides_keys, has_marks = false;
    for (int i = 0; i < table->row_count; i++)
        has_marks |= table->rows[i].changed && !list->is_hidden[i];
    if (hidden)
        pen_print_right(&pen, ROLE_MUTED, " %d more%s", hidden, has_keys ? ": D" : "");
    if (has_keys && pen_room(&pen) > text_width(title.text) + 2 * WIDEST_NAME)
        pen_print_right(&pen, ROLE_MUTED, " < > lane ");
    if (has_marks)
        pen_print_right(&pen, ROLE_ACCENT, " * changed ");
    pen_heading(&pen, title.text);
}

static VariableList list_of(const Scene *scene) {
    VariableList list = {.scene = scene,
                         .table = scene->run->variables ? &scene->run->variables->shown : NULL,
                         .warp = sim_warp(scene->sim, scene->sm, scene->slot)};
    if (!list.warp.resident || (list.table && !list.table->frame_count))
        list.table = NULL;
    else
        list.lane = MIN(scene->state->lane, highest_bit(list.warp.all_lanes));
    return list;
}

int variable_list_height(const Scene *scene, int width) {
    VariableList list = list_of(scene);
    if (scene->kernel->scopes && scene->kernel->scopes->problem)
        return 1;
    return list.table ? height_of(&list, width) : 0;
}

void variable_list_draw(const Scene *scene, Rect area) {
    VariableList list = list_of(scene);
    if (scene->kernel->scopes && scene->kernel->scopes->problem)
        canvas_heading(scene->canvas, &area,
                       phrase("No variables: %s", scene->kernel->scopes->problem).text);
    if (!list.table || area.height < 2)
        return;
    const VariableTable *table = list.table;
    int hidden = hide_rows(&list, area), width = area.width;
    choose_columns(&list, width);
    draw_heading(&list, pen_next(scene->canvas, &area), hidden);
    for (int frame = 0; frame < table->frame_count; frame++) {
        if (frame > 0 && has_rows(&list, frame)) {
            Pen pen = pen_next(scene->canvas, &area);
            pen_print(&pen, ROLE_ACCENT, "called from line %d in %s", table->frames[frame].line,
                      source_frame_function(table->frames[frame])->function);
        }
        put_common(&list, frame, width, &area);
        if (frame == 0)
            draw_threads(&list, pen_next(scene->canvas, &area));
        for (int i = 0; i < table->row_count; i++)
            if (table->rows[i].frame == frame && !list.is_hidden[i] &&
                !is_common(&list, &table->rows[i]))
                draw_row(&list, &table->rows[i], pen_next(scene->canvas, &area));
    }
}
