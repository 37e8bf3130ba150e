#include "ui/widgets/warp_places.h"

#include "timing/inspect.h"
#include "ui/widgets/explain.h"
#include "ui/widgets/issue_stage.h"
#include "ui/widgets/slab.h"
#include "ui/widgets/warp_bars.h"

enum {
    BORDERS = 2,
    NARROWEST_SEAT = 3,
    WIDEST_SEAT = 6,
    TALLEST_SEAT = 3,
    NARROWEST_READY = 9,
    NARROWEST_STAGE = 25,
    STAGE_FOR_32_LANES = 34,
    MOST_REASONS = 3
};

typedef enum { PLACE_MEMORY, PLACE_WAITING, PLACE_READY, PLACE_ISSUING, PLACE_COUNT } Place;

/* The seats form a grid, with warp 0 at the top left. If the grid has one column, each token has
 * its reason beside it. */
typedef struct {
    int columns, rows;
    int pitch;  /* the screen rows of one row of seats */
    int height; /* of a token */
} Seating;

static Place place_of(WarpState state) {
    return state == STATE_MEMORY    ? PLACE_MEMORY
           : state == STATE_READY   ? PLACE_READY
           : state == STATE_ISSUING ? PLACE_ISSUING
                                    : PLACE_WAITING;
}

int warp_places_height(const Scene *scene, int most) {
    int spaced = 2 * scene->warps - 1, tokens = BORDERS + spaced <= most ? spaced : scene->warps;
    return MIN(BORDERS + MAX(tokens, issue_stage_height(scene, most - BORDERS)), most);
}

static WarpState state_of(const Scene *scene, int slot) {
    return sim_warp(scene->sim, scene->sm, slot).status.state;
}

/* Rows of 8 seats are best, because the warps of a block or a scheduler then line up. */
static Seating seating_of(const Scene *scene, Rect area) {
    int room = MAX(area.height - BORDERS, 1), columns = (int)divide_up(scene->warps, room),
        widest = ((area.width - NARROWEST_STAGE - NARROWEST_READY) / 2 - BORDERS) / NARROWEST_SEAT;
    int even = scene->warps > FEW_WARPS ? (int)round_up(columns, 8) : columns;
    columns = even <= widest ? even : columns;
    int rows = (int)divide_up(scene->warps, columns);
    room -= columns > 1; /* for the reasons */
    int pitch = room >= TALLEST_SEAT * rows ? TALLEST_SEAT : room >= 2 * rows - 1 ? 2 : 1;
    return (Seating){
        .columns = columns, .rows = rows, .pitch = pitch, .height = pitch == 2 ? 1 : pitch};
}

static void divide_width(const Scene *scene, int width, Seating seating, int widths[PLACE_COUNT]) {
    enum { FOR_MEMORY_TITLE = 21, FOR_THREE_PLACES = 46, WIDEST_STAGE = 76 };
    int stage = CLAMP(width * 2 / 5, STAGE_FOR_32_LANES, WIDEST_STAGE);
    if (seating.columns == 1) {
        int rest = MAX(width - stage, MIN(FOR_THREE_PLACES, width * 2 / 3));
        widths[PLACE_READY] = MAX(NARROWEST_READY, rest / 6);
        rest -= widths[PLACE_READY];
        widths[PLACE_MEMORY] = MAX(scene_uses_class(scene, CLASS_GLOBAL) ? rest / 2 : rest / 3,
                                   MIN(FOR_MEMORY_TITLE, rest * 4 / 7));
        widths[PLACE_WAITING] = rest - widths[PLACE_MEMORY];
    } else {
        int needed = MAX(seating.columns * NARROWEST_SEAT + BORDERS - 1, FOR_MEMORY_TITLE),
            most = (width - NARROWEST_STAGE - NARROWEST_READY) / 2;
        stage = MAX(STAGE_FOR_32_LANES, width / 4);
        int each = MIN(MAX((width - stage) / 3, needed), most);
        widths[PLACE_MEMORY] = widths[PLACE_WAITING] = each;
        widths[PLACE_READY] = CLAMP(width - stage - 2 * each, NARROWEST_READY, each);
    }
    widths[PLACE_ISSUING] =
        width - widths[PLACE_MEMORY] - widths[PLACE_WAITING] - widths[PLACE_READY];
}

