#include "ui/widgets/code_notes.h"

#include "report/summary.h"
#include "timing/inspect.h"
#include "ui/widgets/gauge.h"
#include "ui/widgets/lane_row.h"
#include "ui/widgets/slab.h"

#include <math.h>
#include <stdlib.h>

enum { PERCENT_WIDTH = 5, CYCLES_WIDTH = 6, WIDEST_BAR = 14, BRIEF_NOTE = 8 };

int code_notes_gutter_width(int width) {
    return PERCENT_WIDTH + (width < 98 ? 3 : width < 138 ? 7 : WIDEST_BAR + CYCLES_WIDTH);
}

static Phrase short_count(int64_t count) {
    static const char units[] = " kMGTPE";
    int unit = 0;
    double shown = (double)count;
    for (; shown >= (unit ? 999.5 : 10000); unit++)
        shown /= 1000;
    return unit ? phrase("%.*f%c", shown < 9.95, shown, units[unit])
                : phrase("%lld", (long long)count);
}

/* The engine counts a line's waits for a unit and for a scheduler together, as STATE_UNIT. They get
 * the colour of whichever the whole run has more of, and both names if there is room. */
static Slab slab_of_cause(WarpState cause, StallScale scale, int width) {
    const char *both = scale.ready > scale.unit ? "ready or unit" : "unit or ready";
    if (cause != STATE_UNIT)
        return slab_of_state(cause, width);
    Slab slab = slab_of_state(scale.ready > scale.unit ? STATE_READY : STATE_UNIT, width);
    slab.word = scale.ready && scale.unit && (int)strlen(both) <= width ? both : slab.word;
    return slab;
}

void code_notes_put_key(Pen *pen, Bitmask causes, StallScale scale) {
    Bitmask alike = 0;
    EACH_BIT (cause, causes)
        if (slab_looks_like_waiting(pen->canvas, slab_of_cause((WarpState)cause, scale, 0).role))
            alike |= bit(cause);
    EACH_BIT (cause, causes) {
        Slab slab = slab_of_cause((WarpState)cause, scale, INT16_MAX);
        if (has_bit(alike, cause) && count_bits(alike) > 1) {
            if (cause != lowest_bit(alike))
                continue;
            slab.word = "waiting";
        }
        wchar_t letter = pen->canvas->theme->glyphs[slab.role][pen->canvas->unicode];
        Phrase name = canvas_is_lettered(pen->canvas, slab.role)
                          ? phrase(" %lc %s", (wint_t)letter, slab.word)
                          : phrase(" %s ", slab.word);
        if (text_width(name.text) + 1 >= pen_room(pen))
            continue;
        pen_print_right(pen, slab.role, "%s", name.text);
        pen->right--;
    }
}

void code_notes_put_gutter(Pen pen, const LineCounts *counts, StallScale scale) {
    int64_t stalls = line_stall_cycles(counts);
    if (stalls == 0)
        return;
    if (pen_room(&pen) > PERCENT_WIDTH + WIDEST_BAR)
        pen_print(&pen, ROLE_MUTED, "%*s ", CYCLES_WIDTH - 1, short_count(stalls).text);
    pen_print(&pen, stalls * 3 >= scale.most ? ROLE_TEXT : ROLE_MUTED, "%4s ",
              phrase_percent((double)stalls / (double)scale.all).text);
    int width = (int)lround((double)stalls / (double)scale.most * pen_room(&pen));
    Slab slab = slab_of_cause(line_main_stall(counts), scale, width);
    if (width == 0 && !canvas_is_lettered(pen.canvas, slab.role))
        pen_solid(&pen, slab.role, L'▎', 1);
    else
        slab_draw(
            pen.canvas,
            (Rect){
                .x = pen.x, .y = pen.y, .width = MIN(MAX(width, 1), pen_room(&pen)), .height = 1},
            slab);
}

typedef struct {
    Phrase text; /* empty if the row has no such figure */
    bool is_wasteful;
} Figure;

enum { FIGURE_COUNT = 3 };

