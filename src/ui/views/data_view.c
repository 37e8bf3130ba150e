/* The data view: an array as a grid of its values in the current cycle. The elements that the
 * selected warp last accessed are highlighted, and each is tagged with its lane. */
#include "timing/inspect.h"
#include "ui/state/data_selection.h"
#include "ui/state/pane.h"
#include "ui/widgets/fillers.h"

enum { WIDEST_VALUE = 8, TAG_WIDTH = 3 };

typedef struct {
    const Scene *scene;
    DataSelection selection;
    const uint8_t *bytes;
    int64_t first_row, rows; /* the rows that are on the screen */
} DataGrid;

/* The array's bytes, or null for the shared memory of a block slot that no block has used yet. */
static const uint8_t *bytes_of(const Scene *scene, const DataArray *array) {
    if (array->space != SPACE_SHARED) {
        const Allocation *allocation =
            memory_nearest(&sim_device(scene->sim)->memory, array->address);
        return allocation->bytes + (array->address - allocation->address);
    }
    const uint8_t *shared =
        sim_shared(scene->sim, scene->sm, scene->slot / block_warps(scene->run->launch));
    return shared ? shared + array->address : NULL;
}

static Phrase element_text(const DataGrid *grid, int64_t element, int width) {
    Type type = grid->selection.array->type;
    uint64_t bits = load_bits(grid->bytes + element * type_bytes(type), type_bytes(type));
    Phrase text = type_bits_to_text(type, bits);
    for (int digits = 6; digits > 0 && (int)strlen(text.text) > width; digits--)
        text = phrase("%.*g", digits, type_bits_to_double(type, bits));
    return text;
}

static int column_width(const DataGrid *grid, int64_t column, bool *has_tags) {
    const DataSelection *selection = &grid->selection;
    int width = text_width(phrase("%ld", (long)column).text);
    *has_tags = false;
    for (int64_t row = grid->first_row; row < grid->first_row + grid->rows; row++) {
        int64_t element = row * selection->columns + column;
        if (element >= selection->array->length)
            break;
        width = MAX(width, (int)strlen(element_text(grid, element, WIDEST_VALUE).text));
        *has_tags |= data_selection_lanes(selection, element) != 0;
    }
    return MAX(width, 2) + *has_tags * TAG_WIDTH;
}

/* Whether the hazard checker has a finding on the element. */
static bool has_hazard(const DataGrid *grid, int64_t element) {
    const Replay *run = grid->scene->run;
    const DataArray *array = grid->selection.array;
    for (int i = 0; run->scenario->findings && !grid->scene->hides_totals &&
                    i < run->scenario->findings->list.count;
         i++) {
        const Finding *finding = &run->scenario->findings->list.items[i];
        if (finding->kind != HAZARD_NOTE &&
            data_array_at(&run->arrays, finding->space, finding->address) == array &&
            data_array_index(array, finding->address) == element)
            return true;
    }
    return false;
}

/* Returns the lanes whose elements the column shows. */
static Bitmask draw_column(const DataGrid *grid, Rect area, int64_t column) {
    const DataSelection *selection = &grid->selection;
    const Scene *scene = grid->scene;
    Bitmask shown = 0;
    Pen pen = pen_next(scene->canvas, &area);
    pen_print_right(&pen, ROLE_MUTED, "%ld", (long)column);
    for (int64_t element = grid->first_row * selection->columns + column;
         area.height > 0 && element < selection->array->length; element += selection->columns) {
        Bitmask lanes = data_selection_lanes(selection, element);
        ThemeRole lit = lanes ? mark_of_instruction(&scene->kernel->code.items[selection->note->pc])
                              : ROLE_TEXT;
        Rect cell = rect_cut_top(&area, 1);
        canvas_add_target(scene->canvas,
                          (ClickTarget){.rect = cell, .kind = CLICK_ELEMENT, .value = element});
        canvas_fill(scene->canvas, cell, lit);
        pen = pen_at(scene->canvas, cell, 0);
        pen_print_right(&pen,
                        has_hazard(grid, element)       ? ROLE_ERROR
                        : element == selection->element ? ROLE_SELECTED
                                                        : lit,
                        "%s", element_text(grid, element, WIDEST_VALUE).text);
        if (lanes)
            pen_print(&pen, lit, "%*d%c", TAG_WIDTH - 1, lowest_bit(lanes),
                      count_bits(lanes) > 1 ? '+' : ':');
        shown |= lanes;
    }
    return shown;
}

/* A wide array scrolls sideways by pages, each with as many columns as fit. Returns the first
 * column of the page that holds the selected element. */
static int64_t first_column(const DataGrid *grid, int room) {
    enum { MOST_PAGED = 256 };
    int64_t wanted = grid->selection.element % grid->selection.columns,
            first = wanted / MOST_PAGED * MOST_PAGED;
    bool has_tags = false;
    for (int64_t column = first, used = 0; column <= wanted; column++) {
        int width = column_width(grid, column, &has_tags) + 1;
        bool starts_page =
            used + width > room || (has_tags && column == wanted && 2 * used > room &&
                                    grid->selection.columns * width > room);
        first = starts_page ? column : first;
        used = (starts_page ? 0 : used) + width;
    }
    return first;
}