/* Says how long a warp still waits and, if its place does not tell, for what. */
static void put_wait(Pen *pen, const Scene *scene, int slot) {
    enum { LEAST_GAUGE = 4, WIDEST_COUNT = 16 };
    WarpInfo warp = sim_warp(scene->sim, scene->sm, slot);
    ThemeRole role = number_ranges_hold(scene->lit_warps, slot) ? ROLE_LIT : ROLE_TEXT;
    if (warp.status.state != STATE_MEMORY) {
        Phrase name = explain_wait_name(scene->run, scene->sm, slot);
        pen_print(pen, role, "%s", name.text);
        pen->x += 2;
    }
    if (warp.status.until == NEVER)
        return;
    bool is_wide = pen_room(pen) >= WIDEST_COUNT + 2 * LEAST_GAUGE;
    Cycle left = warp.status.until - scene->now - 1;
    Phrase count =
        left == 0 ? phrase("%s", pen_room(pen) >= (int)strlen("last cycle") ? "last cycle" : "last")
        : is_wide ? phrase_count(left, "more cycle")
                  : phrase("%s more", phrase_number(left).text);
    int gauge = pen_room(pen) -
                MAX(is_wide ? WIDEST_COUNT : WIDEST_COUNT / 2 + 1, text_width(count.text) + 1);
    if (gauge >= LEAST_GAUGE) {
        pen_bar(pen, (ThemeRole)warp.status.state,
                ratio((double)(scene->now - warp.last_issue),
                      (double)(warp.status.until - warp.last_issue - 1)),
                gauge);
        pen->x++;
    }
    if (text_width(count.text) <= pen_room(pen))
        pen_print(pen, role, "%s", count.text);
}

/* Gives each warp a row. The pointer at the selected warp stands on the frame. */
static void draw_rows(const Scene *scene, Rect box, Bitmask slots, Seating seating) {
    Rect inside = rect_inset(box, 1, 1);
    /* A narrow box must still have room for the longest name of a wait. */
    bool is_tight = slots != scene_warps_in(scene, STATE_READY) &&
                    inside.width < NARROWEST_SEAT + 2 + (int)strlen(STATE_NAMES[STATE_DEPENDENCY]);
    int margin = inside.width > 20, name = 2 + (scene->warps > 10),
        width = is_tight                        ? name + 1
                : seating.pitch == TALLEST_SEAT ? WIDEST_SEAT
                                                : name + 2;
    EACH_BIT (slot, slots) {
        Rect row = rect_inset(inside, margin, 0);
        rect_cut_top(&row, slot * seating.pitch);
        row = rect_top(row, seating.height);
        canvas_add_target(scene->canvas, row, CLICK_WARP, slot);
        WarpState state = state_of(scene, slot);
        slab_draw(scene->canvas, rect_cut_left(&row, width),
                  (Slab){.role = (ThemeRole)state,
                         .word = phrase("W%d", slot).text,
                         .is_name = true,
                         .has_gap = is_tight});
        Pen pen = slab_pen(scene->canvas, row),
            pointer = slab_pen(scene->canvas,
                               (Rect){.x = box.x, .y = row.y, .width = 1, .height = row.height});
        pen_glyph(&pointer, ROLE_ACCENT, L'▶', slot == scene->slot);
        pen.x++;
        if (state != STATE_READY)
            put_wait(&pen, scene, slot);
    }
}