static Figure figure_of(double mean, const char *noun, double waste) {
    Phrase count = phrase_count(mean == 1 ? 1 : 2, noun);
    return (Figure){.text = mean > 0 ? phrase("%.3g%s", rint(mean * 10) / 10, count.text + 1)
                                     : (Phrase){""},
                    .is_wasteful = waste > 0};
}

static void find_figures(const Scene *scene, const LineCounts *counts,
                         Figure figures[FIGURE_COUNT]) {
    const Launch *launch = scene->run->launch;
    double lanes = line_active_lanes(counts);
    figures[0] = figure_of(line_passes_per_request(counts), "pass",
                           counts->conflicts + counts->atomic_passes == 0
                               ? 0
                               : line_waste(launch, counts, WASTE_BANKS) +
                                     line_waste(launch, counts, WASTE_ATOMICS));
    figures[1] = figure_of(line_sectors_per_request(counts), "sector",
                           line_waste(launch, counts, WASTE_SECTORS));
    figures[2] = figure_of(lanes < (double)scene->gpu->warp_size - 0.5 ? lanes : 0, "lane",
                           line_waste(launch, counts, WASTE_LANES));
}

int code_notes_waste_width(const Scene *scene, const LineCounts *counts) {
    Figure figures[FIGURE_COUNT];
    find_figures(scene, counts, figures);
    int width = 0;
    for (int i = 0; i < FIGURE_COUNT; i++)
        if (*figures[i].text.text && figures[i].is_wasteful)
            width += text_width(figures[i].text.text) + 3;
    return width;
}

void code_notes_put_figures(Pen *pen, const Scene *scene, const LineCounts *counts, bool wasteful) {
    Figure figures[FIGURE_COUNT];
    find_figures(scene, counts, figures);
    int start = pen->x;
    for (const Figure *figure = figures; figure < figures + FIGURE_COUNT; figure++) {
        const char *text = figure->text.text;
        if (!*text || figure->is_wasteful != wasteful ||
            text_width(text) + 1 + !wasteful > pen_room(pen))
            continue;
        pen_glyph(pen, ROLE_MUTED, ',', !wasteful && pen->x > start);
        pen->x++;
        /* With no colours to show the waste, a sign does. */
        if (wasteful)
            pen_print(pen, ROLE_WARNING, pen->canvas->is_plain ? "%s! " : " %s ", text);
        else
            pen_print(pen, ROLE_MUTED, "%s", text);
    }
}

/* Some of the selected warp's lanes, and a long and a short text on them. */
typedef struct {
    Bitmask running, waiting;
    Phrase full, brief;
} LaneNote;

static LaneNote note_on_waiting(const SimtEntryInfo *entry, Bitmask lanes) {
    int count = count_bits(lanes);
    Phrase brief = phrase("%d %s", count, count == 1 ? "waits" : "wait");
    return (LaneNote){.waiting = lanes,
                      .full = phrase("%s %s", brief.text,
                                     entry->at_barrier ? "at the barrier"
                                     : entry->awaited  ? "for the rest"
                                     : count == 1      ? "its turn"
                                                       : "their turn"),
                      .brief = brief};
}

static LaneNote lane_note_at(const Scene *scene, CodeRow row) {
    SimtEntryInfo stack[MAX_SIMT_ENTRY_INFOS];
    int depth = sim_simt_stack(scene->sim, scene->sm, scene->slot, stack);
    Bitmask running = scene_active_lanes(scene);
    LaneNote note = {0};
    for (const SimtEntryInfo *entry = stack; entry < stack + depth; entry++) {
        Bitmask lanes = entry->lanes & ~running;
        if (!code_row_holds(scene, row, MIN(entry->pc, scene->kernel->code.count - 1)))
            continue;
        if (lanes)
            note = note_on_waiting(entry, lanes | note.waiting);
        else if (entry->awaited && !note.waiting)
            note = (LaneNote){.full = {"both sides meet here"}, .brief = {"meet here"}};
    }
    if (running && has_bit(code_row_warps(scene, row), scene->slot))
        return (LaneNote){.running = running,
                          .waiting = note.waiting,
                          .full = phrase("%d running", count_bits(running)),
                          .brief = phrase("%d %s", count_bits(running),
                                          count_bits(running) == 1 ? "runs" : "run")};
    return note;
}