static Bitmask draw_grid(const DataGrid *grid, Rect area) {
    const DataSelection *selection = &grid->selection;
    Rect labels =
        rect_cut_left(&area, text_width(phrase_number(selection->array->length).text) + 1);
    Pen corner = pen_next(grid->scene->canvas, &labels);
    pen_print_right(&corner, ROLE_MUTED, "+ ");
    for (int64_t row = grid->first_row; row < grid->first_row + grid->rows; row++) {
        Pen pen = pen_next(grid->scene->canvas, &labels);
        pen_print_right(&pen, ROLE_MUTED, "%s ", phrase_number(row * selection->columns).text);
    }
    Bitmask shown = 0;
    for (int64_t column = first_column(grid, area.width); column < selection->columns; column++) {
        bool has_tags = false;
        int width = column_width(grid, column, &has_tags);
        if (width >= area.width)
            break;
        rect_cut_left(&area, 1);
        shown |= draw_column(grid, rect_cut_left(&area, width), column);
    }
    return shown;
}

static Phrase place_text(const Scene *scene, int pc) {
    const Listing *listing = &scene->run->listing;
    return listing->lines.count ? listing_line_name(listing, listing->line_of[pc])
                                : listing_instruction_name(scene->kernel, pc);
}

static void put_touches(Pen *pen, const DataGrid *grid, Bitmask shown) {
    const Scene *scene = grid->scene;
    const AccessNote *note = grid->selection.note;
    if (!note) {
        pen_print(pen, ROLE_MUTED, "The last access of W%d was not to this array.", scene->slot);
        return;
    }
    const Instruction *instruction = &scene->kernel->code.items[note->pc];
    pen_print(pen, mark_of_instruction(instruction), "lane:value");
    pen_print(pen, ROLE_TEXT, " W%d's %s on %s, in cycle %s", scene->slot,
              instruction_noun(instruction), place_text(scene, note->pc).text,
              phrase_number(note->cycle).text);
    if (note->access.lanes & ~shown)
        pen_print(pen, ROLE_MUTED, "; %d off screen", count_bits(note->access.lanes & ~shown));
}

static Phrase writer_text(const DataGrid *grid) {
    const Scene *scene = grid->scene;
    const DataSelection *selection = &grid->selection;
    const ElementWrite *write =
        last_writers_get(&scene->run->writers, selection->array, selection->element);
    Phrase text = phrase("%s[%ld] = %s. ", selection->array->name, (long)selection->element,
                         element_text(grid, selection->element, INT32_MAX).text);
    if (write)
        phrase_add(&text, "Thread %ld of block %s wrote it on %s, in cycle %s.",
                   (long)(write->warp * scene->gpu->warp_size + write->lane),
                   phrase_number(write->block).text, place_text(scene, write->pc).text,
                   phrase_number(write->cycle - 1).text);
    else
        phrase_add(&text, "No thread has written it.");
    return text;
}

static void draw_data_view(const Scene *scene, Rect area) {
    enum { WORD_ROWS = 2, ROWS_FOR_FILLERS = 30 };
    area = rect_inset(area, 1, 0);
    DataGrid grid = {.scene = scene,
                     .selection = data_selection_of(scene->run, scene->sm, scene->slot,
                                                    &scene->state->data, scene->state->width)};
    const DataArray *array = grid.selection.array;
    grid.bytes = array ? bytes_of(scene, array) : NULL;
    if (!grid.bytes) {
        canvas_paragraph(scene->canvas, area, ROLE_MUTED,
                         array ? "No block has used this warp's slot yet."
                               : "This kernel has no arrays.");
        return;
    }
    BlockInfo block =
        sim_block(scene->sim, scene->sm, scene->slot / block_warps(scene->run->launch));
    Rect heading = rect_cut_top(&area, 1);
    if (!scene->state->hides_keys) {
        Pen keys = pen_at(scene->canvas, heading, 0);
        pen_print_right(&keys, ROLE_MUTED, " a array  W width  e J K < > element");
        heading.width = pen_room(&keys);
    }
    canvas_heading(scene->canvas, &heading,
                   phrase("%s: %s %s%s, rows of %s", array->name, phrase_number(array->length).text,
                          type_name(array->type),
                          array->space == SPACE_SHARED
                              ? phrase(", shared in B%ld", (long)block.block).text
                              : "",
                          phrase_number(grid.selection.columns).text)
                       .text);
    int64_t rows = divide_up(array->length, grid.selection.columns);
    int room = area.height - WORD_ROWS - 1;
    grid.rows = CLAMP(room >= ROWS_FOR_FILLERS && rows > room ? room * 3 / 4 : room, 0, rows);
    grid.first_row =
        CLAMP(grid.selection.element / grid.selection.columns / MAX(grid.rows, 1) * grid.rows, 0,
              rows - grid.rows);
    Bitmask shown = draw_grid(&grid, rect_cut_top(&area, (int)grid.rows + 1));
    Pen pen = pen_next(scene->canvas, &area);
    put_touches(&pen, &grid, shown);
    canvas_paragraph(scene->canvas, rect_cut_top(&area, WORD_ROWS), ROLE_STRONG,
                     writer_text(&grid).text);
    fillers_draw(scene, area,
                 (const Filler[]){FILLER_CODE, FILLER_ACCESS, FILLER_REGISTERS, FILLER_STATES,
                                  FILLER_RATE, FILLER_END});
}

const Pane DATA_VIEW = {.key = '7',
                        .draw = draw_data_view,
                        .scroll = CMD_NEXT_DATA_ROW,
                        .scroll_lanes = CMD_NEXT_ELEMENT};