static void draw_seat(const Scene *scene, Rect seat, int slot, bool needs_letter) {
    ThemeRole state = (ThemeRole)state_of(scene, slot),
              role = slot == scene->slot                          ? ROLE_SELECTED
                     : number_ranges_hold(scene->lit_warps, slot) ? ROLE_LIT
                                                                  : state;
    canvas_add_target(scene->canvas, seat, CLICK_WARP, slot);
    Pen after = slab_pen(scene->canvas, seat);
    pen_move(&after, seat.width - 1);
    seat.width--;
    slab_draw(scene->canvas, seat,
              (Slab){.role = role, .word = phrase("%2d", slot).text, .is_name = true});
    if (after.x + 1 > after.right || !canvas_is_lettered(scene->canvas, role))
        return;
    if (role != state)
        pen_glyph(&after, role, slot == scene->slot ? L'◀' : L'»', 1);
    else if (needs_letter)
        pen_mark(&after, role, 1);
}

/* A place that is too narrow for all the seats takes its warps in order, and counts the rest.
 * Letters tell the states apart if the place holds several. */
static void draw_seats(const Scene *scene, Rect inside, Bitmask slots, Seating seating,
                       bool needs_letters) {
    int room = inside.width + 1, width = CLAMP(room / seating.columns, NARROWEST_SEAT, WIDEST_SEAT),
        columns = CLAMP(room / width, 1, seating.columns), index = 0;
    bool is_packed = columns < seating.columns;
    int left = inside.x + (room - columns * width) / 2, capacity = columns * seating.rows;
    EACH_BIT (slot, slots) {
        int number = is_packed ? index++ : slot;
        Rect seat = {.x = left + number % columns * width,
                     .y = inside.y + number / columns * seating.pitch,
                     .width = width,
                     .height = seating.height};
        if (is_packed && index == capacity && count_bits(slots) > capacity) {
            Pen pen = slab_pen(scene->canvas, seat);
            pen_print(&pen, ROLE_TEXT, "+%d", count_bits(slots) - capacity + 1);
            break;
        }
        draw_seat(scene, seat, slot, needs_letters);
    }
}

/* The warps that wait for the same thing as the first of `slots`, and on the same line. */
static Bitmask same_wait(const Scene *scene, Bitmask slots, bool by_line) {
    const int *line_of = scene->run->listing.line_of;
    int first = lowest_bit(slots);
    Phrase name = explain_wait_name(scene->run, scene->sm, first);
    Bitmask same = 0;
    EACH_BIT (slot, slots)
        if (state_of(scene, slot) == state_of(scene, first) &&
            (!by_line || line_of[scene->pcs[slot]] == line_of[scene->pcs[first]]) &&
            strcmp(explain_wait_name(scene->run, scene->sm, slot).text, name.text) == 0)
            same |= bit(slot);
    return same;
}

static Bitmask commonest_wait(const Scene *scene, Bitmask slots, bool by_line) {
    Bitmask most = 0;
    for (Bitmask same = 0; slots; slots &= ~same) {
        same = same_wait(scene, slots, by_line);
        most = count_bits(same) > count_bits(most) ? same : most;
    }
    return most;
}

/* Such as "18 lsu unit, line 20". Where room is short, the name of the wait gives way to the line.
 */
static Phrase reason_on_line(const Scene *scene, Bitmask group, int room) {
    enum { LEAST_NAME = 3 };
    int slot = lowest_bit(group);
    Phrase name = explain_wait_name(scene->run, scene->sm, slot),
           place = listing_place_name(&scene->run->listing, scene->kernel, scene->pcs[slot]),
           text = phrase("%d %s, %s", count_bits(group), name.text, place.text);
    int excess = text_width(text.text) - room;
    if (excess <= 0)
        return text;
    int word = (int)strcspn(name.text, " ");
    bool word_fits = (int)strlen(name.text) - word >= excess;
    return phrase("%d %.*s%s %s", count_bits(group), word_fits ? word : LEAST_NAME, name.text,
                  word_fits || word <= LEAST_NAME ? "," : ".,", place.text);
}

