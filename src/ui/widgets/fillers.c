#include "ui/widgets/fillers.h"

#include "ui/widgets/access_diagram.h"
#include "ui/widgets/charts.h"
#include "ui/widgets/code_lines.h"
#include "ui/widgets/execution_units.h"
#include "ui/widgets/in_flight.h"
#include "ui/widgets/line_stats.h"
#include "ui/widgets/warp_details.h"
#include "ui/widgets/waves.h"

enum { COLUMN_WIDTH = 72, MOST_COLUMNS = 4, GAP = 2 };

static void draw_code(const Scene *scene, Rect area) {
    canvas_heading(scene->canvas, &area, "Code");
    code_lines_draw(scene, area);
}

static void draw_diagnosis(const Scene *scene, Rect area) {
    canvas_heading(scene->canvas, &area,
                   sim_outcome(scene->sim) == OUTCOME_RUNNING ? "What costs most so far"
                                                              : "What costs most");
    line_stats_draw_diagnosis(scene, area);
}

static void draw_last_access(const Scene *scene, Rect area) {
    access_diagram_draw(scene, &area);
}

static void draw_states(const Scene *scene, Rect area) {
    Totals totals = sim_totals(scene->sim);
    charts_draw_states(scene, &area, &totals);
}

static void draw_rate(const Scene *scene, Rect area) {
    charts_draw_issue_rate(scene, area, sim_totals(scene->sim).cycles);
}

typedef struct {
    void (*draw)(const Scene *scene, Rect area);
    int least;      /* the fewest rows in which the filler is worth drawing */
    int most;       /* the most rows that it can use, or 0 if this run has no use for it */
    bool stretches; /* it also takes the rows that are left over in its column */
} FillerLayout;

static FillerLayout layout_of(const Scene *scene, Filler filler) {
    bool has_global = scene_uses_class(scene, CLASS_GLOBAL),
         has_source = scene->run->listing.lines.count;
    int units = execution_units_used(scene) + 1, lines = code_lines_height(scene) + 1;
    const FillerLayout layouts[FILLER_COUNT] = {
        [FILLER_CODE] = {.draw = draw_code, .least = MIN(lines, 5), .most = lines},
        [FILLER_DIAGNOSIS] = {.draw = draw_diagnosis,
                              .least = 4,
                              .most = has_source && !scene->hides_totals ? 7 : 0},
        [FILLER_ACCESS] = {.draw = draw_last_access,
                           .least = 6,
                           .most = has_global || scene_uses_class(scene, CLASS_SHARED) ? 9 : 0},
        [FILLER_STATES] = {.draw = draw_states, .least = 6, .most = STATE_COUNT + 1},
        [FILLER_UNITS] = {.draw = execution_units_draw,
                          .least = units,
                          .most = units > 1 ? units : 0},
        [FILLER_REGISTERS] = {.draw = warp_details_draw,
                              .least = 4,
                              .most = scene->shows_source
                                          ? 0
                                          : CLAMP(scene->kernel->registers.count + 3, 4, 10)},
        [FILLER_REQUESTS] = {.draw = in_flight_draw_requests,
                             .least = 5,
                             .most = has_global ? 9 : 0,
                             .stretches = true},
        [FILLER_BLOCKS] = {.draw = waves_draw,
                           .least = 6,
                           .most = volume(scene->run->launch->blocks) > 1
                                       ? CLAMP(waves_height(scene), 6, 12)
                                       : 0,
                           .stretches = true},
        [FILLER_RATE] = {.draw = draw_rate, .least = 3, .most = 6, .stretches = true},
    };
    return layouts[filler];
}

void fillers_draw(const Scene *scene, Rect area, const Filler *wanted) {
    struct {
        FillerLayout layout;
        int column, rows;
    } placed[FILLER_COUNT];
    int columns = CLAMP((area.width + GAP) / (COLUMN_WIDTH + GAP), 1, MOST_COLUMNS), count = 0,
        used[MOST_COLUMNS] = {0};
    for (; *wanted != FILLER_END; wanted++) {
        FillerLayout layout = layout_of(scene, *wanted);
        int column = 0;
        for (int other = 1; other < columns; other++)
            column = used[other] < used[column] ? other : column;
        int rows = MIN(layout.most, area.height - used[column]);
        if (rows < MAX(layout.least, 1))
            continue;
        placed[count].layout = layout;
        placed[count].column = column;
        placed[count++].rows = rows;
        used[column] += rows + 1;
    }
    for (int column = 0; column < columns; column++) {
        Rect band = rect_cut_left(&area, (area.width + GAP) / (columns - column) - GAP);
        int spare = MAX(0, band.height + 1 - used[column]);
        rect_cut_left(&area, GAP);
        for (int i = 0; i < count; i++) {
            if (placed[i].column != column)
                continue;
            placed[i].layout.draw(
                scene,
                rect_cut_top(&band, placed[i].rows + (placed[i].layout.stretches ? spare : 0)));
            spare *= !placed[i].layout.stretches;
            rect_cut_top(&band, 1);
        }
    }
}