int code_notes_lanes_width(const Scene *scene) {
    return 1 + (int)MIN(scene->gpu->warp_size, 32) + BRIEF_NOTE;
}

bool code_notes_put_lanes(Pen *pen, const Scene *scene, CodeRow row) {
    enum { FULL_NOTE = 24, COUNT_WIDTH = 3 };
    LaneNote note = lane_note_at(scene, row);
    int warp_size = (int)scene->gpu->warp_size;
    int room = pen_room(pen) - 1, least = MIN(warp_size, 32);
    bool has_cells = (note.running | note.waiting) && room >= least + COUNT_WIDTH;
    if (has_cells) {
        WarpInfo warp = sim_warp(scene->sim, scene->sm, scene->slot);
        LaneRoles lanes = lane_row_roles(note.running, ROLE_LANE_ACTIVE,
                                         warp.live_lanes | note.running, warp.all_lanes);
        EACH_BIT (lane, note.waiting)
            lanes.of[lane] = ROLE_LANE_WAITING;
        if (scene->state->follows_thread && has_bit(note.running, scene->lane))
            lanes.of[scene->lane] = ROLE_SELECTED;
        pen->x++;
        Pen cells = pen_split(pen, room >= 2 * warp_size + FULL_NOTE ? 2 * warp_size
                                   : room >= warp_size + COUNT_WIDTH ? warp_size
                                                                     : least);
        lane_row_put(&cells, scene, &lanes);
    }
    Phrase text = text_width(note.full.text) < pen_room(pen) ? note.full : note.brief;
    if (has_cells && text_width(text.text) >= pen_room(pen))
        text.text[strcspn(text.text, " ")] = '\0';
    if (*text.text && text_width(text.text) < pen_room(pen))
        pen_print(pen, has_cells ? ROLE_TEXT : ROLE_ACCENT, " %s", text.text);
    return note.running | note.waiting;
}

void code_notes_put_warps(Pen *pen, const Scene *scene, Bitmask slots) {
    enum { MOST_NAMED = 4, NAME_WIDTH = 4 };
    int count = count_bits(slots), in_state[STATE_COUNT] = {0}, commonest = 0;
    bool are_named = count <= MOST_NAMED && count * NAME_WIDTH <= pen_room(pen);
    EACH_BIT (slot, slots) {
        WarpState state = sim_warp(scene->sim, scene->sm, slot).status.state;
        commonest = ++in_state[state] > in_state[commonest] ? (int)state : commonest;
        pen->x += are_named;
        if (are_named)
            pen_print(pen, (ThemeRole)state, "W%d", slot);
    }
    Phrase all = phrase(" %s ", phrase_count(count, "warp").text);
    pen->x += !are_named;
    if (!are_named && text_width(all.text) <= pen_room(pen))
        pen_print(pen, (ThemeRole)commonest, "%s", all.text);
}

/* Waste comes first, because waste is the cause, and its stalls often show only on a later line. */
Phrase code_notes_diagnosis(const Scene *scene) {
    const Launch *launch = scene->run->launch;
    int count = 0;
    int64_t stalls = 0;
    LineCost *costs = line_costs(launch, scenario_results(scene->run->scenario).lines, &count);
    for (int i = 0; i < count; i++)
        stalls += costs[i].stalls;
    line_costs_sort_by_waste(costs, count);
    if (costs->waste == 0)
        line_costs_sort_by_stalls(costs, count);
    Phrase name = listing_place_name(&scene->run->listing, scene->kernel, costs->pc), text = {""};
    if (costs->waste > 0)
        text = phrase("On %s: %s", name.text, line_waste_reason(launch, costs).text);
    else if (stalls)
        text = phrase("%s of all stalls are on %s: %s.",
                      phrase_percent((double)costs->stalls / (double)stalls).text, name.text,
                      line_stall_reason(scene->kernel, costs).text);
    free(costs);
    return text;
}