/* Counts the commonest reasons for waiting: one on each spare row of the box, or else as many as
 * fit on its bottom edge. */
static void draw_reasons(const Scene *scene, Rect box, Bitmask slots, int spare_rows) {
    bool by_line = spare_rows > 0 && scene->run->listing.lines.count;
    if (!by_line && state_of(scene, lowest_bit(slots)) == STATE_MEMORY)
        return;
    Rect rows = rect_inset(box, 1, spare_rows > 0);
    rows = rect_cut_bottom(&rows, CLAMP(spare_rows, 1, MOST_REASONS));
    Pen pen = pen_next(scene->canvas, &rows);
    for (Bitmask group = 0; slots; slots &= ~group) {
        group = commonest_wait(scene, slots, by_line);
        int slot = lowest_bit(group);
        WarpState state = state_of(scene, slot);
        Phrase text = by_line
                          ? reason_on_line(scene, group, pen_room(&pen) - 1)
                          : phrase("%d %s", count_bits(group),
                                   spare_rows ? explain_wait_name(scene->run, scene->sm, slot).text
                                              : STATE_NAMES[state]);
        if (!spare_rows && text_width(text.text) + 1 > pen_room(&pen))
            break;
        pen_solid(&pen, (ThemeRole)state, L'▌', 1);
        pen_print(&pen, ROLE_TEXT, "%s%s", text.text, spare_rows ? "" : " ");
        pen = spare_rows ? pen_next(scene->canvas, &rows) : pen;
    }
}

static void draw_place(const Scene *scene, Rect box, Place place, Seating seating) {
    static const struct {
        const char *title, *short_title;
        ThemeRole role;
    } kinds[PLACE_COUNT] = {{"Stalled on memory", "Memory", ROLE_MEMORY},
                            {"Waiting", "Waiting", ROLE_DEPENDENCY},
                            {"Ready", "Ready", ROLE_READY},
                            {"Issuing", "Issuing", ROLE_ARITHMETIC}};
    Bitmask slots = 0;
    for (int state = 0; state < STATE_COUNT; state++)
        slots |= place_of((WarpState)state) == place ? scene_warps_in(scene, (WarpState)state) : 0;
    int room = box.width - 2 * BORDERS;
    Phrase title = phrase("%s", (int)strlen(kinds[place].title) <= room ? kinds[place].title
                                                                        : kinds[place].short_title);
    Phrase on_schedulers = phrase("Issuing on %lld schedulers", (long long)scene->gpu->schedulers);
    if (place == PLACE_ISSUING && scene->gpu->schedulers > 1)
        title = text_width(on_schedulers.text) <= room ? on_schedulers : phrase("Schedulers");
    else if (seating.columns > 1 && (int)strlen(title.text) + 4 <= room)
        phrase_add(&title, ": %d", count_bits(slots));
    canvas_box(scene->canvas, box, kinds[place].role, title.text);
    Rect inside = rect_inset(box, 1, 1);
    if (place == PLACE_ISSUING) {
        issue_stage_draw(scene, box);
    } else if (seating.columns == 1) {
        draw_rows(scene, box, slots, seating);
    } else if (slots) {
        draw_seats(scene, inside, slots, seating,
                   slots != scene_warps_in(scene, state_of(scene, lowest_bit(slots))));
        if (place != PLACE_READY)
            draw_reasons(scene, box, slots,
                         inside.height - (seating.rows - 1) * seating.pitch - seating.height);
    }
}

void warp_places_draw(const Scene *scene, Rect area) {
    Seating seating = seating_of(scene, area);
    int widths[PLACE_COUNT];
    divide_width(scene, area.width, seating, widths);
    for (int place = 0; place < PLACE_COUNT; place++)
        draw_place(scene, rect_cut_left(&area, widths[place]), (Place)place, seating);
}
