#include "ui/widgets/line_stats.h"

#include "report/summary.h"

#include <stdlib.h>

enum {
    COUNT_WIDTH = 6,
    BRIEF_COUNT_WIDTH = 4,
    CAUSE_WIDTH = 8,
    LANES_WIDTH = 7,
    SECTORS_WIDTH = 8,
    PASSES_WIDTH = 7
};

LineStatColumns line_stats_columns(const Scene *scene, bool in_full) {
    return (LineStatColumns){.in_full = in_full,
                             .with_sectors = in_full && scene_uses_class(scene, CLASS_GLOBAL),
                             .with_passes = in_full && scene_uses_class(scene, CLASS_SHARED)};
}

int line_stats_width(LineStatColumns columns) {
    return (columns.in_full ? COUNT_WIDTH + CAUSE_WIDTH + LANES_WIDTH : BRIEF_COUNT_WIDTH + 2) +
           columns.with_sectors * SECTORS_WIDTH + columns.with_passes * PASSES_WIDTH + 1;
}

void line_stats_put_headings(Pen *pen, LineStatColumns columns, int row) {
    Pen part = pen_split(pen, line_stats_width(columns));
    ThemeRole role = row ? ROLE_MUTED : ROLE_TEXT;
    pen_print(&part, role, "%*s %-*s", COUNT_WIDTH, row ? "cycles" : "Stalls", CAUSE_WIDTH - 1,
              row ? "mostly" : "");
    pen_print(&part, role, "%*s", LANES_WIDTH, row ? "mean" : "Lanes");
    if (columns.with_sectors)
        pen_print(&part, role, "%*s", SECTORS_WIDTH, row ? "/req." : "Sectors");
    if (columns.with_passes)
        pen_print(&part, role, "%*s", PASSES_WIDTH, row ? "/req." : "Passes");
}

static Phrase short_count(int64_t count) {
    static const char units[] = " kMGTPE";
    int unit = 0;
    double shown = (double)count;
    for (; shown >= (unit ? 999.5 : 10000); unit++)
        shown /= 1000;
    return unit ? phrase("%.*f%c", shown < 9.95, shown, units[unit]) : phrase("%ld", (long)count);
}

/* Draws a mean against the right edge of its column, and as a warning if it shows waste. */
static void put_mean(Pen *pen, int width, double mean, bool is_wasteful) {
    Phrase text = line_mean_text(mean);
    pen->x += width - (int)strlen(text.text);
    pen_print(pen, is_wasteful ? ROLE_WARNING : ROLE_TEXT, "%s", text.text);
}

void line_stats_put(Pen *pen, const Scene *scene, LineStatColumns columns,
                    const LineCounts *counts) {
    static const char *const causes[STATE_COUNT] = {
        [STATE_BARRIER] = "barrier", [STATE_BRANCH] = "branch",     [STATE_MEMORY] = "memory",
        [STATE_SHARED] = "shared",   [STATE_DEPENDENCY] = "result", [STATE_UNIT] = "unit"};
    const Launch *launch = scene->run->launch;
    Pen part = pen_split(pen, line_stats_width(columns));
    int64_t stalls = line_stall_cycles(counts);
    bool is_much = stalls && stalls * 3 >= columns.most_stalls;
    WarpState cause = line_main_stall(counts);
    pen_print(&part, is_much ? ROLE_STRONG : ROLE_MUTED, "%*s ",
              columns.in_full ? COUNT_WIDTH : BRIEF_COUNT_WIDTH,
              stalls ? short_count(stalls).text : "");
    if (!columns.in_full) {
        pen_mark(&part, stalls ? (ThemeRole)cause : ROLE_TEXT, 1);
        return;
    }
    pen_print(&part, is_much ? (ThemeRole)cause : ROLE_MUTED, "%-*s", CAUSE_WIDTH - 1,
              stalls ? causes[cause] : "");
    put_mean(&part, LANES_WIDTH, line_active_lanes(counts),
             line_waste(launch, counts, WASTE_LANES) > 0);
    if (columns.with_sectors)
        put_mean(&part, SECTORS_WIDTH, line_sectors_per_request(counts),
                 line_waste(launch, counts, WASTE_SECTORS) > 0);
    if (columns.with_passes)
        put_mean(&part, PASSES_WIDTH, line_passes_per_request(counts),
                 counts->conflicts + counts->atomic_passes > 0 &&
                     line_waste(launch, counts, WASTE_BANKS) +
                             line_waste(launch, counts, WASTE_ATOMICS) >
                         0);
}

