/* The data view: an array as a grid of its values in the current cycle. The elements that the
 * selected warp accesses are highlighted, and each is tagged with its lane. */
#include "simt/thread_names.h"
#include "timing/inspect.h"
#include "ui/replay/wrong_elements.h"
#include "ui/state/data_selection.h"
#include "ui/state/pane.h"
#include "ui/widgets/access_diagram.h"
#include "ui/widgets/code_row.h"
#include "ui/widgets/slab.h"

enum { WIDEST_VALUE = 8, TAG_WIDTH = 3 };

typedef struct {
    const Scene *scene;
    DataSelection selection;
    const uint8_t *bytes;
    int64_t first_row, rows; /* the rows that are on the screen */
    int pitch;               /* the screen rows of one row */
    int padding; /* the spare columns in each column, which let a small array fill the screen */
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
    const DataArray *array = grid->selection.array;
    Type type = data_array_element_type(array, element);
    if (!type)
        return (Phrase){""};
    uint64_t bits = load_bits(grid->bytes + element * type_bytes(array->type), type_bytes(type));
    return type_bits_to_short_text(type, bits, width);
}

static int column_width(const DataGrid *grid, int64_t column, bool *has_tags) {
    const DataSelection *selection = &grid->selection;
    int width =
        text_width(data_array_column_heading(selection->array, selection->columns, column).text);
    *has_tags = false;
    for (int64_t row = grid->first_row; row < grid->first_row + grid->rows; row++) {
        int64_t element = row * selection->columns + column;
        if (element >= selection->array->length)
            break;
        width = MAX(width, (int)strlen(element_text(grid, element, WIDEST_VALUE).text));
        *has_tags |= data_selection_lanes(selection, element) != 0;
    }
    return MAX(width, 2) + grid->padding + *has_tags * TAG_WIDTH;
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

static Phrase expected_text(const DataGrid *grid, int64_t element) {
    return grid->scene->hides_totals
               ? (Phrase){""}
               : wrong_elements_expected(grid->scene->run, grid->selection.array, element);
}

/* Where no colour shows a selected or a wrong element, a sign stands before its text. */
static void put_sign(Canvas *canvas, int x, int y, ThemeRole role) {
    if (!canvas_is_lettered(canvas, role) || (role != ROLE_SELECTED && role != ROLE_WARNING))
        return;
    Pen pen = pen_at(canvas, (Rect){.x = x, .y = y, .width = 1, .height = 1}, 0);
    pen_print(&pen, ROLE_TEXT, role == ROLE_SELECTED ? "▶" : "!");
}

/* Returns the lanes whose elements the column shows. */
static Bitmask draw_column(const DataGrid *grid, Rect area, int64_t column) {
    const DataSelection *selection = &grid->selection;
    const Scene *scene = grid->scene;
    Bitmask shown = 0;
    Pen pen = pen_at(scene->canvas, rect_inset(rect_cut_top(&area, 1), grid->padding / 2, 0), 0);
    pen_print_right(&pen, ROLE_MUTED, "%s",
                    data_array_column_heading(selection->array, selection->columns, column).text);
    for (int64_t element = grid->first_row * selection->columns + column;
         area.height > 0 && element < selection->array->length; element += selection->columns) {
        Bitmask lanes = data_selection_lanes(selection, element);
        ThemeRole role = has_hazard(grid, element)            ? ROLE_ERROR
                         : element == selection->element      ? ROLE_SELECTED
                         : *expected_text(grid, element).text ? ROLE_WARNING
                         : lanes                              ? ROLE_BAR
                                                              : ROLE_TEXT;
        Rect cell = rect_cut_top(&area, grid->pitch);
        canvas_add_target(scene->canvas, cell, CLICK_ELEMENT, element);
        if (role != ROLE_TEXT && !canvas_is_lettered(scene->canvas, role))
            slab_draw(scene->canvas, cell, (Slab){.role = role});
        pen = slab_pen(scene->canvas, rect_inset(cell, grid->padding / 2, 0));
        pen_print_right(&pen, role, "%s", element_text(grid, element, WIDEST_VALUE).text);
        put_sign(scene->canvas, (lanes ? pen.x : pen.right) - 1, pen.y, role);
        if (lanes)
            pen_print(&pen, role, "%*d%c", TAG_WIDTH - 1, lowest_bit(lanes),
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

/* The padding at which all columns together just fill the room, or -1 if they do not fit. */
static int padding_for(const DataGrid *grid, int room) {
    enum { MOST_PADDING = 4 };
    bool has_tags = false;
    for (int64_t column = 0; column < grid->selection.columns && room > 0; column++)
        room -= column_width(grid, column, &has_tags) + 1;
    return room <= 0 ? -1 : (int)MIN((room - 1) / grid->selection.columns, MOST_PADDING);
}

static Bitmask draw_grid(DataGrid *grid, Rect area) {
    const DataSelection *selection = &grid->selection;
    Phrase last = data_array_row_heading(selection->array, selection->columns,
                                         (selection->array->length - 1) / selection->columns);
    Rect labels = rect_cut_left(
        &area,
        MAX(text_width(phrase_number(selection->array->length).text), text_width(last.text)) + 1);
    Pen corner = pen_next(grid->scene->canvas, &labels);
    pen_print_right(&corner, ROLE_MUTED, "%s", *last.text == '[' ? "" : "+ ");
    for (int64_t row = grid->first_row; row < grid->first_row + grid->rows; row++) {
        Pen pen = slab_pen(grid->scene->canvas, rect_cut_top(&labels, grid->pitch));
        pen_print_right(&pen, ROLE_MUTED, "%s ",
                        data_array_row_heading(selection->array, selection->columns, row).text);
    }
    int padding = padding_for(grid, area.width);
    grid->padding = MAX(padding, 0);
    Bitmask shown = 0;
    for (int64_t column = padding < 0 ? first_column(grid, area.width) : 0;
         column < selection->columns; column++) {
        bool has_tags = false;
        int width = column_width(grid, column, &has_tags);
        if (width >= area.width)
            break;
        rect_cut_left(&area, 1);
        shown |= draw_column(grid, rect_cut_left(&area, width), column);
    }
    return shown;
}

static void put_touches(Pen *pen, const DataGrid *grid, Bitmask shown) {
    const AccessNote *note = grid->selection.note;
    if (!note)
        return;
    pen_print(pen, ROLE_BAR, " lane:value ");
    pen_print(pen, ROLE_TEXT, " %s", access_diagram_title(grid->scene, note).text);
    if (note->access.lanes & ~shown)
        pen_print(pen, ROLE_MUTED, "; %d off screen", count_bits(note->access.lanes & ~shown));
}

static DataGrid grid_of(const Scene *scene) {
    DataGrid grid = {.scene = scene,
                     .selection =
                         data_selection_of(scene->run, scene->sm, scene->slot, scene->state)};
    grid.bytes = grid.selection.array ? bytes_of(scene, grid.selection.array) : NULL;
    return grid;
}

static const ElementWrite *last_write(const DataGrid *grid) {
    return last_writers_get(&grid->scene->run->writers, grid->selection.array,
                            grid->selection.element);
}

static Phrase writer_text(const DataGrid *grid) {
    const Scene *scene = grid->scene;
    const Launch *launch = scene->run->launch;
    const ElementWrite *write = last_write(grid);
    bool names_keys = !scene->state->hides_keys;
    if (write)
        return phrase("Thread %s of block %s wrote it on %s, in cycle %s.%s",
                      thread_name(launch, thread_in_lane(launch, write->warp, write->lane)).text,
                      block_name(launch, write->block).text,
                      listing_place_name(&scene->run->listing, scene->kernel, write->pc).text,
                      phrase_number(write->cycle - 1).text,
                      !names_keys ? ""
                      : data_selection_is_at_write(scene->state, scene->run, write)
                          ? " Enter goes to the write before."
                          : " Enter goes there.");
    bool is_global = grid->selection.array->space != SPACE_SHARED;
    if (is_global && scene->run->focus > 0)
        return phrase("%s", names_keys ? "Enter finds the thread that last wrote it." : "");
    bool is_running = sim_outcome(scene->sim) == OUTCOME_RUNNING;
    return phrase(
        "No thread%s has written it%s%s.%s", scene->state->program ? " of this launch" : "",
        is_running ? " so far" : "", is_running && names_keys ? "; End shows the results" : "",
        is_global && scene->state->program && names_keys ? " Enter looks before this launch." : "");
}

static Phrase data_view_sentence(const Scene *scene) {
    DataGrid grid = grid_of(scene);
    const DataSelection *selection = &grid.selection;
    if (!grid.bytes)
        return phrase(selection->array ? "No block has used this warp's slot yet."
                                       : "This kernel has no arrays.");
    Phrase text = phrase("%s = %s", data_selection_name(selection).text,
                         element_text(&grid, selection->element, INT32_MAX).text),
           expected = expected_text(&grid, selection->element);
    if (selection->has_rows && selection->columns < selection->array->length &&
        !strchr(data_selection_name(selection).text, '.'))
        phrase_add(&text, " (row %lld, column %lld)",
                   (long long)(selection->element / selection->columns),
                   (long long)(selection->element % selection->columns));
    if (*expected.text)
        phrase_add(&text, ", but it should be %s", expected.text);
    phrase_add(&text, ". %s", writer_text(&grid).text);
    return text;
}

static void draw_heading(const DataGrid *grid, Rect *area) {
    const Scene *scene = grid->scene;
    const DataArray *array = grid->selection.array;
    BlockInfo block =
        sim_block(scene->sim, scene->sm, scene->slot / block_warps(scene->run->launch));
    Phrase title = phrase(
        "%s: %s%s, rows of %s", array->name, data_array_type_text(array).text,
        array->space == SPACE_SHARED
            ? phrase(", shared in block %s", block_name(scene->run->launch, block.block).text).text
            : "",
        phrase_number(grid->selection.columns).text);
    const char *keys = " a array  W width  e J K < > element";
    Pen pen = pen_next(scene->canvas, area);
    if (!scene->state->hides_keys && text_width(title.text) + text_width(keys) < pen_room(&pen))
        pen_print_right(&pen, ROLE_MUTED, "%s", keys);
    pen_heading(&pen, title.text);
}

/* Takes from the bottom of the area the rows of the line that holds the pc. */
static void add_cited_line(const Scene *scene, Rect *area, int pc) {
    CodeRow row = code_row_of(scene, pc);
    Rect place = rect_cut_bottom(area, code_row_measure(scene, row, area->width).height);
    code_row_draw(scene, &place, row);
}

static void draw_data_view(const Scene *scene, Rect area) {
    enum { CITED_ROWS = 2, TALLEST_ROW = 5 };
    area = rect_inset(area, 1, 0);
    DataGrid grid = grid_of(scene);
    if (!grid.bytes)
        return;
    draw_heading(&grid, &area);
    int64_t rows = divide_up(grid.selection.array->length, grid.selection.columns);
    /* The lines that the words cite always show, in rows that are kept free for them. */
    Rect cited = area;
    const AccessNote *note = grid.selection.note;
    const ElementWrite *write = last_write(&grid);
    if (write && !(note && code_row_holds(scene, code_row_of(scene, note->pc), write->pc)))
        add_cited_line(scene, &cited, write->pc);
    if (note)
        add_cited_line(scene, &cited, note->pc);
    int room = MIN(area.height - CITED_ROWS, cited.height) - 2;
    grid.rows = CLAMP(room, 0, rows);
    grid.pitch = (int)CLAMP(room / rows, 1, TALLEST_ROW);
    grid.first_row =
        CLAMP(grid.selection.element / grid.selection.columns / MAX(grid.rows, 1) * grid.rows, 0,
              rows - grid.rows);
    Bitmask shown = draw_grid(&grid, rect_cut_top(&area, (int)grid.rows * grid.pitch + 1));
    Pen pen = pen_at(scene->canvas, rect_cut_bottom(&cited, 1), 0);
    put_touches(&pen, &grid, shown);
}

static UiCommand handle_data_view(const ScreenState *state, int key) {
    (void)state;
    return (UiCommand){.kind = key == PRESS_ENTER ? CMD_GO_TO_WRITE : CMD_NONE};
}

const Pane DATA_VIEW = {.key = '7',
                        .handle = handle_data_view,
                        .draw = draw_data_view,
                        .sentence = data_view_sentence,
                        .scroll = CMD_NEXT_DATA_ROW,
                        .scroll_lanes = CMD_NEXT_ELEMENT};
