/* A large terminal has room for more than one view. The rest is cut into columns, and each further
 * panel goes where most room is left. A panel's height depends only on the run and not on the
 * cycle, so nothing jumps while time moves. */
#include "ui/widgets/widgets.h"

enum { COLUMN_WIDTH = 72, MOST_COLUMNS = 4, GAP = 2 };

static void draw_code(const Scene *scene, Rect area) {
    draw_heading(scene->canvas, &area, "Code");
    draw_short_listing(scene, area);
}

static void draw_found(const Scene *scene, Rect area) {
    draw_heading(scene->canvas, &area,
                 sim_outcome(scene->sim) == OUTCOME_RUNNING ? "What costs most so far"
                                                            : "What costs most");
    draw_findings(scene, area);
}

static void draw_last_access(const Scene *scene, Rect area) {
    draw_access(scene, &area);
}

static void draw_states(const Scene *scene, Rect area) {
    Totals totals = sim_totals(scene->sim);
    draw_state_bars(scene, &area, &totals);
}

static void draw_held_units(const Scene *scene, Rect area) {
    draw_units(scene, &area);
}

static void draw_rate(const Scene *scene, Rect area) {
    draw_issue_rate(scene, area, sim_totals(scene->sim).cycles);
}

typedef struct {
    void (*draw)(const Scene *scene, Rect area);
    int least, most; /* rows; none if the run has no use for it */
    bool stretches;
} Shape;

static Shape shape_of(const Scene *scene, Extra extra) {
    bool has_global = uses_class(scene, CLASS_GLOBAL), has_source = scene->run->listing.lines.count;
    int units = used_units(scene) + 1, lines = short_listing_rows(scene) + 1;
    const Shape shapes[EXTRA_COUNT] = {
        [EXTRA_CODE] = {draw_code, MIN(lines, 5), lines, false},
        [EXTRA_FINDINGS] = {draw_found, 4, has_source && !scene->state->hides_totals ? 7 : 0,
                            false},
        [EXTRA_ACCESS] = {draw_last_access, 6,
                          has_global || uses_class(scene, CLASS_SHARED) ? 9 : 0, false},
        [EXTRA_STATES] = {draw_states, 6, STATE_COUNT + 1, false},
        [EXTRA_UNITS] = {draw_held_units, units, units > 1 ? units : 0, false},
        [EXTRA_REGISTERS] = {draw_warp_details, 4,
                             scene->in_source ? 0
                                              : CLAMP(scene->kernel->registers.count + 3, 4, 10),
                             false},
        [EXTRA_REQUESTS] = {draw_requests, 5, has_global ? 9 : 0, true},
        [EXTRA_BLOCKS] = {draw_waves, 6,
                          volume(scene->run->launch->blocks) > 1 ? CLAMP(waves_rows(scene), 6, 12)
                                                                 : 0,
                          true},
        [EXTRA_RATE] = {draw_rate, 3, 6, true},
    };
    return shapes[extra];
}

void draw_extras(const Scene *scene, Rect area, const Extra *wanted) {
    struct {
        Shape shape;
        int column, rows;
    } placed[EXTRA_COUNT];
    int columns = CLAMP((area.width + GAP) / (COLUMN_WIDTH + GAP), 1, MOST_COLUMNS), count = 0,
        used[MOST_COLUMNS] = {0};
    for (; *wanted != EXTRA_END; wanted++) {
        Shape shape = shape_of(scene, *wanted);
        int column = 0;
        for (int other = 1; other < columns; other++)
            column = used[other] < used[column] ? other : column;
        int rows = MIN(shape.most, area.height - used[column]);
        if (rows < MAX(shape.least, 1))
            continue;
        placed[count].shape = shape;
        placed[count].column = column;
        placed[count++].rows = rows;
        used[column] += rows + 1;
    }
    for (int column = 0; column < columns; column++) {
        Rect band = cut_left(&area, (area.width + GAP) / (columns - column) - GAP);
        int spare = MAX(0, band.height + 1 - used[column]);
        cut_left(&area, GAP);
        for (int i = 0; i < count; i++) {
            if (placed[i].column != column)
                continue;
            placed[i].shape.draw(
                scene, cut_top(&band, placed[i].rows + (placed[i].shape.stretches ? spare : 0)));
            spare *= !placed[i].shape.stretches;
            cut_top(&band, 1);
        }
    }
}