static void draw_remark(const Scene *scene, Rect *area, const LineCost *cost, ThemeRole role,
                        const char *words) {
    const Listing *listing = &scene->run->listing;
    Phrase name = cost->source_line < 0 ? line_label(scene->kernel, cost)
                                        : listing_line_name(listing, listing->line_of[cost->pc]);
    Rect text = *area;
    Pen pen = pen_at(scene->canvas, rect_cut_left(&text, text_width(name.text) + 1), 0);
    pen_print(&pen, role, "%s", name.text);
    canvas_paragraph(scene->canvas, text, ROLE_STRONG, words);
    rect_cut_top(area, canvas_paragraph_rows(words, text.width));
}

/* The wasteful lines come first, because waste is the cause, and its stalls often show only on a
 * later line. */
void line_stats_draw_diagnosis(const Scene *scene, Rect area) {
    enum { MOST_WASTEFUL = 2, NEGLIGIBLE = 16 };
    const Launch *launch = scene->run->launch;
    int count = 0;
    int64_t stalls = 0;
    LineCost *costs = line_costs(launch, scenario_results(scene->run->scenario).lines, &count);
    line_costs_sort_by_waste(costs, count);
    for (int i = 0; i < count; i++) {
        stalls += costs[i].stalls;
        if (i < MOST_WASTEFUL && costs[i].waste > costs[0].waste / NEGLIGIBLE &&
            (i == 0 || area.height > 3))
            draw_remark(scene, &area, &costs[i], ROLE_WARNING,
                        line_waste_reason(launch, &costs[i]).text);
    }
    line_costs_sort_by_stalls(costs, count);
    if (stalls)
        draw_remark(scene, &area, costs, (ThemeRole)line_main_stall(&costs->counts),
                    phrase("It has %d%% of all stalls: %s.",
                           percent((double)costs->stalls / (double)stalls),
                           line_stall_reason(scene->kernel, costs).text)
                        .text);
    free(costs);
}

void line_stats_draw_costliest(const Scene *scene, Rect area) {
    int count = 0, label_width = 0;
    LineCost *costs =
        line_costs(scene->run->launch, scenario_results(scene->run->scenario).lines, &count);
    line_costs_sort_by_stalls(costs, count);
    LineStatColumns columns = line_stats_columns(scene, true);
    columns.most_stalls = costs[0].stalls;
    canvas_heading(scene->canvas, &area, "Costliest lines");
    for (int row = 0; row < 2; row++) {
        Pen pen = pen_next(scene->canvas, &area);
        line_stats_put_headings(&pen, columns, row);
    }
    count = MIN(count, area.height);
    for (int i = 0; i < count; i++)
        label_width = MAX(label_width, text_width(line_label(scene->kernel, &costs[i]).text));
    for (int i = 0; i < count && costs[i].stalls > 0; i++) {
        Pen pen = pen_next(scene->canvas, &area);
        line_stats_put(&pen, scene, columns, &costs[i].counts);
        pen_print(&pen, ROLE_MUTED, " %-*s  ", label_width,
                  line_label(scene->kernel, &costs[i]).text);
        pen_print(&pen, ROLE_TEXT, "%s", line_text(scene->kernel, &costs[i]).text);
    }
    free(costs);
}
